"""What anydoc's model has no field for, carried through it in the text.

Each mark is a Unicode noncharacter, which no document has a use for. It starts the run of text
that it describes. As a run of its own, it describes all runs up to `END`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from anydoc import Inline

SUPERSCRIPT = "\ufdd0"
SUBSCRIPT = "\ufdd1"
CODE = "\ufdd2"  # by the name of its character style
FIXED_WIDTH = "\ufdd3"  # code or not: that depends on what it says
END = "\ufdd4"
SLIDE_END = "\ufdd5"
HIDDEN_SLIDE_END = "\ufdd6"
LOOKS = (SUPERSCRIPT, SUBSCRIPT, CODE, FIXED_WIDTH)
INSERT = "\ufdd7"  # a paragraph of its own, which stays until `word` replaces it

_ANY = re.compile(f"[{SUPERSCRIPT}-{HIDDEN_SLIDE_END}]")
_FIXED_WIDTH_FONTS = ("courier", "consolas", "menlo", "monaco", "lucida console", "inconsolata")
_FIXED_WIDTH_WORDS = frozenset(["mono", "code", "monospace"])
_CODE_WORDS = frozenset(["code", "codeblock", "verbatim", "teletype", "typewriter", "keyboard"])


def marked(content: Sequence[Inline]) -> Iterator[tuple[Inline, str, str]]:
    """Each run, the look that its marks give it or an empty string, and its text without them."""
    held = ""
    for inline in content:
        text = inline.text or ""
        if text.isascii():
            yield inline, held, text
        elif text in LOOKS or text == END:
            held = "" if text == END else text
        elif text[0] in LOOKS:
            yield inline, text[0], unmarked(text[1:])
        else:
            yield inline, held, unmarked(text)


def unmarked(text: str) -> str:
    return text if text.isascii() else _ANY.sub("", text)


@lru_cache(maxsize=256)
def is_fixed_width(font: str) -> bool:
    name = font.lower().strip("'\"")
    return name.startswith(_FIXED_WIDTH_FONTS) or not _FIXED_WIDTH_WORDS.isdisjoint(name.split())


def names_code(style: str) -> bool:
    """Such as pandoc's `Verbatim Char`, Word's `HTML Code` and LibreOffice's `Source Text`."""
    name = style.lower().replace("_20_", " ")
    return name == "source text" or not _CODE_WORDS.isdisjoint(name.split())
