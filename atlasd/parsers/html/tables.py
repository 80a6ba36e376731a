"""Tables of data become full grids; tables that only lay out a page do not."""

from collections.abc import Callable

from turbohtml import Element

from atlasd.parsers.html.tree import ANY_HEADING, child_elements

Rows = list[list[Element]]

_MAX_COLSPAN = 1000  # as in browsers
# Past this growth, spanning values are written once instead of being repeated.
_MAX_GROWTH = 20
_GROWTH_ALLOWANCE = 20_000  # characters


def row_groups(table: Element) -> list[Rows]:
    """The cells of the head, the bodies and the foot, in the order in which they are shown."""
    groups: dict[str, list[Rows]] = {"thead": [], "tbody": [], "tfoot": []}
    loose: Rows = []
    for child in child_elements(table):
        if child.tag == "tr":  # only in a table that the rules made of other elements
            loose.append(child_elements(child))
        elif child.tag not in ("caption", "colgroup", "script", "style", "template"):
            rows = [child_elements(row) for row in child_elements(child)]
            groups.get(child.tag, groups["tbody"]).append(rows)
    return [rows for rows in (*groups["thead"], loose, *groups["tbody"], *groups["tfoot"]) if rows]


def is_layout(table: Element, groups: list[Rows]) -> bool:
    rows = [row for group in groups for row in group if row]
    if not rows or table.attr("role") in ("presentation", "none"):
        return True
    if max(map(len, rows)) == 1 and table.select_one("pre"):
        return True
    if any(cell.tag == "th" and len(cell) for row in rows for cell in row):
        return table.select_one("h1, h2") is not None and len(rows) < 3
    if len(rows) == 1 or max(map(len, rows)) == 1:
        return True
    if table.select_one(f"table, pre, {ANY_HEADING}") is None:
        return False
    return not any(child.tag in ("caption", "thead") for child in child_elements(table))


def grid(table: Element, groups: list[Rows], read: Callable[[Element], str]) -> list[list[str]]:
    """The rows that have text. The first is the header, which is empty if the table has none."""
    texts = [[list(map(read, row)) for row in group] for group in groups]
    first = groups[0][0]
    rows = [row for group in texts for row in group]
    if table.select_one("[colspan], [rowspan]"):
        rows = _spread(groups, texts) or rows
    rows = rows[:1] + [row for row in rows[1:] if any(row)]
    if len(first) > 1 and first[0].tag == "th" and first[-1].tag == "td":
        rows.insert(0, [])  # its headers stand at the side
    return rows if any(map(any, rows)) else []


def _spread(groups: list[Rows], texts: list[list[list[str]]]) -> list[list[str]] | None:
    written = sum(len(text) + 1 for group in texts for row in group for text in row)
    budget = _MAX_GROWTH * written + _GROWTH_ALLOWANCE
    rows: list[list[str]] = []
    columns = 0
    for group, group_texts in zip(groups, texts, strict=True):
        slots: list[dict[int, str]] = [{} for _ in group]
        for top, row in enumerate(group):
            column = 0
            for cell, text in zip(row, group_texts[top], strict=True):
                while column in slots[top]:
                    column += 1
                width = min(_span(cell, "colspan") or 1, _MAX_COLSPAN)
                height = min(_span(cell, "rowspan") or len(group), len(group) - top)
                budget -= height * (width * (len(text) + 1))
                if budget < 0:
                    return None
                for below in slots[top : top + height]:
                    for place in range(column, column + width):
                        below.setdefault(place, text)
                columns = max(columns, column + 1)
                column += width
        for row_slots in slots:
            width = max(row_slots, default=-1) + 1
            budget -= width - len(row_slots)
            if budget < 0:
                return None
            rows.append([row_slots.get(column, "") for column in range(width)])
    # `colspan="100"` is an idiom for "the whole row": columns in which no cell starts do not exist.
    return [row[:columns] for row in rows]


def _span(cell: Element, name: str) -> int:
    value = (cell.attr(name) or "").strip()
    return int(value[:9]) if value.isascii() and value.isdigit() else 1
