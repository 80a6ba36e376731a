"""What has rows and columns and is no table: prose, code, lists, contents pages and charts."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from atlasd.parsers.pdf.geometry import Line, PageGeometry, Rect, area, meet
from atlasd.parsers.pdf.phrasing import is_prose
from atlasd.parsers.pdf.tables.model import (
    Cell,
    Grid,
    by_column,
    extents_of,
    has_bold_head,
    pieces_in,
)
from atlasd.parsers.pdf.tables.pieces import (
    LARGER,
    MARKER,
    SECTION,
    Piece,
    has_leader,
    is_number,
    lines_up,
    printed_rows,
)

MOST = 0.7
LEAST_FILLED = 0.3  # of a table's cells
LEAST_INKED = 0.08  # of the area of a table that has drawings in it
EVEN = 0.1  # by this share, the spaces of a justified row may differ
TALLEST_ROW = 12  # lines, of a row that stands alone
LONGEST_CELL = 25  # lines, in a table of few cells
_PAGES = re.compile(r"(?:\d{1,4}|[ivx]{1,6})(?:(?:, |[–-])\d{1,4})*")
_INDEX_ENTRY = re.compile(r"(?:\D.*[, ] ?)?\d+(?:[,–-] ?\d+)*,?")
_NOTE = re.compile(r"(?i:note|tip|hint|info|warning|caution|important|danger):?|\W|i")
_STATEMENT = re.compile(r"^/ ?[/*] |=.*;$|\) ?[;{]$")
_LED_TO_PAGE = re.compile(r"\. ?\. ?\. ?(?:\d{1,4}|[ivx]+)(?:, \d+)*$")
_TITLE = re.compile(r"[A-ZÀ-ÞА-Я][^\W\d]+(?: [^\W\d]+){0,2}")
_TICK = re.compile(r"-?[$€£]?\d[\d.,]{0,12}%?")
_COMMENT = re.compile(r"/\*|//|#|--|%|;")
_NUMBERING = re.compile(f"{MARKER.pattern}|{SECTION.pattern}")
_MATH_FONT = re.compile(r"CM(MI|SY|EX)|Math|MTMI|MTSY|[rt]txmi|txsy", re.I)


def most(signs: Sequence[object]) -> bool:
    return sum(map(bool, signs)) > MOST * len(signs)


def is_chart(cells: Sequence[Cell], grid: Grid, box: Rect, page: PageGeometry) -> bool:
    """Labels scattered over a plot's grid, or around its curves and bars."""
    pieces = pieces_in(cells)
    filled = len(cells) / (len(grid) * len(grid[0]))
    labelled = most([row[0] for row in grid]) and most(grid[0][1:])
    if (filled < LEAST_FILLED and not labelled) or _has_only_axes(grid):
        return True
    second = extents_of(cells)[1][0] if page.curves else 0
    large = 2 * pieces[0].style.size
    curves = [
        curve
        for curve in page.curves
        if meet(box, curve)
        and not (curve.left < box.left - large and box.right + large < curve.right)
        if curve.right > second or curve.top > box.top + large  # not the slash in a head's corner
        if max(curve.bottom - curve.top, (curve.right - curve.left) / 1.5) > large
    ]
    if not (curves or _has_bars([fill for fill in page.fills if meet(box, fill)])):
        return False
    inked = sum(map(area, pieces)) / (area(box) or 1)
    return not (labelled and filled > MOST and len(grid) > 2 and inked > LEAST_INKED)


def _has_only_axes(grid: Grid) -> bool:
    """Every column that is mostly filled counts down to zero in even steps."""
    full = [column for column in zip(*grid, strict=True) if most(column)]
    return bool(full) and all(map(_is_axis, full))


def _is_axis(column: Sequence[str]) -> bool:
    ticks = [int(re.sub(r"[^\d-]", "", text)) for text in column if _TICK.fullmatch(text)]
    steps = {above - below for above, below in pairwise(ticks)}
    return len(ticks) > 3 and len(steps) == 1 and min(map(abs, ticks)) <= min(steps)


def _has_bars(fills: Sequence[Rect]) -> bool:
    """Three or more that stand on one line, equally wide and of different heights."""
    heights: dict[tuple[int, int], set[int]] = {}
    for left, top, right, bottom in fills:
        heights.setdefault((round(bottom), round((right - left) / 2)), set()).add(round(top))
    return any(len(tops) > 2 for tops in heights.values())


