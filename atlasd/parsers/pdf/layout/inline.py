"""A passage's rows as inline Markdown, and a listing's rows as text."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from atlasd import markdown
from atlasd.parsers.pdf.geometry import Span
from atlasd.parsers.pdf.layout.cues import is_full
from atlasd.parsers.pdf.layout.rows import Row
from atlasd.parsers.pdf.layout.wording import SOFT_HYPHEN, Wording
from atlasd.parsers.pdf.phrasing import RAISED_DIGITS, can_be_raised

MAX_BLANK_LINES = 2
MAX_SPACES = 200
_LEADER = re.compile(r"(?:\. ?){5,}")
_TEXT, _CODE, _SYNTAX = range(3)
# Typewriter fonts draw the straight quotes of a listing as curly ones.
_STRAIGHT = str.maketrans(
    {"’": "'", "‘": "`", "−": "-", "∗": "*", "˜": "~", "ˆ": "^", SOFT_HYPHEN: "-"}
)


class Writer(NamedTuple):
    wording: Wording
    marks: Mapping[int, Sequence[str]]  # id of a raised span -> the labels of its footnotes
    code_spans: bool  # whether a monospaced font means code

    def inline(self, rows: Sequence[Row], skip: int = 0, breaks: bool = True) -> str:
        """Without the first `skip` characters. With `breaks`, rows that end early stay lines."""
        pieces: list[tuple[int, str]] = []
        last = None
        for row in rows:
            if last and pieces:
                self._join(pieces, last, row, breaks)
            self._add(pieces, row, skip)
            last, skip = row, 0
        written, held, stretch = [], _SYNTAX, ""
        for kind, text in pieces:
            if kind != held:
                written.append(_written(held, stretch))
                held, stretch = kind, ""
            stretch += text
        return "".join([*written, _written(held, stretch)]).strip()

    def _join(self, pieces: list[tuple[int, str]], last: Row, row: Row, breaks: bool) -> None:
        kind, text = pieces[-1]
        in_code = kind == _CODE and row.spans[0].style.mono
        cut, glue = self.wording.seam(last.text, row.text, in_code)
        if cut:
            pieces[-1] = kind, text[:-1]
        if glue and breaks and _is_broken_on_purpose(last, row):
            pieces.append((_SYNTAX, markdown.LINE_BREAK))
        elif glue:
            pieces.append((_CODE if in_code else _TEXT, glue))

    def _add(self, pieces: list[tuple[int, str]], row: Row, skip: int) -> None:
        term_end = _term_end(row) if len(row.lines) > 1 else 0
        for place, span in enumerate(row.spans, 1):
            text = span.text
            if skip:
                text, skip = text[skip:], max(skip - len(text), 0)
            if ". . ." in text or "....." in text:
                text = _LEADER.sub(" … ", text).replace("  ", " ")
            if span.raised and text:
                pieces.append(self._raised(span, text, pieces[-1][1] if pieces else ""))
            elif text:
                pieces.append((_CODE if span.style.mono and self.code_spans else _TEXT, text))
            if place == term_end:
                pieces.append((_SYNTAX, ""))

    def _raised(self, span: Span, text: str, before: str) -> tuple[int, str]:
        if labels := self.marks.get(id(span)):
            return _SYNTAX, "".join(map(markdown.footnote_mark, labels)) + " " * text.endswith(" ")
        if can_be_raised(text) and before[-1:].isalnum():
            return _TEXT, text.translate(RAISED_DIGITS)  # 10³ is not 103
        return _TEXT, text

    def cell(self, text: str) -> str:
        return markdown.escape(self.wording.join(text.split("\n")))


def _term_end(row: Row) -> int:
    """The number of spans in a term that stands well apart from its meaning, else 0."""
    if row.lines[1].left - row.lines[0].right < 1.5 * row.size:
        return 0
    return len(row.lines[0].spans)


def _written(kind: int, text: str) -> str:
    if kind == _SYNTAX:
        return text
    text = text.replace(SOFT_HYPHEN, "-")
    if kind == _TEXT:
        return markdown.escape(text)
    return markdown.code_span(text.rstrip(" ")) + " " * text.endswith(" ")


def _is_broken_on_purpose(row: Row, following: Row) -> bool:
    """As in an address. A sentence or a number that goes on is never taken for that."""
    start = following.text[0]
    if start.islower() or (row.text[-1] in "0123456789)" and start in "0123456789("):
        return False
    column = row.column
    return not is_full(row, following, column.right - 0.25 * (column.right - column.left))


def listing(rows: Sequence[Row]) -> str:
    """With the indentation, the alignment and the blank lines that the page shows."""
    words = [[word for line in row.lines for word in line.words()] for row in rows]
    longest = [max(row, key=lambda word: len(word.text)) for row in words]
    letter = median([(w.right - w.left) / (len(w.text) or 1) for w in longest]) or 1
    steps = [b.baseline - a.baseline if a.column is b.column else 0 for a, b in pairwise(rows)]
    pitch = min(filter(None, steps), default=1)
    pitch = pitch if pitch < 2 * rows[0].size else 1.2 * rows[0].size
    margin = min(row.indent for row in rows)
    lines: list[str] = []
    for row, own, step in zip(rows, words, [0, *steps], strict=True):
        lines += [""] * min(round(step / pitch) - 1, MAX_BLANK_LINES)
        parts: list[str] = []
        end = row.column.left + margin
        for word in own:
            spaces = round((word.left - end) / letter)
            parts += (" " * min(spaces, MAX_SPACES) if spaces > 1 or not parts else " ", word.text)
            end = word.right
        lines.append("".join(parts))
    text = "\n".join(lines)
    return text if text.isascii() else text.translate(_STRAIGHT)
