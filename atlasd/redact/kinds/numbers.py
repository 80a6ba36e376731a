"""Payment cards and US Social Security numbers, within a run of digits."""

import re
from collections.abc import Iterator

from atlasd.redact.edits import Span
from atlasd.redact.kinds.nearby import CATALOGUE_NUMBER, QUANTITY, Cue, Page, up_to_words
from atlasd.redact.kinds.shapes import GAP, broken_once, digits_of

MIN_CARD_DIGITS, MAX_CARD_DIGITS = 12, 19
MAX_FOURS_AROUND_A_CARD = 6

_CARD_CUE = Cue(
    "card|cardholder|cc|ccn|pan|credit|debit|visa|mastercard|amex|american express|maestro|jcb"
    "|diners|unionpay|creditcard|kreditkarte|karte|kartennummer|carte|tarjeta|carta|cartão|カード|卡号",
    between=up_to_words(6),
)
_SSN_CUE = Cue(
    "ssn|ss ?#|ss no|social security|soc\\.? sec|social|itin|tin|taxpayer", between=up_to_words(5)
)
CUES = (_CARD_CUE, _SSN_CUE)

MAJOR_BRAND = re.compile(
    rb"(?:4\d|5[1-5]|6[245]|35|2[3-6])\d{14}|(?:6011|22[2-9]\d|27[0-2]\d)\d{12}|3[47]\d{13}"
)
_SEPARATOR = rb"(?:[-.]?" + GAP + rb"|[-.]| - |  )"
_IN_FOURS = re.compile(rb"(?<!\d)\d{4}(?:%b\d{4}(?!\d)){3,}" % _SEPARATOR)
_FOUR = re.compile(rb"\d{4}")
_GROUP = re.compile(rb"\d+")
_PRINTED = re.compile(
    rb"(?<!\d)(?:3\d{3}%b\d{6}%b\d{4,5}|[3-6]\d{3}(?:%b\d{4}){3}%b\d{3})(?!\d)"
    % ((_SEPARATOR,) * 4)
)
_UNBROKEN = re.compile(rb"(?<!\d)\d{12,19}(?!\d)")
_ANY_GROUPS = re.compile(rb"\d+(?:(?:-?%b|-)\d+){1,5}" % GAP)
_BROKEN_ONCE = re.compile(
    rb"\d+-?%b?\d+|(?:\d{4}[ -]){0,3}\d{1,3}-?%b?\d{1,3}(?:[ -]\d{4}){0,3}" % (GAP, GAP)
)
_DOUBLED = bytes.maketrans(b"0123456789", b"0246813579")

_SSN = re.compile(broken_once("000-00-0000") + rb"(?!\d)")
_LOOSE_SSN = re.compile(rb"(?<!\d)\d(?:[-.]?%b?\d){8}(?!\d)" % GAP)
_NEVER_ISSUED = re.compile(rb"000|666|...00|.....0000|(.)\1{8}")


def cards(page: Page, start: int, end: int) -> Iterator[Span]:
    text = page.text
    if end - start < MIN_CARD_DIGITS:
        return
    for match in _UNBROKEN.finditer(text, start, end):
        evident = _is_major(match[0]) and not QUANTITY.announces(page, match.start())
        if _is_card(page, *match.span(), evident):
            yield match.span()
    for match in _PRINTED.finditer(text, start, end):
        if _is_card(page, *match.span(), evident=True):
            yield match.span()
    for match in _IN_FOURS.finditer(text, start, end):
        yield from _cards_in_fours(page, *match.span())
    yield from _card_in_any_groups(page, start, end)


def _card_in_any_groups(page: Page, start: int, end: int) -> Iterator[Span]:
    """A line break may fall anywhere, and an expiry date may follow."""
    text = page.text
    if grouped := _ANY_GROUPS.match(text, start, end):
        for group in reversed([*_GROUP.finditer(text, *grouped.span())][1:]):
            value = text[start : group.end()]
            if value.count(b"\n") > 1:
                continue
            evident = _is_major(digits_of(value)) and bool(_BROKEN_ONCE.fullmatch(value))
            if _is_card(page, start, group.end(), evident and group.end() == end):
                yield start, group.end()
                break


def _cards_in_fours(page: Page, start: int, end: int) -> Iterator[Span]:
    """One in ten rows of four-digit numbers passes the checksum, so a long row must do so
    throughout."""
    groups = [group.span() for group in _FOUR.finditer(page.text, start, end)]
    step = 1 if len(groups) <= MAX_FOURS_AROUND_A_CARD else 4
    spans = [(groups[i][0], groups[i + 3][1]) for i in range(0, len(groups) - 3, step)]
    passing = [span for span in spans if _passes_luhn(digits_of(page.text[slice(*span)]))]
    is_list = step == 1 or 2 * len(passing) > len(spans)
    for first, last in passing:
        if _is_card(page, first, last, is_list and page.text[first] in b"23456"):
            yield first, last


def _is_major(digits: bytes) -> bool:
    """Whether a big issuer gives out such numbers, and this is no power of two or round number."""
    if not MAJOR_BRAND.fullmatch(digits):
        return False
    number = int(digits)
    return not (number.bit_count() == 1 or (number + 1).bit_count() == 1 or number % 10**8 == 0)


def _is_card(page: Page, start: int, end: int, evident: bool) -> bool:
    digits = digits_of(page.text[start:end])
    if not (
        MIN_CARD_DIGITS <= len(digits) <= MAX_CARD_DIGITS
        and _passes_luhn(digits)
        and len(set(digits)) > 1
    ):
        return False
    return page.stands_alone(start, end) and _is_meant(page, start, _CARD_CUE, evident)


def _passes_luhn(digits: bytes) -> bool:
    total = sum(digits[::-2]) + sum(digits[-2::-2].translate(_DOUBLED))
    return (total - ord("0") * len(digits)) % 10 == 0


def ssns(page: Page, start: int, end: int) -> Iterator[Span]:
    for shape in (_SSN, _LOOSE_SSN):
        for match in shape.finditer(page.text, start, end):
            if (
                not _NEVER_ISSUED.match(digits_of(match[0]))
                and page.stands_alone(*match.span())
                and _is_meant(page, match.start(), _SSN_CUE, evident=shape is _SSN)
            ):
                yield match.span()


def _is_meant(page: Page, start: int, cue: Cue, evident: bool) -> bool:
    return (evident and not CATALOGUE_NUMBER.announces(page, start)) or cue.announces(page, start)
