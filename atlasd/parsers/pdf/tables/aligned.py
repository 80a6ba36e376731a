"""Finds the text of tables from its alignment alone, and follows a table past its last rule."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from atlasd.parsers.pdf.geometry import Line, Rect, bounds
from atlasd.parsers.pdf.phrasing import NAMES_A_FLOAT, is_prose
from atlasd.parsers.pdf.tables.free import Chain, FreeText
from atlasd.parsers.pdf.tables.model import Table
from atlasd.parsers.pdf.tables.pieces import (
    ALIGNED,
    LARGER,
    MARKER,
    SECTION,
    has_leader,
    is_number,
    lines_up,
    middle,
)
from atlasd.parsers.pdf.tables.strokes import is_typed_rule

Columns = list[tuple[float, float]]

MAX_LABELS = 2  # lines in a row that stand alone and are no wrapped cell
MEMORY = 20  # rows that a new row is compared with
# Blank space in font sizes.
ROW_GAP = 2.6
NEAR = 1.4
LINE_GAP = 0.7
PADDING = 0.2


def _is_split(chain: Chain) -> bool:
    """Into cells, and not into the number and the text of an item, a heading or a caption."""
    first, last = chain[0], chain[-1]
    is_heading = last.style.bold and SECTION.fullmatch(first.text) and not is_number(last.text)
    if len(chain) == 2 and (is_heading or MARKER.fullmatch(first.text)):
        return False
    if len(chain) == 1:
        return has_leader(chain[0].text)
    return not NAMES_A_FLOAT.match(chain[0].text)


def aligned(text: FreeText) -> Iterator[list[Chain]]:
    """Each run of rows that keep to the same columns; first the row that it was found from."""
    chains = text.chains
    seen: set[int] = set()
    for index, seed in enumerate(chains):
        if len(seed) < 2 or id(seed) in seen or not _is_split(seed):
            continue
        below = _following(
            [seed], (c for c in islice(chains, index + 1, None) if id(c) not in seen)
        )
        if any(len(chain) > 1 for chain in below):
            rows = [seed, *below]
            above = chains[max(index - MEMORY, 0) : index]
            rows += _titles(rows, [chain for chain in above if id(chain) not in seen])
            seen.update(map(id, rows))
            yield rows


def beyond(lines: Sequence[Line], text: FreeText) -> list[Line]:
    """The rows that carry on a table's columns above and below the lines that its rules frame."""
    own, box, chains = set(map(id, lines)), bounds(lines), text.chains
    rows = [chain for chain in chains if len(chain) > 1 and id(chain[0]) in own]
    if not rows:
        return []
    # Prose may flow past a table, whose own text may reach further than its head.
    cut = [
        c if c[0].right > box.left else [n for n in c if n.right > box.left or not is_prose(n.text)]
        for c in chains
    ]
    near = [chain for chain in cut if chain and id(chain[0]) not in own and _is_within(chain, box)]
    below = _following(rows[-MEMORY:], (c for c in near if c[0].baseline > box.bottom), box)
    is_head = len(rows) == 1 or all(line.style.bold for line in lines)
    if below and not (is_head or _is_like(below[0], rows, box.bottom)):
        below = []
    above = _head([chain for chain in near if chain[0].baseline < box.top], rows, box.top)
    return [line for chain in above + below for line in chain]


def resumed(text: FreeText, before: Table) -> list[Chain]:
    """The rows that open a page, if they stand in the columns of a table on the page before."""
    chains = text.chains
    if not chains or len(chains[0]) != len(before.columns) or not _is_split(chains[0]):
        return []
    first, size = chains[0], before.lines[-1].style.size
    shift = first[0].left - before.columns[0][0]  # facing pages have different margins
    is_alike = all(
        min(abs(line.left - shift - left), abs(line.right - shift - right)) < ALIGNED * size
        and abs(line.style.size - size) < PADDING * size
        for line, (left, right) in zip(first, before.columns, strict=True)
    )
    return [first, *_following([first], chains[1:])] if is_alike else []


def _head(above: Sequence[Chain], rows: Sequence[Chain], top: float) -> list[Chain]:
    """The titles of the columns, where no rule runs over them."""
    columns, size = _columns(rows), rows[0][0].style.size
    head: list[Chain] = []
    for chain in reversed(above):
        if is_typed_rule(chain[0]):
            top = chain[0].top
            continue
        is_title = _is_split(chain) or chain[0].style.bold or chain[0].left > columns[0][1]
        if (
            top - chain[0].bottom > (LINE_GAP if head else NEAR) * size
            or not is_title
            or chain[0].style.size > LARGER * size
            or NAMES_A_FLOAT.match(chain[0].text)
            or (len(_hits(chain[0], columns)) > 1 and chain[0].left < columns[0][1])
        ):
            break
        head.append(chain)
        top = chain[0].top
    titles = _columns(head) if head else []
    return head if _fills(len(titles), len(columns)) and any(map(_is_split, head)) else []


