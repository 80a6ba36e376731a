"""Finds monospaced phrases by the even beat of their letters, and spaces them by that beat."""

import re
from cmath import phase
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from atlasd.parsers.pdf.geometry import Word
from atlasd.parsers.pdf.ocr.scan.typography import Phrase
from atlasd.parsers.pdf.scripts import CJK

PITCHES = np.arange(0.48, 0.72, 0.0005)  # in font sizes
# How even the beat must be, from 0 to 1: alone, and in step with a monospaced neighbour.
EVEN, IN_STEP = 0.86, 0.72
WIDEST_ALIGNMENT = 40  # cells
_STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")
_NUMBER = re.compile(r"\d+\.(?=[A-Za-z])")
_BRACKETS = re.compile(r"[()\[\]{}][()\[\]{},; ]*")
_BROKEN_NAME = re.compile(r"[.:_/-] [a-z.:_/-]|\w [.:_(]\w")
# `Response` has an even beat in any typeface. It takes narrow or wide characters to tell.
_TELLING = re.compile(r"""[ iljtfrmwIMW.,:;()\[\]{}/"']""")


class Grid(NamedTuple):
    pitch: float
    origin: float  # the middle of some cell


def with_pitches(phrases: Sequence[Phrase]) -> list[Phrase]:
    grids = [_own_grid(phrase) for phrase in phrases]
    # A short line such as `}` has no beat of its own, but is in step with the code around it.
    order = sorted(range(len(phrases)), key=lambda index: phrases[index].baseline)
    for sweep in (order, order[::-1]):
        recent: list[tuple[Phrase, Grid]] = []
        for index in sweep:
            phrase = phrases[index]
            recent = [
                (p, g) for p, g in recent if abs(p.baseline - phrase.baseline) < 4.6 * g.pitch
            ]
            grid = grids[index] or next(
                filter(None, (_followed(phrase, p, g) for p, g in recent[::-1])), None
            )
            if grid:
                grids[index] = grid
                recent.append((phrase, grid))
    return [
        _spaced(phrases[index], grid)
        if (grid := grids[index])
        else _with_whole_names(phrases[index])
        for index in _row_by_row(phrases, grids)
    ]


def _row_by_row(phrases: Sequence[Phrase], grids: Sequence[Grid | None]) -> list[int]:
    """Tesseract reads aligned comments as a column of their own. They belong after their code."""
    mono = {index: grid for index, grid in enumerate(grids) if grid}
    rows = [[index] for index in range(len(phrases))]
    for index in sorted(mono, key=lambda index: -phrases[index].words[0].left):
        phrase, grid = phrases[index], mono[index]
        before = [
            (phrase.words[0].left - phrases[other].words[-1].right, other)
            for other in mono
            if abs(phrases[other].baseline - phrase.baseline) < 0.3 * grid.pitch
            and phrases[other].words[-1].right < phrase.words[0].left
        ]
        gap, other = min(before, default=(np.inf, index))
        if gap < WIDEST_ALIGNMENT * grid.pitch and (
            _in_step(phrases[other], grid) or _in_step(phrase, mono[other])
        ):
            rows[other] += rows[index]
            rows[index] = []
    return [index for row in rows for index in row]


def _beats(phrase: Phrase, pitches: ArrayLike) -> NDArray[np.complex128]:
    """For each pitch: how even the letters are, as a length up to 1, and their phase."""
    left, right = np.array(phrase.glyphs).T
    pitch = np.array(pitches)[:, None]
    cells = np.ceil((right - left) / pitch - 0.12).clip(1)  # letters may touch
    weights = (right - left).clip(max=0.4 * phrase.size)  # half a quotation mark says little
    phases = np.exp(2j * np.pi * ((left + right) / 2 / pitch - (cells - 1) / 2))
    return np.asarray((phases * weights).sum(1) / weights.sum())


def _own_grid(phrase: Phrase) -> Grid | None:
    text, count = phrase.text, len(phrase.glyphs)
    if count < 6 or CJK.search(text):
        return None
    if len(_TELLING.findall(text)) < 2 or sum(map(str.isalpha, text)) < 3:  # digits are always even
        return None
    beats = _beats(phrase, PITCHES * phrase.size)
    best = np.abs(beats).argmax()
    beat, pitch = beats[best], float(PITCHES[best] * phrase.size)
    grid = Grid(pitch, phase(beat) / (2 * np.pi) * pitch)
    needed = EVEN + max(12 - count, 0) * 0.015  # chance alone makes a few letters look even
    return grid if abs(beat) > needed and _fills(phrase, grid) else None


