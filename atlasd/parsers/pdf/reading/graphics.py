"""A page's paths and images, sorted into rulings, fills, curves and pictures."""

import ctypes
from collections.abc import Sequence
from itertools import compress, repeat
from operator import gt, ne
from typing import NamedTuple

import pypdfium2.raw as raw

from atlasd.parsers.pdf.geometry import Picture, Rect, meet
from atlasd.parsers.pdf.reading import native
from atlasd.parsers.pdf.reading.frame import Matrix, spanned
from atlasd.parsers.pdf.reading.native import Handle

THIN = 2.5  # points; a filled bar up to this thick is a ruling
STRAIGHT = 0.5  # points that a ruling's ends may be out of line
WHITE = 250  # a colour whose channels all reach this cannot be seen on paper
MAX_SEGMENTS = 4000  # a longer path is a drawing, and only its bounds are read
MAX_CLIP_SEGMENTS = 40  # a longer clipping path is taken to hide nothing
BOX_SEGMENTS = 5
ROUNDED_BOX_SEGMENTS = range(14, 23)

_AS_IT_IS = Matrix(1, 0, 0, 1, 0, 0)
_floats, _float_slots = native.outputs(ctypes.c_float, 6)
_ints, _int_slots = native.outputs(ctypes.c_uint, 4)


class Graphics(NamedTuple):
    rulings: list[Rect]
    fills: list[Rect]
    curves: list[Rect]
    pictures: list[tuple[Picture, int]]  # each with the id of its marked content
    clipped: set[int]  # the text objects that lie outside the clip of a form around them


def read_graphics(page: Handle, count: int, matrix: Matrix) -> Graphics:
    found = Graphics([], [], [], [], set())
    _add_objects(list(map(native.page_object, repeat(page), range(count))), matrix, [], found)
    return found


def with_clip(addresses: Sequence[int]) -> set[int]:
    """Few objects have one, since pdfium drops a plain clip that holds all of its object."""
    clips = map(native.handle, map(native.object_clip, map(native.handle, addresses)))
    return set(compress(addresses, map(gt, map(native.clip_size, clips), repeat(0))))


def is_clipped_away(address: int) -> bool:
    """Whether an object lies wholly outside its own clip."""
    item = native.handle(address)
    windows = _windows(item, _AS_IT_IS)
    return bool(windows) and _is_outside(_bounds(item, _AS_IT_IS), windows)


def _add_objects(
    addresses: Sequence[int], matrix: Matrix, windows: Sequence[Rect], found: Graphics
) -> None:
    objects = list(map(native.handle, addresses))
    kinds = list(map(native.object_type, objects))
    if windows:
        found.clipped.update(
            address
            for address, item, kind in zip(addresses, objects, kinds, strict=True)
            if kind == raw.FPDF_PAGEOBJ_TEXT and _is_outside(_bounds(item, matrix), windows)
        )
    for index in compress(range(len(kinds)), map(ne, kinds, repeat(raw.FPDF_PAGEOBJ_TEXT))):
        item, kind = objects[index], kinds[index]
        if kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(item, matrix, found)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            found.pictures.append((Picture(*_bounds(item, matrix)), native.object_content_id(item)))
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            indices = map(ctypes.c_ulong, range(native.form_size(item)))
            children = list(map(native.form_object, repeat(item), indices))
            _add_objects(children, _inner(item, matrix), [*windows, *_windows(item, matrix)], found)


def _windows(item: Handle, matrix: Matrix) -> list[Rect]:
    """The box around each of an object's clipping paths."""
    clip = native.handle(native.object_clip(item))
    windows = []
    for path in range(native.clip_size(clip)):
        if 0 < (count := native.clip_path_size(clip, path)) <= MAX_CLIP_SEGMENTS:
            segments = map(native.clip_segment, repeat(clip), repeat(path), range(count))
            points = native.segment_points(list(map(native.handle, segments)))
            xs, ys = points[::2], points[1::2]
            windows.append(matrix.rect(min(xs), min(ys), max(xs), max(ys)))
    return windows