def _fills(count: int, columns: int) -> bool:
    return count >= max(columns - 1 if columns < 6 else columns // 2, 2)


def _is_within(chain: Chain, box: Rect) -> bool:
    return chain[0].left < box.right and box.left < chain[-1].right


def _is_like(chain: Chain, rows: Sequence[Chain], bottom: float) -> bool:
    columns = _columns(rows)
    return (
        chain[0].top - bottom < NEAR * chain[0].style.size
        and _is_split(chain)
        and _fills(len(chain), len(rows[-1]))
        and all(len(_hits(line, columns)) < 2 for line in chain)
    )


def _following(
    rows: Sequence[Chain], chains: Iterable[Chain], box: Rect | None = None
) -> list[Chain]:
    """Those of `chains` that go on in the columns of `rows`."""
    columns = _columns(rows)
    size = max(line.style.size for line in rows[0])
    bottom = box.bottom if box else rows[0][0].bottom
    widest = 0.0  # of the gaps between rows so far
    kept: list[Chain] = []
    waiting: list[Chain] = []  # they belong to the table if it goes on after them
    for chain in chains:
        line = chain[0]
        gap = (line.top - bottom) / size
        if gap > ROW_GAP:
            break
        if line.left > columns[-1][1] or chain[-1].right < columns[0][0]:
            continue
        if line.style.size > LARGER * size or NAMES_A_FLOAT.match(line.text):
            break
        if _stands_off(chain, [*rows, *kept[-MEMORY:]], bool(waiting) or gap > widest + PADDING):
            break
        if _is_split(chain) and _fits(chain, columns):
            widest = widest if waiting else max(widest, gap)
            kept += [*waiting, chain]
            waiting, columns = [], _widened(columns, chain)
        elif not waiting and gap < LINE_GAP and _is_wrapped(chain, columns):
            kept.append(chain)
        elif len(waiting) < MAX_LABELS and _may_be_label(chain, columns):
            waiting.append(chain)
        else:
            break
        bottom = max(bottom, line.bottom)
    return kept


def _stands_off(chain: Chain, earlier: Sequence[Chain], after_gap: bool) -> bool:
    """Whether it opens something new, such as a listing or another table, in columns of its own."""
    is_listing = all(line.style.mono for line in chain)
    if len(chain) == 1 or not (after_gap or is_listing):
        return False
    known = [line for row in earlier for line in row]
    is_head = len(earlier) < 2 or all(line.style.bold for line in known)
    if is_head and not (is_listing and len(chain) > max(map(len, earlier))):
        return False  # only a head so far, which may be set otherwise than the body
    flush = [is_number(n.text) or any(lines_up(n, other) for other in known) for n in chain[1:]]
    if is_listing and not all(line.style.mono for line in known):
        return not all(flush)
    return after_gap and 2 * sum(flush) < len(flush) and known[0].left < chain[0].right


def _columns(rows: Sequence[Chain]) -> Columns:
    widest = [(line.left, line.right) for line in max(rows, key=len)]
    return _widened(widest, [line for chain in rows for line in chain])


def _hits(line: Line, columns: Columns) -> list[int]:
    return [i for i, (left, right) in enumerate(columns) if line.left < right and left < line.right]


def _fits(chain: Chain, columns: Columns) -> bool:
    hits = [_hits(line, columns) for line in chain]
    if len(chain) == 1:  # a label and its figures, held together by leaders
        return True
    bridged = sum(len(found) - 1 for found in hits if found)
    return 2 * bridged < len(columns) - 1 and any(hits) and hits[0] != hits[-1]


def _widened(columns: Columns, lines: Iterable[Line]) -> Columns:
    columns = list(columns)
    for line in lines:
        hits = _hits(line, columns)
        if len(hits) == 1:
            left, right = columns[hits[0]]
            if line.left < left or line.right > right:
                columns[hits[0]] = min(left, line.left), max(right, line.right)
        elif not hits:
            columns = sorted([*columns, (line.left, line.right)])
    return columns


def _is_wrapped(chain: Chain, columns: Columns) -> bool:
    hits = _hits(replace(chain[0], right=chain[-1].right), columns)
    return len(hits) == 1 and (hits[0] > 0 or chain[0].text[0].islower())


def _may_be_label(chain: Chain, columns: Columns) -> bool:
    line, (left, _), (_, right) = chain[0], columns[0], columns[-1]
    if is_typed_rule(line):
        return True
    is_sentence = is_prose(line.text) and len(_hits(line, columns)) > 1
    is_sentence &= line.right > right - (right - left) / 3 or line.text.endswith((".", ":", ","))
    return not is_sentence


def _titles(rows: Sequence[Chain], above: Sequence[Chain]) -> list[Chain]:
    """The lines above a table's first row that head some of its columns."""
    columns = _columns(rows)
    box = bounds(line for chain in rows for line in chain)
    top, titles = box.top, []
    for chain in reversed([chain for chain in above if _is_within(chain, box)]):
        line, size = chain[0], rows[0][0].style.size
        if (
            top - line.bottom > size
            or line.style.size > LARGER * size
            or line.left < columns[0][1]
            or chain[-1].right > box.right + size
            or abs(middle(line) - (box.left + box.right) / 2) < size
            or NAMES_A_FLOAT.match(line.text)
        ):
            break
        titles.append(chain)
        top = line.top
    return titles
