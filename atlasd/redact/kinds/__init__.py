"""The built-in kinds. RE2 finds candidates, and a check in Python looks at each."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import re2

from atlasd.redact.edits import Span
from atlasd.redact.kinds import digits, emails, ibans, ips, numbers, phones, secrets
from atlasd.redact.kinds.nearby import Page
from atlasd.redact.kinds.shapes import BYTES, search_set

Check = Callable[[Page, int, int], Iterator[Span]]
Search = Callable[[Page], Iterator[Span]]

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
    ("card", digits.TRIGGER, numbers.cards),
    ("ssn", digits.TRIGGER, numbers.ssns),
    ("phone", digits.TRIGGER, phones.phones),
]


def find_kinds(text: bytes, kinds: frozenset[str]) -> Iterator[tuple[int, int, str]]:
    """The start, end and kind of each value. They may overlap."""
    if not kinds:
        return
    any_trigger, triggers = _compiled(kinds)
    page = Page(text)
    for index in sorted(any_trigger.Match(text) or ()):
        candidates, checks = triggers[index]
        done = 0
        for span in candidates(page):
            if span[1] <= done:
                continue
            for kind, check in checks:
                for start, end in check(page, *span):
                    done = max(done, end)
                    yield start, end, kind


@cache
def _compiled(kinds: frozenset[str]) -> tuple[Any, list[tuple[Search, list[tuple[str, Check]]]]]:
    checks: dict[bytes, list[tuple[str, Check]]] = {}
    for kind, trigger, check in _CHECKS:
        if kind in kinds:
            checks.setdefault(trigger, []).append((kind, check))
    return search_set(checks), [(_search(trigger), checks[trigger]) for trigger in checks]


def _search(trigger: bytes) -> Search:
    if trigger == digits.TRIGGER:
        return digits.runs
    expression = re2.compile(trigger, BYTES)
    return lambda page: (match.span() for match in expression.finditer(page.text))
