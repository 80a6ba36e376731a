"""Runs many selectors for the price of the few that can match a page.

The engine tries every selector on every element. Most rules name a class, tag or role that the
content does not have at all, so they are filed under that name and left out.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from turbohtml import Document, Element, XPath

_NESTED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
_CLASS = re.compile(r"\.([\w-]+)")
_TAGGED_COMPOUND = re.compile(r"(?<![^\s>+~])([a-z][\w-]*)[^\s>+~]*")
_HAS = re.compile(r"[a-z]+:has\([>\s]*([^()]*)\)")  # slow to try, so what it asks for stands in
_ROLE = re.compile(r"""\[role="([a-z-]+)"\]""")
_CLASSES_INSIDE = XPath("descendant::*/@class")
# It would cost more to list these than it saves.
_COMMON_TAGS = frozenset(
    "a code dd div dl dt em h1 h2 h3 h4 h5 h6 li p pre section span strong td th tr ul".split()  # noqa: SIM905
)
_MAX_REMEMBERED_NAME_SETS = 256

Labelled = tuple[str, str]  # what a match means, and the selector


class _Needs(NamedTuple):
    """What a selector cannot match without. In doubt, nothing."""

    names: frozenset[str] = frozenset()  # `class`, `@role` or `<tag`, in or around the content
    probe: str | None = None  # a part with a tag, which the document answers from its index
    subject: str | None = None  # the tag of what it selects


class Detector:
    """Finds the first of many selectors that matches anywhere in a page."""

    def __init__(self, labelled: Iterable[Labelled]) -> None:
        entries = list(labelled)
        alike: dict[str, list[str]] = defaultdict(list)  # for one tag, and so asked at once
        for _, selector in entries:
            alike[_needs(selector).subject or selector].append(selector)
        groups = {one: ",".join(group) for group in alike.values() for one in group}
        self._entries = [(entry, groups[entry[1]]) for entry in entries]

    def first(self, document: Document) -> Labelled | None:
        matches: dict[str, list[Element]] = {}
        for entry, group in self._entries:
            if group not in matches:
                matches[group] = document.select(group)
            for element in matches[group]:
                if element.matches(entry[1]):
                    return entry
        return None


class SelectorIndex:
    """Labelled selectors, filed by what they need."""

    def __init__(self, labelled: Iterable[Labelled]) -> None:
        self._entries = [(entry, _needs(entry[1])) for entry in dict.fromkeys(labelled)]
        self._names = frozenset().union(*(needs.names for _, needs in self._entries))
        self._tags = tuple(name[1:] for name in self._names if name[0] == "<")
        self._given = lru_cache(_MAX_REMEMBERED_NAME_SETS)(self._narrow)
        self.selectors = _by_label({}, (entry for entry, _ in self._entries))

    def possible(self, document: Document, roots: Sequence[Element]) -> dict[str, str]:
        """For each label, those selectors that may match in or around `roots`."""
        selectors, by_probe = self._given(self._names.intersection(self._present(roots)))
        for probe, entries in by_probe.items():
            if document.select_one(probe) is not None:
                selectors = _by_label(selectors, entries)
        return selectors

    def _present(self, roots: Sequence[Element]) -> list[str]:
        names: set[str] = set()
        for root in roots:
            names.update(_CLASSES_INSIDE(root))  # type: ignore[arg-type]
            names.update([f"@{element.attr('role')}" for element in root.select("[role]")])
            names.update([f"<{element.tag}" for element in root.iter_elements(self._tags)])
            for around in (root, *root.ancestors):
                if type(around) is Element:
                    names.add(f"<{around.tag} @{around.attr('role')} {around.attr('class')}")
        return " ".join(names).lower().split()  # quirks mode ignores case

    def _narrow(self, present: frozenset[str]) -> tuple[dict[str, str], dict[str, list[Labelled]]]:
        """The selectors to run, and those to run if their probe matches."""
        by_probe: dict[str, list[Labelled]] = defaultdict(list)
        for entry, needs in self._entries:
            if needs.names <= present:
                by_probe[needs.probe or ""].append(entry)
        return _by_label({}, by_probe.pop("", ())), by_probe


class Matcher:
    """Finds the elements of each label within a page's content."""

    def __init__(self, index: SelectorIndex, document: Document, roots: Sequence[Element]) -> None:
        self.selectors = index.possible(document, roots)
        self._roots = roots

    def covers(self, label: str, element: Element) -> bool:
        """Whether it matches, or is inside an element that does."""
        return label in self.selectors and element.closest(self.selectors[label]) is not None

    def find(self, label: str) -> list[Element]:
        found: list[Element] = []
        if label in self.selectors:
            for root in self._roots:
                found += root.select(self.selectors[label])
        return found


def _by_label(earlier: dict[str, str], entries: Iterable[Labelled]) -> dict[str, str]:
    joined = earlier.copy()
    for label, selector in entries:
        joined[label] = f"{joined[label]},{selector}" if label in joined else selector
    return joined


@lru_cache(maxsize=4096)
def _needs(selector: str) -> _Needs:
    if "\\" in selector or "/*" in selector or ":scope" in selector or not selector.isascii():
        return _Needs()
    outline, nested = _QUOTED.sub(_masked, selector).lower(), 1
    while nested:
        outline, nested = _NESTED.subn(_masked, outline)
    if "," in outline or "|" in outline:
        return _Needs()
    # What stands before a sibling combinator may be neither in the content nor around it.
    lineage = max(outline.rfind("+"), outline.rfind("~")) + 1
    names = _CLASS.findall(outline, lineage)
    if not lineage and (role := _ROLE.match(selector)):
        names.append("@" + role[1])
    tagged = list(_TAGGED_COMPOUND.finditer(outline))
    probe = None
    if tagged and "." not in tagged[0][0]:  # a class is checked among the names
        probe = selector[slice(*tagged[0].span())]
        if inner := _HAS.fullmatch(probe):
            probe = _needs(inner[1]).probe or probe
    rare = [part[1] for part in tagged if part.start() >= lineage and part[1] not in _COMMON_TAGS]
    subject = tagged[-1][1] if tagged and tagged[-1].end() == len(outline) else None
    return _Needs(frozenset(names + ["<" + tag for tag in rare]), probe, subject)


def _masked(match: re.Match[str]) -> str:
    return "%" * len(match[0])
