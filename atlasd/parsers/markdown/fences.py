"""What the opening line of a fenced code block says."""

import re
from typing import Any, NamedTuple

_LANGUAGE = re.compile(r"(?:\{\s*\.?)?([\w+#-]*)")
_TITLE = re.compile(r"""\b(?:title|filename)=(?:"([^"]*)"|'([^']*)'|([^\s}]+))| \[([^\[\]]+)\]""")


class Info(NamedTuple):
    language: str
    title: str


def info_of(kind: Any) -> Info:
    """`kind` is the detail of pyromark's CodeBlock event."""
    text = kind["Fenced"] if isinstance(kind, dict) else ""
    if text.isalnum():
        return Info(text, "")
    language = _LANGUAGE.findall(text)[0]
    title = _TITLE.search(text)
    is_setting = text.startswith(f"{language}=")
    return Info("" if is_setting else language, "".join(title.groups("")) if title else "")
