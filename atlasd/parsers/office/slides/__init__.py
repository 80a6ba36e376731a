"""Presentations: PPTX, ODP and PPT. A slide is a page, and its notes follow it as a quote.

anydoc runs the slides together, so each is given a last shape that says where it ends.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import anydoc

from atlasd.document import Block, Page
from atlasd.parsers.contract import Input, Parsed
from atlasd.parsers.cycles import without_cycle_collection
from atlasd.parsers.office import library, marks, opendocument
from atlasd.parsers.office.blocks import Converter
from atlasd.parsers.office.compound import Compound
from atlasd.parsers.office.opening import open_container
from atlasd.parsers.office.properties import properties
from atlasd.parsers.office.slides import odp, ppt, pptx
from atlasd.rules import Rules


class _Slide(NamedTuple):
    content: list[anydoc.Block]
    notes: list[anydoc.Block]
    hidden: bool


@without_cycle_collection()
def parse(file: Input, rules: Rules) -> list[Parsed]:
    container = open_container(file.data)
    if isinstance(container, Compound):
        document = library.read(ppt.with_ends(container), "ppt")
    elif opendocument.CONTENT in container:
        document = library.read(odp.with_ends(container), "odp")
    else:
        document = library.read(pptx.with_ends(container), "pptx")
    converter = Converter(file.url)
    blocks: list[Block] = []
    pages = []
    for number, (content, notes, hidden) in enumerate(_slides(document.blocks), 1):
        # The title goes first, so that all of the slide is in its section.
        content.sort(key=lambda block: block.kind != "heading")
        shown = content + notes if rules.office.speaker_notes else content
        is_left_out = hidden and not rules.office.hidden_slides
        own = [] if is_left_out else converter.blocks(shown)
        blocks += [block._replace(page=number) for block in own]
        chars = sum(len(block.text) for block in own)
        pages.append(Page(chars, "hidden" if is_left_out else "anydoc"))
    return properties(container).of(blocks, pages)


def _slides(blocks: Sequence[anydoc.Block]) -> Iterator[_Slide]:
    content: list[anydoc.Block] = []
    for index, block in enumerate(blocks):
        if mark := _end_mark(block):
            notes = [
                after for after in blocks[index + 1 : index + 2] if after.kind == "block_quote"
            ]
            yield _Slide(content, notes, mark == marks.HIDDEN_SLIDE_END)
            content = []
        elif not (block.kind == "block_quote" and index and _end_mark(blocks[index - 1])):
            content.append(block)
    if any(block.kind != "block_quote" for block in content):  # a PPT with no room for a mark
        yield _Slide(content, [], hidden=False)


def _end_mark(block: anydoc.Block) -> str | None:
    if block.list is not None and block.list.items[0].blocks:  # a master may give it a bullet
        block = block.list.items[0].blocks[0]
    text = (block.content[0].text or "") if block.content else ""
    return text[0] if text.startswith((marks.SLIDE_END, marks.HIDDEN_SLIDE_END)) else None
