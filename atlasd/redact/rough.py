"""Markdown without its inline markup, roughly but fast: enough to tell where to look closely."""

import re
from collections.abc import Sequence

from atlasd.redact.edits import JOINT
from atlasd.redact.reading import TAG
from atlasd.redact.spelling import masked

# A byte that the markup needs, the markup, and what the reader sees of it.
_MARKUP = [
    (b"]", re.compile(rb"\](?:\((?:[^()\n\xfe]++|\([^()\n\xfe]*+\))*+\)|\[[^\[\]\n\xfe]*\])"), b""),
    (b"<", re.compile(rb"<[bB][rR] ?/?>"), b"\r"),  # a break, but lines keep their numbers
    (b"<", TAG, b""),
    (b">", re.compile(rb"\n *>[ >]*"), b"\n"),
    (b"_", re.compile(rb"_(?:(?<![A-Za-z0-9\\_]_)_*+|(?<![\\_]_)_*+(?![A-Za-z0-9]))"), b""),
]
_BLOCK_MARKS = frozenset(b"%c" % mark for mark in b"`-*+>0123456789")
_NESTING = re.compile(rb"(?:[-*+>]|\d{1,9}[.)]) ")
_INDENT = re.compile(rb"\n[ >]++")
_ITEM_NUMBER = re.compile(rb"\n(?:[-*+] )?\d{1,9}+[.)] ")
_MARKS = b"\\*`~[]"
# An escaped mark is text. While the others are deleted, a byte that is not in UTF-8 stands in.
_STAND_INS = {b"%c" % mark: b"%c" % byte for byte, mark in enumerate(_MARKS, 0xF5)}
_ESCAPE = re.compile(rb"\\([\\*`~\[\]|])")
_ESCAPED = {**_STAND_INS, b"|": _STAND_INS[b"\\"] + b"|"}  # without its backslash, `|` ends a cell


def without_markup(blocks: Sequence[bytes]) -> bytes:
    """The blocks, joined, with their labels masked. It errs in code spans, whose marks go too."""
    text = masked(JOINT.join([_prose(b) if b[:1] in _BLOCK_MARKS else b for b in blocks])).text
    parts = _ESCAPE.split(text) if ord("\\") in text else [text]
    parts[1::2] = map(_ESCAPED.__getitem__, parts[1::2])
    text = b"".join(parts)
    for sign, markup, replacement in _MARKUP:
        if sign[0] in text:  # as bytes, it would cost `in` an exception
            text = markup.sub(replacement, text)
    # Skipping from mark to mark is quicker than one `translate`, which looks at every byte.
    for mark, stand_in in _STAND_INS.items():
        text = text.replace(mark, b"").replace(stand_in, mark)
    return text


def _prose(block: bytes) -> bytes:
    if block.startswith(b"```") and block.endswith(b"\n```"):  # a fence holds no markup
        return b""
    if _NESTING.match(block):  # an item's number would run into the digits around it
        return _ITEM_NUMBER.sub(b"\n- ", _INDENT.sub(b"\n", b"\n" + block))[1:]
    return block
