"""Suggestions as a rule file: as data to try out, and as YAML with comments."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from atlasd.authoring.suggest.metadata import Field
from atlasd.authoring.suggest.proposals import JUNK, Proposal
from atlasd.redact import redact_text
from atlasd.rules import Rules
from atlasd.rules.loading import laid_over

MAX_EXAMPLE_CHARS = 40

_ORDER = (
    "main",
    "junk.ids",
    "junk.classes",
    JUNK,
    "keep",
    "code.titles",
    "tabs.labels",
    "tabs.panels",
)
_EXACT_NAME = re.compile(r"([#.])([A-Za-z][\w-]*)")
_PLAIN_SCALAR = re.compile(r"(?!null$|Null$|NULL$)[A-Za-z][\w./-]*")


def with_proposals(base: Rules, proposals: Sequence[Proposal]) -> Rules:
    data: dict[str, Any] = {}
    for key, selector, *_ in proposals:
        section, _, name = key.rpartition(".")
        (data.setdefault(section, {}) if section else data).setdefault(name, []).append(selector)
    return laid_over(base, data)


def rule_lines(proposals: Sequence[Proposal], quote: Callable[[str], str]) -> Iterator[str]:
    section = key = None
    for proposal in sorted(map(_as_exact_name, proposals), key=lambda p: _ORDER.index(p.key)):
        outer, _, name = proposal.key.rpartition(".")
        indent = "  " if outer else ""
        if outer and outer != section:
            yield f"{outer}:"
        if proposal.key != key:
            yield f"{indent}{name}:"
        section, key = outer, proposal.key
        comment = _comment(proposal.why, quote(proposal.example))
        yield f"{indent}  - {scalar(proposal.selector)}{comment}"


def metadata_lines(
    fields: Sequence[Field], rules: Rules, quote: Callable[[str], str]
) -> Iterator[str]:
    if fields:
        yield "metadata:"
    for name, select, attribute, example in fields:
        reading = f"select: {scalar(select)}" + (f", attribute: {attribute}" if attribute else "")
        why = "becomes the key, which pairs twins" if name == "id" else ""
        shown = redact_text(example, rules.redact) if attribute else quote(example)
        yield f"  {scalar(name)}: {{{reading}}}{_comment(why, shown)}"


def scalar(text: str) -> str:
    return text if _PLAIN_SCALAR.fullmatch(text) else "'" + text.replace("'", "''") + "'"


def _as_exact_name(proposal: Proposal) -> Proposal:
    exact = _EXACT_NAME.fullmatch(proposal.selector) if proposal.key == JUNK else None
    if exact is None:
        return proposal
    return proposal._replace(
        key="junk.ids" if exact[1] == "#" else "junk.classes", selector=exact[2]
    )


def _comment(why: str, example: str) -> str:
    text = "".join(filter(str.isprintable, example))
    if len(text) > MAX_EXAMPLE_CHARS:
        text = text[:MAX_EXAMPLE_CHARS].rstrip() + "…"
    parts = [part for part in (why, text and f'"{text}"') if part]
    return f"  # {': '.join(parts)}" if parts else ""
