"""The one writer of Markdown syntax, for every format.

Inline functions take and give strings: `escape` turns plain text into inline Markdown, and the
others combine inline Markdown. Block functions take inline Markdown and give a `Block`.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from atlasd.document import Block, block_of

# Only what could be read as syntax is escaped: `snake_case`, `a < b` and `R&D` stay as they are.
# The pattern opens with one character class, which lets the engine skip plain text quickly.
_INLINE_SYNTAX = re.compile(
    r"""[`*\[\]\\_<&~] (?:
        (?<=[`*\[\]])
      | (?<=\\) (?![^\W_])
      | (?<=_) (?: (?<![^\W_]_) | (?![^\W_]) )
      | (?<=<) (?=[A-Za-z/!?]|[\w.+-]{1,64}@)
      | (?<=&) (?=\#?\w{1,32};)
      | (?<=~) (?: (?=~) | (?<=[^\W_]~|~~) | (?<!\s~)(?![^\W_]|(?<=^~)/) )
    )""",
    re.X,
)
_LINE_START_SYNTAX = re.compile(
    r"^(?:(?=#{1,6}(?:\s|$)|>|[-+](?:\s|$)|[:| ]*+[-=][-=:| ]*+$)|\d{1,9}(?=[.)](?:\s|$)))", re.M
)
_LINE_STARTERS = frozenset("#>-+=:| 0123456789")
_BACKTICKS = re.compile(r"`+")
_STARS = re.compile(r"\*+")
_URL_SYNTAX = re.compile(r'[ ()<>\\|"`\x00-\x1f]')
_LIST_MARKER = re.compile(r"\d*([-*.)])")
_PICTURE = re.compile(r"(\[)?!\[(?:[^\]\\]|\\.)*+\]\([^)]*\)(?(1)\]\([^)]*\))")
_LANGUAGE = re.compile(r"[^\s`]*")
# A wider grid is almost all padding, which readers add by themselves.
_MAX_PADDED_WIDTH = 100
LINE_BREAK = "\\\n"

# A part of a line for `join_inline`: plain text, or a style and what it applies to. CODE takes
# plain text; the other styles take inline Markdown.
Part = str | tuple[str, str]
READY, CODE, EMPHASIS, STRONG, STRIKE = "", "`", "*", "**", "~~"
_HTML_TAGS = {EMPHASIS: "em", STRONG: "strong", STRIKE: "del"}


class Item(NamedTuple):
    """A list item: its blocks, and for a task whether it is done."""

    blocks: Sequence[Block]
    checked: bool | None = None


def escape(text: str) -> str:
    return _INLINE_SYNTAX.sub(_backslashed, text)


def join_inline(parts: Sequence[Part]) -> str:
    """Parts as inline Markdown. Unlike with `+`, no part changes how its neighbours are read."""
    pieces: list[str] = []
    styled: list[tuple[int, str]] = []
    marks: list[int] = []
    text = held = ""
    previous = READY
    for part in parts:
        if isinstance(part, str):
            text += part
            continue
        style, content = part
        if text:
            text = _INLINE_SYNTAX.sub(_backslashed, text)
            if text[-1] == "!" and content[:1] == "[":  # would turn a link into an image
                text = text[:-1] + "\\!"
            pieces.append(text)
            text = ""
        elif (
            style and style == previous and _can_merge(style, held, content)
        ):  # `*a**b*` is not two emphases
            content = held + content
            pieces[-1] = code_span(content) if style == CODE else content
            held = content
            continue
        if style == CODE:
            pieces.append(code_span(content))
        else:
            if style:
                styled.append((len(pieces), style))
            elif content.startswith("[^") and content[-1] == "]":
                marks.append(len(pieces))
            pieces.append(content)
        previous, held = style, content
    if text:
        pieces.append(_INLINE_SYNTAX.sub(_backslashed, text))
    for index in marks:
        after = pieces[index + 1][:1] if index + 1 < len(pieces) else ""
        if after == "(" or (after == ":" and not index):  # would make it a link or a definition
            pieces[index] += "\\"
    for index, style in styled:
        before = pieces[index - 1][-1:] if index else ""
        after = pieces[index + 1][:1] if index + 1 < len(pieces) else ""
        pieces[index] = _wrap(pieces[index], style, before, after)
    return "".join(pieces)


def code_span(text: str) -> str:
    text = text.replace("\n", " ")
    if not text.strip():
        return text
    if "`" not in text and text[0] != " ":
        return f"`{text}`"
    ticks = _fence(text, 1)
    padding = " " if text[0] == "`" or text[-1] == "`" or text[0] == text[-1] == " " else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def emphasis(inline: str) -> str:
    return _wrap(inline, "*")


def strong(inline: str) -> str:
    return _wrap(inline, "**")


def superscript(inline: str) -> str:
    """Markdown has no syntax for it, and without one 10<sup>3</sup> would read as 103."""
    return f"<sup>{inline}</sup>"


def subscript(inline: str) -> str:
    return f"<sub>{inline}</sub>"


def link(inline: str, url: str) -> str:
    return f"[{inline}{link_end(url)}"


def link_end(url: str) -> str:
    """What follows a link's text."""
    return f"]({_URL_SYNTAX.sub(_percent_encoded, url)})"


