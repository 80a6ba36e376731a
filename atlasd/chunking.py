"""Cuts a document into the pieces that are embedded and cited."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

from atlasd.document import Block, Document

LONGEST_CAPTION = 300  # characters
_BLANK_LINE = "\n\n"
_WHOLE = ("table", "code")
_CAPTION = re.compile(
    r"[*_]*(?:tab(?:le|elle|leau|la|ella|ela|el|ell)?|listing|example|exhibit|таблица|表|표)"
    r"\.?\s*(?:[A-Z][.-]?)?(?:\d|[IVX]+\b|:)",
    re.I,
)
# What may stand before a block that is nested in lists, quotes and footnotes.
_NESTED = re.compile(r"(?:[ >]|[-*] (?:\[[ x]\] )?|\d{1,9}[.)] |\[\^[^\]]{1,64}\]: )*+")
_FENCE = re.compile(r"`{3,}+(?=[^`]*$)|~{3,}|\$\$$")
# Where prose may be cut, the best first: sentences, then words.
_SEAMS = (re.compile(r"(?<=[^\d\s][.!?])(\s+)|(?<=[。！？])()"), re.compile(r"(?<=\S)(\s+)"))
_URL_SAFE = re.compile(r"[\w.~-]+", re.A)
_ITEM = re.compile(r"\n\n*(?=[-*] |\d{1,9}[.)] )")


class Chunk(NamedTuple):
    """`id` is a UUID that stays the same as long as the text and the section path do."""

    id: str
    document_id: str
    text: str  # Markdown
    section_path: tuple[str, ...]
    pages: tuple[int, ...]
    link: str  # the document's url, or else its path, with `#anchor` or `#page=`
    source: str
    title: str
    updated_at: str
    acl_tags: list[str]
    metadata: Mapping[str, str]


class _Piece(NamedTuple):
    """What is never cut."""

    glue: str  # stands before it, unless it starts a chunk
    text: str
    blocks: Sequence[Block]
    kind: str  # "prose", or else "table" or "code", which may be of any length


# From tuples of all their fields, at a third of the price.
_chunk_of: Callable[[tuple[object, ...]], Chunk] = partial(tuple.__new__, Chunk)
_piece_of: Callable[[tuple[object, ...]], _Piece] = partial(tuple.__new__, _Piece)


def chunk_document(document: Document, max_chars: int) -> list[Chunk]:
    if max_chars < 1:
        raise ValueError("max_chars must be at least 1")
    chunks = []
    anchors: dict[tuple[str, ...], str | None] = {}
    repeats: dict[str, int] = {}
    shared = (
        document.source,
        document.title,
        document.updated_at,
        document.acl_tags,
        document.metadata,
    )
    address = document.link
    is_paged = any(block.page for block in document.blocks)
    for headings, body in _sections(document.blocks):
        path = (body or headings)[-1].section_path
        for heading in headings:
            inherited = anchors.get(heading.section_path[:-1])
            anchors[heading.section_path] = heading.anchor or inherited
        anchor = anchors.get(path)
        for text, blocks in _packed(headings, body, max_chars):
            own = [block for block in blocks if block.type != "heading"] or blocks
            pages = tuple(sorted({block.page for block in own if block.page})) if is_paged else ()
            starts_section = blocks[0].type == "heading" and anchor
            link = _link(address, anchor if starts_section else own[0].anchor or anchor, pages)
            for block in own:
                anchor = block.anchor or anchor
            name = "\0".join((document.id, *path, text))
            id_ = _uuid(name, 1)
            repeats[id_] = count = repeats.get(id_, 0) + 1
            if count > 1:
                id_ = _uuid(name, count)
            chunks.append(_chunk_of((id_, document.id, text, path, pages, link, *shared)))
    return chunks


def _sections(blocks: Sequence[Block]) -> Iterator[tuple[list[Block], list[Block]]]:
    """Headings and what stands under them. One with only subsections joins the first of these."""
    headings: list[Block] = []
    body: list[Block] = []
    for block in blocks:
        if block.type != "heading":
            body.append(block)
            continue
        if body or (headings and (block.level or 0) <= (headings[-1].level or 0)):
            yield headings, body
            headings, body = [], []
        headings.append(block)
    if headings or body:
        yield headings, body


def _packed(
    headings: list[Block], body: list[Block], size: int
) -> Iterator[tuple[str, Sequence[Block]]]:
    """The texts of a section's chunks, each with the blocks that it draws on."""
    whole = _BLANK_LINE.join([block.text for block in (*headings, *body)])
    if len(whole) <= size:
        yield whole, headings + body
        return
    title = _BLANK_LINE.join([block.text for block in headings])
    above = f"{headings[-1].text}{_BLANK_LINE}" if headings else ""
    # Headings stay with what follows, unless they would leave it next to no room.
    lead = len(title) + len(_BLANK_LINE) if body and 0 < len(title) < size * 3 // 4 - 2 else 0
    pieces = list(_pieces(body, size, size - lead))
    text, blocks = "", []
    if lead or (headings and pieces and pieces[0].kind != "prose"):
        first = pieces.pop(0)
        text, blocks = f"{title}{_BLANK_LINE}{first.text}", [*headings, *first.blocks]
    else:
        pieces[:0] = _pieces(headings, size, size)
    headed = True  # whether the chunk that is being filled starts with the heading
    for piece in pieces:
        prefix = above if piece.kind == "table" and not headed else ""
        if text and len(prefix) + len(text) + len(piece.glue) + len(piece.text) <= size:
            text, headed = prefix + text + piece.glue + piece.text, headed or bool(prefix)
            blocks += piece.blocks
            continue
        if text:
            yield text, blocks
            headed = piece.kind == "table"
        text, blocks = (above if piece.kind == "table" else "") + piece.text, list(piece.blocks)
    if text:
        yield text, blocks


