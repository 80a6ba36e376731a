"""Rules in the form that a page is matched against, built once for each set of rules."""

from collections.abc import Iterator
from functools import cache, lru_cache

from turbohtml import Document, Element
from turbohtml.query import escape_identifier

from atlasd.parsers.html.selectors import Detector, SelectorIndex
from atlasd.parsers.html.tree import CODE_TAGS
from atlasd.rules import Rules, theme_detectors
from atlasd.rules.html import HtmlRules
from atlasd.rules.values import compile_pattern

_MAX_REMEMBERED_CLASSES = 4096


class Plan:
    def __init__(self, rules: Rules) -> None:
        self._code = rules.code
        self.math_in_text = rules.math_in_text
        self.index = SelectorIndex(_labelled(rules))
        self.renames = [
            *((f"rename.{tag}", tag) for tag in dict.fromkeys(entry.to for entry in rules.rename)),
            ("admonitions.boxes", "blockquote"),
            ("admonitions.titles", "summary"),
        ]
        self._language_in = lru_cache(_MAX_REMEMBERED_CLASSES)(self._search_classes)

    def language_of(self, element: Element) -> str | None:
        """The language that a code block or its wrapper names; empty if it says there is none."""
        classes = element.attr("class")
        name = self._language_in(classes) if classes else None
        if name is None:
            for attribute in self._code.language_attributes:
                name = name or element.attr(attribute) or None
        return "" if name and name in self._code.no_language else name

    def _search_classes(self, classes: str) -> str | None:
        for pattern in self._code.language_classes:
            if match := compile_pattern(pattern).search(classes):
                return str(match.group(1 if match.re.groups else 0) or "")
        return None


plan_for = lru_cache(maxsize=256)(Plan)


def detect_theme(page: Document) -> tuple[str, str] | None:
    """The first bundled theme that the page matches, and by which selector."""
    return _detectors().first(page)


def junk_rules(rules: HtmlRules) -> Iterator[tuple[str, str, str]]:
    """Each junk rule as its key, its value and the selector that it stands for."""
    junk = rules.junk
    yield from (("junk.tags", tag, escape_identifier(tag)) for tag in junk.tags)
    yield from (("junk.ids", name, "#" + escape_identifier(name)) for name in junk.ids)
    yield from (("junk.classes", name, "." + escape_identifier(name)) for name in junk.classes)
    yield from (("junk.selectors", selector, selector) for selector in junk.selectors)


@cache
def _detectors() -> Detector:
    themes = theme_detectors().items()
    return Detector((name, selector) for name, selectors in themes for selector in selectors)


def _labelled(rules: Rules) -> Iterator[tuple[str, str]]:
    lists = {
        "junk": [selector for _, _, selector in junk_rules(rules)],
        "keep": rules.keep,
        "hints.chrome": rules.hints.chrome,
        "hints.permalinks": rules.hints.permalinks,
        "hints.menus": rules.hints.menus,
        "grids.tables": rules.grids.tables,
        "grids.headers": rules.grids.headers,
        "code.titles": rules.code.titles,
        "admonitions.boxes": rules.admonitions.boxes,
        "admonitions.titles": rules.admonitions.titles,
        "tabs.labels": rules.tabs.labels,
        "tabs.panels": rules.tabs.panels,
        "second buttons": ["button:first-child + button"],
        "footnotes": rules.footnotes,
        "math": rules.math,
        "signatures": rules.signatures,
        "links": ["a[title]", *(f"{tag} a" for tag in CODE_TAGS)],
        "tasks.boxes": rules.tasks.boxes,
        "tasks.done": rules.tasks.done,
    }
    yield from ((label, selector) for label, selectors in lists.items() for selector in selectors)
    yield from ((f"rename.{entry.to}", one) for entry in rules.rename for one in entry.select)
