"""Where the columns of a table are, from the white space that runs down between them."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from atlasd.parsers.pdf.tables.pieces import WIDE_SPACE, Piece, Row, overlap, split

MAX_GUTTERS = 100
DOUBLE_SPACE = 1.3  # font sizes, of a monospaced font
FLUSH_LINES = 3  # so many lines with one edge make it the edge of a column


class Gutter(NamedTuple):
    left: float
    right: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


class Entry(NamedTuple):
    """A piece and the columns that it lies in."""

    piece: Piece
    columns: range


def find_gutters(rows: Sequence[Row]) -> list[Gutter]:
    """The gaps that more rows respect, with text on both sides, than run across."""
    tiers = _tiers(rows)
    valleys = _valleys(rows)
    if len(valleys) > MAX_GUTTERS:
        return []
    gutters = _upheld(valleys, tiers, lambda gutter: gutter.right - gutter.left)
    if len(gutters) < len(valleys) - 1:
        # A title that is centred over flush text may be nearer to the next column than to its own.
        gutters = min(gutters, _upheld(valleys, tiers, lambda gutter: gutter.left), key=len)
    return [gutter for gutter in gutters if not _is_within_cells(gutter, gutters, tiers)]


def _upheld(
    valleys: Sequence[Gutter], tiers: Sequence[Row], rank: Callable[[Gutter], float]
) -> list[Gutter]:
    gutters = list(valleys)
    while gutters:
        votes = _votes(tiers, [gutter.middle for gutter in gutters])
        vote, _, weakest = min(zip(votes, map(rank, gutters), gutters, strict=True))
        if vote > 0:
            break
        gutters.remove(weakest)
    return gutters


def _is_within_cells(gutter: Gutter, gutters: Sequence[Gutter], tiers: Sequence[Row]) -> bool:
    """A wide space that one row has, as after a full stop, with nothing over what follows it."""
    if len(gutters) == 1:
        return False
    start = gutter.middle
    end = min((other.middle for other in gutters if other > gutter), default=float("inf"))
    filled = (tier for tier in tiers if any(start < p.right and p.left < end for p in tier))
    holding = list(islice(filled, 2))
    if len(holding) != 1 or holding[0] is tiers[0]:
        return False
    piece = next(p for p in holding[0] if gutter.middle < p.right)
    reach = max((p.right for p in holding[0] if p.right <= piece.left), default=0)
    return piece.left - reach < DOUBLE_SPACE * piece.style.size


def _tiers(rows: Sequence[Row]) -> list[Row]:
    """Rows, joined where cells are centred on each other and so share no baseline."""
    tiers = [list(row) for row in rows[:1]]
    for above, row in pairwise(rows):
        if overlap(above[0], row[0]):
            tiers[-1] += row
        else:
            tiers.append(list(row))
    return tiers


def _valleys(rows: Sequence[Row]) -> list[Gutter]:
    """The stretches that fewer pieces cover than on either side."""
    pieces = [piece for row in rows for piece in row]
    steps = sorted([(p.left, 1) for p in pieces] + [(p.right, -1) for p in pieces])
    depths = accumulate(step for _, step in steps)
    return [
        Gutter(left, right)
        for ((left, down), (right, up)), depth in zip(pairwise(steps), depths, strict=False)
        if down < 0 < up and 2 * depth < len(rows)
    ]


def _votes(tiers: Sequence[Row], cuts: Sequence[float]) -> list[float]:
    votes = [0.0] * len(cuts)
    for tier in tiers:
        spans = {(bisect_right(cuts, p.left), bisect_left(cuts, p.right)) for p in tier}
        crossed = {cut for first, last in spans for cut in range(first, last)}
        for cut in crossed:
            votes[cut] -= 1
        for (_, before), (after, _) in pairwise(sorted(spans)):
            if after == before + 1 and before not in crossed:
                votes[before] += 1
    return votes


def entries(row: Row, gutters: Sequence[Gutter]) -> list[Entry]:
    cuts = [gutter.middle for gutter in gutters]
    found = []
    for piece in row:
        first = bisect_right(cuts, piece.left)
        found.append(Entry(piece, range(first, max(bisect_left(cuts, piece.right), first) + 1)))
    return found


def parted(rows: Sequence[Row], gutters: Sequence[Gutter]) -> list[Row]:
    """With pieces cut where two cells all but touch."""
    lefts = Counter(round(piece.left) for row in rows for piece in row)
    rights = Counter(round(piece.right) for row in rows for piece in row)
    cuts = [gutter.middle for gutter in gutters]
    needed = min(FLUSH_LINES, len(rows) - 1)

    def is_flush(piece: Piece) -> bool:
        edges = (lefts, round(piece.left)), (rights, round(piece.right))
        return any(count[x - 1] + count[x] + count[x + 1] >= needed for count, x in edges)

    def parts(piece: Piece, alone: bool) -> list[Piece]:
        crossed = gutters[bisect_right(cuts, piece.left) : bisect_left(cuts, piece.right)]
        if not crossed:
            return [piece]
        gaps = [_gap_in(piece, gutter) for gutter in crossed]
        found = sorted({gap for gap in gaps if gap})
        if alone and len(found) < len(gutters):
            return [piece]
        cut = split(piece, [index for index, _ in found])
        if len(found) == len(gaps) and all(map(is_flush, cut)):
            return cut
        wide = WIDE_SPACE * piece.style.size * (2 if piece.style.mono or alone else 1)
        return split(piece, [index for index, width in found if width > wide])

    return [[part for piece in row for part in parts(piece, len(row) == 1)] for row in rows]


def _gap_in(piece: Piece, gutter: Gutter) -> tuple[int, float] | None:
    """The word before which the piece has a space in the gutter, and how wide that space is."""
    gaps = [
        (index, b.left - a.right)
        for index, (a, b) in enumerate(pairwise(piece.words), 1)
        if a.right <= gutter.right + 1 and gutter.left - 1 <= b.left
    ]
    return max(gaps[::-1], key=lambda gap: round(gap[1]), default=None)
