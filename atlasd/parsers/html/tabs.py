"""Pairs the labels of tabs with their panels: as the rules name them, or by their shape."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from turbohtml import Element

from atlasd.parsers.html.selectors import Matcher
from atlasd.parsers.html.tree import child_elements, parent_of, plain

_MAX_LABEL_CHARS = 80
_TAB_WORD = re.compile(r"tab(?!le|ul)", re.I)

Tab = tuple[Element, Element]  # label and panel


def pair_tabs(roots: Sequence[Element], matcher: Matcher) -> list[Tab]:
    named = _named_tabs(roots, matcher)
    taken = {part for tab in named for part in tab}
    tabs = named + [tab for tab in _shaped_tabs(matcher) if taken.isdisjoint(tab)]
    for label, _ in tabs:
        if label.tag == "button":
            label.attrs["role"] = "tab"  # the default rules remove other buttons
    return tabs


def panels_after(row: Element) -> list[Element]:
    """If `row` holds only short labels: their panels, one for each."""
    labels = child_elements(row)
    if len(labels) < 2 or row.select_one("p, pre, table"):
        return []
    if not all(0 < len(plain(label)) <= _MAX_LABEL_CHARS for label in labels):
        return []
    siblings = (node for node in row.next_siblings if type(node) is Element)
    following = list(islice(siblings, len(labels) + 1))
    for panels in (following, child_elements(following[0]) if following else []):
        looks = {(panel.tag, *(panel.attr("class") or "").split()[:1]) for panel in panels}
        if len(looks) == 1 and len(panels) == len(labels) and panels[0].tag != "p":
            return panels
    return []


def _shaped_tabs(matcher: Matcher) -> Iterator[Tab]:
    """A toolbar may have the same shape, so the row or its wrapper must be named for tabs."""
    for row in _rows(matcher):
        names = (each.attr("class") or "" for each in (row, parent_of(row) or row))
        if any(map(_TAB_WORD.search, names)):
            yield from zip(child_elements(row), panels_after(row), strict=False)


def _rows(matcher: Matcher) -> Iterable[Element]:
    """What holds a row of buttons, or stands just above a box of panels."""
    rows = [parent_of(button) for button in matcher.find("second buttons")]
    for box in dict.fromkeys(filter(None, map(parent_of, matcher.find("tabs.panels")))):
        rows.append(next((n for n in box.previous_siblings if type(n) is Element), None))
    return dict.fromkeys(filter(None, rows))


def _named_tabs(roots: Sequence[Element], matcher: Matcher) -> list[Tab]:
    labels = set(matcher.find("tabs.labels"))
    if not labels or "tabs.panels" not in matcher.selectors:
        return []
    named = {name: label for label in labels if (name := label.attr("id"))}
    both = f"{matcher.selectors['tabs.labels']},{matcher.selectors['tabs.panels']}"
    pairs = []
    rows: list[dict[Element, None]] = []  # labels that wait for their panels, the innermost last
    in_row = False
    for element in (found for root in roots for found in root.select(both)):
        if element in labels:
            if not in_row:
                rows.append({})
            rows[-1][element] = None
        elif rows:
            label = named.get(element.attr("aria-labelledby") or "")
            if label is None or label not in rows[-1]:
                label = next(iter(rows[-1]))
            del rows[-1][label]
            if not rows[-1]:
                rows.pop()
            pairs.append((label, element))
        in_row = element in labels
    return pairs
