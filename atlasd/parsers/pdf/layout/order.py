"""Reading order: cuts a page into regions, each of which is read from top to bottom.

A gutter is a strip of white with text on both sides. Whether that text is two columns or, say,
terms beside their meanings, shows in the order it was drawn and in how much it looks like prose.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import NamedTuple

from atlasd.parsers.pdf.geometry import Line, bounds
from atlasd.parsers.pdf.layout.floats import Float

Item = Line | Float

# In body font sizes.
NARROWEST = 4  # column
NARROWEST_PROSE = 9
GUTTER = 0.4  # the narrowest
INDENT = 6
# The white across both columns that ends a section: before a heading, in prose, and elsewhere.
SECTION_GAP, PROSE_GAP, NARROW_GAP = 1.2, 3.0, 0.72
MAX_GUTTERS_TRIED = 6
MAX_DEPTH = 8
ASIDE_WIDTH = 0.62  # of the column beside it


class Region(NamedTuple):
    items: Sequence[Item]
    limit: float  # what stands to its right begins here
    aside: bool = False  # a sidebar: the text beside it runs on past it


class Band(NamedTuple):
    """Neighbouring items on both sides of a gutter, each side in the order drawn."""

    left: list[Item]
    right: list[Item]


def regions_of(items: Sequence[Item], width: float, em: float) -> list[Region]:
    """`items` come in the order drawn."""
    drawn = {id(item): index for index, item in enumerate(items)}
    return list(_Cutter(drawn, em).cut(Region(items, width), 0))


class _Cutter(NamedTuple):
    drawn: dict[int, int]
    em: float

    def cut(self, region: Region, depth: int) -> Iterator[Region]:
        if not region.items:
            return
        best: list[Band] = []
        gutter, most = 0.0, 0
        for x in self._gutters(region.items) if depth < MAX_DEPTH else ():
            bands = list(self._bands(region.items, x))
            count = sum(len(band.left) + len(band.right) for band in bands)
            if count > most:
                best, gutter, most = bands, x, count
            if most == len(region.items):
                break
        if not best:
            yield region
            return
        taken = {id(item) for band in best for side in band for item in side}
        tops = [min(item.top for side in band for item in side) for band in best]
        between: list[list[Item]] = [[] for _ in range(len(best) + 1)]
        for item in region.items:
            if id(item) not in taken:
                between[bisect_right(tops, item.top)].append(item)
        for above, band in zip(between, [*best, None], strict=True):
            yield from self.cut(region._replace(items=above), depth + 1)
            if band:
                for side in _sides(band, gutter, region):
                    yield from self.cut(side, depth + 1)

    def _gutters(self, items: Sequence[Item]) -> list[float]:
        """Where a second column may begin, the likeliest first."""
        start = min([item.left for item in items]) + NARROWEST * self.em
        beyond = [item for item in items if item.left > start]
        if not beyond:
            return []
        counts = Counter([round(item.left) for item in beyond])
        edges = [x for x, count in counts.most_common(MAX_GUTTERS_TRIED) if count > 1]
        # Going up and to the right is how a file moves on to the next column.
        climbs = [
            round(b.left)
            for a, b in pairwise(items)
            if b.top < a.top - self.em and b.left > a.right and b.left > start
        ]
        lefts, rights = sorted([i.left for i in items]), sorted([i.right for i in items])

        def clearest(edge: int) -> float:
            """A column's first or most lines may be indented: its own edge is further left."""
            near = [x - GUTTER * self.em for x in counts if 0 <= edge - x < INDENT * self.em]
            return min(near, key=lambda x: (bisect_right(lefts, x) - bisect_right(rights, x), x))

        return list(dict.fromkeys(map(clearest, [*climbs[:MAX_GUTTERS_TRIED], *edges])))

    def _bands(self, items: Sequence[Item], x: float) -> Iterator[Band]:
        """The stretches of the page, from the top, in which `x` parts two columns."""
        walls = _walls(items, x, self.em)
        middles = sorted([(wall.top + wall.bottom) / 2 for wall in walls])
        bands: dict[int, Band] = {}
        barred = set(map(id, walls))
        rows = {round(wall.bottom) for wall in walls}  # loosely justified rows come in pieces
        for item in items:
            if id(item) not in barred and round(item.bottom) not in rows:
                place = bisect_right(middles, (item.top + item.bottom) / 2)
                if place not in bands:
                    bands[place] = Band([], [])
                bands[place][item.left >= x].append(item)
        for _, band in sorted(bands.items()):
            if band.left and band.right:
                yield from filter(self._is_columns, self._sections(band))

    def _sections(self, band: Band) -> Iterator[Band]:
        """Cuts a band where what stands below both columns is drawn after them, or before."""
        items = sorted([*band.left, *band.right], key=attrgetter("top"))
        order = [self.drawn[id(item)] for item in items]
        # Of each item and all below it.
        earliest, last = (list(accumulate(reversed(order), pick))[::-1] for pick in (min, max))
        # Of all above each item.
        first = list(accumulate(order, min, initial=order[0]))
        latest = list(accumulate(order, max, initial=-1))
        on_right = set(map(id, band.right))
        prose = self._is_prose(band.left) and self._is_prose(band.right)
        last_right = max(item.top for item in band.right)
        section, bottom = Band([], []), 0.0
        for index, item in enumerate(items):
            white = item.top - bottom
            if white > NARROW_GAP * self.em and section.left and section.right:
                is_large, is_below = _size(item) > 1.1 * self.em, item.top > last_right
                # No column ends in a heading: that belongs to the text across the page below.
                is_apart = last[index] < first[index] or (is_large and item is items[-1])
                gap = SECTION_GAP if is_large or is_below else PROSE_GAP if prose else NARROW_GAP
                is_cut = earliest[index] > latest[index] or (is_below and is_apart)
                if is_cut and white > gap * self.em:
                    yield self._as_drawn(section)
                    section = Band([], [])
            section[id(item) in on_right].append(item)
            bottom = item.bottom if item.bottom > bottom else bottom
        yield self._as_drawn(section)

    def _as_drawn(self, band: Band) -> Band:
        return Band(*(sorted(side, key=lambda item: self.drawn[id(item)]) for side in band))

    def _is_columns(self, band: Band) -> bool:
        if not (band.left and band.right):
            return False
        if _height(band.left) == _height(band.right) == 1 and not any(
            isinstance(side[0], Float) for side in band
        ):
            return False
        right = bounds(band.right)
        beside = [item for item in band.left if item.top < right.bottom and right.top < item.bottom]
        if not beside or all(item.right - item.left < 2 * self.em for item in beside):
            return False  # no more than bullets or numbers
        left = bounds(band.left)
        after = {self.drawn[id(item)] - 1: item for item in band.right}
        # Rows that are drawn from left to right across the gutter.
        rows = sum(
            abs(next_.bottom - item.bottom) < self.em / 2
            for item in band.left
            if (next_ := after.get(self.drawn[id(item)]))
        )
        if all(any(isinstance(item, Float) for item in side) for side in band):
            return True
        if rows and rows >= 0.3 * min(_height(band.left), _height(band.right)):
            return self._is_prose(band.left) and self._is_prose(band.right)
        return min(left.right - left.left, right.right - right.left) > NARROWEST * self.em or (
            len(band.left) > 2 * len(band.right) + 2
        )

    def _is_prose(self, side: Sequence[Item]) -> bool:
        lines = [item for item in side if isinstance(item, Line)]
        if len(lines) < 3:
            return False
        widths = sorted([line.right - line.left for line in lines])
        width = widths[-1 - len(widths) // 10]
        full = sum(
            line.right - line.left > 0.7 * width and not line.style.mono and _is_wordy(line.text)
            for line in lines
        )
        return width > NARROWEST_PROSE * self.em and full >= max(2, 0.35 * len(lines))


def _is_wordy(text: str) -> bool:
    return text.count(" ") >= 2 or not text.isascii()


def _height(side: Sequence[Item]) -> int:
    """In rows."""
    return len({round(item.bottom) for item in side})


def _size(item: Item) -> float:
    return item.style.size if isinstance(item, Line) else 0


def _walls(items: Sequence[Item], x: float, em: float) -> list[Item]:
    """What runs across `x`, but for the odd line of the left column that sticks out."""
    crossing = [index for index, item in enumerate(items) if item.left < x < item.right]
    edge = max([item.right for item in items]) - 2 * em
    lefts = sum([item.right <= x for item in items])
    right_top, right_index = min(
        ((item.top, index) for index, item in enumerate(items) if item.left >= x), default=(0, 0)
    )

    def sticks_out(index: int) -> bool:
        item = items[index]
        if item.right > edge or item.right - x > (x - item.left) * 0.6:
            return False
        if index < right_index and item.top > right_top and 4 * len(crossing) < lefts:
            return True  # the right column, which begins higher up, is still to be drawn
        around = [*items[max(index - 2, 0) : index], *items[index + 1 : index + 3]]
        return sum(other.right < x for other in around) >= 3

    return [items[index] for index in crossing if not sticks_out(index)]


def _sides(band: Band, gutter: float, region: Region) -> tuple[Region, Region]:
    left, right = (box.right - box.left for box in map(bounds, band))
    return (
        Region(band.left, gutter, region.aside or left < ASIDE_WIDTH * right),
        Region(band.right, region.limit, region.aside or right < ASIDE_WIDTH * left),
    )
