"""A document's outline in a few numbers, for comparing it with its next version."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from atlasd.document import Document
from atlasd.parsers.contract import Parsed
from atlasd.rules import Rules
from atlasd.rules.loading import bundled_names

MIN_REPEATED_BLOCKS = 3

_UNCOUNTED = b" \n`*[]|-"
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")  # a target's own parentheses are percent-encoded


class Choice(IntEnum):
    """Who chose a page's `main` selector."""

    NOBODY = 0  # it comes from a detected theme, or from the content finder
    NAMED_THEME = 1
    OPERATOR = 2


class Shape(NamedTuple):
    chars: int  # without white space, link targets and most markup
    headings: int
    code: int
    code_lines: int
    tables: int
    rows: int
    lists: int
    garbled: int
    repeated: int  # percent of its different blocks that stand in it more than once
    pages: int
    empty_pages: int
    page_chars: int | None  # the rest is about HTML
    lost_prose: int
    closed: bool
    theme: str | None
    main: str | None
    choice: int
    fields: Sequence[str]  # the metadata that selectors found


def without_targets(markdown: str) -> str:
    """Link targets are not text, and change with the `url` rule."""
    return _LINK_TARGET.sub("]", markdown)


def chars_of(markdown: str) -> int:
    text = without_targets(markdown)
    encoded = text.encode(errors="replace")  # bytes are many times quicker to go through
    return len(text) - len(encoded) + len(encoded.translate(None, _UNCOUNTED))


@lru_cache(maxsize=256)
def choices(rules: Rules) -> dict[str | None, Choice]:
    """By `main` selector. Not by a layer's path, which may be that of another machine."""
    return {
        selector: Choice.NAMED_THEME if layer.name in bundled_names() else Choice.OPERATOR
        for layer in rules.layers
        for selector in layer.rules.main
    }


def shape_of(document: Document, parsed: Parsed, rules: Rules, garbled: int) -> Shape:
    text, pages = document.text, document.quality.page_details
    kinds = [block.type for block in document.blocks]
    listings = text.split("```")[1::2]  # from the text, so that those inside lists count
    tables = text.count("--- |\n")
    selected = (name for name, field in rules.metadata.items() if field.select)
    is_html = parsed.page_chars is not None
    return Shape(
        chars=chars_of(text),
        headings=kinds.count("heading"),
        code=len(listings),
        code_lines=max(sum(listing.count("\n") - 1 for listing in listings), 0),
        tables=tables,
        rows=text.count(" |\n") - tables,
        lists=kinds.count("list"),
        garbled=garbled,
        repeated=_repeated(document),
        pages=len(pages),
        empty_pages=sum(not page.chars for page in pages),
        page_chars=parsed.page_chars,
        lost_prose=parsed.lost_prose,
        closed=parsed.closed,
        theme=parsed.theme,
        main=parsed.main,
        choice=choices(rules).get(parsed.main, Choice.NOBODY),
        fields=[name for name in selected if is_html and name in parsed.metadata],
    )


def _repeated(document: Document) -> int:
    texts = [block.text for block in document.blocks]
    if len(texts) - len(set(texts)) < MIN_REPEATED_BLOCKS:
        return 0
    counts = Counter(texts)
    repeated = sum(count > 1 for count in counts.values())
    return 100 * repeated // len(counts) if repeated >= MIN_REPEATED_BLOCKS else 0
