"""Edits an OpenDocument text or presentation so that anydoc reads what the page shows."""

from collections.abc import Iterator
from itertools import islice

from lxml import etree

from atlasd.parsers.office import marks
from atlasd.parsers.office.package import MAX_STYLE_CHAIN, Element, Package, remove

CONTENT = "content.xml"
OFFICE, TEXT, TABLE, DRAW, STYLE, PRESENTATION = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "text", "table", "drawing", "style", "presentation")
)

_MAX_SPACES = 200  # in a row; a file can ask for billions in a few bytes
_ANYDOC_SPACES = 20  # the most that it writes for one `text:s`
_HIDDEN = "hidden"
_TITLE_REACH = 50  # paragraphs from the start
_PARAGRAPHS = (f"{TEXT}p", f"{TEXT}h")
_SHAPES = tuple(DRAW + name for name in ("custom-shape", "rect", "ellipse", "caption", "polygon"))
_INDEXES = tuple(TEXT + name for name in ("user-index", "table-index", "object-index"))


class Styles:
    def __init__(self, *roots: Element) -> None:
        self._styles = {
            (style.get(f"{STYLE}family"), style.get(f"{STYLE}name")): style
            for root in roots
            for style in root.iter(f"{STYLE}style")
        }

    def chain(self, family: str, name: str | None) -> Iterator[Element]:
        """A style, and then those that it inherits from."""
        for _ in range(MAX_STYLE_CHAIN):
            style = self._styles.get((family, name))
            if style is None:
                return
            yield style
            name = style.get(f"{STYLE}parent-style-name")

    def setting(self, family: str, name: str | None, attribute: str) -> str | None:
        values = (part.get(attribute) for style in self.chain(family, name) for part in style)
        return next(filter(None, values), None)


def as_shown(package: Package) -> Element:
    root = package.tree(CONTENT)
    shared = [package.tree("styles.xml")] if "styles.xml" in package else []
    styles = Styles(*shared, root)
    etree.strip_elements(root, f"{OFFICE}annotation", f"{TEXT}tracked-changes", with_tail=False)
    etree.strip_elements(root, f"{TEXT}ruby-text", with_tail=False)
    for element in list(
        root.iter(f"{TEXT}section", f"{TEXT}hidden-text", f"{TEXT}hidden-paragraph")
    ):
        if element.get(f"{TEXT}display") == "none" or element.get(f"{TEXT}is-hidden") == "true":
            is_field = element.tag == f"{TEXT}hidden-paragraph"
            remove(next(element.iterancestors(*_PARAGRAPHS), element) if is_field else element)
    for index in root.iter(*_INDEXES):
        index.tag = f"{TEXT}section"
    for body in root.iterfind(f"{OFFICE}body/{OFFICE}text"):
        _frame_shapes(body)
        _mark_titles(body, styles)
    _apply_looks(root, styles)
    _split_long_gaps(root)
    return root


def spaces(element: Element) -> str:
    """What a `text:s` stands for."""
    count = element.get(f"{TEXT}c", "1")
    return " " * (min(int(count[:9]), _MAX_SPACES) if count.isdecimal() else 1)


def _frame_shapes(body: Element) -> None:
    """anydoc finds a text box only as a frame in a paragraph, and runs a shape's lines together."""
    for shape in list(body.iter(*_SHAPES)):
        box = etree.Element(f"{DRAW}text-box")
        box.extend(list(shape.iterchildren(*_PARAGRAPHS, f"{TEXT}list", f"{TABLE}table")))
        shape.tag = f"{DRAW}frame"
        shape.append(box)
    for loose in list(body.iterchildren(f"{DRAW}frame", f"{DRAW}g", f"{DRAW}a")):
        paragraph = etree.Element(f"{TEXT}p")
        loose.addprevious(paragraph)
        paragraph.append(loose)


def _mark_titles(body: Element, styles: Styles) -> None:
    """A paragraph in the Title style is a heading, as it is in DOCX."""
    for paragraph in islice(body.iterchildren(f"{TEXT}p"), _TITLE_REACH):
        name = paragraph.get(f"{TEXT}style-name")
        parents = (
            style.get(f"{STYLE}parent-style-name") for style in styles.chain("paragraph", name)
        )
        if "Title" in (name, next(parents, None)):
            paragraph.tag = f"{TEXT}h"
            paragraph.set(f"{TEXT}is-list-header", "true")  # it takes no chapter number


def _apply_looks(root: Element, styles: Styles) -> None:
    looks: dict[tuple[str, str | None], str | None] = {}
    applied: dict[Element | None, str] = {}
    for element in list(root.iter(*_PARAGRAPHS, f"{TEXT}span", f"{TEXT}a")):
        family = "paragraph" if element.tag in _PARAGRAPHS else "text"
        key = family, element.get(f"{TEXT}style-name")
        if key not in looks:
            looks[key] = _look(styles, *key)
        look = looks[key]
        if look is None:
            look = "" if family == "paragraph" else applied.get(element.getparent(), "")
        if look == _HIDDEN:
            remove(element)
        elif look:
            applied[element] = look
            element.text = element.text and look + element.text
            for child in element:
                child.tail = child.tail and look + child.tail


def _split_long_gaps(root: Element) -> None:
    """Or anydoc would flatten deep indentation."""
    for gap in [gap for gap in root.iter(f"{TEXT}s") if gap.get(f"{TEXT}c")]:
        count = len(spaces(gap))
        gap.set(f"{TEXT}c", str(count % _ANYDOC_SPACES))
        for _ in range(count // _ANYDOC_SPACES):
            gap.addprevious(etree.Element(gap.tag, {f"{TEXT}c": str(_ANYDOC_SPACES)}))


def _look(styles: Styles, family: str, name: str | None) -> str | None:
    """`_HIDDEN`, a mark, "" for plain text, or None if the style does not say."""
    if styles.setting(family, name, f"{TEXT}display") == "none":
        return _HIDDEN
    position = styles.setting(family, name, f"{STYLE}text-position") or "0"
    if not position.startswith("0"):
        return marks.SUBSCRIPT if position.startswith(("sub", "-")) else marks.SUPERSCRIPT
    names = (style.get(f"{STYLE}name", "") for style in styles.chain(family, name))
    if family == "text" and any(map(marks.names_code, names)):
        return marks.CODE
    font = styles.setting(family, name, f"{STYLE}font-name")
    if font is None:
        return None
    return marks.FIXED_WIDTH if marks.is_fixed_width(font.rstrip("0123456789")) else ""
