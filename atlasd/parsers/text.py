"""Plain text. Nothing in it is syntax: a line that starts with `#` is not a heading."""

import re
import textwrap

from atlasd import markdown
from atlasd.decoding import decode
from atlasd.document import Block
from atlasd.failure import ParseError, Reason
from atlasd.parsers.contract import Input, Parsed
from atlasd.rules import Rules

# A tenth of random bytes are control characters. Text may hold a few strays.
MAX_CONTROL_SHARE = 0.03
STRAY_CONTROLS = 2

_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x1B), *range(0x1C, 0x20), 0x7F])
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")
_BREAK = re.compile(r"\n\s*\n|\f")
_GAP = re.compile(r"\S(?: {3}| {0,2}\t)")


def parse(file: Input, rules: Rules) -> list[Parsed]:
    return [Parsed(convert(text_of(file.data, rules.encoding)))]


def convert(text: str) -> list[Block]:
    """A block for each run of lines. Where spaces carry meaning, it is a code block."""
    return [_block(run) for run in _runs(text) if run.strip()]


def cleaned(text: str) -> str:
    """Text from inside another format, as if it had been read from a text file."""
    if text.isprintable():
        return text
    data = _COLOUR_CODES.sub("", text).encode(errors="replace")  # JSON can hold lone surrogates
    return data.translate(None, _CONTROLS).decode().replace("\r\n", "\n").replace("\r", "\n")


def text_of(data: bytes, encoding: str) -> str:
    """The text of a file that should hold text. Raises `ParseError` where it does not."""
    return _COLOUR_CODES.sub("", without_controls(decode(data, encoding)))


def without_controls(whole: str) -> str:
    """Raises `ParseError` if they are so many that this was no text."""
    data = whole.encode(errors="surrogatepass")  # bytes are sifted five times as fast as text
    kept = data.translate(None, _CONTROLS)
    controls = len(data) - len(kept)
    if controls > STRAY_CONTROLS + MAX_CONTROL_SHARE * len(whole):
        raise ParseError(
            Reason.WRONG_FORMAT, "the content is binary, or UTF-16 without a byte order mark"
        )
    return kept.decode(errors="surrogatepass") if controls else whole


def _runs(text: str) -> list[str]:
    return _BREAK.split("\n".join([line.rstrip(" \t") for line in text.split("\n")]))


def _block(run: str) -> Block:
    run = run.strip("\n")
    flush = textwrap.dedent(run) if run[0] in " \t" else run
    if _has_layout(flush):
        return markdown.code(run)
    return markdown.paragraph(markdown.escape(flush.strip()))


def _has_layout(run: str) -> bool:
    """Whether it has an indented line, or a gap between columns."""
    if "\n " in run or "\n\t" in run:
        return True
    return ("   " in run or "\t" in run) and _GAP.search(run) is not None
