"""A table as the layout pass gets it, and the cells that it is built from."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from msgspec import Struct

from atlasd.parsers.pdf.geometry import Line, Rect, bounds
from atlasd.parsers.pdf.tables.pieces import Piece, printed_rows

# Plain text whose first row is the header. "\n" parts the printed lines of a cell: the layout pass
# joins them, mends their hyphens and escapes them.
Grid = Sequence[Sequence[str]]


class Table(NamedTuple):
    box: Rect
    rows: Grid
    lines: Sequence[Line]  # the page's own Line objects that the table consumed; no caption
    columns: Sequence[tuple[float, float]] = ()  # from where to where the text of each runs
    has_head: bool = False  # whether the first row is set apart in bold


class Cell(Struct, frozen=True, gc=False):
    rows: range
    columns: range
    pieces: list[Piece]

    @property
    def text(self) -> str:
        if len(self.pieces) == 1:
            return self.pieces[0].text
        return "\n".join(" ".join(p.text for p in row) for row in printed_rows(self.pieces))


def pieces_in(cells: Iterable[Cell]) -> list[Piece]:
    return [piece for cell in cells for piece in cell.pieces]


def by_column(cells: Iterable[Cell]) -> dict[int, list[Cell]]:
    """By the column in which they begin."""
    columns: dict[int, list[Cell]] = {}
    for cell in cells:
        columns.setdefault(cell.columns[0], []).append(cell)
    return columns


def box_of(cells: Iterable[Cell]) -> Rect:
    return bounds(pieces_in(cells))


def grid_of(cells: Sequence[Cell]) -> list[list[str]]:
    """A merged cell's text stands in each place that it covers.

    A row or column in which no cell begins, such as a spacer, is left out.
    """
    rows = sorted({cell.rows[0] for cell in cells})
    columns = sorted({cell.columns[0] for cell in cells})
    texts: dict[tuple[int, int], str] = {}
    for cell in cells:
        text = cell.text
        for place in product(cell.rows, cell.columns):
            texts[place] = f"{texts[place]}\n{text}" if place in texts else text
    return [[texts.get((row, column), "") for column in columns] for row in rows]


def extents_of(cells: Sequence[Cell]) -> list[tuple[float, float]]:
    """For each column of `grid_of`, the left and right edge of its narrowest cells' text."""
    boxes = [
        box_of([cell for cell in own if len(cell.columns) == 1] or own)
        for _, own in sorted(by_column(cells).items())
    ]
    return [(box.left, box.right) for box in boxes]


def has_bold_head(cells: Sequence[Cell]) -> bool:
    first = min(cell.rows[0] for cell in cells)
    head = [piece.style.bold for cell in cells if cell.rows[0] == first for piece in cell.pieces]
    rest = [piece.style.bold for cell in cells if cell.rows[0] > first for piece in cell.pieces]
    return all(head) and len(head) > 1 and not (rest and all(rest))
