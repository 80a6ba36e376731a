"""Finds the content of a page for which no rule names it.

It does not pick a winner and drop the rest, which loses text. It follows the bulk of the prose
down the tree, and drops only those neighbours on the way that look like furniture.
"""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import islice

from turbohtml import Document, Element, Node, Text

from atlasd.parsers.html.signs import holds_structure, is_menu, prose_size, size
from atlasd.parsers.html.tree import (
    BLOCK_TAGS,
    FOOTNOTE,
    HEADINGS,
    SCRIPTS,
    child_elements,
    outermost,
    plain,
)

_HINT_SHARE = 0.3  # of the page's prose, for a hinted container to be believed
_BULK_SHARE = 0.6  # of its parent's prose, for the search to follow a child
_FURNITURE_SHARE = 0.1  # of the bulk; a neighbour with more prose is content...
_FURNITURE_CHARS = 120  # ...unless it is as short as this
_PARAGRAPH_CHARS = 80
_LICENCE_CHARS = 300
_TEASER_CHARS = 20
_CONTROL_TEXTS = 6  # two labels, two titles and two arrows
_PAGER_LINKS = 2
_MAX_LEVELS = 40
# Where one of these stands beside the bulk, the article has begun.
_TEXT_TAGS = frozenset([*HEADINGS[1:], "p", "pre", "dl", "blockquote", "figure", "details"])
_WRAPPERS = (BLOCK_TAGS - _TEXT_TAGS - {"h1", "ul", "ol"}) | {"span", "font"}
_ANY_BLOCK = ",".join([*sorted(BLOCK_TAGS), "br"])
_PAGER_SIGN = re.compile(r"[«»←→‹›]|(?<![/\w])(?:prev|previous|next)\b(?! steps)", re.I)
_PAGE_CONTROL = re.compile(
    r"\W*(?:(?:prev|previous|next)(?: (?:page|post|article)s?)?"
    r"|edit (?:this page(?: on \w+)?|on \w+))\W*",
    re.I,
)
_SENTENCE_END = re.compile(r"\w[.!?:](?:\s|$)|[。！？]")
_TEXT = "p, pre, li, dd, td"
_HEADED_TEXT = ":is(h2, h3) ~ :is(p, dl), :is(h2, h3) ~ div > :is(p, dl)"
_ARTICLE_PARTS = 'main, [role="main"], article, pre, h2 ~ p'
_SECTION_PARTS = f"h2, h3, pre, table, figure, blockquote, {FOOTNOTE}"
_NOT_IN_CONTROLS = f"h1, img, {_SECTION_PARTS}"
_LICENCE_LINK = 'a:is([rel~="license"], [href*="//creativecommons.org/"])'
_LINK_AWAY = 'a[href]:not([href^="#"])'
_LISTED_PAGE = ':is(li, dt) a[href]:not([href*="#"])'


def hinted_main(
    document: Document, body: Element, hints: Iterable[str], titles: Sequence[Element]
) -> tuple[list[Element], str | None]:
    """Where the search starts, and the hint that named it."""
    for selector in hints:
        roots = outermost(document.select(selector))
        if not roots:
            continue
        if len(roots) > 1 and any(title.closest(selector) for title in titles):
            titled = {around for title in titles for around in title.ancestors}
            beside = {root.parent for root in roots if root in titled}
            roots = [root for root in roots if root.parent in beside or not _is_teaser(root)]
        is_whole = any(title.closest(selector) for title in titles) and roots[0].select_one(_TEXT)
        if is_whole or sum(map(prose_size, roots)) >= _HINT_SHARE * prose_size(body) > 0:
            return roots, selector
    return [body], None


def _is_teaser(article: Element) -> bool:
    """The link to another page, with no more than its date."""
    has_link = article.select_one(_LINK_AWAY) is not None
    return has_link and prose_size(article) <= _TEASER_CHARS and not article.select_one("pre, td")


def opening_article(root: Element) -> Element:
    """What a title above `root` belongs to: its one article if the text starts there, else it."""
    articles = outermost(root.select("article"))
    if len(articles) != 1 or not articles[0].select_one(_TEXT):
        return root
    return articles[0] if root.text.lstrip().startswith(articles[0].text.strip()) else root


def furniture(root: Element, titles: Sequence[Element]) -> Iterator[Element]:
    """What stands around the content within `root`."""
    with_title = {around for title in titles for around in (title, *title.ancestors)}
    for _ in range(_MAX_LEVELS):
        children = [each for each in child_elements(root) if len(each) and each.tag not in SCRIPTS]
        while len(children) > 1 and _is_page_control(children[-1]):
            yield children.pop()
        if not children or any(child.tag in _TEXT_TAGS for child in children):
            return
        if any(type(node) is Text and _SENTENCE_END.search(node.data) for node in root):
            return
        bulk = children[0] if len(children) == 1 else _bulk(children, with_title)
        if bulk is None or not (bulk.tag in _WRAPPERS or "-" in bulk.tag):
            return
        if not bulk.select_one(_ANY_BLOCK) or (bulk.tag == "table" and not _is_page_layout(bulk)):
            return
        titled = [at for at, child in enumerate(children) if child in with_title]
        middle = children.index(bulk)
        for at, child in enumerate(children):
            if at == middle or child in with_title:
                continue
            if at - 1 in titled and _is_chapter_list(child, children[at - 1]):
                continue
            above = bool(titled and at < min(titled[0], middle))
            is_licence = at > middle and _is_licence_box(child, titles)
            if is_licence or _is_furniture(child, bulk, above, above or bulk in with_title):
                yield child
        root = bulk


