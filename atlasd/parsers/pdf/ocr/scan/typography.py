"""Measures the type of recognised words from their ink: Tesseract's LSTM reports none of it."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from atlasd.parsers.pdf.geometry import Word, bounds
from atlasd.parsers.pdf.ocr.scan.engine import Reading, Row
from atlasd.parsers.pdf.ocr.scan.marks import INKED, Boxes, Ink, Marks, sides, window, within
from atlasd.parsers.pdf.scripts import CJK

# In font sizes. Ascenders differ far less between typefaces than small letters do.
ASCENDER, CAPITAL, SMALL_LETTER, IDEOGRAPH = 0.71, 0.68, 0.49, 0.9
_BRACKET = re.compile(r"[()\[\]{}|/]")
_ASCENDING = re.compile(r"[bdfhkl]")


class Phrase(NamedTuple):
    """Words on one baseline, with what was measured of their type. Lengths are in points."""

    words: Sequence[Word]
    baseline: float
    size: float
    evidence: int  # the number of words that the size was measured on; 0 if it is a guess
    strokes: Sequence[float]  # for each word, the width of its strokes times their darkness
    darkness: float  # 0 to 1
    glyphs: Sequence[tuple[float, float]]  # left and right of each stretch of ink
    pitch: float | None = None  # of monospaced type

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def measured(row: Row, ink: Ink, marks: Marks, points: float) -> Phrase:
    """`points` is the size of a pixel."""
    own = marks.boxes[marks.inside(bounds(row))]
    glyphs = _stretches(own)
    row = _fitted(row, glyphs)
    baseline = _baseline(row, own)
    size, evidence = _size(row, own, baseline)
    row = [_with_own_dash(word, size) for word in row]
    row = [part for word in row for part in _split(word, glyphs, size)]
    area = ink[window(bounds(row))]
    printed = area[area > INKED]
    return Phrase(
        [Word(word.text, word.left * points, word.right * points) for word in row],
        baseline * points,
        size * points,
        evidence,
        [_stroke(ink[window(bounds([word]), 1)]) * points for word in row],
        float(np.percentile(printed, 90)) / 255 if printed.size else 1,
        [(left * points, right * points) for left, right in glyphs],
    )


def _fitted(row: Row, glyphs: Sequence[tuple[float, float]]) -> Row:
    """Tesseract's boxes may reach over the next word or miss letters. The spaces tell better."""
    if not glyphs or row[0].left > row[-1].left:  # right to left
        return row
    gaps = [(a[1], b[0]) for a, b in pairwise(glyphs)]
    letter = (glyphs[-1][1] - glyphs[0][0]) / sum(len(word.text) for word in row)
    edges = [glyphs[0][0]]
    for before, after in pairwise(row):
        start, end = sorted([min(before.right, after.left), after.left])
        near = [
            g for g in gaps if g[0] > edges[-1] and g[1] > start - letter and g[0] < end + letter
        ]
        edges += max(near, key=lambda gap: gap[1] - gap[0], default=(start, end))
    edges.append(glyphs[-1][1])
    if edges != sorted(edges):
        return row
    return [w._replace(left=edges[2 * i], right=edges[2 * i + 1]) for i, w in enumerate(row)]


def _baseline(row: Row, own: Boxes) -> float:
    stated = float(np.median([word.baseline for word in row]))
    if not len(own):
        return stated
    heights = sides(own)[1]
    text = "".join(word.text for word in row)
    if text[0] in "()[]{}" and not any(map(str.isalnum, text)):
        return float(own[:, 3].max() - 0.18 * heights.max())
    feet = own[heights > 0.52 * heights.max(), 3]
    near = feet[np.abs(feet - np.percentile(feet, 30, method="lower")) <= 0.08 * heights.max()]
    return float(near.mean()) if abs(near.mean() - stated) < 0.3 * heights.max() else stated


def _size(row: Row, own: Boxes, baseline: float) -> tuple[float, int]:
    box = bounds(row)
    text = "".join(word.text for word in row)
    if len(CJK.findall(text)) > len(text) / 3:
        return (box.bottom - box.top) / IDEOGRAPH, len(text) // 3
    # Only what stands on the baseline: no quotes or accents, nor dots.
    rise = baseline - box.top
    stands = (np.abs(own[:, 3] - baseline) < 0.14 * rise) & (sides(own)[1] > 0.4 * rise)
    standing = own[stands]
    sizes = []
    for word in row:
        inside = np.flatnonzero(within(own, word.left, box.top, word.right, box.bottom))
        brackets = len(_BRACKET.findall(word.text))  # these are the tallest
        letters = inside[np.argsort(-sides(own[inside])[1])][brackets:]
        heights = sides(own[letters[stands[letters]]])[1]
        if len(heights) and (share := _height_in_sizes(word.text)):
            sizes.append(float(heights.max()) / share)
    if sizes:
        usual = np.percentile(sizes, 70, method="nearest")  # inline code is smaller
        agreeing = [size for size in sizes if abs(size - usual) < 0.06 * usual]
        return float(np.mean(agreeing)), len(agreeing)
    if len(standing) and not re.search(r"[^\W_a-zа-я]", text):
        return float(np.median(sides(standing)[1])) / SMALL_LETTER, 0
    return max(box.bottom - box.top, 1), 0


def _height_in_sizes(text: str) -> float | None:
    if _ASCENDING.search(text):
        return ASCENDER
    return CAPITAL if any(c.isupper() or c in "0123456789" for c in text) else None


def _stretches(boxes: Boxes) -> list[tuple[float, float]]:
    """Marks that stand above each other, such as the two of an `i`, are one."""
    stretches: list[tuple[float, float]] = []
    for left, right in sorted(boxes[:, ::2].tolist()):
        if stretches and left < stretches[-1][1] - 1:
            stretches[-1] = stretches[-1][0], max(right, stretches[-1][1])
        else:
            stretches.append((left, right))
    return stretches


def _with_own_dash(word: Reading, size: float) -> Reading:
    """Tesseract writes an en dash, which may be a bullet, as an em dash."""
    is_short = word.text == "—" and word.right - word.left < 0.75 * size
    return word._replace(text="–") if is_short else word


def _split(word: Reading, glyphs: Sequence[tuple[float, float]], size: float) -> Row:
    """Tesseract tends to join a word of one letter to the next: `Anormal`."""
    own = [(a, b) for a, b in glyphs if word.left <= (a + b) / 2 <= word.right]
    if not (word.text[0] in "aA" and 3 < len(own) <= len(word.text)):
        return [word]
    first, *others = (b[0] - a[1] for a, b in pairwise(own))
    if first < max(0.18 * size, 1.7 * max(others)) or own[0][1] - own[0][0] > 0.75 * size:
        return [word]
    return [
        word._replace(text=word.text[0], right=own[0][1]),
        word._replace(text=word.text[1:], left=own[1][0]),
    ]


def _stroke(area: Ink) -> float:
    """Ink over the length of its outline. Blur spreads ink, but does not add to it."""
    inked = area > area.max(initial=0) // 2
    outline = np.count_nonzero(np.diff(inked, axis=0)) + np.count_nonzero(np.diff(inked, axis=1))
    return 2 * float(area[area > INKED // 2].sum()) / 255 / max(int(outline), 1)