def image(alt: str, url: str) -> str:
    return "!" + link(escape(alt), url)


def is_picture(inline: str) -> bool:
    """Whether it is one `image` and nothing else, linked or not."""
    return _PICTURE.fullmatch(inline) is not None


def math(tex: str) -> str:
    return f"${' '.join(tex.split())}$"


def footnote_mark(label: str) -> str:
    return f"[^{label}]"


def heading(level: int, inline: str, anchor: str | None = None) -> Block:
    level = 1 if level < 1 else 6 if level > 6 else level
    line = " ".join(inline.replace(LINE_BREAK, " ").split())
    if line.endswith("#"):  # a closing run of # would be dropped by readers
        line = re.sub(r"(^| )(#+)$", r"\1\\\2", line)
    return block_of(("heading", f"{'#' * level} {line}", level, None, (), anchor, None))


def paragraph(inline: str, anchor: str | None = None) -> Block:
    if inline[:1] in _LINE_STARTERS or "\n" in inline:
        inline = _LINE_START_SYNTAX.sub(lambda start: start[0] + "\\", inline)
    return block_of(("paragraph", inline, None, None, (), anchor, None))


def display_math(tex: str) -> Block:
    lines = [line for line in tex.strip().split("\n") if line.strip()]
    return Block("paragraph", "\n".join(["$$", *lines, "$$"]))


def code(text: str, language: str = "", title: str = "") -> Block:
    """A title, such as a file name, follows the language on the opening line."""
    fence = _fence(text, 3) if "```" in text else "```"
    info = language if language.isalnum() else _LANGUAGE.findall(language)[0]
    if title:
        name = " ".join(title.replace("`", "'").replace('"', "'").split())
        info = f'{info or "text"} title="{name}"'
    return block_of(("code", f"{fence}{info}\n{text}\n{fence}", None, None, (), None, None))


def table(rows: Sequence[Sequence[str]], caption: str = "") -> Block:
    """A full grid whose first row is the header. The caption stands above it, in its block."""
    width = max(map(len, rows))
    padded = width if width <= _MAX_PADDED_WIDTH else 0
    lines = [_row(rows[0], width), *[_row(row, padded) for row in rows[1:]]]
    lines.insert(1, "|" + " --- |" * width)
    if caption:
        lines[:0] = [paragraph(caption).text, ""]
    return Block("table", "\n".join(lines))


def list_of(items: Sequence[Item], start: int | None = None, after: Block | None = None) -> Block:
    """A bullet list, or a numbered one from `start`. Items nest by holding a list block.

    `after` is the block before it: two lists in a row stay apart only if their markers differ.
    """
    taken = _LIST_MARKER.match(after.text) if after and after.type == "list" else None
    usual, other = "-*" if start is None else ".)"
    sign = other if taken and taken[1] == usual else usual
    lines = []
    for index, (blocks, checked) in enumerate(items):
        marker = f"{sign} " if start is None else f"{start + index}{sign} "
        box = "" if checked is None else "[x] " if checked else "[ ] "
        text = blocks[0].text if len(blocks) == 1 else _item_text(blocks)
        lines.append((marker + box + _indent(text, len(marker))).rstrip(" "))
    return Block("list", "\n".join(lines))


