"""Files for the tests, from real writers, and the way to read them."""

import subprocess
import zipfile
from datetime import date, datetime, time, timedelta
from io import BytesIO

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from pptx.util import Inches

from atlasd.failure import ParseError
from atlasd.parsers.contract import Input
from atlasd.pipeline import Origin, process
from atlasd.rules import load_rules
from atlasd.rules.model import RuleFile
from tests.support import require

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
BY = 'w:id="9" w:author="A" w:date="2024-01-01T00:00:00Z"'
SHEET = "xl/worksheets/sheet1.xml"

# A stored value, its number format, and what the cell shows.
SHOWN = [
    (0.125, "0.0%", "12.5%"),
    (0.07, "0%", "7%"),
    (501, "00000", "00501"),
    ("007", "@", "007"),
    ("NA", "General", "NA"),
    (0.1 + 0.2, "General", "0.3"),
    (2.675, "0.00", "2.68"),
    (1234567.891, "#,##0.00", "1,234,567.89"),
    (-1234, "#,##0;(#,##0)", "(1,234)"),
    (-5.5, '"$"#,##0.00', "-$5.50"),
    (19.9, "#,##0.00\\ [$€-1]", "19.90 €"),
    (0, '0;-0;"none"', "none"),
    (1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$1,234.50"),
    (2500000, '0.0,,"M"', "2.5M"),
    (12345.678, "0.00E+00", "1.23E+04"),
    (0.00099999, "0.0E+00", "1.0E-03"),
    (1.75, "# ?/?", "1 3/4"),
    (12345, "000\\-00", "123-45"),
    (1500, '[>=1000]0.0,"k";0', "1.5k"),
    (date(2024, 3, 5), "yyyy-mm-dd", "2024-03-05"),
    (date(2024, 3, 5), "dd/mm/yyyy", "05/03/2024"),
    (date(2024, 3, 5), "dddd, d mmmm yyyy", "Tuesday, 5 March 2024"),
    (date(2024, 3, 1), "mmm\\ yyyy", "Mar 2024"),
    (datetime(2024, 3, 5, 14, 7, 9), "yyyy-mm-dd hh:mm:ss", "2024-03-05 14:07:09"),
    (time(14, 7), "h:mm AM/PM", "2:07 PM"),
    (timedelta(hours=30, minutes=5), "[h]:mm", "30:05"),
    (True, "General", "TRUE"),
    ("two\nlines", "General", "two<br>lines"),
    ("a|b *c*", "General", r"a\|b \*c\*"),
]


def read(name, data, **rules):
    """The one document of a file, through the whole pipeline."""
    merged = load_rules().merged(RuleFile.model_validate(rules))
    merged.__dict__.pop("identity", None)
    (result,) = process(Input(name, data), Origin("test", name, 0), merged)
    return result.document


def refusal(name, data, **rules):
    with pytest.raises(ParseError) as caught:
        read(name, data, **rules)
    return caught.value


def saved(document):
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def pandoc(source, kind):
    command = [require("pandoc"), "-f", "markdown", "-t", kind, "-s", "-o", "-"]
    return subprocess.run(command, input=source.encode(), capture_output=True, check=True).stdout


def repacked(data, name, edit):
    """The archive with `edit` applied to one part. If that gives None, the part is left out."""
    file = BytesIO()
    with zipfile.ZipFile(BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        for entry in old.infolist():
            content = edit(old.read(entry)) if entry.filename == name else old.read(entry)
            if content is not None:
                new.writestr(entry, content, compresslevel=1)
    return file.getvalue()


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def add_xml(document, *paragraphs):
    for content in paragraphs:
        document.element.body.insert(-1, parse_xml(f"<w:p {W}>{content}</w:p>"))
    return document


def report():
    document = docx.Document()
    document.core_properties.title = "Café report"
    document.core_properties.created = datetime(2023, 2, 1, 9, 0)
    document.core_properties.modified = datetime(2024, 3, 5, 10, 30)
    document.add_heading("Results", 1)
    document.add_heading("Steps", 2)
    for step in ("Open", "Close"):
        document.add_paragraph(step, "List Number")
    struck = f"<w:del {BY}><w:r><w:delText>WITHDRAWN</w:delText></w:r></w:del>"
    item = f'<w:pPr><w:pStyle w:val="ListNumber"/><w:rPr><w:del {BY}/></w:rPr></w:pPr>{struck}'
    document.element.body.insert(-2, parse_xml(f"<w:p {W}>{item}</w:p>"))
    add_xml(
        document,
        run("The fee is ") + struck + f"<w:ins {BY}>{run('forty')}</w:ins>" + run(" euros."),
        run("Seen") + run(" CONCEALED", "<w:vanish/>") + run(" text."),
        run("Area in m") + run("2", '<w:vertAlign w:val="superscript"/>') + run(" only."),
        run("Part AB") + "<w:r><w:noBreakHyphen/></w:r>" + run("12."),
        run("Anchor.")
        + '<w:r><w:pict><v:shape xmlns:v="urn:schemas-microsoft-com:vml" type="#_x0000_t202" '
        + 'style="position:absolute;width:200pt;height:50pt"><v:textbox><w:txbxContent>'
        + f"<w:p>{run('Boxed words')}</w:p></w:txbxContent></v:textbox></v:shape></w:pict></w:r>",
    )
    document.add_comment(document.add_paragraph("Reviewed line.").runs, "REMARK", author="REVIEWER")
    table = document.add_table(3, 3)
    rows = [("Region", "City", "Sales"), ("North", "Oslo", "5"), ("", "Bergen", "7")]
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    document.add_paragraph("The end.")
    return saved(document)


def deck():
    show = pptx.Presentation()
    show.core_properties.title = "Launch plan"

    def slide(title, layout=1):
        added = show.slides.add_slide(show.slide_layouts[layout])
        added.shapes.title.text = title
        return added

    first = slide("Goals")
    first.placeholders[1].text = "Ship it\nSell it"
    first.notes_slide.notes_text_frame.text = "Speak slowly."
    hidden = slide("CONCEALED title")
    hidden.element.set("show", "0")
    hidden.notes_slide.notes_text_frame.text = "CONCEALED note"
    show.slides.add_slide(show.slide_layouts[6])
    last = slide("Prices", 5)
    last.shapes.add_textbox(Inches(1), Inches(6), Inches(6), Inches(1)).text_frame.text = "Net."
    table = last.shapes.add_table(2, 2, Inches(1), Inches(2), Inches(6), Inches(2)).table
    for index, text in enumerate(("Plan", "Price", "Basic", "9")):
        table.cell(*divmod(index, 2)).text = text
    return saved(show)


def workbook():
    book = openpyxl.Workbook()
    values = book.active
    values.title = "Values"
    values.append(["Case", "Value"])
    for number, (value, code, _) in enumerate(SHOWN):
        values.append([f"case {number}", value])
        values.cell(values.max_row, 2).number_format = code
    sales = book.create_sheet("Sales")
    for row in (
        ["Sales by city"],
        [],
        ["Region", "City", "CONCEALED column", "Total"],
        ["North", "Oslo", 1, 5],
        [None, "Bergen", 1, 7],
        ["CONCEALED row", "Paris", 1, 9],
        [],
        ["South", "Rome", 1, 3],
    ):
        sales.append(row)
    sales.merge_cells("A1:D1")
    sales.merge_cells("A4:A5")
    sales.column_dimensions["C"].hidden = True
    sales.row_dimensions[6].hidden = True
    sales["B4"].comment = openpyxl.comments.Comment("REMARK", "REVIEWER")
    sales["IV65000"] = "Far away"
    secret = book.create_sheet("Salaries")
    secret["A1"] = "CONCEALED sheet"
    secret.sheet_state = "hidden"
    book.create_sheet("Empty")
    return saved(book)


def sheet_of(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return saved(book)


def book(*chapters):
    """An EPUB whose chapters have these bodies."""
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="c{n}.xhtml"/>' for n in numbers)
    order = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    about = '<title>Tides</title><meta property="dcterms:modified">2024-03-05T10:30:00Z</meta>'
    spaces = 'xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"'
    file = BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/epub+zip")
        archive.writestr("META-INF/container.xml", '<c><rootfile full-path="text/book.opf"/></c>')
        archive.writestr("text/book.opf", f"<package>{about}{items}{order}</package>")
        for number, body in enumerate(chapters):
            archive.writestr(f"text/c{number}.xhtml", f"<html {spaces}><body>{body}</body></html>")
    return file.getvalue()


def tide_book():
    return book(
        '<h1>Tides</h1><p>High water at the caf&eacute;.<a href="c1.xhtml#n">1</a></p>',
        "<table><tr><th>Day</th><th>Height</th></tr><tr><td>Monday</td><td>4.2</td></tr></table>"
        '<aside id="n" epub:type="footnote"><p>At noon.</p></aside>',
    )
