"""Rewrites what the rules recognise (boxes, tabs, formulas, footnotes) as plain elements.

Everything is looked up on the page as it was written, and rewritten once its junk is gone.
"""

from collections.abc import Sequence
from itertools import islice

from turbohtml import Element, Text

from atlasd.parsers.html.footnotes import link_footnotes
from atlasd.parsers.html.formulas import Formula, read_formula, wrap_bare_tex
from atlasd.parsers.html.frames import attach_title, read_frames
from atlasd.parsers.html.plan import Plan
from atlasd.parsers.html.selectors import Matcher
from atlasd.parsers.html.tabs import pair_tabs
from atlasd.parsers.html.tree import (
    BLOCK_TAGS,
    CODE_TAGS,
    HEADINGS,
    SIGNATURE,
    TASK,
    child_elements,
    outermost,
    parent_of,
    plain,
)

_ANY_CODE = ",".join(CODE_TAGS)
_TASK_REACH = 12  # nodes from the start of an item to its checkbox


class Structures:
    def __init__(self, roots: Sequence[Element], matcher: Matcher, plan: Plan) -> None:
        self._roots = roots
        self._plan = plan
        self._renamed = [(e, tag) for key, tag in plan.renames for e in matcher.find(key)]
        self._signatures = matcher.find("signatures")
        self._grids = matcher.find("grids.tables")
        self._grid_headers = set(matcher.find("grids.headers"))
        self._titles = outermost(matcher.find("code.titles"))
        tabs = pair_tabs(roots, matcher)
        self._panels = [panel for _, panel in tabs]
        self._tabs = [(label, panel) for label, panel in tabs if not matcher.covers("junk", label)]
        formulas = outermost(matcher.find("math"))
        self._formulas = [(e, formula) for e in formulas if (formula := read_formula(e))]
        self._notes = matcher.find("footnotes")
        self._links = matcher.find("links")
        for box in matcher.find("tasks.boxes"):
            _mark_task(box, matcher.covers("tasks.done", box))

    def content(self) -> set[Element]:
        """Elements that are content, whatever their names or visibility suggest."""
        found = {element for element, _ in (*self._renamed, *self._formulas)}
        around_notes = filter(None, map(parent_of, self._notes))
        return found.union(self._notes, around_notes, self._panels, *self._tabs)

    def rewrite(self) -> None:
        for element, tag in self._renamed:
            element.tag = tag
            if tag == "summary" and not element.text.strip():  # an icon stands for the title
                icon = element.select_one("[title], [alt]")
                element.text = (icon and (icon.attr("title") or icon.attr("alt"))) or ""
        for element in self._signatures:
            if element.tag in HEADINGS:
                element.wrap_children(Element(SIGNATURE))
            else:
                element.tag = SIGNATURE
        _simplify_links(self._links)
        for element in self._grids:
            _make_table(element, self._grid_headers)
        for title in self._titles:
            attach_title(title)
        for label, panel in self._tabs:
            panel.insert(0, Element("summary", None, [Text(plain(label))]))
            label.extract()
        for element, formula in self._formulas:
            _put_formula(element, formula)
        for root in self._roots if self._plan.math_in_text else ():
            wrap_bare_tex(root)
        if self._notes:
            link_footnotes(self._notes, self._roots)
        read_frames(self._roots, self._plan)


def _put_formula(element: Element, formula: Formula) -> None:
    ours = formula.element()
    if element.tag in BLOCK_TAGS:  # it may be a cell or an item
        element.clear()
        element.append(ours)
    elif element.parent:
        element.replace_with(ours)


def _make_table(grid: Element, headers: set[Element]) -> None:
    cells = child_elements(grid)
    width = sum(cell in headers for cell in cells)
    if not width:
        return
    for cell in cells:
        cell.tag = "th" if cell in headers else "td"
    rows = [Element("tr", None, cells[at : at + width]) for at in range(0, len(cells), width)]
    grid.append(Element("table", None, [Element("tbody", None, rows)]))


def _simplify_links(links: Sequence[Element]) -> None:
    """Drops titles. Markdown has no link inside code, so one that fills it goes around it."""
    first_in: dict[Element | None, Element] = {}
    for link in links:
        link.attrs.pop("title", None)
        if link.matches("[href]:not(pre *)"):
            first_in.setdefault(link.closest(_ANY_CODE), link)
    for code, link in first_in.items():
        if code is None or code.text != link.text:
            continue
        if link.parent == code or not code.select_one("pre, p, div"):
            code.tag, code.attrs["href"] = "a", link.attr("href")
            link.tag, link.text = "code", plain(link)


def _mark_task(box: Element, done: bool) -> None:
    item = box.closest("li")
    if item is None:
        return
    for node in islice(item.descendants, _TASK_REACH):
        if node == box:
            item.attrs[TASK] = "done" if done else "open"
            return
        if type(node) is Text and node.data.strip():
            return
