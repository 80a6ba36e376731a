"""One page as a reader hands it to the layout pass."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple

from atlasd.document import Block
from atlasd.parsers.pdf.geometry import PageGeometry

Problem = Literal["image_only", "garbled", "low_confidence"]


class Sheet(NamedTuple):
    # Geometry goes through the layout pass. Ready blocks are only given their page number.
    # A page that could not be read has a problem and no content: `()`.
    content: PageGeometry | Sequence[Block]
    reader: str  # "pdfium", "pypdf", "tesseract", ...
    problem: Problem | None = None  # with content: it is served, and flagged as doubtful
    helper: str | None = None  # an engine's version or a model's id, for the `parser` stamp
    usage: Mapping[str, int] = MappingProxyType({})  # summed over the pages
    cause: str = ""  # why OCR left the problem, and what would help

    @property
    def chars(self) -> int:
        parts = self.content.lines if isinstance(self.content, PageGeometry) else self.content
        return sum([len(part.text) for part in parts])
