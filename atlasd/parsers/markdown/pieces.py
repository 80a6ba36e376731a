"""The top-level blocks of a source, and where in each its links, HTML and cells are.

One pass over the parser's events, none of which is kept: a long table or list has millions.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pyromark

from atlasd import markdown
from atlasd.parsers.html.links import resolve
from atlasd.visible import OPTIONS, name_and_detail

Span = tuple[int, int]  # in bytes, as pyromark counts
_Events = Iterator[tuple[Any, Any]]


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Piece:
    __slots__ = ("code", "detail", "end", "kind", "links", "marks", "rows", "start", "tags")

    def __init__(self, tag: Any, span: Any) -> None:
        self.kind, self.detail = name_and_detail(tag)  # as pyromark names it, or "Picture"
        self.start: int = span["start"]
        self.end: int = span["end"]
        self.links: list[Edit] = []  # that make its links stand alone
        self.tags: list[Span] = [(self.start, self.end)] if self.kind == "HtmlBlock" else []
        self.marks: list[Edit] = []  # references to footnotes, with their labels
        self.rows: list[list[Span]] = []
        self.code = ""


def read_pieces(text: str, data: bytes, url: str | None) -> Iterator[Piece]:
    """`data` is `text` in UTF-8."""
    events: _Events = pyromark.events_with_range(text, options=OPTIONS)
    for event, span in events:
        if "Start" in event:  # else it is a horizontal rule
            piece = Piece(event["Start"], span)
            if piece.kind == "CodeBlock":
                piece.code = "".join(_texts(events))
            else:
                _read_inside(piece, events, data, url)
            yield piece


def _texts(events: _Events) -> Iterator[str]:
    for event, _ in events:
        if "End" in event:
            return
        yield event["Text"]


def _read_inside(piece: Piece, events: _Events, data: bytes, url: str | None) -> None:
    opened: list[Any] = []
    read = piece.start  # where the text seen so far ends
    picture_end = None
    for event, span in events:
        if "Text" in event or "Code" in event:
            pass
        elif "Start" in event:
            opened.append(tag := event["Start"])
            read = span["start"]
            if tag == "TableCell" and piece.rows:
                piece.rows[-1].append((read, span["end"]))
            elif tag == "HtmlBlock":
                piece.tags.append((read, span["end"]))
            elif piece.kind == "Table" and tag in ("TableHead", "TableRow"):
                piece.rows.append([])
            continue
        elif "End" in event:
            if not opened:
                break
            tag, name = opened.pop(), event["End"]
            if name in ("Link", "Image"):
                edit = _link_edit(tag[name], span, read, data, url)
                piece.links += [edit] if edit else ()
                read = edit.end if edit else span["end"]
                if name == "Image" and span["start"] == piece.start:
                    picture_end = read
                continue
        elif "InlineHtml" in event:
            piece.tags.append((span["start"], span["end"]))
        elif "FootnoteReference" in event:
            piece.marks.append(Edit(span["start"], span["end"], event["FootnoteReference"]))
        read = span["end"]
    if read == picture_end and piece.kind == "Paragraph":
        piece.kind = "Picture"


def _link_edit(link: Any, span: Any, read: int, data: bytes, url: str | None) -> Edit | None:
    """`read` is where the link's text ends."""
    kind, target = link["link_type"], resolve(link["dest_url"], url)
    if kind in ("Autolink", "Email") or (kind == "Inline" and target == link["dest_url"]):
        return None
    end = span["end"]
    if kind == "Collapsed" and data.startswith(b"[]", end):  # its range stops before them
        end += 2
    return Edit(data.index(b"]", read), end, markdown.link_end(target))
