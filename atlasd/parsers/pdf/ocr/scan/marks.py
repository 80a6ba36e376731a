"""Ink, and the connected marks that it forms. Lengths are in pixels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from scipy import ndimage

Ink = NDArray[np.uint8]  # 0 is paper and 255 is the darkest print
Mask = NDArray[np.bool_]
Boxes = NDArray[np.int64]  # a row of left, top, right, bottom for each mark

INKED = 105  # from here on a pixel belongs to a mark
LEAST_CONTRAST = 40  # grey levels; what is fainter is grain, or shows through from the back
PAPER_TILES = 150  # along the page's longer side
SHADOW_TILES = 9  # a darker area that is wider than this is shadow, not print
DEEPEST_SHADOW = 0.45  # of the paper's lightness, as is the next
PANEL = 0.75
SCREEN_TILE = 32
SCREEN = 0.4  # of the pixels differ from a neighbour; in the smallest legible print, fewer do
LEAST_GLYPH = 4  # a lower mark cannot be read


class Marks(NamedTuple):
    labels: NDArray[np.int32]  # for each pixel: 0, or the index of its mark plus 1
    boxes: Boxes
    areas: NDArray[np.int64]

    def shape(self, index: int) -> Mask:
        """One mark's pixels within its box."""
        own: Mask = self.labels[window(self.boxes[index])] == index + 1
        return own

    def inside(self, area: tuple[float, ...]) -> NDArray[np.intp]:
        """The indices of those whose middle is in it."""
        return np.flatnonzero(within(self.boxes, *area))


def ink_of(image: Image.Image) -> Ink:
    """Evens out tinted paper, shadows and pale print. Light text on dark comes out the same."""
    image = _without_screens(image)
    grey = np.asarray(image)
    if _is_negative(image):
        grey = 255 - grey
        image = Image.fromarray(grey)
    paper = _paper(image)
    ink = (255 - np.minimum(grey * np.float32(255) / paper, 255)).astype(np.uint8)
    grain = 4 * int(np.percentile(ink[::4, ::4], 60))
    printed = ink[ink > max(LEAST_CONTRAST, min(grain, INKED))]
    if not printed.size:
        return np.zeros(ink.shape, np.uint8)
    darkest = max(float(np.percentile(printed, 90)), 2 * LEAST_CONTRAST)
    stretch = np.minimum(np.arange(256) * 255 / darkest, 255).astype(np.uint8)
    return np.asarray(stretch[ink])


def marks_in(mask: Mask) -> Marks:
    # Half of a page's rows are blank. One of them is enough to keep two marks apart.
    inked = np.asarray(mask.any(1))
    inked[:1] = True  # SciPy takes no empty array
    rows = np.flatnonzero(inked | np.roll(inked, 1))
    kept = mask[rows]
    found, count = ndimage.label(kept, np.ones((3, 3)))
    spans = [(x.start, y.start, x.stop, y.stop) for y, x in ndimage.find_objects(found)]
    boxes = np.array(spans, np.int64).reshape(-1, 4)
    boxes[:, 1::2] += (rows[boxes[:, 1]] - boxes[:, 1])[:, None]
    labels = np.zeros(mask.shape, np.int32)
    labels[rows] = found
    return Marks(labels, boxes, np.bincount(found[kept], minlength=count + 1)[1:])


def glyph_height(marks: Marks) -> float | None:
    """The height of a usual small letter; None if no mark could be a letter."""
    width, height = sides(marks.boxes)
    fits = (height >= LEAST_GLYPH) & (width < 4 * height) & (height < 8 * width)
    fits &= height < max(marks.labels.shape) / 4
    heights = np.sort(height[fits])
    if not heights.size:
        return None
    # Weighing by height keeps dust and dots from outvoting the letters.
    weights = np.cumsum(np.minimum(heights, 3 * np.percentile(heights, 90)))
    return float(heights[np.searchsorted(weights, 0.4 * weights[-1])])


def letters_in(marks: Marks, unit: float) -> Boxes:
    width, height = sides(marks.boxes)
    longer = np.maximum(width, height)
    letters: Boxes = marks.boxes[(longer > 0.6 * unit) & (longer < 4 * unit)]
    return letters


def sides(boxes: Boxes) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    return boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]


def centres(boxes: Boxes) -> NDArray[np.float64]:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def within(boxes: Boxes, left: float, top: float, right: float, bottom: float) -> Mask:
    """Which boxes have their middle in this area."""
    x, y = boxes[:, 0] + boxes[:, 2], boxes[:, 1] + boxes[:, 3]
    return (x >= 2 * left) & (x <= 2 * right) & (y >= 2 * top) & (y <= 2 * bottom)


def window(box: Boxes | tuple[float, ...], margin: float = 0) -> tuple[slice, slice]:
    left, top, right, bottom = box
    return (
        slice(max(round(top - margin), 0), max(round(bottom + margin), 0)),
        slice(max(round(left - margin), 0), max(round(right + margin), 0)),
    )


def _without_screens(image: Image.Image) -> Image.Image:
    """Blurs dither and halftone back into grey. Tesseract would try each dot for a letter."""
    dark = np.asarray(image) < 128
    changes = (dark[1:, 1:] != dark[:-1, 1:]) | (dark[1:, 1:] != dark[1:, :-1])
    if min(changes.shape) < SCREEN_TILE:
        return image
    busy = np.asarray(Image.fromarray(changes).convert("L").reduce(SCREEN_TILE)) > 255 * SCREEN
    if not (busy := ndimage.binary_opening(busy, np.ones((2, 2)))).any():
        return image
    mask = Image.fromarray(ndimage.maximum_filter(busy, 3)).resize(image.size)
    return Image.composite(image.filter(ImageFilter.GaussianBlur(2)), image, mask)


def _paper(image: Image.Image) -> NDArray[np.uint8]:
    """How light each pixel would be without its print."""
    step = max(max(image.size) // PAPER_TILES, 1)
    tiles = ndimage.grey_closing(np.asarray(image.reduce(step)), SHADOW_TILES, mode="nearest")
    white = float(np.percentile(tiles, 90))
    dim = marks_in(tiles < PANEL * white)
    for index, box in enumerate(dim.boxes):
        # A plain panel whose few odd pixels are lighter carries light text, and is no shadow.
        inner = np.asarray(image)[window(box * step, -2 * step)][::2, ::2].astype(np.float32)
        if inner.size and dim.shape(index).mean() > 0.8:
            darker, ground, lighter = np.percentile(inner, [2, 50, 99.5])
            if lighter - ground > max(2 * (ground - darker), LEAST_CONTRAST):
                tiles[window(box, 1)] = white
    tiles = np.maximum(tiles, max(round(DEEPEST_SHADOW * white), 1))
    return np.asarray(Image.fromarray(tiles).resize(image.size, Image.Resampling.BILINEAR))


def _is_negative(image: Image.Image) -> bool:
    """Print is the few, thin strokes that differ much from their surroundings. Are they lighter?"""
    grey = np.asarray(image.reduce(max(max(image.size) // 1000, 1)), np.float32)
    if np.median(grey) > 160:
        return False
    thin = ndimage.grey_closing(grey, 9) - ndimage.grey_opening(grey, 9) > LEAST_CONTRAST
    contrast = (grey - ndimage.uniform_filter(grey, 17))[thin]
    return float((contrast**3).sum()) > 0 if contrast.size else bool(np.ptp(grey) < LEAST_CONTRAST)
