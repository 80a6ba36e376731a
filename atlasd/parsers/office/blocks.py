"""anydoc's blocks as ours."""

from collections.abc import Iterator, Sequence

import anydoc

from atlasd import markdown
from atlasd.document import Block
from atlasd.markdown import LINE_BREAK, READY, Item
from atlasd.parsers.office import listings, numbering
from atlasd.parsers.office.inline import Inlines, plain
from atlasd.parsers.office.marks import unmarked

# Past this many characters a table, a merged cell's text is written once instead of repeated.
_MAX_REPEATED_CHARS = 1_000_000
_LISTING, _LISTS, _BULLETED, _NUMBERED = "listing", "lists", "bulleted", "numbered"


def convert(document: anydoc.Document, url: str | None) -> list[Block]:
    converter = Converter(url)
    return converter.blocks(document.blocks) + converter.footnotes(document.notes)


class Converter:
    def __init__(self, url: str | None) -> None:
        self._inlines = Inlines(url)

    def blocks(self, source: Sequence[anydoc.Block]) -> list[Block]:
        blocks: list[Block] = []
        for kind, group in _grouped(source):
            if kind == _LISTING:
                blocks += self._listing(group)
            elif kind == _LISTS:
                for run in numbering.joined([block.list for block in group if block.list]):
                    blocks += self._list(run, blocks[-1] if blocks else None)
            elif kind:
                blocks += self._typed_list(group, kind == _NUMBERED)
            else:
                blocks += self._block(group[0])
        return blocks

    def footnotes(self, notes: Sequence[anydoc.Note]) -> list[Block]:
        """Those that the text refers to: the note of a deleted or hidden mark stays out."""
        bodies = {note.id: note.blocks for note in notes}
        referred = list(self._inlines.notes.items())
        return [markdown.footnote(label, self.blocks(bodies.get(id, ()))) for id, label in referred]

    def _block(self, block: anydoc.Block) -> list[Block]:
        kind = block.kind
        if kind == "paragraph":
            content = block.content or []
            if len(content) == 1 and content[0].kind == "math":
                return [markdown.display_math(plain(content))]
            return _paragraph(self._inlines.convert(content))
        if kind == "heading":
            text = self._inlines.heading(block.content or ())
            return [markdown.heading(block.level or 1, text)] if text else []
        if block.table is not None:
            return self._table(block.table)
        if kind == "block_quote":
            inner = self.blocks(block.blocks or ())
            return [markdown.quote(inner)] if inner else []
        text = unmarked(block.text or "")
        if not text.strip():
            return []
        return [markdown.display_math(text) if kind == "math" else markdown.code(text)]

    def _listing(self, paragraphs: Sequence[anydoc.Block]) -> list[Block]:
        contents = [paragraph.content or () for paragraph in paragraphs]
        lines = [line.rstrip() for content in contents for line in plain(content).split("\n")]
        if any(lines) and listings.is_code(lines):
            return [markdown.code("\n".join(lines).strip("\n"))]
        texts = [self._inlines.convert(content, fixed_is_code=False) for content in contents]
        return [block for text in texts for block in _paragraph(text)]

    def _list(self, source: numbering.Run, previous: Block | None) -> list[Block]:
        labels = numbering.literal_labels(source)
        bodies = [self._item(item.blocks) for item in source.items]
        if source.marker == "bullet" or labels:
            pairs = zip(labels or [""] * len(bodies), bodies, strict=True)
            items = [Item(_labelled(label, body)) for label, body in pairs if body]
            return [markdown.list_of(items, None, previous)] if items else []
        if not any(bodies):
            return []
        restarts_after = previous if source.start <= 1 else None
        return [markdown.list_of([Item(body) for body in bodies], source.start, restarts_after)]

    def _typed_list(self, paragraphs: Sequence[anydoc.Block], numbered: bool) -> list[Block]:
        texts = [self._inlines.convert(paragraph.content or ()) for paragraph in paragraphs]
        labels, _, bodies = zip(*[text.partition(" ") for text in texts], strict=True)
        found = [numbering.TYPED_LABEL.fullmatch(f"{label}\t") for label in labels]
        numbers = [int(label["number"] or 0) for label in found if label]
        counted = numbers and numbers == list(range(numbers[0], numbers[0] + len(texts)))
        if len(numbers) < len(texts) or (numbered and not counted):  # a styled label, or a gap
            return [block for text in texts for block in _paragraph(text)]
        items = [Item(_paragraph(body)) for body in bodies]
        return [markdown.list_of(items, numbers[0] if numbered else None)]

    def _item(self, source: Sequence[anydoc.Block]) -> list[Block]:
        if source and listings.is_fixed_width(source[0]):  # a name in a list is no listing
            text = self._inlines.convert(source[0].content or ())
            return _paragraph(text) + self.blocks(source[1:])
        return self.blocks(source)

    def _table(self, table: anydoc.Table) -> list[Block]:
        if _is_layout(table):
            return [block for cell in _cells(table) for block in self.blocks(cell.blocks)]
        rows = self._rows(table)
        return [markdown.table(rows)] if rows else []

    def _rows(self, table: anydoc.Table) -> list[list[str]]:
        """A merged cell's text stands in every place that it covers, so each row reads alone."""
        rows: list[list[str]] = []
        budget = _MAX_REPEATED_CHARS
        for slots in table.grid:
            row: list[str] = []
            rows.append(row)
            for slot in slots:
                if slot.cell is not None:
                    row.append(LINE_BREAK.join(self._lines(slot.cell.blocks)))
                    continue
                text = rows[slot.origin_row or 0][slot.origin_col or 0]
                budget -= len(text)
                row.append(text if budget > 0 else "")
        return [row for row in rows if any(row)]

    def _lines(self, blocks: Sequence[anydoc.Block]) -> Iterator[str]:
        """What a cell holds, which in Markdown can only be lines of text."""
        for block in blocks:
            if block.content is not None:
                yield from filter(None, [self._inlines.convert(block.content)])
            elif block.list is not None:
                for label, item in zip(
                    numbering.labels_of(block.list), block.list.items, strict=True
                ):
                    if text := LINE_BREAK.join(self._lines(item.blocks)):
                        yield f"{markdown.escape(label)} {text}"
            elif block.table is not None:
                yield from ("; ".join(filter(None, row)) for row in self._rows(block.table))
            elif block.blocks is not None:
                yield from self._lines(block.blocks)
            elif text := unmarked(block.text or ""):
                write = markdown.math if block.kind == "math" else markdown.code_span
                yield from map(write, filter(str.strip, text.split("\n")))


