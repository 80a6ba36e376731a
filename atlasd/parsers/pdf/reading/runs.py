"""A page's words as runs: neighbours in one style on one baseline."""

import ctypes
import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from operator import sub

import pypdfium2.raw as raw
from msgspec import Struct
from msgspec.structs import replace

from atlasd.parsers.pdf.geometry import WIDE_GAP, Rect, Style, bounds
from atlasd.parsers.pdf.reading import native
from atlasd.parsers.pdf.reading.fonts import Face, Faces
from atlasd.parsers.pdf.reading.textpage import INKLESS, Shape, TextPage, modes_of, size_of
from atlasd.parsers.pdf.reading.words import Words

LEVEL = 4  # degrees; the text layer of a skewed scan still runs with the page
NO_SPACE = 0.06  # font sizes; a narrower gap is kerning, whatever pdfium made of it
UNMAPPED_SAMPLE = 20  # words
LARGE = 20  # points; smaller text is never a watermark for its colour alone
PALE = 150  # brightness on white paper, of 255
_CHARACTER = re.compile("[^\r\n\u200b]")

_colour, _colour_slots = native.outputs(ctypes.c_uint, 4)


class Run(Struct, frozen=True, gc=False):
    text: str  # with single spaces
    edges: list[float]  # left and right of each word in turn
    baseline: float
    style: Style
    angle: int
    mode: int
    glued: bool  # no space parts it from the run before
    start: int  # the place of its first character
    item: int  # the address of its first text object; good while the page is open
    box: Rect | None  # where it has an angle, or is one character


class Look(Struct, frozen=True, gc=False):
    style: Style
    angle: int


class RunReader:
    """Reads one page."""

    def __init__(self, page: TextPage, words: Words, faces: Faces) -> None:
        self._page = page
        self._words = words
        self._document_faces = faces
        self._faces: dict[int, Face] = {}
        self._looks: dict[tuple[int, Shape], Look] = {}
        matrix = page.frame.matrix
        self._down, self._shift = matrix.b + matrix.d, matrix.f

    def runs(self) -> list[Run]:
        page_text, starts, lasts, lefts, rights, stretches = self._words
        edges = lefts + rights
        edges[::2], edges[1::2] = lefts, rights
        gaps = list(map(sub, lefts, [0.0, *rights]))  # before each word
        runs = []
        for stretch in stretches:
            shape, across = stretch.setting
            first, item = stretch.first, stretch.item
            look = self._look(item, shape, stretch.mode)
            style, angle, baseline = look.style, look.angle, self._down * across + self._shift
            least, reach = NO_SPACE * style.size, 0 if angle else WIDE_GAP * style.size
            for end in range(first + 1, stretch.end + 1):
                if end < stretch.end and least < gaps[end] <= reach:
                    continue
                start, last = starts[first], lasts[end - 1]
                if first > stretch.first:  # the next cell of a table has a tag of its own
                    item = native.char_object(self._page.handle, start)
                text = page_text[start : last + 1]
                if text.count(" ") != end - first - 1 or "  " in text:
                    words = range(first, end)
                    text = " ".join([page_text[starts[i] : lasts[i] + 1] for i in words])
                glued = first > 0 and start == lasts[first - 1] + 1
                box = self._box(start, last) if angle else None
                own = edges[2 * first : 2 * end]
                if own[0] > own[-1]:
                    own.sort()
                runs.append(
                    Run(text, own, baseline, style, angle, stretch.mode, glued, start, item, box)
                )
                first = end
        return runs

    def characters(self) -> list[Run]:
        """A run with a box for each character, and for each space that the file draws."""
        handle, text, frame = self._page
        places = [match.start() for match in _CHARACTER.finditer(text)]
        sides, items = native.char_boxes(handle, places), self._page.items(places)
        settings = self._page.settings(dict(zip(items, places, strict=True)))
        modes = modes_of(settings)
        runs = []
        for index, (place, item) in enumerate(zip(places, items, strict=True)):
            box = frame.matrix.rect(*sides[4 * index : 4 * index + 4])
            if text[place] == " " and (box.left == box.right or box.top == box.bottom):
                continue
            shape, across = settings[item]
            look = self._look(item, shape, modes[item])
            edges, baseline = [box.left, box.right], self._down * across + self._shift
            glued = place > 0 and text[place - 1] != " "
            runs.append(
                Run(
                    text[place],
                    edges,
                    baseline,
                    look.style,
                    look.angle,
                    modes[item],
                    glued,
                    place,
                    item,
                    box,
                )
            )
        return runs

    def is_unmapped(self) -> bool:
        """Whether the fonts leave open which characters most glyphs are."""
        starts = self._words.starts
        sample = starts[:: len(starts) // UNMAPPED_SAMPLE + 1]
        errors = list(map(native.char_unmapped, repeat(self._page.handle), sample))
        return 2 * errors.count(1) > len(errors)

    def _box(self, start: int, last: int) -> Rect:
        ends = native.char_boxes(self._page.handle, (start, last))
        return bounds([self._page.frame.matrix.rect(*end) for end in (ends[:4], ends[4:])])

    def _look(self, item: int, shape: Shape, mode: int) -> Look:
        key = mode, shape
        look = self._looks.get(key)
        if look is None:
            face, turns = self._face(shape[0]), self._page.frame.turns
            look = self._looks[key] = _look(face, mode, turns, shape[1:])
        if look.style.size >= LARGE and _is_faint(item):
            return replace(look, style=replace(look.style, faint=True))
        return look

    def _face(self, font: int) -> Face:
        if font not in self._faces:
            self._faces[font] = self._document_faces.of(font, self._widths_in(font))
        return self._faces[font]

    def _widths_in(self, font: int) -> Iterator[tuple[str, float]]:
        text, starts, lasts, lefts, rights, stretches = self._words
        for stretch in stretches:
            if stretch.setting[0][0] == font:
                size = size_of(stretch.setting) or 1
                for index in range(stretch.first, stretch.end):
                    yield (
                        text[starts[index] : lasts[index] + 1],
                        (rights[index] - lefts[index]) / size,
                    )


@lru_cache(maxsize=4096)
def _look(face: Face, mode: int, turns: int, shape: tuple[float, ...]) -> Look:
    size, a, b, c, d = shape
    along = math.hypot(a, b) or 1
    height = abs(size * (a * d - b * c)) / along
    direction = math.degrees(math.atan2(b * size, a * size))
    if not math.isfinite(height + direction):
        height = direction = 0
    angle = round(direction - 90 * turns) % 360
    bold, italic, mono, name = face
    style = Style(
        size=max(round(height, 1), 0.1),
        bold=bold or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE,
        italic=italic or abs(a * c + b * d) > 0.1 * along * math.hypot(c, d),
        mono=mono and mode != INKLESS,  # OCR layers use one stand-in font of even width
        font=name,
    )
    return Look(style, angle if LEVEL < angle < 360 - LEVEL else 0)


def _is_faint(item: int) -> bool:
    if not native.object_fill(native.handle(item), *_colour_slots):
        return False
    red, green, blue, alpha = _colour[:]
    ink = 255 - (0.3 * red + 0.59 * green + 0.11 * blue)
    return bool(ink > 0 and 255 - ink * alpha / 255 >= PALE)  # white is for dark covers
