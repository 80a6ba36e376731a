"""Cuts CommonMark into top-level blocks.

A plain block keeps its source text, with its links made whole. A block that holds HTML is
rendered and read by the HTML parser, so that it comes out as its rendered twin does.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyromark

from atlasd import markdown
from atlasd.document import Block, BlockType
from atlasd.parsers.html.links import resolve
from atlasd.parsers.markdown import embedded
from atlasd.parsers.markdown.fences import info_of
from atlasd.visible import OPTIONS

_SOURCE_TYPES: dict[str, BlockType] = {
    "Paragraph": "paragraph",
    "List": "list",
    "BlockQuote": "quote",
    "FootnoteDefinition": "footnote",
}


class _Edit(NamedTuple):
    start: int  # in bytes, as pyromark counts
    end: int
    text: str


@dataclass
class _Piece:
    """One top-level block of the source."""

    kind: str
    detail: Any
    start: int
    end: int
    events: list[tuple[Any, Any]] = field(default_factory=list)  # without its own start and end


def read_blocks(text: str, url: str | None) -> list[Block]:
    data = text.encode()
    closed = embedded.closed_in(text)
    blocks: list[Block] = []
    run: list[str] = []  # an element may open in one block and close several blocks later
    depth = 0
    for piece in _pieces(text):
        links, tags = _scan(piece, data, url)
        line_start = _line_start(data, piece.start)
        # As typed, an indented list could become part of the block before it.
        if not (tags or depth or (piece.kind == "List" and data[line_start] in b" \t")):
            blocks += _plain(piece, data, links)
            continue
        source = data[piece.start : piece.end].decode()
        known = closed if piece.kind == "HtmlBlock" else embedded.closed_in(source)
        for start, end in tags:
            markup = embedded.as_meant(data[start:end].decode(), known)
            depth = max(depth + embedded.depth_change(markup), 0)
            links.append(_Edit(start, end, markup))
        edits = sorted([*links, *_footnote_marks(piece)])
        run.append(_edited(data, line_start, piece.end, edits))
        if not depth:
            blocks += embedded.convert(run, url)
            run = []
    return blocks + embedded.convert(run, url)


def _pieces(text: str) -> Iterator[_Piece]:
    depth = 0
    events: list[tuple[Any, Any]] = []
    stream: Iterator[tuple[Any, Any]] = pyromark.events_with_range(text, options=OPTIONS)
    for pair in stream:
        event = pair[0]
        if "Start" in event:
            depth += 1
        elif "End" in event:
            depth -= 1
            if not depth:
                opening, span = events[0]
                yield _Piece(*_named(opening["Start"]), span["start"], span["end"], events[1:])
                events = []
        if depth:  # what is left is a horizontal rule
            events.append(pair)


def _line_start(data: bytes, position: int) -> int:
    """Where the indent before `position` starts."""
    while position and data[position - 1] in b" \t":
        position -= 1
    return position


def _named(tag: Any) -> tuple[str, Any]:
    return (tag, None) if isinstance(tag, str) else next(iter(tag.items()))


def _scan(piece: _Piece, data: bytes, url: str | None) -> tuple[list[_Edit], list[tuple[int, int]]]:
    """The edits that make the piece's links stand alone, and the spans of its HTML."""
    edits: list[_Edit] = []
    tags = [(piece.start, piece.end)] if piece.kind == "HtmlBlock" else []
    links: list[Any] = []
    read = piece.start  # where the text seen so far ends
    for event, span in piece.events:
        if "Text" in event:
            pass
        elif "Start" in event:
            tag = event["Start"]
            if "Link" in tag or "Image" in tag:
                links.append(_named(tag)[1])
            elif tag == "HtmlBlock":
                tags.append((span["start"], span["end"]))
            read = span["start"]
            continue
        elif "End" in event and event["End"] in ("Link", "Image"):
            link = links.pop()
            target = resolve(link["dest_url"], url)
            as_typed = link["link_type"] == "Inline" and target == link["dest_url"]
            if not as_typed and link["link_type"] not in ("Autolink", "Email"):
                tail = markdown.link_end(target)
                edits.append(_Edit(data.index(b"]", read), _link_end(link, span, data), tail))
                read = edits[-1].end
                continue
        elif "InlineHtml" in event:
            tags.append((span["start"], span["end"]))
        read = span["end"]
    return edits, tags


def _footnote_marks(piece: _Piece) -> Iterator[_Edit]:
    for event, span in piece.events:
        if "FootnoteReference" in event:
            mark = embedded.footnote_mark(event["FootnoteReference"])
            yield _Edit(span["start"], span["end"], mark)


def _link_end(link: Any, span: Any, data: bytes) -> int:
    end: int = span["end"]
    # The range of `[label][]` stops before the empty brackets.
    return end + 2 if link["link_type"] == "Collapsed" and data.startswith(b"[]", end) else end


def _edited(data: bytes, start: int, end: int, edits: Sequence[_Edit]) -> str:
    parts = []
    for edit in edits:
        if start <= edit.start < end:
            parts += [data[start : edit.start].decode(), edit.text]
            start = edit.end
    return "".join(parts) + data[start:end].decode()


def _plain(piece: _Piece, data: bytes, edits: Sequence[_Edit]) -> list[Block]:
    if piece.kind == "CodeBlock":
        return _code(piece)
    if piece.kind == "Table":
        return [_table(piece, data, edits)]
    text = _edited(data, piece.start, piece.end, edits).rstrip(" \t\n")
    if piece.kind == "Heading":
        title = _heading_source(text)
        return [markdown.heading(int(piece.detail["level"][1]), title)] if title else []
    if piece.kind == "Paragraph" and _is_lone_image(piece):
        return [markdown.figure(text)]
    return [Block(_SOURCE_TYPES[piece.kind], text)] if text.strip() else []


def _heading_source(text: str) -> str:
    if "\n" in text:  # underlined
        return text.rpartition("\n")[0]
    title = text.lstrip("#")
    without_closing = title.rstrip("#")
    return (without_closing if without_closing[-1:] in " \t" else title).strip()


def _is_lone_image(piece: _Piece) -> bool:
    if not piece.events:
        return False
    (first, span), (_, last_span) = piece.events[0], piece.events[-1]
    return "Start" in first and "Image" in first["Start"] and span == last_span


def _code(piece: _Piece) -> list[Block]:
    text = "".join([event["Text"] for event, _ in piece.events]).removesuffix("\n")
    if not text.strip():
        return []
    info = info_of(piece.detail)
    return [markdown.display_math(text) if info.language == "math" else markdown.code(text, *info)]


def _table(piece: _Piece, data: bytes, edits: Sequence[_Edit]) -> Block:
    rows: list[list[str]] = []
    pending = list(reversed(edits))
    for event, span in piece.events:
        if event in ({"Start": "TableHead"}, {"Start": "TableRow"}):
            rows.append([])
        elif event == {"Start": "TableCell"}:
            own = []
            while pending and pending[-1].start < span["end"]:
                own.append(pending.pop())
            cell = _edited(data, span["start"], span["end"], own)
            rows[-1].append(cell.strip().replace("\\|", "|"))
    return markdown.table(rows)
