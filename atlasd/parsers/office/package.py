"""The ZIP of XML parts that OOXML, OpenDocument and EPUB files are, read within limits."""

import posixpath
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import SEEK_END, BytesIO
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from atlasd.failure import ParseError, Reason

MAX_ENTRIES = 100_000
MAX_EXPANDED_BYTES = 1 << 30  # of all that is not a picture or other media
MAX_TREE_BYTES = 128 << 20  # of a part that is held whole, as opposed to streamed
MAX_TREE_TAGS = 4_000_000
MAX_DEPTH = 256  # libxml2's own limit
MAX_STYLE_CHAIN = 20  # of styles that inherit from each other, which may be a loop

Element = etree._Element

_MARKUP = (".xml", ".rels", "mimetype")
_CHUNK = 1 << 22
_ENTRY_HEADER = struct.Struct("<26xHH")  # ends with the lengths of the two fields that follow it
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, struct.error),
    *(EOFError, OSError, OverflowError, RuntimeError, ValueError),
)


class Link(NamedTuple):
    """An OOXML relationship to another part."""

    kind: str  # the last word of its type, which strict and transitional files share
    part: str


class Package:
    def __init__(self, data: bytes) -> None:
        self._data = data
        with _reading("the archive"):
            self._archive = zipfile.ZipFile(BytesIO(data))
        entries = self._archive.infolist()
        if len(entries) > MAX_ENTRIES:
            raise ParseError(Reason.TOO_COMPLEX, f"the archive has over {MAX_ENTRIES:,} entries")
        if any(entry.header_offset < 0 for entry in entries):
            raise ParseError(Reason.CORRUPT, "the archive is damaged or cut short")
        if any(entry.flag_bits & 1 for entry in entries):
            raise ParseError(Reason.ENCRYPTED, "the archive needs a password")
        # The formats allow no other, and `zipfile` unpacks the others without a bound.
        if {entry.compress_type for entry in entries} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise ParseError(Reason.CORRUPT, "the archive is packed by a method other than Deflate")
        self._entries = {entry.filename.lower(): entry for entry in entries if entry.filename}
        self._links: dict[str, dict[str, Link]] = {}
        self._intact: set[str] = set()
        self._budget = MAX_EXPANDED_BYTES

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def size(self, name: str) -> int:
        return self._entry(name).file_size

    def read(self, name: str) -> bytes:
        if self.size(name) > MAX_TREE_BYTES:
            raise ParseError(Reason.TOO_COMPLEX, f"{name} expands past {MAX_TREE_BYTES >> 20} MB")
        with _reading(name):
            data = self._unpacked(self._charged(name))
        if len(data) > MAX_TREE_TAGS and data.count(b"<") > MAX_TREE_TAGS:
            raise ParseError(Reason.TOO_COMPLEX, f"{name} has over {MAX_TREE_TAGS:,} XML tags")
        self._intact.add(name)
        return data

    def tree(self, name: str) -> Element:
        return parse_xml(self.read(name), name)

    def stream(self, name: str, *tags: str) -> Iterator[Element]:
        """Each of these elements once it is complete. It is freed when the next is asked for."""
        with _reading(name), self._archive.open(self._charged(name)) as part:
            for _, element in etree.iterparse(
                part, tag=tags, resolve_entities=False, remove_comments=True, remove_pis=True
            ):
                yield element
                element.clear()
                parent = element.getparent()
                while parent is not None and element.getprevious() is not None:
                    del parent[0]

    def count(self, name: str, needle: bytes) -> int:
        """About how often `needle` occurs, far sooner than parsing would tell."""
        self._check_budget(name)
        with _reading(name), self._archive.open(self._entry(name)) as part:
            return sum(chunk.count(needle) for chunk in iter(lambda: part.read(_CHUNK), b""))

    def links(self, name: str = "") -> Mapping[str, Link]:
        """The relationships of an OOXML part by id; without a name, those of the package."""
        if name not in self._links:
            self._links[name] = self._read_links(name)
        return self._links[name]

    def _read_links(self, name: str) -> dict[str, Link]:
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        return {
            link.get("Id", ""): Link(
                link.get("Type", "").rpartition("/")[2], beside(name, link.get("Target", ""))
            )
            for link in (self.tree(listing) if listing in self else ())
            if link.get("TargetMode") != "External"
        }

    def main_part(self, usual: str) -> str:
        return linked(self.links(), "officeDocument") or usual

    def edited(self, parts: Mapping[str, Element | bytes]) -> bytes:
        """The file with these parts replaced and without its media. Nothing is packed again."""
        replaced = {self._entry(name).filename: part for name, part in parts.items()}
        kept = [
            entry
            for entry in self._archive.filelist
            if entry.filename not in replaced and entry.filename.lower().endswith(_MARKUP)
        ]
        for entry in kept:  # anydoc passes over a damaged chart or note without a word
            if entry.filename not in self._intact:
                self.read(entry.filename)
        file = BytesIO(self._data)
        file.seek(0, SEEK_END)
        with zipfile.ZipFile(file, "w") as archive:  # "a" would read the directory again
            archive.filelist = kept
            for name, part in replaced.items():
                data = part if isinstance(part, bytes) else etree.tostring(part, encoding="utf-8")
                archive.writestr(name, data)
        return file.getvalue()

    def _unpacked(self, entry: zipfile.ZipInfo) -> bytes:
        if entry.compress_type != zipfile.ZIP_DEFLATED:
            with self._archive.open(entry) as part:
                return part.read(entry.file_size)
        # For the hundreds of small parts in a deck or a book, `zipfile` takes twice as long.
        start = entry.header_offset + _ENTRY_HEADER.size
        start += sum(_ENTRY_HEADER.unpack_from(self._data, entry.header_offset))
        packed = memoryview(self._data)[start : start + entry.compress_size]
        data = zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, entry.file_size + 1)
        if len(data) != entry.file_size or zlib.crc32(data) != entry.CRC:
            raise zipfile.BadZipFile
        return data

    def _entry(self, name: str) -> zipfile.ZipInfo:
        if (entry := self._entries.get(name.lower())) is None:
            raise ParseError(Reason.CORRUPT, f"its part {name} is missing")
        return entry

    def _charged(self, name: str) -> zipfile.ZipInfo:
        # Charged at each reading: a small file can name one large part a thousand times.
        self._check_budget(name)
        self._budget -= self.size(name)
        return self._entry(name)

    def _check_budget(self, name: str) -> None:
        if self.size(name) > self._budget:
            detail = f"the archive expands past {MAX_EXPANDED_BYTES >> 20:,} MB"
            raise ParseError(Reason.TOO_COMPLEX, detail)


