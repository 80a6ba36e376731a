"""Workbooks: XLSX, ODS and XLS. Each sheet is a section, and each value is as its cell shows it."""

from collections.abc import Iterator
from dataclasses import replace

from atlasd import markdown
from atlasd.document import Block
from atlasd.parsers import grid
from atlasd.parsers.contract import Input, Parsed
from atlasd.parsers.cycles import without_cycle_collection
from atlasd.parsers.office import opendocument
from atlasd.parsers.office.compound import Compound
from atlasd.parsers.office.opening import open_container
from atlasd.parsers.office.package import Package
from atlasd.parsers.office.properties import properties
from atlasd.parsers.office.sheets import ods, xlsx
from atlasd.parsers.office.sheets.sheet import Sheet
from atlasd.rules import Rules

_SECTION_LEVEL = 2


@without_cycle_collection()
def parse(file: Input, rules: Rules) -> list[Parsed]:
    container = open_container(file.data)
    read, written = grid.Budget(), grid.Budget()
    blocks: list[Block] = []
    for sheet in _sheets(container, read, rules.office.hidden_sheets):
        own = grid.to_blocks(sheet.shown(read, rules.office.hidden_cells), written)
        own += [markdown.paragraph(markdown.escape(line)) for line in sheet.box_lines()]
        if own:
            blocks += [markdown.heading(_SECTION_LEVEL, markdown.escape(sheet.name)), *own]
    declared = properties(container)
    # The name of its first sheet, often "Sheet1", says less about a workbook than its own does.
    name = file.path.rpartition("/")[2].rpartition(".")[0]
    return [replace(parsed, title=parsed.title or name) for parsed in declared.of(blocks)]


def _sheets(container: Package | Compound, budget: grid.Budget, hidden: bool) -> Iterator[Sheet]:
    if isinstance(container, Compound):
        from atlasd.parsers.office.sheets import xls

        return xls.sheets(container, budget, hidden)
    if opendocument.CONTENT in container:
        return ods.sheets(container, budget, hidden)
    return xlsx.sheets(container, budget, hidden)
