"""The layout pass: the geometry of a document's pages in, blocks in reading order out.

furniture -> floats -> order -> rows -> footnotes -> passages -> flow -> headings -> blocks
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from atlasd import markdown
from atlasd.document import Block, block_of
from atlasd.parsers.pdf.declared import Bookmark
from atlasd.parsers.pdf.geometry import PageGeometry
from atlasd.parsers.pdf.layout.blocks import blocks_of, note_block
from atlasd.parsers.pdf.layout.floats import Float, closing_table, with_floats
from atlasd.parsers.pdf.layout.flow import joined, with_captions
from atlasd.parsers.pdf.layout.footnotes import Footnotes
from atlasd.parsers.pdf.layout.furniture import without_furniture
from atlasd.parsers.pdf.layout.headings import with_headings
from atlasd.parsers.pdf.layout.inline import Writer
from atlasd.parsers.pdf.layout.mirror import as_shown, is_right_to_left, mirrored
from atlasd.parsers.pdf.layout.norms import body_size, columns_of, norms_of
from atlasd.parsers.pdf.layout.order import Region, regions_of
from atlasd.parsers.pdf.layout.passages import Part, passages_of
from atlasd.parsers.pdf.layout.rows import Backdrop, Column, Row, rows_of
from atlasd.parsers.pdf.layout.wording import Wording
from atlasd.rules.pdf import PdfRules


def lay_out(
    contents: Sequence[PageGeometry | Sequence[Block]],
    rules: PdfRules,
    outline: Sequence[Bookmark] = (),
) -> list[Block]:
    """A page that comes as ready blocks is only given its number."""
    pages = {n: page for n, page in enumerate(contents, 1) if isinstance(page, PageGeometry)}
    size = body_size(pages.values())
    pages = without_furniture(pages, rules, size)
    turned_over = {number for number, page in pages.items() if is_right_to_left(page)}
    pages |= {number: mirrored(pages[number]) for number in turned_over}
    blocks = [
        block_of(
            (kind, text, level, page, (), None, as_shown(box, pages[page], page in turned_over))
        )
        for kind, text, level, page, _, _, box in _blocks(pages, rules, outline, size)
        if page and box
    ]
    for number, content in enumerate(contents, 1):
        if not isinstance(content, PageGeometry):
            blocks += [block._replace(page=number) for block in content]
    return sorted(blocks, key=lambda block: block.page or 0)


def _blocks(
    pages: Mapping[int, PageGeometry], rules: PdfRules, outline: Sequence[Bookmark], size: float
) -> list[Block]:
    """The text, then the turned text and the footnotes, which go to the end of their pages."""
    regions: list[tuple[int, Region]] = []
    turned = []
    table = None
    for number, page in pages.items():
        items, pieces = with_floats(page, rules, size, table)
        table = closing_table(items, size)
        regions += [(number, region) for region in regions_of(items, page.width, size)]
        turned += [
            markdown.paragraph(markdown.escape(piece.text))._replace(page=number, bbox=piece[1:5])
            for piece in pieces
        ]
    footnotes = Footnotes(size)
    columns = _rows_by_page(pages, regions, footnotes, size)
    everything = [items for page in columns for _, items in page]
    norms = norms_of(everything, size)
    parts: list[Part] = []
    for on_page in columns:
        found = [part for column, items in on_page for part in passages_of(items, column, norms)]
        parts += with_captions(found, norms)
    parts = with_headings(joined(parts, norms), outline, norms)
    wording = Wording([line.text for p in pages.values() for line in p.lines], norms.justified)
    writer = Writer(wording, footnotes.marks, not norms.typewritten)
    return [*blocks_of(parts, writer), *turned, *(note_block(n, writer) for n in footnotes.notes)]


def _rows_by_page(
    pages: Mapping[int, PageGeometry],
    regions: Sequence[tuple[int, Region]],
    footnotes: Footnotes,
    size: float,
) -> list[list[tuple[Column, list[Row | Float]]]]:
    by_page = defaultdict(list)
    for column, (number, region) in zip(columns_of(regions, size), regions, strict=True):
        by_page[number].append((column, region))
    result = []
    for number, own in by_page.items():
        backdrop = Backdrop(pages[number], size)
        rows = [rows_of(region.items, column, backdrop) for column, region in own]
        bodies = footnotes.take(rows, pages[number])
        result.append([(column, body) for (column, _), body in zip(own, bodies, strict=True)])
    return result
