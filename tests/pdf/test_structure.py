from tests.pdf.typesetting import (
    BOLD,
    FOG,
    HEIGHT,
    MONO,
    TIDE,
    WIND,
    Pdf,
    handmade,
    read,
    texts,
)


def headings(pdf):
    return [block.text for block in read(pdf).blocks if block.type == "heading"]


def sections(titles):
    pdf, y = Pdf(), 90
    for title, size in titles:
        pdf.line(60, y + 12, title, BOLD, size)
        y = pdf.prose(60, y + 30, TIDE)
    return pdf


def test_levels_follow_the_size_of_type():
    pdf = sections([("Guide", 20), ("Tides", 14), ("Springs", 10), ("Winds", 14)])
    assert headings(pdf) == ["# Guide", "## Tides", "### Springs", "## Winds"]


def test_numbers_tell_levels_that_look_the_same():
    pdf = sections([("1. Tides", 12), ("1.1 Springs", 12), ("2. Winds", 12)])
    assert headings(pdf) == ["# 1. Tides", "## 1.1 Springs", "# 2. Winds"]


def test_the_outline_gives_levels_under_a_title_that_it_leaves_out():
    pdf = sections([("Guide", 20), ("1 Tides", 12), ("Springs", 12)])
    for level, title in enumerate(["Tides", "Springs"]):
        pdf.canvas.bookmarkPage(title)
        pdf.canvas.addOutlineEntry(title, title, level)
    assert headings(pdf) == ["# Guide", "## 1 Tides", "### Springs"]


def test_tags_give_headings_that_look_like_text_and_descriptions_of_pictures():
    data = handmade(
        "/H3<</MCID 0>>BDC BT/F 10 Tf 60 700 Td(Moorings)Tj ET EMC "
        "/P<</MCID 1>>BDC BT/F 10 Tf 60 688 Td(Ask at the office.)Tj ET EMC "
        "/Figure<</MCID 2>>BDC q 90 0 0 90 60 500 cm BI/W 1/H 1/CS/G/BPC 8 ID x EI Q EMC",
        page="/StructParents 0",
        catalog="/MarkInfo<</Marked true>>/StructTreeRoot 6 0 R",
        more=[
            "<</Type/StructTreeRoot/K[7 0 R 8 0 R 9 0 R]"
            "/ParentTree<</Nums[0[7 0 R 8 0 R 9 0 R]]>>>>",
            "<</Type/StructElem/S/H3/P 6 0 R/Pg 3 0 R/K 0>>",
            "<</Type/StructElem/S/P/P 6 0 R/Pg 3 0 R/K 1>>",
            "<</Type/StructElem/S/Figure/Alt(A red buoy)/P 6 0 R/Pg 3 0 R/K 2>>",
        ],
    )
    assert texts(data) == ["### Moorings", "Ask at the office.", "![A red buoy]()"]


def test_entries_of_the_contents_are_no_headings():
    pdf = sections([("Contents", 16)])
    pdf.line(60, 300, "Tides " + ". " * 40 + "3", BOLD, 14)
    assert texts(pdf) == ["# Contents", TIDE, "Tides … 3"]


def test_lists_nest_by_their_indents_and_hold_their_listings():
    pdf = Pdf()
    y = pdf.prose(60, 100, WIND)
    pdf.line(70, y, "3.")
    y = pdf.prose(90, y, TIDE, 88)
    pdf.canvas.circle(100, HEIGHT - y + 3, 1.5, fill=1)
    y = pdf.lines(110, y, ["Open the gate"])
    y = pdf.lines(110, y, ["gate --open"], MONO, 9)
    pdf.line(70, y, "4.")
    y = pdf.lines(90, y, ["Leave"])
    pdf.prose(60, y, FOG)
    listed = f"3. {TIDE}\n   - Open the gate\n\n     ```\n     gate --open\n     ```\n4. Leave"
    assert texts(pdf) == [WIND, listed, FOG]


def test_a_number_that_opens_a_line_by_chance_is_no_item():
    pdf = Pdf()
    first = "The harbour has room for many small boats, but the number of yachts is limited to"
    pdf.lines(60, 100, [first, "15. Larger ships anchor outside."])
    assert texts(pdf) == [f"{first} 15. Larger ships anchor outside."]


