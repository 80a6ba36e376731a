"""The cells of a table whose rules, if it has any, do not enclose each of them."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from atlasd.parsers.pdf.geometry import bounds
from atlasd.parsers.pdf.phrasing import NAMES_A_FLOAT
from atlasd.parsers.pdf.tables.columns import Entry, Gutter, entries, find_gutters, parted
from atlasd.parsers.pdf.tables.header import FULL_RULE, header_cells, header_lines
from atlasd.parsers.pdf.tables.model import Cell, box_of
from atlasd.parsers.pdf.tables.pieces import (
    Piece,
    Row,
    figures_apart,
    printed_rows,
    split_by,
    with_cells_whole,
    without_leaders,
)
from atlasd.parsers.pdf.tables.rows import Printed, column_extents, group_rows
from atlasd.parsers.pdf.tables.strokes import Rule, between, share_ruled


def tidy_rows(pieces: Sequence[Piece], posts: Sequence[Rule] = ()) -> list[Row]:
    """Printed rows in which each piece is, as far as can be told alone, of one cell."""
    parts = [
        part
        for piece in pieces
        for side in split_by(piece, posts, piece.baseline)
        for text in without_leaders(side)
        for part in figures_apart(text)
    ]
    return [with_cells_whole(row) for row in printed_rows(parts)]


def unruled_cells(
    pieces: Sequence[Piece], rules: Sequence[Rule], posts: Sequence[Rule] = ()
) -> list[Cell]:
    """Without the title and the notes among the pieces. `posts` are upright rules."""
    rows = tidy_rows(pieces, posts)
    gutters = find_gutters(rows)
    if not gutters:
        return []
    whole, rows = rows, parted(_trimmed(rows, gutters), gutters)
    if rows != whole and not (gutters := find_gutters(rows)):
        return []
    printed = [entries(row, gutters) for row in rows]
    box = bounds(piece for row in rows for piece in row)
    count = header_lines(printed, rules, box)
    head, body = printed[:count], printed[count:]
    extents = column_extents([entry for row in printed[max(count - 1, 0) :] for entry in row])
    cells = header_cells(head, rules, extents, body[0][0].piece.baseline) if head else []
    depth = max((cell.rows.stop for cell in cells), default=0)
    found = [_cells(row, index) for index, row in enumerate(group_rows(body, rules), depth)]
    return cells + _with_labels_spread(found, rules)


def _trimmed(rows: list[Row], gutters: Sequence[Gutter]) -> list[Row]:
    def is_outside(row: Printed) -> bool:
        piece, columns = row[0]
        is_text = len(row) == 1 and columns[0] == 0 and len(columns) > 1
        return is_text or (NAMES_A_FLOAT.match(piece.text) is not None and len(row) < 3)

    inside = [
        i for i, row in enumerate(rows) if len(row) > 1 and not NAMES_A_FLOAT.match(row[0].text)
    ]
    if not inside:
        return rows
    outside = [i for i, row in enumerate(rows) if is_outside(entries(row, gutters))]
    start = max((i + 1 for i in outside if i < inside[0]), default=0)
    end = min((i for i in outside if i > inside[-1]), default=len(rows))
    return rows[start:end]


def _cells(row: Sequence[Entry], index: int) -> list[Cell]:
    """A label that runs on over empty cells is not merged with them; centred text is."""
    found: dict[int, Cell] = {}
    starts = [entry.columns[0] for entry in row]
    rows = range(index, index + 1)
    for piece, columns in row:
        if columns[0] not in found:
            is_merged = len(columns) > 1 and columns[0] and sum(s in columns for s in starts) == 1
            found[columns[0]] = Cell(rows, columns if is_merged else columns[:1], [])
        found[columns[0]].pieces.append(piece)
    return list(found.values())


def _with_labels_spread(rows: Sequence[list[Cell]], rules: Sequence[Rule]) -> list[Cell]:
    """The only label among rows that rules hold together is merged across them."""
    cells = [cell for row in rows for cell in row]
    box, boxes = box_of(cells), [box_of(row) for row in rows]
    starts = [
        index
        for index, (above, below) in enumerate(pairwise(boxes), 1)
        if share_ruled(between(rules, above.bottom - 3, below.top + 3), box) > FULL_RULE
    ]
    groups = [rows[start:end] for start, end in pairwise([0, *starts, len(rows)])]
    labels = [[cell for row in group for cell in row if cell.columns[0] == 0] for group in groups]
    if not starts or any(len(found) != 1 for found in labels):
        return cells
    spread = [
        replace(label, rows=range(group[0][0].rows.start, group[-1][0].rows.stop))
        for group, (label,) in zip(groups, labels, strict=True)
    ]
    return spread + [cell for cell in cells if cell.columns[0]]
