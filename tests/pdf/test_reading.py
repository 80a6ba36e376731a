import io
import textwrap

import pypdf
import pytest
from PIL import Image
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

from tests.pdf.typesetting import (
    HEIGHT,
    TIDE,
    WIDTH,
    WIND,
    Pdf,
    handmade,
    mapped_font,
    read,
    texts,
)


def edited(pdf, change):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf.data()))
    change(writer.pages[0])
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


@pytest.mark.parametrize("drawn", [0, 90, 180, 270])
@pytest.mark.parametrize("shown", [0, 90, 180, 270])
def test_turned_pages_are_read_upright(drawn, shown):
    pdf = Pdf()
    pdf.canvas.translate(WIDTH / 2, HEIGHT / 2)
    pdf.canvas.rotate(drawn)
    pdf.prose(-220, pdf.prose(-220, HEIGHT, TIDE), WIND)
    assert texts(edited(pdf, lambda page: page.rotate(shown))) == [TIDE, WIND]


def test_a_box_is_given_on_the_page_as_it_is_shown():
    pdf = Pdf()
    right = pdf.line(60, 100, "High water at noon.")
    [block] = read(edited(pdf, lambda page: page.rotate(90))).blocks
    assert block.bbox == pytest.approx((HEIGHT - 102, 60, HEIGHT - 92, right), abs=0.5)


def test_what_is_cropped_away_is_not_read_and_boxes_start_at_the_crop():
    def crop(page):
        page.cropbox = pypdf.generic.RectangleObject([50, 0, WIDTH, HEIGHT - 200])

    pdf = Pdf()
    pdf.prose(60, 100, WIND)
    pdf.prose(60, 400, TIDE)
    [block] = read(edited(pdf, crop)).blocks
    assert block.text == TIDE
    assert block.bbox[:2] == pytest.approx((10, 192), abs=0.5)


def test_an_invisible_layer_is_read_but_not_on_top_of_visible_text():
    pdf = Pdf()
    pdf.canvas.drawInlineImage(Image.new("L", (8, 8), 240), 50, HEIGHT - 420, 200, 140)
    pdf.line(60, 300, "High water at noon.")
    pdf.line(61, 301, "High water at n00n.", mode=3)
    pdf.line(60, 400, "Low water at six.", "Courier", 10.6, mode=3)
    assert texts(pdf) == ["High water at noon.", "Low water at six."]


def test_text_drawn_twice_for_a_shadow_is_read_once():
    pdf = Pdf()
    for shift in (0, 1.5):
        pdf.prose(60 + shift, 300 + shift, TIDE)
    assert texts(pdf) == [TIDE]


def test_ligatures_and_loose_accents_become_letters():
    font = mapped_font({"1": "ﬁ", "2": "´", "3": "𝔸"})
    assert texts(handmade("BT/F 10 Tf 60 500 Td(a 1ne caf2e 3)Tj ET", **font)) == ["a fine café 𝔸"]


def test_a_size_that_comes_from_the_matrix_counts():
    content = "BT/F 1 Tf 20 0 0 20 60 530 Tm(Tides)Tj 10 0 0 10 60 500 Tm(High water at noon.)Tj ET"
    assert texts(handmade(content)) == ["# Tides", "High water at noon."]


def test_spaces_drawn_as_letter_spacing_are_found():
    pdf = Pdf()
    pdf.canvas.setProducer("GPL Ghostscript 10")
    x = pdf.line(pdf.line(60, 300, "Boats ar"), 300, "ei", charSpace=2.8) + 2.8
    pdf.line(x, 300, "n port.")
    assert texts(pdf) == ["Boats are in port."]


HEBREW = mapped_font(dict(zip("abcdefg", "שלוםעיר", strict=True)))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("(.gfe 120 dcba)Tj", "שלום 120 עיר."),
        ("(gfe \\(Port 7\\) dcba dcba)Tj", "שלום שלום (Port 7) עיר"),
        ("(dcba)Tj -20 0 Td(gfe)Tj", "שלום עיר"),
        ("(+1 415 555 0132 dcba)Tj", "שלום +1 415 555 0132"),
        ("(Two short worts gfe dcba in this row)Tj", "Two short worts שלום עיר in this row"),
    ],
)
def test_right_to_left_text_comes_in_logical_order(content, expected):
    assert texts(handmade(f"BT/F 10 Tf 300 500 Td{content} ET", **HEBREW)) == [expected]


