"""Leaves out text that a reader cannot see: clipped away, or white or inkless on bare paper.

Inkless text stays where it is a scan's layer: on a picture, or on a page that has no other text.
"""

from collections.abc import Sequence
from heapq import nlargest
from typing import Any

from atlasd.parsers.pdf.geometry import ASCENT, DESCENT, Boxed, Rect, area, holds
from atlasd.parsers.pdf.reading.graphics import Graphics, is_clipped_away, with_clip
from atlasd.parsers.pdf.reading.ink import Shades
from atlasd.parsers.pdf.reading.runs import Run
from atlasd.parsers.pdf.reading.textpage import FILLED_WHITE, INKLESS, TextPage

BACKDROPS = 50  # the largest of a page are tried before it is rendered
PAPER = 255
NO_CONTRAST = 5  # of 255


def without_unseen(runs: list[Run], text: TextPage, page: Any, graphics: Graphics) -> list[Run]:
    if cut := graphics.clipped | with_clip([run.item for run in runs]):
        runs = [run for run in runs if run.item not in cut or not _is_clipped(run, text, graphics)]
    blank = [run for run in runs if run.mode in (FILLED_WHITE, INKLESS)]
    if not blank or all(run.mode == INKLESS for run in runs):
        return runs
    pictures: list[Boxed] = [picture for picture, _ in graphics.pictures]
    shapes = nlargest(BACKDROPS, [*pictures, *graphics.fills, *graphics.curves], key=area)
    pictures = nlargest(BACKDROPS, pictures, key=area)
    doubted = [
        run for run in blank if not _stands_on(run, pictures if run.mode == INKLESS else shapes)
    ]
    if not doubted:
        return runs
    # Gradients, patterns and thick strokes are backdrops too, and only show in a rendering.
    shades = Shades(page, text.frame)
    unseen = {id(run) for run in doubted if _is_bare(run, shades.within(_box(run)))}
    return [run for run in runs if id(run) not in unseen]


def _is_clipped(run: Run, text: TextPage, graphics: Graphics) -> bool:
    def is_gone(item: int) -> bool:
        return item in graphics.clipped or is_clipped_away(item)

    places = range(run.start, run.start + len(run.text))
    # The spaces that pdfium adds are of no object.
    return is_gone(run.item) and all(map(is_gone, set(filter(None, text.items(places)))))


def _box(run: Run) -> Rect:
    size = run.style.size
    top, bottom = run.baseline - ASCENT * size, run.baseline + DESCENT * size
    return run.box or Rect(run.edges[0], top, run.edges[-1], bottom)


def _stands_on(run: Run, backdrops: Sequence[Boxed]) -> bool:
    box = _box(run)
    return any(holds(backdrop, box) for backdrop in backdrops)


def _is_bare(run: Run, shades: bytes) -> bool:
    return (
        bool(shades)
        and (max(shades) if run.mode == INKLESS else PAPER) - min(shades) <= NO_CONTRAST
    )
