"""Streams the sheets of an XLSX."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from atlasd.failure import ParseError, Reason
from atlasd.parsers.grid import MAX_CELLS, Budget, Cells
from atlasd.parsers.office.package import Element, Package, is_true, link_id, linked, namespace
from atlasd.parsers.office.sheets.formats import formatter
from atlasd.parsers.office.sheets.sheet import MAX_COLUMNS, Merge, Sheet

_SHORTEST_CELL = len("<c><v>1</v></c>")
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_RANGE = re.compile(r"([A-Z]{1,3})(\d+):([A-Z]{1,3})(\d+)")
_DIGITS = "0123456789"


class _Workbook(NamedTuple):
    x: str  # its namespace
    strings: Sequence[str]
    formats: dict[str | None, Callable[[float], str]]  # by a cell's `s`


def sheets(package: Package, budget: Budget, hidden_too: bool) -> Iterator[Sheet]:
    main = package.main_part("xl/workbook.xml")
    if main.endswith(".bin"):
        raise ParseError(Reason.WRONG_FORMAT, "the content is an XLSB workbook; save it as XLSX")
    root, links = package.tree(main), package.links(main)
    x = namespace(root)
    from_1904 = any(is_true(found.get("date1904")) for found in root.iter(f"{x}workbookPr"))
    try:
        book = _Workbook(
            x,
            list(_shared_strings(package, linked(links, "sharedStrings"), x)),
            _formats(package, linked(links, "styles"), x, from_1904),
        )
        for entry in root.iter(f"{x}sheet"):
            link = links[link_id(entry)]
            if link.kind == "worksheet" and (
                hidden_too or entry.get("state", "visible") == "visible"
            ):
                yield _sheet(package, link.part, entry.get("name", ""), book, budget)
    except (LookupError, ValueError):
        raise ParseError(Reason.CORRUPT, "a sheet or a cell refers to nothing") from None


def _shared_strings(package: Package, part: str, x: str) -> Iterator[str]:
    budget = Budget()
    for item in package.stream(part, f"{x}si") if part in package else ():
        budget.spend(1)
        yield _rich_text(item, x)


def _rich_text(item: Element, x: str) -> str:
    if len(item) == 1 and (only := item[0]).tag == f"{x}t":
        return _unescaped(only.text or "")
    # Not the `t` of an `rPh`, which is a guide to pronunciation.
    texts = (*item.iterchildren(f"{x}t"), *item.iterfind(f"{x}r/{x}t"))
    return _unescaped("".join([text.text or "" for text in texts]))


def _unescaped(text: str) -> str:
    if "_x" in text:
        text = _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text)
    return text.strip()


def _formats(
    package: Package, part: str, x: str, from_1904: bool
) -> dict[str | None, Callable[[float], str]]:
    formats: dict[str | None, Callable[[float], str]] = {}
    if part in package:
        root = package.tree(part)
        codes = {f.get("numFmtId"): f.get("formatCode") for f in root.iterfind(f"{x}numFmts/*")}
        for index, style in enumerate(root.iterfind(f"{x}cellXfs/{x}xf")):
            number = style.get("numFmtId", "0")
            formats[str(index)] = formatter(int(number), codes.get(number), from_1904)
    formats[None] = formats.get("0") or formatter(0, None, from_1904)
    return formats


def _sheet(package: Package, part: str, name: str, book: _Workbook, budget: Budget) -> Sheet:
    if package.size(part) > MAX_CELLS * _SHORTEST_CELL:
        Budget().spend(package.count(part, b"</c>"))
    sheet, x = Sheet(name), book.x
    number = 0
    for element in package.stream(part, f"{x}row", f"{x}col", f"{x}mergeCell", f"{x}drawing"):
        kind = element.tag
        if kind == f"{x}row":
            number = int(element.get("r") or number + 1)
            if is_true(element.get("hidden")):
                sheet.hidden_rows.add(number)
            if cells := _cells(element, book):
                budget.spend(len(cells))
                sheet.rows.setdefault(number, cells).update(cells)
        elif kind == f"{x}col" and is_true(element.get("hidden")):
            first, last = int(element.get("min", 1)), min(int(element.get("max", 1)), MAX_COLUMNS)
            hidden = range(max(first, 1), last + 1)
            budget.spend(len(hidden) // 100)
            sheet.hidden_columns.update(hidden)
        elif kind == f"{x}mergeCell" and (found := _RANGE.match(element.get("ref", ""))):
            rows = range(int(found[2]), int(found[4]) + 1)
            sheet.merges.append(Merge(rows, range(_column(found[1]), _column(found[3]) + 1)))
        elif kind == f"{x}drawing":
            sheet.boxes += _boxes(package, part, link_id(element))
    return sheet


def _cells(row: Element, book: _Workbook) -> Cells:
    x, strings, formats = book
    value_tag, inline_tag = f"{x}v", f"{x}is"
    cells = {}
    column = 0
    for cell in row[:]:
        place = cell.get("r")
        column = _column(place.rstrip(_DIGITS)) if place else column + 1
        if not len(cell):
            continue
        kind, last = cell.get("t"), cell[-1]
        if (tag := last.tag) == inline_tag:
            text = _rich_text(last, x)
        elif kind == "inlineStr" or not (
            value := last.text if tag == value_tag else cell.findtext(value_tag)
        ):
            text = _without_value(cell, x)
        elif kind is None or kind == "n":
            text = (formats.get(cell.get("s")) or formats[None])(float(value))
        elif kind == "s":
            text = strings[int(value)]
        elif kind == "b":
            text = "TRUE" if is_true(value) else "FALSE"
        else:
            text = _unescaped(value.removesuffix("T00:00:00") if kind == "d" else value)
        if text:
            cells[column] = text
    return cells


def _without_value(cell: Element, x: str) -> str:
    """A script's workbook has formulas without results until a spreadsheet program saves it."""
    if (inline := cell.find(f"{x}is")) is not None:
        return _rich_text(inline, x)
    formula = cell.findtext(f"{x}f")
    return f"={formula}" if formula and cell.get("t") != "str" else ""


@lru_cache(maxsize=MAX_COLUMNS)
def _column(letters: str) -> int:
    number = 0
    for letter in letters[:3].upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def _boxes(package: Package, part: str, drawing: str) -> Iterator[str]:
    link = package.links(part).get(drawing)
    if link is None or link.part not in package:
        return
    for shape in package.tree(link.part).iter("{*}sp"):
        is_hidden = any(is_true(label.get("hidden")) for label in shape.iter("{*}cNvPr"))
        # A fallback only says that old programs cannot show a chart or a slicer.
        if not is_hidden and next(shape.iterancestors("{*}Fallback"), None) is None:
            for paragraph in shape.iter("{*}p"):
                yield "".join(t.text or " " for t in paragraph.iter("{*}t", "{*}br"))
