"""The JavaScript statements of an MDX file, which show nothing."""

import re
from collections.abc import Iterable, Set

START = re.compile(
    r"""import\s+(?:[{*"']|[\w$]+(?:,|\s+from\s))"""
    r"|export\s+(?:(?:const|let|var|function|default|async|class)\b|[{*])"
)
_IMPORT = re.compile(r"""import\s[\w$*,{}\s]+["'][^"'\n]+["'];?\s*""")
_TOKEN = re.compile(
    r"""`(?:[^`\\]|\\.)*+`|"[^"\n]*"|(?<!\w)'[^'\n]*'|(?<!\S)/(?:\*.*?\*/|/[^\n]*)"""
    r"|(?<!:)[()]|[][{}]|\n(?![ \t]+\S)",  # `:)` is in the text of an element
    re.S,
)


def statement(first: str, following: Iterable[str]) -> list[str]:
    """The lines of the statement that `first` starts; none if it does not end."""
    source, depth = "\n".join([first, *following, ""]), 0
    for token in _TOKEN.finditer(source):
        if token[0] == "\n" and depth <= 0:
            return source[: token.start()].split("\n")
        depth += (token[0] in "{[(") - (token[0] in "}])")
    return []


def imports_any(lines: Iterable[str], names: Set[str]) -> bool:
    source = "\n".join(lines)
    return bool(_IMPORT.fullmatch(source)) and not names.isdisjoint(re.findall(r"\w+", source))
