"""Finds the text of tables that level rules or shading frame, as in books and journals."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import inf
from typing import Literal, NamedTuple

from atlasd.parsers.pdf.geometry import Line, Rect, bounds
from atlasd.parsers.pdf.phrasing import NAMES_A_FLOAT, is_prose
from atlasd.parsers.pdf.tables.columns import Gutter, find_gutters
from atlasd.parsers.pdf.tables.free import FreeText
from atlasd.parsers.pdf.tables.pieces import LARGER, SECTION, Row
from atlasd.parsers.pdf.tables.strokes import Rule
from atlasd.parsers.pdf.tables.unruled import tidy_rows

SAME_END = 6.0  # points
SHORTEST = 50.0  # points
MAX_RULES = 400
# In font sizes.
MARGIN = 2.5  # between a rule and the text that it frames
OVERHANG = 1.5


class Band(NamedTuple):
    """What lies between two rules."""

    kind: Literal["columns", "label", "other"]
    lines: Sequence[Line]


def framed(rules: Sequence[Rule], text: FreeText) -> Iterator[list[Line]]:
    """The lines of each run of bands in columns. Lines taken meanwhile are not offered again."""
    for stack in _stacks(rules):
        bands = [
            _band(Rect(upper.start, upper.at, upper.end, lower.at), text)
            for upper, lower in pairwise(stack)
        ]
        for is_other, group in groupby(bands, lambda band: band.kind == "other"):
            run = list(group)
            while run and run[-1].kind == "label":
                run.pop()
            while run and run[0].kind == "label" and not _spans_columns(run[0], stack[0]):
                run.pop(0)
            lines = [line for band in run for line in band.lines]
            if lines and not is_other and not text.is_taken(bounds(lines)):
                yield lines


def _stacks(rules: Sequence[Rule]) -> list[list[Rule]]:
    """Rules with the same ends, from the top down; the widest first."""
    stacks: list[list[Rule]] = []
    for rule in [rule for rule in rules if rule.end - rule.start > SHORTEST][:MAX_RULES]:
        for stack in stacks:
            if abs(stack[0].start - rule.start) < SAME_END > abs(stack[0].end - rule.end):
                stack.append(rule)
                break
        else:
            stacks.append([rule])
    return sorted((s for s in stacks if len(s) > 1), key=lambda s: s[0].start - s[0].end)


def _spans_columns(band: Band, rule: Rule) -> bool:
    """A title over some of the columns, and not one over the whole table."""
    indent = min((line.left for line in band.lines), default=0) - rule.start
    return bool(band.lines) and indent > 1.3 * (rule.end - band.lines[0].right) > 0


def _band(box: Rect, text: FreeText) -> Band:
    lines = text.touching(box)
    height = box.bottom - box.top
    if not lines:
        return Band("label" if height < 20 and not text.is_taken(box) else "other", ())
    size = lines[0].style.size
    other = Band("other", ())
    if (
        max(lines[0].top - box.top, box.bottom - lines[-1].bottom) > MARGIN * size
        or any(line.left < box.left - OVERHANG * size for line in lines)
        or 4 * sum(line.right > box.right + OVERHANG * size for line in lines) > len(lines)
        or any(NAMES_A_FLOAT.match(line.text) and line.style.size >= size for line in lines[:1])
    ):
        return other
    if any(a.right < b.left or b.right < a.left for a, b in pairwise(lines)):
        rows = tidy_rows(text.pieces(lines))
        if gutters := find_gutters(rows):
            return other if _is_interrupted(rows, gutters, box) else Band("columns", lines)
    is_label = len(lines) < 3 and height < (1.2 * len(lines) + 1.2) * size
    return Band("label", lines) if is_label and not lines[-1].text.endswith(".") else other


def _is_interrupted(rows: Sequence[Row], gutters: Sequence[Gutter], box: Rect) -> bool:
    """By a paragraph, a heading, a caption or a stretch of blank paper."""
    split = [index for index, row in enumerate(rows) if len(row) > 1] or [len(rows)]
    size = max(piece.style.size for piece in rows[split[-1]]) if rows[split[-1] :] else inf
    width = box.right - box.left

    def is_text(row: Row) -> bool:
        piece = row[0]
        if len(row) < 3 and NAMES_A_FLOAT.match(piece.text):
            return True
        if len(row) > 1 or piece.left > box.left + width / 8:
            return SECTION.fullmatch(piece.text) is not None and piece.style.size > LARGER * size
        is_long = piece.right > box.right - width / 4 or piece.text.endswith((".", ",", ":"))
        is_sentence = is_long and is_prose(piece.text) and piece.right > gutters[0].right
        return is_sentence or piece.style.size > LARGER * size

    # Notes may follow the last row within the rules.
    return any(map(is_text, rows[: split[-1]])) or any(
        b[0].top - a[0].bottom > 1.5 * MARGIN * b[0].style.size for a, b in pairwise(rows)
    )