def test_right_to_left_columns_are_read_from_the_right():
    column = "BT/F 10 Tf 12 TL {} 500 Td" + "({})'" * 3 + " ET "
    content = column.format(330, *["dcba " * 8] * 3) + column.format(60, *["gfe " * 12] * 3)
    words = " ".join(texts(handmade(content, **HEBREW))).split()
    assert words == ["שלום"] * 24 + ["עיר"] * 36


@pytest.mark.parametrize("vertical", [False, True])
def test_japanese_lines_are_joined_without_spaces(vertical):
    name = "HeiseiKakuGo-W5" if vertical else "HeiseiMin-W3"
    pdfmetrics.registerFont(UnicodeCIDFont(name, isVertical=vertical))
    lines = ["港の水は一日に二回満ちてきます。船は古い門のうしろで水が深くな", "るのを待ちます。"]
    pdf = Pdf()
    for index, text in enumerate(lines):
        place = (400 - 20 * index, 200) if vertical else (60, 200 + 20 * index)
        pdf.line(*place, text, name, 14)
    assert texts(pdf) == ["".join(lines)]


def test_filled_fields_are_read_after_their_labels_but_never_a_password():
    pdf = Pdf()
    form = pdf.canvas.acroForm
    for y, label in ((300, "Boat:"), (340, "Insured:"), (380, "Berth:"), (420, "Code:")):
        pdf.line(60, y, label)
    place = {"x": 110, "height": 16}
    form.textfield(name="a", value="Grey Heron", y=HEIGHT - 304, **place)
    form.checkbox(name="b", checked=True, x=110, y=HEIGHT - 343, size=12)
    form.choice(name="c", value="North", options=["North", "South"], y=HEIGHT - 384, **place)
    form.textfield(name="d", value="7731", fieldFlags="password", y=HEIGHT - 424, **place)
    assert texts(pdf) == ["Boat: Grey Heron", "Insured: ☒", "Berth: North", "Code:"]


def test_the_layer_of_a_skewed_scan_gives_whole_paragraphs():
    pdf = Pdf()
    pdf.canvas.rotate(1.5)
    rows = [*textwrap.wrap(TIDE, 70), "", *textwrap.wrap(WIND, 70)]
    for index, row in enumerate(rows):
        x, size = 60, 9 + index % 3
        for word in row.split():
            pdf.line(x, 300 + 13 * index, word, size=size, mode=3)
            x += pdfmetrics.stringWidth(word, "Helvetica", 11) + 3
    assert texts(pdf) == [TIDE, WIND]


@pytest.mark.parametrize(
    "note",
    ["/Subtype/FreeText/Contents(Ada Byron)", "/Subtype/Widget/FT/Tx/T(name)/V(Ada Byron)"],
    ids=["typed on", "a field that the form no longer lists"],
)
def test_what_is_filled_in_without_a_form_follows_its_label(note):
    notes = f"/Annots[<<{note}/Rect[100 496 250 510]>><</Subtype/Link/Rect[0 0 9 9]>>]"
    assert texts(handmade("BT/F 10 Tf 60 500 Td(Name:)Tj ET", page=notes)) == ["Name: Ada Byron"]


def test_an_acute_accent_typed_for_an_apostrophe_makes_no_polish_letter():
    content = "BT/F 10 Tf 60 500 Td(it2s late)Tj ET"
    assert texts(handmade(content, **mapped_font({"2": "´"}))) == ["it´s late"]


def test_a_page_whose_character_map_only_pypdf_accepts_is_read_by_it():
    letters = dict(enumerate(sorted(set(TIDE[:61])), 1))
    codes = {letter: code for code, letter in letters.items()}
    font = mapped_font({chr(code): letter for code, letter in letters.items()})
    font["more"] = [font["more"][0].replace(f"{len(letters)} beginbfchar", "99 beginbfchar")]
    content = f"BT/F 10 Tf 60 500 Td<{bytes(map(codes.get, TIDE[:61])).hex()}>Tj ET"
    parsed = read(handmade(content, **font))
    assert [block.text for block in parsed.blocks] == [TIDE[:61].strip()]
    assert parsed.pages[0].reader == "pypdf"