def is_running_text(cells: Sequence[Cell], grid: Grid, is_ruled: bool) -> bool:
    """Columns of a page: prose from the first on, whose sentences run on from line to line."""
    if len(cells) < 5 and any(len(cell.pieces) > LONGEST_CELL for cell in cells):
        return True
    if len(grid) > 1 and are_titles(grid[0]) and (is_ruled or has_bold_head(cells)):
        return False
    columns = {column: pieces_in(own) for column, own in by_column(cells).items()}
    if any(most([is_number(piece.text) for piece in own[1:]]) for own in columns.values()):
        return False
    prose = [
        own
        for own in columns.values()
        if 2 * sum(is_prose(piece.text) for piece in own) >= len(own)
        if 4 * sum(not piece.text[0].isupper() for piece in own) >= len(own)
    ]
    is_first = any(own is columns[min(columns)] for own in prose)
    return is_first and 2 * sum(map(len, prose)) > len(pieces_in(cells))


def is_code(lines: Sequence[Line | Piece], page: PageGeometry) -> bool:
    """Monospaced but for line numbers, signs and comments; but not a typewritten page's figures."""
    worded = [line for line in lines if line.style.mono or any(map(str.isalpha, line.text))]
    if 2 * sum(_STATEMENT.search(line.text) is not None for line in worded) > len(worded):
        return True
    if not any(line.style.mono for line in worded):
        return False
    if not all(line.style.mono or _COMMENT.match(line.text) for line in worded):
        return False
    words = [word for line in lines for word in line.text.split() if word.strip(".-")]
    typewritten = all(line.style.mono or line.text.isdecimal() for line in page.lines)
    return not (typewritten and most([is_number(word) for word in words]))


def is_index(cells: Sequence[Cell]) -> bool:
    """Terms with their page numbers, in every column alike."""
    texts = [piece.text for piece in pieces_in(cells)]
    terms = [text for text in texts if not _PAGES.fullmatch(text)]
    return most([_INDEX_ENTRY.fullmatch(text) for text in terms]) and (
        10 * sum(", " in text for text in texts) > len(texts)
    )


def is_glossary(rows: Sequence[Sequence[Line]]) -> bool:
    """Terms beside their meanings, with no head over the two."""
    split = [row for row in rows if len(row) > 1]
    if all(line.style.bold for line in rows[0]) or _are_named([line.text for line in rows[0]]):
        return False
    sentences = [is_prose(row[1].text) or row[1].text.endswith(".") for row in split]
    return 2 * sum(sentences) > len(split) > 2 * sum(len(row) > 2 for row in split)


def _are_named(row: Sequence[str]) -> bool:
    """Columns with titles such as "Option" and "Default value", though in no other font."""
    return all(_TITLE.fullmatch(text) for text in row) and len({t.isupper() for t in row}) == 1


def leads_to_pages(rows: Sequence[Sequence[Line]]) -> bool:
    """`is_contents` for rows as they are printed: dots or a gap, and then a page's number."""
    texts = [" ".join([line.text for line in row]) for row in rows]
    if 2 * sum(_LED_TO_PAGE.search(text[-40:]) is not None for text in texts) > len(texts):
        return True
    entries = [row for row in rows if 1 < len(row) < 4 and not is_number(row[-2].text)]
    return rows[0][-1].text.isdecimal() and _are_pages([row[-1].text for row in entries], len(rows))


def _are_pages(ends: Sequence[str], rows: int) -> bool:
    pages = [int(end) for end in ends if end.isdecimal() and len(end) < 5]
    return len(pages) > MOST * rows and pages == sorted(pages)


def is_contents(grid: Grid, lines: Sequence[Line]) -> bool:
    """Or an index: entries that end in page numbers, in order or with no head over them."""
    ends = [next(text for text in reversed(row) if text) for row in grid]
    if not most([_PAGES.fullmatch(end) for end in ends]) or most([is_number(r[-2]) for r in grid]):
        return False
    in_order = _are_pages(ends, len(grid))
    has_head = bool(grid[0][-1]) and not _PAGES.fullmatch(ends[0])
    if 3 * sum(has_leader(line.text) for line in lines) >= len(grid):
        return in_order or not has_head
    return in_order and not has_head and len(grid[0]) < 4


