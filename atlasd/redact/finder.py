"""Finds the values that one set of rules hides, in text without markup, and names them."""

import hmac
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from atlasd.redact import spelling
from atlasd.redact.custom import Pattern, Terms
from atlasd.redact.edits import Edited, encode
from atlasd.redact.kinds import find_kinds
from atlasd.rules.redaction import RedactRules
from atlasd.rules.values import compile_pattern

PSEUDONYM_CHARS = 12
_NUMBER = re.compile(r"[\W\d]+|[a-z]{2}\d\d[a-z\d\s-]+")


class Hit(NamedTuple):
    start: int
    end: int
    name: str
    value: str


class Finder:
    def __init__(self, rules: RedactRules) -> None:
        self._kinds = rules.kinds
        self._patterns = [
            (p.name, Pattern(p.pattern)) for p in rules.patterns if p.name not in rules.disable
        ]
        self._terms = [
            (t.name, Terms(t.terms, t.case_sensitive))
            for t in rules.terms
            if t.name not in rules.disable
        ]
        self._allowed = {_identity(value) for value in rules.allow}
        self._allowed_patterns = [compile_pattern(pattern) for pattern in rules.allow_patterns]
        self._key = None
        if rules.style == "pseudonym":
            if rules.key_file is None:
                raise ValueError("pseudonyms need a key_file")
            self._key = rules.key_file.secret

    def find(self, text: bytes) -> list[Hit]:
        """The values in `text`, in order. Those that overlap become one."""
        plain = spelling.plain(text)
        hits = [
            Hit(*plain.origin(start, end), name, value)
            for start, end, name, value in self._candidates(plain.text)
        ]
        if self._patterns and plain.edits:  # a pattern may ask for `%20` or a full-width letter
            written = spelling.masked(text)
            if written.text != plain.text:
                hits += _custom_hits(written, self._patterns)
        if self._allowed or self._allowed_patterns:
            hits = self._without_allowed(hits)
        return _merged(hits)

    def label(self, hit: Hit) -> bytes:
        if self._key is None:
            return f"[REDACTED:{hit.name}]".encode()
        tag = hmac.digest(self._key, encode(_identity(hit.value)), "sha256").hex()
        return f"[REDACTED:{hit.name}:{tag[:PSEUDONYM_CHARS]}]".encode()

    def _candidates(self, text: bytes) -> Iterator[Hit]:
        rules: list[tuple[str, Pattern | Terms]] = [*self._patterns, *self._terms]
        if rules:
            yield from _custom_hits(Edited(text, ()), rules)
            if (spaced := spelling.spaced(text)).edits and self._patterns:
                yield from _custom_hits(spaced, self._patterns)
            if (unwrapped := spelling.unwrapped(text)).edits:
                yield from _custom_hits(unwrapped, rules)
        for start, end, kind in find_kinds(text, self._kinds):
            yield Hit(start, end, kind, text[start:end].decode(errors="ignore"))

    def _without_allowed(self, hits: list[Hit]) -> list[Hit]:
        """An allowed value stays whole, even if another rule matches a part of it."""
        kept, allowed_until = [], 0
        for hit in sorted(hits, key=_outermost_first):
            if _identity(hit.value) in self._allowed or any(
                pattern.fullmatch(hit.value) for pattern in self._allowed_patterns
            ):
                allowed_until = max(allowed_until, hit.end)
            elif hit.end > allowed_until:
                kept.append(hit)
        return kept


def _custom_hits(view: Edited, rules: Sequence[tuple[str, Pattern | Terms]]) -> Iterator[Hit]:
    for name, rule in rules:
        for start, end in rule.spans(view.text):
            if value := view.text[start:end].decode(errors="ignore").strip():
                yield Hit(*view.origin(start, end), name, value)


def _outermost_first(hit: Hit) -> tuple[int, int]:
    return hit.start, -hit.end


def _merged(hits: list[Hit]) -> list[Hit]:
    merged: list[Hit] = []
    for hit in sorted(hits, key=_outermost_first):
        if not merged or hit.start >= merged[-1].end:
            merged.append(hit)
        elif hit.end > merged[-1].end:
            merged[-1] = merged[-1]._replace(end=hit.end)
    return merged


def _identity(value: str) -> str:
    """The same for all ways to write one value."""
    value = value.casefold()
    return spelling.squashed(value) if _NUMBER.fullmatch(value) else "".join(value.split())
