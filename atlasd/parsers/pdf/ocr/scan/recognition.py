"""All the words of a clean, level page. Lengths are in pixels; `unit` is a small letter's height.

Tesseract's own page analysis finds most of them. It skips what stands alone, such as a number in
a cell or a closing brace, and cuts aligned code into columns. Such lines are read again, singly.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import connected_components

from atlasd.parsers.pdf.geometry import Rect, bounds, holds
from atlasd.parsers.pdf.ocr.scan.engine import Engine, Reading, Row
from atlasd.parsers.pdf.ocr.scan.lookalikes import bracket_in, corrected, is_imagined
from atlasd.parsers.pdf.ocr.scan.marks import Boxes, Ink, Marks, marks_in, sides, window

PHRASE_GAP = 2.3  # units; across a wider gap the type may be another
TOUCHING = 1.8  # units; under the narrowest gutter
DOUBTFUL_WORD = 50  # its phrase is read a second time
NOT_TEXT = 30  # a phrase under this confidence is dirt or drawing
NOT_TEXT_IF_SKIPPED = 55  # the same, for what the page analysis did not take for text
NOT_TEXT_IN_PICTURE = 80
# Past these, what is left is a map or a texture. They bound the time that a page takes.
MAX_SKIPPED = 600  # lines
LONGEST_LINE = 300  # marks, as are the next two
SECOND_READINGS = 5000
COST_OF_A_READING = 6


class Recognised(NamedTuple):
    phrases: list[Row]  # words on one baseline with no wide gap, roughly in reading order
    turned: list[Row]
    unread: int  # marks as large as letters that gave no text


class _Piece(NamedTuple):
    words: Row
    marks: Boxes  # indices
    box: Rect


def recognised(
    engine: Engine, ink: Ink, marks: Marks, unit: float, pictures: Sequence[Rect]
) -> Recognised:
    pieces: list[_Piece] = []
    turned = []
    for row in engine.read_page(ink):
        if not row[0].angle:
            pieces += _pieces(row, marks, unit, pictures)
        elif confidence(row) > NOT_TEXT_IN_PICTURE and _length(row) > 3:
            turned.append(row)
    skipped = _left_over(marks, pieces, [*pictures, *map(bounds, turned)], unit)
    for piece in skipped[:MAX_SKIPPED]:
        pieces.insert(_place(piece.box, pieces), piece)
    phrases, allowance = [], SECOND_READINGS
    unread = [piece.marks for piece in skipped[MAX_SKIPPED:]]
    for line in _lines(pieces, unit):
        words = [word for piece in line for word in piece.words]
        own = np.concatenate([piece.marks for piece in line])
        least = NOT_TEXT if words else NOT_TEXT_IF_SKIPPED
        whole = len(line) == 1 and min((w.confidence for w in words), default=0) >= DOUBTFUL_WORD
        if len(own) == 1 and (bracket := bracket_in(marks.shape(own[0]))):
            words = [Reading(bracket, *line[0].box, line[0].box.bottom, confidence=90)]
        elif not whole and len(own) < min(allowance, LONGEST_LINE):
            allowance -= len(own) + COST_OF_A_READING
            again = _read_alone(engine, ink, marks, own, unit)
            words = max(again, words, key=_worth) if words else again
        words = [word for word in words if not is_imagined(word, marks)]
        # One odd quotation mark costs a word its confidence; a character for each mark is print.
        printed = _length(words) > 3 and abs(len(own) - _length(words)) < 0.35 * _length(words)
        if confidence(words) > (-1 if printed and least == NOT_TEXT else least):
            phrases.append(corrected(words, marks))
        else:
            unread.append(own)
    count = sum(int((sides(marks.boxes[each])[1] > 0.6 * unit).sum()) for each in unread)
    return Recognised(phrases, turned, count)


def confidence(words: Sequence[Reading]) -> float:
    """From 0 to 100, by character."""
    return sum(word.confidence * len(word.text) for word in words) / max(_length(words), 1)


def _length(words: Sequence[Reading]) -> int:
    return sum(len(word.text) for word in words)


def _worth(words: Sequence[Reading]) -> float:
    return (confidence(words) - NOT_TEXT) * _length(words)


def _pieces(row: Row, marks: Marks, unit: float, pictures: Sequence[Rect]) -> Iterator[_Piece]:
    widest = PHRASE_GAP * max(unit, 0.55 * float(np.median([w.bottom - w.top for w in row])))
    cuts = [
        index
        for index, (a, b) in enumerate(pairwise(row), 1)
        if max(b.left - a.right, a.left - b.right) > widest
    ]
    for start, end in pairwise([0, *cuts, len(row)]):
        words = row[start:end]
        box = bounds(words)
        own = marks.inside(box)
        pictured = any(holds(picture, box) for picture in pictures)
        if not len(own) or (pictured and confidence(words) < NOT_TEXT_IN_PICTURE):
            continue
        piece = _piece(words, own, marks)
        tallest = max(sides(marks.boxes[own])[1].max(), unit)
        stacked = piece.box.bottom - piece.box.top > 2 * tallest  # several lines read as one
        if not stacked or confidence(words) > NOT_TEXT_IN_PICTURE:
            yield piece


def _piece(words: Row, own: Boxes, marks: Marks) -> _Piece:
    boxes = marks.boxes[own]
    return _Piece(words, own, Rect(*boxes[:, :2].min(0).tolist(), *boxes[:, 2:].max(0).tolist()))


def _left_over(
    marks: Marks, pieces: Sequence[_Piece], others: Sequence[Rect], unit: float
) -> list[_Piece]:
    """The marks that belong to nothing yet, grouped into lines."""
    width, height = sides(marks.boxes)
    free = (height < 8 * unit) & (width < 20 * unit)
    for piece in pieces:
        free[piece.marks] = False
    for box in others:
        free[marks.inside(box)] = False
    step = max(round(unit / 6), 1)
    cells = marks.boxes // step
    coarse = np.zeros(np.array(marks.labels.shape) // step + 1, bool)
    for left, top, right, bottom in cells[free]:
        coarse[top : max(bottom, top + 1), left : right + 1] = True
    lines = marks_in(ndimage.maximum_filter1d(coarse, round(TOUCHING * unit / step), 1))
    line_of = np.where(free, lines.labels[cells[:, 1], cells[:, 0]], 0)
    # Dots and specks alone are no line.
    wanted = np.unique(line_of[free & (np.maximum(width, height) > 0.7 * unit)])
    return [_piece([], np.flatnonzero(line_of == number), marks) for number in wanted]


def _place(box: Rect, pieces: Sequence[_Piece]) -> int:
    """Where in the reading order: by the nearest piece beside or above it."""
    places = [(np.inf, 0)]
    middle = (box.top + box.bottom) / 2
    for index, (_, _, other) in enumerate(pieces):
        gap = max(other.left - box.right, box.left - other.right, 0)
        if other.top <= middle <= other.bottom:
            places.append((gap / 2, index + (other.left < box.left)))
        elif other.bottom < middle:
            places.append((middle - other.bottom + gap / 2, index + 1))
    return min(places)[1]


def _lines(pieces: Sequence[_Piece], unit: float) -> list[list[_Piece]]:
    """Pieces that stand side by side, in the order of the first of each."""
    if not pieces:
        return []
    left, top, right, bottom = np.array([piece.box for piece in pieces], np.float32).T
    height = bottom - top
    shared = np.minimum.outer(bottom, bottom) - np.maximum.outer(top, top)
    gap = np.maximum.outer(left, left) - np.minimum.outer(right, right)
    lower, higher = np.minimum.outer(height, height), np.maximum.outer(height, height)
    one_line = higher < 2.2 * np.maximum(lower, 1.2 * unit)  # not an initial, a bar or a frame
    numbers = connected_components((shared > 0.7 * lower) & (gap < TOUCHING * unit) & one_line)[1]
    lines: dict[int, list[_Piece]] = {}
    for number, piece in zip(numbers, pieces, strict=True):
        lines.setdefault(number, []).append(piece)
    return [sorted(line, key=lambda piece: piece.box.left) for line in lines.values()]


def _read_alone(engine: Engine, ink: Ink, marks: Marks, indices: Boxes, unit: float) -> Row:
    area = window(_piece([], indices, marks).box, 2)
    own = ndimage.maximum_filter(np.isin(marks.labels[area], indices + 1), 5)
    margin = round(unit)
    x, y = area[1].start - margin, area[0].start - margin
    return [
        word._replace(
            left=word.left + x,
            top=word.top + y,
            right=word.right + x,
            bottom=word.bottom + y,
            baseline=word.baseline + y,
        )
        for word in engine.read_line(np.pad(ink[area] * own, margin))
    ]
