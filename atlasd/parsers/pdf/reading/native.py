"""pdfium's functions, bound for calls by the thousand.

pypdfium2's bindings check each argument and release the GIL, which costs four times the call
itself. These do neither, so a handle must be passed as a `Handle`, never as a bare number.
"""

import ctypes
from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any

import pypdfium2.raw as raw

BATCH = 512
Handle = Any
handle: Callable[[int], Handle] = ctypes.c_void_p.from_param


def handle_of(pointer: Any) -> Handle:
    return handle(ctypes.addressof(pointer.contents))


def _bound(function: Any, result: Any = ctypes.c_int) -> Any:
    bound = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    bound.argtypes = None  # type: ignore[assignment]
    return bound


_ADDRESS = ctypes.c_size_t
char_code = _bound(raw.FPDFText_GetUnicode, ctypes.c_uint)
char_object = _bound(raw.FPDFText_GetTextObject, _ADDRESS)
char_size = _bound(raw.FPDFText_GetFontSize, ctypes.c_double)
char_unmapped = _bound(raw.FPDFText_HasUnicodeMapError)
object_font = _bound(raw.FPDFTextObj_GetFont, _ADDRESS)
object_render_mode = _bound(raw.FPDFTextObj_GetTextRenderMode)
object_type = _bound(raw.FPDFPageObj_GetType)
object_bounds = _bound(raw.FPDFPageObj_GetBounds)
object_matrix = _bound(raw.FPDFPageObj_GetMatrix)
object_fill = _bound(raw.FPDFPageObj_GetFillColor)
object_stroke = _bound(raw.FPDFPageObj_GetStrokeColor)
object_content_id = _bound(raw.FPDFPageObj_GetMarkedContentID)
object_clip = _bound(raw.FPDFPageObj_GetClipPath, _ADDRESS)
object_marks = _bound(raw.FPDFPageObj_CountMarks)
object_mark = _bound(raw.FPDFPageObj_GetMark, _ADDRESS)
font_name = _bound(raw.FPDFFont_GetBaseFontName, ctypes.c_size_t)
page_object = _bound(raw.FPDFPage_GetObject, _ADDRESS)
form_size = _bound(raw.FPDFFormObj_CountObjects)
form_object = _bound(raw.FPDFFormObj_GetObject, _ADDRESS)
path_mode = _bound(raw.FPDFPath_GetDrawMode)
path_size = _bound(raw.FPDFPath_CountSegments)
path_segment = _bound(raw.FPDFPath_GetPathSegment, _ADDRESS)
clip_size = _bound(raw.FPDFClipPath_CountPaths)
clip_path_size = _bound(raw.FPDFClipPath_CountPathSegments)
clip_segment = _bound(raw.FPDFClipPath_GetPathSegment, _ADDRESS)
segment_type = _bound(raw.FPDFPathSegment_GetType)
note_at = _bound(raw.FPDFPage_GetAnnot, _ADDRESS)
note_kind = _bound(raw.FPDFAnnot_GetSubtype)
note_close = _bound(raw.FPDFPage_CloseAnnot, None)
element_size = _bound(raw.FPDF_StructElement_CountChildren)
element_child = _bound(raw.FPDF_StructElement_GetChildAtIndex, _ADDRESS)
element_content_id = _bound(raw.FPDF_StructElement_GetChildMarkedContentID)
element_type = _bound(raw.FPDF_StructElement_GetType)
tree_child = _bound(raw.FPDF_StructTree_GetChildAtIndex, _ADDRESS)


class _Figures:
    """Calls a function that writes some floats, for many characters of a text page."""

    def __init__(self, function: Any, floats: int) -> None:
        array, places = outputs(ctypes.c_float, floats * BATCH, floats)
        self._function, self._floats, self._places = function, floats, places
        self._view = memoryview(array).cast("B").cast("f")

    def __call__(
        self, text_page: Handle, indices: Sequence[int], only: int | None = None
    ) -> list[float]:
        """All of them in turn, or `only` the one at that place of each."""
        values: list[float] = []
        step = 1 if only is None else self._floats
        for start in range(0, len(indices), BATCH):
            batch = indices[start : start + BATCH]
            sum(map(self._function, repeat(text_page), batch, self._places))
            values += self._view[only : self._floats * len(batch) : step].tolist()
        return values


class _Numbers:
    """Calls a function that writes each of its numbers to a place of its own, for many objects."""

    def __init__(self, function: Any, kind: Any, count: int) -> None:
        array, places = outputs(kind, count * BATCH)
        self._function, self._count = function, count
        self._places = [places[number::count] for number in range(count)]
        self._view = memoryview(array).cast("B").cast(kind._type_)

    def __call__(self, objects: Sequence[Handle]) -> list[Any]:
        values: list[Any] = []
        for start in range(0, len(objects), BATCH):
            batch = objects[start : start + BATCH]
            sum(map(self._function, batch, *self._places))
            values += self._view[: self._count * len(batch)].tolist()
        return values


def outputs(kind: Any, count: int, step: int = 1) -> tuple[Any, list[Any]]:
    """An array for a function to write to, and a pointer to every `step`th of its places."""
    array, size = (kind * count)(), ctypes.sizeof(kind)
    return array, [ctypes.byref(array, size * place) for place in range(0, count, step)]


# All in the file's own coordinates, one after the other.
char_boxes = _Figures(_bound(raw.FPDFText_GetLooseCharBox), 4)  # left, top, right, bottom
char_matrices = _Figures(_bound(raw.FPDFText_GetMatrix), 6)
segment_points = _Numbers(_bound(raw.FPDFPathSegment_GetPoint), ctypes.c_float, 2)
object_fills = _Numbers(object_fill, ctypes.c_uint, 4)  # red, green, blue, alpha


def utf16(function: Any, *arguments: Any) -> str:
    """The result of one of pypdfium2's own bindings that writes text to a buffer."""
    buffer = (ctypes.c_ushort * 64)()
    size = function(*arguments, buffer, ctypes.sizeof(buffer))
    if size > ctypes.sizeof(buffer):
        buffer = (ctypes.c_ushort * (1 << size.bit_length()))()  # each size is a new type
        function(*arguments, buffer, size)
    return bytes(buffer)[: max(size - 2, 0)].decode("utf-16-le", "replace")
