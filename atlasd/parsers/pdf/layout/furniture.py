"""Takes away what belongs to the paper and not to the text: running heads, page numbers, stamps.

Nothing goes for its place alone. A row must also repeat at that height on other pages, count the
pages, echo a heading, or be tagged by the file.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from operator import attrgetter
from statistics import median
from typing import NamedTuple

from atlasd.parsers.pdf.geometry import Line, PageGeometry, Rect, Slanted, holds
from atlasd.parsers.pdf.layout.stamps import without_stamps
from atlasd.rules.pdf import PdfRules
from atlasd.rules.values import compile_pattern

MARGIN = 0.2  # of the page's height, at the top and at the bottom
OUTER_MARGIN = 0.13  # where a row that stands on one page only may be furniture
MAX_ROWS = 4  # of a header or a footer
SAME_HEIGHT = 2.5  # points
SAME_STEP = 0.5  # points
USUAL_MARGIN = 66  # points; body text seldom comes nearer to the edge
FULL_PAGE = 12  # lines
CLEAR = 0.9  # font sizes of white between furniture and the text
LONG_LINE = 12  # words
LARGER = 1.15  # than the body text

# It opens with one character class, which lets the engine skip plain text quickly.
_NUMBER = re.compile(r"[\divxlc](?:(?<=\d)\d{0,4}|(?<!\w.)[ivxlc]*\b)")
_PAGE_WORD = r"(page|pg?\.|seite|página|pagina|strona|sida|side|стр\.?|第) ?"
_PAGED = re.compile(rf"\b{_PAGE_WORD}\d|[-–—|·] \d+$|^\d+ [-–—|·]", re.I)
_PAGE_NUMBER = re.compile(
    rf"[-–—\[(| ]*(?P<word>{_PAGE_WORD})?"
    r"(?P<number>\d{1,4}|[ivx]{1,6})"
    r"(?P<total> ?(/|of|von|de|sur|di|van|z|av|из) ?\d+)?[-–—\])| 页]*"
)
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_SECTION_NUMBER = re.compile(r"^((chapter|section|appendix|part) )?([\d.]+|[a-z][.:][\d.]*):? ")

Pages = Mapping[int, PageGeometry]
Key = tuple[str, int]  # a text, and if a number was taken out of it, that less the page's number


class Edge(NamedTuple):
    """A row near the top or the bottom of a page."""

    page: int
    lines: list[Line]
    height: int  # from the top, or from the bottom if negative, in steps of SAME_HEIGHT
    white: float  # up to the next row inwards, in font sizes
    outer: bool
    in_step: bool  # as far from the next row as that is from the one after

    @property
    def clear(self) -> bool:
        return self.white > CLEAR


def without_furniture(pages: Pages, rules: PdfRules, body_size: float) -> dict[int, PageGeometry]:
    stacks = [
        stack
        for number, page in pages.items()
        for from_top in (True, False)
        if (stack := _edge_rows(number, page, from_top))
    ]
    judge = _Judge(stacks, pages, body_size)
    running = [line for stack in stacks for line in judge.furniture(stack)]
    gone = {id(line) for line in running}
    bare: Pages = {
        number: page._replace(lines=[line for line in page.lines if id(line) not in gone])
        for number, page in pages.items()
    }
    bare = without_stamps(bare, [line.text for line in running], body_size)
    return {number: _by_rules(page, rules) for number, page in bare.items()}


def _by_rules(page: PageGeometry, rules: PdfRules) -> PageGeometry:
    crop = rules.crop
    if not (rules.drop_lines or crop.top or crop.bottom or crop.left or crop.right):
        return page
    kept = Rect(crop.left, crop.top, page.width - crop.right, page.height - crop.bottom)
    patterns = [compile_pattern(pattern) for pattern in rules.drop_lines]

    def stays(text: Line | Slanted) -> bool:
        return holds(kept, text) and not any(pattern.search(text.text) for pattern in patterns)

    return page._replace(
        lines=list(filter(stays, page.lines)),
        slanted=list(filter(stays, page.slanted)),
        pictures=[picture for picture in page.pictures if holds(kept, picture)],
    )


def _edge_rows(number: int, page: PageGeometry, from_top: bool) -> list[Edge]:
    """From the edge inwards."""
    rows: list[list[Line]] = []
    for line in sorted(page.lines, key=attrgetter("baseline"), reverse=not from_top):
        if rows and abs(line.baseline - rows[-1][0].baseline) < line.style.size / 2:
            rows[-1].append(line)
        elif len(rows) > MAX_ROWS:
            break
        else:
            rows.append([line])
    edges = []
    steps = [abs(a[0].baseline - b[0].baseline) for a, b in pairwise(rows)]
    for index, (row, inner) in enumerate(list(pairwise([*rows, []]))[:MAX_ROWS]):
        first = row[0]
        depth = first.baseline if from_top else page.height - first.baseline
        if depth > MARGIN * page.height or (from_top and _heads_table(row, inner, page)):
            break
        white = max(inner[0].top - first.bottom, first.top - inner[0].bottom) if inner else depth
        height = round(depth / SAME_HEIGHT) * (1 if from_top else -1)
        white /= first.style.size
        row.sort(key=attrgetter("left"))
        in_step = index + 1 < len(steps) and abs(steps[index] - steps[index + 1]) < SAME_STEP
        edges.append(Edge(number, row, height, white, depth < OUTER_MARGIN * page.height, in_step))
    return edges


def _heads_table(row: Sequence[Line], below: Sequence[Line], page: PageGeometry) -> bool:
    """A table's header is repeated on each page too, and is for the table to deal with."""
    if len(row) < 2 or len(below) < 2 or below[0].top - row[0].bottom > 2 * row[0].style.size:
        return False
    if any(_PAGE_NUMBER.fullmatch(line.text.lower()) for line in (*row, *below) if len(row) < 3):
        return any(r.left == r.right and r.top < row[0].top < r.bottom for r in page.rulings)
    aligned = sum(
        any(abs(a.left - b.left) < 2 or abs(a.right - b.right) < 2 for b in below) for a in row
    )
    same_size = abs(row[0].style.size - below[0].style.size) <= 1
    return (aligned >= 2 and same_size and row[0].style.bold) or len(row) == len(below) >= 3


