"""The lines of a region, joined into printed rows that know their column."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from atlasd.parsers.pdf.geometry import Line, PageGeometry, Rect, Span, Style, bounds
from atlasd.parsers.pdf.layout.floats import Float
from atlasd.parsers.pdf.layout.order import Item

# In font sizes.
SAME_ROW = 0.5
BULLET_SIZES = (0.12, 0.7)
BULLET_REACH = 2.5
DROP_CAP = 1.9
MAX_DROP_CAPS = 20
MAX_PANELS = 300

BULLETS = "•◦▪▫‣⁃●○■□◆◇►▶▸▹➢➤➔❖✓✔∙·⋅・★☐☒☑\ue000-\uf8ff"
_MARKER = re.compile(
    rf"[{BULLETS}] ?(?=.)"
    rf"|(?:[-–—−*∗+o]|\(?(?:\d{{1,3}}|[a-zA-Z]|[ivx]{{2,5}}|[IVX]{{2,5}})[.)]) (?=.)"
)


class Column(Struct, frozen=True, eq=False):
    page: int
    left: float  # the margins, even where no row reaches them
    right: float
    aside: bool


class Row(Struct, frozen=True, gc=False):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    baseline: float
    size: float  # of its prose, if it has any: code within a sentence is often smaller
    bold: bool  # these three hold for the whole row
    italic: bool
    mono: bool
    spans: Sequence[Span]
    lines: Sequence[Line]
    column: Column
    indent: float
    tag: str  # of its first line
    marker: str  # what may be a list item's bullet or number; `text` begins with it
    drawn_bullet: Rect | None
    panel: Rect | None  # the shading that it stands on


class Backdrop:
    """A page's graphics, as far as they say something about a row."""

    def __init__(self, page: PageGeometry, em: float) -> None:
        smallest, largest = (share * em for share in BULLET_SIZES)
        self.dots = sorted(
            (
                box
                for box in (*page.curves, *page.fills, *(Rect(*p[:4]) for p in page.pictures))
                if smallest < box.right - box.left < largest
                and abs(box.right - box.left - box.bottom + box.top) < 1
            ),
            key=attrgetter("top"),
        )
        self._dot_tops = [dot.top for dot in self.dots]
        wide = (f for f in page.fills if 8 * em < f.right - f.left < 0.98 * page.width)
        self.panels = _merged(sorted(wide, key=attrgetter("top")))[:MAX_PANELS]

    def bullet_before(self, line: Line) -> Rect | None:
        first = bisect_left(self._dot_tops, line.top)
        for dot in self.dots[first : bisect_left(self._dot_tops, line.baseline, first)]:
            if 0 < line.left - dot.right < BULLET_REACH * line.style.size:
                return dot
        return None

    def panel_under(self, line: Line, right: float) -> Rect | None:
        size = line.style.size
        for panel in self.panels:
            if (
                panel.top < line.baseline < panel.bottom
                and panel.left - 1 < line.left < panel.right
            ):
                # Inline code has a shade of its own, which just fits it.
                is_inline = panel.right < right + size and panel.bottom - panel.top < 2 * size
                if not is_inline:
                    return panel
        return None


def _merged(fills: Sequence[Rect]) -> list[Rect]:
    """Word processors shade a block line by line."""
    panels: list[Rect] = []
    last_at: dict[tuple[int, int], int] = {}
    for fill in fills:
        sides = round(fill.left), round(fill.right)
        index = last_at.get(sides)
        if index is not None and fill.top < panels[index].bottom + 1:
            panels[index] = bounds([panels[index], fill])
        else:
            last_at[sides] = len(panels)
            panels.append(fill)
    return panels


