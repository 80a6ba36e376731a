"""Chinese and Japanese in columns. Turned a quarter to the left, they read like any other page."""

from collections.abc import Sequence
from itertools import islice, pairwise

from msgspec.structs import replace

from atlasd.parsers.pdf.geometry import ASCENT, Rect
from atlasd.parsers.pdf.reading import native
from atlasd.parsers.pdf.reading.frame import Frame
from atlasd.parsers.pdf.reading.runs import Run
from atlasd.parsers.pdf.scripts import CJK

TURN = 3
SAMPLE = 200  # characters
FEWEST = 8


def is_in_columns(text_page: native.Handle, text: str, frame: Frame) -> bool:
    places = [match.start() for match in islice(CJK.finditer(text), SAMPLE)]
    if len(places) < FEWEST:
        return False
    sides = native.char_boxes(text_page, places)
    boxes = [frame.matrix.rect(*sides[i : i + 4]) for i in range(0, len(sides), 4)]
    downwards = sum(_follows(_flipped(a), _flipped(b)) for a, b in pairwise(boxes))
    return downwards > 0.6 * len(boxes)


def as_rows(characters: Sequence[Run]) -> list[Run]:
    """Read on the turned page. What runs across the columns, such as a page number, is slanted."""
    boxed = [(run, run.box) for run in characters if run.box and run.text.strip()]
    in_column = {
        index + step
        for index, ((_, a), (_, b)) in enumerate(pairwise(boxed))
        if _follows(a, b)
        for step in (0, 1)
    }
    rows: list[Run] = []
    for index, (run, box) in enumerate(boxed):
        alone = not any(
            _follows(_flipped(box), _flipped(other)) or _follows(_flipped(other), _flipped(box))
            for _, other in boxed[max(index - 1, 0) : index + 2]
        )
        if index in in_column or (alone and CJK.match(run.text)):
            size = run.style.size
            baseline = (box.top + box.bottom) / 2 + (ASCENT - 0.5) * size
            middle, half = (box.left + box.right) / 2, min(box.right - box.left, size) / 2
            edges = [middle - half, middle + half]
            run = replace(run, angle=0, baseline=baseline, edges=edges)
        rows.append(run)
    return rows


def _flipped(box: Rect) -> Rect:
    return Rect(box.top, box.left, box.bottom, box.right)


def _follows(a: Rect, b: Rect) -> bool:
    """Whether `b` is the next character to the right."""
    height = max(a.bottom - a.top, b.bottom - b.top)
    level = abs(a.top + a.bottom - b.top - b.bottom) < height
    return level and 0 < b.left + b.right - a.left - a.right < 4 * height
