import random
import zipfile
from io import BytesIO

import pytest
from msoffcrypto.format.ooxml import OOXMLFile

from atlasd.failure import ParseError, Reason
from atlasd.parsers.office.compound import Compound
from tests.office.making import SHEET, deck, pandoc, read, refusal, repacked, report, sheet_of

KINDS = ["docx", "odt", "doc", "rtf", "pptx", "odp", "ppt", "xlsx", "ods", "xls"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_that_is_empty_or_cut_short_is_corrupt(sample, kind):
    data = sample(kind)
    for broken in (b"", data[: len(data) // 2], bytes(range(256))):
        assert refusal(f"a.{kind}", broken).reason == Reason.CORRUPT


@pytest.mark.parametrize(
    ("kind", "part"),
    [
        ("docx", "word/document.xml"),
        ("pptx", "ppt/slides/slide4.xml"),
        ("xlsx", "xl/worksheets/sheet2.xml"),
        ("ods", "content.xml"),
    ],
)
def test_a_damaged_part_fails_the_file_instead_of_shortening_it(sample, kind, part):
    for edit in (lambda xml: xml[:-200], lambda xml: None):
        assert refusal(f"a.{kind}", repacked(sample(kind), part, edit)).reason == Reason.CORRUPT


@pytest.mark.parametrize(
    ("field", "wrong"), [("CRC", 1), ("file_size", 9), ("header_offset", 1 << 30)]
)
def test_a_part_that_is_not_as_the_archive_lists_it_is_corrupt(sample, field, wrong):
    file = BytesIO(sample("pptx"))
    with zipfile.ZipFile(file, "a") as archive:
        setattr(archive.getinfo("ppt/slides/slide1.xml"), field, wrong)
        archive.writestr("extra", "")  # has the list written again
    error = refusal("a.pptx", file.getvalue())
    assert (error.reason, "slide1.xml" in error.detail) == (Reason.CORRUPT, True)


def test_ooxml_with_a_password_is_encrypted(sample):
    file = BytesIO()
    OOXMLFile(BytesIO(sample("xlsx"))).encrypt("secret", file)
    for kind in ("xlsx", "docx", "pptx", "doc"):
        assert refusal(f"a.{kind}", file.getvalue()).reason == Reason.ENCRYPTED


@pytest.mark.parametrize("kind", ["odt", "ods", "odp"])
def test_opendocument_with_a_password_is_encrypted(sample, kind):
    end = b"</manifest:manifest>"
    entry = b"<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>"
    data = repacked(sample(kind), "META-INF/manifest.xml", lambda x: x.replace(end, entry + end))
    assert refusal(f"a.{kind}", data).reason == Reason.ENCRYPTED


@pytest.mark.parametrize(
    ("kind", "stream", "offset", "sign"),
    [
        ("doc", "WordDocument", 11, b"\x13"),
        ("xls", "Workbook", 20, b"\x2f\x00"),
        ("ppt", "Current User", 12, b"\xdf\xc4\xd1\xf3"),
    ],
)
def test_a_binary_file_with_a_password_is_encrypted(sample, kind, stream, offset, sign):
    file = Compound(sample(kind))
    old = file.read(stream)
    data = file.edited(stream, old[:offset] + sign + old[offset + len(sign) :])
    assert refusal(f"a.{kind}", data).reason == Reason.ENCRYPTED


def test_a_book_with_drm_is_encrypted():
    file = BytesIO(pandoc("---\ntitle: T\n---\n# One", "epub"))
    with zipfile.ZipFile(file, "a") as book:
        chapter = next(name for name in book.namelist() if "ch001" in name)
        book.writestr("META-INF/encryption.xml", f'<e><CipherReference URI="{chapter}"/></e>')
    assert refusal("a.epub", file.getvalue()).reason == Reason.ENCRYPTED


def in_body(sample, xml):
    edit = lambda old: old.replace(b"<w:body>", b"<w:body>" + xml)  # noqa: E731
    return repacked(sample("docx"), "word/document.xml", edit)


def test_deep_nesting_and_expansion_are_refused(sample):
    for xml, cause in (
        (b"<w:sdt>" * 300 + b"</w:sdt>" * 300, "nested"),
        (b"<w:p/>" * 4_000_001, "XML tags"),
        (b" " * (129 << 20), "expands"),
    ):
        error = refusal("a.docx", in_body(sample, xml))
        assert (error.reason, cause in error.detail) == (Reason.TOO_COMPLEX, True)
    assert refusal("a.rtf", b"{\\rtf1" + b"{" * 999 + b"x" + b"}" * 1000).reason == "too_complex"


def test_entities_are_not_expanded():
    def edit(xml):
        declared = b'<!DOCTYPE worksheet [<!ENTITY e "EXPANDED">]><worksheet'
        cell = b'<c t="str"><v>a&e;</v></c></row>'
        return xml.replace(b"<worksheet", declared).replace(b"</row>", cell)

    assert "EXPANDED" not in read("a.xlsx", repacked(sheet_of(["x"]), SHEET, edit)).text


def test_too_many_cells_are_refused(sample):
    repeated = (
        b'<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
        b'table:number-columns-repeated="1000"><text:p>x</text:p></table:table-cell>'
        b"</table:table-row></table:table>"
    )
    many = b"<c><v>1</v></c>" * 5_000_100 + b"</row>"
    diagonal = "".join("," * n + "a,b\n" for n in range(2300))
    for name, data in (
        (
            "a.ods",
            repacked(
                sample("ods"), "content.xml", lambda x: x.replace(b"</table:table>", repeated)
            ),
        ),
        ("a.xlsx", repacked(sheet_of([1]), SHEET, lambda x: x.replace(b"</row>", many))),
        ("a.csv", diagonal.encode()),
    ):
        error = refusal(name, data)
        assert (error.reason, "5,000,000 cells" in error.detail) == (Reason.TOO_COMPLEX, True)


def spoiled(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice((1, 5, 40))):
        data[chance.randrange(len(data))] = chance.choice(b"\0\xff019-{}\\")
    return bytes(data)


def spoiled_part(data, chance):
    names = zipfile.ZipFile(BytesIO(data)).namelist()
    name = chance.choice([name for name in names if name.endswith((".xml", ".rels"))])

    def edit(xml):
        values = xml.split(b'"')
        for _ in range(len(values) // 20 + 1 if len(values) > 2 else 0):
            values[chance.randrange(1, len(values), 2)] = chance.choice(
                (b"", b"-1", b"x", b"9" * 12)
            )
        return b'"'.join(values)

    return repacked(data, name, edit)


@pytest.mark.parametrize("kind", KINDS)
def test_random_damage_never_ends_as_a_fault_of_the_parser(sample, kind):
    chance = random.Random(kind)
    spoilers = (spoiled, spoiled_part) if sample(kind).startswith(b"PK") else (spoiled,)
    for _ in range(15):
        for spoil in spoilers:
            try:
                read(f"a.{kind}", spoil(sample(kind), chance))
            except ParseError as error:
                assert error.reason not in (Reason.PARSER_ERROR, Reason.OUT_OF_MEMORY), error


def test_a_deck_with_damaged_notes_is_not_read_without_them():
    data = bytearray(deck())
    entries = zipfile.ZipFile(BytesIO(data)).infolist()
    notes = next(entry for entry in entries if entry.filename.endswith("notesSlide1.xml"))
    data[notes.header_offset + 30 + len(notes.filename) + notes.compress_size // 2] ^= 0x55
    assert refusal("a.pptx", bytes(data)).reason == Reason.CORRUPT


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_document_that_is_packed_as_its_format_forbids_is_not_read_in_part(method):
    original, file = zipfile.ZipFile(BytesIO(report())), BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name in original.namelist():
            archive.writestr(name, original.read(name))
    assert refusal("a.docx", file.getvalue()).reason == Reason.CORRUPT
