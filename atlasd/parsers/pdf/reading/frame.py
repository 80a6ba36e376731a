"""From a file's own coordinates to those of the upright, cropped page."""

from functools import lru_cache
from typing import NamedTuple

from atlasd.parsers.pdf.geometry import Rect


class Matrix(NamedTuple):
    a: float
    b: float
    c: float
    d: float
    e: float
    f: float

    def point(self, x: float, y: float) -> tuple[float, float]:
        a, b, c, d, e, f = self
        return a * x + c * y + e, b * x + d * y + f

    def rect(self, x0: float, y0: float, x1: float, y1: float) -> Rect:
        a, b, c, d, e, f = self
        if b == c == 0:
            x0, y0, x1, y1 = a * x0 + e, d * y0 + f, a * x1 + e, d * y1 + f
            return spanned(x0, y0, x1, y1)
        xs, ys = zip(*[self.point(x, y) for x in (x0, x1) for y in (y0, y1)], strict=True)
        return Rect(min(xs), min(ys), max(xs), max(ys))

    def after(self, a: float, b: float, c: float, d: float, e: float, f: float) -> "Matrix":
        """The given matrix first, then this one."""
        p, q, r, s, _, _ = self
        return Matrix(a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, *self.point(e, f))


def spanned(x0: float, y0: float, x1: float, y1: float) -> Rect:
    """The box between two corners."""
    left, right = (x0, x1) if x0 < x1 else (x1, x0)
    return Rect(left, y0, right, y1) if y0 < y1 else Rect(left, y1, right, y0)


class Frame(NamedTuple):
    matrix: Matrix
    width: float
    height: float
    turns: int  # quarter turns clockwise, as in a page's /Rotate


@lru_cache(maxsize=16)
def frame_of(crop: tuple[float, float, float, float], turns: int) -> Frame:
    left, bottom, right, top = crop
    matrix = (
        Matrix(1, 0, 0, -1, -left, top),
        Matrix(0, 1, 1, 0, -bottom, -left),
        Matrix(-1, 0, 0, 1, right, -bottom),
        Matrix(0, -1, -1, 0, top, right),
    )[turns]
    width, height = right - left, top - bottom
    return Frame(matrix, *((height, width) if turns % 2 else (width, height)), turns)
