"""Which printed rows make one row of a table: a cell's text may wrap."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from operator import or_

from atlasd.parsers.pdf.geometry import Rect, bounds
from atlasd.parsers.pdf.tables.columns import Entry
from atlasd.parsers.pdf.tables.pieces import Piece, height, is_number, overlap
from atlasd.parsers.pdf.tables.strokes import Rule, between, share_ruled

Printed = list[Entry]

ROW_RULE = 0.5  # of the table's width; a shorter rule underlines something
PARTS_ALL_ROWS = 0.6  # rules or padding that part this share of the rows part them all
PADDING = 0.15  # font sizes more than between the lines of a cell
LOOSEST_LEADING = 1.75  # font sizes between baselines, as is the next
BLANK_LINE = 2.1
_UNFINISHED = re.compile(r"(?:[^\W\d][-,/&]|\xad| [&–]|\b(?:and|or|of|the|for|to|in|with|by))$")


def group_rows(printed: Sequence[Printed], rules: Sequence[Rule]) -> list[list[Entry]]:
    """The entries of each row of a table's body."""
    if len(printed) < 2:
        return list(printed)
    if tagged := _by_tags(printed):
        return tagged
    ruled, tied = _ruled_apart(printed, rules), drawn_together(printed)
    padded = [gap and not tie for gap, tie in zip(_padded(printed), tied, strict=True)]
    starts = _starts(printed, ruled, padded, tied)
    # Where rules or padding part most rows, they part all, and the wording counts for less.
    enough = max(PARTS_ALL_ROWS * len(starts) - 1, 1)
    if sum(ruled) >= enough:
        starts = _marked_starts(printed, ruled, starts)
    elif sum(map(or_, ruled, padded)) >= enough:
        anew = [_begins_anew(*pair) for pair in pairwise(printed)]
        starts = _marked_starts(printed, [*map(any, zip(ruled, padded, anew, strict=True))], starts)
    ends = pairwise([*starts, len(printed)])
    return [[entry for row in printed[start:end] for entry in row] for start, end in ends]


def _begins_anew(above: Printed, row: Printed) -> bool:
    """A record as full as the one above, or a label that is set further out or in another font."""
    before, label = above[0].piece, row[0].piece
    if len(row) > 1:
        return len(row) >= max(len(above), 3) and _is_record(row)
    is_under = above[0].columns[0] == row[0].columns[0] == 0
    return is_under and (label.left < before.left - 1 or label.style.bold != before.style.bold)


def _by_tags(printed: Sequence[Printed]) -> list[list[Entry]]:
    rows: dict[int, list[Entry]] = {}
    for entry in (entry for row in printed for entry in row):
        if entry.piece.place is None:
            return []
        rows.setdefault(entry.piece.place.row, []).append(entry)
    return [rows[number] for number in sorted(rows)] if len(rows) > 1 else []


def _ruled_apart(printed: Sequence[Printed], rules: Sequence[Rule]) -> list[bool]:
    """For each printed row but the last, whether a rule runs under it."""
    box = bounds(entry.piece for row in printed for entry in row)
    heights = [height(row[0].piece) for row in printed]
    return [share_ruled(between(rules, *pair), box) > ROW_RULE for pair in pairwise(heights)]