def parse_xml(data: bytes, name: str, lenient: bool = False) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False, remove_comments=True, remove_pis=True, recover=lenient
    )
    with _reading(name):
        root: Element | None = etree.fromstring(data, parser)
    for error in parser.error_log.filter_from_fatals():  # leniency must not cut a document short
        _refuse_if_past_limits(name, error.message)
    if root is None:
        raise ParseError(Reason.CORRUPT, f"{name} is not XML")
    return root


def beside(name: str, reference: str) -> str:
    """The part that `reference` stands for inside the part `name`."""
    path = unquote(reference)
    return posixpath.normpath(path if path[:1] == "/" else f"/{name}/../{path}").lstrip("/")


def linked(links: Mapping[str, Link], kind: str) -> str:
    """The first part of that kind, or an empty name, which no package holds."""
    return next((link.part for link in links.values() if link.kind == kind), "")


def link_id(element: Element) -> str:
    """Its `r:id`, in whichever namespace the file spells it."""
    return next((value for name, value in element.items() if name.endswith("}id")), "")


def namespace(element: Element) -> str:
    """With its braces, ready to stand before a name."""
    tag = str(element.tag)
    return tag[: tag.find("}") + 1]


def is_true(value: str | None) -> bool:
    return value in ("1", "true", "on")


def remove(element: Element) -> None:
    """Takes it out, but not the text that follows it."""
    parent, before = element.getparent(), element.getprevious()
    if parent is None:
        return
    if element.tail and before is not None:
        before.tail = (before.tail or "") + element.tail
    elif element.tail:
        parent.text = (parent.text or "") + element.tail
    parent.remove(element)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        _refuse_if_past_limits(name, error.msg or "")
        raise ParseError(Reason.CORRUPT, f"{name} is not well-formed XML") from None
    except _DAMAGE:
        raise ParseError(Reason.CORRUPT, f"{name} is damaged or cut short") from None


def _refuse_if_past_limits(name: str, message: str) -> None:
    if "Excessive depth" in message:
        raise ParseError(Reason.TOO_COMPLEX, f"{name} is nested over {MAX_DEPTH} levels deep")
    if "XML_PARSE_HUGE" in message or "amplification" in message:
        raise ParseError(Reason.TOO_COMPLEX, f"a value in {name} expands past 10 MB")
