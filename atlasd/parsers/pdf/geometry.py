"""What stands where on a page, whoever read it: pdfium or an OCR engine.

Coordinates are points from the top left of the page, after cropping and after turning it so that
most of its text is upright. `y` grows downwards. Text is plain and in logical order.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from math import inf
from typing import NamedTuple, Protocol

from msgspec import Struct

# A gap wider than this many font sizes ends a Line: it may be a gutter or a cell's edge.
WIDE_GAP = 0.8
# A line's box, in font sizes around its baseline. Fonts' own figures are too often wrong.
ASCENT, DESCENT = 0.8, 0.2


class Boxed(Protocol):
    @property
    def left(self) -> float: ...
    @property
    def top(self) -> float: ...
    @property
    def right(self) -> float: ...
    @property
    def bottom(self) -> float: ...


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Style(Struct, frozen=True, gc=False):
    """Equal styles mean the same role, so OCR should snap its measured sizes to a few values."""

    size: float  # the font size in points
    bold: bool = False
    italic: bool = False
    mono: bool = False
    font: str = ""  # the name, where it is known
    faint: bool = False  # large and pale or see-through, as watermarks are


class Word(Struct, frozen=True, gc=False):
    """Text between spaces. It is as high as its line."""

    text: str
    left: float
    right: float


class Span(Struct, frozen=True, gc=False):
    """A stretch of a line in one style. A space between two spans ends the first."""

    text: str
    style: Style
    raised: bool = False  # a superscript


class Line(Struct, frozen=True, gc=False):
    """Words on one baseline with no `WIDE_GAP` between them.

    So a printed row may be several Lines: table cells, a bullet and its text, or now and then
    loosely justified prose. Lines are told apart by `id()`.
    """

    text: str  # the spans joined: single spaces, none at the ends, a line-end hyphen as "-"
    left: float
    top: float
    right: float
    bottom: float
    baseline: float
    style: Style  # of most of its characters
    spans: tuple[Span, ...]
    words: Callable[[], Sequence[Word]]  # built on demand, in the order of `text`
    tag: str = ""  # from the file's structure tags: "H1" to "H6", "Title", "Artifact", "Watermark"
    # or, in a table, what `cell_tag` reads


class CellTag(NamedTuple):
    """A cell in the file's structure tags. The numbers count on one page, in the file's order."""

    table: int
    row: int
    cell: int

    def __str__(self) -> str:
        return f"TD {self.table} {self.row} {self.cell}"


def cell_tag(line: Line) -> CellTag | None:
    return CellTag(*map(int, line.tag.split()[1:])) if line.tag.startswith("TD ") else None


class Slanted(NamedTuple):
    """Text that does not run with the page: a watermark, an axis label, a turned column head."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    angle: int  # degrees counter-clockwise, 1 to 359
    size: float


class Picture(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    alt: str = ""


class PageGeometry(NamedTuple):
    width: float
    height: float
    lines: Sequence[Line]  # in the order drawn, which is often but not always the reading order
    rulings: Sequence[Rect] = ()  # straight strokes and thin bars, with zero height or zero width
    fills: Sequence[Rect] = ()  # shaded rectangles: cell and code backgrounds, a chart's bars
    curves: Sequence[Rect] = ()  # the bounds of all other paths: drawings, drawn bullets
    pictures: Sequence[Picture] = ()  # raster images
    slanted: Sequence[Slanted] = ()
    turn: int = 0  # quarter turns clockwise from the page as a viewer shows it to this geometry


def lines_of(words: Sequence[Word], baseline: float, style: Style) -> list[Line]:
    """One printed row of words in reading order, cut at its wide gaps."""
    cuts = [
        index
        for index, (a, b) in enumerate(pairwise(words), 1)
        if max(b.left - a.right, a.left - b.right) > WIDE_GAP * style.size
    ]
    parts = [words[start:end] for start, end in pairwise([0, *cuts, len(words)])]
    return [line_of(part, baseline, style) for part in parts if part]


def line_of(words: Sequence[Word], baseline: float, style: Style) -> Line:
    text = " ".join([word.text for word in words])
    left, right = min(word.left for word in words), max(word.right for word in words)
    top, bottom = baseline - ASCENT * style.size, baseline + DESCENT * style.size
    spans = (Span(text, style),)
    return Line(text, left, top, right, bottom, baseline, style, spans, partial(tuple, words))


def bounds(things: Iterable[Boxed]) -> Rect:
    """The smallest box around one or more things."""
    left = top = inf
    right = bottom = -inf
    for thing in things:
        left = thing.left if thing.left < left else left
        top = thing.top if thing.top < top else top
        right = thing.right if thing.right > right else right
        bottom = thing.bottom if thing.bottom > bottom else bottom
    return Rect(left, top, right, bottom)


def area(box: Boxed) -> float:
    return (box.right - box.left) * (box.bottom - box.top)


def meet(a: Boxed, b: Boxed) -> bool:
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom


def holds(box: Boxed, thing: Boxed) -> bool:
    """Whether the middle of `thing` lies in `box`."""
    return (
        box.top <= (thing.top + thing.bottom) / 2 <= box.bottom
        and box.left <= (thing.left + thing.right) / 2 <= box.right
    )
