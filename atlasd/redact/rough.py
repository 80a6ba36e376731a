"""Markdown without its inline markup, roughly but fast: enough to tell where to look closely."""

import re

from atlasd.redact.reading import TAG

# A byte that the markup needs, the markup, and what the reader sees of it.
_MARKUP = [
    (b"]", re.compile(rb"\](?:\((?:[^()\n\xfe]++|\([^()\n\xfe]*+\))*+\)|\[[^\[\]\n\xfe]*\])"), b""),
    (b"<", re.compile(rb"<[bB][rR] ?/?>"), b"\r"),  # a break, but lines keep their numbers
    (b"<", TAG, b""),
    (b"\n", re.compile(rb"\n[ >]++"), b"\n"),
    # An item's number would run into a number after it.
    (b"\n", re.compile(rb"\n(?:[-*+] )?(?:\d{1,9}+[.)] )++"), rb"\g<0>- "),
    (b"_", re.compile(rb"_(?:(?<![A-Za-z0-9\\_]_)_*+|(?<![\\_]_)_*+(?![A-Za-z0-9]))"), b""),
]
_MARKS = b"\\*`~[]"
# An escaped mark is text. While the others are deleted, a byte that is not in UTF-8 stands in.
_STAND_INS = {b"%c" % mark: b"%c" % byte for byte, mark in enumerate(_MARKS, 0xF5)}
_ESCAPE = re.compile(rb"\\([\\*`~\[\]|])")
_ESCAPED = {**_STAND_INS, b"|": _STAND_INS[b"\\"] + b"|"}  # without its backslash, `|` ends a cell


def without_markup(text: bytes) -> bytes:
    """It errs in code spans, whose marks it deletes too."""
    parts = _ESCAPE.split(text) if ord("\\") in text else [text]
    parts[1::2] = map(_ESCAPED.__getitem__, parts[1::2])
    text = b"".join([b"\n", *parts])
    for sign, markup, replacement in _MARKUP:
        if sign[0] in text:  # as bytes, it would cost `in` an exception
            text = markup.sub(replacement, text)
    # Skipping from mark to mark is quicker than one `translate`, which looks at every byte.
    for mark, stand_in in _STAND_INS.items():
        text = text.replace(mark, b"").replace(stand_in, mark)
    return text[1:]
