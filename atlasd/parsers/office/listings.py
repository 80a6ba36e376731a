"""Tells code from prose among paragraphs that are set in a fixed-width font."""

import re
from collections.abc import Sequence

from anydoc import Block, Inline

from atlasd.parsers.office import marks

_CODE_SIGN = re.compile(r"[{}=<>\\|_]|\w\(|(?:^| )--?\w|^ *[$#] ", re.M)
_SENTENCE = re.compile(r"[^\W\d_](?:[,;]? [^\W\d_]++){4}[.?!](?:\s|$)")


def is_fixed_width(block: Block) -> bool:
    """Whether it is a paragraph with nothing but such text."""
    return block.kind == "paragraph" and _is_all_marked(block.content or ())


def is_code(lines: Sequence[str]) -> bool:
    """A memo or a screenplay may be typed in Courier too."""
    sentences = sum(map(bool, map(_SENTENCE.search, lines)))
    return not sentences or sum(map(bool, map(_CODE_SIGN.search, lines))) >= sentences


def _is_all_marked(content: Sequence[Inline]) -> bool:
    marked = False
    for inline, look, text in marks.marked(content):
        if inline.kind == "link":
            if not _is_all_marked(inline.content or ()):
                return False
            marked = True
        elif inline.kind == "text":
            if look == marks.FIXED_WIDTH:
                marked = True
            elif text.strip():
                return False
        elif inline.kind not in ("line_break", "anchor"):
            return False
    return marked
