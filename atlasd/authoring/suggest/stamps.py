"""Small boxes that the template fills in for each page: its dates, its title and its address."""

import re
from collections.abc import Iterable
from itertools import takewhile

from atlasd.parsers.html.survey import Line, Node, Survey
from atlasd.visible import words

MAX_BOX_CHARS = 400

_BOX_TAGS = frozenset(("div", "header", "footer", "aside"))
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"\b(?:\d{{4}}[-/.年]\d\d?[-/.月]\d\d?|(?:{_MONTH} \d\d?|\d\d? {_MONTH}),? \d{{4}})"
    r"(?:[ T]\d\d:\d\d(?::\d\d)?)?",
    re.I,
)
_ADDRESS = re.compile(r"https?://\S+")


def blanked(survey: Survey, lines: Iterable[Line]) -> dict[Line, str]:
    """The lines of small dated boxes, as they would read on any page."""
    boxes = {_box(piece.node) for piece in survey.pieces if _DATE.search(piece.text)} - {None}
    titles = {title.text for title in survey.select("h1")}
    found = {}
    for line in lines if boxes else ():
        if not boxes.isdisjoint(line.node.lineage()):
            pieces = survey.pieces[line.start : line.end]
            text = " ".join(["TITLE" if p.text in titles else p.text for p in pieces])
            found[line] = " ".join(words(_DATE.sub("DATE", _ADDRESS.sub("ADDRESS", text))))
    return found


def _box(node: Node) -> Node | None:
    """The largest small element around it. What an author writes stands in none."""
    small = takewhile(_is_small, node.lineage())
    return next((box for box in reversed([*small]) if box.tag in _BOX_TAGS), None)


def _is_small(node: Node) -> bool:
    is_short = node.end - node.start <= MAX_BOX_CHARS and len(node.text) <= MAX_BOX_CHARS
    return is_short and not node.holds("h1, h2, h3, pre, table")
