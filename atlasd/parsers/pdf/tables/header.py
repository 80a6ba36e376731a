"""The head of a table without a grid: wrapped titles, and titles over several columns."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from msgspec.structs import replace

from atlasd.parsers.pdf.geometry import Rect
from atlasd.parsers.pdf.tables.columns import Entry
from atlasd.parsers.pdf.tables.model import Cell
from atlasd.parsers.pdf.tables.pieces import Piece, height, is_number, middle, overlap
from atlasd.parsers.pdf.tables.rows import Printed, drawn_together
from atlasd.parsers.pdf.tables.strokes import Rule, between, share_ruled

MAX_LINES = 9
TIGHT = 0.4  # font sizes of blank between the lines of one title
FULL_RULE = 0.9  # of the table's width


def header_lines(printed: Sequence[Printed], rules: Sequence[Rule], box: Rect) -> int:
    """How many printed rows the head has; 0 where nothing sets it apart from the body."""
    limit = min(MAX_LINES, len(printed) - 1)
    top = printed[: limit + 1]
    bold, ruled = _down_to_plain(top), _down_to_rule(top, rules, box)
    # Shading may leave out the edge between the head and the first row.
    is_record = ruled > bold > 0 and len(top[bold]) > 1 and top[bold][0].columns[0] == 0
    count = (bold if is_record else ruled) or bold or _down_to_label(top)
    tied = drawn_together(printed)
    while 0 < count < limit:
        above, piece = printed[count - 1][0].piece, printed[count][0].piece
        is_tight = piece.top - above.bottom < TIGHT * piece.style.size
        is_title = count != ruled and is_tight and not _holds_data(printed[count])
        if not (overlap(above, piece) or (is_title and tied[count - 1])):
            break
        count += 1
    return count


def _down_to_rule(printed: Sequence[Printed], rules: Sequence[Rule], box: Rect) -> int:
    split_seen = False
    for count, (row, following) in enumerate(pairwise(printed), 1):
        if _holds_data(row) and split_seen:
            break
        split_seen |= len(row) > 1
        below = between(rules, height(row[0].piece), height(following[0].piece))
        if split_seen and share_ruled(below, box) > FULL_RULE:
            return 0 if _are_records(printed[:count]) else count
    return 0


def _down_to_plain(printed: Sequence[Printed]) -> int:
    bold = [all(entry.piece.style.bold for entry in row) for row in printed]
    count = 0 if all(bold) else bold.index(False)
    while count > 1 and (_is_label(printed[count - 1]) or _holds_data(printed[count - 1])):
        count -= 1
    return count


def _down_to_label(printed: Sequence[Printed]) -> int:
    count = next((i for i, row in enumerate(printed) if i and row[0].columns[0] == 0), 0)
    if printed[0][0].columns[0] == 0:
        return count if any(len(row) > len(printed[0]) for row in printed[:count]) else 0
    # The last line of the head may be the one that names the first column.
    is_title = len(printed[count]) > 1 and not _holds_data(printed[count])
    lone = all(len(row) < len(printed[count]) - 1 for row in printed[:count])
    return count + (is_title and lone and 0 < count < len(printed) - 1)


def _is_label(row: Printed) -> bool:
    return len(row) == 1 and row[0].columns[0] == 0 and not row[0].piece.text[0].islower()


def _holds_data(row: Printed) -> bool:
    """A label and figures, other than the years or steps that head columns."""
    figures = [entry.piece.text for entry in row[1:] if is_number(entry.piece.text)]
    steps = len(figures) > 1 and (figures == sorted(set(figures)) or {*map(len, figures)} == {4})
    return row[0].columns[0] == 0 and 2 * len(figures) >= len(row) and not steps


def _are_records(printed: Sequence[Printed]) -> bool:
    """As on a later page of a table, where the first rule is the one that closes it."""
    return sum(len(row) > 1 and row[0].columns[0] == 0 for row in printed) > 3


def header_cells(
    printed: Sequence[Printed], rules: Sequence[Rule], extents: Mapping[int, Rect], floor: float
) -> list[Cell]:
    """`extents` are those of the body's columns, and `floor` is where the body begins."""
    stacks: list[Cell] = []
    for index, row in enumerate(printed):
        lower = [entry for later in printed[index + 1 :] for entry in later]
        for entry in row:
            columns = _span(entry, row, lower, between(rules, height(entry.piece), floor), extents)
            over = [
                c for c in stacks if c.columns[0] <= columns[-1] and columns[0] <= c.columns[-1]
            ]
            if over and over[-1].columns == columns and not _parted(over[-1], entry.piece, rules):
                over[-1].pieces.append(entry.piece)
            else:
                level = max((cell.rows.stop for cell in over), default=0)
                stacks.append(Cell(range(level, level + 1), columns, [entry.piece]))
    depth = max(cell.rows.stop for cell in stacks)
    return [
        cell
        if any(o.rows[0] > cell.rows[0] and set(o.columns) & set(cell.columns) for o in stacks)
        else replace(cell, rows=range(cell.rows[0], depth))
        for cell in stacks
    ]


def _parted(cell: Cell, piece: Piece, rules: Sequence[Rule]) -> bool:
    found = between(rules, height(cell.pieces[-1]), height(piece))
    size = piece.style.size
    return any(r.covers(middle(piece)) and r.end - r.start > 8 * size for r in found)


def _span(
    entry: Entry,
    row: Printed,
    lower: Sequence[Entry],
    rules: Sequence[Rule],
    extents: Mapping[int, Rect],
) -> range:
    """The columns that a title stands over: those of its underline, else those it is centred on."""
    piece, own = entry
    if not lower or own[0] == 0:
        return own
    others = [other for other in row if other is not entry]
    rule = next((rule for rule in rules if rule.covers(middle(piece))), None)
    if rule and not any(rule.covers(middle(other.piece)) for other in others):
        under = [c for c, box in extents.items() if c and rule.covers((box.left + box.right) / 2)]
        sheltered = [e.piece for e in lower if rule.covers(middle(e.piece)) and e.columns[0]]
        higher = [p.baseline for p in sheltered if height(p) < rule.at]
        if len(under) > 1 and len(higher) == len(set(higher)) < len(sheltered):
            return range(min(*under, own[0]), max(*under, own[-1]) + 1)
    taken = {column for other in others for column in other.columns}
    return _centred(piece, own, taken | {0}, extents)


def _centred(piece: Piece, own: range, taken: set[int], extents: Mapping[int, Rect]) -> range:
    size = piece.style.size
    if len(own) == 1 and (box := extents.get(own[0])):
        offsets = piece.left - box.left, piece.right - box.right
        if min(*map(abs, offsets), abs(sum(offsets)) / 2) < size / 2:
            return own
    best = own
    for first in (column for column in extents if column <= own[0]):
        for last in (column for column in extents if column >= own[-1]):
            span = range(first, last + 1)
            offset = abs((extents[first].left + extents[last].right) / 2 - middle(piece))
            if offset < 1.5 * size and len(span) > len(best) and taken.isdisjoint(span):
                best = span
    return best
