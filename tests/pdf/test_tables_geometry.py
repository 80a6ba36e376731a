"""Table finding on bare geometry, as OCR gives it, and what holds for any page."""

import random
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from atlasd.parsers.pdf.geometry import PageGeometry, Rect, Slanted, Style, Word, lines_of
from atlasd.parsers.pdf.tables import Table, continued, find_tables
from atlasd.rules.pdf import PdfRules

LETTER = 5
ROWS = [
    ["Vessel", "Port", "Tonnes"],
    ["Grey Heron", "Leith", "1,204"],
    ["Osprey", "Wick", "310"],
    ["Morning Star", "Oban", "87"],
]


def printed(cells, baseline, lefts=(50, 200, 300), jitter=lambda: 0):
    words = []
    for cell, left in zip(cells, lefts, strict=True):
        for text in cell.split():
            start = left + jitter()
            words.append(Word(text, start, start + LETTER * len(text)))
            left += LETTER * len(text) + 3
    return lines_of(words, baseline + jitter(), Style(10))


def lines_for(rows, **options):
    return [line for n, row in enumerate(rows) for line in printed(row, 100 + 14 * n, **options)]


def found(lines, **graphics):
    return find_tables(PageGeometry(600, 800, lines, **graphics), PdfRules())


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(), st.booleans())
def test_noisy_word_boxes_give_the_same_table_in_either_order(seed, by_column):
    noise = random.Random(seed)
    lines = lines_for(ROWS, jitter=lambda: noise.uniform(-1, 1))
    if by_column:
        lines.sort(key=lambda line: (round(line.left, -1), line.top))
    assert [table.rows for table in found(lines)] == [ROWS]


def test_wording_joins_wrapped_lines_where_nothing_else_does():
    rows = [*ROWS[:2], ["Ships of the", "", ""], ["northern fleet", "Wick", "310"], ROWS[3]]
    (table,) = found(lines_for(rows))
    assert table.rows[2] == ["Ships of the\nnorthern fleet", "Wick", "310"]


def test_leaders_and_currency_signs_are_no_columns():
    rows = [["Item", "", "Cost", "Sold"]]
    rows += [[f"{name} ........", "$", "12.50", "40"] for name in ("Rope", "Tar", "Sail")]
    (table,) = found(lines_for(rows, lefts=(50, 170, 200, 300)))
    assert table.rows[:2] == [["Item", "Cost", "Sold"], ["Rope", "$ 12.50", "40"]]


def test_turned_titles_head_their_columns():
    rulings = [Rect(40, y, 400, y) for y in (30, 89, 103, 117)]
    rulings += [Rect(x, 30, x, 117) for x in (40, 190, 290, 400)]
    titles = [
        Slanted(title, left, 40, left + 10, 85, 90, 10)
        for title, left in zip(ROWS[0], (50, 200, 300), strict=True)
    ]
    (table,) = found(lines_for(ROWS[1:3]), rulings=rulings, slanted=titles)
    assert table.rows == ROWS[:3]


def test_a_note_that_overlaps_the_last_row_is_left_on_the_page():
    note = printed(["Source: the ledgers of the harbour office at Leith", "", ""], 147)
    rulings = [Rect(40, y, 400, y) for y in (89, 103, 152)]
    lines = lines_for(ROWS)
    lines[-1] = replace(lines[-1], bottom=146)
    (table,) = found(lines + note, rulings=rulings)
    assert (table.rows, table.lines) == (ROWS, lines)


def test_a_row_that_the_page_cuts_through_is_made_whole():
    head, box = ["Post", "Duty"], Rect(0, 0, 200, 50)
    first = Table(box, [head, ["Pilot", "Boards each ship at"]], [])
    second = Table(box, [head, ["", "the outer buoy"], ["Clerk", "Writes"]], [])
    assert continued(first, second).rows == [
        head,
        ["Pilot", "Boards each ship at\nthe outer buoy"],
        ["Clerk", "Writes"],
    ]


SIGNS = ["•", "$", "1.", ". . . . .", "---------", "tar.....9"]
LONG = "a line that runs on over the next columns as well"
texts = st.sampled_from(["", "", "7", "1,200", "Port", "of the", "Table 2", LONG, *SIGNS])
xs, ys = st.sampled_from([40, 60, 190, 290, 400]), st.sampled_from(range(89, 200, 7))
rulings = st.one_of(
    st.builds(lambda y, a, b: Rect(min(a, b), y, max(a, b), y), ys, xs, xs),
    st.builds(lambda x, a, b: Rect(x, min(a, b), x, max(a, b)), xs, ys, ys),
    st.builds(lambda y: Rect(40, y, 400, y), ys),
    st.builds(lambda x: Rect(x, 89, x, 194), xs),
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.tuples(texts, texts, texts), max_size=7), st.lists(rulings, max_size=10))
def test_a_table_is_a_full_grid_that_keeps_all_the_text_it_takes(rows, rulings):
    tables = found(lines_for(rows), rulings=rulings)
    taken = [id(line) for table in tables for line in table.lines]
    assert len(taken) == len(set(taken))
    for table in tables:
        assert len({len(row) for row in table.rows}) == 1
        given_up = Counter(filter(str.isalnum, "".join(line.text for line in table.lines)))
        assert not given_up - Counter("".join(cell for row in table.rows for cell in row))
