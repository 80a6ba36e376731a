"""Chooses a reader for each page, by how far its text can be trusted."""

from contextlib import closing, nullcontext
from typing import Any

import pypdfium2

from atlasd.failure import ParseError, Reason
from atlasd.parsers.contract import Input
from atlasd.parsers.pdf.confidence import judge
from atlasd.parsers.pdf.reading import PageReader
from atlasd.parsers.pdf.reading.second import mended, read_anew, with_tex_ligatures, without_damage
from atlasd.parsers.pdf.sheet import Sheet
from atlasd.rules.pdf import PdfRules

PAGES_AT_ONCE = 400
MAX_OPENINGS = 4  # each reads the whole index again
_UNOPENED = Sheet((), "pdfium", "garbled")


def read_pages(pdf: Any, file: Input, rules: PdfRules) -> list[Sheet]:
    """Every page of an open `pypdfium2.PdfDocument`."""
    sheets: list[Sheet] = []
    step = max(PAGES_AT_ONCE, len(pdf) // MAX_OPENINGS + 1)
    for start in range(0, len(pdf), step):
        indices = range(start, min(start + step, len(pdf)))
        # pdfium keeps all that it has parsed until the document is closed.
        is_all = len(indices) == len(pdf)
        with nullcontext(pdf) if is_all else closing(pypdfium2.PdfDocument(file.data)) as own:
            reader = PageReader(own)
            sheets += [_from_text(own, index, reader) for index in indices]
    if all(sheet is _UNOPENED for sheet in sheets):
        raise ParseError(Reason.CORRUPT, "none of the PDF's pages can be opened")
    if not any(sheet.problem for sheet in sheets):
        return sheets
    from atlasd.parsers.pdf.ocr import raster, reread

    return reread(sheets, lambda index: raster.rendered(pdf, index), file, rules)


def _from_text(pdf: Any, index: int, reader: PageReader) -> Sheet:
    reading = reader.read(index)
    if reading is None:
        return _UNOPENED
    page, name = reading.page, "pdfium"
    if better := mended(pdf, index, page):
        page, name = better, "pypdf"
    if reading.unmapped:
        page = with_tex_ligatures(page)
    problem, usable = judge(page, reading.unmapped)
    if problem == "garbled" and not usable:
        theirs = read_anew(pdf, index, page)
        second = Sheet(without_damage(theirs), "pypdf")
        if 2 * second.chars > Sheet(page, name).chars and not judge(theirs, unmapped=True).problem:
            return second
    elif problem == "image_only" and not page.lines and reader.is_blank(index):
        return Sheet(page._replace(pictures=()), name)
    return Sheet(without_damage(page) if usable else (), name, problem)