def _bulk(children: list[Element], with_title: Container[Node]) -> Element | None:
    prose = {child: prose_size(child) for child in children}
    largest = max(children, key=prose.__getitem__)
    titled = [child for child in children if child in with_title]
    if len(titled) == 1 and prose[largest] <= _FURNITURE_CHARS and titled[0].select_one(_TEXT):
        return titled[0]  # a short page, which its furniture may outweigh
    return largest if prose[largest] >= _BULK_SHARE * sum(prose.values()) > 0 else None


def _is_chapter_list(element: Element, title: Element) -> bool:
    """A list of other pages is the content if it follows a bare title, or a title page."""
    pages = element.select(_LISTED_PAGE)
    if not pages or not title.select_one(_TEXT):
        return bool(pages)
    heading = title.select_one("h1")
    if heading is None or title.matches(_ARTICLE_PARTS) or title.select_one(_ARTICLE_PARTS):
        return False
    name = plain(heading)
    # The site's menu, beside a short page, lists that page too.
    is_site_menu = any(plain(entry) == name for entry in element.select("a, li"))
    return plain(title).startswith(name) and size(element) > size(title) and not is_site_menu


def _is_page_control(last: Element) -> bool:
    """Links that are labelled "Previous", "Next" or "Edit this page", and nothing else."""
    texts = list(islice(last.stripped_strings, _CONTROL_TEXTS + 1)) if last.tag == "div" else []
    labels = [text for text in texts if _PAGE_CONTROL.fullmatch(text)]
    if not labels or len(texts) > _CONTROL_TEXTS or last.select_one(_NOT_IN_CONTROLS):
        return False
    links = len(last.select(_LINK_AWAY))
    return 0 < links <= len(labels) and prose_size(last) <= sum(map(len, labels))


def _is_licence_box(element: Element, titles: Sequence[Element]) -> bool:
    """It names the page itself beside a licence. A credit for someone else's work does not."""
    if not element.select_one(_LICENCE_LINK) or element.select_one(_SECTION_PARTS):
        return False
    lines = set(element.stripped_strings)
    return prose_size(element) <= _LICENCE_CHARS and any(plain(t) in lines for t in titles)


def _is_page_layout(table: Element) -> bool:
    return table.select_one("h1, h2") is not None and table.select_one("th") is None


def _is_in_main(element: Element, bulk: Element) -> bool:
    """Whether the page itself says that the element is content."""
    if element.closest("article"):
        return True
    in_main = element.closest('main, [role="main"]') is not None
    return in_main and bulk.select_one("article h1") is None


def _is_furniture(element: Element, bulk: Element, above: bool, outside: bool) -> bool:
    """`above` the title, and `outside` a titled bulk, the article's text is unlikely to go on."""
    if holds_structure(element):
        return False
    if not above and (_looks_like(element, bulk) or _follows_its_like(element)):
        return False  # one more section
    in_main = _is_in_main(element, bulk)
    if is_menu(element):
        return above or _is_navigation(element, in_main, outside)
    if not outside or element.tag in ("section", "article", "ul", "ol", "table"):
        return False
    if in_main and element.tag != "footer" and _SENTENCE_END.search(element.text):
        return False
    if element.select_one(f"{FOOTNOTE}, blockquote"):
        return False
    if not above and element.select_one(f"{_HEADED_TEXT}, img[alt]:not([alt=''], a *)"):
        return False
    paragraphs = element.select("p, li") if element.tag != "footer" else []
    if any(prose_size(part) >= _PARAGRAPH_CHARS for part in paragraphs):
        return False
    prose = prose_size(element)
    return prose <= _FURNITURE_CHARS or prose <= _FURNITURE_SHARE * prose_size(bulk)


def _looks_like(element: Element, other: Element) -> bool:
    return element.tag == other.tag != "td" and element.attr("class") == other.attr("class")


def _follows_its_like(section: Element) -> bool:
    """Such as "See also", after a section of text that is built in the same way."""
    before = next((node for node in section.previous_siblings if type(node) is Element), None)
    if before is None or not section.attr("class") or not _looks_like(section, before):
        return False
    return all(each.select_one(_HEADED_TEXT) for each in (before, section)) and not is_menu(before)


def _is_navigation(menu: Element, in_main: bool, outside: bool) -> bool:
    away = menu.select(_LINK_AWAY) if menu.tag != "a" else [menu]
    if not away:
        return True
    if in_main:  # links are content here, but for the way to the previous and the next page
        return len(away) <= _PAGER_LINKS and _PAGER_SIGN.search(menu.html) is not None
    return outside or not menu.select_one("h2, h3")  # such as "See also"
