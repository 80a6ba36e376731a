"""How well and how fast tables are found in the ICDAR 2013 table competition's files.

    python benchmarks/pdf_tables.py FOLDER

FOLDER holds `pdf/NAME.pdf` and the organisers' cell labels as `cells/NAME.xml`. The score is the
competition's F1 over pairs of neighbouring cells, as the mean over files. Each file is also scored
with some of its graphics and tags taken away, which turns its ruled tables into harder ones.
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from statistics import fmean

import pypdfium2
from bs4 import BeautifulSoup
from msgspec.structs import replace

from atlasd.parsers.pdf.geometry import PageGeometry
from atlasd.parsers.pdf.reading import PageReader
from atlasd.parsers.pdf.tables import find_tables
from atlasd.rules.pdf import PdfRules

Grid = Sequence[Sequence[str]]


def untagged(page: PageGeometry) -> PageGeometry:
    return page._replace(lines=[replace(line, tag="") for line in page.lines])


VARIANTS: dict[str, Callable[[PageGeometry], PageGeometry]] = {
    "as they are": lambda page: page,
    "level rules only": lambda page: untagged(page)._replace(
        rulings=[ruling for ruling in page.rulings if ruling.top == ruling.bottom]
    ),
    "no rules or shading": lambda page: untagged(page)._replace(rulings=[], fills=[]),
}


def labelled_grids(path: Path) -> Iterator[Grid]:
    for region in BeautifulSoup(path.read_bytes(), "xml").find_all("region"):
        texts = {}
        for cell in region.find_all("cell"):
            row, column = int(cell["start-row"]), int(cell["start-col"])
            for r in range(row, int(cell.get("end-row", row)) + 1):
                for c in range(column, int(cell.get("end-col", column)) + 1):
                    texts[r, c] = cell.content.text if cell.content else ""
        rows, columns = (sorted({place[axis] for place in texts}) for axis in (0, 1))
        yield [[texts.get((r, c), "") for c in columns] for r in rows]


def neighbours(grids: Iterable[Grid]) -> Counter[tuple[int, str, str]]:
    """Empty cells are passed over, and a merged cell is not its own neighbour."""
    pairs: Counter[tuple[int, str, str]] = Counter()
    for grid in grids:
        bare = [[re.sub(r"\W", "", text.lower()) for text in row] for row in grid]
        for axis, lines in enumerate((bare, zip(*bare, strict=True))):
            for line in lines:
                texts = [text for text, _ in groupby(filter(None, line))]
                pairs.update((axis, a, b) for a, b in pairwise(texts))
    return pairs


def pages_of(path: Path) -> list[PageGeometry]:
    pdf = pypdfium2.PdfDocument(path.read_bytes())
    reader = PageReader(pdf)
    return [reader.read(index).page for index in range(len(pdf))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    rules = PdfRules()
    files = {path.stem: pages_of(path) for path in sorted(folder.glob("pdf/*.pdf"))}
    labels = {name: neighbours(labelled_grids(folder / "cells" / f"{name}.xml")) for name in files}
    for variant, change in VARIANTS.items():
        scores = []
        for name, pages in files.items():
            got = neighbours(t.rows for page in pages for t in find_tables(change(page), rules))
            scores.append(2 * (got & labels[name]).total() / (got + labels[name]).total())
        print(f"{variant:22}F1 {fmean(scores):.3f}, worst file {min(scores):.3f}")
    costs: dict[bool, list[float]] = {True: [], False: []}
    for page in (page for pages in files.values() for page in pages):
        start = time.process_time()
        has_table = bool(find_tables(page, rules))
        costs[has_table].append(1000 * (time.process_time() - start))
    for has_table, times in costs.items():
        kind = "with" if has_table else "without"
        print(f"{len(times)} pages {kind} tables: {fmean(times):.1f} CPU-ms each")


if __name__ == "__main__":
    main()
