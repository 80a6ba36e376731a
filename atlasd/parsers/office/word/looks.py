"""What the formatting of a DOCX run means: hidden, raised, lowered, or code."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lxml import etree

from atlasd.parsers.office import marks
from atlasd.parsers.office.package import MAX_STYLE_CHAIN, Element

_SCRIPTS = {"superscript": marks.SUPERSCRIPT, "subscript": marks.SUBSCRIPT}
_OFF = ("0", "false", "off")


class _Look(NamedTuple):
    """What formatting says of a run. None leaves it to the formatting underneath."""

    hidden: bool | None = None
    script: str | None = None
    font: str | None = None  # a mark, or "" for a proportional font


_NO_LOOK = _Look()


@cache  # there are only some forty looks
def _over(top: _Look, base: _Look) -> _Look:
    return _Look._make(under if own is None else own for own, under in zip(top, base, strict=True))


class Styles:
    def __init__(self, root: Element, w: str) -> None:
        self._w = w
        self._by_id = {style.get(f"{w}styleId"): style for style in root.iterchildren(f"{w}style")}
        self._looks: dict[str | None, _Look] = {None: _NO_LOOK}

    def look(self, name: str | None, depth: int = 0) -> _Look:
        if name not in self._looks:
            style, w = self._by_id.get(name), self._w
            if style is None or depth > MAX_STYLE_CHAIN:
                return _NO_LOOK
            look = self.look(value(style, f"{w}basedOn", w), depth + 1)
            for setting in style.iterfind(f"{w}rPr/*"):
                look = _over(_look(setting, w), look)
            is_character = style.get(f"{w}type") == "character"
            if is_character and marks.names_code(value(style, f"{w}name", w) or ""):
                look = look._replace(font=marks.CODE)
            self._looks[name] = look
        return self._looks[name]


def text_styles(sheet: bytes) -> bytes:
    """A style sheet without latent and table styles, which are most of it and take long to read."""
    before, _, rest = sheet.partition(b"<w:latentStyles ")
    _, end, after = rest.partition(b"</w:latentStyles>")
    head, *styles = (before + after if end else sheet).split(b"<w:style ")
    for index, style in enumerate(styles):
        _, end, after = style.partition(b"</w:style>")
        is_table = end and b'w:type="table"' in style[: style.find(b">")]
        styles[index] = after if is_table else b"<w:style " + style
    return head + b"".join(styles)


def value(parent: Element, tag: str, w: str) -> str | None:
    child = next(parent.iterchildren(tag), None)
    return None if child is None else child.get(f"{w}val")


def _look(setting: Element, w: str) -> _Look:
    if setting.tag == f"{w}rFonts":
        if setting.get(f"{w}asciiTheme"):
            return _Look(font="")
        if name := setting.get(f"{w}ascii"):
            return _Look(font=marks.FIXED_WIDTH if marks.is_fixed_width(name) else "")
    elif setting.tag == f"{w}vanish":
        return _Look(hidden=setting.get(f"{w}val") not in _OFF)
    elif setting.tag == f"{w}vertAlign":
        return _Look(script=_SCRIPTS.get(setting.get(f"{w}val", ""), ""))
    return _NO_LOOK


def _owners(root: Element, tag: str, w: str, styles: Styles) -> Iterator[tuple[Element, _Look]]:
    """What each such setting says, if anything, and the run or paragraph that it says it of."""
    is_style, val = tag.endswith("Style"), f"{w}val"
    known: dict[object, _Look] = {}  # a file repeats a few settings thousands of times
    for setting in root.iter(w + tag):
        key = setting.get(val) if is_style else tuple(setting.items())
        if (look := known.get(key)) is None:
            look = known[key] = styles.look(setting.get(val)) if is_style else _look(setting, w)
        holder = None if look == _NO_LOOK else setting.getparent()
        if holder is not None and (owner := holder.getparent()) is not None:
            yield owner, look


def _run_looks(root: Element, w: str, styles: Styles) -> dict[Element, _Look]:
    """A run's own settings win over its style, and that over the style of its paragraph."""
    looks = {
        run: look
        for paragraph, look in _owners(root, "pStyle", w, styles)
        if any(look)
        for run in paragraph.iter("{*}r")
        if _paragraph_of(run, w) is paragraph  # and not one in a text box
    }
    for tag in ("rStyle", "rFonts", "vertAlign", "vanish"):
        for run, look in _owners(root, tag, w, styles):
            looks[run] = _over(look, looks[run]) if run in looks else look
    return looks


def _paragraph_of(run: Element, w: str) -> Element | None:
    holder = run.getparent()
    while holder is not None and holder.tag != f"{w}p":
        holder = holder.getparent()
    return holder


def apply_looks(root: Element, w: str, styles: Styles) -> None:
    emptied: set[Element | None] = set()
    listed: set[Element | None] = set()
    text_tag = f"{w}t"
    for run, (hidden, script, font) in _run_looks(root, w, styles).items():
        if hidden and str(run.tag).endswith("}r"):  # of text or of a formula
            # The frame of a field stays, or the text after it would count as the field's code.
            for child in list(run):
                if child.tag not in (f"{w}fldChar", f"{w}instrText"):
                    run.remove(child)
            emptied.add(_paragraph_of(run, w))
        elif mark := script or font:
            for child in run[:]:
                if child.tag == text_tag and (text := child.text):
                    child.text = mark + text
            if mark == marks.FIXED_WIDTH and run.tag == f"{w}r":
                listed.add(_paragraph_of(run, w))
    for paragraph in listed:
        if paragraph is not None:
            _keep_blank_lines(paragraph, w)
    for paragraph in emptied:  # a hidden item takes no number
        if paragraph is not None and paragraph.find(".//{*}t") is None:
            etree.strip_elements(paragraph, f"{w}pPr")


def _keep_blank_lines(paragraph: Element, w: str) -> None:
    """Those after a line of code: anydoc drops a paragraph that has no run."""
    for following in paragraph.itersiblings():
        if following.tag != f"{w}p" or any(child.tag != f"{w}pPr" for child in following):
            return
        add_text(following, w, " ")


def add_text(paragraph: Element, w: str, text: str) -> None:
    etree.SubElement(etree.SubElement(paragraph, f"{w}r"), f"{w}t").text = text


def style_of(paragraph: Element, w: str) -> str | None:
    settings = next(paragraph.iterchildren(f"{w}pPr"), None)
    return None if settings is None else value(settings, f"{w}pStyle", w)
