"""Formulas as TeX: the page's own where it has it, else written out from MathML."""

import re
from typing import NamedTuple

from turbohtml import Element, Text

from atlasd.parsers.html.tree import DISPLAY_MATH, MATH, child_elements, parent_of, plain

_DELIMITERS = (("\\[", "\\]", True), ("$$", "$$", True), ("\\(", "\\)", False), ("$", "$", False))
_DISPLAYED = 'div, [display="block"], [display="true"], [type*="mode=display"]'
_BARE_TEX = re.compile(r"\\([(\[])((?:[^\\]|\\[^()\[\]])+)\\[)\]]")
_VERBATIM = f"pre, code, kbd, samp, tt, {MATH}, {DISPLAY_MATH}"
_TEX_SIGNS = frozenset("\\^_=")
_MATHML_FORMS = {
    ("msup", 2): "{{{0}}}^{{{1}}}",
    ("msub", 2): "{{{0}}}_{{{1}}}",
    ("msubsup", 3): "{{{0}}}_{{{1}}}^{{{2}}}",
    ("mover", 2): "\\overset{{{1}}}{{{0}}}",
    ("munder", 2): "\\underset{{{1}}}{{{0}}}",
    ("munderover", 3): "{0}_{{{1}}}^{{{2}}}",
    ("mfrac", 2): "\\frac{{{0}}}{{{1}}}",
    ("mroot", 2): "\\sqrt[{1}]{{{0}}}",
}
_MATHML_ROWS = {
    "msqrt": ("\\sqrt{", " ", "}"),
    "mtable": ("\\begin{matrix} ", " \\\\ ", " \\end{matrix}"),
    "mtr": ("", " & ", ""),
}
_MAX_MATHML_DEPTH = 50


class Formula(NamedTuple):
    tex: str
    displayed: bool  # on a line of its own

    def element(self) -> Element:
        return Element(DISPLAY_MATH if self.displayed else MATH, None, [Text(self.tex)])


def wrap_bare_tex(root: Element) -> None:
    """Makes formulas of the TeX in running text, as MathJax would in a browser."""
    if not _BARE_TEX.search(root.text):
        return
    for node in [node for node in root.descendants if type(node) is Text and "\\" in node.data]:
        if (parent_of(node) or root).closest(_VERBATIM):
            continue
        text, start = node.data, 0
        for match in _BARE_TEX.finditer(text):
            if tex := match[2].strip():
                node.insert_before(Text(text[start : match.start()]))
                node.insert_before(Formula(tex, match[1] == "[").element())
                start = match.end()
        node.data = text[start:]


def read_formula(element: Element) -> Formula | None:
    """None if the element is typeset without a source, or no formula after all."""
    displayed = element.matches(_DISPLAYED) or element.select_one('[display="block"]') is not None
    parts = list(element.iter_elements(("annotation", "script", "math", "img"), include_self=True))
    sources = [p.text for p in parts if "tex" in (p.attr("encoding") or p.attr("type") or "")]
    sources += [text for p in parts if (text := p.attr("alttext") or p.attr("alt"))]
    sources += [_from_mathml(p, _MAX_MATHML_DEPTH) for p in parts if p.tag == "math"]
    tex = (sources[0] if sources else element.text).strip()
    if not tex or (not sources and element.select_one("sup, sub, em, p, li, td")):
        return None
    for opening, closing, display in _DELIMITERS:
        number, found, rest = tex.partition(opening)
        if found and rest.endswith(closing) and not any(map(str.isalpha, number)):
            number = number.strip("()¶# \n")
            tex = rest.removesuffix(closing).strip() + (f" \\tag{{{number}}}" if number else "")
            return Formula(tex, display) if tex else None
    return Formula(tex, displayed) if sources or not _TEX_SIGNS.isdisjoint(tex) else None


def _from_mathml(element: Element, depth: int) -> str:
    children = [c for c in child_elements(element) if not c.tag.startswith("annotation")]
    if not children or not depth:
        return plain(element)
    parts = [_from_mathml(child, depth - 1) for child in children]
    if form := _MATHML_FORMS.get((element.tag, len(parts))):
        return form.format(*parts)
    opening, separator, closing = _MATHML_ROWS.get(element.tag, ("", " ", ""))
    return opening + separator.join(parts) + closing
