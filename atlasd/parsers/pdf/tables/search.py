"""Looks for a page's tables, those with the plainest signs first."""

from collections.abc import Iterator, Sequence
from typing import Literal

from atlasd.parsers.pdf.geometry import Line, PageGeometry, Rect, bounds, holds
from atlasd.parsers.pdf.tables import lookalikes
from atlasd.parsers.pdf.tables.aligned import aligned, beyond, resumed
from atlasd.parsers.pdf.tables.free import FreeText
from atlasd.parsers.pdf.tables.header import FULL_RULE
from atlasd.parsers.pdf.tables.joining import within_columns
from atlasd.parsers.pdf.tables.lattice import Lattice, lattices
from atlasd.parsers.pdf.tables.model import (
    Cell,
    Grid,
    Table,
    box_of,
    extents_of,
    grid_of,
    has_bold_head,
    pieces_in,
)
from atlasd.parsers.pdf.tables.pieces import LEADER_SIGNS, Piece, piece_of, upright
from atlasd.parsers.pdf.tables.ruled import hides_columns, ruled_cells, with_hidden_rows
from atlasd.parsers.pdf.tables.stacks import framed
from atlasd.parsers.pdf.tables.strokes import (
    SNAP,
    Rule,
    between,
    is_typed_rule,
    joined,
    level_rules,
    shade_edges,
    share_ruled,
    upright_rules,
)
from atlasd.parsers.pdf.tables.tagged import tagged_boxes
from atlasd.parsers.pdf.tables.unruled import tidy_rows, unruled_cells

Sign = Literal["tags", "rules", "alignment"]


