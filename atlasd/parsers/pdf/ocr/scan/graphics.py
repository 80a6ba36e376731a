"""What is not text on a level page. Tesseract would read it as letters, or skip what it touches.

Lengths are in pixels, and `unit` is the height of a small letter. Ink is changed in place.
"""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from atlasd.parsers.pdf.geometry import Rect
from atlasd.parsers.pdf.ocr.scan.marks import (
    INKED,
    Boxes,
    Ink,
    Marks,
    Mask,
    marks_in,
    sides,
    window,
    within,
)

SHORTEST_ACROSS = 5  # units; a shorter stroke may be a dash or part of a large letter
SHORTEST_DOWN = 2
LONE_DOWN = 10  # a shorter upright stroke is a ruling only if it meets a level one
FAINTEST_RULING = 22  # ink above its surroundings
MOST_CROSSED = 0.3  # of a ruling's length; the feet of serif letters are inked above for more
LEAST_PICTURE = 6  # units each way


def lift_dark_areas(ink: Ink, unit: float) -> tuple[list[Rect], list[Rect]]:
    """Makes light text on dark bands and cells dark on light. Gives the bands, and the pictures."""
    # Without thin strokes, a table's dark header stands apart from its grid.
    step = max(round(unit / 7), 1)
    thick = marks_in(ndimage.grey_opening(ink[::step, ::step] > INKED, (3, 3)))
    width, height = sides(thick.boxes * step)
    large = (height > 1.8 * unit) & (width > 4 * unit)
    bands, pictures = [], []
    for index in np.flatnonzero(large & (thick.areas * step**2 > 0.35 * width * height)).tolist():
        box = Rect(*(thick.boxes[index] * step).tolist())
        area = ink[window(box, step)]
        dark = area > INKED
        if _surrounds_page(thick.shape(index), thick.labels.shape):
            around = ndimage.maximum_filter(thick.labels == index + 1, 5)
            ink[around.repeat(step, 0).repeat(step, 1)[: len(ink), : ink.shape[1]]] = 0
            continue
        filled = ndimage.binary_fill_holes(dark)
        ground = float(np.median(area[dark]))
        plain = (np.abs(area[dark] - ground) < 30).mean() > 0.75
        if plain and filled.mean() > 0.8 and dark.mean() > 0.55:
            inner = ndimage.minimum_filter(filled, 2 * step + 1, mode="constant")
            area[:] = np.where(inner, (1 - area / ground).clip(0, 1) * 255, 0)
            bands.append(box)
        elif not plain and min(width[index], height[index]) > LEAST_PICTURE * unit:
            pictures.append(box)
    return bands, pictures


def lift_rulings(ink: Ink, unit: float, bands: Sequence[Rect]) -> list[Rect]:
    """Erases straight strokes, and gives their middle lines."""
    image = Image.fromarray(ink)
    across = _strokes(image, unit, SHORTEST_ACROSS)
    down = [
        (Rect(box.top, box.left, box.bottom, box.right), pixels.T)
        for box, pixels in _strokes(image.transpose(Image.Transpose.TRANSPOSE), unit, SHORTEST_DOWN)
    ]
    level = [box for box, _ in across]
    down = [
        (box, pixels)
        for box, pixels in down
        if box.bottom - box.top > LONE_DOWN * unit
        or sum(_meet(box, other, unit / 3) for other in (*level, *bands)) >= 2
    ]
    for box, pixels in across + down:
        ink[window(box)][pixels] = 0
    upright = [box for box, _ in down]
    for band in bands:  # a grid runs on, unseen, through its dark header
        met = [_meet(box, band, unit / 3) for box in upright]
        if any(met):
            level += [band._replace(bottom=band.top), band._replace(top=band.bottom)]
        upright = [
            box._replace(top=min(box.top, band.top)) if meets else box
            for box, meets in zip(upright, met, strict=True)
        ]
    xs = [(box.left + box.right) / 2 for box in upright]
    ys = [(box.top + box.bottom) / 2 for box in level]
    # Strokes that nearly meet are made to, or the cells of a grid would not close.
    return [
        Rect(_near(box.left, xs, unit), y, _near(box.right, xs, unit), y)
        for y, box in zip(ys, level, strict=True)
    ] + [
        Rect(x, _near(box.top, ys, unit), x, _near(box.bottom, ys, unit))
        for x, box in zip(xs, upright, strict=True)
    ]


