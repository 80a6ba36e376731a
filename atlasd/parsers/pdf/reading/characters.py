"""From the characters that fonts map their glyphs to, to those that people type."""

import re
import unicodedata

# TeX draws an accent as a glyph of its own, before the letter.
_ACCENTS = dict(
    zip("´¨ˆ˜ˇ˘˚˝˙¯", "\u0301\u0308\u0302\u0303\u030c\u0306\u030a\u030b\u0307\u0304", strict=True)
)
_ACCENTED = re.compile(f"([{''.join(_ACCENTS)}])([aeiouyıAEIOUYcnszrgCNSZRG])|([cCsS])¸|¸([cCsS])")
# Ligatures, Hebrew and Arabic letter shapes, and radicals that stand in for their ideographs.
_SHAPES = re.compile("[\u2f00-\u2fd5\ufb00-\ufdf9\ufe70-\ufefc]")
_SURROGATES = re.compile("[\ud800-\udfff]")
SUSPECT = re.compile(
    f"[{''.join(_ACCENTS)}¸\xad\u0300-\u036f\u200c-\u2011\u202a-\u202e\u2f00-\u2fd5\ud800-\uffff]"
)
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\ufffe\u2010\u2011", "-"),
        **dict.fromkeys("\u200e\u200f\u202a\u202b\u202c\u202d\u202e\ufeff\uffff", ""),
        # Symbol and Wingdings, as word processors use them for bullets and boxes.
        **dict.fromkeys("\uf0b7\uf0a7\uf0d8\uf076\uf06e\uf06c\uf0a1\uf0e0\uf02d\uf09f", "•"),
        "\uf0fc": "✓",
        "\uf0a8": "☐",
        "\uf06f": "☐",
        "\uf0fe": "☒",
        "\uf0fd": "☒",
    }
)


def cleaned(text: str) -> str:
    """Never adds or removes a space, so a line keeps its number of words."""
    if not SUSPECT.search(text):
        return text
    if _SURROGATES.search(text):
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _SHAPES.sub(_spelled_out, text.translate(_PLAIN))
    # A soft hyphen that is drawn within a line is a hyphen with a wrong mapping.
    text = re.sub("\xad(?!$)", "-", text)
    return unicodedata.normalize("NFC", _ACCENTED.sub(_accented, text))


def _spelled_out(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", match[0]).replace(" ", "")


def _accented(match: re.Match[str]) -> str:
    accent, letter, before, after = match.groups()
    if not accent:
        return f"{before or after}\u0327"
    if accent == "´" and letter in "sS":
        return match[0]  # typed for an apostrophe far more often than it is Polish
    return f"{letter.replace('ı', 'i')}{_ACCENTS[accent]}"
