"""The shape of a document's last good version, and what is known when a new one is held to it."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from atlasd.flags import Flag
from atlasd.quality.shape import Shape
from atlasd.rules import Rules

_CONTENT_FIELDS = ("chars", "headings", "code", "code_lines", "tables", "rows", "lists")
# The parts of the baseline that each flag is about.
BASELINE_FIELDS: Mapping[str, tuple[str, ...]] = {
    Flag.THEME_DRIFT: ("theme", "main", "choice"),
    Flag.METADATA_LOST: ("fields",),
    Flag.CONTENT_LOST: (*_CONTENT_FIELDS, "page_chars", "lost_prose", "closed"),
    Flag.GARBLED_TEXT: ("garbled",),
    Flag.REPEATED_TEXT: ("repeated",),
    Flag.EMPTY_PAGES: ("pages", "empty_pages"),
}


class Circumstances(NamedTuple):
    last: Shape  # of the previous version, good or not
    flagged: Collection[str]  # its flags
    rules: Rules
    file_changed: bool
    rules_changed: bool
    authored: bool  # whether its structure is typed, as in Markdown, rather than recognised
    prose_kept: float = 1.0  # the share of the previous version's paragraphs that are still there
    prose_old: float = 1.0  # the share of this version's paragraphs that were there before
    breaks_off: bool = False
    lost_is_back: float | None = None  # the share of it, if text is flagged as lost


def with_parts_of(other: Shape, shape: Shape, flags: Iterable[str]) -> Shape:
    """`shape`, but for the parts that these flags are about."""
    names = (name for flag in flags for name in BASELINE_FIELDS.get(flag, ()))
    return shape._replace(**{name: getattr(other, name) for name in names})


def smaller(one: Shape, other: Shape) -> Shape:
    least = {name: min(getattr(one, name), getattr(other, name)) for name in _CONTENT_FIELDS}
    page_chars = (one if one.chars <= other.chars else other).page_chars
    return one._replace(**least, page_chars=page_chars)
