"""E-mail (.eml): one message, with the messages that it forwards as quotes."""

import re
from collections.abc import Iterator, Sequence
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import collapse_rfc2231_value, parsedate_to_datetime
from itertools import groupby

from atlasd import markdown
from atlasd.decoding import decode, searchable
from atlasd.document import Block
from atlasd.failure import ParseError, Reason
from atlasd.parsers import text
from atlasd.parsers.contract import Input, Parsed
from atlasd.parsers.exports.mime import read_message
from atlasd.parsers.exports.titling import under_title
from atlasd.parsers.html import convert_fragment
from atlasd.rules import Rules

MAX_QUOTE_DEPTH = 10  # deeper quotes are written at this depth
_PEOPLE = ("From", "To", "Cc")  # never Bcc, which the other readers were not meant to see
_SIGNS_OF_MAIL = ("From", "Subject", "Date", "Received", "MIME-Version")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_MESSAGES = ("message/rfc822", "message/global")
_QUOTE_SIGNS = re.compile(r"(?:> ?)*")
_ENCODED_WORDS = re.compile(r"(?:(?:(?<=\?=) )?=\?[\w.*-]+\?[bq]\?[ ->@-~]*\?=)+", re.I | re.A)
_CID = re.compile(r":(?<=[cC][iI][dD]:)")  # quick to look for, by its colon
_EMBEDDED = re.compile(r"""\bsrc=["']?cid:[^\s"'>]*["']?""", re.I)  # an address that leads nowhere


def parse(file: Input, rules: Rules) -> list[Parsed]:
    data = searchable(file.data).removeprefix(b"\xef\xbb\xbf").lstrip()
    message = read_message(data)
    if data and not any(name in message for name in _SIGNS_OF_MAIL):
        raise ParseError(Reason.WRONG_FORMAT, "not an e-mail: it has no From, Subject or Date")
    reader = _Reader(rules.encoding, file.url)
    blocks = list(reader.body(message))
    if "From" not in message and message.get_content_type() == "multipart/related":
        return [Parsed(blocks, updated_at=_date(message))]  # a saved web page
    subject = reader.header(message, "Subject")
    metadata = {name.lower(): reader.header(message, name) for name in _PEOPLE}
    metadata["attachments"] = ", ".join(reader.attachments)
    return [
        Parsed(
            under_title(subject, [*reader.envelope(message, (*_PEOPLE, "Date")), *blocks]),
            {name: value for name, value in metadata.items() if value},
            title=subject or None,
            updated_at=_date(message),
        )
    ]


class _Reader:
    def __init__(self, encoding: str, url: str | None) -> None:
        self._encoding, self._url = encoding, url
        self.attachments: list[str] = []

    def header(self, message: Message, name: str) -> str:
        return self._words(message.get(name, ""))

    def envelope(self, message: Message, names: Sequence[str]) -> list[Block]:
        lines = [f"{name}: {value}" for name in names if (value := self.header(message, name))]
        inline = markdown.LINE_BREAK.join(map(markdown.escape, lines))
        return [markdown.paragraph(inline)] if lines else []

    def body(self, part: Message) -> Iterator[Block]:
        kind = part.get_content_type()
        payload = part.get_payload() if part.is_multipart() else []
        inner = [p for p in payload if isinstance(p, Message)]
        if kind in _ENCRYPTED:
            raise ParseError(Reason.ENCRYPTED, "the message is sealed with S/MIME or PGP")
        if kind.startswith("multipart/") and (not inner or _is_cut_off(part)):
            raise ParseError(Reason.CORRUPT, "the message is cut off, or its boundary is wrong")
        if kind in _MESSAGES and inner:
            head = self.envelope(inner[0], ("Subject", *_PEOPLE, "Date"))
            if blocks := [*head, *self.body(inner[0])]:
                yield markdown.quote(blocks)
        elif kind == "multipart/alternative":  # the richest comes last
            yield from next(filter(None, (list(self.body(p)) for p in reversed(inner))), [])
        elif kind.startswith("multipart/"):
            for each in inner[:1] if kind == "multipart/signed" else inner:
                yield from self.body(each)
        elif kind in ("text/plain", "text/html") and not _is_attached(part):
            yield from self._text(part)
        elif (name := part.get_filename()) and (_is_attached(part) or "Content-ID" not in part):
            self.attachments.append(self._words(name))

    def _text(self, part: Message) -> list[Block]:
        data = part.get_payload(decode=True)
        content = self._decoded(data, part.get_content_charset()) if isinstance(data, bytes) else ""
        if part.get_content_subtype() == "html":
            markup = _EMBEDDED.sub("", content) if _CID.search(content) else content
            return convert_fragment(markup, self._url)
        lines = [_depth_and_text(line) for line in text.cleaned(content).split("\n")]
        if _parameter(part, "format") == "flowed":
            lines = list(_unflowed(lines, drop_space=_parameter(part, "delsp") == "yes"))
        return _quoted(lines, 0)

    def _words(self, header: str) -> str:
        written = decode(header.encode(errors="surrogateescape"), self._encoding)
        line = " ".join(written.split())
        return " ".join(_ENCODED_WORDS.sub(self._decoded_words, line).split())

    def _decoded_words(self, words: re.Match[str]) -> str:
        try:
            return "".join(self._decoded(*word) for word in decode_header(words[0]))
        except HeaderParseError:
            return words[0]

    def _decoded(self, data: bytes, charset: str | None) -> str:
        try:
            if charset and (data.isascii() or charset.startswith("utf-16")):  # ISO-2022-JP is ASCII
                data = data.decode(charset, "replace").encode(errors="replace")
        except (LookupError, ValueError):
            charset = None
        is_western = charset in (None, "us-ascii", "utf-8", "iso-8859-1")  # as mailers mislabel
        return decode(data, self._encoding if is_western or not charset else charset)


def _is_attached(part: Message) -> bool:
    return part.get_content_disposition() == "attachment"


def _is_cut_off(part: Message) -> bool:
    return any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in part.defects)


def _parameter(part: Message, name: str) -> str:
    return collapse_rfc2231_value(part.get_param(name, "")).lower()


def _date(message: Message) -> str | None:
    try:
        return parsedate_to_datetime(message.get("Date", "")).isoformat()
    except (ValueError, OverflowError):
        return message.get("Date")


def _depth_and_text(line: str) -> tuple[int, str]:
    signs = _QUOTE_SIGNS.findall(line, endpos=4 * MAX_QUOTE_DEPTH)[0] if line[:1] == ">" else ""
    return min(signs.count(">"), MAX_QUOTE_DEPTH), line[len(signs) :]


def _unflowed(lines: Sequence[tuple[int, str]], drop_space: bool) -> Iterator[tuple[int, str]]:
    """RFC 3676: a line that ends in a space goes on in the next."""
    for depth, run in groupby(lines, key=lambda line: line[0]):
        pieces = []
        for _, line in run:
            line = line if depth else line.removeprefix(" ")
            goes_on = line.endswith(" ") and line != "-- "
            pieces.append(line[:-1] if goes_on and drop_space else line)
            if not goes_on:
                yield depth, "".join(pieces)
                pieces = []
        if pieces:
            yield depth, "".join(pieces)


def _quoted(lines: Sequence[tuple[int, str]], depth: int) -> list[Block]:
    blocks = []
    for deeper, run in groupby(lines, key=lambda line: line[0] > depth):
        if not deeper:
            blocks += text.convert("\n".join(line for _, line in run))
        elif inner := _quoted(list(run), depth + 1):
            blocks.append(markdown.quote(inner))
    return blocks
