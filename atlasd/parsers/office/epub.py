"""EPUB books. Their chapters are HTML, and are read as one page so that notes find their marks."""

import html
import re

from lxml import etree

from atlasd.failure import ParseError, Reason
from atlasd.parsers.contract import Input, Parsed
from atlasd.parsers.html import convert_fragment
from atlasd.parsers.office.opening import open_container
from atlasd.parsers.office.package import Element, Package, beside, parse_xml
from atlasd.parsers.office.properties import Properties
from atlasd.rules import Rules

_ENCRYPTION = "META-INF/encryption.xml"
_ROLE = "{http://www.idpf.org/2007/ops}type"
_NOTE_ROLES = frozenset(["footnote", "endnote", "rearnote"])
_HTML_ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)[A-Za-z]\w{1,31};")
_XHTML = re.compile(rb'(<html\b[^<>]*?)\sxmlns="http://www.w3.org/1999/xhtml"')
_ABSOLUTE = re.compile(r"[A-Za-z][\w+.-]*:")


def parse(file: Input, rules: Rules) -> list[Parsed]:
    package = open_container(file.data)
    if not isinstance(package, Package):
        raise ParseError(Reason.WRONG_FORMAT, "the content is a binary Office file, not an EPUB")
    root = package.tree("META-INF/container.xml").find(".//{*}rootfile")
    if root is None:
        raise ParseError(Reason.CORRUPT, "the book names no list of its contents")
    listing = root.get("full-path", "")
    book = package.tree(listing)
    parts = {item.get("id"): beside(listing, item.get("href", "")) for item in book.iter("{*}item")}
    order = (parts.get(entry.get("idref")) for entry in book.iter("{*}itemref"))
    chapters = {name: number for number, name in enumerate(dict.fromkeys(order)) if name}
    if _ENCRYPTION in package:  # free books list their fonts there
        locked = package.tree(_ENCRYPTION).iter("{*}CipherReference")
        if any(beside("", entry.get("URI", "")) in chapters for entry in locked):
            raise ParseError(Reason.ENCRYPTED, "the book is protected by DRM")
    page = "".join(_chapter(package, name, chapters) for name in chapters)
    modified = book.findtext(".//{*}meta[@property='dcterms:modified']")
    declared = Properties(book.findtext(".//{*}title"), book.findtext(".//{*}date"), modified)
    return declared.of(convert_fragment(page))


def _chapter(package: Package, name: str, chapters: dict[str, int]) -> str:
    data = _HTML_ENTITY.sub(_numbered, package.read(name))
    data = _XHTML.sub(rb"\1", data, count=1)  # spares renaming every element
    body = parse_xml(data, name, lenient=True).find("{*}body")
    if body is None:  # a picture may stand for a page
        return ""
    etree.strip_elements(body, "{*}script", "{*}style", with_tail=False)
    for element in list(body.iter(etree.Element)):
        if ":" in (tag := str(element.tag)) or "}" in tag:
            element.tag = tag.rpartition("}")[2].rpartition(":")[2] or "span"
        for attribute, value in element.items():
            if attribute == "id" and value:
                element.set("id", f"{chapters[name]}-{value}")
            elif attribute == "src" and not _ABSOLUTE.match(value):
                element.set("src", "")
            elif attribute == "href" and not _ABSOLUTE.match(value):
                path, _, fragment = value.partition("#")
                chapter = chapters.get(beside(name, path) if path else name)
                element.set("href", f"#{chapter}-{fragment}")
            elif attribute == _ROLE and not _NOTE_ROLES.isdisjoint(value.split()):
                _as_footnote(element)
    body.tag = "section"
    return etree.tostring(body, method="html", encoding="unicode", with_tail=False)


def _numbered(entity: re.Match[bytes]) -> bytes:
    """XML knows no `&nbsp;` without the definitions, which are never fetched."""
    return "".join(f"&#{ord(c)};" for c in html.unescape(entity[0].decode())).encode()


def _as_footnote(note: Element) -> None:
    """In the shape that the HTML parser knows notes by."""
    holder = etree.Element("ul", {"class": "footnotes"})
    note.addprevious(holder)
    note.tag = "li"
    note.attrib.pop("hidden", None)
    holder.tail, note.tail = note.tail, None
    holder.append(note)
