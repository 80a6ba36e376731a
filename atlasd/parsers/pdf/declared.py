"""What a file says about itself: title, date, page labels and outline."""

import ctypes
import io
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from types import MappingProxyType
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from atlasd.parsers.pdf.reading.native import utf16
from atlasd.parsers.pdf.reading.second import lenient_pypdf
from atlasd.parsers.titles import given_title

MAX_BOOKMARKS = 100_000
_DATE = re.compile(
    r"(?:D:)?(\d{8})(?:(\d{4}(?:\d\d)?)(?:(Z)|([-+]\d\d)'?(\d\d)?)?)?",
)


class Bookmark(NamedTuple):
    title: str
    level: int  # from 1
    page: int  # from 1


class Declared(NamedTuple):
    title: str | None = None
    updated_at: str | None = None
    labels: Mapping[int, str] = MappingProxyType({})  # by page index
    outline: Sequence[Bookmark] = ()


def declared_by(pdf: Any, data: bytes) -> Declared:
    def info(key: bytes) -> str:
        return utf16(raw.FPDF_GetMetaText, pdf.raw, key)

    title, date = info(b"Title"), _iso(info(b"ModDate")) or _iso(info(b"CreationDate"))
    if (not title and b"<dc:title>" in data) or (not date and b"xmp:CreateDate" in data):
        own_title, own_date = _from_xmp(data)
        title, date = title or own_title, date or own_date
    labels = ((i, utf16(raw.FPDF_GetPageLabel, pdf.raw, i)) for i in range(len(pdf)))
    return Declared(
        title=given_title(title.replace("\0", "")),
        updated_at=date,
        labels={index: label for index, label in labels if label},
        outline=_outline(pdf.raw, len(pdf)),
    )


def _from_xmp(data: bytes) -> tuple[str, str | None]:
    """PDF 2.0 keeps title and dates only there, and pdfium does not read it."""
    with lenient_pypdf() as pypdf:
        if xmp := pypdf.PdfReader(io.BytesIO(data)).xmp_metadata:
            date = xmp.xmp_modify_date or xmp.xmp_create_date
            title = next(iter((xmp.dc_title or {}).values()), "")
            return title, date and date.replace(tzinfo=UTC).isoformat(timespec="seconds")
    return "", None


def _iso(date: str) -> str | None:
    match = _DATE.match(date)
    if not match:
        return date if re.match(r"\d{4}-\d\d-\d\d", date) else None
    day, time, utc, hours, minutes = match.groups("")
    try:
        moment = datetime.fromisoformat(f"{day}T{time or '00'}{utc}{hours}{minutes}")
    except ValueError:
        return None
    return (moment if time else moment.date()).isoformat()


def _outline(document: Any, pages: int) -> list[Bookmark]:
    first = raw.FPDFBookmark_GetFirstChild(document, None)
    # pdfium searches the whole page tree for each target that is not a page it has met.
    for index in range(pages if first else 0):
        raw.FPDF_GetPageSizeByIndexF(document, index, raw.FS_SIZEF())
    bookmarks: list[Bookmark] = []
    seen: set[int] = set()  # a damaged outline may run in a circle
    waiting = [(first, 1)]
    while waiting and len(seen) < MAX_BOOKMARKS:
        mark, level = waiting.pop()
        if not mark or (address := ctypes.addressof(mark.contents)) in seen:
            continue
        seen.add(address)
        target = raw.FPDFBookmark_GetDest(document, mark)
        index = raw.FPDFDest_GetDestPageIndex(document, target) if target else -1
        if index >= 0:
            bookmarks.append(Bookmark(utf16(raw.FPDFBookmark_GetTitle, mark), level, index + 1))
        waiting.append((raw.FPDFBookmark_GetNextSibling(document, mark), level))
        waiting.append((raw.FPDFBookmark_GetFirstChild(document, mark), level + 1))
    return bookmarks
