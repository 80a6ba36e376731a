"""Phone numbers, within a run of digits."""

import re
from collections.abc import Iterator

from atlasd.redact.edits import Span
from atlasd.redact.kinds.nearby import CATALOGUE_NUMBER, QUANTITY, Cue, Page, up_to_words
from atlasd.redact.kinds.shapes import GAP, broken_once, digits_of

MIN_DIGITS, MAX_DIGITS = 7, 15
COMPLETE_DIGITS = 10
NATIONAL_DIGITS = (10, 11)
MAX_SEPARATOR_BYTES = 3
MIN_UNGROUPED_INTERNATIONAL = 11  # shorter ones are too often signed 32-bit integers

_NAMED = Cue(
    "(?:tele|cell)?phone|tel|(?:tele)?fax|mobile|hotline|helpline|landline|whatsapp|sms|msisdn"
    "|voicemail|switchboard|toll.free|telefon[oe]?|telefonnummer|rufnummer|handy|mobil|téléphone"
    "|tél|teléfono|móvil|celular|telefoon|телефон|тел|電話|電話番号|电话|手机",
    between=up_to_words(4),
)
_MARKS = rb"[\s:=#|\"'(-]*+"
_INVITED = Cue(
    "(?:my|our|his|her|your|their|contact) (?:[a-z]+ )?(?:number|no\\.?|registered|cell)(?: is)?"
    "|(?:call|ring|text|dial|reach|contact|answer|messag|speak|talk|availab)[a-z]*"
    "(?: [a-z]+){0,3} (?:at|on|to|via|from)|(?:call|ring|text) (?:me|us|him|her|them)",
    between=_MARKS,
)
CUES = (_NAMED, _INVITED)  # those that count before unbroken digits
# Technical text has these words too, so they count only before a number in groups.
_HINTED = Cue(
    "cell|mob\\.?|ph\\.?|desk|office|home|work|direct|pager|contact|call|called|dial|text",
    between=_MARKS,
)
_NAMED_AFTER = re.compile(
    rb"[ (-]{1,3}(?:office|fax|mobile|cell|home|work|phone|tel|desk)\b(?! [a-z])", re.I
)

_SEPARATOR = rb"(?:[-./]?" + GAP + rb"|[-./]| [-/] )"
_NORTH_AMERICAN = re.compile(
    rb"(?:(?:\+|00)?1[-. ]?)?(?:\(\d{3}\)-?%b?\d{3}%b?\d{4}|" % (GAP, _SEPARATOR)
    + b"|".join(map(broken_once, ["000-000-0000", "000.000.0000", "(000) 000-0000"]))
    + b")"
)
_NATIONAL = re.compile(
    rb"\(0\d{1,4}\) ?\d{2,4}(?:[ -]?\d{2,4}){1,3}"  # (02) 9374 4000
    rb"|\(\d\d\) \d{4,5}-\d{4}"  # (11) 91234-5678
    rb"|0[1-9]([ .-])\d\d(?:\1\d\d){3}"  # 01 42 68 53 00
    rb"|0[1-9]\d{1,3}(?:(?: \d{2,4}){2,3}|[ /-]\d{6,8})"  # 020 7946 0958, 0341 8387176
    rb"|0[1-9]\d?-\d{4}-\d{4}"  # 03-1234-5678
)
_DIALLED_ABROAD = re.compile(rb"00 ?[1-9]\d{0,2}[ -]")
_DOTTED = re.compile(rb"\d{3}\.\d{3}\.\d{4}")
_SPACED = re.compile(rb"[2-9]\d\d[ -][2-9]\d\d[ -]\d{4}")
_UNGROUPED = re.compile(rb"\d{8,13}(?<!0000)")
_PART = rb"(?:\(\+?\d{1,5}\)|\d{1,15}+)"
_NUMBER = re.compile(rb"\+? ?%b(?:%b?%b){0,7}" % (_PART, _SEPARATOR, _PART))
_OPENING = re.compile(rb"(?:\+?\(|\(?\+|\(\s)\Z")
_PUNCTUATION = re.compile(rb"\)|[-.]\s*\d[\d\s]*[-.]")
_START = re.compile(rb"\(?\+\d|\(\d|\d+")
_GROUP_END = re.compile(rb"\d(?=\s|\Z| ?/)")
_EXTENSION = re.compile(rb",? ?(?:x|ext\.?|extension) ?\d{1,6}\b", re.I)
_OTHER_SHAPE = re.compile(
    rb"(?:19|20)\d\d([-./])[01]?\d\1[0-3]?\d(?!\d)"  # dates
    rb"|[0-3]?\d([-./])[0-3]?\d\2(?:19|20)\d\d(?!\d)"
    rb"|(?:19|20)\d\d ?- ?(?:19|20)\d\d\Z"  # years
    rb"|\d{1,3}(?:\.\d{1,3}){3}\Z"  # an IP address or a version
    rb"|\+?(?!\d{3}\.\d{4}\Z|(?<=\+)\d{1,2}\.\d{9,10}\Z)\d+\.\d+(?:\s|\Z)"  # a fraction
    rb"|\d{1,3}(?:[ .]000){2,}\Z|[1-9]\d{1,3}0{5}\Z"  # millions
    rb"|\+?(?:\d\W+){3}"  # a list of digits
    rb"|(\d)(?:\W*\3)+\Z"  # a placeholder
)


