import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml

from tests.office.making import BY, W, add_xml, pandoc, read, repacked, run, saved

KINDS = ["docx", "odt", "doc", "rtf"]
GUIDE = """\
# Setup

Run `make all` now.[^n] H~2~O and $x^2$, see [the site](https://example.com/a).

$$\\frac{a}{b}$$

```
def f():
                        return 1
```

> Quoted.

1. One

   More of one.

   - Inner

2. Two

| A | B |
|---|---|
| 1 | 2 |

[^n]: The *note*.
"""


def texts(*paragraphs):
    document = read("a.docx", saved(add_xml(docx.Document(), *paragraphs)))
    return [block.text for block in document.blocks]


@pytest.mark.parametrize("kind", KINDS)
def test_structure_and_properties(sample, kind):
    document = read(f"a.{kind}", sample(kind))
    assert document.text.startswith("# Results\n\n## Steps\n\n1. Open\n2. Close\n")
    assert "| North | Oslo | 5 |\n| North | Bergen | 7 |" in document.text
    assert "Area in m2 only" not in document.text
    assert "Part AB-12." in document.text.replace("\u2011", "-")
    assert document.title == "Café report"
    assert document.updated_at.startswith("2024-03-05T10:30")
    assert document.metadata["created_at"].startswith("2023-02-01")
    assert document.metadata["parser"] == "word/1"


@pytest.mark.parametrize("kind", KINDS)
def test_deleted_and_hidden_text_and_comments_stay_out(sample, kind):
    document = read(f"a.{kind}", sample(kind))
    assert "The fee is forty euros.\n\nSeen text.\n" in document.text
    assert "Reviewed line.\n" in document.text
    for word in ("WITHDRAWN", "CONCEALED", "REMARK", "REVIEWER"):
        assert word not in str(document.to_dict())


@pytest.mark.parametrize("kind", ["docx", "odt", "doc"])
def test_a_text_box_is_read_once(sample, kind):
    assert read(f"a.{kind}", sample(kind)).text.count("Boxed words") == 1


@pytest.mark.parametrize("kind", ["docx", "odt", "epub"])
def test_what_pandoc_writes_comes_back(kind):
    document = read(f"a.{kind}", pandoc(f"---\ntitle: Guide\n---\n{GUIDE}", kind))
    blocks = [(block.type, block.text.replace("{2}", "2")) for block in document.blocks]
    assert document.title == "Guide"
    assert blocks[:7] == [
        ("heading", "# Guide"),
        ("heading", "# Setup"),
        (
            "paragraph",
            "Run `make all` now.[^1] H<sub>2</sub>O and $x^2$, "
            "see [the site](https://example.com/a).",
        ),
        ("paragraph", "$$\n\\frac{a}{b}\n$$"),
        ("code", f"```\ndef f():\n{' ' * 24}return 1\n```"),
        ("quote", "> Quoted."),
        ("list", "1. One\n\n   More of one.\n\n   - Inner\n2. Two"),
    ]
    assert blocks[7][1].endswith("| 1 | 2 |")
    assert blocks[8:] == [("footnote", "[^1]: The *note*.")]


def test_rtf_from_pandoc_keeps_code_notes_and_lists():
    text = read("a.rtf", pandoc("Run `make`.[^n]\n\n1. One\n2. Two\n\n[^n]: Note.", "rtf")).text
    assert text == "Run `make`.[^1]\n\n1. One\n2. Two\n\n[^1]: Note.\n"


def test_rtf_text_boxes_are_read_and_a_hidden_footnote_is_not():
    data = (
        rb"{\rtf1\ansi A{\v x{\super\chftn}{\footnote\pard\plain gone}} b\v  c\v0  d\par "
        rb"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt\pard Boxed\par}}}}"
    )
    assert read("a.rtf", data).text.replace("[^1]", "").split()[:4] == ["A", "b", "d", "Boxed"]
    assert "gone" not in read("a.rtf", data).text


