"""Tables and figures: what stands in the text as one piece, and may have floated there."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from atlasd.parsers.pdf.geometry import (
    Boxed,
    Line,
    PageGeometry,
    Rect,
    Slanted,
    area,
    bounds,
    holds,
)
from atlasd.parsers.pdf.phrasing import FIGURE_CAPTION
from atlasd.parsers.pdf.tables import Table, find_tables
from atlasd.rules.pdf import PdfRules

# In body font sizes.
CAPTION_REACH = 4  # from a caption to its drawing
DRAWING_GAP = 4  # between the parts of one drawing
SMALLEST_PICTURE = 3
BACKDROP = 0.8  # of the page's area; so large a picture is the paper, not a figure
LABEL_WORDS = 6  # at most
MAX_PARTS = 5000
MAX_FIGURES = 50  # on a page
MAX_GROWTH = 25  # steps outwards from the caption


class Figure(NamedTuple):
    alt: str  # the file's own description, else the words within the drawing


class Float(Struct, frozen=True, gc=False):
    left: float
    top: float
    right: float
    bottom: float
    content: Table | Figure


def with_floats(
    page: PageGeometry, rules: PdfRules, em: float, before: Table | None
) -> tuple[list[Line | Float], list[Slanted]]:
    """The page's lines as drawn, each float in place of its own; and the turned text left over."""
    tables = [Float(*table.box, table) for table in find_tables(page, rules, before)]
    owners = {
        id(line): table
        for table in tables
        if isinstance(table.content, Table)
        for line in table.content.lines
    }
    free = [line for line in page.lines if id(line) not in owners] if owners else page.lines
    turned = [piece for piece in page.slanted if not _in_a_table(piece.text, piece, tables)]
    figures = []
    for box, is_drawing in _figure_boxes(page, free, tables, em):
        labels = [line for line in free if is_drawing and holds(box, line)]
        words = [line.text for line in labels] + [t.text for t in turned if holds(box, t)]
        alts = [picture.alt for picture in page.pictures if picture.alt and holds(box, picture)]
        figures.append(Float(*box, Figure(" ".join([*dict.fromkeys(alts), *words]))))
        owners.update({id(line): figures[-1] for line in labels})
        turned = [piece for piece in turned if not holds(box, piece)]
    if not (tables or figures):
        return list(page.lines), turned
    placed = {id(item): item for item in (owners.get(id(line), line) for line in page.lines)}
    items: list[Line | Float] = list(placed.values())
    for figure in figures:
        if id(figure) not in placed:
            items.insert(_place_of(figure, items), figure)
    return items, turned


def closing_table(items: Sequence[Line | Float], em: float) -> Table | None:
    """The table that a page ends in, if only footnotes stand below it."""
    body = (item for item in items if isinstance(item, Float) or item.style.size > 0.95 * em)
    last = max(body, key=attrgetter("bottom"), default=None)
    return last.content if isinstance(last, Float) and isinstance(last.content, Table) else None


def _in_a_table(text: str, place: Boxed, tables: Sequence[Float]) -> bool:
    return any(
        isinstance(table.content, Table) and any(text in c for r in table.content.rows for c in r)
        for table in tables
        if holds(table, place)
    )


def _place_of(figure: Float, items: Sequence[Line | Float]) -> int:
    """Where a figure without text would have been drawn: before the nearest line below it."""
    below = [
        (item.top, index)
        for index, item in enumerate(items)
        if item.top >= figure.top and item.left < figure.right and figure.left < item.right
    ]
    return min(below)[1] if below else len(items)


