import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from atlasd import markdown
from atlasd.redact import redact
from atlasd.redact.excerpts import excerpts_of
from tests.redact.samples import CARD, DEFAULT, EMAIL, PRIVATE_KEY, document, redact_markdown

E, P, C, S = (f"[REDACTED:{name}]" for name in ("email", "phone", "card", "secret"))
LINES = 300
KINDS = {
    "table": lambda lines: markdown.table([["a", "b"], *[["x", line] for line in lines]], "Notes"),
    "list": lambda lines: markdown.list_of(
        [markdown.Item([markdown.paragraph(line)]) for line in lines], start=1
    ),
    "quote": lambda lines: markdown.quote([markdown.paragraph(line) for line in lines]),
    "paragraph": lambda lines: markdown.paragraph(markdown.LINE_BREAK.join(lines)),
    "code": lambda lines: markdown.code("\n".join(lines)),
}
PLAIN = [(EMAIL, E), ("phone 555 0132", f"phone {P}")]
MARKED = [("**jane**@corp.com", E), ("[415](a.html)-`555`-0132", P), ("4111 111\\\n1 1111 1111", C)]


def filled(planted):
    return [planted.get(row, f"row {row} has **bold** words and `code`") for row in range(LINES)]


@pytest.mark.parametrize("kind", KINDS)
def test_only_a_few_lines_of_a_long_block_are_read(kind):
    block = KINDS[kind](filled({})).text.encode()
    excerpts = excerpts_of(block, [(150, 151)])
    assert sum(map(len, excerpts.texts)) < len(block) / 5
    assert excerpts.put_back(excerpts.texts) == block


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.sampled_from(list(KINDS)), st.data())
def test_each_value_goes_and_is_counted_once_and_the_rest_stays(kind, data):
    values = st.sampled_from(PLAIN if kind == "code" else PLAIN + MARKED)
    planted = data.draw(st.dictionaries(st.integers(0, LINES - 1), values, max_size=6))
    before, after = (
        KINDS[kind](filled({row: f"so {pair[side]} it is" for row, pair in planted.items()}))
        for side in (0, 1)
    )
    redacted, counts = redact(document(before), DEFAULT)
    assert (redacted.blocks, counts.total()) == ((after,), len(planted))


@pytest.mark.parametrize(
    "block", [markdown.table, lambda rows: markdown.code("\n".join(map(" | ".join, rows)))]
)
def test_a_header_explains_a_number_far_below_it(block):
    def with_cells(note, number):
        rows = [["Note", "Phone"], *[[line, "none"] for line in filled({})]]
        rows[200] = [f"{note} is where to write to her", number]
        return block(rows)

    assert redact_markdown(with_cells(EMAIL, "5550132")) == with_cells(E, P).text


def test_a_value_in_the_header_is_counted_once():
    table = markdown.table([[EMAIL], *[[line] for line in filled({200: CARD})]])
    redacted, counts = redact(document(table), DEFAULT)
    assert redacted.blocks[0].text == table.text.replace(EMAIL, E).replace(CARD, C)
    assert counts == {"email": 1, "card": 1}


def test_a_key_of_many_lines_goes_whole():
    before, after = (KINDS["code"](filled({100: key, 200: key})) for key in (PRIVATE_KEY, S))
    assert redact_markdown(before) == after.text


def test_markup_that_opens_far_above_a_value_still_counts():
    def paragraph(value):
        return "\n".join(["`open", *["some words in a code span"] * LINES, f"{value}(1) close`"])

    assert redact_markdown(paragraph(EMAIL)) == paragraph(E)


@pytest.mark.parametrize("kind", ["list", "paragraph"])
def test_the_ends_of_a_long_block_and_its_neighbours_explain_each_other(kind):
    before, after = (KINDS[kind](filled({0: n, LINES - 1: "Fax:"})) for n in ("555 0132", P))
    assert redact_markdown("Phone", before, "555 0133") == f"Phone\n\n{after.text}\n\n{P}"
