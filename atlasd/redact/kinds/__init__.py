"""The built-in kinds. RE2 finds candidates, and a check in Python looks at each."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import re2

from atlasd.redact.edits import Span
from atlasd.redact.kinds import emails, ibans, ips, numbers, phones, secrets
from atlasd.redact.kinds.nearby import Page
from atlasd.redact.kinds.shapes import BYTES, search_set

Check = Callable[[Page, int, int], Iterator[Span]]

_DIGIT_RUN = rb"\d(?:(?:[-. /()]{0,3}|[-. )]{0,2}\n[ \t]*(?:[-.(]|\) ?)?)\d){6,}"
_DATE_OR_FRACTION = re.compile(rb"\d{4}-\d\d-\d\d(?: \d\d)?|\d{1,2}\.\d+")
# Where two kinds claim the same characters, the earlier one names them.
_CHECKS: list[tuple[str, bytes, Check]] = [
    ("secret", secrets.KEY_TRIGGER, secrets.private_keys),
    ("secret", secrets.TOKEN_TRIGGER, secrets.tokens),
    ("secret", secrets.JWT_TRIGGER, secrets.jwts),
    ("secret", secrets.URL_TRIGGER, secrets.url_passwords),
    ("secret", secrets.ASSIGNMENT_TRIGGER, secrets.assignments),
    ("email", emails.TRIGGER, emails.emails),
    ("iban", ibans.TRIGGER, ibans.ibans),
    ("ip", ips.TRIGGER, ips.ips),
    ("card", _DIGIT_RUN, numbers.cards),
    ("ssn", _DIGIT_RUN, numbers.ssns),
    ("phone", _DIGIT_RUN, phones.phones),
]


def find_kinds(text: bytes, kinds: frozenset[str]) -> Iterator[tuple[int, int, str]]:
    """The start, end and kind of each value. They may overlap."""
    if not kinds:
        return
    any_trigger, triggers = _compiled(kinds)
    page = Page(text)
    for index in sorted(any_trigger.Match(text) or ()):
        trigger, checks = triggers[index]
        done = 0
        for candidate in trigger.finditer(text):
            span = candidate.span()
            if span[1] <= done or _DATE_OR_FRACTION.fullmatch(text, *span):
                continue
            for kind, check in checks:
                for start, end in check(page, *span):
                    done = max(done, end)
                    yield start, end, kind


@cache
def _compiled(kinds: frozenset[str]) -> tuple[Any, list[tuple[Any, list[tuple[str, Check]]]]]:
    checks: dict[bytes, list[tuple[str, Check]]] = {}
    for kind, trigger, check in _CHECKS:
        if kind in kinds:
            checks.setdefault(trigger, []).append((kind, check))
    return search_set(checks), [(re2.compile(each, BYTES), checks[each]) for each in checks]
