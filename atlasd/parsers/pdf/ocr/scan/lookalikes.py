"""Characters that stand alone, where Tesseract has no context: their shape tells more.

It reads a bracket that opens a line as `3`, `1`, `i` or `j`, `I` and `1` as `|`, and `0` as `O`.
"""

import numpy as np
from numpy.typing import NDArray

from atlasd.parsers.pdf.geometry import bounds
from atlasd.parsers.pdf.ocr.scan.engine import Reading, Row
from atlasd.parsers.pdf.ocr.scan.marks import Marks, Mask, sides

LONGEST_WORD = 4  # marks: `});` has four


def corrected(row: Row, marks: Marks) -> Row:
    row = [_with_bracket(row[0], marks), *row[1:]]
    return [_by_shape(word, marks) if word.text in ("|", "O") else word for word in row]


def is_imagined(word: Reading, marks: Marks) -> bool:
    """Tesseract now and then reads a wide space as a bar or an underscore."""
    if word.text not in ("|", "_"):
        return False
    width, height = sides(marks.boxes[marks.inside(bounds([word]))])
    return not (height > 2 * width if word.text == "|" else width > 2 * height).any()


def _by_shape(word: Reading, marks: Marks) -> Reading:
    own = marks.inside(bounds([word]))
    if len(own) != 1:
        return word
    shape = marks.shape(own[0])
    height, width = shape.shape
    if word.text == "O":
        return word._replace(text="0") if width < 0.76 * height else word
    if marks.boxes[own[0], 3] - word.baseline > 0.1 * height:  # a real bar hangs lower
        return word
    middles, quarter = _middles(shape), max(height // 4, 1)
    flag = (middles[quarter:].mean() - middles[:quarter].mean()) * width
    return word._replace(text="1" if flag > 0.02 * height else "I")


def _middles(shape: Mask) -> NDArray[np.float64]:
    """Of each row of pixels, from 0 at the left to 1 at the right."""
    width = shape.shape[1]
    return np.asarray((shape * (np.arange(width) + 0.5)).sum(1) / shape.sum(1) / width)


def _with_bracket(word: Reading, marks: Marks) -> Reading:
    own = marks.inside(bounds([word]))
    if not 0 < len(own) <= LONGEST_WORD:
        return word
    bracket = bracket_in(marks.shape(own[marks.boxes[own, 0].argmin()]))
    if bracket is None or word.text[0] == bracket:
        return word
    rest = "" if len(own) == 1 else word.text[1:]
    return word._replace(text=bracket + rest)


def bracket_in(shape: Mask) -> str | None:
    """A straight stem with both tips on one side of it; a brace has a nose on the other."""
    height, width = shape.shape
    if not 1.5 * width < height < 5 * width or height < 12:
        return None
    middles = _middles(shape)
    top, upper, nose, lower, bottom = (
        middles[int(start * height) : int(end * height) + 1].mean()
        for start, end in ((0, 0.05), (0.2, 0.33), (0.47, 0.52), (0.67, 0.8), (0.95, 1))
    )
    stem = (upper + lower) / 2
    tips = np.array([top, bottom]) - stem
    if np.ptp([upper, nose, lower]) < 0.1 and height > 2.7 * width and abs(stem - 0.5) > 0.15:
        return None if (tips * np.sign(stem - 0.5) > -0.15).any() else "]" if stem > 0.5 else "["
    if abs(upper - lower) > 0.12 or abs(stem - 0.5) > 0.13 or abs(nose - stem) < 0.14:
        return None
    if (tips * np.sign(nose - stem) > -0.1).any():
        return None
    return "}" if nose > stem else "{"