def phones(page: Page, start: int, end: int) -> Iterator[Span]:
    text, first_digit = page.text, start
    if opening := _OPENING.search(text, max(start - 3, 0), start):
        start = opening.start()
    has_punctuation = _PUNCTUATION.search(text, start, end)
    for match in _NORTH_AMERICAN.finditer(text, start, end) if has_punctuation else ():
        span = _with_extension(text, *match.span())
        is_number = page.stands_alone(*span) and len(set(digits_of(match[0]))) > 1
        if (
            is_number
            and not _may_be_version(match[0])
            and not CATALOGUE_NUMBER.announces(page, span[0])
        ):
            yield span
    done = start
    for opener in _START.finditer(text, start, end):
        # Inside a run, a number begins only on a new line, at a bracket, or after another number.
        first = opener.start()
        follows = done > start and first - done <= MAX_SEPARATOR_BYTES
        leads = first <= first_digit or follows or text[first - 1 : first] == b"\n"
        if first >= done and (leads or not opener[0].isdigit()):
            found = _number_at(page, first, end)
            if found:
                yield found
                done = found[1]


def _number_at(page: Page, start: int, limit: int) -> Span | None:
    """The longest phone number that begins at `start`."""
    text = page.text
    if limit - start < MIN_DIGITS or not (number := _NUMBER.match(text, start, limit)):
        return None
    # A number runs on to the next line only if it is not complete by the end of its own.
    line = number[0].partition(b"\n")[0]
    line_count = 1 if len(digits_of(line)) >= COMPLETE_DIGITS else 2
    last = start + len(b"\n".join(number[0].split(b"\n")[:line_count]))
    readings = []
    for group in reversed([*_GROUP_END.finditer(text, start, last)]):
        value = text[start : group.end()]
        if MIN_DIGITS <= len(digits_of(value.replace(b"(0)", b""))) <= MAX_DIGITS:
            span = _with_extension(text, start, group.end())
            if not _OTHER_SHAPE.match(value) and page.stands_alone(*span):
                readings.append((value, span))
    for value, span in readings:
        is_whole = span[1] >= last
        if _is_international(value) or (is_whole and _is_national(page, value, start)):
            return span
    return next((span for value, span in readings if _is_named(page, value, span)), None)


def _with_extension(text: bytes, start: int, end: int) -> Span:
    extension = _EXTENSION.match(text, end)
    return start, extension.end() if extension else end


def _is_international(value: bytes) -> bool:
    if not value.startswith((b"+", b"(+", b"00")):
        return False
    if value[1:].isdigit() and (value[0] != ord("+") or len(value) <= MIN_UNGROUPED_INTERNATIONAL):
        return False
    import phonenumbers

    digits = digits_of(value.replace(b"(0)", b"")).decode()
    try:
        number = phonenumbers.parse("+" + digits.removeprefix("00"))
    except phonenumbers.NumberParseException:
        return False
    if value.startswith(b"00"):
        return bool(_DIALLED_ABROAD.match(value)) and phonenumbers.is_valid_number(number)
    possible = phonenumbers.is_possible_number_with_reason(number)
    return possible == phonenumbers.ValidationResult.IS_POSSIBLE


def _is_national(page: Page, value: bytes, start: int) -> bool:
    if _SPACED.fullmatch(value):
        evident = _exists_in_north_america(value)
    else:
        evident = bool(_NATIONAL.fullmatch(value)) and len(digits_of(value)) in NATIONAL_DIGITS
    return evident and not _is_other_number(page, start)


def _may_be_version(value: bytes) -> bool:
    return bool(_DOTTED.fullmatch(value)) and not _exists_in_north_america(value)


def _exists_in_north_america(value: bytes) -> bool:
    import phonenumbers

    return phonenumbers.is_valid_number(phonenumbers.parse("+1" + digits_of(value).decode()))


def _is_named(page: Page, value: bytes, span: Span) -> bool:
    if _NAMED_AFTER.match(page.text, span[1]) and b"\n" not in value:
        return True
    start = span[0]
    if _NAMED.announces(page, start):
        return not _is_other_number(page, start)
    if value.isdigit():
        return bool(_UNGROUPED.fullmatch(value)) and _INVITED.announces(page, start)
    return _INVITED.announces(page, start) or _HINTED.announces(page, start)


def _is_other_number(page: Page, start: int) -> bool:
    return CATALOGUE_NUMBER.announces(page, start) or QUANTITY.announces(page, start)
