"""Finds the tables, titles and notes among the cells of a sheet or a CSV file.

Only cells that hold text are kept, so the distance between two cells costs nothing.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from atlasd import markdown
from atlasd.document import Block
from atlasd.failure import ParseError, Reason

MAX_CELLS = 5_000_000  # in a file; both those read, and those written, gaps in tables included
MAX_CHARS = 256_000_000  # a workbook stores a text once however many cells show it

_MAX_PREAMBLE = 20  # rows above a header
_SAMPLE = 20  # rows that show what a column holds
_MAX_SPLITS = 3  # tables beside tables, under tables...
_FIGURE = re.compile(r"[^\w]{0,4}\d[\d\W]*+(?:[A-Za-z]{1,3}[\d\W]*+)?")  # 5, -$1.20, 3 kg, a date
_YEAR = re.compile(r"(?:19|20)\d\d")
_SEPARATOR = "\0"
_CONTROLS = re.compile("[\x01-\x08\x0b-\x1f\x7f]")

Cells = dict[int, str]  # column -> text, never blank


class Row(NamedTuple):
    number: int
    cells: Cells


class Budget:
    def __init__(self) -> None:
        self._cells = self._chars = 0

    def spend(self, cells: int, chars: int = 0) -> None:
        self._cells += cells
        self._chars += chars
        if self._cells > MAX_CELLS:
            raise ParseError(Reason.TOO_COMPLEX, f"the file has over {MAX_CELLS:,} cells")
        if self._chars > MAX_CHARS:
            raise ParseError(Reason.TOO_COMPLEX, f"its cells hold over {MAX_CHARS:,} characters")


def to_blocks(rows: Sequence[Row], budget: Budget, depth: int = 0) -> list[Block]:
    """`rows` are in order, and each has text. A gap in their numbers is an empty row."""
    if depth == 0 and len(_columns(rows)) == 1:
        return _single_column(rows, budget)
    blocks: list[Block] = []
    regions = list(_stacked(rows))
    for region in regions:
        if len(regions) > 1 and all(len(row.cells) == 1 for row in region[:-1]):  # no table
            blocks += _paragraphs(region, budget)
            continue
        sides = _side_by_side(region) if depth < _MAX_SPLITS else []
        for side in sides:
            blocks += to_blocks(side, budget, depth + 1)
        if not sides:
            blocks += _region(region, budget)
    return blocks


def _single_column(rows: Sequence[Row], budget: Budget) -> list[Block]:
    """A list of values under a header, or else lines of prose such as a cover sheet has."""
    bands = list(_bands(rows))
    body = max(bands, key=len)
    if len(body) == 1 or any(text.endswith(".") for text in body[0].cells.values()):
        return _paragraphs(rows, budget)
    start = len(bands[0]) if len(bands[0]) == 1 else 0
    return [*_paragraphs(rows[:start], budget), _table(rows[start:], budget)]


def _bands(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    gaps = [i for i in range(1, len(rows)) if rows[i].number > rows[i - 1].number + 1]
    return (rows[start:end] for start, end in pairwise([0, *gaps, len(rows)]) if start < end)


def _stacked(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Empty rows end a table only where what follows them is something else."""
    table: list[Row] = []
    columns: set[int] = set()
    loose: list[Row] = []  # lone cells: labels inside the table if it goes on, else titles or notes
    for band in _bands(rows):
        first = next((index for index, row in enumerate(band) if len(row.cells) > 1), None)
        if first is None:
            loose += band
            continue
        if table and _starts_anew(band[first:], table, columns):
            yield table
            table, columns = [], set()
        table += [*loose, *band]
        columns |= _columns(band)
        loose = []
    yield from filter(None, (table, loose))


def _starts_anew(band: Sequence[Row], table: Sequence[Row], columns: set[int]) -> bool:
    top = band[0].cells
    if 2 * len(columns.intersection(top)) < len(top):
        return True
    if len(band) == 1 or not _could_be_header(top) or any(map(_is_placeholder, top.values())):
        return False
    above, below = table[-_SAMPLE:], band[1:_SAMPLE]
    return max(top) > max(columns) or any(
        _holds_figures(above, column) or _holds_figures(below, column) for column in top
    )


def _side_by_side(rows: list[Row]) -> list[list[Row]]:
    """Tables that share rows, if there are such. An empty column may be a mere spacer."""
    columns = sorted(_columns(rows))
    edges = [after for before, after in pairwise(columns) if after > before + 1]
    for edge in edges[:_SAMPLE]:
        left, right = _cut(rows, range(columns[0], edge)), _cut(rows, range(edge, columns[-1] + 1))
        if _are_apart(left, right):
            return sorted((left, right), key=lambda side: side[0].number)
    return []