def quote(blocks: Sequence[Block]) -> Block:
    lines = _joined(blocks).split("\n")
    return Block("quote", "\n".join([f"> {line}" if line else ">" for line in lines]))


def figure(picture: str, caption: str = "") -> Block:
    """`picture` comes from `image`; either part may be empty."""
    parts = [picture, paragraph(caption).text]
    return Block("figure", "\n\n".join(part for part in parts if part))


def footnote(label: str, blocks: Sequence[Block]) -> Block:
    return Block("footnote", f"{footnote_mark(label)}: {_indent(_joined(blocks), 4)}")


def _backslashed(match: re.Match[str]) -> str:
    return "\\" + match[0]


def _percent_encoded(match: re.Match[str]) -> str:
    return f"%{ord(match[0]):02X}"


def _wrap(inline: str, mark: str, before: str = "", after: str = "") -> str:
    """`inline` between marks, where it stands between the characters `before` and `after`.

    A mark is not syntax with a space on its inner side, nor between punctuation and a letter.
    Spaces and plain punctuation move outside; where that is not enough, HTML stands in.
    """
    start, end = len(inline) - len(inline.lstrip()), len(inline.rstrip())
    if before.isalnum() and not start:
        while start < end and _is_loose(inline[start]):
            start += 1
    if after.isalnum() and end == len(inline):
        while start < end and _is_loose(inline[end - 1]):
            end -= 1
    core = inline[start:end]
    if not core:
        return inline
    fits = _can_border(core[0], inline[start - 1] if start else before) and _can_border(
        core[-1], inline[end : end + 1] or after
    )
    if not fits or _confuses(mark, core) or (core[-1] == "\\" and end < len(inline)):
        return f"<{_HTML_TAGS[mark]}>{inline}</{_HTML_TAGS[mark]}>"
    return f"{inline[:start]}{mark}{core}{mark}{inline[end:]}"


def _confuses(mark: str, core: str) -> bool:
    """Whether marks inside could pair up with the ones around them."""
    if mark == STRIKE:
        return "~" in core
    return "*" in (core[0], core[-1]) and len(_STARS.findall(core)) > 2


def _can_merge(style: str, first: str, second: str) -> bool:
    return style == CODE or first[-1:].isalnum() or second[:1].isalnum()


def _is_loose(character: str) -> bool:
    return not character.isalnum() and character not in "\\`*_~[]()<>!$&"


def _can_border(inner: str, outer: str) -> bool:
    return outer not in ("*", "~") and (inner.isalnum() or not outer.isalnum())


def _fence(text: str, shortest: int) -> str:
    longest = max(map(len, _BACKTICKS.findall(text))) if "`" in text else 0
    return "`" * max(shortest, longest + 1)


def _row(cells: Sequence[str], width: int) -> str:
    line = " | ".join(cells)
    if len(cells) == width and line.count("|") < width and "\n" not in line:
        return f"| {line} |"
    texts = [c.replace(LINE_BREAK, "<br>").replace("\n", " ").replace("|", "\\|") for c in cells]
    return "| " + " | ".join(texts + [""] * (width - len(texts))) + " |"


def _joined(blocks: Sequence[Block]) -> str:
    return "\n\n".join([block.text for block in blocks])


def _item_text(blocks: Sequence[Block]) -> str:
    # Only a list that starts at its beginning may follow a paragraph without a blank line.
    kinds = [block.type for block in blocks]
    if kinds == ["paragraph", "list"] and blocks[1].text.startswith(("- ", "1. ")):
        return f"{blocks[0].text}\n{blocks[1].text}"
    return _joined(blocks)


def _indent(text: str, width: int) -> str:
    if "\n" not in text:
        return text
    return ("\n" + " " * width).join(text.split("\n")).replace(f"\n{' ' * width}\n", "\n\n")
