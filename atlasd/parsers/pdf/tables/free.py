"""The lines of a page that no table has taken yet."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import inf
from operator import attrgetter

from atlasd.parsers.pdf.geometry import Line, Rect, meet
from atlasd.parsers.pdf.phrasing import is_prose
from atlasd.parsers.pdf.tables.pieces import SAME_ROW, Piece, height, piece_of
from atlasd.parsers.pdf.tables.strokes import is_typed_rule

Chain = list[Line]  # lines side by side that belong together, from left to right

LINES_IN_A_CELL = 12  # at most, drawn between two cells of a row
PAGE_COLUMN_LINES = 2  # so many lines of prose make a column of the page


class FreeText:
    def __init__(self, lines: Sequence[Line]) -> None:
        self.order = {id(line): index for index, line in enumerate(lines)}
        self.lines = sorted(lines, key=height)  # from the top down
        self._drawn = lines
        self._taken: list[Rect] = []
        self._pieces: dict[int, Piece] = {}
        self._chains: list[Chain] | None = None

    def touching(self, box: Rect) -> list[Line]:
        """The lines at the box's height that reach into it."""
        start, end = (bisect_left(self.lines, y, key=height) for y in (box.top, box.bottom))
        return [n for n in self.lines[start:end] if n.left < box.right and box.left < n.right]

    def pieces(self, lines: Iterable[Line]) -> list[Piece]:
        return [self._piece(line) for line in lines if not is_typed_rule(line)]

    def _piece(self, line: Line) -> Piece:
        if id(line) not in self._pieces:
            self._pieces[id(line)] = piece_of(line, self.order[id(line)])
        return self._pieces[id(line)]

    def take(self, lines: Sequence[Line], box: Rect) -> None:
        gone = set(map(id, lines))
        self.lines = [line for line in self.lines if id(line) not in gone]
        self._taken.append(box)
        self._chains = None

    @property
    def chains(self) -> list[Chain]:
        """Every line in one chain, from the top down; none at all if no two lines are linked."""
        if self._chains is None:
            links = self._links()
            followers = set(map(id, links.values()))
            self._chains = [[n] for n in self.lines if id(n) not in followers] if links else []
            for chain in self._chains:
                while following := links.get(id(chain[-1])):
                    chain.append(following)
        return self._chains

    def _links(self) -> dict[int, Line]:
        """By a line's id, the one to its right that belongs with it."""
        links: dict[int, Line] = {}
        apart = []
        for a, b in _neighbours(self.lines):
            if 0 < self.order[id(b)] - self.order[id(a)] <= LINES_IN_A_CELL:
                links[id(a)] = b
            elif not (is_prose(a.text) or self._is_in_paragraph(a)):
                apart.append((a, b))
        followers = set(map(id, links.values()))
        # Some files draw a table column after column, as all draw the columns of a page.
        margins = _column_margins(self.lines) if apart else []
        return links | {
            id(a): b
            for a, b in apart
            if not (id(a) in followers and (id(b) in links or self._is_in_paragraph(b)))
            if not any(a.right < margin <= b.left + 2 for margin in margins)
        }

    def _is_in_paragraph(self, line: Line) -> bool:
        """Whether sentences run on through the lines that are drawn just before and after it."""
        index = self.order[id(line)]
        near = self._drawn[max(index - 2, 0) : index + 3]
        return sum(n.text[0].islower() and n.text.count(" ") > 2 for n in near) > 1

    def is_at_edge(self, box: Rect) -> bool:
        """Whether the box opens or closes its column of the page."""
        return any(
            not (self.touching(side) or self.is_taken(side))
            for side in (
                box._replace(top=0, bottom=box.top),
                box._replace(top=box.bottom, bottom=inf),
            )
        )

    def is_taken(self, box: Rect) -> bool:
        """Whether a table reaches into the box."""
        return any(meet(taken, box) for taken in self._taken)


def _column_margins(lines: Sequence[Line]) -> list[int]:
    """Where prose begins that has other prose to its left."""
    prose = [line for line in lines if is_prose(line.text)]
    rights = sorted([line.right for line in prose])[PAGE_COLUMN_LINES - 1 :]
    lefts = Counter([round(line.left) for line in prose]) if rights else {}
    return [
        left for left, count in lefts.items() if count >= PAGE_COLUMN_LINES and left > rights[0]
    ]


def _neighbours(lines: Sequence[Line]) -> Iterator[tuple[Line, Line]]:
    rows: list[list[Line]] = []
    limit = -inf
    for line in lines:
        if line.baseline > limit or not rows:
            rows.append([line])
            limit = line.baseline + SAME_ROW * line.style.size
        else:
            rows[-1].append(line)
    for row in rows:
        if len(row) > 1:
            yield from pairwise(sorted(row, key=attrgetter("left")))
