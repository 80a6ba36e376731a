"""From bytes to a tree of MIME parts.

The library reads every line of every attachment in Python. So a well-formed message is cut at its
boundaries here, and the library gets the headers, and any part that is odd.
"""

import re
from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32

MAX_HEADER_CHARS = 50_000  # the library needs quadratic time for some
_EMPTY_LINE = re.compile(rb"\n\r?\n")
_PADDED_SOFT_BREAK = re.compile(rb"=[ \t]++(?=\r?\n)")
_AFTER_BOUNDARY = re.compile(rb"[ \t]*\r?\n(?=[\w-]+:)")  # and before a part's first header
_AFTER_LAST_BOUNDARY = re.compile(rb"--[ \t]*(?:\r?\n|\Z)")


class _Raw(Compat32):
    """Headers as written. The modern policy is ten times slower, and raises on odd addresses."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value[:MAX_HEADER_CHARS].rstrip()


_PARSER = BytesParser(policy=_Raw())


def read_message(data: bytes) -> Message:
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    if gap := _EMPTY_LINE.search(data):
        message = _PARSER.parsebytes(data[: gap.end()], headersonly=True)
        kind = message.get_content_type()
        if not (message.get_payload() or kind.startswith("message/") or kind == "multipart/digest"):
            if not kind.startswith("multipart/"):
                message.set_payload(_body(message, data[gap.end() :]))
                return message
            if parts := _parts(data[gap.end() - 1 :], message.get_boundary("")):
                message.set_payload([read_message(part) for part in parts])
                return message
    return _PARSER.parsebytes(data)


def _body(part: Message, data: bytes) -> str:
    if part.get("Content-Transfer-Encoding", "").lower() == "quoted-printable":
        data = _PADDED_SOFT_BREAK.sub(b"=", data)  # gateways add spaces, which RFC 2045 allows
    return data.decode("ascii", "surrogateescape")


def _parts(body: bytes, boundary: str) -> list[bytes]:
    """Empty unless each boundary is a line of its own, and the last one closes the parts."""
    pieces = body.split(b"\n--" + boundary.encode(errors="replace"))[1:]
    if not (boundary and pieces and _AFTER_LAST_BOUNDARY.match(pieces.pop())):
        return []
    starts = [line.end() for piece in pieces if (line := _AFTER_BOUNDARY.match(piece))]
    if len(starts) < len(pieces):
        return []
    return [piece[start:].removesuffix(b"\r") for piece, start in zip(pieces, starts, strict=True)]