def test_lettered_items_keep_their_letters_and_listings_stay_apart():
    source = "(a) first\n(b) second\n\n```\na\nb\n```\n\n```\nc\n```"
    blocks = read("a.docx", pandoc(source, "docx")).blocks
    assert [b.text for b in blocks] == [
        "- (a) first\n- (b) second",
        "```\na\nb\n```",
        "```\nc\n```",
    ]


def test_a_deleted_paragraph_end_joins_and_moved_text_is_in_its_new_place():
    assert texts(
        f"<w:pPr><w:rPr><w:del {BY}/></w:rPr></w:pPr>{run('One ')}",
        run("sentence.") + f"<w:moveFrom {BY}>{run('Moved')}</w:moveFrom>",
        f"<w:moveTo {BY}>{run('Moved')}</w:moveTo>",
    ) == ["One sentence.", "Moved"]


def test_deleted_rows_go_and_rows_in_content_controls_stay():
    def row(text, settings=""):
        return f"<w:tr>{settings}{f'<w:tc><w:p>{run(text)}</w:p></w:tc>' * 2}</w:tr>"

    document = docx.Document()
    rows = row("h") + row("gone", f"<w:trPr><w:del {BY}/></w:trPr>")
    rows += f"<w:sdt><w:sdtContent>{row('kept')}</w:sdtContent></w:sdt>"
    document.element.body.insert(0, parse_xml(f"<w:tbl {W}>{rows}</w:tbl>"))
    assert read("a.docx", saved(document)).text == "| h | h |\n| --- | --- |\n| kept | kept |\n"


def test_the_footnote_of_deleted_text_stays_out():
    def delete_mark(xml):
        start = xml.rindex(b"<w:r>", 0, xml.index(b"<w:footnoteReference"))
        end = xml.index(b"</w:r>", start) + len(b"</w:r>")
        return xml[:start] + f"<w:del {BY}>".encode() + xml[start:end] + b"</w:del>" + xml[end:]

    data = repacked(pandoc("Text.[^n]\n\n[^n]: Gone.", "docx"), "word/document.xml", delete_mark)
    assert read("a.docx", data).text == "Text.\n"


def test_a_hidden_style_hides_and_a_hidden_item_takes_no_number():
    document = docx.Document()
    document.styles.add_style("Answer", 1).font.hidden = True
    document.add_paragraph("gone", "Answer")
    for text in ("one", "gone", "two"):
        document.add_paragraph(text, "List Number").runs[0].font.hidden = text == "gone"
    assert read("a.docx", saved(document)).text.split() == ["1.", "one", "2.", "two"]


