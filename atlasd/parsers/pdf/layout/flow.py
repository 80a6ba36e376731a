"""Joins what the end of a column, a page or a float cut apart, and gives floats their captions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from atlasd.parsers.pdf.geometry import Boxed, bounds
from atlasd.parsers.pdf.layout.cues import (
    ALIGNED,
    cuts_a_value,
    is_finished,
    is_full,
    is_mid_sentence,
    matches,
)
from atlasd.parsers.pdf.layout.floats import Figure
from atlasd.parsers.pdf.layout.norms import Norms
from atlasd.parsers.pdf.layout.passages import Part, Passage, Placed, is_aligned
from atlasd.parsers.pdf.layout.rows import Column, Row
from atlasd.parsers.pdf.phrasing import FIGURE_CAPTION, TABLE_CAPTION, is_caption, is_prose
from atlasd.parsers.pdf.tables import Table, continued

CAPTION_REACH = 4.5  # font sizes
CAPTION_ROWS = 12
MAX_SKIPPED = 30  # floats and sidebar passages between two halves of a paragraph


def with_captions(parts: Sequence[Part], norms: Norms) -> list[Part]:
    """Of one page."""
    result: list[Part | None] = list(parts)
    for index, near in _caption_places(parts, norms):
        placed, caption = result[index], result[near]
        if isinstance(placed, Placed) and isinstance(caption, Passage):
            result[index], result[near] = placed._replace(caption=caption), None
    for index, placed in enumerate(result):
        if isinstance(placed, Placed) and not placed.caption and index > 1:
            match result[index - 2 : index]:
                # A label on a line of its own, or a caption with a note, above the float.
                case [Passage("text", label), Passage("text", note)] if _is_one_caption(
                    label, note, placed
                ):
                    whole = placed._replace(caption=Passage("text", label + note))
                    result[index - 2 : index + 1] = None, None, whole
    return [part for part in result if part is not None]


def _caption_places(parts: Sequence[Part], norms: Norms) -> Iterator[tuple[int, int]]:
    """The index of each float that has a caption, and that of its caption.

    Between stacked floats a caption may be nearer to the wrong one, so those that have no choice
    go first, and settle the side for the rest.
    """
    pairs = sorted(
        (distance, index, near)
        for index, part in enumerate(parts)
        if isinstance(part, Placed)
        for near in (index - 1, index + 1)
        if 0 <= near < len(parts)
        if (distance := _caption_distance(part, parts[near], norms)) is not None
    )
    while pairs:
        choices = Counter(near for _, _, near in pairs)
        labelled = (pair for pair in pairs if pair[0] <= CAPTION_REACH * norms.size)
        _, index, near = next((pair for pair in labelled if choices[pair[2]] == 1), pairs[0])
        yield index, near
        pairs = [pair for pair in pairs if pair[1] != index and pair[2] != near]


def _is_one_caption(label: Sequence[Row], note: Sequence[Row], placed: Placed) -> bool:
    pattern = FIGURE_CAPTION if isinstance(placed.float.content, Figure) else TABLE_CAPTION
    gaps = note[0].top - label[-1].bottom, placed.float.top - note[-1].bottom
    is_near = all(-1 < gap < 1.5 * label[0].size for gap in gaps)
    return is_near and len(note) < 5 and bool(pattern.match(label[0].text))


def _caption_distance(placed: Placed, part: Part, norms: Norms) -> float | None:
    if not isinstance(part, Passage) or part.kind != "text" or len(part.rows) > CAPTION_ROWS:
        return None
    box, first = bounds(part.rows), part.rows[0]
    thing = placed.float
    distance = max(box.top - thing.bottom, thing.top - box.bottom)
    if distance > CAPTION_REACH * norms.size:
        return None
    is_figure = isinstance(thing.content, Figure)
    if FIGURE_CAPTION.match(first.text) or (not is_figure and TABLE_CAPTION.match(first.text)):
        return distance
    set_apart = first.italic or first.size < 0.95 * norms.size or _is_centred(box, thing, first)
    close_below = box.top > thing.top and distance < 1.5 * norms.size
    if is_figure and close_below and set_apart and first.size <= norms.size and len(part.rows) < 4:
        return distance + CAPTION_REACH * norms.size
    return None


def _is_centred(box: Boxed, under: Boxed, row: Row) -> bool:
    return row.indent > 2 * row.size and abs(box.left + box.right - under.left - under.right) < 4


def joined(parts: Iterable[Part], norms: Norms) -> list[Part]:
    result: list[Part] = []
    for part in parts:
        if not (result and _is_cut_off(result[-1], part) and _join(result, part, norms)):
            result.append(part)
    return result


def column_of(part: Part, end: int = 0) -> Column:
    return part.column if isinstance(part, Placed) else part.rows[end].column


def _is_cut_off(before: Part, part: Part) -> bool:
    if column_of(before, -1) is not column_of(part):
        return True
    return isinstance(before, Placed) and isinstance(part, Passage)


def _join(result: list[Part], part: Part, norms: Norms) -> bool:
    if isinstance(part, Placed):
        return _join_tables(result, part)
    column = part.rows[0].column
    for skipped, earlier in enumerate(reversed(result[-MAX_SKIPPED:])):
        if column.page - column_of(earlier, -1).page > 1 + bool(skipped):
            break
        if isinstance(earlier, Placed):
            continue
        if _runs_on(earlier, part, norms, directly=not skipped):
            earlier.rows.extend(part.rows)
            return True
        if not _stands_aside(earlier, part.rows[0], norms):
            break
    return False


def _stands_aside(passage: Passage, row: Row, norms: Norms) -> bool:
    first = passage.rows[0]
    if first.column is row.column or row.column.aside:
        return False
    boxed = first.panel is not None and row.panel is None and passage.kind != "code"
    small = first.size < 0.92 * norms.size <= row.size and passage.kind != "code"
    return first.column.aside or boxed or small or is_caption(first.text)


def _join_tables(result: list[Part], second: Placed) -> bool:
    first = result[-1]
    if not isinstance(first, Placed):
        return False
    upper, lower = first.float.content, second.float.content
    if not (isinstance(upper, Table) and isinstance(lower, Table)):
        return False
    if first.caption and second.caption and _number(first.caption) != _number(second.caption):
        return False
    table = continued(upper, lower)
    if table:
        whole = replace(first.float, content=table)
        result[-1] = Placed(whole, first.column, first.caption or second.caption)
    return table is not None


def _number(caption: Passage) -> list[str]:
    return [word.rstrip(".:") for word in caption.rows[0].text.split()[:2]]


def _runs_on(earlier: Passage, later: Passage, norms: Norms, directly: bool) -> bool:
    last, row = earlier.rows[-1], later.rows[0]
    if earlier.kind == "code":
        is_code = later.kind == "code" or (later.kind == "text" and row.mono and not row.bold)
        alike = abs(last.lines[0].style.size - row.lines[0].style.size) < 0.3
        return directly and is_code and alike and bool(last.panel) == bool(row.panel)
    if later.kind == "item" or not matches(last, row, norms) or bool(last.panel) != bool(row.panel):
        return False
    if cuts_a_value(last, row):
        return True
    if last.bold != row.bold or last.size > 1.12 * norms.size:
        return False
    finished = is_finished(last)
    if later.kind == "code" and (finished or len(later.rows) > 1 or row.panel):
        return False
    lowercase = is_mid_sentence(row) and not row.spans[0].style.mono
    if not is_full(last, row, last.column.right):
        beside_float = len(earlier.rows) > 1 and is_full(last, row, earlier.rows[-2].right)
        # After a short row only a small letter tells, which Arabic or Chinese cannot show.
        return not finished and lowercase and (beside_float or (directly and row.text[0].islower()))
    if lowercase and (not finished or (row.text[0].islower() and last.text[-1] != ":")):
        return True
    if not directly and (finished or not _is_prose(earlier)):
        return False
    return _keeps_indent(earlier, later) and (not finished or _is_justified(earlier))


def _is_prose(passage: Passage) -> bool:
    """Unlike an address or a block of dates, whose lines fill a column as narrow as they are."""
    return any(is_prose(row.text) for row in reversed(passage.rows))


def _keeps_indent(earlier: Passage, later: Passage) -> bool:
    row = later.rows[0]
    if len(later.rows) > 1 and abs(later.rows[1].indent - row.indent) > ALIGNED * row.size:
        return False
    first_row_only = earlier.kind == "text" and len(earlier.rows) == 1
    return is_aligned(earlier, row) or (first_row_only and row.indent < earlier.rows[0].indent)


def _is_justified(passage: Passage) -> bool:
    """To the very end of its last row, which a paragraph's own last row seldom is."""
    rows = passage.rows[-2:]
    return len(rows) == 2 and abs(rows[0].right - rows[1].right) < 0.15 * rows[1].size
