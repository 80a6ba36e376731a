"""Pieces of expressions for values that a line break may have cut."""

import re
from collections.abc import Iterable
from typing import Any

import re2

# Where a line was broken inside a value: a new line, or the space that joined the two.
GAP = rb"(?: ?\n[ \t]*| )"

BYTES = re2.Options()
BYTES.encoding = re2.Options.Encoding.LATIN1

_NOT_DIGITS = bytes(byte for byte in range(256) if not bytes([byte]).isdigit())
_DASHED_IP = rb"-".join([rb"(?:25[0-5]|2[0-4]\d|1?\d?\d)"] * 4)


def broken_once(shape: str) -> bytes:
    """An expression for a shape such as `000-0000`, with a line break anywhere in it or nowhere."""
    parts = [rb"\d" if character == "0" else re.escape(character.encode()) for character in shape]
    breaks = range(1, len(parts))
    forms = [[*parts[:at], rb"(?:-?%b|-)" % GAP, *parts[at:]] for at in breaks]
    # With a hyphen for the break, it could be a host name such as ip-172-31-10-20.
    return rb"(?<!\d)(?!%b\b)(?:%b)" % (_DASHED_IP, b"|".join(map(b"".join, [parts, *forms])))


def search_set(expressions: Iterable[bytes]) -> Any:
    """Its `Match` tells in one quick pass which of the expressions occur."""
    found = re2.Set.SearchSet(BYTES)
    for expression in expressions:
        found.Add(expression)
    found.Compile()
    return found


def digits_of(text: bytes) -> bytes:
    return text.translate(None, _NOT_DIGITS)
