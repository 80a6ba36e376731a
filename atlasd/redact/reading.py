"""One block of Markdown as its reader sees it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import pyromark

from atlasd.redact.edits import Edit, Edited, Span
from atlasd.visible import OPTIONS, name_and_detail

_EMPHASES = {"Emphasis": 1, "Strong": 2, "Strikethrough": 2}  # and the width of their marks
TAG = re.compile(rb"</?([A-Za-z][A-Za-z0-9]*)(?:\s[^<>\xfe]*)?/?>|<!--[^<>\xfe]*-->")
_BLOCK_TAG = re.compile(rb"(?i)p|div|t[dhr]|li|d[td]|h\d|pre|table|summary")
_TARGET_PART = re.compile(rb'[^"<>\s](?:[^"<>\n]*[^"<>\s])?')
_UNSEEN_PART = re.compile(rb'(?:!--|[\s~^])*+([^\[\]"<>|`\n]*)')
_LAYOUT = re.compile(rb"(?:[^A-Za-z0-9\x80-\xff]|\d{1,9}[.)](?!\S))*+|[xX]")  # list and task marks
_NOT_LAYOUT = bytes(set(range(256)) - set(b"|\n"))


@dataclass
class Inline:
    """An element with a mark on either side."""

    kind: Literal["emphasis", "code", "link", "autolink", "image"]
    opener: Span
    closer: Span


class Reading:
    """One block's visible text, and what each byte of its source is for."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.pieces: list[tuple[int, int, bool]] = []  # visible text, and whether it is literal
        self.inlines: list[Inline] = []
        self.tags: list[Span] = []  # inline HTML
        self.walls: list[Span] = []  # between cells, items and paragraphs
        self._gaps: list[Edit] = []
        self._targets: list[Span] = []
        self._done = 0  # the end of the last piece
        self._joint = b""  # what the reader sees between it and the next
        self._at_wall = True
        self._walk()
        self._add_gap(len(source))
        self.visible = Edited(source, self._gaps)
        self.unseen = sorted(self._unseen())  # link targets, attributes, comments

    def separated(self) -> Edited:
        """The visible text with a space for each mark and `<br>`: in `**Tel**5550132` and
        `5550132<sup>1</sup>`, markup is all that ends a word."""
        walls = set(self.walls)
        gaps = [
            (
                start,
                end,
                joint if (start, end) in walls or self.source[start:end] == b"\\" else b" ",
            )
            for start, end, joint in self._gaps
        ]
        return Edited(self.source, gaps)

    def _walk(self) -> None:
        literal = False
        events: Any = pyromark.events_with_range(self.source.decode(), options=OPTIONS)
        inner_end = 0
        for event, place in events:
            start, end = place["start"], place["end"]
            name, detail = name_and_detail(event)
            element = name_and_detail(detail)[0] if name in ("Start", "End") else name
            if name == "Text":
                self._add_piece(start, end, literal)
            elif name == "Code":
                self._add_code(start, end)
            elif name in ("Html", "InlineHtml"):
                self._add_html(start, end)
            elif name in ("SoftBreak", "HardBreak"):
                self._joint = b"\n"
            elif element in _EMPHASES:
                if name == "End":
                    width = (
                        1 if self.source[start + 1] != self.source[start] else _EMPHASES[element]
                    )
                    self.inlines.append(
                        Inline("emphasis", (start, start + width), (end - width, end))
                    )
            elif element in ("Link", "Image"):
                if name == "Start":
                    end = start + 1 + (element == "Image")
                else:
                    self._add_link(start, inner_end, end)
                self._at_wall |= element == "Image"
            else:
                self._at_wall = True
                literal = name == "Start" and element in ("CodeBlock", "HtmlBlock")
            inner_end = end

    def _add_piece(self, start: int, end: int, literal: bool) -> None:
        if start < end:
            self._add_gap(start)
            self.pieces.append((start, end, literal))
            self._done = end

    def _add_gap(self, end: int) -> None:
        start, gap = self._done, self.source[self._done : end]
        if self._at_wall or end == len(self.source):
            self.walls.append((start, end))
            # Tables keep their layout, by which a value's column header is found.
            self._joint = gap.translate(None, _NOT_LAYOUT) if b"|" in gap else b"\n\n"
        elif gap == b"\\" and self.source[end] == ord("|"):
            self._joint = gap
        if gap != self._joint:
            self._gaps.append((start, end, self._joint))
        self._joint, self._at_wall = b"", False

    def _add_code(self, start: int, end: int) -> None:
        code = self.source[start:end]
        width = len(code) - len(code.lstrip(b"`"))
        width += code[width] == code[-width - 1] == ord(" ") and bool(code.strip(b"` "))
        self._add_piece(start + width, end - width, literal=True)
        self.inlines.append(Inline("code", (start, start + width), (end - width, end)))

    def _add_html(self, start: int, end: int) -> None:
        for tag in TAG.finditer(self.source, start, end):
            self._add_piece(start, tag.start(), literal=True)
            start, name = tag.end(), tag[1] or b""
            if name.lower() == b"br":
                self._joint = b"\n"
            else:
                self.tags.append(tag.span())
                self._at_wall |= bool(_BLOCK_TAG.fullmatch(name))
        self._add_piece(start, end, literal=True)

    def _add_link(self, start: int, inner_end: int, end: int) -> None:
        if self.source[start] == ord("<"):
            self.inlines.append(Inline("autolink", (start, start + 1), (end - 1, end)))
            return
        is_image = self.source[start] == ord("!")
        closer = max(self.source.find(b"]", inner_end, end), inner_end)
        kind: Literal["image", "link"] = "image" if is_image else "link"
        self.inlines.append(Inline(kind, (start, start + 1 + is_image), (closer, end)))
        self._targets.append((closer + 2, end - 1))

    def _unseen(self) -> Iterator[Span]:
        """All of the source that is neither visible nor syntax, whatever made it invisible."""
        rest = bytearray(self.source)
        for start, end in self._targets:
            yield from (part.span() for part in _TARGET_PART.finditer(self.source, start, end))
        marks = [mark for inline in self.inlines for mark in (inline.opener, inline.closer)]
        names = [tag.span(1) for tag in TAG.finditer(self.source) if tag[1]]
        for start, end, *_ in (*self.pieces, *marks, *names):
            rest[start:end] = b"\n" * (end - start)
        for part in _UNSEEN_PART.finditer(rest):
            words = part[1].removesuffix(b"--").rstrip()
            if not _LAYOUT.fullmatch(words):
                yield part.start(1), part.start(1) + len(words)
