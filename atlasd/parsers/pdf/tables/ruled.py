"""The cells of a table that is drawn as a grid."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, product

from msgspec.structs import replace

from atlasd.parsers.pdf.phrasing import NAMES_A_FLOAT, is_prose
from atlasd.parsers.pdf.tables.columns import Entry, find_gutters
from atlasd.parsers.pdf.tables.lattice import Area, Lattice, areas
from atlasd.parsers.pdf.tables.model import Cell, pieces_in
from atlasd.parsers.pdf.tables.pieces import (
    MARKER,
    Piece,
    height,
    is_number,
    middle,
    printed_rows,
    split_by,
    without_leaders,
)
from atlasd.parsers.pdf.tables.rows import LOOSEST_LEADING, group_rows
from atlasd.parsers.pdf.tables.strokes import SNAP
from atlasd.parsers.pdf.tables.unruled import tidy_rows


def ruled_cells(lattice: Lattice, pieces: Sequence[Piece]) -> list[Cell]:
    """Those that hold text, without a title or notes that share the table's frame."""
    places = {place: area for area in areas(lattice) for place in product(*area)}
    held: dict[Area, list[Piece]] = {}
    for whole in pieces:
        row = _index(lattice.ys, height(whole))
        for side in split_by(whole, lattice.upright, height(whole)):
            for piece in without_leaders(side):
                column = _index(lattice.xs, middle(piece))
                area = places.get((row, column)) or Area(
                    range(row, row + 1), range(column, column + 1)
                )
                held.setdefault(area, []).append(piece)
    cells = [Cell(*area, found) for area, found in held.items()]
    cells = [part for cell in cells for part in _apart_across(cell, lattice.xs)]
    cells = _without_margins(cells, lattice)
    return [part for cell in cells for part in _apart_down(cell, lattice.ys)]


def _index(edges: Sequence[float], position: float) -> int:
    return bisect_right(edges, position, 1, len(edges) - 1) - 1


def _without_margins(cells: list[Cell], lattice: Lattice) -> list[Cell]:
    inner = [cell.rows for cell in cells if len(cell.columns) < len(lattice.xs) - 1]
    if not inner:
        return []
    first, end = min(rows.start for rows in inner), max(rows.stop for rows in inner)

    def is_text(cell: Cell) -> bool:
        text = cell.text
        return not _is_in_columns([cell]) and bool(
            NAMES_A_FLOAT.match(text) or is_prose(text) or "\n" in text
        )

    outer = [c.rows for c in cells if not first <= c.rows.start < end and is_text(c)]
    top = max((rows.stop for rows in outer if rows.start < first), default=0)
    bottom = min((rows.start for rows in outer if rows.start >= end), default=len(lattice.ys))
    return [cell for cell in cells if top <= cell.rows.start < bottom]


def _apart_across(cell: Cell, xs: Sequence[float]) -> list[Cell]:
    """Texts that keep to their own columns are not one cell, even with no rule between them."""
    if len(cell.columns) == 1 or NAMES_A_FLOAT.match(cell.pieces[0].text):
        return [cell]
    parts: list[Cell] = []
    for piece in sorted(cell.pieces, key=lambda piece: piece.left):
        first = max(_index(xs, piece.left + SNAP), cell.columns.start)
        stop = max(min(_index(xs, piece.right - SNAP) + 1, cell.columns.stop), first + 1)
        if parts and first < parts[-1].columns.stop:
            last = parts.pop()
            columns, pieces = last.columns, last.pieces
            pieces.append(piece)
            parts.append(Cell(cell.rows, range(columns.start, max(columns.stop, stop)), pieces))
        else:
            parts.append(Cell(cell.rows, range(first, stop), [piece]))
    return parts if len(parts) > 1 else [cell]


def _apart_down(cell: Cell, ys: Sequence[float]) -> list[Cell]:
    """Nor are texts that each begin anew beside another row."""
    if len(cell.rows) == 1:
        return [cell]
    lines = printed_rows(cell.pieces)
    rows = [_index(ys, height(line[0])) for line in lines]
    one_each = len(lines) > 2 and rows == list(cell.rows)
    starts = [
        index
        for index, (a, b) in enumerate(pairwise(line[0] for line in lines), 1)
        if rows[index] > rows[index - 1] and not b.text[0].islower()
        if one_each
        or b.baseline - a.baseline > LOOSEST_LEADING * b.style.size
        or (is_number(a.text) and is_number(b.text))
    ]
    edges = [cell.rows.start, *(rows[start] for start in starts), cell.rows.stop]
    return [
        Cell(range(*span), cell.columns, [piece for line in lines[start:end] for piece in line])
        for span, (start, end) in zip(
            pairwise(edges), pairwise([0, *starts, len(lines)]), strict=True
        )
    ]


def hides_columns(cells: Sequence[Cell]) -> bool:
    """Whether most text between two upright rules is parted once more by white space."""
    columns: dict[range, list[Cell]] = {}
    for cell in cells:
        columns.setdefault(cell.columns, []).append(cell)
    return any(map(_is_in_columns, columns.values()))


def _is_in_columns(cells: Sequence[Cell]) -> bool:
    if 2 * sum(len(cell.pieces) > 1 for cell in cells) < len(cells):
        return False
    rows = tidy_rows(pieces_in(cells))
    split = [row for row in rows if len(row) > 1 and not MARKER.fullmatch(row[0].text)]
    return len(split) > max(len(rows) / 2, 2) and bool(find_gutters(rows))


def with_hidden_rows(cells: Sequence[Cell], lattice: Lattice) -> list[Cell]:
    """Many grids rule only their head and foot. The rows in between are found from the text."""
    bands = Counter(cell.rows[0] for cell in cells)
    first = min(bands) if len(bands) > 1 else -1
    body = [cell for cell in cells if cell.rows[0] > first and len(cell.rows) == 1]
    if sum(len(cell.pieces) > 1 for cell in body) < 2:
        return list(cells)
    owners = {id(piece): cell for cell in body for piece in cell.pieces}
    printed = [
        [Entry(piece, owners[id(piece)].columns) for piece in row]
        for row in printed_rows(piece for cell in body for piece in cell.pieces)
    ]
    # Each ruled row gets this many numbers, so that there is room for those found within it.
    room = len(printed) + 1
    result = [
        replace(cell, rows=range(cell.rows.start * room, cell.rows.stop * room))
        for cell in cells
        if id(cell.pieces[0]) not in owners
    ]
    used: Counter[int] = Counter()
    for row in group_rows(printed, lattice.level):
        parts: dict[tuple[int, range], list[Piece]] = {}
        for piece, columns in row:
            parts.setdefault((owners[id(piece)].rows[0], columns), []).append(piece)
        for (band, columns), found in parts.items():
            index = band * room + used[band]
            result.append(Cell(range(index, index + 1), columns, found))
        used.update({band for band, _ in parts})
    return result
