"""MDX components that are given their code, as a child or a property."""

import html
import re
import textwrap
from collections.abc import Iterable

from atlasd import markdown
from atlasd.parsers.markdown import tags

START = re.compile(r"<(Code|CodeBlock)(?=[\s>]|$)")
_LITERAL = r"\{\s*`((?:[^`\\]|\\.)*+)`\s*\}"
_PROPS = r"""((?:[^<>{}"']|"[^"]*"|'[^']*'|\{[^{}`]*\})*?)"""
_PLAIN = r">(?!\s*~~~)([^<{`]++)</CodeBlock>"  # no element, expression or fence of its own
_ELEMENT = re.compile(
    rf"<\w+{_PROPS}(?:>\s*{_LITERAL}\s*</\w+>|{_PLAIN}|\bcode={_LITERAL}{_PROPS}/>)"
    r"[ \t]*(?=\n|\Z)",
    re.S,
)
_ESCAPE = re.compile(r"\\([\\`$nt])")
_ESCAPED = {"n": "\n", "t": "\t"}


def fenced(first: str, following: Iterable[str]) -> tuple[str, int] | None:
    """The listing that `first` starts as a code block, and how many more lines it took."""
    element = _ELEMENT.match("\n".join([first, *following]))
    if not element:
        return None
    before, child, plain, given, after = element.groups("")
    named, _ = tags.arguments(f"{before} {after}")
    code = _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), child or given)
    code = code or html.unescape(textwrap.dedent(plain))
    language = named.get("language") or named.get("lang", "")
    block = markdown.code(code.rstrip().lstrip("\n"), language, named.get("title", ""))
    return block.text, element[0].count("\n")