def _cut(rows: Sequence[Row], columns: range) -> list[Row]:
    kept = (Row(n, {c: text for c, text in cells.items() if c in columns}) for n, cells in rows)
    return [row for row in kept if row.cells]


def _are_apart(left: list[Row], right: list[Row]) -> bool:
    if {row.number for row in left}.isdisjoint(row.number for row in right):
        return True
    left, right = ([row for row in side if len(row.cells) > 1] for side in (left, right))
    if len(left) < 2 or len(right) < 2 or not _could_be_header(right[0].cells):
        return False
    has_own_labels = not _holds_figures(right[1:_SAMPLE], min(right[0].cells))
    if abs(left[0].number - right[0].number) > 1:
        return has_own_labels or not any(map(_is_figure, right[0].cells.values()))
    return has_own_labels and left[-1].number != right[-1].number


def _region(rows: list[Row], budget: Budget) -> list[Block]:
    if all(len(row.cells) == 1 for row in rows):
        return _paragraphs(rows, budget)
    start = _header_index(rows)
    return [*_paragraphs(rows[:start], budget), _table(rows[start:], budget)]


def _header_index(rows: Sequence[Row]) -> int:
    """Above the header may stand a title, and lines such as `Exported: | 2024-03-05`."""
    head = rows[: _MAX_PREAMBLE + _SAMPLE]
    widest = max(head, key=lambda row: len(row.cells)).cells
    width, left = len(widest), min(widest)
    titles = 0
    for index, (number, cells) in enumerate(head[:-1][:_MAX_PREAMBLE]):
        # Over two columns, a lone cell on the right is a header with an empty corner.
        if len(cells) == 1 and (
            width != 2 or min(cells) <= left or head[index + 1][0] > number + 1
        ):
            titles += titles == index
        elif 2 * len(cells) > width + (len(cells) > 2):
            is_sure = index < len(rows) - 1 and _could_be_header(cells)
            is_set_off = index > 0 and number > head[index - 1].number + 1
            return (
                index if is_sure and (is_set_off or _are_labelled(head[titles:index])) else titles
            )
    return titles


def _are_labelled(rows: Sequence[Row]) -> bool:
    texts = ([*row.cells.values()] for row in rows)
    return all(len(t) == 1 or t[0].endswith(":") or any(map(_is_figure, t)) for t in texts)


def _could_be_header(cells: Cells) -> bool:
    """Its only figures, if any, are years that follow each other."""
    figures = [text for text in cells.values() if _is_figure(text)]
    if len(figures) in (1, len(cells)) or not all(map(_YEAR.fullmatch, figures)):
        return False
    return all(abs(int(one) - int(other)) == 1 for one, other in pairwise(figures))


def _holds_figures(rows: Sequence[Row], column: int) -> bool:
    texts = [row.cells[column] for row in rows if column in row.cells]
    figures = sum(map(_is_figure, texts))
    return figures > 0 and 2 * figures >= len(texts)


def _is_figure(text: str) -> bool:
    return _FIGURE.fullmatch(text) is not None


def _is_placeholder(text: str) -> bool:
    """Such as `NA` or a dash, where a figure is missing."""
    letters = "".join(filter(str.isalnum, text)).lower()
    return letters in ("", "na", "nan", "null", "none", "tbd", "unknown") or text[0] == "#"


def _columns(rows: Sequence[Row]) -> set[int]:
    return set[int]().union(*[row.cells for row in rows])


def _table(rows: Sequence[Row], budget: Budget) -> Block:
    columns = sorted(_columns(rows))
    budget.spend(len(rows) * len(columns), _chars(rows))
    return markdown.table([_inline([cells.get(c, "") for c in columns]) for _, cells in rows])


def _paragraphs(rows: Sequence[Row], budget: Budget) -> list[Block]:
    budget.spend(len(rows), _chars(rows))
    texts = (" ".join([cells[column] for column in sorted(cells)]) for _, cells in rows)
    return [markdown.paragraph(text) for text in _inline(list(texts)) if text]


def _chars(rows: Sequence[Row]) -> int:
    return sum(map(len, chain.from_iterable(row.cells.values() for row in rows)))


def _inline(texts: list[str]) -> list[str]:
    """Escaped in one call, which takes a fraction of the time of one for each."""
    joined = _SEPARATOR.join(texts)
    if "".join(texts).isprintable():  # no separator, control character or line break
        return markdown.escape(joined).split(_SEPARATOR)
    if joined.count(_SEPARATOR) >= len(texts):
        joined = _SEPARATOR.join([text.replace(_SEPARATOR, "") for text in texts])
    escaped = markdown.escape(_CONTROLS.sub("", joined)).split(_SEPARATOR)
    if "\n" not in joined:
        return escaped
    lines = (filter(None, map(str.strip, text.split("\n"))) for text in escaped)
    return [markdown.LINE_BREAK.join(text) for text in lines]
