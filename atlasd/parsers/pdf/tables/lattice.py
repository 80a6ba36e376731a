"""From crossing rules to the cells that they enclose."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise, product
from types import SimpleNamespace
from typing import Any, NamedTuple

from atlasd.parsers.pdf.geometry import Rect
from atlasd.parsers.pdf.tables.strokes import SNAP, Rule, between, joined

MAX_RULES = 600  # in one direction; more are a drawing
MAX_CROSSINGS = 3000  # TableFinder's time grows with their square
NARROWEST = 2 * SNAP  # no text fits between nearer rules


class Lattice(NamedTuple):
    """Rules that hang together, closed with a border all round."""

    level: list[Rule]
    upright: list[Rule]
    xs: list[float]
    ys: list[float]

    @property
    def box(self) -> Rect:
        return Rect(self.xs[0], self.ys[0], self.xs[-1], self.ys[-1])


class Area(NamedTuple):
    """The rows and columns that a cell covers."""

    rows: range
    columns: range


def lattices(level: Sequence[Rule], upright: Sequence[Rule]) -> list[Lattice]:
    """Those with two columns or more; the smallest first, since a frame may hold a table."""
    if not upright or max(len(level), len(upright)) > MAX_RULES:
        return []
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for post in upright:
        near = between(level, post.start - SNAP, post.end + SNAP)
        bars, posts = {bar for bar in near if bar.covers(post.at)}, [post]
        if not bars:
            continue
        for group in [group for group in groups if not bars.isdisjoint(group[0])]:
            groups.remove(group)
            bars |= group[0]
            posts += group[1]
        groups.append((bars, posts))
    found = [_closed(sorted(bars), sorted(posts)) for bars, posts in groups]
    found = [lattice for lattice in found if len(lattice.xs) > 2 and len(lattice.ys) > 1]
    return sorted(found, key=lambda lattice: lattice.xs[-1] - lattice.xs[0])


def _closed(level: list[Rule], upright: list[Rule]) -> Lattice:
    xs, ys = _places(upright, level), _places(level, upright)
    level = level + [Rule(y, xs[0], xs[-1]) for y in (ys[0], ys[-1])]
    upright = upright + [Rule(x, ys[0], ys[-1]) for x in (xs[0], xs[-1])]
    return Lattice(_snapped(level, ys, xs), _snapped(upright, xs, ys), xs, ys)


def _places(rules: Sequence[Rule], crossing: Sequence[Rule]) -> list[float]:
    ends = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    places: list[float] = []
    for place in sorted([*ends, *(rule.at for rule in rules)]):
        if not places or place - places[-1] > NARROWEST:
            places.append(place)
    return places


def _snapped(rules: list[Rule], places: list[float], stops: list[float]) -> list[Rule]:
    def nearest(value: float, choices: list[float]) -> float:
        index = bisect_left(choices, value, 1, len(choices) - 1)
        low, high = choices[index - 1], choices[min(index, len(choices) - 1)]
        return low if value - low <= high - value else high

    moved = (Rule(nearest(at, places), nearest(a, stops), nearest(b, stops)) for at, a, b in rules)
    return joined(rule for rule in moved if rule.start < rule.end)


def areas(lattice: Lattice) -> list[Area]:
    """The lattice's cells. Where rules stop short, pdfplumber works out the merged ones."""
    level, upright, xs, ys = lattice
    whole = all(rule[1:] == (xs[0], xs[-1]) for rule in level) and all(
        rule[1:] == (ys[0], ys[-1]) for rule in upright
    )
    if whole or len(xs) * len(ys) > MAX_CROSSINGS:
        rows, columns = ([range(*p) for p in pairwise(range(len(axis)))] for axis in (ys, xs))
        return [Area(*pair) for pair in product(rows, columns)]
    # Importing it costs as much as reading forty pages, and a plain grid does without.
    from pdfplumber.table import TableFinder

    edges = [_edge("h", start, at, end, at) for at, start, end in level]
    edges += [_edge("v", at, start, at, end) for at, start, end in upright]
    page: Any = SimpleNamespace(bbox=tuple(lattice.box), edges=edges, chars=[])
    exact = {"snap_tolerance": 0, "join_tolerance": 0}
    return [
        Area(range(ys.index(top), ys.index(bottom)), range(xs.index(left), xs.index(right)))
        for left, top, right, bottom in TableFinder(page, exact).cells
    ]


def _edge(orientation: str, left: float, top: float, right: float, bottom: float) -> dict[str, Any]:
    return {
        "object_type": "line",
        "orientation": orientation,
        "x0": left,
        "x1": right,
        "width": right - left,
        "top": top,
        "doctop": top,
        "bottom": bottom,
        "height": bottom - top,
    }