def test_hidden_parts_of_a_formula_stay_out():
    def formula(*looks):
        runs = "".join(f"<m:r><w:rPr>{look}</w:rPr><m:t>x</m:t></m:r>" for look in looks)
        space = "http://schemas.openxmlformats.org/officeDocument/2006/math"
        return f'<m:oMath xmlns:m="{space}">{runs}</m:oMath>'

    document = docx.Document()
    document.styles.add_style("Answer", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    add_xml(
        document,
        run("Find ") + formula("", "<w:vanish/>"),
        formula("<w:vanish/>"),
        '<w:pPr><w:pStyle w:val="Answer"/></w:pPr>' + formula(""),
    )
    assert read("a.docx", saved(document)).text == "Find $x$\n"


def test_a_fixed_width_font_is_code_unless_it_is_prose():
    font = '<w:rFonts w:ascii="Courier New"/>'
    memo = "This memo was typed in an old face."
    assert texts(
        run("Call ") + run("print", font) + run("f", font) + run(" now."),
        run("if x:", font),
        "",
        "<w:r><w:tab/></w:r>" + run("y = 1", font),
        run("Between."),
        run(memo, font),
    ) == ["Call `printf` now.", "```\nif x:\n\n\ty = 1\n```", "Between.", memo]


def test_text_stays_text_however_it_is_cut_into_runs():
    symbols = '<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>'
    assert texts(
        run("# not *a* heading"),
        run("bo", "<w:b/>") + run("ld ", "<w:b/>") + run("both", "<w:b/><w:i/>") + run(" end"),
        run("x ") + symbols + run(" 5 on the 1") + run("st", '<w:vertAlign w:val="superscript"/>'),
    ) == [r"\# not \*a\* heading", "**bold *both*** end", "x ≤ 5 on the 1st"]


def test_a_box_of_one_cell_is_no_table_and_a_cell_keeps_its_list():
    document = docx.Document()
    document.add_table(1, 1).cell(0, 0).text = "A note."
    document.add_paragraph()
    table = document.add_table(2, 2)
    table.cell(0, 0).text, table.cell(0, 1).text, table.cell(1, 0).text = "A", "B", "x|y"
    for item in ("p", "q"):
        table.cell(1, 1).add_paragraph(item, "List Bullet")
    text = read("a.docx", saved(document)).text
    assert text == "A note.\n\n| A | B |\n| --- | --- |\n| x\\|y | • p<br>• q |\n"


def test_inserted_html_is_read_in_its_place():
    document = add_xml(docx.Document(), run("Before"), run("After"))
    part = Part(PackURI("/word/chunk.html"), "text/html", b"<h2>Inside</h2>", document.part.package)
    relationships = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = document.part.relate_to(part, f"{relationships}/aFChunk")
    chunk = f'<w:altChunk {W} xmlns:r="{relationships}" r:id="{link}"/>'
    document.element.body.insert(1, parse_xml(chunk))
    assert read("a.docx", saved(document)).text == "Before\n\n## Inside\n\nAfter\n"


def test_a_placeholder_title_gives_way_to_the_first_heading():
    document = docx.Document()
    document.core_properties.title = "Word Document"
    document.add_heading("Real title")
    assert read("a.docx", saved(document)).title == "Real title"


def test_a_value_split_over_runs_is_redacted():
    (text,) = texts(run("Write to jane.") + run("doe", "<w:b/>") + run("@corp-mail.io today"))
    assert "corp-mail" not in text
    assert "[REDACTED:email]" in text.replace("\\", "")


def test_a_note_in_another_chapter_of_a_book_finds_its_mark(sample):
    text = read("a.epub", sample("epub")).text
    assert "High water at the café.[^1]\n" in text
    assert "[^1]: At noon.\n" in text


@pytest.mark.parametrize("kind", ["docx", "odt"])
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a.  Moor\nb.  Pay", "- a. Moor\n- b. Pay"),
        ("iv.  Moor\nv.  Pay", "- iv. Moor\n- v. Pay"),
        ("# **All bold**", "# All bold"),
        ("See [below](#end) now.", "See below now."),
    ],
)
def test_labels_looks_and_bookmarks_that_markdown_lacks(kind, source, expected):
    assert read(f"a.{kind}", pandoc(source, kind)).text == expected + "\n"


def test_a_table_within_a_cell_is_a_line_for_each_row():
    document = docx.Document()
    outer = document.add_table(2, 2)
    for cell, text in zip(outer._cells, ["Port", "Tides", "Oslo", ""], strict=True):
        cell.text = text
    inner = outer.cell(1, 1).add_table(2, 2)
    for cell, text in zip(inner._cells, ["High", "12:00", "Low", "18:00"], strict=True):
        cell.text = text
    assert read("a.docx", saved(document)).text.endswith("| Oslo | High; 12:00<br>Low; 18:00 |\n")


def test_a_raised_space_does_not_break_a_listing():
    code = run("f(x)", '<w:rFonts w:ascii="Courier New"/>')
    space = run(" ", '<w:vertAlign w:val="superscript"/>')
    assert texts(code + space) == ["```\nf(x)\n```"]


def test_a_style_after_table_styles_still_hides_its_text():
    document = docx.Document()
    document.styles.element.append(parse_xml(f'<w:style {W} w:type="table" w:styleId="Bare"/>'))
    style = document.styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER)
    style.font.hidden = True
    document.add_paragraph("Shown.").add_run("Not shown.", style)
    assert read("a.docx", saved(document)).text.strip() == "Shown."