def is_list(grid: Grid) -> bool:
    columns = list(zip(*grid, strict=True))
    marked = [most([_NUMBERING.fullmatch(text) for text in column if text]) for column in columns]
    items = [most([text[:1] in "•◦▪" for text in column if text]) for column in columns]
    opens_with_mark = _NUMBERING.fullmatch(next((text for text in columns[0] if text), ""))
    return all(items) or bool(opens_with_mark and marked[0] and len(columns) <= 2 * sum(marked))


def are_titles(row: Sequence[str]) -> bool:
    return all(text and not is_prose(text) for text in row[1:]) and not is_prose(row[0])


def is_among_prose(cells: Sequence[Cell], grid: Grid) -> bool:
    """Lines of a text that happen to have a wide gap, or a note beside them in the margin."""
    full = sum(sum(map(bool, row)) > 1 for row in grid)
    second = extents_of(cells)[1][0]
    beside = [cell.pieces[0].style.size for cell in cells if cell.pieces[0].right < second]
    prose = [piece.style.size for piece in pieces_in(cells) if is_prose(piece.text)]
    if beside and prose and max(beside) * LARGER < min(prose):
        return True
    across = [p for p in pieces_in(cells) if p.left < second - 2 * p.style.size < second < p.right]
    return sum(is_prose(piece.text) for piece in across) * 2 >= full or not any(
        row[0] and any(row[1:]) for row in grid
    )


def is_justified(cells: Sequence[Cell]) -> bool:
    """Rows of a sentence, each stretched to the margin by even spaces between all its words."""
    rows = [[w for piece in row for w in piece.words] for row in printed_rows(pieces_in(cells))]
    if not most([word.text[0].islower() for row in rows for word in row]):
        return False
    spaces = [[b.left - a.right for a, b in pairwise(row)] for row in rows if len(row) > 1]
    return all(
        len(own) > 2 and most([abs(space - median(own)) < EVEN * median(own) for space in own])
        for own in spaces
    )


def is_note(row: Sequence[str]) -> bool:
    """A label or an icon beside a text, or a page's frame around its columns."""
    return _NOTE.fullmatch(row[0]) is not None or any(
        text.count("\n") > TALLEST_ROW for text in row
    )


def is_formula(lines: Sequence[Line]) -> bool:
    signs = [
        line.text[0] in "=≤≥≈" or any(_MATH_FONT.search(span.style.font) for span in line.spans)
        for line in lines
    ]
    return 3 * sum(signs) > len(signs)


def stands_alone(cells: Sequence[Cell], grid: Grid, is_ruled: bool, is_enclosed: bool) -> bool:
    """Whether the text shows enough order to be a table without rules all through it.

    `is_enclosed`: rules or the edge of the page close it off, as they do the rest of a long table.
    """
    full = [row for row in grid if sum(map(bool, row)) > 1]
    has_head = (
        is_ruled or has_bold_head(cells) or (len(full) > 3 and _are_named(grid[0]))
    ) and not SECTION.fullmatch(grid[0][0])
    least = 2 if has_head or is_enclosed else 3
    if len(full) < least or 2 * len(full) < len(grid):
        return False
    columns = {at: [cell.pieces[0] for cell in own] for at, own in by_column(cells).items()}
    ordered = [pieces for column, pieces in columns.items() if column and _is_ordered(pieces)]
    if has_head:
        return len(full) == 2 or 2 * len(ordered) >= len(columns) - 1
    ordered = [pieces for pieces in ordered if len(pieces) >= least]
    if 2 * len(ordered) < len(columns) - 1 or not ordered:
        return False
    # Two columns with no head are terms and their meanings, unless they hold short values.
    values = [piece.text for piece in ordered[0]]
    return (
        len(ordered) > 1
        or most([is_number(text) for text in values[1:]])
        or (is_enclosed and all(all(row) and are_titles(row) for row in grid))
    )


def _is_ordered(column: Sequence[Piece]) -> bool:
    """Its cells line up, as the words after the wide gaps of justified prose do not."""
    pairs = list(pairwise(column[len(column) > 2 :]))  # a title may be set otherwise
    return most([lines_up(a, b) or _align_on_point(a, b) for a, b in pairs])


def _align_on_point(a: Piece, b: Piece) -> bool:
    return is_number(a.text) and is_number(b.text) and a.left < b.right and b.left < a.right
