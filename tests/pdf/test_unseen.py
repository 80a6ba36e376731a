import pytest
from reportlab.lib import colors

from tests.pdf.typesetting import HEIGHT, TIDE, Pdf, handmade, texts

SEEN = "BT/F 10 Tf 60 500 Td(High water at noon.)Tj ET "
OTHER = "BT/F 10 Tf 60 400 Td(Low water at six.)Tj ET"
BOTH = ["High water at noon.", "Low water at six."]


@pytest.mark.parametrize(
    "hiding",
    [
        "1 g",
        "1 1 1 rg",
        "0 0 0 0 k",
        "1 g 50 390 200 30 re f",
        "3 Tr",
        "0.8 g 50 390 200 30 re f 3 Tr",
        "300 300 50 50 re W n",
        "0 0 0 0 re W n",
        "300 300 m 350 300 l 350 350 l h W n",
    ],
)
@pytest.mark.parametrize("page", ["", "/Rotate 90", "/CropBox[30 200 400 700]"])
def test_text_that_cannot_be_seen_is_left_out(hiding, page):
    assert texts(handmade(f"{SEEN}{hiding} {OTHER}", page=page)) == BOTH[:1]


@pytest.mark.parametrize(
    "showing",
    [
        "50 390 200 30 re f 1 g",
        "30 w 50 403 m 250 403 l S 1 g",
        "1 g 2 Tr",
        "0.9 g",
        "50 390 40 30 re W n",
    ],
)
@pytest.mark.parametrize("page", ["", "/Rotate 90", "/Rotate 180", "/CropBox[30 200 400 700]"])
def test_text_of_which_anything_shows_is_read(showing, page):
    found = texts(handmade(f"{SEEN}{showing} {OTHER}", page=page))
    assert [text.strip("# ") for text in found] == BOTH


def test_white_words_within_a_line_are_left_out():
    content = "BT/F 10 Tf 60 500 Td(High water )Tj 1 g(or so they say )Tj 0 g(at noon.)Tj ET"
    assert texts(handmade(content)) == ["High water at noon."]


def test_white_text_on_a_gradient_is_read():
    pdf = Pdf()
    pdf.canvas.linearGradient(0, 0, 0, HEIGHT, [colors.navy, colors.teal])
    pdf.canvas.setFillColor(colors.white)
    pdf.prose(60, 300, TIDE)
    assert texts(pdf) == [TIDE]


def test_see_through_text_is_left_out():
    pdf = Pdf()
    pdf.prose(60, 300, TIDE)
    pdf.canvas.setFillAlpha(0)
    pdf.line(60, 400, "Low water at six.")
    assert texts(pdf) == [TIDE]


def test_of_a_cropped_drawing_only_the_part_in_view_is_read():
    pdf = Pdf()
    pdf.canvas.beginForm("drawing")
    pdf.line(60, 300, "High water at noon.")
    pdf.line(60, 400, "Low water at six.")
    pdf.canvas.endForm()
    pdf.canvas.translate(40, -100)
    window = pdf.canvas.beginPath()
    window.rect(50, HEIGHT - 320, 200, 40)
    pdf.canvas.clipPath(window, stroke=0)
    pdf.canvas.doForm("drawing")
    assert texts(pdf) == BOTH[:1]
