"""What was filled in: form fields, and text typed onto the page."""

import ctypes
from typing import Any

import pypdfium2.raw as raw
from msgspec.structs import replace

from atlasd.parsers.pdf.geometry import Line, Rect, Style, Word, line_of
from atlasd.parsers.pdf.reading import native
from atlasd.parsers.pdf.reading.frame import Matrix
from atlasd.parsers.pdf.reading.native import utf16

SIZE = 10.0  # points; a field's own size is mostly "fit the box"
LETTER_WIDTH = 0.5  # font sizes
FIELD = "Field"
_PASSWORD = 1 << 13
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


def read_fields(page: Any, form: Any, matrix: Matrix) -> list[Line]:
    """Each value as a line in its field's place, so that it is read after its label."""
    handle, lines = native.handle_of(page), []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        address = native.note_at(handle, index)
        note = native.handle(address)
        try:
            if native.note_kind(note) in (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_WIDGET):
                lines += _lines(ctypes.cast(address, raw.FPDF_ANNOTATION), form, matrix)
        finally:
            native.note_close(note)
    return lines


def _lines(note: Any, form: Any, matrix: Matrix) -> list[Line]:
    words = _value(note, form).split()
    if not words or raw.FPDFAnnot_GetFlags(note) & _UNSEEN:
        return []
    place = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(note, place)
    return [_line(words, matrix.rect(place.left, place.bottom, place.right, place.top))]


def _value(note: Any, form: Any) -> str:
    if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_FREETEXT:
        return utf16(raw.FPDFAnnot_GetStringValue, note, b"Contents")
    kind = raw.FPDFAnnot_GetFormFieldType(form, note) if form else -1
    if kind < 0:  # tools that merge files often lose the list of fields, and keep their values
        is_text = utf16(raw.FPDFAnnot_GetStringValue, note, b"FT") == "Tx"
        return utf16(raw.FPDFAnnot_GetStringValue, note, b"V") if is_text else ""
    if kind in _TICKED:
        return "☐" if utf16(raw.FPDFAnnot_GetStringValue, note, b"AS") in ("", "Off") else "☒"
    if kind in _CHOSEN:
        options = range(raw.FPDFAnnot_GetOptionCount(form, note))
        chosen = [i for i in options if raw.FPDFAnnot_IsOptionSelected(form, note, i)]
        if chosen:
            return ", ".join(utf16(raw.FPDFAnnot_GetOptionLabel, form, note, i) for i in chosen)
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD:
        return ""
    if raw.FPDFAnnot_GetFormFieldFlags(form, note) & _PASSWORD:
        return ""
    return utf16(raw.FPDFAnnot_GetFormFieldValue, form, note)


def _line(texts: list[str], box: Rect) -> Line:
    letters = sum(len(text) + 1 for text in texts)
    step = min(LETTER_WIDTH * SIZE, (box.right - box.left) / letters)
    words, left = [], box.left
    for text in texts:
        words.append(Word(text, left, left + step * len(text)))
        left += step * (len(text) + 1)
    middle = min((box.top + box.bottom) / 2, box.top + SIZE)
    return replace(line_of(words, middle + 0.3 * SIZE, Style(SIZE)), tag=FIELD)
