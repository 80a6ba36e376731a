"""The walk that turns a cleaned tree into blocks."""

from collections.abc import Callable, Iterable, Sequence

from turbohtml import Element, Node, Text

from atlasd import markdown
from atlasd.document import Block
from atlasd.markdown import STRONG, Item, Part
from atlasd.parsers.html import headings, tables
from atlasd.parsers.html.code import code_text
from atlasd.parsers.html.inline import (
    BLOCKS,
    BREAK,
    INLINE,
    BlockInside,
    InlineReader,
    finish,
    signature_text,
)
from atlasd.parsers.html.shortcut import quick_line, quick_list
from atlasd.parsers.html.tree import (
    DISPLAY_MATH,
    FOOTNOTE,
    HEADINGS,
    LABEL,
    LANGUAGE,
    SIGNATURE,
    TASK,
    TITLE,
    child_elements,
    make_shallow,
    plain,
)

# Deeper lists and quotes are written at this depth: Markdown readers give up on them.
_MAX_NESTING = 20
_MAX_LIST_START = 10**8
_MOSTLY_TEXT = frozenset(("p", "div", "dd"))
_LISTS = ("ul", "ol", "menu", "dir")


def to_blocks(roots: Sequence[Element], base: str | None) -> list[Block]:
    try:
        return _Walk(base).blocks_of(roots)
    except RecursionError:
        for root in roots:
            make_shallow(root)
        return _Walk(base).blocks_of(roots)


class _Walk:
    def __init__(self, base: str | None) -> None:
        self.inline = InlineReader(base)
        self.base = base
        self.nesting = 0

    def blocks_of(self, nodes: Iterable[Node]) -> list[Block]:
        blocks: list[Block] = []
        self.container(nodes, blocks)
        return blocks

    def container(
        self, nodes: Iterable[Node], blocks: list[Block], begun: list[Part] | None = None
    ) -> None:
        """`begun` is the paragraph that the nodes stand in, and that goes on after them."""
        parts = [] if begun is None else begun
        for node in nodes:
            if type(node) is Text:
                text = node.data
                if parts or not text.isspace():
                    parts.append(text)
            elif type(node) is Element:
                tag = node.tag
                if tag in BLOCKS:
                    if parts:
                        _end_paragraph(parts, blocks)
                    if tag in _MOSTLY_TEXT and (line := quick_line(node, self.base)):
                        blocks.append(markdown.paragraph(line))
                    else:
                        _WRITERS.get(tag, _Walk.container)(self, node, blocks)
                elif tag == "br" and _ends_in_break(parts):
                    _end_paragraph(parts, blocks)
                elif tag in INLINE:
                    try:
                        self.inline.add(node, tag, parts)
                    except BlockInside:
                        self.container(node, blocks, parts)
                else:
                    self.container(node, blocks, parts)
        if parts and begun is None:
            _end_paragraph(parts, blocks)

    def nested(self, element: Element) -> list[Block]:
        self.nesting += 1
        blocks: list[Block] = []
        self.container(element, blocks)
        self.nesting -= 1
        return blocks

    def heading(self, element: Element, blocks: list[Block]) -> None:
        level = int(element.tag[1])
        anchor = headings.anchor_of(element)
        if len(element) == 1 and type(element[0]) is Text:
            if words := markdown.escape(plain(element)):
                blocks.append(markdown.heading(level, words, anchor))
            return
        headings.unlink(element)
        line = quick_line(element, self.base, signed=True)
        rest: list[Node] = []
        if line is None:
            rest = headings.swallowed(element)
            line = self.inline.line(element)
        if line:
            blocks.append(markdown.heading(level, line, anchor))
        if rest:
            self.container(rest, blocks)

    def cell(self, element: Element) -> str:
        only = element[0] if len(element) == 1 else None
        if type(only) is Text:
            return finish([only.data], markdown.LINE_BREAK)
        if type(only) is Element and only.tag in _MOSTLY_TEXT:
            element = only
        line = quick_line(element, self.base)
        return self.inline.line(element) if line is None else line

    def item(self, element: Element) -> list[Block]:
        line = quick_line(element, self.base, signed=True)
        return [markdown.paragraph(line)] if line else self.nested(element)

    def code(self, element: Element, blocks: list[Block]) -> None:
        text = code_text(element)
        if text and not text.isspace():
            blocks.append(
                markdown.code(text, element.attr(LANGUAGE) or "", element.attr(TITLE) or "")
            )

    def quote(self, element: Element, blocks: list[Block]) -> None:
        if self.nesting >= _MAX_NESTING:
            self.container(element, blocks)
        elif inner := self.nested(element):
            blocks.append(markdown.quote(inner))

    def label(self, element: Element, blocks: list[Block]) -> None:
        """A term, or the title of a box or a tab."""
        inner = child_elements(element)
        if len(inner) == 1 and inner[0].tag == "p" and plain(inner[0]) == plain(element):
            inner[0].unwrap()
        line = quick_line(element, self.base)
        if line and STRONG not in line:
            line = markdown.strong(line)
        else:
            parts: list[Part] = []
            try:
                self.inline.styled(element, STRONG, parts)
            except BlockInside:
                self.container(element, blocks)
                return
            line = finish(parts, markdown.LINE_BREAK)
        if line:
            blocks.append(markdown.paragraph(line, element.attr("id")))

    def signature(self, element: Element, blocks: list[Block]) -> None:
        if text := signature_text(element):
            blocks.append(Block("paragraph", markdown.code_span(text), anchor=element.attr("id")))

    def display_math(self, element: Element, blocks: list[Block]) -> None:
        blocks.append(markdown.display_math(element.text))

    def footnote(self, element: Element, blocks: list[Block]) -> None:
        blocks.append(markdown.footnote(element.attr(LABEL) or "", self.nested(element)))

    def figure(self, element: Element, blocks: list[Block]) -> None:
        caption = next((c for c in child_elements(element) if c.tag == "figcaption"), None)
        line = self.inline.line(caption) if caption else ""
        inner = self.blocks_of([node for node in element if node != caption])
        if inner and all(block.type == "figure" for block in inner):
            blocks.append(markdown.figure("\n".join([block.text for block in inner]), line))
        elif line:
            leads = caption == child_elements(element)[0] and element.text.strip()[:1]
            inner.insert(0 if leads else len(inner), markdown.paragraph(line))
            blocks += inner
        else:
            blocks += inner

    def table(self, element: Element, blocks: list[Block]) -> None:
        groups = tables.row_groups(element)
        if tables.is_layout(element, groups):
            self.container(element, blocks)
            return
        caption = next((c for c in child_elements(element) if c.tag == "caption"), None)
        line = self.inline.line(caption) if caption else ""
        if rows := tables.grid(element, groups, self.cell):
            blocks.append(markdown.table(rows, line))
        elif line:
            blocks.append(markdown.paragraph(line))

    def listing(self, element: Element, blocks: list[Block]) -> None:
        if self.nesting >= _MAX_NESTING:
            self.container(element, blocks)
            return
        if not (blocks and blocks[-1].type == "list") and (text := quick_list(element, self.base)):
            blocks.append(Block("list", text))
            return
        nodes = _list_children(element)
        step = 1 if element.attr("reversed") is None else -1
        number = _number(element.attr("start"), 1 if step == 1 else len(nodes)) - step
        start = number + step if element.tag == "ol" else None
        items: list[Item] = []
        content: list[Block] = []  # of the last item
        for node in nodes:
            if type(node) is Element and node.tag == "li":
                number = _number(node.attr("value"), max(number + step, 0))
                if start is not None and number != start + len(items):
                    _end_list(items, start, blocks)  # Markdown can only count up from a start
                    start = number
                content, task = self.item(node), node.attr(TASK)
                items.append(Item(content, None if task is None else task == "done"))
            elif items and not (type(node) is Element and node.tag == FOOTNOTE):
                self.nesting += 1  # such as a list directly in a list: it belongs to the item above
                self.container([node], content)
                self.nesting -= 1
            else:
                _end_list(items, start, blocks)
                self.container([node], blocks)
        _end_list(items, start, blocks)


