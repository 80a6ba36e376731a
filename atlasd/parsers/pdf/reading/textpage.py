"""What pdfium says about a page's characters and text objects, asked for many at once."""

import ctypes
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import repeat
from operator import sub
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from atlasd.failure import ParseError, Reason
from atlasd.parsers.pdf.reading import native
from atlasd.parsers.pdf.reading.frame import Frame
from atlasd.parsers.pdf.reading.graphics import WHITE

MAX_CHARS = 1_000_000  # on one page
LEFT, RIGHT = 0, 2
FILLED = raw.FPDF_TEXTRENDERMODE_FILL
INKLESS = raw.FPDF_TEXTRENDERMODE_INVISIBLE  # as the text layer of a scan is
FILLED_WHITE = -2  # beside pdfium's own render modes

# A text object's font, its size, and its matrix without the shift.
Shape = tuple[int, float, float, float, float, float]
# With its baseline in the file's own coordinates.
Setting = tuple[Shape, float]


class TextPage(NamedTuple):
    """Good while pdfium's text page is open."""

    handle: native.Handle
    text: str  # one character for each of pdfium's, so that positions agree
    frame: Frame

    def sides(self, places: Sequence[int], side: int) -> list[float]:
        """Where these characters begin or end on the upright page."""
        return self._upright(native.char_boxes(self.handle, places, (side - self.frame.turns) % 4))

    def gaps(self) -> list[float]:
        """The white after each character."""
        boxes, turns = native.char_boxes(self.handle, range(len(self.text))), self.frame.turns
        lefts, rights = (self._upright(boxes[(side - turns) % 4 :: 4]) for side in (LEFT, RIGHT))
        return list(map(sub, lefts[1:], rights))

    def _upright(self, xs: list[float]) -> list[float]:
        a, _, c, _, shift, _ = self.frame.matrix
        return xs if a == 1 and not shift else [(a + c) * x + shift for x in xs]

    def items(self, places: Iterable[int]) -> list[int]:
        """The addresses of these characters' text objects."""
        return list(map(native.char_object, repeat(self.handle), places))

    def settings(self, places: Mapping[int, int]) -> dict[int, Setting]:
        """Of text objects, each given with the place of one of its characters."""
        asked = list(places.values())
        m = native.char_matrices(self.handle, asked)
        fonts = map(native.object_font, map(native.handle, places))
        sizes = map(native.char_size, repeat(self.handle), asked)
        shapes = zip(fonts, sizes, m[::6], m[1::6], m[2::6], m[3::6], strict=True)
        baselines = m[4::6] if self.frame.turns % 2 else m[5::6]
        return dict(zip(places, zip(shapes, baselines, strict=True), strict=True))


def text_of(text_page: Any) -> str:
    length = max(raw.FPDFText_CountChars(text_page), 0)
    if length > MAX_CHARS:
        raise ParseError(Reason.TOO_COMPLEX, f"a page has over {MAX_CHARS:,} characters")
    buffer = (ctypes.c_ushort * (1 << (2 * length).bit_length()))()  # each size is a new type
    units = max(raw.FPDFText_GetText(text_page, 0, length, buffer) - 1, 0)
    text = str(memoryview(buffer)[:units], "utf-16-le", "replace")
    if len(text) == units == length:
        return text
    codes = map(native.char_code, repeat(native.handle_of(text_page)), range(length))
    return "".join(
        "\ufffe" if code == 2 and raw.FPDFText_IsHyphen(text_page, index) else chr(code)
        for index, code in enumerate(code if 0 < code <= 0x10FFFF else 0xFFFD for code in codes)
    )


def modes_of(items: Collection[int]) -> dict[int, int]:
    """How text objects are drawn: their render mode, or FILLED_WHITE."""
    handles = list(map(native.handle, items))
    modes = list(map(native.object_render_mode, handles))
    colours = native.object_fills(handles)
    greens, alphas = colours[1::4], colours[3::4]
    if items and (max(greens) >= WHITE or 0 in alphas):
        for index, mode in enumerate(modes):
            is_white = min(colours[4 * index : 4 * index + 3]) >= WHITE or not alphas[index]
            if is_white and mode == FILLED:
                modes[index] = FILLED_WHITE
    return dict(zip(items, modes, strict=True))


def size_of(setting: Setting) -> float:
    """Along the line."""
    _, size, a, b, _, _ = setting[0]
    return abs(size) * math.hypot(a, b)
