"""PDF files.

routing.py picks a reader for each page (reading/ for its own text, ocr/ for its picture), and each
gives the same geometry. layout/ turns that into blocks, with tables/ finding the tables.
"""

import gc
import pickle
from typing import Any

import pypdfium2
import pypdfium2.raw as raw

from atlasd.failure import ParseError, Reason
from atlasd.parsers.contract import Input, Parsed
from atlasd.parsers.cycles import without_cycle_collection
from atlasd.parsers.pdf.declared import declared_by
from atlasd.parsers.pdf.result import parsed_from
from atlasd.parsers.pdf.routing import read_pages
from atlasd.rules import Rules

MAX_PAGES = 10_000
MANY_PAGES = 400
HEADER_WITHIN = 1024  # bytes; readers allow some junk before the header
END_WITHIN = 2048


@without_cycle_collection()
def parse(file: Input, rules: Rules) -> list[Parsed]:
    parsed = _parsed(file, rules)
    if len(parsed.pages) < MANY_PAGES:
        return [parsed]
    # The blocks lie scattered among the freed geometry, and keep all of its memory in use.
    gc.collect()
    packed = pickle.dumps(parsed)
    del parsed
    gc.collect()
    return [pickle.loads(packed)]


def _parsed(file: Input, rules: Rules) -> Parsed:
    pdf = _opened(file.data)
    try:
        _check(pdf, file.data)
        sheets = read_pages(pdf, file, rules.pdf)
        declared = declared_by(pdf, file.data)
    finally:
        pdf.close()
    return parsed_from(sheets, rules.pdf, declared)


def _check(pdf: Any, data: bytes) -> None:
    if len(pdf) > MAX_PAGES:
        raise ParseError(Reason.TOO_COMPLEX, f"{len(pdf):,} pages; the limit is {MAX_PAGES:,}")
    # pdfium mends a broken index, and would show the lost pages of half a file as blank.
    was_mended = not raw.FPDF_DocumentHasValidCrossReferenceTable(pdf.raw)
    if was_mended and b"%%EOF" not in data.rstrip(b"\0")[-END_WITHIN:]:
        raise ParseError(Reason.CORRUPT, "the PDF is cut short")
    if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise ParseError(Reason.WRONG_FORMAT, "a dynamic XFA form has no pages; print it to PDF")


def _opened(data: bytes) -> Any:
    if not data:
        raise ParseError(Reason.CORRUPT, "the file has no bytes")
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        code = error.err_code
    if code == raw.FPDF_ERR_PASSWORD:
        raise ParseError(Reason.ENCRYPTED, "the PDF needs a password")
    if code == raw.FPDF_ERR_SECURITY:
        raise ParseError(Reason.ENCRYPTED, "the PDF is locked by a certificate or by DRM")
    if b"%PDF-" not in data[:HEADER_WITHIN]:
        raise ParseError(Reason.WRONG_FORMAT, "the file does not begin like a PDF")
    raise ParseError(Reason.CORRUPT, "the PDF is damaged or cut short")