def _padded(printed: Sequence[Printed]) -> list[bool]:
    """For each printed row but the last, whether more than the leading lies under it."""
    pieces = [row[0].piece for row in printed]
    size = sorted(piece.style.size for piece in pieces)[len(pieces) // 2]
    steps = [0 if overlap(a, b) else b.baseline - a.baseline for a, b in pairwise(pieces)]
    tightest = sorted(step for step in steps if step) or [0]
    leading = min(tightest[len(tightest) // 10] + PADDING * size, LOOSEST_LEADING * size)
    return [step > leading for step in steps]


def drawn_together(printed: Sequence[Printed]) -> list[bool]:
    """Files draw cell after cell, so text drawn after that of a later line shares its row."""
    latest = accumulate((max(e.piece.order for e in row) for row in printed), max)
    earliest = [*accumulate((min(e.piece.order for e in row) for row in printed[::-1]), min)][::-1]
    tied = [before > after for before, after in zip(latest, earliest[1:], strict=False)]
    records = 0
    for tie, row in zip(tied, printed[1:], strict=True):
        records = records + _is_record(row) if tie else 0
        if records > 1:  # this file draws column after column
            return [False] * len(tied)
    return tied


def _is_record(row: Printed) -> bool:
    return len(row) > 1 and row[0].columns[0] == 0 and not any(_runs_on(e.piece) for e in row[1:])


def _marked_starts(
    printed: Sequence[Printed], signs: Sequence[bool], starts: Sequence[int]
) -> list[int]:
    """The starts that have a sign above them, or that figures or a blank line leave no doubt of."""
    kept = [0]
    for start, end in pairwise([*starts[1:], len(printed)]):
        above = [entry for row in printed[kept[-1] : start] for entry in row]
        own = [entry for row in printed[start:end] for entry in row]
        labelled = any(entry.columns[0] == 0 for entry in own)
        if (
            signs[start - 1]
            or _stacked_figures(above, own) > (0 if labelled else 1)
            or _follows_blank_line(printed[start - 1], printed[start])
        ):
            kept.append(start)
    return kept


def _follows_blank_line(above: Printed, row: Printed) -> bool:
    piece = row[0].piece
    return piece.baseline - above[0].piece.baseline > BLANK_LINE * piece.style.size and (
        _is_record(row)
    )


def _starts(
    printed: Sequence[Printed], ruled: Sequence[bool], padded: Sequence[bool], tied: Sequence[bool]
) -> list[int]:
    extents = column_extents([entry for row in printed for entry in row])
    starts, current = [0], list(printed[0])
    for index, row in enumerate(printed[1:]):
        if (
            ruled[index]
            or (_stacked_figures(current, row) and not tied[index])
            or _follows_blank_line(printed[index], row)
        ):
            same = False
        elif tied[index] or overlap(printed[index][0].piece, row[0].piece):
            same = _stacked_figures(current, row) < 2
        else:
            following = printed[index + 2] if index + 2 < len(printed) else []
            is_tail = len(row) == 1 and row[0].columns[0] > 0 and _runs_on(row[0].piece)
            same = (is_tail or not padded[index]) and _continues(current, row, following, extents)
        if same:
            current += row
        else:
            starts.append(index + 1)
            current = list(row)
    return starts


def column_extents(entries: Sequence[Entry]) -> dict[int, Rect]:
    """The box around the text of each column, without the text that spans several."""
    columns: dict[int, list[Piece]] = {}
    for piece, covered in entries:
        if len(covered) == 1:
            columns.setdefault(covered[0], []).append(piece)
    return {column: bounds(pieces) for column, pieces in columns.items()}


def _stacked_figures(above: Sequence[Entry], row: Sequence[Entry]) -> int:
    """In how many columns a number would come to stand under another."""
    figures = {entry.columns for entry in row if is_number(entry.piece.text)}
    return len({e.columns for e in above if e.columns in figures and is_number(e.piece.text)})


def _continues(
    current: Sequence[Entry], row: Printed, following: Printed, extents: dict[int, Rect]
) -> bool:
    """Whether the wording alone says that `row` carries on the cells above it."""
    last = {entry.columns[0]: entry.piece for entry in current}
    pairs = [(last.get(e.columns[0]), e.piece, extents.get(e.columns[0])) for e in row]
    wrapped = [(a, b) for a, b, extent in pairs if a and _is_full(a, b, extent)]
    if row[0].columns[0] > 0:
        if any(is_number(entry.piece.text) for entry in row) and len(row) > 1:
            return set(last) == {0}  # the figures of a label that stands a line higher
        if len(row) == 1 and row[0].columns[0] in last:
            return bool(wrapped) or _runs_on(row[0].piece) or 0 in last
        return any(_runs_on(b) or _UNFINISHED.search(a.text) for a, b in wrapped)
    above, label, _ = pairs[0]
    if above is None or above.style.bold != label.style.bold:
        return False
    goes_on = _UNFINISHED.search(above.text) or (_runs_on(label) and not _runs_on(current[0].piece))
    if set(last) == {0}:  # a heading over a group of rows, or the start of a long label
        return bool(goes_on) and not above.text.endswith(":")
    if len(row) > 1:
        phrases = [b for a, b in wrapped if " " in a.text or a.text[-1] in "-\xad"]
        return bool(goes_on) and len(phrases) == len(row) and all(map(_runs_on, phrases[1:]))
    heads_group = following and following[0].piece.left > label.left + 1
    hangs = label.left > above.left + 1 and not heads_group
    return bool(wrapped and (goes_on or (hangs and " " in above.text)))


def _is_full(above: Piece, piece: Piece, column: Rect | None) -> bool:
    """Whether the piece's first word had no room on the line above."""
    word = piece.words[0]
    needed = above.right - above.left + word.right - word.left + piece.style.size
    return column is None or needed + max(above.left - column.left, 0) > column.right - column.left


def _runs_on(piece: Piece) -> bool:
    return piece.text[0].islower() or piece.text[0] == "("
