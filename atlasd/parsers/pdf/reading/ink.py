"""Looks at a page as it is rendered, for what its objects leave open."""

import ctypes
import math
from typing import Any

import pypdfium2.raw as raw

from atlasd.parsers.pdf.geometry import Rect
from atlasd.parsers.pdf.reading.frame import Frame

CONTRAST = 45  # of 255, below the shade of the paper
SPECKS = 12  # pixels
EDGE = 0.04  # of each side: a scanner's shadow
COARSE, FINE = 420, 1200  # pixels along the longer side


class Shades:
    """The page in grey, from 0 for black to 255 for white."""

    def __init__(self, page: Any, frame: Frame, longer_side: int = FINE) -> None:
        self._scale = longer_side / max(frame.width, frame.height, 1)
        width, height = (max(round(self._scale * side), 1) for side in (frame.width, frame.height))
        self._width, self._height = width, height
        self._pixels = bytearray(b"\xff" * width * height)
        buffer = (ctypes.c_ubyte * len(self._pixels)).from_buffer(self._pixels)
        bitmap = raw.FPDFBitmap_CreateEx(width, height, raw.FPDFBitmap_Gray, buffer, width)
        turns = (frame.turns - raw.FPDFPage_GetRotation(page)) % 4
        raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, turns, raw.FPDF_ANNOT)
        raw.FPDFBitmap_Destroy(bitmap)

    def within(self, box: Rect) -> bytes:
        """Of the pixels that lie wholly in the box, or of one if it is smaller."""
        columns = self._span(box.left, box.right, self._width)
        rows = self._span(box.top, box.bottom, self._height)
        starts = [row * self._width + columns.start for row in rows]
        return b"".join([self._pixels[start : start + len(columns)] for start in starts])

    def _span(self, low: float, high: float, size: int) -> range:
        if not math.isfinite(low + high):
            return range(0)
        first = math.ceil(low * self._scale)
        return range(max(first, 0), min(max(int(high * self._scale), first + 1), size))


def is_blank(page: Any, frame: Frame) -> bool:
    """Whether it is the scan of an empty sheet."""
    width, height = frame.width, frame.height
    inner = Rect(EDGE * width, EDGE * height, (1 - EDGE) * width, (1 - EDGE) * height)
    pixels = Shades(page, frame, COARSE).within(inner)
    sample = sorted(pixels[::97])
    paper = sample[len(sample) // 2] if sample else 255
    plain = bytes(shade for shade in range(256) if abs(shade - paper) < CONTRAST)
    return paper > 127 and len(pixels.translate(None, plain)) <= SPECKS