def rows_of(items: Sequence[Item], column: Column, backdrop: Backdrop) -> list[Row | Float]:
    """From top to bottom."""
    lines = [item for item in items if isinstance(item, Line)]
    groups: list[list[Line]] = []
    baseline = size = 0.0
    for line in sorted(_with_drop_caps(lines), key=attrgetter("baseline")):
        own = line.style.size
        step = (line.baseline - baseline) / SAME_ROW
        if groups and step < 2 * own and step < 2 * size and step < max(own, size):
            groups[-1].append(line)
        else:
            groups.append([line])
            size = 0
        if own > size:
            baseline, size = line.baseline, own
    rows: list[Row | Float] = [_row(group, column, backdrop) for group in groups]
    if len(lines) < len(items):
        rows += [item for item in items if isinstance(item, Float)]
        rows.sort(key=attrgetter("top"))
    return rows


def _with_drop_caps(lines: list[Line]) -> list[Line]:
    """A large initial goes to the front of the first line beside it."""
    caps = [line for line in lines if len(line.text) == 1 and line.text.isupper()]
    for cap in caps[:MAX_DROP_CAPS]:
        beside = [
            line
            for line in lines
            if cap.style.size > DROP_CAP * line.style.size
            and -1 < line.left - cap.right < 1.5 * line.style.size
            and cap.top < line.baseline < cap.bottom + line.style.size
        ]
        if len(beside) > 1:
            first = min(beside, key=attrgetter("top"))
            spans = (Span(cap.text, first.style), *first.spans)
            changed = {id(line): replace(line, left=cap.left) for line in beside}
            changed[id(first)] = replace(
                changed[id(first)], text=cap.text + first.text, spans=spans
            )
            lines = [changed.get(id(line), line) for line in lines if line is not cap]
    return lines


def _row(lines: list[Line], column: Column, backdrop: Backdrop) -> Row:
    first = lines[0]
    if len(lines) == 1:
        text, baseline, style, spans = first.text, first.baseline, first.style, first.spans
        left, top, right, bottom = first.left, first.top, first.right, first.bottom
    else:
        lines = _without_shadows(sorted(lines, key=attrgetter("left")))
        first, widest = lines[0], max(lines, key=lambda line: line.right - line.left)
        text = " ".join([line.text for line in lines])
        left, top, right, bottom = bounds(lines)
        baseline, style = widest.baseline, widest.style
        spans = tuple([span for line in lines for span in _spaced(line, widest, lines[-1])])
    if len(spans) == 1:
        size, bold, italic, mono = style.size, style.bold, style.italic, style.mono
    else:
        size, bold, italic, mono = _shared_type(spans, style)
    match = _MARKER.match(text)
    return Row(
        text, left, top, right, bottom, baseline, size, bold, italic, mono, spans, lines, column,
        left - column.left,
        first.tag,
        match[0] if match else "",
        backdrop.bullet_before(first) if backdrop.dots else None,
        backdrop.panel_under(first, right) if backdrop.panels else None,
    )  # fmt: skip


def _shared_type(spans: Sequence[Span], main: Style) -> tuple[float, bool, bool, bool]:
    """The size of the prose, and whether the whole is bold, italic and monospaced."""
    prose: list[Style] = []
    code: list[Style] = []
    mono, size = True, 0.0
    for span in spans:
        style = span.style
        mono = mono and style.mono
        if span.raised:
            continue
        if not style.mono and style.size > size:
            size = style.size
        # Punctuation around a word is often set in the font of the text around it.
        if span.text.strip(" .,:;()"):
            (code if style.mono else prose).append(style)
    bold = italic = True
    for style in prose or code or [main]:
        bold, italic = bold and style.bold, italic and style.italic
    return size if main.mono and size else main.size, bold, italic, mono


def _without_shadows(lines: Sequence[Line]) -> list[Line]:
    """Text that is drawn twice, for a shadow or for bold, is read once."""
    kept = [lines[0]]
    for line in lines[1:]:
        if line.text != kept[-1].text or line.left - kept[-1].left > 0.2 * line.style.size:
            kept.append(line)
    return kept


def _spaced(line: Line, widest: Line, last: Line) -> Sequence[Span]:
    spans = list(line.spans)
    size = widest.style.size
    if line.style.size < 0.9 * size and widest.baseline - line.baseline > 0.2 * size:
        spans = [replace(span, raised=True) for span in spans]
    if line is not last:
        spans[-1] = replace(spans[-1], text=spans[-1].text + " ")
    return spans
