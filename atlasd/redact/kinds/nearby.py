"""What stands around a candidate: the words that decide when its shape cannot."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import Any

from atlasd.redact.edits import BORDER
from atlasd.redact.kinds.shapes import search_set

REACH = 80  # bytes before a value in which a word counts
MAX_ROW_BYTES = 4096
LABEL_MARKS = rb"[ :=#|\"']*+"

_TABLE = re.compile(rb"^([^|\n]*+\|.*+)(?:\n[^|\n]*+\|.*+)++", re.M)
_CELL_BORDER = re.compile(rb"(?<!\\)\|")
_INNER_CAPITAL = re.compile(rb"[A-Z](?<=[a-z].)")
# A letter or digit, a decimal point, or a group of a UUID or hardware address.
_GLUED_BEFORE = re.compile(rb"(?:[A-Za-z0-9]|\d[._]|\b(?=[a-fA-F]{0,3}\d)[0-9a-fA-F]{2,4}-)\Z")
_GLUED_AFTER = re.compile(rb"[A-Za-z0-9]|[._-]\d|:\d\d")


class Page:
    """A text that is being scanned."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        self.answers: dict[tuple[Cue, int], bool] = {}  # one start is tried with several ends
        self._before: dict[int, bytes] = {}  # and with several cues

    def stands_alone(self, start: int, end: int) -> bool:
        """Whether a number is more than a piece of a word, a hash or a longer number."""
        before = self.text[max(start - 6, 0) : start]
        is_escape = before.endswith((b"\\n", b"\\t"))
        return not (
            _GLUED_AFTER.match(self.text, end) or (_GLUED_BEFORE.search(before) and not is_escape)
        )

    def before(self, start: int) -> bytes:
        """The words that lead up to `start`, in lower case, from this string and the one before."""
        if start not in self._before:
            strings = self.text[max(start - REACH, 0) : start].split(BORDER)
            self._before[start] = _words(b"".join(strings[-2:]))
        return self._before[start]

    def header(self, start: int) -> bytes:
        """The words at the top of the table column in which `start` lies."""
        earliest = max(start - MAX_ROW_BYTES, 0)
        line = self.text.rfind(b"\n", earliest, start) + 1
        if not line or self.text.find(b"|", line, start + REACH) < 0:
            return b""
        index = bisect_right(self._tables, line, key=lambda table: table[0])
        if not index or self._tables[index - 1][1] < start:
            return b""
        cells = self._tables[index - 1][2]
        if cells[0] == b"" and self.text[line] != ord("|"):
            return b""  # the line began inside a cell
        column = self.text.count(b"|", line, start) - self.text.count(b"\\|", line, start)
        return cells[column] if column < len(cells) else b""

    @cached_property
    def _tables(self) -> list[tuple[int, int, list[bytes]]]:
        """The start and end of each table's body, and its header cells."""
        return [
            (table.end(1), table.end(), [_words(c[-REACH:]) for c in _CELL_BORDER.split(table[1])])
            for table in _TABLE.finditer(self.text)
        ]


class Cue:
    """Words that announce a value: before it, or at the top of its column.

    `between` is an expression for what may stand between the word and the value.
    """

    def __init__(self, words: str, between: bytes) -> None:
        self.words = words
        self._word = rb"(?<![a-z])(?<![\xc3-\xd3].)(?:%b)s?(?![a-z\xc3-\xd3])" % words.encode()
        self._lead = self._word + between + rb"\Z"

    def announces(self, page: Page, start: int) -> bool:
        if (self, start) not in page.answers:
            found = self._finds(self._lead, page.before(start))
            page.answers[self, start] = found or self._finds(self._word, page.header(start))
        return page.answers[self, start]

    def _finds(self, expression: bytes, text: bytes) -> bool:
        return bool(text and self._anywhere.Match(text) and re.search(expression, text))

    @cached_property
    def _anywhere(self) -> Any:
        """Most numbers have none of the words near them, and this says so far sooner."""
        return search_set([rb"(?:^|[^a-z])(?:%b)s?(?:[^a-z]|$)" % self.words.encode()])


def up_to_words(count: int) -> bytes:
    return rb"(?:[^a-z]++[a-z]++){0,%d}[^a-z]*+" % count


def _words(text: bytes) -> bytes:
    spaced = _INNER_CAPITAL.sub(lambda capital: b" " + capital[0], text).replace(b"_", b" ")
    return spaced.decode(errors="replace").lower().encode()


# These name a number that is nobody's personal data, though it may have the shape by chance.
CATALOGUE_NUMBER = Cue(
    "isbn|issn|ean|gtin|upc|imei|sku|doi|serial|version|build|revision"
    "|(?:order|serial|part|invoice|tracking|model) ?(?:no\\.?|number|id|#)",
    between=LABEL_MARKS,
)
QUANTITY = Cue(
    "id|uid|oid|timestamp|epoch|seed|hash|checksum|crc|inode|offset|size|byte|count|total|order",
    between=LABEL_MARKS,
)
