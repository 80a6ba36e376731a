"""Ordinary running text, converted by the library in a fraction of the time that a walk takes.

It is used only where the library and `inline` cannot disagree: on the plainest elements, and
when the result has only escapes that both make. Anything else is left to `inline`.
"""

import re

from turbohtml import Element

from atlasd import markdown
from atlasd.parsers.html.links import resolve
from atlasd.parsers.html.tree import TASK

PERMALINK_SIGNS = r"[\s¶#§◆🔗⚓↩\u200b\ufe0e\ufe0f\ue000-\uf8ff]*"

_ORDINARY = "code, a, span, em, strong, i, b, acronym, abbr, wbr, font, u, small"
_UNUSUAL = f":not({_ORDINARY})"
_UNUSUAL_IN_LIST = (
    f"{_UNUSUAL}:not(:is(ul, ol) > li:not([value], [{TASK}]), li > p:first-child,"
    "li > ul:last-child), :is(ul, ol) > :not(li)"
)
_UNUSUAL_ITEM = re.compile(r"\n(?: {12}| *(?:-|\d+\.)(?: ?$| -)|\n *+(?!- |\d+\. ))", re.M)
# Each opens with a literal, so that the engine skips to it.
_UNUSUAL_ADDRESS = re.compile(r'\]\((?:[^)"|`( ]*+[^)]|(?!https?:)[^)/#?:]*+:)')
_LINK_END = re.compile(r"\]\(((?:[^()\s`]++|\([^()\s`]*+\))++)\)")
_PERMALINK = re.compile(rf"\[{PERMALINK_SIGNS}+\]\(")
_INNER_SPACES = re.compile(r"  (?<=[^\n ]  ) *")
# Two that touch, in the other mark; or one between a letter and punctuation such as `。`.
_UNUSUAL_EMPHASIS = re.compile(r"\*(?:_|(?<=_\*)|(?<=[^\w\s!-~]\*)\**+\w|(?<=\w\*)\**+[^\w\s!-~])")
_UNUSUAL_ESCAPE = re.compile(r"\\[^_*\[\]]")
_NEEDLESS_ESCAPE = re.compile(r"\\(?<=[^\W_]\\)(?=_[^\W_])")  # as in snake_case


def quick_line(element: Element, base: str | None, signed: bool = False) -> str | None:
    """Its content as inline Markdown. An item or a heading is `signed`: its sign is cut off."""
    if element.select_one(_UNUSUAL) is not None:
        return None
    line = _convert(element, base)
    if line is None:
        return None
    return (line.partition(" ")[2] if signed else line).strip()


def quick_list(element: Element, base: str | None) -> str | None:
    """A list of one-paragraph items that may end in such a list."""
    if element.matches("[start], [reversed], [type]") or element.select_one(_UNUSUAL_IN_LIST):
        return None
    text = _convert(element, base)
    if not text or not text.startswith(("- ", "1. ")) or _UNUSUAL_ITEM.search("\n" + text):
        return None
    return text.replace("\n\n", "\n")


def _convert(element: Element, base: str | None) -> str | None:
    line = element.to_markdown()
    if "`" in line:
        if "``" in line:  # or a fence, as which it writes `white-space: pre`
            return None
        if "  " in line:  # it keeps the spaces of a code span
            line = _INNER_SPACES.sub(" ", line)
    if "\\" in line or "<" in line or "&" in line or "~" in line:
        if "\\`" in line:
            return None
        prose = "`".join(line.split("`")[::2])
        if "<" in prose or "&#" in prose or "~" in prose:
            return None
        if "\\" in prose:
            if _UNUSUAL_ESCAPE.search(prose) or prose.count("\\") != line.count("\\"):
                return None
            line = _NEEDLESS_ESCAPE.sub("", line)
    if "*" in line and _UNUSUAL_EMPHASIS.search(line):
        return None
    if "]" in line:
        if _PERMALINK.search(line):
            return None
        if base is not None or _UNUSUAL_ADDRESS.search(line):
            return _with_own_addresses(line, base)
    return line


def _with_own_addresses(line: str, base: str | None) -> str | None:
    """Links resolved, and spelled as ours are."""
    if "\\](" in line or "](" in " ".join(line.split("`")[1::2]):  # text that looks like a link
        return None
    parts = _LINK_END.split(line)
    addresses = [resolve(reference, base) for reference in parts[1::2]]
    if len(addresses) != line.count("](") or not all(addresses):
        return None
    parts[1::2] = map(markdown.link_end, addresses)
    return "".join(parts)
