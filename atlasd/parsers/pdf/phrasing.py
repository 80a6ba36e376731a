"""What a line is by its words alone, for the layout pass and the table search alike."""

import re

PROSE_WORDS = 6
RAISED_DIGITS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")

_FIGURE = r"fig(?:ure|ura|uur|ur)?|abb(?:ildung)?|chart|exhibit"
_PICTURE = r"diagram|illustration|image|plate|graph|photo|rysunek|рис(?:унок)?|图|圖|図|그림"
_TABLE = r"tab(?:le|elle|leau|la|ella|ela|el|ell)?|exhibit|cuadro|таблица|表|표"
_NUMBER = r"\.? ?(?:[A-Z]{1,3}[.-]?)?(?:\d+(?:[.\-–]\d+)*[a-z]?|[IVX]+\b)"
_CLOSED = r"(?: ?[:.|—–-](?!\d)|$| (?![a-z]))"  # "Table 2 shows" opens a sentence, not a caption

FIGURE_CAPTION = re.compile(f"(?i:{_FIGURE}|{_PICTURE}){_NUMBER}{_CLOSED}")
TABLE_CAPTION = re.compile(f"(?i:{_TABLE}){_NUMBER}{_CLOSED}")
# A caption or a sentence, but no row of a table, as "Image 1" or "Plate 2" may well be.
NAMES_A_FLOAT = re.compile(f"(?i:{_TABLE}|{_FIGURE}){_NUMBER}")


def is_caption(text: str) -> bool:
    return bool(FIGURE_CAPTION.match(text) or TABLE_CAPTION.match(text))


def is_prose(text: str) -> bool:
    spaces = text.count(" ")
    if spaces < PROSE_WORDS - 1 and not text.isascii():
        spaces += len([letter for letter in text if letter >= "\u2e80"]) // 3
    return spaces >= PROSE_WORDS - 1


def can_be_raised(text: str) -> bool:
    """Whether `RAISED_DIGITS` has all of its signs."""
    return text.strip(" +-−").isdecimal()
