"""International bank account numbers."""

import re
from collections.abc import Iterator

from atlasd.redact.edits import Span
from atlasd.redact.kinds.nearby import Cue, Page, up_to_words
from atlasd.redact.kinds.shapes import GAP

_COUNTRIES_BY_LENGTH = {
    15: "NO",
    16: "BE",
    18: "DK FI FK FO GL NL SD",
    19: "MK SI",
    20: "AT BA EE KZ LT LU MN XK",
    21: "CH HR LI LV",
    22: "BG BH CR DE GB GE IE ME RS VA",
    23: "AE GI IL IQ OM SO TL",
    24: "AD CZ ES MD PK RO SA SE SK TN VG",
    25: "LY PT ST",
    26: "IS TR",
    27: "BI DJ FR GR IT MC MR SM",
    28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
    29: "BR EG PS QA UA",
    30: "JO KW MU YE",
    31: "MT SC",
    32: "LC",
    33: "RU",
}
_LENGTHS = {
    country.encode(): length
    for length, countries in _COUNTRIES_BY_LENGTH.items()
    for country in countries.split()
}
_CUE = Cue("iban", between=up_to_words(3))
_CHARACTER = re.compile(rb"[A-Za-z0-9]")
_CHARACTERS = re.compile(rb"(?:[-.]?%b?[A-Za-z0-9]){15,%d}" % (GAP, max(_COUNTRIES_BY_LENGTH)))
_STAND_IN = re.compile(rb"\A..00|XXXX")
_IN_CAPITALS = re.compile(rb"[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?\d{1,3})?\b")

_START = re.compile(rb"(?<![A-Za-z0-9])(?=[A-Za-z][-.\s]*[A-Za-z][-.\s]*\d)")

_OPENING = rb"(?:\b|_)(?:[A-Z]~[A-Z]|%b)" % b"|".join(_LENGTHS).lower()
TRIGGER = (_OPENING + rb"~\d~\d(?:~[A-Za-z0-9]){0,8}(?:~\d){4}").replace(
    b"~", rb"-?(?: ?\n *| |\.)?"
)


def ibans(page: Page, start: int, end: int) -> Iterator[Span]:
    for opening in _START.finditer(page.text, start, end):
        yield from _iban_at(page, opening.start())


def _iban_at(page: Page, start: int) -> Iterator[Span]:
    text = page.text
    length = _LENGTHS.get(b"".join(_CHARACTER.findall(text, start, start + 16)[:2]).upper())
    if length and (run := _CHARACTERS.match(text, start)):
        ends = [character.end() for character in _CHARACTER.finditer(text, *run.span())]
        end = ends[length - 1] if len(ends) >= length else None
        if end and not text[end : end + 1].isalnum() and _passes(text[start:end]):
            yield start, end
            return
    # A mistyped number, or one from a country that joined later, is still somebody's account.
    match = _IN_CAPITALS.match(text, start)
    if match and not _STAND_IN.search(match[0]) and _CUE.announces(page, start):
        yield match.span()


def _passes(value: bytes) -> bool:
    characters = [c for c in value.decode() if c.isalnum()]
    return int("".join(str(int(c, 36)) for c in characters[4:] + characters[:4])) % 97 == 1