def _is_outside(box: Rect, windows: Sequence[Rect]) -> bool:
    return not all(meet(box, window) for window in windows)


def _bounds(item: Handle, matrix: Matrix) -> Rect:
    native.object_bounds(item, *_float_slots[:4])
    return matrix.rect(*_floats[:4])


def _inner(item: Handle, matrix: Matrix) -> Matrix:
    native.object_matrix(item, _float_slots[0])
    return matrix.after(*_floats[:])


def _visible(colour_of: Handle, path: Handle) -> bool:
    if not colour_of(path, *_int_slots):
        return True
    red, green, blue, alpha = _ints[:]
    return bool(alpha and (red < WHITE or green < WHITE or blue < WHITE))


def _add_path(path: Handle, matrix: Matrix, found: Graphics) -> None:
    native.path_mode(path, _int_slots[0], _int_slots[1])
    filled, stroked = _ints[:2]
    filled = filled and _visible(native.object_fill, path)
    stroked = stroked and _visible(native.object_stroke, path)
    if not (filled or stroked):
        return
    count = native.path_size(path)
    # Most paths are thin bars, which word processors draw for each side of each cell.
    if not stroked and count == BOX_SEGMENTS and _add_bar(_bounds(path, matrix), found):
        return
    indices = range(count if count <= MAX_SEGMENTS else 0)
    segments = list(map(native.handle, map(native.path_segment, repeat(path), indices)))
    kinds = list(map(native.segment_type, segments))
    if count > MAX_SEGMENTS or raw.FPDF_SEGMENT_BEZIERTO in kinds:
        box = _bounds(path, matrix)
        is_panel = count in ROUNDED_BOX_SEGMENTS and box.right - box.left > 100
        (found.fills if is_panel else found.curves).append(box)
        return
    a, b, c, d, e, f = _inner(path, matrix)
    points = native.segment_points(segments)
    xs: list[float] = []
    ys: list[float] = []
    for kind, x, y in zip(kinds, points[::2], points[1::2], strict=True):
        if xs and kind == raw.FPDF_SEGMENT_MOVETO:
            _add_outline(xs, ys, filled, stroked, found)
            xs, ys = [], []
        xs.append(a * x + c * y + e)
        ys.append(b * x + d * y + f)
    _add_outline(xs, ys, filled, stroked, found)


def _add_outline(
    xs: Sequence[float], ys: Sequence[float], filled: bool, stroked: bool, found: Graphics
) -> None:
    """One part of a path, by its corners."""
    if len(xs) < 2:
        return
    box = Rect(min(xs), min(ys), max(xs), max(ys))
    if _add_bar(box, found):
        return
    sides = [side for side in zip(xs, ys, xs[1:], ys[1:], strict=False) if side[:2] != side[2:]]
    for x0, y0, x1, y1 in sides:
        if abs(x1 - x0) > STRAIGHT and abs(y1 - y0) > STRAIGHT:
            found.curves.append(box)
            return
    if filled:
        found.fills.append(box)
    if stroked:
        found.rulings.extend([_ruling(spanned(*side)) for side in sides])


def _add_bar(box: Rect, found: Graphics) -> bool:
    """Whether it is thin, and so a ruling or else a speck."""
    left, top, right, bottom = box
    is_narrow, is_flat = right - left <= THIN, bottom - top <= THIN
    if is_narrow != is_flat:
        found.rulings.append(_ruling(box))
    return is_narrow or is_flat


def _ruling(bar: Rect) -> Rect:
    left, top, right, bottom = bar
    if right - left >= bottom - top:
        return Rect(left, (top + bottom) / 2, right, (top + bottom) / 2)
    return Rect((left + right) / 2, top, (left + right) / 2, bottom)
