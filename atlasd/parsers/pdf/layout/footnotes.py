"""Takes the footnotes from the foot of a page's columns, and ties each to its mark."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from atlasd.parsers.pdf.geometry import PageGeometry, Span
from atlasd.parsers.pdf.layout.floats import Float
from atlasd.parsers.pdf.layout.rows import Row

SMALLER = 0.96  # than the body
RULE_REACH = 2.5  # font sizes from the rule above the notes to the first of them
_SIGN = r"\d{1,3}|[*∗†‡§¶]{1,3}|[a-z]|[ivx]{2,4}"
_MARKS = re.compile(rf"[\[(]?((?:{_SIGN})(?:, ?(?:{_SIGN}))*)[\])]?[.,]? ?")
_OPENING = re.compile(rf"[\[(]?({_SIGN})(?:[\]).]? |(?<![a-z])(?=[^\W\d]))")
_BASE = re.compile(r"(?:\d|\b[A-Za-z]{1,2}|[=+/(] ?)$")
_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED_NUMBER = re.compile(f"([{_RAISED_DIGITS}]+ ?)")
_LEVEL_DIGITS = str.maketrans(_RAISED_DIGITS, "0123456789")

Items = list[Row | Float]


class Note(NamedTuple):
    label: str  # unique in the document
    skip: int  # the characters of its first row that are its printed number
    rows: list[Row]


class Footnotes:
    """Fed the pages of a document in turn."""

    def __init__(self, body_size: float) -> None:
        self.notes: list[Note] = []
        self.marks: dict[int, list[str]] = {}  # by the id of the raised span
        self._size = body_size
        self._uses: Counter[str] = Counter()

    def take(self, columns: Sequence[Items], page: PageGeometry) -> list[Items]:
        """The page's columns without their notes."""
        columns = [_with_raised_digits(items) for items in columns]
        marks = _marks(
            [row for items in columns for row in items if isinstance(row, Row) and row.spans[1:]]
        )
        return [self._body_of(items, marks, page) for items in columns]

    def _body_of(self, items: Items, marks: dict[str, list[Span]], page: PageGeometry) -> Items:
        foot = self._foot(items, page)
        if not foot:
            return items
        openings = {
            index: opening
            for index, row in enumerate(foot)
            if (opening := _opening(row)) and (opening[0] in marks or row.spans[0].raised)
        }
        first = min(openings, default=len(foot))
        if not any(sign in marks or _is_ruled(foot[i], page) for i, (sign, _) in openings.items()):
            first = len(foot)
        # The rest of a long note stands under the rule of the next column, before any new one.
        ruled = next((i for i in range(first) if self._resumes(foot[i], page)), first)
        for index in range(ruled, len(foot)):
            if index >= first and index in openings:
                sign, skip = openings[index]
                label = self._label(sign)
                self.notes.append(Note(label, skip, []))
                for span in marks.pop(sign, ()):
                    self.marks.setdefault(id(span), []).append(label)
            self.notes[-1].rows.append(foot[index])
        return items[: len(items) - len(foot) + ruled]

    def _foot(self, items: Items, page: PageGeometry) -> list[Row]:
        """The rows in small type that end a column, or those below a short rule."""
        foot: list[Row] = []
        for row in reversed(items):
            if not isinstance(row, Row) or row.size > self._size:
                break
            if row.size > SMALLER * self._size:
                ruled = _under_rule(items, page)
                return ruled if len(ruled) > len(foot) else foot[::-1]
            foot.append(row)
        return foot[::-1]

    def _resumes(self, row: Row, page: PageGeometry) -> bool:
        if not self.notes:
            return False
        last = self.notes[-1].rows[-1]
        near = row.column.page - last.column.page <= 1 and row.size == last.size
        return near and not row.mono and _is_ruled(row, page)

    def _label(self, sign: str) -> str:
        """Numbers may start again with each page or chapter."""
        name = sign if sign.isalnum() else "note"
        self._uses[name] += 1
        return name if self._uses[name] == 1 else f"{name}-{self._uses[name]}"


def _marks(rows: Iterable[Row]) -> dict[str, list[Span]]:
    """The raised signs. One that may be an exponent counts only if there is no other."""
    marks: dict[str, list[Span]] = {}
    exponents: dict[str, list[Span]] = {}
    for row in rows:
        for before, span in pairwise(row.spans):
            if span.raised and (match := _MARKS.fullmatch(span.text)):
                found = exponents if _BASE.search(before.text[-4:]) else marks
                for sign in match[1].split(","):
                    found.setdefault(sign.strip(), []).append(span)
    return {sign: spans[:1] for sign, spans in exponents.items()} | marks


def _under_rule(items: Items, page: PageGeometry) -> list[Row]:
    rows = [row for row in items[-12:] if isinstance(row, Row)]
    for index, row in enumerate(rows):
        if row.spans[0].raised and _is_ruled(row, page) and rows[-1] is items[-1]:
            return rows[index:]
    return []


def _opening(row: Row) -> tuple[str, int] | None:
    first = row.spans[0]
    match = _MARKS.fullmatch(first.text) if len(row.spans) > 1 else None
    if not (match and (first.raised or first.style.size < row.size)):
        match = _OPENING.match(row.text)
    return (match[1], match.end()) if match else None


def _is_ruled(row: Row, page: PageGeometry) -> bool:
    """Whether the short rule that parts notes from the text stands right above."""
    width = row.column.right - row.column.left
    return any(
        0 < row.baseline - rule.top < RULE_REACH * row.size
        and abs(rule.left - row.column.left) < 2 * row.size
        and 0.1 * width < rule.right - rule.left < 0.6 * width
        for rule in page.rulings
    )


def _with_raised_digits(items: Items) -> Items:
    """Some fonts have raised digits of their own, which stand on the baseline."""
    return [
        _as_raised(row)
        if isinstance(row, Row) and not row.text.isascii() and _RAISED_NUMBER.search(row.text)
        else row
        for row in items
    ]


def _as_raised(row: Row) -> Row:
    spans = [
        Span(text.translate(_LEVEL_DIGITS), span.style, span.raised or index % 2 == 1)
        for span in row.spans
        for index, text in enumerate(_RAISED_NUMBER.split(span.text))
        if text
    ]
    return replace(row, spans=spans)