def _figure_boxes(
    page: PageGeometry, lines: Sequence[Line], tables: Sequence[Float], em: float
) -> list[tuple[Rect, bool]]:
    """Each figure's box, and whether the text in it is a part of it."""
    largest = BACKDROP * page.width * page.height
    pictures = [
        Rect(*picture[:4])
        for picture in page.pictures
        if min(picture.right - picture.left, picture.bottom - picture.top) > SMALLEST_PICTURE * em
        if area(picture) < largest
    ]
    captions = [line for line in lines if FIGURE_CAPTION.match(line.text)]
    drawings: list[Rect] = []
    if captions:
        prose = [line for line in lines if _is_text(line, em)] + captions
        parts = [*pictures, *page.fills, *page.rulings, *page.curves][:MAX_PARTS]
        parts = [
            part
            for part in parts
            if part.left > 0 and part.right < page.width and area(part) < largest
            if not any(holds(table, part) for table in tables)
        ]
        for caption in captions[:MAX_FIGURES]:
            room = _room_of(caption, captions, page)
            own = [part for part in parts if holds(room, part)]
            box = _drawing_near(caption, own, [*prose, *tables, *drawings], em)
            if box and not _is_listing([line for line in lines if holds(box, line)]):
                drawings.append(_with_labels(box, caption, lines, em))
    plain = [
        picture
        for picture in pictures[:MAX_FIGURES]
        if not any(holds(drawing, picture) for drawing in drawings)
        if not any(holds(picture, line) for line in lines)
    ]
    return [(box, True) for box in drawings] + [(box, False) for box in plain]


def _room_of(caption: Line, captions: Sequence[Line], page: PageGeometry) -> Rect:
    """The page's width, shared out among captions that stand side by side."""
    beside = [other for other in captions if abs(other.top - caption.top) < caption.style.size]
    left = max(((o.right + caption.left) / 2 for o in beside if o.right < caption.left), default=0)
    right = min(
        ((o.left + caption.right) / 2 for o in beside if o.left > caption.right), default=page.width
    )
    return Rect(left, 0, right, page.height)


def _is_listing(lines: Sequence[Line]) -> bool:
    """Code in a frame is often called a figure, and must stay code."""
    return 2 * sum(line.style.mono for line in lines) > len(lines)


def _is_text(line: Line, em: float) -> bool:
    return line.text.count(" ") >= LABEL_WORDS and line.style.size > 0.9 * em


def _gap(a: Boxed, b: Boxed) -> float:
    return max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom)


def _drawing_near(
    caption: Line, parts: Sequence[Rect], walls: Sequence[Boxed], em: float
) -> Rect | None:
    """The graphics above a caption, or else below it, as far as the next prose."""
    walls = [w for w in walls if w.left < caption.right and caption.left < w.right]
    ceiling = max((w.bottom for w in walls if w.bottom <= caption.top), default=0)
    start = caption.bottom
    for wall in sorted(walls, key=lambda wall: wall.top):  # the caption's further lines
        if 0 <= wall.top - start < em / 2:
            start = wall.bottom
    floor = min((w.top for w in walls if w.top >= start), default=float("inf"))
    for top, bottom in ((ceiling, caption.top), (start, floor)):
        room = [part for part in parts if top - 2 <= part.top and part.bottom <= bottom + 2]
        reach = replace(caption, bottom=start)
        members = [part for part in room if _gap(part, reach) < CAPTION_REACH * em]
        for _ in range(MAX_GROWTH if members else 0):
            box = bounds(members)
            grown = [part for part in room if _gap(part, box) < DRAWING_GAP * em]
            if len(grown) <= len(members):
                break
            members = grown
        if members and box.bottom - box.top > 1.5 * em:
            return box
    return None


def _with_labels(box: Rect, caption: Line, lines: Sequence[Line], em: float) -> Rect:
    """Widened by the short texts around it, such as an axis's numbers."""
    side = [
        line
        for line in lines
        if (line.bottom <= caption.top if box.top < caption.top else line.top > caption.bottom + em)
        and line.style.size < 1.05 * em
        and line.text.count(" ") < LABEL_WORDS
        and not line.text.endswith((".", ":"))
    ]
    for _ in range(2):
        near = [line for line in side if _gap(line, box) < 0.7 * em]
        box = bounds([box, *(n for n in near if n.style.size < 0.95 * em or len(n.text) < 8)])
    return box
