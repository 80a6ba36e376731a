"""What words cannot show: whether headings, rows, items and code lines are still what they were."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from atlasd.visible import Span

# Losing a page's only heading or row is less than losing forty, so a kind counts as at least this
# many. Renderers differ most on what is a list or a line of code, and those matter least.
MIN_OF_A_KIND = 3
MIN_OF_A_LOOSE_KIND = {"list items": 10, "code lines": 10}


class Loss(NamedTuple):
    kind: str
    lost: int
    total: int


class Unit(NamedTuple):
    """A structure, kept if the other side has one of its kind at least as `marked`."""

    kind: str
    marked: int
    words: range  # its positions among all the words of its text
    wording: tuple[str, ...]


def units(spans: Sequence[Span], wordings: Sequence[Sequence[str]]) -> Iterator[Unit]:
    """`wordings` are the spans' words.

    Levels and indents count only against the one before: sites demote all their headings, and a
    PDF has no exact spaces.
    """
    position = 0
    level = 6
    indent: int | None = None
    for (role, _, depth), wording in zip(spans, wordings, strict=True):
        start, position = position, position + len(wording)
        steps_in = role == "code" and indent is not None and depth > indent
        indent = depth if role == "code" else None
        if role == "text" or not wording:
            continue
        place = range(start, position), tuple(wording)
        if role == "heading":
            yield Unit("headings", depth > level, *place)
            level = depth
        elif role == "row":
            yield Unit("table rows", depth, *place)
        elif role == "item":
            yield Unit("list items", 0, *place)
            if depth:
                yield Unit("nested list items", depth, *place)
        elif role == "code":
            yield Unit("code lines", 0, *place)
            if steps_in:
                yield Unit("code indents", 0, *place)


def losses(
    parsed: Sequence[Unit], reference: Sequence[Unit], partners: Mapping[int, int]
) -> list[Loss]:
    """`partners` maps a reference word's position to that of the same word in the parse."""
    at: defaultdict[str, dict[int, Unit]] = defaultdict(dict)
    for unit in parsed:
        at[unit.kind].update(dict.fromkeys(unit.words, unit))
    used: set[int] = set()  # so that two rows run into one are not both kept
    unmatched: Counter[tuple[str, int, tuple[str, ...]]] = Counter()
    for unit in reference:
        same_words = (at[unit.kind].get(partners.get(word, -1)) for word in unit.words)
        fitting = (u for u in same_words if u and u.marked >= unit.marked and id(u) not in used)
        if partner := next(fitting, None):
            used.add(id(partner))
        else:
            unmatched[unit.kind, unit.marked, unit.wording] += 1
    # A heading's words may have been paired with a breadcrumb that repeats them.
    unmatched -= Counter((u.kind, u.marked, u.wording) for u in parsed if id(u) not in used)
    lost = Counter(kind for kind, _, _ in unmatched.elements())
    totals = Counter(unit.kind for unit in reference)
    return [Loss(kind, lost[kind], total) for kind, total in totals.items()]


def score(found: Sequence[Loss]) -> float:
    """Each kind weighs the same, so one flattened table shows beside a hundred list items."""
    shares = [
        lost / max(total, MIN_OF_A_LOOSE_KIND.get(kind, MIN_OF_A_KIND))
        for kind, lost, total in found
    ]
    return 1 - fmean(shares) if shares else 1.0