def _followed(phrase: Phrase, neighbour: Phrase, grid: Grid) -> Grid | None:
    left = phrase.words[0].left
    near = neighbour.words[0].left - 13 * grid.pitch < left < neighbour.words[-1].right + grid.pitch
    if not (near and phrase.glyphs) or (phrase.evidence > 1 and phrase.size > 2.2 * grid.pitch):
        return None
    if _in_step(phrase, grid):
        return grid
    # A bracket stands off the middle of its cell, and a pitch taken from few letters drifts.
    if _BRACKETS.fullmatch(phrase.text):
        return grid._replace(origin=sum(phrase.glyphs[0]) / 2)
    return None


def _in_step(phrase: Phrase, grid: Grid) -> bool:
    beat = _beats(phrase, [grid.pitch])[0] * np.exp(-2j * np.pi * grid.origin / grid.pitch)
    return bool(abs(beat) > IN_STEP and abs(phase(beat)) < 1.1) and _fills(phrase, grid)


def _with_whole_names(phrase: Phrase) -> Phrase:
    """Code within a sentence: `Cargo. toml` and `std: :pair` are one word if their beat says so."""
    words, strokes = list(phrase.words), list(phrase.strokes)
    for index in range(len(words) - 1, 0, -1):
        a, b = words[index - 1 : index + 1]
        if _BROKEN_NAME.search(f"{a.text} {b.text}") and a.left < b.left:
            whole = Word(a.text + b.text, a.left, b.right)
            glyphs = [glyph for glyph in phrase.glyphs if a.left < sum(glyph) / 2 < b.right]
            if _own_grid(phrase._replace(words=[whole], glyphs=glyphs)):
                words[index - 1 : index + 1] = [whole]
                del strokes[index]
    return phrase._replace(words=words, strokes=strokes)


def _fills(phrase: Phrase, grid: Grid) -> bool:
    """Whether the words take about one cell for each character."""
    cells = sum(np.ceil((word.right - word.left) / grid.pitch - 0.1) for word in phrase.words)
    characters = sum(len(word.text) for word in phrase.words)
    return bool(abs(cells - characters) <= 0.15 * characters + 0.5)


def _spaced(phrase: Phrase, grid: Grid) -> Phrase:
    """Tesseract takes the room around `.` or `i` for a space. Only an empty cell is one."""
    pitch, origin = grid

    def cell(x: float) -> int:
        return round((x - origin) / pitch)

    inked = set()
    for left, right in phrase.glyphs:
        inset = min(0.35 * pitch, (right - left) / 2)
        inked |= set(range(cell(left + inset), cell(right - inset) + 1))
    runs: list[list[int]] = []
    for number in sorted(inked):
        if runs and runs[-1][1] == number:
            runs[-1][1] += 1
        else:
            runs.append([number, number + 1])
    edges = [(origin + (start - 0.5) * pitch, origin + (end - 0.5) * pitch) for start, end in runs]
    letters = phrase.text.replace(" ", "")
    texts = [""] * len(runs)
    if len(letters) == len(inked):
        for index, (start, end) in enumerate(runs):
            texts[index], letters = letters[: end - start], letters[end - start :]
    else:
        for word in phrase.words:
            overlaps = [min(word.right, right) - max(word.left, left) for left, right in edges]
            texts[int(np.argmax(overlaps))] += word.text
    words = [
        Word(text.translate(_STRAIGHT_QUOTES), *edge)
        for text, edge in zip(texts, edges, strict=True)
        if text
    ]
    if label := _NUMBER.match(words[0].text) if phrase.words[0].text.endswith(".") else None:
        # A heading's or an item's number, in the type of the prose.
        left, right = words[0].left, words[0].right
        middle = phrase.words[1].left if len(phrase.words) > 1 else right
        words[:1] = [
            Word(label[0], left, middle),
            Word(words[0].text[label.end() :], middle, right),
        ]
    return phrase._replace(words=words, pitch=pitch, strokes=[median(phrase.strokes)] * len(words))
