"""Markdown and MDX sources.

front_matter takes off the head; dialects rewrites what generators add to CommonMark as the HTML
that they would render; pieces cuts the result up, and blocks makes typed blocks of that.
"""

from atlasd import markdown
from atlasd.decoding import decode
from atlasd.document import Block
from atlasd.flags import Flag
from atlasd.parsers.contract import Input, Parsed
from atlasd.parsers.html.links import resolve
from atlasd.parsers.markdown import front_matter
from atlasd.parsers.markdown.anchors import with_anchors
from atlasd.parsers.markdown.blocks import read_blocks
from atlasd.parsers.markdown.dialects import to_commonmark
from atlasd.parsers.text import text_of
from atlasd.rules import Rules

__all__ = ["convert", "declared_id", "parse", "read_source"]


def parse(file: Input, rules: Rules) -> list[Parsed]:
    text = text_of(file.data, rules.encoding)
    return [read_source(text, file.url, mdx=file.path.lower().endswith(".mdx"))]


def read_source(text: str, url: str | None = None, *, mdx: bool = False) -> Parsed:
    """A whole source, front matter and all."""
    head = front_matter.split(text)
    metadata = dict(head.metadata)
    if "url" in metadata:
        metadata["url"] = resolve(metadata["url"], url)
    blocks = convert(head.body, url, mdx=mdx)
    if "title" in metadata and all(block.level != 1 for block in blocks):
        blocks[:0] = with_anchors([markdown.heading(1, markdown.escape(metadata["title"]))])
    flags = {}
    if head.broken:
        blocks.insert(0, head.broken.block)
        flags[Flag.BROKEN_FRONT_MATTER.value] = head.broken.evidence
    return Parsed(blocks, metadata, updated_at=front_matter.date_in(metadata), flags=flags)


def convert(text: str, url: str | None = None, *, mdx: bool = False) -> list[Block]:
    """The blocks of a Markdown body that has no front matter. Links resolve against `url`."""
    text = text.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return with_anchors(read_blocks(to_commonmark(text, mdx), url))


def declared_id(data: bytes) -> str | None:
    """The id in a file's front matter, without parsing its body."""
    return front_matter.split(decode(data)).metadata.get("id")
