"""Cuts the lines that matter out of a long block, since reading Markdown exactly is slow."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from atlasd.redact.edits import Span

LONG_BYTES = 4096  # a shorter block is read whole
MARGIN_BYTES = 160  # on either side of a value, for the words that explain it

_MARKER = rb"(?:[-*+]|\d{1,9}[.)]) "
_NO_DEFINITION = rb"(?![-*+ \d.)]*+\[[^\]\n]*+\]:)"  # of a link, which any other line may use
_NO_ROW = rb"(?!.*\|)"  # of a table in plain text, whose first line is taken for its header
_TEXT = rb"[^\\`*_~\[\]<\n]"
# A line of a paragraph, without markup that another line could open or close.
_CLOSED_LINE = (
    rb"(?![ \t]*+(?:[\n#>|:=+-]|\d+[.)]\s))(?:%b++|\\.?|_(?<=[^\W_]_)(?=[^\W_])|<(?= )"
    rb"|`[^`\n]++`(?!`)|(?:\*\*\w%b*+(?<=\w)\*\*|\*\w%b*+(?<=\w)\*)(?!\*)"
    rb"|\[%b*+\]\([\w#%%&./:=?@-]*+\))++"
) % ((_TEXT,) * 4)
# The shape of a whole block, and how a line starts from which it reads the same by itself.
_TABLE = rb"(?:[^\s<`~].*\n\n)?(?P<opening>\|.*\n\|[-:| ]+\n)(?:\|.*+\n?)++", rb"\|"
_CODE = rb"(?P<opening>(```++)[^`\n]*\n)(?:(?! *\2).*+\n)*+(?P<closing>\2)", rb"(?!```)" + _NO_ROW
_LIST = rb"(?=%b)(?:(?:%b|  )%b.*+\n*+)++" % (_MARKER, _MARKER, _NO_DEFINITION), _MARKER
_QUOTE = (
    rb"(?:>[ >]*+(?!<|.*?(?:```|~~~))%b.*+\n?)++" % _NO_DEFINITION,
    rb"(?:(?<=\n>\n)|(?<=> >\n))(?:> )++\S",
)
_PARAGRAPH = rb"%b(?:\n%b)*+" % (_CLOSED_LINE, _CLOSED_LINE), _NO_ROW + rb"\S"


class Excerpt(NamedTuple):
    """Lines of a block, between the table header or fences that make them a block of its kind."""

    first: int
    end: int
    opening: bytes
    closing: bytes


class Excerpts:
    """Those around some lines of a block, and its two ends, which its neighbours may need."""

    def __init__(self, lines: list[bytes], excerpts: list[Excerpt]) -> None:
        self._lines, self._excerpts = lines, excerpts
        self.texts = [e.opening + b"\n".join(lines[e.first : e.end]) + e.closing for e in excerpts]

    def line_in_block(self, excerpt: int, line: int) -> int:
        first, _, opening, _ = self._excerpts[excerpt]
        return first + line - opening.count(b"\n")

    def put_back(self, texts: Sequence[bytes]) -> bytes:
        """The block, with these texts in place of the excerpts."""
        lines, done = [], 0
        for (first, end, opening, closing), text in zip(self._excerpts, texts, strict=True):
            lines += self._lines[done:first]
            lines.append(text.split(b"\n", opening.count(b"\n"))[-1].removesuffix(closing))
            done = end
        return b"\n".join(lines)


def excerpts_of(block: bytes, wanted: Iterable[Span]) -> Excerpts | None:
    """`wanted` has first and last lines. None if the block is as well read whole, or must be."""
    if len(block) < LONG_BYTES or b"\r" in block:
        return None
    for shape, seam in (_TABLE, _CODE, _LIST, _QUOTE, _PARAGRAPH):
        if whole := re.fullmatch(shape, block):
            return _cut(whole, re.compile(seam), wanted)
    return None


def _cut(
    whole: re.Match[bytes], seam: re.Pattern[bytes], wanted: Iterable[Span]
) -> Excerpts | None:
    frame = whole.groupdict()
    opening = frame.get("opening", b"")
    closing = b"\n" + frame["closing"] if "closing" in frame else b""
    block = whole.string
    lines = block.split(b"\n")
    starts = list(accumulate([len(line) + 1 for line in lines], initial=0))
    body = block.count(b"\n", 0, whole.end("opening")) if opening else 0
    final = len(lines) - 1
    runs: list[Span] = []
    for span in sorted([(0, body), *wanted, (final, final)]):
        first, last = (min(max(line, 0), final) for line in span)  # a key runs on into a joint
        first = max(bisect_right(starts, starts[first] - MARGIN_BYTES) - 1, 0)
        end = min(bisect_left(starts, starts[last + 1] + MARGIN_BYTES), len(lines))
        done = runs[-1][1] if runs else 0
        while first > done and not seam.match(block, starts[first]):
            first -= 1
        end = max(end, done)
        while end < len(lines) and not seam.match(block, starts[end]):
            end += 1
        runs.append((runs.pop()[0] if runs and first <= done else first, end))
    if 2 * sum(end - first for first, end in runs) > len(lines):
        return None
    return Excerpts(
        lines,
        [
            Excerpt(first, end, opening if first else b"", closing if end < len(lines) else b"")
            for first, end in runs
        ],
    )