class Search:
    """Of one page. Each table that is found takes its lines away from the later ones."""

    def __init__(self, page: PageGeometry) -> None:
        self._page = page
        self._text = FreeText(page.lines)
        self._drawn = level_rules(page.rulings)
        self._posts = upright_rules(page.rulings)
        typed = [Rule(n.baseline - 2, n.left, n.right) for n in page.lines if is_typed_rule(n)]
        self._rules = joined([*self._drawn, *shade_edges(page.fills), *typed])

    def grids(self) -> Iterator[Table]:
        for lattice in lattices(self._drawn, self._posts):
            lines = [line for line in self._text.touching(lattice.box) if holds(lattice.box, line)]
            if len(lines) > 1 and not self._text.is_taken(lattice.box):
                yield from self._grid(lattice, lines)

    def _grid(self, lattice: Lattice, lines: list[Line]) -> Iterator[Table]:
        cells = ruled_cells(lattice, self._pieces(lines, lattice.box))
        if not cells:
            return
        more = beyond(lines, self._text)
        if more or hides_columns(cells):
            lines += more
            pieces = pieces_in(cells) + self._text.pieces(more)
            cells = unruled_cells(pieces, self._rules, lattice.upright)
        else:
            cells = with_hidden_rows(cells, lattice)
        grid = grid_of(cells)
        # A page's own frame, or that of a listing and its line numbers, has few level rules.
        if len(lattice.ys) < 4 and (
            lookalikes.is_code(lines, self._page)
            or lookalikes.is_running_text(cells, grid, len(lattice.ys) > 2)
        ):
            return
        yield from self._table(cells, grid, lines, lattice.box)

    def tagged(self) -> Iterator[Table]:
        for box in tagged_boxes(self._text.lines):
            lines = self._text.touching(box)
            lines += beyond(lines, self._text) if lines else []
            yield from self._unruled(lines, "tags")

    def framed(self) -> Iterator[Table]:
        for lines in framed(self._rules, self._text):
            more = beyond(lines, self._text)
            # A listing in a box stays one, whatever stands next to it, unless that is a head.
            if not lookalikes.is_code(lines, self._page) or any(n.style.bold for n in more):
                lines += more
            # A title and its summary between two rules are turned away before the costly work.
            if len(lines) > 2 or sum(map(len, tidy_rows(self._text.pieces(lines)))) > 2:
                yield from self._unruled(lines, "rules")

    def aligned(self) -> Iterator[Table]:
        for rows in aligned(self._text):
            box = bounds(line for row in rows for line in row)
            # The commonest lookalikes are turned away before the costly work on words.
            if self._is_ruled(box) or not (
                lookalikes.is_glossary(rows) or lookalikes.leads_to_pages(rows)
            ):
                yield from self._unruled(self._text.touching(box), "alignment")

    def carried_over(self, before: Table) -> Iterator[Table]:
        """The rest of the table that ended the last page, though too little to be one alone."""
        lines = [line for row in resumed(self._text, before) for line in row]
        if not lines or self._text.is_taken(bounds(lines)._replace(top=0)):
            return
        if cells := unruled_cells(self._text.pieces(lines), self._rules, self._posts):
            cells = within_columns(cells, before)
            yield from self._table(cells, grid_of(cells), lines, bounds(lines))

    def _is_ruled(self, box: Rect) -> bool:
        return share_ruled(between(self._rules, box.top + SNAP, box.bottom - SNAP), box) > FULL_RULE

    def _unruled(self, lines: list[Line], sign: Sign) -> Iterator[Table]:
        if not lines or (sign != "tags" and lookalikes.is_code(lines, self._page)):
            return
        cells = unruled_cells(self._pieces(lines, bounds(lines)), self._rules, self._posts)
        grid = grid_of(cells)
        if not grid or len(grid[0]) < 2:
            return
        if lookalikes.is_contents(grid, lines) or lookalikes.is_list(grid):
            return
        box = box_of(cells)
        if lookalikes.is_running_text(cells, grid, self._is_ruled(box)):
            return
        if sign == "tags" or self._is_evident(cells, grid, lines, sign == "rules"):
            yield from self._table(cells, grid, lines, box)

    def _is_evident(
        self, cells: Sequence[Cell], grid: Grid, lines: Sequence[Line], is_framed: bool
    ) -> bool:
        if lookalikes.is_code(pieces_in(cells), self._page) or lookalikes.is_index(cells):
            return False
        box = box_of(cells)
        inner = between(self._rules, box.top + SNAP, box.bottom - SNAP)
        across = sum(share_ruled([rule], box) > FULL_RULE for rule in inner)
        is_ruled = self._is_ruled(box) and (
            lookalikes.are_titles(grid[0])
            or len(grid[0]) > 2
            or (across >= len(grid) - 1 and all(map(all, grid)))
        )
        if lookalikes.is_among_prose(cells, grid):
            return False
        if is_framed and (is_ruled or (len(grid) == 1 and len(grid[0]) > 2)):
            return True
        is_enclosed = is_framed or self._text.is_at_edge(box)
        return lookalikes.stands_alone(cells, grid, is_ruled, is_enclosed) and not (
            lookalikes.is_formula(lines) or lookalikes.is_justified(cells)
        )

    def _pieces(self, lines: Sequence[Line], box: Rect) -> list[Piece]:
        turned = [text for text in self._page.slanted if text.angle % 90 == 0 and holds(box, text)]
        return self._text.pieces(lines) + [piece_of(upright(text), -1) for text in turned]

    def _table(
        self, cells: Sequence[Cell], grid: Grid, lines: Sequence[Line], frame: Rect
    ) -> Iterator[Table]:
        if not grid or len(grid[0]) < 2:
            return
        inner = box_of(cells)
        if len(grid) == 1 and (lookalikes.is_note(grid[0]) or not self._text.is_at_edge(inner)):
            return  # a lone row is the start or the end of a longer table, or no table
        if lookalikes.is_chart(cells, grid, bounds([inner, frame]), self._page):
            return
        kept = {order for piece in pieces_in(cells) for order in (piece.order, *piece.joined)}
        used = [
            line
            for line in lines
            if self._text.order[id(line)] in kept or (_is_filler(line) and holds(inner, line))
        ]
        if not used:
            return  # turned text alone
        box = bounds([inner, frame]) if len(used) == len(lines) else inner
        self._text.take(used, box)
        used.sort(key=lambda line: self._text.order[id(line)])
        yield Table(box, grid, used, extents_of(cells), has_bold_head(cells))


def _is_filler(line: Line) -> bool:
    return is_typed_rule(line) or not line.text.strip(LEADER_SIGNS)
