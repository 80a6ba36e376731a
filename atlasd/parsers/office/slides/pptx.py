"""Edits a PPTX so that anydoc reads what each slide shows, and says where it ends."""

from functools import cache, partial

from lxml import etree

from atlasd.failure import ParseError, Reason
from atlasd.parsers.office import marks
from atlasd.parsers.office.package import Element, Package, is_true, link_id, linked, remove
from atlasd.parsers.office.slides.order import Box, rearrange

MAX_SLIDES = 10_000

_SHAPES = ("{*}sp", "{*}pic", "{*}graphicFrame", "{*}grpSp", "{*}cxnSp", "{*}AlternateContent")
_FURNITURE = ("dt", "ftr", "hdr", "sldNum")
_END = (
    '<sp xmlns="http://schemas.openxmlformats.org/presentationml/2006/main"><txBody>'
    '<p xmlns="http://schemas.openxmlformats.org/drawingml/2006/main"><r><t>{}</t></r></p>'
    "</txBody></sp>"
)


def with_ends(package: Package) -> bytes:
    main = package.main_part("ppt/presentation.xml")
    links = package.links(main)
    listed = [links.get(link_id(entry)) for entry in package.tree(main).iterfind("*/{*}sldId")]
    if not listed:
        raise ParseError(Reason.EMPTY, "the presentation has no slides")
    if len(listed) > MAX_SLIDES:
        raise ParseError(Reason.TOO_COMPLEX, f"the presentation has over {MAX_SLIDES:,} slides")
    places = cache(partial(_places, package))
    slides = {}
    for number, link in enumerate(listed, 1):
        slide = None if link is None else package.tree(link.part)
        shapes = None if slide is None else slide.find("{*}cSld/{*}spTree")
        if link is None or slide is None or shapes is None:
            raise ParseError(Reason.CORRUPT, f"slide {number} is missing")
        _drop_hidden(shapes)
        _mark_runs(shapes)
        for group in (shapes, *shapes.iter("{*}grpSp")):
            boxes = {shape: _box(shape) for shape in group.iterchildren(*_SHAPES)}
            if any(boxes.values()):  # else the layout's own order holds
                for shape, box in boxes.items():
                    if box is None and (index := _placeholder(shape)):
                        layout = linked(package.links(link.part), "slideLayout")
                        boxes[shape] = places(layout).get(index)
                rearrange(group, list(boxes.items()))
        shown = is_true(slide.get("show", "1"))
        shapes.append(etree.XML(_END.format(marks.SLIDE_END if shown else marks.HIDDEN_SLIDE_END)))
        slides[link.part] = etree.tostring(slide, encoding="utf-8")  # a tree takes far more room
    return package.edited(slides)


def _drop_hidden(shapes: Element) -> None:
    for label in list(shapes.iter("{*}cNvPr")):
        if is_true(label.get("hidden")):
            remove(next(label.iterancestors(*_SHAPES), label))


def _mark_runs(shapes: Element) -> None:
    for font in shapes.iter("{*}latin"):
        if marks.is_fixed_width(font.get("typeface", "")):
            _mark(font.getparent(), marks.FIXED_WIDTH)
    for look in shapes.iter("{*}rPr"):  # later, since the mark in front wins
        if (baseline := look.get("baseline")) and baseline[0] != "0":
            _mark(look, marks.SUBSCRIPT if baseline[0] == "-" else marks.SUPERSCRIPT)


def _mark(look: Element | None, mark: str) -> None:
    text = None if look is None else look.getnext()
    if text is not None and (content := text.text):
        text.text = mark + content


def _places(package: Package, layout: str) -> dict[str | None, Box | None]:
    """Where a layout puts each placeholder. One that it does not move is the master's body."""
    master = _shapes_in(package, linked(package.links(layout), "slideMaster"))
    bodies = (shape for shape in master if shape.find(".//{*}ph[@type='body']") is not None)
    body = next(map(_box, bodies), None)
    return {
        index: _box(shape) or (body if _holds_content(shape) else None)
        for shape in _shapes_in(package, layout)
        if (index := _placeholder(shape))
    }


def _shapes_in(package: Package, part: str) -> list[Element]:
    return list(package.tree(part).iter("{*}sp")) if part in package else []


def _holds_content(placeholder: Element) -> bool:
    return all(kind.get("type") not in _FURNITURE for kind in placeholder.iter("{*}ph"))


def _placeholder(shape: Element) -> str | None:
    found = next(shape.iter("{*}ph"), None)
    return None if found is None else found.get("idx")


def _box(shape: Element) -> Box | None:
    frame = next(shape.iter("{*}xfrm"), ())
    values = {name: value for part in frame[:2] for name, value in part.items()}
    try:
        return Box(*(float(values[name]) for name in ("x", "y", "cx", "cy")))
    except (KeyError, ValueError):
        return None
