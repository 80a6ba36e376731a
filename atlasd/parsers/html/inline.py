"""Running text: emphasis, code, links and pictures."""

import re

from turbohtml import Element, Text

from atlasd import markdown
from atlasd.markdown import CODE, EMPHASIS, READY, STRIKE, STRONG, Part
from atlasd.parsers.html.code import code_text
from atlasd.parsers.html.links import resolve
from atlasd.parsers.html.shortcut import PERMALINK_SIGNS
from atlasd.parsers.html.tree import (
    BLOCK_TAGS,
    CODE_TAGS,
    DISPLAY_MATH,
    FOOTNOTE,
    FOOTNOTE_MARK,
    LABEL,
    MATH,
    SIGNATURE,
    plain,
)

# A line break while text is being collected. Python counts it as white space, so it is trimmed and
# moved out of emphasis like a space.
BREAK = "\u2028"
_KEPT_SPACE = "\0"  # no parsed text holds it
_MAX_EMOJI_CHARS = 4
_SPACES = re.compile("  +")
_PERMALINK = re.compile(PERMALINK_SIGNS)

BLOCKS = BLOCK_TAGS | {DISPLAY_MATH, FOOTNOTE, SIGNATURE}
_STYLES = {
    **dict.fromkeys(("em", "i", "cite", "dfn", "var"), EMPHASIS),
    **dict.fromkeys(("strong", "b"), STRONG),
    **dict.fromkeys(("del", "s", "strike"), STRIKE),
}
_UNSEEN = frozenset(
    (
        "script",
        "style",
        "template",
        "title",
        "iframe",
        "noembed",
        "annotation",
        "desc",
        "rp",
        "datalist",
    )
)
_CONTROLS = ("label", "button", "text", "tspan")  # boxes of their own, so their words stay apart
_MEDIA = frozenset(("img", "video", "audio"))
INLINE = frozenset(
    (
        "a",
        "br",
        "sup",
        "sub",
        "q",
        MATH,
        FOOTNOTE_MARK,
        *_STYLES,
        *CODE_TAGS,
        *_UNSEEN,
        *_MEDIA,
        *_CONTROLS,
    )
)


class BlockInside(Exception):
    """An element that was taken for running text holds a block."""


