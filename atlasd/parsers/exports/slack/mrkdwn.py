"""Slack's own markup, which looks like Markdown but is not: `*bold*`, `<url|label>`, `<@U1>`."""

import re
from itertools import groupby

from atlasd import markdown
from atlasd.document import Block
from atlasd.markdown import CODE, EMPHASIS, READY, STRIKE, STRONG, Part
from atlasd.parsers.exports.slack.workspace import Workspace
from atlasd.parsers.html.links import resolve
from atlasd.parsers.text import cleaned

_STYLES = {"*": STRONG, "_": EMPHASIS, "~": STRIKE}
_REFERENCE = r"<(?P<target>[@#!][^<>|\s]+|[a-zA-Z][\w+.-]*:[^<>|\s]+)(?:\|(?P<label>[^<>]*))?>"
_REFERENCES = re.compile(_REFERENCE)
_INLINE = re.compile(
    rf"(?=[`<*_~])(?:`(?P<code>[^`]+)`|{_REFERENCE}"  # one test spares plain text the other three
    r"|(?<![\w*~])(?P<mark>[*_~])(?!\s)(?P<inner>(?:<[^<>]*+>|`[^`]*+`|(?!(?P=mark)).){1,2000}+)"
    r"(?<!\s)(?P=mark)(?![^\W_]))"
)
_QUOTE = re.compile(r"(?:&gt;|>) ?")
_QUOTE_TO_END = re.compile(r"^(?:&gt;|>){3} ?", re.M)
_BULLETS = "•◦▪"
_ITEM = re.compile(rf"( *)(?:[{_BULLETS}]\ufe0e?|-|(\d{{1,4}})\.) +(?=\S)")
_MAX_LIST_DEPTH = 8


def convert(text: str, workspace: Workspace) -> list[Block]:
    text = cleaned(text)
    if "\n" not in text and "```" not in text and text[:1].isalpha():  # as most messages are
        return [markdown.paragraph(_inline(text.rstrip(), workspace))]
    pieces = text.split("```")
    if len(pieces) % 2 == 0:  # the last fence is never closed, and so is text
        pieces[-2:] = ["```".join(pieces[-2:])]
    blocks = []
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            blocks += _prose(piece, workspace)
        elif piece.strip():
            blocks.append(markdown.code(plain(piece.strip("\n"), workspace)))
    return blocks


def plain(text: str, workspace: Workspace) -> str:
    """As typed, with names in place of ids."""
    return _unescaped(_REFERENCES.sub(lambda found: _label(found, workspace), text))


def _prose(text: str, workspace: Workspace) -> list[Block]:
    before, *quoted = _QUOTE_TO_END.split(text, maxsplit=1)
    lines = before.split("\n") + [f"> {line}" for rest in quoted for line in rest.split("\n")]
    blocks = []
    for is_quote, run in groupby(lines, key=lambda line: _QUOTE.match(line) is not None):
        if not is_quote:
            blocks += _lines(list(run), workspace)
        elif inner := _lines([_QUOTE.sub("", line, count=1) for line in run], workspace):
            blocks.append(markdown.quote(inner))
    return blocks


def _lines(lines: list[str], workspace: Workspace) -> list[Block]:
    blocks: list[Block] = []
    for (has_text, is_item), run in groupby(lines, key=_kind_of_line):
        if is_item:
            blocks += _lists([m for line in run if (m := _ITEM.match(line))], workspace, 0)
        elif has_text:
            inline = markdown.LINE_BREAK.join([_inline(line.strip(), workspace) for line in run])
            blocks.append(markdown.paragraph(inline))
    return blocks


def _kind_of_line(line: str) -> tuple[bool, bool]:
    return bool(line.strip()), _ITEM.match(line) is not None


def _lists(lines: list[re.Match[str]], workspace: Workspace, depth: int) -> list[Block]:
    families: list[list[re.Match[str]]] = []  # an item, and those that are indented below it
    for line in lines:
        if families and len(line[1]) > len(families[-1][0][1]) and depth < _MAX_LIST_DEPTH:
            families[-1].append(line)
        else:
            families.append([line])
    blocks: list[Block] = []
    # Markdown can only count up from a start, so a list ends where its numbers jump.
    for _, run in groupby(enumerate(families), lambda f: f[1][0][2] and int(f[1][0][2]) - f[0]):
        members = [family for _, family in run]
        items = []
        for first, *below in members:
            text = markdown.paragraph(_inline(first.string[first.end() :].strip(), workspace))
            items.append(markdown.Item([text, *_lists(below, workspace, depth + 1)]))
        start = int(members[0][0][2]) if members[0][0][2] else None
        blocks.append(markdown.list_of(items, start, blocks[-1] if blocks else None))
    return blocks


def _inline(text: str, workspace: Workspace) -> str:
    parts: list[Part] = []
    position = 0
    for found in _INLINE.finditer(text):
        parts.append(_unescaped(text[position : found.start()]))
        position = found.end()
        if found["code"]:
            parts.append((CODE, plain(found["code"], workspace)))
        elif found["mark"]:
            parts.append((_STYLES[found["mark"]], _inline(found["inner"], workspace)))
        else:
            parts.append(_reference(found, workspace))
    return markdown.join_inline([*parts, _unescaped(text[position:])])


def _reference(found: re.Match[str], workspace: Workspace) -> Part:
    label = _unescaped(_label(found, workspace))
    address = "" if found["target"][0] in "@#!" else resolve(_unescaped(found["target"]), None)
    if not address or address in (f"mailto:{label}", f"tel:{label}"):
        return label
    return READY, markdown.link(markdown.escape(label), address)


def _label(found: re.Match[str], workspace: Workspace) -> str:
    target, label = found["target"], found["label"]
    if target[0] == "@":
        return "@" + (workspace.person(target[1:]) or (label or target).removeprefix("@"))
    if target[0] == "#":
        return "#" + (workspace.channel(target[1:]) or label or target[1:])
    if target[0] == "!":  # @here, a user group, or a date with its text
        return label or f"@{target[1:].rpartition('^')[2]}"
    return label or target.removeprefix("mailto:")


def _unescaped(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
