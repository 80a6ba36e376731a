"""A page's rulings, joined into the long rules that a reader sees."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from atlasd.parsers.pdf.geometry import Boxed, Line, Rect

SNAP = 3.0  # points; rules this near are one, be they double, dashed or drawn cell by cell
MAX_FILLS = 3000  # more are a picture, such as a heat map
_TYPED_RULE = re.compile(r"[-_=─━═—]{8}[-_=─━═— ]*")


class Rule(NamedTuple):
    """Level or upright: `at` is its place across its own direction."""

    at: float
    start: float
    end: float

    def covers(self, position: float) -> bool:
        return self.start - SNAP <= position <= self.end + SNAP


def level_rules(rulings: Sequence[Rect]) -> list[Rule]:
    return joined(Rule(r.top, r.left, r.right) for r in rulings if r.top == r.bottom)


def upright_rules(rulings: Sequence[Rect]) -> list[Rule]:
    return joined(Rule(r.left, r.top, r.bottom) for r in rulings if r.top != r.bottom)


def shade_edges(fills: Sequence[Rect]) -> list[Rule]:
    """Shading parts rows as rules do, except where it lies on other shading."""
    if len(fills) > MAX_FILLS:
        return []
    edges: list[Rule] = []
    reaching: list[Rect] = []
    for fill in sorted(fills, key=lambda f: (round(f.top), f.left - f.right, -f.bottom)):
        reaching = [other for other in reaching if other.bottom > fill.top]
        if not any(_is_padding_around(other, fill) for other in reaching):
            reaching.append(fill)
            edges += (Rule(y, fill.left, fill.right) for y in (fill.top, fill.bottom))
    return joined(edges)


def _is_padding_around(cell: Rect, fill: Rect) -> bool:
    """Word processors shade a cell, and then each of its lines once more."""
    padding = 4 * SNAP
    return (
        -1 < fill.left - cell.left < padding
        and -1 < cell.right - fill.right < padding
        and fill.bottom < cell.bottom + 1
    )


def is_typed_rule(line: Line) -> bool:
    return _TYPED_RULE.fullmatch(line.text) is not None


def joined(rules: Iterable[Rule]) -> list[Rule]:
    """Sorted by place."""
    bundles: list[list[Rule]] = []
    for rule in sorted(set(rules)):
        if bundles and rule.at - bundles[-1][0].at <= SNAP:
            bundles[-1].append(rule)
        else:
            bundles.append([rule])
    result = []
    for bundle in bundles:
        if len(bundle) == 1:
            result += bundle
            continue
        at = (bundle[0].at + bundle[-1].at) / 2
        (start, end), *rest = sorted([rule[1:] for rule in bundle])
        for next_start, next_end in rest:
            if next_start > end + SNAP:
                result.append(Rule(at, start, end))
                start = next_start
            end = next_end if next_end > end else end
        result.append(Rule(at, start, end))
    return result


def between(rules: Sequence[Rule], low: float, high: float) -> Sequence[Rule]:
    """Of sorted rules, those placed from `low` to `high`."""
    return rules[bisect_left(rules, (low,)) : bisect_right(rules, (high, float("inf")))]


def share_ruled(rules: Iterable[Rule], box: Boxed) -> float:
    """How much of the box's width level rules run along."""
    ruled, reach = 0.0, box.left
    for start, end in sorted(rule[1:] for rule in rules):
        ruled += max(min(end, box.right) - max(start, reach), 0)
        reach = max(reach, end)
    return ruled / (box.right - box.left or 1)
