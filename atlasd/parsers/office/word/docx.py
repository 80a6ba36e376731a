"""Edits a DOCX so that anydoc reads what Word shows, with tracked changes accepted."""

import re
from collections.abc import Iterator, Mapping

from lxml import etree

from atlasd.parsers.office import marks
from atlasd.parsers.office.package import (
    Element,
    Link,
    Package,
    link_id,
    linked,
    namespace,
    parse_xml,
    remove,
)
from atlasd.parsers.office.word.looks import (
    Styles,
    add_text,
    apply_looks,
    style_of,
    text_styles,
    value,
)
from atlasd.parsers.office.word.symbols import symbol

_BLANK_BULLET = re.compile('lvlText w:val="(?: |\uf020)?"'.encode())  # U+F020: Symbol's space


def as_shown(package: Package) -> tuple[bytes, list[bytes]]:
    """The edited file, and the files that it inserts, each where `marks.INSERT` now stands."""
    main = package.main_part("word/document.xml")
    links = package.links(main)
    notes = [link.part for link in links.values() if link.kind in ("footnotes", "endnotes")]
    parts = {name: package.tree(name) for name in (main, *filter(package.__contains__, notes))}
    w = namespace(parts[main])
    name = linked(links, "styles")
    sheet = {name: text_styles(package.read(name))} if name in package else {}
    styles = Styles(parse_xml(sheet.get(name, b"<none/>"), name), w)
    unmarked = _unmarked_lists(package, linked(links, "numbering"), w)
    for root in parts.values():
        _accept_changes(root, w)
        _spell_out(root, w)
        apply_looks(root, w, styles)
        _part_listings(root, w)
        _continue_items(root, w, unmarked)
    inserts = [package.read(part) for part in _mark_inserts(parts[main], w, links)]
    return package.edited({**parts, **sheet}), inserts


def _accept_changes(root: Element, w: str) -> None:
    """anydoc skips deleted runs, but not deleted rows, paragraph ends or parts of a formula."""
    etree.strip_elements(root, f"{w}rPrChange", f"{w}pPrChange", with_tail=False)
    ended = []
    for change in list(root.iter(f"{w}del", f"{w}moveFrom")):
        holder = change.getparent()
        owner = None if holder is None else holder.getparent()
        if holder is None or owner is None:
            continue
        if holder.tag == f"{w}trPr":
            remove(owner)
        elif holder.tag == f"{w}rPr" and owner.tag == f"{w}pPr":
            ended.append(owner.getparent())
        else:
            remove(change)
    # From the last, so that each paragraph's runs move once however long the chain is.
    joined: dict[Element, Element] = {}
    for paragraph in reversed(ended):
        following = None if paragraph is None else paragraph.getnext()
        if paragraph is None or following is None or following.tag != f"{w}p":
            continue
        joined[paragraph] = last = joined.get(following, following)
        start = int(len(last[:1]) > 0 and last[0].tag == f"{w}pPr")
        for child in reversed(paragraph[1:]):
            last.insert(start, child)
    for paragraph in joined:
        remove(paragraph)


def _spell_out(root: Element, w: str) -> None:
    """Text that is not in a `w:t`, and rows inside content controls, which anydoc would drop."""
    for element in list(root.iter(f"{w}noBreakHyphen", f"{w}sym", f"{w}tab", f"{w}ruby")):
        run = element.getparent()
        if run is None or run.tag != f"{w}r":
            continue
        if element.tag == f"{w}sym":
            text = symbol(element.get(f"{w}font", ""), element.get(f"{w}char", ""))
        elif element.tag == f"{w}ruby":
            text = "".join(t.text or "" for t in element.iterfind(f"{w}rubyBase//{w}t"))
        else:
            text = "\t" if element.tag == f"{w}tab" else "-"
        element.clear()
        element.tag, element.text = f"{w}t", text
    for table in list(root.iter(f"{w}tbl")):
        for control in list(table.iterchildren(f"{w}sdt", f"{w}customXml")):
            for row in list(control.iter(f"{w}tr")):
                if next(row.iterancestors(f"{w}tbl")) is table:
                    control.addprevious(row)


def _part_listings(root: Element, w: str) -> None:
    """pandoc writes a listing as one paragraph, so two in a row are not lines of the same."""
    for style in [s for s in root.iter(f"{w}pStyle") if "SourceCode" in s.values()]:
        paragraph = next(style.iterancestors(f"{w}p"), None)
        following = None if paragraph is None else paragraph.getnext()
        if paragraph is None or following is None or style_of(following, w) != "SourceCode":
            continue
        if any(
            p.find(f"{w}r/{w}{tag}") is not None
            for p in (paragraph, following)
            for tag in ("br", f"rPr/{w}rStyle")
        ):
            paragraph.addnext(etree.Element(f"{w}p"))


def _unmarked_lists(package: Package, part: str, w: str) -> set[str | None]:
    """Those whose bullet is blank, as pandoc gives to the further paragraphs of an item."""
    if part not in package or not _BLANK_BULLET.search(data := package.read(part)):
        return set()
    root = parse_xml(data, part)
    blank = {
        kind.get(f"{w}abstractNumId")
        for kind in root.iterchildren(f"{w}abstractNum")
        if not "".join(t.get(f"{w}val", "") for t in kind.iter(f"{w}lvlText")).strip(" \uf020")
        and all(form.get(f"{w}val") == "bullet" for form in kind.iter(f"{w}numFmt"))
        and kind.find(f"{w}lvl") is not None
        and kind.find(f".//{w}lvlPicBulletId") is None
    }
    lists = root.iterchildren(f"{w}num")
    return {one.get(f"{w}numId") for one in lists if value(one, f"{w}abstractNumId", w) in blank}


def _continue_items(root: Element, w: str, unmarked: set[str | None]) -> None:
    """Such a paragraph moves into its item, as a text box: anydoc keeps that with the item."""
    for numbering in list(root.iter(f"{w}numPr")) if unmarked else ():
        paragraph = next(numbering.iterancestors(f"{w}p"), None)
        if paragraph is None or value(numbering, f"{w}numId", w) not in unmarked:
            continue
        remove(numbering)
        item = paragraph.getprevious()
        if item is not None and item.find(f"{w}pPr/{w}numPr") is not None:
            for tag in ("r", "pict", "txbxContent"):
                item = etree.SubElement(item, w + tag)
            item.append(paragraph)


def _mark_inserts(root: Element, w: str, links: Mapping[str, Link]) -> Iterator[str]:
    """Report generators leave HTML or another document for Word to merge in when it opens."""
    for block in root.findall(f"{w}body/*") if root.find(f".//{w}altChunk") is not None else ():
        after = block
        for chunk in list(block.iter(f"{w}altChunk")):
            if link := links.get(link_id(chunk)):
                after.addnext(after := etree.Element(f"{w}p"))
                add_text(after, w, marks.INSERT)
                yield link.part
