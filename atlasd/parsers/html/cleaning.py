"""Removes junk, and what the hints name unless it turns out to be content."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from turbohtml import Element

from atlasd.parsers.html.explanation import Journal
from atlasd.parsers.html.selectors import Matcher
from atlasd.parsers.html.signs import holds_structure, is_menu, is_permalink, prose_size
from atlasd.parsers.html.tree import BLOCK_TAGS, outermost
from atlasd.rules import Rules

_CONTENT_SHARE = 0.5  # chrome with this much of the content's prose is the content
_SMALL_CHARS = 100  # less than this is content only if there is nothing else

Doomed = tuple[Element, str]  # and the key of the rule that removes it


class Cleaner:
    """`titles` are the page's own headings; None for a fragment, which may be all chrome."""

    def __init__(
        self,
        roots: Sequence[Element],
        titles: Sequence[Element] | None,
        matcher: Matcher,
        rules: Rules,
        journal: Journal | None,
    ) -> None:
        self._roots = roots
        self._root_set = set(roots)
        self._titles = titles
        self._matcher = matcher
        self._rules = rules
        self._journal = journal
        self.removed: list[Element] = []
        self._kept = set(matcher.find("keep"))
        self._above_kept = {above for kept in self._kept for above in kept.ancestors}

    def doomed(self, content: set[Element]) -> list[Doomed]:
        """What must go. No hint applies to `content`."""
        find = self._matcher.find
        found = dict.fromkeys([*self._junk_roots(), *find("junk")], "junk")
        for element in find("hints.permalinks"):
            if is_permalink(element):
                found.setdefault(element, "hints.permalinks")
        for key, is_furniture in (("hints.chrome", self._is_chrome), ("hints.menus", is_menu)):
            for element in find(key):
                if element in found or element in content or element in self._with_title:
                    continue
                if is_furniture(element):
                    found[element] = key
        return list(found.items())

    def remove(self, doomed: Sequence[Doomed]) -> None:
        if self._journal is not None:
            self._note(doomed, self._journal)
        for element, _ in doomed:
            if element in self._root_set:
                kept = self._kept_inside(element)
                element.clear()
                element.extend([Element("div", None, [part]) for part in kept])
            elif not self._kept or not (element in self._kept or element in self._above_kept):
                self.removed.append(element.extract())
            elif element not in self._kept and element.parent:
                for part in self._kept_inside(element):
                    element.insert_before(part)
                    if element.tag in BLOCK_TAGS and part.tag not in BLOCK_TAGS:
                        part.wrap(Element("div"))  # it stood on a line of its own
                element.extract()

    def _junk_roots(self) -> list[Element]:
        """Of several containers, such as articles, those that are junk or stand in it."""
        covers = self._matcher.covers
        roots = self._roots if len(self._roots) > 1 else ()
        return [root for root in roots if covers("junk", root) and not covers("keep", root)]

    def _note(self, doomed: Iterable[Doomed], journal: Journal) -> None:
        gone = {element for element, _ in doomed} - self._kept
        for element, key in doomed:
            above = next((a for a in element.ancestors if a in gone or a in self._kept), None)
            if above in gone:
                continue  # told with the element around it
            for kept in [element] if element in self._kept else self._kept_inside(element):
                journal.spared(kept, self._rules)
            if element in gone:
                journal.removed(element, key, self._rules)

    def _kept_inside(self, element: Element) -> list[Element]:
        return outermost(inner for inner in element.iter_elements() if inner in self._kept)

    def _is_chrome(self, element: Element) -> bool:
        if not len(element):
            return True
        if holds_structure(element):
            return False
        if self._titles is None:
            return True
        if len(element.text) < _SMALL_CHARS and not element.select_one("p"):
            return True
        prose = prose_size(element)
        share = _CONTENT_SHARE if prose >= _SMALL_CHARS else 1
        return not prose or prose < share * self._prose

    @cached_property
    def _prose(self) -> int:
        return sum(map(prose_size, self._roots))

    @cached_property
    def _with_title(self) -> set[object]:
        return {around for title in self._titles or () for around in (title, *title.ancestors)}
