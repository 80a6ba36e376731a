"""Passages, floats and footnotes as blocks, with lists nested by their indents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from atlasd import markdown
from atlasd.document import Block, block_of
from atlasd.parsers.pdf.geometry import Boxed, bounds
from atlasd.parsers.pdf.layout.cues import ALIGNED, text_indent
from atlasd.parsers.pdf.layout.floats import Figure
from atlasd.parsers.pdf.layout.footnotes import Note
from atlasd.parsers.pdf.layout.inline import Writer, listing
from atlasd.parsers.pdf.layout.passages import Part, Passage, Placed
from atlasd.parsers.pdf.layout.rows import Row

MAX_NESTING = 12
_BOXES = {"☐": False, "☒": True, "☑": True}


@dataclass
class _Item:
    passage: Passage
    marker_indent: float
    text_indent: float
    children: "list[_Item | Passage]" = field(default_factory=list)

    @property
    def number(self) -> int | None:
        digits = self.passage.rows[0].marker.strip("(.) ")
        return int(digits) if digits.isdecimal() and not self.passage.rows[0].drawn_bullet else None


def blocks_of(parts: Sequence[Part], writer: Writer) -> list[Block]:
    return list(_blocks(_nested(parts), writer, top=True))


def note_block(note: Note, writer: Writer) -> Block:
    text = markdown.paragraph(writer.inline(note.rows, note.skip))
    return _at(markdown.footnote(note.label, [text]), note.rows)


def _nested(parts: Sequence[Part]) -> list[_Item | Part]:
    top: list[_Item | Part] = []
    open_items: list[_Item] = []
    for part in parts:
        if isinstance(part, Placed) or part.level:
            open_items.clear()
            top.append(part)
            continue
        node = _item(part) if part.kind == "item" else part
        while open_items and not (
            _is_inside(node, open_items[-1]) and len(open_items) < MAX_NESTING
        ):
            open_items.pop()
        if open_items:
            open_items[-1].children.append(node)
        else:
            top.append(node)
        if isinstance(node, _Item):
            open_items.append(node)
    return top


def _item(passage: Passage) -> _Item:
    row = passage.rows[0]
    return _Item(passage, (row.drawn_bullet or row).left - row.column.left, text_indent(row))


def _is_inside(node: _Item | Passage, item: _Item) -> bool:
    first = item.passage.rows[0]
    tolerance = ALIGNED * first.size
    if isinstance(node, _Item):
        further = node.marker_indent - item.marker_indent, node.text_indent - item.text_indent
        return min(further) > tolerance
    indent = min((row.panel or row).left - row.column.left for row in node.rows)
    if node.kind == "code":
        return indent > item.text_indent - tolerance
    return abs(indent - item.text_indent) < tolerance


def _blocks(nodes: Sequence[_Item | Part], writer: Writer, top: bool = False) -> Iterator[Block]:
    items: list[_Item] = []
    for node in nodes:
        if items and not (isinstance(node, _Item) and _is_next(items, node, top)):
            yield _list(items, writer)
            items = []
        if isinstance(node, _Item):
            items.append(node)
        elif isinstance(node, Passage):
            yield _passage(node, writer)
        elif block := _float(node, writer):
            yield block
    if items:
        yield _list(items, writer)


def _is_next(items: Sequence[_Item], item: _Item, top: bool) -> bool:
    """A block has one page, so a long list is a block for each."""
    if top and items[0].passage.rows[0].column.page != item.passage.rows[0].column.page:
        return False
    number = items[-1].number
    return item.number == (None if number is None else number + 1)


def _list(items: Sequence[_Item], writer: Writer) -> Block:
    entries = []
    for item in items:
        rows = item.passage.rows
        marker = "" if rows[0].drawn_bullet else rows[0].marker
        # Markdown cannot count in letters, and the text may refer to "(b)".
        lettered = item.number is None and marker.endswith((". ", ") "))
        text = markdown.paragraph(writer.inline(rows, 0 if lettered else len(marker)))
        entries.append(
            markdown.Item([text, *_blocks(item.children, writer)], _BOXES.get(marker[:1]))
        )
    return _at(markdown.list_of(entries, items[0].number), list(_rows(items)))


def _rows(nodes: Sequence[_Item | Passage]) -> Iterator[Row]:
    for node in nodes:
        if isinstance(node, Passage):
            yield from node.rows
        else:
            yield from _rows([node.passage, *node.children])


def _passage(passage: Passage, writer: Writer) -> Block:
    rows = passage.rows
    if passage.level:
        return _at(markdown.heading(passage.level, writer.inline(rows, breaks=False)), rows)
    if passage.kind == "code":
        return _at(markdown.code(listing(rows)), rows)
    return _at(markdown.paragraph(writer.inline(rows)), rows)


def _float(placed: Placed, writer: Writer) -> Block | None:
    content = placed.float.content
    rows = placed.caption.rows if placed.caption else []
    caption = writer.inline(rows, breaks=False)
    if not isinstance(content, Figure):
        block = markdown.table([list(map(writer.cell, row)) for row in content.rows], caption)
    elif caption or content.alt:
        block = markdown.figure(markdown.image(content.alt, "") if content.alt else "", caption)
    else:
        return None
    page = placed.column.page
    boxes: list[Boxed] = [placed.float, *(row for row in rows if row.column.page == page)]
    return block._replace(page=page, bbox=bounds(boxes))


def _at(block: Block, rows: Sequence[Row]) -> Block:
    """On the page where it begins, with the box of what stands in that column."""
    column = rows[0].column
    box = bounds([row for row in rows if row.column is column])
    return block_of((block.type, block.text, block.level, column.page, (), None, box))
