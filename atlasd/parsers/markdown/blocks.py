"""Cuts CommonMark into top-level blocks.

A plain block keeps its source text, with its links made whole. A block that holds HTML is
rendered and read by the HTML parser, so that it comes out as its rendered twin does.
"""

from collections.abc import Sequence
from functools import cache

from atlasd import markdown
from atlasd.document import Block, BlockType, block_of
from atlasd.parsers.markdown import embedded
from atlasd.parsers.markdown.fences import info_of
from atlasd.parsers.markdown.pieces import Edit, Piece, read_pieces

_SOURCE_TYPES: dict[str, BlockType] = {
    "Paragraph": "paragraph",
    "List": "list",
    "BlockQuote": "quote",
    "FootnoteDefinition": "footnote",
}


def read_blocks(text: str, url: str | None) -> list[Block]:
    data = text.encode()
    closed = cache(lambda: embedded.closed_in(text))
    blocks: list[Block] = []
    run: list[str] = []  # an element may open in one block and close several blocks later
    depth = 0
    for piece in read_pieces(text, data, url):
        line_start = _line_start(data, piece.start)
        # As typed, an indented list could become part of the block before it.
        if not (piece.tags or depth or (piece.kind == "List" and data[line_start] in b" \t")):
            blocks += _plain(piece, data)
            continue
        source = data[piece.start : piece.end].decode()
        known = closed() if piece.kind == "HtmlBlock" else embedded.closed_in(source)
        edits = [mark._replace(text=embedded.footnote_mark(mark.text)) for mark in piece.marks]
        for start, end in piece.tags:
            markup = embedded.as_meant(data[start:end].decode(), known)
            depth = max(depth + embedded.depth_change(markup), 0)
            edits.append(Edit(start, end, markup))
        run.append(_edited(data, line_start, piece.end, sorted(edits + piece.links)))
        if not depth:
            blocks += embedded.convert(run, url)
            run = []
    return blocks + embedded.convert(run, url)


def _line_start(data: bytes, position: int) -> int:
    """Where the indent before `position` starts."""
    while position and data[position - 1] in b" \t":
        position -= 1
    return position


def _edited(data: bytes, start: int, end: int, edits: Sequence[Edit]) -> str:
    if not edits:
        return data[start:end].decode()
    parts = []
    for edit in edits:
        if start <= edit.start < end:
            parts += [data[start : edit.start].decode(), edit.text]
            start = edit.end
    return "".join(parts) + data[start:end].decode()


def _plain(piece: Piece, data: bytes) -> list[Block]:
    if piece.kind == "CodeBlock":
        return _code(piece)
    if piece.kind == "Table":
        return [_table(piece, data)]
    text = _edited(data, piece.start, piece.end, piece.links).rstrip(" \t\n")
    if piece.kind == "Heading":
        title = _heading_source(text)
        return [markdown.heading(int(piece.detail["level"][1]), title)] if title else []
    if piece.kind == "Picture":
        return [markdown.figure(text)]
    block = block_of((_SOURCE_TYPES[piece.kind], text, None, None, (), None, None))
    return [block] if text.strip() else []


def _heading_source(text: str) -> str:
    if "\n" in text:  # underlined
        return text.rpartition("\n")[0]
    title = text.lstrip("#")
    without_closing = title.rstrip("#")
    return (without_closing if without_closing[-1:] in " \t" else title).strip()


def _code(piece: Piece) -> list[Block]:
    text = piece.code.removesuffix("\n")
    if not text.strip():
        return []
    info = info_of(piece.detail)
    return [markdown.display_math(text) if info.language == "math" else markdown.code(text, *info)]


def _table(piece: Piece, data: bytes) -> Block:
    pending = piece.links[::-1]

    def cell(start: int, end: int) -> str:
        own = []
        while pending and pending[-1].start < end:
            own.append(pending.pop())
        return _edited(data, start, end, own).strip().replace("\\|", "|")

    return markdown.table([[cell(*span) for span in row] for row in piece.rows])