_WRITERS: dict[str, Callable[[_Walk, Element, list[Block]], None]] = {
    **dict.fromkeys(HEADINGS, _Walk.heading),
    **dict.fromkeys(_LISTS, _Walk.listing),
    **dict.fromkeys(("pre", "listing", "xmp", "plaintext"), _Walk.code),
    **dict.fromkeys(("dt", "summary", "legend"), _Walk.label),
    "blockquote": _Walk.quote,
    "figure": _Walk.figure,
    "table": _Walk.table,
    SIGNATURE: _Walk.signature,
    DISPLAY_MATH: _Walk.display_math,
    FOOTNOTE: _Walk.footnote,
}


def _ends_in_break(parts: list[Part]) -> bool:
    """A second break after it leaves an empty line, which is how old pages end a paragraph."""
    last = parts[-1] if parts else ""
    return BREAK in parts[-2:] and isinstance(last, str) and last.isspace()


def _end_paragraph(parts: list[Part], blocks: list[Block]) -> None:
    if line := finish(parts, markdown.LINE_BREAK):
        if line[-1] == ")" and markdown.is_picture(line):
            blocks.append(markdown.figure(line))
        else:
            blocks.append(markdown.paragraph(line))
    parts.clear()


def _end_list(items: list[Item], start: int | None, blocks: list[Block]) -> None:
    # An empty bullet is what is left of removed junk; an empty number keeps the count right.
    first = next((at for at, item in enumerate(items) if item.blocks), None)
    if first is not None:
        shown = [item for item in items[first:] if item.blocks or start is not None]
        number = None if start is None else start + first
        blocks.append(markdown.list_of(shown, number, blocks[-1] if blocks else None))
    items.clear()


def _list_children(element: Element) -> list[Node]:
    """Its items and whatever else it holds, with wrappers around items taken away."""
    nodes: list[Node] = []
    for node in element:
        if type(node) is Element:
            is_wrapper = node.tag not in ("li", "pre", FOOTNOTE, *_LISTS)
            if is_wrapper and any(child.tag == "li" for child in child_elements(node)):
                nodes += _list_children(node)
            else:
                nodes.append(node)
        elif type(node) is Text and not node.data.isspace():
            nodes.append(node)
    return nodes


def _number(value: str | None, default: int) -> int:
    digits = value.strip() if value else ""
    return min(int(digits[:12]), _MAX_LIST_START) if digits.isdecimal() else default
