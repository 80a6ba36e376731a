"""The runs of digits that may hold a card, an SSN or a phone number.

Sheets, logs and chats are full of dates, amounts and ids, which are passed over cheaply here.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import re2

from atlasd.redact.edits import Span
from atlasd.redact.kinds import numbers, phones
from atlasd.redact.kinds.nearby import Cue, Page
from atlasd.redact.kinds.shapes import BYTES

_NEXT_DIGIT = rb"(?:(?:[-. /()]{0,3}|[-. )]{0,2}\n[ \t]*(?:[-.(]|\) ?)?)\d)"
TRIGGER = rb"\d%b{%d,}" % (_NEXT_DIGIT, phones.MIN_DIGITS - 1)
_RUN = re.compile(rb"\d%b*+" % _NEXT_DIGIT)

_YEAR, _DAY = rb"(?:19|20)\d\d", rb"[0-3]?\d"
_DATE = b"|".join(
    separator.join(parts)
    for separator in (b"-", b"/", rb"\.")
    for parts in ((_YEAR, rb"[01]?\d", _DAY), (_DAY, _DAY, _YEAR))
)
# 555.0132 and +1.4155550132 are phone numbers.
_FRACTION = rb"\d{1,2}\.(?:\d{1,8}|\d{11,})|\d{3}\.(?:\d{1,3}|\d{5,})|\d{4,}\.\d+"
_SHORT = rb"\d%b{0,%d}" % (_NEXT_DIGIT, phones.MIN_DIGITS - 2)
# A date may follow a short number in brackets, as in `1.2 (2024-03-05 10:30)`.
_HARMLESS = rb"%b|%b|(?:%b \()?(?:%b)(?: [012]?\d)?" % (_SHORT, _FRACTION, _SHORT, _DATE)
_IS_HARMLESS = re.compile(_HARMLESS).fullmatch
_SURELY_ENDED = rb"[-. /()\n\t]*[^-. /()\n\t\d]"

# Unbroken, and with no sign before it nor word after it.
_BARE = re.compile(rb"(?<![+(])(?<!\(\s)\d++(?![ (,-]{0,3}[A-Za-z])")
_ANY_CUE = Cue("|".join(cue.words for cue in (*numbers.CUES, *phones.CUES)), between=rb"(?s:.*)")


def runs(page: Page) -> Iterator[Span]:
    text, end = page.text, 0
    while run := _RUN.match(text, _harmless_text().match(text, end).end()):
        start, end = run.span()
        if not (_IS_HARMLESS(run[0]) or _is_id(page, start, end)):
            yield start, end


@cache
def _harmless_text() -> Any:
    """It ends before a digit. One match costs far less than one for each date."""
    return re2.compile(rb"(?:\D|(?:%b)%b)*" % (_HARMLESS, _SURELY_ENDED), BYTES)


def _is_id(page: Page, start: int, end: int) -> bool:
    """Unless it has a big issuer's prefix, only a word can make a value of a bare number."""
    bare = _BARE.match(page.text, start)
    if not bare or bare.end() != end or numbers.MAJOR_BRAND.fullmatch(bare[0]):
        return False
    return not (page.stands_alone(start, end) and _ANY_CUE.announces(page, start))
