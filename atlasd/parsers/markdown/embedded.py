"""HTML inside Markdown."""

import re
from collections.abc import Iterator, Sequence, Set
from html import escape
from typing import Any

import pyromark

from atlasd.document import Block
from atlasd.parsers.html import convert_fragment
from atlasd.parsers.html.tree import DISPLAY_MATH, FOOTNOTE, FOOTNOTE_MARK, LABEL, TITLE
from atlasd.parsers.markdown.fences import Info, info_of
from atlasd.visible import OPTIONS

_CONTAINERS = re.compile(
    r"<(/?)(?:div|details|section|article|aside|figure|blockquote|table|[uod]l)(?=[\s>])", re.I
)
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w.:-]*)")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
# Left open, these would hide all that follows them. Others are suspect only without attributes.
_OPENING = re.compile(
    r"<(?:(script|style|textarea|title|iframe|template|select|button|svg|noscript)(?=[\s>])"
    r"|([A-Za-z][\w.:-]*+)(?: [\w -]*+)?>|!--)",
    re.I,
)
_NEEDS_NO_CLOSING = frozenset(
    ["br", "hr", "wbr", "col", "p", "li", "dt", "dd", "tr", "td", "th", "thead", "tbody", "tfoot"]
)
_SELF_CLOSED = re.compile(r"<(?![bh]r\b|img\b)([a-z][\w-]*+)(\s[^<>]*)?/>")
_RENDERED_NOTE = re.compile(
    r'\A<div class="footnote-definition" id=("[^"]*")><sup.*?</sup>(.*)</div>\s*\Z', re.S
)


def closed_in(text: str) -> frozenset[str]:
    """The names of the elements that `text` closes; "" stands for a comment."""
    names = frozenset(map(str.lower, _CLOSING_TAG.findall(text)))
    return names | {""} if "-->" in text else names


def as_meant(markup: str, closed: Set[str]) -> str:
    """Turns a tag that nothing closes into text: `List<String>`, `<your-token>`, `<script>`."""

    def judged(tag: re.Match[str]) -> str:
        name = (tag[1] or tag[2] or "").lower()
        return tag[0] if name in closed or name in _NEEDS_NO_CLOSING else "&lt;" + tag[0][1:]

    whole, self_closed = _SELF_CLOSED.subn(r"<\1\2></\1>", markup)
    if self_closed:
        closed = closed | closed_in(whole)
    return _OPENING.sub(judged, whole)


def depth_change(markup: str) -> int:
    """How many more containers `markup` opens than it closes."""
    slashes = _CONTAINERS.findall(_COMMENT.sub("", markup))
    return len(slashes) - 2 * slashes.count("/")


def footnote_mark(label: str) -> str:
    """A reference that holds although its note is not rendered with it."""
    return f'<{FOOTNOTE_MARK} {LABEL}="{escape(label)}"></{FOOTNOTE_MARK}>'


def convert(sources: Sequence[str], url: str | None) -> list[Block]:
    """Top-level blocks of Markdown whose HTML belongs together."""
    return convert_fragment("".join(map(_rendered, sources)), url) if sources else []


def _rendered(source: str) -> str:
    infos = _infos(source)

    def code_block(_: str | None, code: str) -> str:
        language, title = next(infos)
        if language == "math":
            return f"<{DISPLAY_MATH}>{escape(code)}</{DISPLAY_MATH}>"
        attributes = f'data-lang="{escape(language)}" {TITLE}="{escape(title)}"'
        return f"<pre {attributes}><code>{escape(code)}</code></pre>"

    options = OPTIONS | pyromark.Options.ENABLE_MATH
    html = pyromark.html(source, options=options, highlight=code_block)
    html = html.replace('<span class="math math-display"', '<span class="math" display="block"')
    return _RENDERED_NOTE.sub(rf"<{FOOTNOTE} {LABEL}=\1>\2</{FOOTNOTE}>", html)


def _infos(source: str) -> Iterator[Info]:
    # The renderer's callback is told only the first word of a fence's opening line.
    event: Any
    for event in pyromark.events(source, options=OPTIONS):
        if "Start" in event and "CodeBlock" in event["Start"]:
            yield info_of(event["Start"]["CodeBlock"])
