"""What a reader sees of a piece of Markdown."""

import html
import re
import unicodedata
from typing import Any, Literal, NamedTuple

import pyromark

REDACTION_LABEL = re.compile(r"(\[REDACTED:[\w.:-]+\])")
OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_TASKLISTS
)
Role = Literal["text", "heading", "row", "item", "code"]

# Thai and Lao, Myanmar, Khmer, kana and Han.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
    "\uff66-\uff9f\U00020000-\U0003ffff"
)
_WORD = re.compile(rf"[^\W{_UNSPACED}]+|\w")
_ASCII_WORD = re.compile(r"\w+", re.ASCII)
_INLINE_TAGS = frozenset(["Emphasis", "Strong", "Strikethrough", "Link"])
_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|</?[A-Za-z][^<>]*>", re.S)
# Words, `snake_case` and simple code spans.
_SIMPLE_LINE = re.compile(r"(?:[^\\`*_\[<&~]++|(?<=[^\W_])_(?=[^\W_])|`[^`\s][^`\n]*+`(?!`))*+")


def heading_text(heading: str) -> str:
    """The plain text of a heading block."""
    line = heading.lstrip("#").strip()
    if _SIMPLE_LINE.fullmatch(line):
        return line.replace("`", "").rstrip()
    parts: list[str] = []
    for event in pyromark.events(heading, options=OPTIONS):
        match event:
            case {"Text": str(text)} | {"Code": str(text)}:
                parts.append(text)
    return "".join(parts).strip()


class Span(NamedTuple):
    """A stretch of visible text, and the part that it plays."""

    role: Role
    text: str
    depth: int = (
        0  # a heading's level, a row's filled cells, an item's nesting, a code line's indent
    )


def spans(markdown: str) -> list[Span]:
    """All visible text in reading order. Footnotes come last, as on a rendered page."""
    reader = _Reader()
    for event in pyromark.events(markdown, options=OPTIONS):
        reader.read(event)
    return reader.body + reader.notes


def words(text: str) -> list[str]:
    """Lower-case words. In scripts that are written without spaces, each character is one."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return _WORD.findall(unicodedata.normalize("NFC", text).lower())


class _Reader:
    def __init__(self) -> None:
        self.body: list[Span] = []
        self.notes: list[Span] = []
        self.out = self.body
        self.parts: list[str] = []
        self.role: Role = "text"
        self.depth = 0
        self.lists = 0
        self.images = 0
        self.cell_start = 0

    def read(self, event: Any) -> None:
        if isinstance(event, str):  # a line break or a rule
            self.parts.append(" ")
            return
        ((kind, value),) = event.items()
        if kind in ("Text", "Code"):
            if not self.images:
                self.parts.append(value)
        elif kind in ("Start", "End"):
            tag = value if isinstance(value, str) else next(iter(value))
            if tag not in _INLINE_TAGS:
                (self._open if kind == "Start" else self._close)(tag, value)
        elif kind == "Html":
            self.parts.append(value)
        elif kind == "InlineHtml" and value.startswith("<br"):
            self.parts.append(" ")

    def _open(self, tag: str, value: Any) -> None:
        if tag == "Image":
            self.images += 1
        elif tag == "TableCell":
            self.parts.append(" | " if self.parts else "")
            self.cell_start = len(self.parts)
        elif tag != "Paragraph" or self.parts:  # an item's first paragraph is the item
            self._flush()
            if tag == "Heading":
                self.role, self.depth = "heading", int(value[tag]["level"][1])
            elif tag in ("TableHead", "TableRow"):
                self.role = "row"
            elif tag == "Item":
                self.role, self.depth = "item", self.lists - 1
            elif tag == "List":
                self.lists += 1
            elif tag == "FootnoteDefinition":
                self.out = self.notes

    def _close(self, tag: str, value: Any) -> None:
        if tag == "Image":
            self.images -= 1
        elif tag == "TableCell":
            self.depth += bool(_WORD.search("".join(self.parts[self.cell_start :])))
        elif tag == "CodeBlock":
            lines = "".join(self.parts).expandtabs().split("\n")
            self.out += [Span("code", s, len(s) - len(s.lstrip())) for s in lines if s.strip()]
            self.parts = []
        else:
            if tag == "HtmlBlock":
                self.parts = [html.unescape(_MARKUP.sub(" ", "".join(self.parts)))]
            self._flush()
            self.lists -= tag == "List"
            if tag == "FootnoteDefinition":
                self.out = self.body

    def _flush(self) -> None:
        if text := "".join(self.parts).strip():
            self.out.append(Span(self.role, text, self.depth))
        self.parts, self.role, self.depth = [], "text", 0


def name_and_detail(event: Any) -> tuple[str, Any]:
    """pyromark gives an event or a tag as its bare name, or as a map from that to its detail."""
    return (event, None) if isinstance(event, str) else next(iter(event.items()))
