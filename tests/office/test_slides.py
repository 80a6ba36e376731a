import pptx
import pytest
from pptx.util import Inches

from tests.office.making import read, saved

KINDS = ["pptx", "odp", "ppt"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_slide_is_a_page_with_its_title_and_notes(sample, kind):
    document = read(f"a.{kind}", sample(kind))
    assert [(b.page, b.text, b.section_path) for b in document.blocks[:4]] == [
        (1, "## Goals", ("Goals",)),
        (1, "- Ship it\n- Sell it", ("Goals",)),
        (1, "> Speak slowly.", ("Goals",)),
        (4, "## Prices", ("Prices",)),
    ]
    assert len(document.quality.page_details) == 4
    assert "CONCEALED" not in str(document.to_dict())
    assert document.title == "Launch plan"


@pytest.mark.parametrize("kind", ["pptx", "odp"])
def test_a_table_comes_before_the_line_under_it(sample, kind):
    text = read(f"a.{kind}", sample(kind)).text
    assert text.endswith("| Plan | Price |\n| --- | --- |\n| Basic | 9 |\n\nNet.\n")


@pytest.mark.parametrize("kind", KINDS)
def test_rules_bring_in_hidden_slides_and_leave_out_notes(sample, kind):
    office = {"hidden_slides": True, "speaker_notes": False}
    blocks = read(f"a.{kind}", sample(kind), office=office).blocks
    assert [block.text for block in blocks if block.page == 2] == ["## CONCEALED title"]
    assert all(block.type != "quote" for block in blocks)


def test_columns_are_read_one_by_one_and_hidden_shapes_not_at_all():
    show = pptx.Presentation()
    shapes = show.slides.add_slide(show.slide_layouts[6]).shapes
    for text, left, top in (("a2", 0, 3), ("a1", 0, 1), ("b1", 5, 1), ("b2", 5, 3), ("x", 0, 5)):
        box = shapes.add_textbox(Inches(left), Inches(top), Inches(4), Inches(1))
        box.text_frame.text = text
    box.element.nvSpPr.cNvPr.set("hidden", "1")
    assert [b.text for b in read("a.pptx", saved(show)).blocks] == ["a1", "a2", "b1", "b2"]


def test_raised_and_fixed_width_runs_keep_their_meaning():
    deck = pptx.Presentation()
    box = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9)
    paragraph = box.text_frame.paragraphs[0]
    runs = [paragraph.add_run() for _ in range(4)]
    for run, text in zip(runs, ["Find 10", "3", " with ", "pow()"], strict=True):
        run.text = text
    runs[1].font._element.set("baseline", "30000")
    runs[1].font.name = runs[3].font.name = "Consolas"
    assert read("a.pptx", saved(deck)).text.endswith("Find 10<sup>3</sup> with `pow()`\n")


def test_a_box_above_a_placeholder_that_the_layout_places_is_read_first():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.placeholders[1].text = "Second"
    slide.shapes.add_textbox(Inches(1), Inches(1), Inches(4), Inches(0.4)).text = "First"
    assert [block.text for block in read("a.pptx", saved(deck)).blocks] == ["First", "- Second"]