def test_code_keeps_its_indents_and_blank_lines_across_pages():
    code = ["gates:", "  - name: north", "", "    depth:   4", "  - name: south", "    depth:   6"]
    pdf = Pdf()
    pdf.lines(70, pdf.prose(60, 500, TIDE), code[:5], MONO, 9)
    pdf.page()
    pdf.prose(60, pdf.lines(70, 300, code[5:], MONO, 9), WIND)
    assert texts(pdf) == [TIDE, "```\n" + "\n".join(code) + "\n```", WIND]


def test_code_within_a_sentence_is_a_code_span_and_other_signs_stay_text():
    pdf = Pdf()
    x = pdf.line(60, 100, "Set (")
    x = pdf.line(x, 100, "max_depth", MONO)
    pdf.line(x, 100, ") to *any* <depth> you like.")
    assert texts(pdf) == ["Set (`max_depth`) to \\*any\\* \\<depth> you like."]


def test_a_typewritten_letter_is_not_code():
    pdf = Pdf()
    pdf.prose(60, pdf.prose(60, 100, TIDE, 70, font=MONO), WIND, 70, font=MONO)
    assert texts(pdf) == [TIDE, WIND]


def test_footnotes_are_tied_to_their_marks_and_split_no_paragraph():
    def marked(y, before, after, note):
        x = pdf.line(60, y, before)
        pdf.line(pdf.line(x, y - 4, "1", size=7), y, after)
        pdf.line(pdf.line(60, 697, "1", size=6), 700, note, size=8)

    pdf = Pdf()
    tail = " fills the inner basin of the harbour, where all the boats wait behind the"
    marked(600, "The tide", tail, "Twice a day.")
    pdf.page()
    marked(300, "old gates", " for the deep water to come back in.", "Built of oak.")
    assert texts(pdf) == [
        f"The tide[^1]{tail} old gates[^1-2] for the deep water to come back in.",
        "[^1]: Twice a day.",
        "[^1-2]: Built of oak.",
    ]


def test_an_exponent_does_not_change_its_number():
    pdf = Pdf()
    x = pdf.line(pdf.line(60, 100, "It holds 10"), 96, "3", size=7)
    pdf.line(x, 100, " tonnes.")
    assert texts(pdf) == ["It holds 10³ tonnes."]


def test_an_address_keeps_its_lines():
    pdf = Pdf()
    pdf.lines(60, pdf.prose(60, 100, TIDE), ["Harbour Office", "Quay Street", "Porthaven"])
    assert texts(pdf)[1] == "Harbour Office\\\nQuay Street\\\nPorthaven"


def test_a_drop_cap_begins_its_word():
    pdf = Pdf()
    pdf.line(60, 112, "T", size=28)
    pdf.prose(80, 100, TIDE[1:])
    assert texts(pdf) == [TIDE]


def test_framed_code_with_the_caption_of_a_figure_stays_code():
    pdf = Pdf()
    pdf.prose(60, 200, TIDE)
    pdf.box(60, 250, 300, 290)
    pdf.lines(70, 265, ["if tide.high:", "    gate.open()"], MONO, 9)
    pdf.line(60, 310, "Figure 2: The gate.")
    assert texts(pdf)[1:] == ["```\nif tide.high:\n    gate.open()\n```", "Figure 2: The gate."]


def test_a_bold_term_a_quad_before_its_hanging_meaning_is_no_heading():
    pdf = Pdf()
    y = pdf.prose(60, 100, TIDE) + 10
    pdf.prose(pdf.line(60, y, "Westerly", BOLD) + 10, y, WIND, 80)
    assert texts(pdf) == [TIDE, f"Westerly {WIND}"]


def test_a_caption_right_under_a_paragraph_is_no_part_of_it():
    pdf = Pdf()
    full = (
        "The tide comes in twice a day and fills the inner basin of the harbour, where boats wait."
    )
    pdf.lines(60, 100, [full, "Table 2: Heights of the tide"])
    assert texts(pdf) == [full, "Table 2: Heights of the tide"]
