"""Reads a page's own text and graphics with pdfium."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from operator import attrgetter
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from atlasd.parsers.pdf.geometry import PageGeometry, Rect, holds
from atlasd.parsers.pdf.reading import native, vertical
from atlasd.parsers.pdf.reading.bidi import lines_in_logical_order
from atlasd.parsers.pdf.reading.fields import read_fields
from atlasd.parsers.pdf.reading.fonts import Faces
from atlasd.parsers.pdf.reading.frame import frame_of
from atlasd.parsers.pdf.reading.graphics import read_graphics
from atlasd.parsers.pdf.reading.ink import is_blank
from atlasd.parsers.pdf.reading.layers import with_even_layer
from atlasd.parsers.pdf.reading.lines import lines_from, slanted_from
from atlasd.parsers.pdf.reading.runs import Run, RunReader
from atlasd.parsers.pdf.reading.tags import Tags, read_tags
from atlasd.parsers.pdf.reading.textpage import TextPage, text_of
from atlasd.parsers.pdf.reading.unseen import without_unseen
from atlasd.parsers.pdf.reading.words import words_of
from atlasd.parsers.pdf.scripts import RTL

_FROM_POSTSCRIPT = re.compile("ghostscript|distiller|pdfwriter|normalizer|ps2pdf|pstopdf", re.I)


class Reading(NamedTuple):
    page: PageGeometry
    unmapped: bool  # its fonts leave open which characters most glyphs are


class _Text(NamedTuple):
    page: TextPage
    runs: list[Run]
    unmapped: bool
    both_ways: bool  # there is right-to-left text, so each run is one character
    in_columns: bool


class PageReader:
    """Reads the pages of one open `pypdfium2.PdfDocument`."""

    def __init__(self, pdf: Any) -> None:
        pdf.init_forms()
        self._pdf = pdf
        self._faces = Faces()
        producer = native.utf16(raw.FPDF_GetMetaText, pdf.raw, b"Producer")
        self._closely = bool(_FROM_POSTSCRIPT.search(producer))
        self._tagged = bool(raw.FPDFCatalog_IsTagged(pdf.raw))

    def read(self, index: int) -> Reading | None:
        """None if the page is too damaged to open."""
        page = raw.FPDF_LoadPage(self._pdf.raw, index)
        if not page:
            return None
        with ExitStack() as opened:
            opened.callback(raw.FPDF_ClosePage, page)
            return self._reading(page, opened)

    def is_blank(self, index: int) -> bool:
        """Of a page that opens: whether it is the scan of an empty sheet."""
        with closing(self._pdf[index]) as page:
            return is_blank(page.raw, frame_of(page.get_bbox(), page.get_rotation() // 90))

    def _reading(self, page: Any, opened: ExitStack) -> Reading:
        shown = raw.FPDFPage_GetRotation(page)
        text = self._text(page, shown, opened)
        if not text.in_columns and (turn := _turn_to_upright(text.runs)):
            # pdfium finds words and lines best on a page that is the right way up.
            raw.FPDFPage_SetRotation(page, (shown + turn) % 4)
            text = self._text(page, (shown + turn) % 4, opened)
            raw.FPDFPage_SetRotation(page, shown)
        frame = text.page.frame
        count = raw.FPDFPage_CountObjects(page)
        graphics = read_graphics(native.handle_of(page), count, frame.matrix)
        runs = without_unseen(text.runs, text.page, page, graphics)
        tags = read_tags(page, bool(graphics.pictures)) if self._tagged else Tags({}, {}, {})
        level = with_even_layer([run for run in runs if not run.angle])
        lines = (lines_in_logical_order if text.both_ways else lines_from)(level, tags.of)
        lines += read_fields(page, self._pdf.formenv, frame.matrix)
        width, height = frame.width, frame.height
        paper = Rect(0, 0, width, height)
        geometry = PageGeometry(
            width,
            height,
            [
                line
                for line in lines
                if line.baseline > 0 and line.top < height and line.right > 0 and line.left < width
                if line.text.strip()
            ],
            graphics.rulings,
            graphics.fills,
            graphics.curves,
            [p._replace(alt=tags.alts.get(content, "")) for p, content in graphics.pictures],
            [piece for piece in slanted_from(runs) if piece.text and holds(paper, piece)],
            (frame.turns - shown) % 4,
        )
        return Reading(geometry, text.unmapped)

    def _text(self, page: Any, turns: int, opened: ExitStack) -> _Text:
        text_page = raw.FPDFText_LoadPage(page)
        opened.callback(raw.FPDFText_ClosePage, text_page)
        box = raw.FS_RECTF()
        raw.FPDF_GetPageBoundingBox(page, box)
        crop = box.left, box.bottom, box.right, box.top
        frame = frame_of(crop, turns)
        text, handle = text_of(text_page), native.handle_of(text_page)
        both_ways = in_columns = False
        if not text.isascii():
            both_ways = bool(RTL.search(text))
            in_columns = vertical.is_in_columns(handle, text, frame)
        if in_columns:
            frame = frame_of(crop, (turns + vertical.TURN) % 4)
        own = TextPage(handle, text, frame)
        reader = RunReader(own, words_of(own, self._closely), self._faces)
        runs = reader.characters() if both_ways or in_columns else reader.runs()
        runs = vertical.as_rows(runs) if in_columns else runs
        return _Text(own, runs, reader.is_unmapped(), both_ways, in_columns)


def _turn_to_upright(runs: Sequence[Run]) -> int:
    if not any(map(attrgetter("angle"), runs)):
        return 0
    letters: Counter[int] = Counter({0: 0})
    for run in runs:
        quarters = round(run.angle / 90)
        if abs(run.angle - 90 * quarters) < 5:
            letters[quarters % 4] += len(run.text) - run.text.count(" ")
    return letters.most_common(1)[0][0]
