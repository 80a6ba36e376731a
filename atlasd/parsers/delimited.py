"""CSV and TSV. Values stay as typed: `007`, `NA` and `1,50` are text."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from atlasd.failure import ParseError, Reason
from atlasd.parsers import grid
from atlasd.parsers.contract import Input, Parsed
from atlasd.parsers.cycles import without_cycle_collection
from atlasd.parsers.text import text_of
from atlasd.rules import Rules

_SEPARATORS = "\t;,|"  # of two that fit equally, the one that is rarer in text comes first
_SAMPLE_CHARS = 200_000
_SAMPLE_ROWS = 200
_MAX_TITLE_LINES = 10
_MAX_VALUE_CHARS = 16_000_000
_DECLARED = re.compile(r'\s*"?sep=(.)"?[,;\t ]*\n', re.I)

csv.field_size_limit(_MAX_VALUE_CHARS)


@without_cycle_collection()
def parse(file: Input, rules: Rules) -> list[Parsed]:
    text = text_of(file.data, rules.encoding)
    if declared := _DECLARED.match(text):  # its line stays, so that lines keep their numbers
        text = "\n" * declared[0].count("\n") + text[declared.end() :]
    separator = (declared and declared[1]) or rules.office.separator or _separator(text)
    budget = grid.Budget()
    rows = []
    for number, values in enumerate(_records(text, separator)):
        cells = {column: shown for column, value in enumerate(values) if (shown := value.strip())}
        if cells:
            budget.spend(len(cells))
            rows.append(grid.Row(number, cells))
    return [Parsed(grid.to_blocks(rows, grid.Budget()))]


def _separator(text: str) -> str:
    """The one that cuts most rows into the same number of values. For one column, there is none."""
    sample = text[:_SAMPLE_CHARS]

    def fit(separator: str) -> int:
        reader = csv.reader(StringIO(sample), delimiter=separator, skipinitialspace=True)
        rows = [row for row in islice(reader, _SAMPLE_ROWS) if row]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if 2 * widths.total() < len(rows) and (widths.total() < 2 or len(rows) > _MAX_TITLE_LINES):
            return 0
        # Rows of other lengths count too: a writer may leave out the empty values at their ends.
        cut = widths.total() + max(widths.values(), default=0)
        return cut - sum(any(value.count('"') % 2 for value in row) for row in rows)

    fits = {separator: fit(separator) for separator in _SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] > 0 else _SEPARATORS[0]


def _records(text: str, separator: str) -> Iterator[list[str]]:
    """A value in quotes may span lines. A quote that is never closed must not swallow the rest."""
    lines = text.split("\n")
    at = 0
    while at < len(lines):
        reader = csv.reader(
            (lines[index] + "\n" for index in range(at, len(lines))),
            delimiter=separator,
            skipinitialspace=separator != " ",
            strict=True,
        )
        start = at
        try:
            for record in reader:
                at = start + reader.line_num
                yield record
        except csv.Error:
            yield _loose_record(lines[at], separator, at + 1)
            at += 1


def _loose_record(line: str, separator: str, number: int) -> list[str]:
    """A line that breaks the rules of quoting, such as `"Best" pizza,3`."""
    if len(line) > _MAX_VALUE_CHARS:
        detail = f"line {number} has a value of over {_MAX_VALUE_CHARS:,} characters"
        raise ParseError(Reason.TOO_COMPLEX, detail)
    if separator == "\t":  # most writers of TSV quote nothing
        return line.split(separator)
    record, *rest = csv.reader([line, ""], delimiter=separator, skipinitialspace=True)
    if not rest:
        raise ParseError(Reason.CORRUPT, f"a quote on line {number} is not closed, or not doubled")
    return record
