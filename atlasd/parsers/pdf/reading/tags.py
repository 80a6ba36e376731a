"""The structure tags that layout cannot do as well without: headings, artifacts, figures, cells."""

import ctypes
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from atlasd.parsers.pdf.geometry import CellTag
from atlasd.parsers.pdf.reading import native
from atlasd.parsers.pdf.reading.native import Handle

MAX_ELEMENTS = 20_000  # on one page
_HEADING = re.compile(r"H[1-6]?|Title")
_HOLDS_NO_HEADING = frozenset(["P", "L", "Table", "Code", "TOC", "Span", "Link", "Note"])
_name = ctypes.create_string_buffer(64)
_NAME_SIZE = ctypes.c_ulong(len(_name))


class Tags(NamedTuple):
    """By the id of the marked content."""

    headings: dict[int, str]
    alts: dict[int, str]
    cells: dict[int, str]

    def of(self, address: int) -> str:
        """The tag of a text object."""
        item = native.handle(address)
        content = native.object_content_id(item)
        if content < 0:
            return _artifact(item) if native.object_marks(item) else ""
        return self.headings.get(content) or self.cells.get(content, "")


def read_tags(page: Any, with_figures: bool) -> Tags:
    tags = Tags({}, {}, {})
    tree = raw.FPDF_StructTree_GetForPage(page)
    if not tree:
        return tags
    try:
        root = native.handle_of(tree)
        waiting = [
            native.tree_child(root, i) for i in range(raw.FPDF_StructTree_CountChildren(tree))
        ]
        for _ in range(MAX_ELEMENTS):
            if not waiting:
                break
            if address := waiting.pop():
                waiting += _visit(address, tags, with_figures)
    finally:
        raw.FPDF_StructTree_Close(tree)
    return tags


def _visit(address: int, tags: Tags, with_figures: bool) -> list[int]:
    """Notes the element; gives those of its children that are worth a visit."""
    element = native.handle(address)
    kind = _kind(element)
    if kind == "Table":
        _note_cells(element, tags.cells)
    if kind in _HOLDS_NO_HEADING and not with_figures:
        return []
    if _HEADING.fullmatch(kind):
        tags.headings.update(dict.fromkeys(_contents(element), kind))
        return []
    if kind == "Figure":
        pointer = ctypes.cast(address, raw.FPDF_STRUCTELEMENT)
        alt = " ".join(native.utf16(raw.FPDF_StructElement_GetAltText, pointer).split())
        if alt := alt.strip("\0"):
            tags.alts.update(dict.fromkeys(_contents(element), alt))
            return []
    return [native.element_child(element, i) for i in range(native.element_size(element))]


def _kind(element: Handle) -> str:
    size = native.element_type(element, _name, _NAME_SIZE)
    return _name.raw[: max(size - 2, 0)].decode("utf-16-le", "replace")


def _children(element: Handle) -> list[Handle]:
    found = [native.element_child(element, i) for i in range(native.element_size(element))]
    return [native.handle(child) for child in found if child]


def _note_cells(table: Handle, cells: dict[int, str]) -> None:
    number = len(cells)
    # Rows stand in the table itself, or in its THead, TBody and TFoot.
    parts = [[part] if _kind(part) == "TR" else _children(part) for part in _children(table)]
    for row, element in enumerate(row for part in parts for row in part if _kind(row) == "TR"):
        for index, cell in enumerate(_children(element)):
            cells.update(dict.fromkeys(_contents(cell), str(CellTag(number, row, index))))


def _contents(element: Handle) -> Iterator[int]:
    for index in range(native.element_size(element)):
        if child := native.element_child(element, index):
            yield from _contents(native.handle(child))
        elif (content := native.element_content_id(element, index)) >= 0:
            yield content


def _artifact(item: Handle) -> str:
    for index in range(native.object_marks(item)):
        address = native.object_mark(item, ctypes.c_ulong(index))
        mark = ctypes.cast(address, raw.FPDF_PAGEOBJECTMARK)
        if _mark_text(raw.FPDFPageObjMark_GetName, mark) == "Artifact":
            kind = _mark_text(raw.FPDFPageObjMark_GetParamStringValue, mark, b"Subtype")
            return kind if kind in ("Watermark", "Header", "Footer") else "Artifact"
    return ""


def _mark_text(function: Any, *arguments: Any) -> str:
    size = ctypes.c_ulong()
    if not function(*arguments, ctypes.cast(_name, function.argtypes[-3]), len(_name), size):
        return ""
    return _name.raw[: max(size.value - 2, 0)].decode("utf-16-le", "replace")
