"""Rows, gathered into passages: paragraphs, list items and listings."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from atlasd.parsers.pdf.layout.cues import (
    ALIGNED,
    LEADERS,
    cuts_a_value,
    is_finished,
    is_full,
    is_mid_sentence,
    margin_of,
    matches,
    opens_item,
    prose_size,
    text_indent,
)
from atlasd.parsers.pdf.layout.floats import Float
from atlasd.parsers.pdf.layout.listings import continues_listing, looks_like_listing, opens_listing
from atlasd.parsers.pdf.layout.norms import Norms
from atlasd.parsers.pdf.layout.rows import BULLETS, Column, Row
from atlasd.parsers.pdf.phrasing import is_caption, is_prose

# In font sizes.
PARAGRAPH_GAP = 0.22  # beyond the usual line spacing
LOOSEST = 1.2  # the same, where other signs say that the text goes on
DOUBLE_SPACED = 1.5  # the same, in the middle of a sentence
STACKED = 0.8

_SURE_MARKER = re.compile(f"[{BULLETS}]")


class Passage(Struct, frozen=True, gc=False):
    kind: Literal["text", "item", "code"]
    rows: list[Row]
    level: int = 0  # of a heading


class Placed(NamedTuple):
    """A table or a figure in the flow of the text."""

    float: Float
    column: Column
    caption: Passage | None = None


Part = Passage | Placed


def passages_of(items: Sequence[Row | Float], column: Column, norms: Norms) -> list[Part]:
    """Of one column."""
    parts: list[Part] = []
    rows: list[Row] = []
    for item in items:
        if isinstance(item, Row):
            rows.append(item)
        else:
            parts += [*_passages(rows, norms), Placed(item, column)]
            rows = []
    return [*parts, *_passages(rows, norms)]


def _passages(rows: Sequence[Row], norms: Norms) -> Iterator[Passage]:
    current: Passage | None = None
    for above, row, following in zip([None, *rows], rows, [*rows[1:], None], strict=False):
        if current and current.kind == "code":
            goes_on = continues_listing(current.rows, row, following)
        else:
            goes_on = current is not None and _continues_text(current, row, norms)
        if current and goes_on:
            current.rows.append(row)
            continue
        if current:
            yield current
        if run_in := _run_in_heading(row, above, following):
            yield Passage("text", [run_in[0]])
            current = Passage("text", [run_in[1]])
        elif opens_item(row, norms):
            current = Passage("item", [row])
        else:
            current = Passage("code" if opens_listing(row, following, norms) else "text", [row])
    if current:
        yield current


def _run_in_heading(row: Row, above: Row | None, below: Row | None) -> tuple[Row, Row] | None:
    """A bold title that TeX sets a quad before its paragraph's first word, and the rest."""
    if len(row.lines) < 2 or row.bold or not row.spans[0].style.bold or row.indent > row.size:
        return None
    title, rest = row.lines[:2]
    if not all(span.style.bold or span.style.mono for span in title.spans) or rest.style.bold:
        return None
    is_quad = abs(rest.left - title.right - row.size) < 0.12 * row.size
    if not is_quad or title.text[-1] in ":.)" or (above and row.top - above.bottom < row.size):
        return None
    if below and abs(below.left - rest.left) < 1:
        return None  # a term beside its meaning
    cut = len(title.spans)
    return (
        replace(
            row, text=title.text, spans=title.spans, lines=[title], right=title.right, bold=True
        ),
        replace(
            row, text=row.text[len(title.text) + 1 :], spans=row.spans[cut:], lines=row.lines[1:]
        ),
    )


def _continues_text(passage: Passage, row: Row, norms: Norms) -> bool:
    rows = passage.rows
    last = rows[-1]
    if (
        row.baseline - last.baseline < STACKED * norms.size
        and last.indent > 2 * norms.size < row.indent
    ):
        return True  # the levels of a displayed formula
    if row.drawn_bullet or row.panel != last.panel or not matches(last, row, norms):
        return False
    size = row.size if row.size > last.size else last.size
    full = is_full(last, row, margin_of(rows, row))
    finished = is_finished(last)
    extra = (row.baseline - last.baseline - norms.pitch(prose_size(last, norms))) / size
    if extra < LOOSEST and cuts_a_value(last, row):
        return True
    if extra > PARAGRAPH_GAP:
        # A formula or a picture within a line pushes the next one down.
        runs_on = full and not finished and is_mid_sentence(row) and not (row.mono or last.mono)
        loosest = 0.6 if last.size in norms.pitches else LOOSEST
        if runs_on and _cuts_a_sentence(last, row):
            loosest = DOUBLE_SPACED
        if not (runs_on and extra < loosest):
            return False
    marked = row.marker and opens_item(row, norms)
    if marked and _is_new_item(passage, row, full and not finished, norms):
        return False
    if LEADERS.search(last.text[-40:]) or last.lines[-1].tag == "Field":
        return False
    if size > 1.12 * norms.size and last.bold == row.bold:
        return full or not (finished or row.text[0].isdigit())  # a title is broken where it pleases
    return _reads_on(passage, row, full, finished, norms)


def _cuts_a_sentence(last: Row, row: Row) -> bool:
    """Plainly so: between two small letters, in rows of prose that begin at the margin."""
    is_whole = len(last.lines) == len(row.lines) == 1 and not row.marker
    is_flush = abs(row.indent) + abs(last.indent) < ALIGNED * row.size
    is_cut = last.text.rstrip(",")[-1:].islower() and row.text[0].islower()
    return is_whole and is_flush and is_cut and is_prose(last.text)


def _reads_on(passage: Passage, row: Row, full: bool, finished: bool, norms: Norms) -> bool:
    rows = passage.rows
    last = rows[-1]
    if last.bold != row.bold and (not full or (row.bold and finished)):
        return False
    if row.mono and not norms.typewritten:
        ends_early = norms.justified and last.column.right - last.right > last.size
        if not full or looks_like_listing(row, norms) or last.text[-1] == ":":
            return False
        if ends_early and (finished or len(rows) > 1):
            return False
    if finished and is_caption(row.text):
        return False
    if is_aligned(passage, row):
        return full or not finished
    centred = abs(row.left + row.right - last.left - last.right) < row.size
    if centred and last.indent > row.size:
        return not finished
    # The first row may be indented or hang out. Any other change of indent opens a paragraph.
    if len(rows) > 1 or not full:
        return False
    return row.left < last.left or not finished or len(last.lines) > 1


def is_aligned(passage: Passage, row: Row) -> bool:
    last = passage.rows[-1]
    opening = passage.kind == "item" and len(passage.rows) == 1
    indent = text_indent(last) if opening else last.indent
    return abs(row.indent - indent) < ALIGNED * row.size


def _is_new_item(passage: Passage, row: Row, mid_sentence: bool, norms: Norms) -> bool:
    """A dash or a number may also open a line by chance."""
    if not mid_sentence or _SURE_MARKER.match(row.marker):
        return True
    if row.lines[0].text == row.marker[:-1] and not (norms.justified and is_aligned(passage, row)):
        return True  # set apart from its text
    if passage.kind != "item":
        return row.left > passage.rows[-1].left + ALIGNED * row.size
    first = passage.rows[0]
    outdented = row.indent < text_indent(first) - ALIGNED * row.size
    return outdented or row.marker in ("1. ", "(a) ", "a. ", "– ", first.marker)
