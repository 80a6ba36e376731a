"""The document model that every format is parsed into."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self
from urllib.parse import quote

if TYPE_CHECKING:
    from atlasd.chunking import Chunk

BlockType = Literal["heading", "paragraph", "list", "table", "code", "quote", "figure", "footnote"]
Box = tuple[float, float, float, float]

# Metadata that atlasd adds itself. It never counts as a change, nor as a difference between twins.
STAMPS = ("parser", "parsed_at")
CHUNK_CHARS = 2000


class Block(NamedTuple):
    """One top-level piece of a document. `text` is Markdown."""

    type: BlockType
    text: str
    level: int | None = None
    page: int | None = None
    section_path: tuple[str, ...] = ()
    anchor: str | None = None
    bbox: Box | None = None  # left, top, right, bottom, in points from the page's top left

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "type": self.type,
            "text": self.text,
            "level": self.level,
            "page": self.page,
            "section_path": list(self.section_path),
        }
        if self.anchor is not None:
            fields["anchor"] = self.anchor
        if self.bbox is not None:
            fields["bbox"] = list(self.bbox)
        return fields

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        box, path = fields.get("bbox"), tuple(fields["section_path"])
        plain = fields["type"], fields["text"], fields["level"], fields["page"]
        return cls(*plain, path, fields.get("anchor"), tuple(box) if box else None)


# A Block from a tuple of all its fields, at a third of the price: for the loops that make most.
block_of: Callable[[tuple[object, ...]], Block] = partial(tuple.__new__, Block)


class Page(NamedTuple):
    """One page or slide of a paged format. Its number is its position, from 1."""

    chars: int
    reader: str  # what produced its text: "pdfium", "pypdf", "tesseract", ...
    label: str | None = None  # the printed page number, where the file gives one
    problem: Literal["image_only", "garbled", "low_confidence"] | None = None

    @property
    def by_ocr(self) -> bool:
        return self.reader in ("tesseract", "vision")


@dataclass(frozen=True)
class Quality:
    """How far a document can be trusted."""

    evidence: Mapping[str, str] = field(default_factory=dict)  # flag -> a sentence that says why
    fidelity: float | None = None
    structure: float | None = None
    page_details: tuple[Page, ...] = ()

    @property
    def flags(self) -> list[str]:
        return sorted(self.evidence)

    @property
    def chars_per_page(self) -> float | None:
        pages = self.page_details
        return sum(page.chars for page in pages) / len(pages) if pages else None

    def with_flag(self, flag: str, evidence: str) -> Self:
        return replace(self, evidence={**self.evidence, str(flag): evidence})

    def to_dict(self) -> dict[str, Any]:
        pages, density = self.page_details, self.chars_per_page
        return {
            "flags": self.flags,
            "evidence": dict(self.evidence),
            "fidelity": self.fidelity,
            "structure": self.structure,
            "pages": len(pages) or None,
            "chars_per_page": density and round(density, 1),
            "page_details": [page._asdict() for page in pages],
        }

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        pages = tuple(Page(**page) for page in fields["page_details"])
        return cls(fields["evidence"], fields["fidelity"], fields["structure"], pages)


@dataclass(frozen=True)
class Document:
    id: str
    key: str
    source: str
    path: str
    title: str
    url: str | None
    updated_at: str
    acl_tags: list[str]
    metadata: Mapping[str, str]
    blocks: tuple[Block, ...]
    quality: Quality = field(default_factory=Quality)

    @cached_property
    def text(self) -> str:
        """The whole document as Markdown."""
        return join_blocks(self.blocks, len(self.quality.page_details))

    @property
    def link(self) -> str:
        """What to cite: its url, or else its path as a relative one."""
        return self.url or quote(self.path)

    def chunks(self, max_chars: int = CHUNK_CHARS) -> "list[Chunk]":
        """Cut at sections. Only a chunk with a table or code, which stay whole, can be longer."""
        from atlasd.chunking import chunk_document

        return chunk_document(self, max_chars)

    def head(self) -> dict[str, Any]:
        """The fields that describe the document, as opposed to its content and quality."""
        return {
            "id": self.id,
            "key": self.key,
            "source": self.source,
            "path": self.path,
            "title": self.title,
            "url": self.url,
            "updated_at": self.updated_at,
            "acl_tags": list(self.acl_tags),
            "metadata": dict(self.metadata),
        }

    def body(self) -> dict[str, Any]:
        return {"text": self.text, "blocks": [block.to_dict() for block in self.blocks]}

    def to_dict(self) -> dict[str, Any]:
        return {**self.head(), **self.body(), "quality": self.quality.to_dict()}

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        head = {name: fields[name] for name in fields.keys() - {"text", "blocks", "quality"}}
        blocks = tuple(Block.from_dict(block) for block in fields["blocks"])
        return cls(**head, blocks=blocks, quality=Quality.from_dict(fields["quality"]))


def join_blocks(blocks: Sequence[Block], pages: int = 0) -> str:
    """Blocks as one text, with a marker where each of `pages` begins."""
    if not pages:
        return "\n\n".join([block.text for block in blocks]) + "\n"
    parts: list[str] = []
    marked = 0
    for block in blocks:
        while marked < (block.page or 0):
            marked += 1
            parts.append(f"<!-- page {marked} -->")
        parts.append(block.text)
    parts += [f"<!-- page {number} -->" for number in range(marked + 1, pages + 1)]
    return "\n\n".join(parts) + "\n"
