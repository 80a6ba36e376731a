"""Right-to-left pages are laid out as their mirror image, and boxes are then turned back."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from atlasd.document import Box
from atlasd.parsers.pdf.geometry import Line, PageGeometry, Rect, Word
from atlasd.parsers.pdf.scripts import runs_right_to_left


def is_right_to_left(page: PageGeometry) -> bool:
    return runs_right_to_left("".join([line.text for line in page.lines]))


def mirrored(page: PageGeometry) -> PageGeometry:
    width = page.width

    def boxes(rects: Sequence[Rect]) -> list[Rect]:
        return [Rect(width - r.right, r.top, width - r.left, r.bottom) for r in rects]

    return page._replace(
        lines=[
            replace(
                line,
                left=width - line.right,
                right=width - line.left,
                words=partial(_mirrored_words, line, width),
            )
            for line in page.lines
        ],
        rulings=boxes(page.rulings),
        fills=boxes(page.fills),
        curves=boxes(page.curves),
        pictures=[p._replace(left=width - p.right, right=width - p.left) for p in page.pictures],
        slanted=[s._replace(left=width - s.right, right=width - s.left) for s in page.slanted],
    )


def _mirrored_words(line: Line, width: float) -> list[Word]:
    return [Word(word.text, width - word.right, width - word.left) for word in line.words()]


def as_shown(box: Box, page: PageGeometry, was_mirrored: bool) -> Box:
    """On the page as a viewer shows it."""
    left, top, right, bottom = box
    width, height = page.width, page.height
    if was_mirrored:
        left, right = width - right, width - left
    for _ in range(page.turn):
        left, top, right, bottom = top, width - right, bottom, width - left
        width, height = height, width
    return (
        round(left, 1) if left > 0 else 0.0,
        round(top, 1) if top > 0 else 0.0,
        round(right if right < width else width, 1),
        round(bottom if bottom < height else height, 1),
    )