def lift_bullets(ink: Ink, marks: Marks, unit: float) -> list[tuple[str, Rect]]:
    """Erases the discs, squares and rings that open a line: Tesseract takes them for `e` or `«`."""
    width, height = sides(marks.boxes)
    sized = (np.minimum(width, height) > 0.3 * unit) & (np.maximum(width, height) <= 1.1 * unit)
    even = np.abs(width - height) <= 0.25 * height + 1
    print_ = marks.boxes[np.maximum(width, height) > 0.3 * unit]
    bullets = []
    for index in np.flatnonzero(sized & even).tolist():
        box = Rect(*marks.boxes[index].tolist())
        shape = marks.shape(index)
        is_round = shape[len(shape) // 2].mean() > 0.8 and shape.mean() > 0.6
        if (is_round or height[index] < 0.8 * unit) and _opens_line(box, print_, unit):
            if is_round:
                bullets.append(("•", box))
            elif _is_ring(shape):
                bullets.append(("◦", box))
    for _, box in bullets:
        ink[window(box, 2)] = 0
    return bullets


def erase_dust(ink: Ink, marks: Marks, unit: float) -> None:
    for index in np.flatnonzero(marks.areas < (unit / 11) ** 2 + 1).tolist():
        ink[window(marks.boxes[index].tolist())][marks.shape(index)] = 0


def _surrounds_page(shape: Mask, page: tuple[int, ...]) -> bool:
    """The scanner's lid or a desk: it reaches across the picture, and leaves room for a sheet."""
    if shape.size < 0.85 * page[0] * page[1]:
        return False
    return bool(marks_in(~shape).areas.max(initial=0) > 0.15 * shape.size)


def _strokes(ink: Image.Image, unit: float, shortest: float) -> list[tuple[Rect, Mask]]:
    """The level strokes, each with the pixels of its box that it covers."""
    step = max(round(unit / 5), 1)  # averaging along the stroke lifts a faint one above the grain
    columns = ink.width // step
    if not columns:
        return []
    narrow = np.asarray(ink.reduce((step, 1), (0, 0, columns * step, ink.height)))
    ridges = narrow - _opened(narrow, round(0.6 * unit) | 1, "edge") > FAINTEST_RULING
    length = round(shortest * unit / step) | 1
    found = marks_in(_opened(ridges.T, length, "constant").T)
    strokes = []
    for index, (left, top, right, bottom) in enumerate(found.boxes.tolist()):
        shape = found.shape(index)
        middles = top + (shape * np.arange(len(shape))[:, None]).sum(0) // shape.sum(0)
        thickness = found.areas[index] / (right - left)
        reach = round(thickness / 2 + 0.15 * unit)
        xs = np.arange(left, right)
        crossed = max(
            (narrow[(middles + side).clip(0, ink.height - 1), xs] > INKED * 0.8).mean()
            for side in (-reach, reach)
        )
        if crossed < MOST_CROSSED and thickness < 0.55 * unit:
            box = Rect(left * step, max(top - 1, 0), right * step, min(bottom + 1, ink.height))
            padded = np.pad(shape, ((top - int(box.top), int(box.bottom) - bottom), (0, 0)))
            strokes.append((box, ndimage.maximum_filter1d(padded, 3, 0).repeat(step, 1)))
    return strokes


def _opened(rows: NDArray[Any], length: int, margin: Literal["edge", "constant"]) -> NDArray[Any]:
    """Without what is less than `length` rows high. SciPy's opening takes ten times as long."""
    for extreme in (np.minimum, np.maximum):
        rows = np.pad(rows, ((length // 2, length // 2), (0, 0)), margin)
        covered = 1
        while shift := min(covered, length - covered):
            rows = extreme(rows[:-shift], rows[shift:])
            covered += shift
    return rows


def _meet(a: Rect, b: Rect, slack: float) -> bool:
    return max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) < slack


def _near(end: float, crossings: list[float], unit: float) -> float:
    nearest = min(crossings, key=lambda crossing: abs(crossing - end), default=end)
    return nearest if abs(nearest - end) < 0.6 * unit else end


def _opens_line(box: Rect, others: Boxes, unit: float) -> bool:
    """With space on both sides, and halfway up the letters that follow: no quote, stop or `o`."""
    middle = (box.top + box.bottom) / 2
    near = others[(others[:, 1] < middle + 0.8 * unit) & (others[:, 3] > middle)]
    if ((near[:, 2] > box.left - 2 * unit) & (near[:, 0] < box.right)).sum() > 1:  # itself
        return False
    after = near[within(near, box.right, -np.inf, box.right + 8 * unit, np.inf)]
    if not len(after) or not 0.4 * unit < after[:, 0].min() - box.right < 5 * unit:
        return False
    baseline = np.median(after[:, 3])
    rise = baseline - after[:, 1].min()
    return bool(
        baseline - box.bottom > 0.05 * unit and baseline - middle < max(0.68 * rise, 0.7 * unit)
    )


def _is_ring(shape: Mask) -> bool:
    filled = ndimage.binary_fill_holes(shape)
    return bool(filled.mean() > 0.68 and not shape[len(shape) // 2, shape.shape[1] // 2])
