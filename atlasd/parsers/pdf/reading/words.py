"""A page's words, each with its place and with how it is set.

Asking pdfium about every character would take most of a page's time. So it is asked which text
object each word begins in, about a word's end only where the next word begins in another, and about
the characters between only where the two ends are set differently.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress, count, repeat
from operator import gt, ne
from typing import NamedTuple

from msgspec import Struct

from atlasd.parsers.pdf.reading.textpage import (
    FILLED,
    LEFT,
    RIGHT,
    Setting,
    TextPage,
    modes_of,
    size_of,
)

MISSED_SPACE = 0.14  # font sizes
LINE_END_HYPHEN = "\ufffe"  # pdfium puts no break after it
_OTHER_BLANK = re.compile("[\t\r\n\xa0\u2000-\u200b\u202f\u3000]")
_OPENERS = frozenset("([\"'“‘")  # `(code)` begins and ends in the font around it


class Stretch(Struct, frozen=True, gc=False):
    """The words from `first` up to `end`, which are set and drawn alike."""

    first: int
    end: int
    setting: Setting
    mode: int
    item: int  # the address of its first text object


class Words(NamedTuple):
    """In the order drawn. One that changes its font or baseline is several."""

    text: str  # of the page, with a space for each blank
    starts: list[int]
    lasts: list[int]
    lefts: list[float]
    rights: list[float]
    stretches: list[Stretch]


def words_of(page: TextPage, closely: bool) -> Words:
    """`closely` measures every character, to find the spaces that pdfium missed."""
    text = page.text.replace("\r\n", "  ")
    if not text.isprintable():
        text = _OTHER_BLANK.sub(" ", text)
    sizes = list(map(len, text.split(" ")))
    offsets = list(accumulate([size + 1 for size in sizes], initial=0))
    starts = list(compress(offsets, sizes))
    lasts = [offset - 2 for offset in compress(offsets[1:], sizes)]
    if LINE_END_HYPHEN in text:
        _cut(starts, lasts, {hyphen.end() for hyphen in re.finditer("\ufffe(?=[^ ])", text)})
        text = text.replace(LINE_END_HYPHEN, "-")
    places, items, settings, modes = _changes(page, starts, lasts)
    cuts = {place for place in places if place and text[place - 1] != " "}
    if closely:
        cuts.update(_missed_spaces(page, starts, lasts, places, settings))
    _cut(starts, lasts, cuts)
    firsts = list(map(bisect_left, repeat(starts), places))
    stretches = list(map(Stretch, firsts, [*firsts[1:], len(starts)], settings, modes, items))
    return Words(text, starts, lasts, page.sides(starts, LEFT), page.sides(lasts, RIGHT), stretches)


def _cut(starts: list[int], lasts: list[int], places: set[int]) -> None:
    """Makes a word begin at each of these places."""
    new = [place for place in places if starts[bisect_right(starts, place) - 1] != place]
    if new:
        starts += new
        lasts += [place - 1 for place in new]
        starts.sort()
        lasts.sort()


def _changes(
    page: TextPage, starts: Sequence[int], lasts: Sequence[int]
) -> tuple[list[int], list[int], list[Setting], list[int]]:
    """Each place where the setting or the mode changes, and the object, setting and mode there."""
    items = page.items(starts)
    is_new = list(map(ne, items, [None, *items]))
    is_last = [*is_new[1:], True]
    # Of the words that begin in one object, only the last can end in another.
    places, items = list(compress(starts, is_new)), list(compress(items, is_new))
    starts, lasts = list(compress(starts, is_last)), list(compress(lasts, is_last))
    closing = page.items(lasts)
    settings = page.settings(dict(zip(closing + items, lasts + places, strict=True)))
    text, modes = page.text, modes_of(items)
    inner = [
        place
        for start, last, item, other in zip(starts, lasts, items, closing, strict=True)
        if item != other
        if settings[item] != settings[other]
        or text[start] in _OPENERS
        or modes[item] != modes.get(other, FILLED)
        for place in range(start + 1, last + 1)
    ]
    if inner:
        found = dict(zip(page.items(reversed(inner)), reversed(inner), strict=True))
        unknown = {item: place for item, place in found.items() if item not in settings}
        settings |= page.settings(unknown)
        modes |= modes_of(found)
        item_at = dict(zip([*places, *found.values()], [*items, *found], strict=True))
        places = sorted(item_at)
        items = list(map(item_at.__getitem__, places))
    ways = list(zip(map(settings.__getitem__, items), map(modes.__getitem__, items), strict=True))
    changes = list(map(ne, ways, [None, *ways]))
    items = list(compress(items, changes))
    return (
        list(compress(places, changes)),
        items,
        list(map(settings.__getitem__, items)),
        list(map(modes.__getitem__, items)),
    )


def _missed_spaces(
    page: TextPage,
    starts: Sequence[int],
    lasts: Sequence[int],
    changes: Sequence[int],
    settings: Sequence[Setting],
) -> Iterator[int]:
    """Converters from PostScript draw some spaces as letter spacing within a string."""
    gaps, text = page.gaps(), page.text
    spaces = [MISSED_SPACE * size_of(setting) for setting in settings]
    wide = compress(count(), map(gt, gaps, repeat(min(spaces, default=0))))
    for word in {
        bisect_right(starts, place) - 1 for place in wide if text[place] != " " != text[place + 1]
    } - {-1}:
        start, last = starts[word], lasts[word]
        inner = gaps[start:last]
        space = spaces[bisect_right(changes, start) - 1]
        if inner and (widest := max(inner)) > space:
            cuts = [place for place, gap in enumerate(inner, start + 1) if gap > space]
            is_spaced_title = len(cuts) > max(2, len(inner) / 2) and widest < 4 * space
            if not is_spaced_title:
                yield from cuts