def _paragraph(text: str) -> list[Block]:
    if not text:
        return []
    return [markdown.figure(text) if markdown.is_picture(text) else markdown.paragraph(text)]


def _grouped(source: Sequence[anydoc.Block]) -> list[tuple[str, list[anydoc.Block]]]:
    """The lines of a listing, the items of a typed list, or lists in a row; others alone."""
    groups: list[tuple[str, list[anydoc.Block]]] = []
    last = ""
    for block in source:
        if last == _LISTS and _is_blank(block):
            continue
        if (content := block.content) and (content[0].text or "")[:1].isalpha():
            kind = ""  # as most are: neither a mark nor a label is a letter
        elif listings.is_fixed_width(block) or (last == _LISTING and _is_blank(block)):
            kind = _LISTING
        elif block.list is not None:
            kind = _LISTS
        elif label := numbering.typed_label(block):
            kind = _NUMBERED if label["number"] else _BULLETED
        else:
            kind = ""
        if kind and kind == last:
            groups[-1][1].append(block)
        else:
            groups.append((kind, [block]))
        last = kind
    return groups


def _is_blank(block: anydoc.Block) -> bool:
    return block.kind == "paragraph" and all(
        inline.kind in ("text", "line_break", "anchor") and not (inline.text or "").strip()
        for inline in block.content or ()
    )


def _cells(table: anydoc.Table) -> list[anydoc.Cell]:
    return [slot.cell for row in table.grid for slot in row if slot.cell is not None]


def _is_layout(table: anydoc.Table) -> bool:
    """A box around a note, or a strip of columns that holds whole sections."""
    if table.kind == "layout":
        return True
    if len(table.grid) > 1 and max(map(len, table.grid)) > 1:
        return False
    cells = _cells(table)
    kinds = {block.kind for cell in cells for block in cell.blocks}
    return len(cells) == 1 or not kinds.isdisjoint(("heading", "table", "code_block"))


def _labelled(label: str, body: list[Block]) -> list[Block]:
    if not label:
        return body
    if body[0].type != "paragraph" or body[0].text.startswith("$$"):
        return [markdown.paragraph(markdown.escape(label)), *body]
    return [
        markdown.paragraph(markdown.join_inline([f"{label} ", (READY, body[0].text)])),
        *body[1:],
    ]