class _Judge:
    def __init__(self, stacks: Sequence[Sequence[Edge]], pages: Pages, body_size: float) -> None:
        self._body_size = body_size
        self._pages = pages
        self._page_count = len(pages)
        self._usual_lines = median([len(page.lines) for page in pages.values()] or [0])
        self._seen: dict[tuple[int, Key], set[int]] = defaultdict(set)
        self._keys: dict[int, list[Key]] = {}
        edges = [edge for stack in stacks for edge in stack]
        for edge in edges:
            for line in edge.lines:
                keys = self._keys[id(line)] = list(_keys(line, edge.page))
                for key in keys:
                    self._seen[edge.height, key].add(edge.page)
        self._headings = {
            _title(line.text)
            for page in pages.values()
            for line in page.lines
            if line.style.size > LARGER * body_size or line.style.bold
            if id(line) not in self._keys or line.style.size > LARGER * body_size
        }
        self._signs = {id(line): self._sign(line, edge) for edge in edges for line in edge.lines}
        self._rows_at: dict[int, list[bool]] = defaultdict(list)
        for edge in edges:
            signs = (self._signs[id(n)] or self._is_letterhead(n, edge) for n in edge.lines)
            self._rows_at[edge.height].append(any(signs))
        self._bands = {height: self._is_band(height) for height in list(self._rows_at)}

    def furniture(self, stack: Sequence[Edge]) -> list[Line]:
        found: list[Line] = []
        doubtful: list[Line] = []  # furniture only if white follows
        for edge in stack:
            lines = self._running(edge, edge is stack[0])
            if not lines:
                break
            doubtful += lines
            if edge.clear or self._is_sure(lines, edge):
                found += doubtful
                doubtful = []
            if len(lines) < len(edge.lines):
                break
        return found

    def _is_sure(self, lines: Sequence[Line], edge: Edge) -> bool:
        if any(self._signs[id(line)] in ("number", "tag") for line in lines):
            return True
        small = all(self._is_small(line) and not line.style.mono for line in lines)
        return small and edge.white > CLEAR / 2  # else it is the last line of a note

    def _is_small(self, line: Line) -> bool:
        return line.style.size < 0.95 * self._body_size

    def _running(self, edge: Edge, outermost: bool) -> list[Line]:
        signs = {self._signs[id(line)] for line in edge.lines}
        alone = outermost and edge.clear and edge.outer
        if not (self._bands[edge.height] or "tag" in signs or (alone and "number" in signs)):
            return []
        if edge.height < 0 and edge.lines[0].spans[0].raised:
            return []  # a footnote
        # Beside what repeats stands what changes: the name of the section.
        return [
            line
            for line in edge.lines
            if self._signs[id(line)]
            or (
                outermost
                and line.style.size <= LARGER * self._body_size
                and (edge.clear or signs != {""})
                and ("number" in signs or self._is_small(line))
            )
        ]

    def _is_band(self, height: int) -> bool:
        """Whether most rows at this height are furniture, so that none is there by chance."""
        rows = [sign for near in (-1, 0, 1) for sign in self._rows_at.get(height + near, ())]
        signed = sum(rows)
        enough = signed >= min(self._page_count - 1, 2 + self._page_count // 100)
        return enough and signed > len(rows) / 2

    def _sign(self, line: Line, edge: Edge) -> str:
        """Why this line may be furniture, or ""."""
        if line.tag in ("Header", "Footer") or (
            line.tag == "Artifact" and edge.outer and edge.clear
        ):
            return "tag"
        if line.tag not in ("", "Artifact"):
            return ""
        large = line.style.size > LARGER * self._body_size
        exact, *counting = self._keys[id(line)]
        counts = any(self._recurs(key, edge) for key in counting)
        if match := _PAGE_NUMBER.fullmatch(line.text.lower()):
            fits = counts or _value(match["number"]) == edge.page
            named = match["word"] or (match["total"] and fits)
            is_excerpt = self._page_count == 1 and len(match["number"]) < 4 and not match["total"]
            fits |= is_excerpt and edge.outer and edge.clear and len(edge.lines) == 1
            modest = not large or (edge.height < 0 and edge.outer)  # unlike a chapter's number
            if (named and not large) or (fits and modest and _stands_apart(line, edge.lines)):
                return "number"
        if large:  # a letterhead is kept once
            is_again = self._is_letterhead(line, edge) and self._recurs(exact, edge, (-1, -2))
            return "repeat" if is_again else ""
        if self._may_be_body(line, edge):
            return ""
        if self._recurs(exact, edge) or (counts and not self._may_be_heading(line, edge)):
            return "repeat"
        echoes = edge.clear and edge.outer and _title(line.text) in self._headings
        return "echo" if echoes and (self._is_small(line) or not line.style.bold) else ""

    def _is_letterhead(self, line: Line, edge: Edge) -> bool:
        pages = self._seen[edge.height, self._keys[id(line)][0]]
        on_all = len(pages) > max(1, 0.8 * self._page_count)
        return on_all and line.style.size > LARGER * self._body_size

    def _may_be_heading(self, line: Line, edge: Edge) -> bool:
        """With "Question 2" or "Day 2" on page 2, a heading counts the pages too."""
        opens = edge.height > 0 and len(edge.lines) == 1 and not self._is_small(line)
        # In the body's type and further right it is a name and a page number: "Smith 2".
        is_left = line.left < self._pages[edge.page].width / 4 and not line.style.italic
        if opens and (line.style.bold or is_left) and not _PAGED.search(line.text):
            return True
        return line.style.bold and not edge.outer

    def _may_be_body(self, line: Line, edge: Edge) -> bool:
        """Letters and reports from one template repeat their first lines, in the body's type."""
        if self._is_small(line) or line.style.italic:
            return False
        if self._usual_lines < 2:
            return True
        # Narrow margins bring the body near the edge: evenly spaced lines, or a paragraph.
        is_long = edge.height > 0 and line.text.count(" ") >= LONG_LINE - 1
        if len(edge.lines) == 1 and (edge.in_step if edge.clear else is_long):
            return True
        if abs(edge.height) * SAME_HEIGHT < USUAL_MARGIN or len(edge.lines) > 1:
            return False
        is_sentence = line.text.endswith((".", ",", ":"))
        return is_sentence or edge.white < 2 * CLEAR or self._usual_lines < FULL_PAGE

    def _recurs(self, key: Key, edge: Edge, steps: Sequence[int] = (1, -1, 2, -2)) -> bool:
        """On a page nearby. In a long file, anything stands at the same height somewhere."""
        for height in (edge.height, edge.height - 1, edge.height + 1):
            pages = self._seen.get((height, key))
            if pages and any(edge.page + step in pages for step in steps):
                return True
        return False


def _keys(line: Line, page: int) -> Iterator[Key]:
    text = line.text.lower()
    yield text, 0
    numbers = list(_NUMBER.finditer(text))
    for match in numbers[:2] + numbers[2:][-2:]:
        yield f"{text[: match.start()]}\0{text[match.end() :]}", _value(match[0]) - page


def _value(number: str) -> int:
    if number.isdecimal():
        return int(number)
    values = [_ROMAN[letter] for letter in number]
    return sum(-a if a < b else a for a, b in pairwise([*values, 0]))


def _stands_apart(line: Line, row: Sequence[Line]) -> bool:
    """Unlike the number of a footnote, or one in a table."""
    reach = 3 * line.style.size
    return len(row) <= 4 and not any(0 < other.left - line.right < reach for other in row)


def _title(text: str) -> str:
    return _SECTION_NUMBER.sub("", text.lower())
