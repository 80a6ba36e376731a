"""Reads a file by what it is, where that is not what its name says."""

import posixpath
import re
from typing import NamedTuple

from atlasd.decoding import decode, searchable
from atlasd.failure import ParseError, Reason
from atlasd.parsers.contract import Input
from atlasd.parsers.registry import NOTION_NAME, Parser, choice_for, parser_for_suffix, parser_named
from atlasd.rules import Rules

_HEAD = 2048
_OFFICE_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", b"{\\rtf1")
_OFFICE_PARSERS = ("word", "slides", "sheets", "epub")
# Web applications give these names to their exports, and Word and Excel open them all the same.
# Under any other name, HTML is most likely the error page that a failed download saved.
_OFTEN_TEXT = (".doc", ".rtf", ".xls")


class _Kind(NamedTuple):
    name: str
    suffix: str | None = None  # None if no parser could read it


_SIGNATURES = {
    b"%PDF-": _Kind("a PDF", ".pdf"),
    b"\x89PNG\r\n": _Kind("a PNG image", ".png"),
    b"\xff\xd8\xff": _Kind("a JPEG image", ".jpg"),
    b"II*\0": _Kind("a TIFF image", ".tiff"),
    b"MM\0*": _Kind("a TIFF image", ".tiff"),
    b"\x1f\x8b\x08": _Kind("a gzip archive"),
}
_ANY_SIGNATURE = (*_SIGNATURES, *_OFFICE_SIGNATURES)
# Each with a word of its pattern, which is far quicker to look for, above all backwards.
_WIKI_MARKUP = (
    ("confluence", (b"wiki-content", rb"<div(?=[^<>]*main-content)[^<>]*\bwiki-content")),
    ("confluence", (b"<ac:", rb"<ac:[a-z-]+[\s/>]")),
    ("notion", (b"page-body", rb'<article(?=[^<>]*id="[0-9a-f-]{32,36}")[^<>]*class="page\b')),
)
_TEXTS = (
    (r"version https://git-lfs", _Kind("a Git LFS pointer")),
    (r"(?:[\w-]+:.*\n)*?mime-version:", _Kind("a MIME message or web archive", ".eml")),
    (r"<\?xml[\s\S]*(?:<\?mso-application|office:spreadsheet\")", _Kind("Office 2003 XML")),
    (r"<[\s\S]*<(?:!doctype html|html|head|body|table|meta|div|p|h1)[\s>]", _Kind("HTML", ".html")),
    (r"<\?xml", _Kind("XML")),
)


def reader_of(file: Input, named: Parser, rules: Rules) -> Parser:
    """`named`, unless the content belongs to another parser. Raises `ParseError` if to none."""
    if choice_for(file.path, rules):  # the rules have the last word
        return named
    suffix = posixpath.splitext(file.path)[1].lower()
    if file.data.startswith(_ANY_SIGNATURE):
        kind = _binary_kind(file.data, named)
    elif named.name in _OFFICE_PARSERS or (
        named.name == "pdf" and b"%PDF-" not in file.data[:_HEAD]
    ):
        kind = _text_kind(file.data, suffix)
    else:
        return _exporter(file, named)
    if kind is None:
        return named
    parser = parser_for_suffix(kind.suffix) if kind.suffix else None
    if parser is None:
        raise ParseError(
            Reason.WRONG_FORMAT, f"the content is {kind.name}, but the name ends in {suffix}"
        )
    return parser


def _exporter(file: Input, named: Parser) -> Parser:
    """The parser of the wiki that exported the file, else `named`."""
    notion = parser_named("notion")
    if named.name in notion.refines and NOTION_NAME.search(file.path):
        return notion
    if named.name == "html":
        data = searchable(file.data)
        for name, (word, pattern) in _WIKI_MARKUP:
            if data.rfind(word) >= 0 and re.search(pattern, data):
                return parser_named(name)
    return named


def _binary_kind(data: bytes, named: Parser) -> _Kind | None:
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            return kind
    import anydoc

    if found := anydoc.format_from_bytes(data):
        return _Kind(found.upper(), f".{found}")
    if named.name not in _OFFICE_PARSERS:
        return _Kind("an archive, or an encrypted or damaged Office file")
    return None  # the parser tells a password from damage


def _text_kind(data: bytes, suffix: str) -> _Kind | None:
    """None for what is nothing in particular: the parser reports that as damage."""
    head = decode(data[:_HEAD], "latin-1")
    if re.search(r"[\x00-\x08\x0e-\x19]", head):
        return None
    head = head.lstrip()
    for pattern, kind in _TEXTS:
        if re.match(pattern, head, re.I):
            return kind if suffix in _OFTEN_TEXT else _Kind(kind.name)
    if suffix == ".xls" and len(re.findall(r"^.*[\t;,]", head, re.M)) > 1:
        return _Kind("separated values", ".csv")
    return None