def _pieces(blocks: Sequence[Block], size: int, first_size: int) -> Iterator[_Piece]:
    index = 0
    while index < len(blocks):
        room = size if index else first_size
        group = _whole_group(blocks[index : index + 3], room)
        if group:
            kind = "table" if any(block.type == "table" for block in group) else "code"
            yield _piece_of((_BLANK_LINE, _BLANK_LINE.join([b.text for b in group]), group, kind))
        else:
            block = blocks[index]
            for glue, text, kind in _cut(_BLANK_LINE, block.text, room, block.type == "list"):
                yield _piece_of((glue, text, (block,), kind))
        index += len(group) or 1


def _whole_group(ahead: Sequence[Block], room: int) -> Sequence[Block]:
    """A table or code at the start of `ahead`, with its caption or the line that leads to it."""
    if ahead[0].type not in _WHOLE and (len(ahead) < 2 or ahead[1].type not in _WHOLE):
        return ()
    kinds = [block.type in _WHOLE for block in ahead]
    if kinds[0]:
        # A caption between two tables is taken to be that of the second.
        below = len(ahead) > 1 and _is_caption(ahead[1]) and not any(kinds[2:])
        return ahead[: 1 + below]
    if ahead[0].type == "paragraph":
        fits = len(ahead[0].text) + len(_BLANK_LINE) + len(ahead[1].text) <= room
        short = len(ahead[0].text) <= LONGEST_CAPTION
        leads = ahead[0].text.rstrip("*_").endswith((":", "：")) and (fits or short)
        if _is_caption(ahead[0]):
            return ahead[:2]
        if leads:
            return [ahead[0], *_whole_group(ahead[1:], room)]
    return ()


def _is_caption(block: Block) -> bool:
    short = block.type in ("paragraph", "figure") and len(block.text) <= LONGEST_CAPTION
    return short and _CAPTION.match(block.text) is not None


def _cut(glue: str, text: str, room: int, is_list: bool) -> Iterator[tuple[str, str, str]]:
    """Glue, text and kind: list items if they fit, else lines, else sentences, else words."""
    if len(text) <= room:
        yield glue, text, "prose"
    elif is_list:
        # Every line of an item but its first is indented, so this never cuts its code.
        for seam, item in _split(_ITEM, glue, text):
            yield from _cut(seam, item, room, False)
    else:
        for seam, part, kind in _lines(glue, text):
            if kind == "prose":
                yield from ((s, words, kind) for s, words in _cut_line(seam, part, room))
            else:
                yield seam, part, kind


def _lines(glue: str, text: str) -> Iterator[tuple[str, str, str]]:
    """Single lines, but all those of a nested table, code block or formula together."""
    lines = text.split("\n")
    bare = [line[nesting.end() :] if (nesting := _NESTED.match(line)) else line for line in lines]
    start = 0
    while start < len(lines):
        end, kind = start + 1, "prose"
        if fence := _FENCE.match(bare[start]):
            while end < len(lines) and lines[end].lstrip(" >").rstrip() != fence[0]:
                end += 1
            end, kind = end + 1, "code"
        elif bare[start].startswith("| ") and "".join(bare[end : end + 1]).startswith("| ---"):
            while end < len(lines) and bare[end].startswith("|"):
                end += 1
            kind = "table"
        if part := "\n".join(lines[start:end]):
            yield glue, part, kind
        glue, start = "\n" if part else glue + "\n", end


def _cut_line(glue: str, text: str, room: int, depth: int = 0) -> Iterator[tuple[str, str]]:
    if len(text) <= room:
        yield glue, text
    elif depth < len(_SEAMS):
        for seam, part in _split(_SEAMS[depth], glue, text):
            yield from _cut_line(seam, part, room, depth + 1)
    else:
        for start in range(0, len(text), room):
            yield "" if start else glue, text[start : start + room]


def _split(seams: re.Pattern[str], glue: str, text: str) -> Iterator[tuple[str, str]]:
    start = 0
    for seam in seams.finditer(text):
        if seam.start() > start:
            yield glue, text[start : seam.start()]
            glue = ""
        glue, start = glue + seam[0], seam.end()
    if start < len(text):
        yield glue, text[start:]


def _link(address: str, anchor: str | None, pages: Sequence[int]) -> str:
    if "#" in address:  # a record's own url, which is as deep as a link to it goes
        return address
    if pages:
        return f"{address}#page={pages[0]}"
    if anchor and not _URL_SAFE.fullmatch(anchor):
        anchor = quote(anchor, safe="/:@!$&*+,;=%")
    return f"{address}#{anchor}" if anchor else address


def _uuid(name: str, count: int) -> str:
    """With the bits of version 5. The `uuid` module takes several times as long."""
    digits = hashlib.sha256(f"{name}\0{count}".encode(errors="replace")).hexdigest()
    variant = "89ab"[int(digits[16], 16) % 4]
    return f"{digits[:8]}-{digits[8:12]}-5{digits[13:16]}-{variant}{digits[17:20]}-{digits[20:32]}"
