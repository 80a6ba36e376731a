"""MDX components that are given their code as a template literal, as a child or a property."""

import re
from collections.abc import Iterable

from atlasd import markdown
from atlasd.parsers.markdown import tags

START = re.compile(r"<(Code|CodeBlock)(?=[\s>]|$)")
_LITERAL = r"\{\s*`((?:[^`\\]|\\.)*+)`\s*\}"
_PROPS = r"""((?:[^<>{}"']|"[^"]*"|'[^']*'|\{[^{}`]*\})*?)"""
_ELEMENT = re.compile(
    rf"<\w+{_PROPS}(?:>\s*{_LITERAL}\s*</\w+>|\bcode={_LITERAL}{_PROPS}/>)[ \t]*(?=\n|\Z)", re.S
)
_ESCAPE = re.compile(r"\\([\\`$nt])")
_ESCAPED = {"n": "\n", "t": "\t"}


def fenced(first: str, following: Iterable[str]) -> tuple[str, int] | None:
    """The listing that `first` starts as a code block, and how many more lines it took."""
    element = _ELEMENT.match("\n".join([first, *following]))
    if not element:
        return None
    before, child, given, after = element.groups("")
    named, _ = tags.arguments(f"{before} {after}")
    code = _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), child or given)
    language = named.get("language") or named.get("lang", "")
    block = markdown.code(code.rstrip().lstrip("\n"), language, named.get("title", ""))
    return block.text, element[0].count("\n")