class InlineReader:
    def __init__(self, base: str | None) -> None:
        self._base = base
        self._open: set[str] = set()  # styles that enclose the text being read
        self._flat = False

    def line(self, element: Element) -> str:
        """Inline Markdown for a heading, cell or caption, where blocks can only be lines."""
        self._flat = True
        parts: list[Part] = []
        self.collect(element, parts)
        self._flat = False
        return finish(parts, markdown.LINE_BREAK)

    def collect(self, parent: Element, parts: list[Part]) -> None:
        for node in parent:
            if type(node) is Text:
                parts.append(node.data)
            elif type(node) is Element:
                tag = node.tag
                if tag in INLINE:
                    self.add(node, tag, parts)
                elif tag not in BLOCKS:
                    self.collect(node, parts)
                elif self._flat:
                    self._flatten(node, tag, parts)
                else:
                    raise BlockInside

    def add(self, element: Element, tag: str, parts: list[Part]) -> None:
        """Adds one of the `INLINE` elements."""
        if tag in CODE_TAGS:
            self._code(element, parts)
        elif tag == "a":
            self._link(element, parts)
        elif tag in _STYLES:
            self.styled(element, _STYLES[tag], parts)
        elif tag == "br":
            parts.append(BREAK)
        elif tag in _MEDIA:
            self._media(element, parts)
        elif tag in ("sup", "sub"):
            if inner := self._inner(element).strip():
                script = markdown.superscript if tag == "sup" else markdown.subscript
                parts.append((READY, script(inner)))
        elif tag in _CONTROLS:
            if type(element.previous_sibling) is Element:
                parts.append(" ")
            self._unmarked(element, parts)
        elif tag == "q":
            parts.append((READY, f"“{self._inner(element)}”"))
        elif tag == MATH:
            parts.append((READY, markdown.math(element.text)))
        elif tag == FOOTNOTE_MARK:
            parts.append((READY, markdown.footnote_mark(element.attr(LABEL) or "")))

    def styled(self, element: Element, style: str, parts: list[Part]) -> None:
        if style in self._open:
            self._unmarked(element, parts)
            return
        self._open.add(style)
        try:
            inner = self._inner(element)
        finally:
            self._open.remove(style)
        if inner:
            parts.append((style, inner))

    def _inner(self, element: Element) -> str:
        parts: list[Part] = []
        self._unmarked(element, parts)
        return markdown.join_inline(parts)

    def _unmarked(self, element: Element, parts: list[Part]) -> None:
        """Adds all of its content, or none if there is a block in it."""
        start = len(parts)
        try:
            self.collect(element, parts)
        except BlockInside:
            del parts[start:]
            if element.tag in INLINE:
                _dissolve(element)
            raise

    def _code(self, element: Element, parts: list[Part]) -> None:
        is_plain = len(element) == 1 and type(element[0]) is Text
        if not is_plain and element.select_one("br, pre, p, div"):
            if element.select_one("pre, p, div"):
                self._unmarked(element, parts)
                return
            for line_break in element.select("br"):
                line_break.replace_with(Text(" "))
        if text := element.text:
            parts.append((CODE, text))

    def _link(self, element: Element, parts: list[Part]) -> None:
        reference = element.attr("href")
        address = reference and resolve(reference, self._base)
        if not reference or not address:
            self._unmarked(element, parts)
            return
        inner = self._inner(element)
        if reference[0] == "#" and _PERMALINK.fullmatch(inner):
            return
        label = inner.strip()
        if not label:
            parts.append(inner)
        elif len(label) == len(inner):
            parts.append((READY, markdown.link(label, address)))
        else:
            before, _, after = inner.partition(label)
            parts += [before, (READY, markdown.link(label, address)), after]

    def _media(self, element: Element, parts: list[Part]) -> None:
        source = element.select_one("source[src]") if len(element) else None
        reference = element.attr("data-src") or (source or element).attr("src")
        address = resolve(reference or "", self._base)
        alt = " ".join((element.attr("alt") or element.attr("title") or "").split())
        if 0 < len(alt) <= _MAX_EMOJI_CHARS and not any(map(str.isalnum, alt)):
            parts.append(alt)
        elif address or alt:
            parts.append((READY, markdown.image(alt, address)))

    def _flatten(self, block: Element, tag: str, parts: list[Part]) -> None:
        parts.append(BREAK)
        if tag == "pre":
            for line in code_text(block).split("\n"):
                span = markdown.code_span(line).replace(" ", _KEPT_SPACE) if line.strip() else ""
                parts += [(READY, span), BREAK]
        elif tag == SIGNATURE:
            parts.append((CODE, signature_text(block)))
        elif tag == DISPLAY_MATH:
            parts.append((READY, markdown.math(block.text)))
        else:
            if tag == "li":
                parts.append(_item_sign(block))
            self.collect(block, parts)
        parts.append(BREAK)


def finish(parts: list[Part], line_break: str) -> str:
    """The parts as inline Markdown, with white space collapsed as a browser does."""
    text = markdown.join_inline(parts).strip()
    if "\n" in text:
        text = text.replace("\n", " ")
    if "\t" in text or "\r" in text:
        text = text.replace("\t", " ").replace("\r", " ")
    if "  " in text:
        text = _SPACES.sub(" ", text)
    if BREAK in text:
        text = line_break.join(filter(None, map(str.strip, text.split(BREAK))))
    return text.replace(_KEPT_SPACE, " ")


def signature_text(element: Element) -> str:
    for part in element.select("br, div, dd"):
        part.insert_before(Text(" "))
    return plain(element).rstrip("¶# ")


def _item_sign(item: Element) -> str:
    # Unwrapping the first paragraph keeps the sign on the line of its text.
    first = next((node for node in item if type(node) is Element or node.text.strip()), None)
    if type(first) is Element and first.tag == "p":
        first.append(Text(BREAK))
        first.unwrap()
    return "• "


def _dissolve(element: Element) -> None:
    """Markdown has no link or emphasis around blocks. A link moves to the first line inside."""
    reference = element.attr("href") if element.tag == "a" else None
    element.tag = "span"
    if reference and (first := element.select_one("h2, h3, h4, h5, h6, p")):
        first.wrap_children(Element("a", {"href": reference}))
