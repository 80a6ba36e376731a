"""What tells content from furniture when no rule does: prose, links, code and the title."""

from turbohtml import Document, Element

from atlasd.parsers.html.tree import FOOTNOTE, plain

_MENU_LINK_SHARE = 0.5
_MENU_PROSE_CHARS = 200  # one paragraph of this length makes a menu more than links
_MENU_TITLE_CHARS = 20
_MENU_LINKS = 3  # with fewer links, any sentence does
_SENTENCE_CHARS = 3
_PAGER_ROWS = 2
_PAGER_LINK = 'a:is([accesskey="n"], [accesskey="p"], [rel~="next"], [rel~="prev"])'
_IN_NAVIGATION = 'nav *, [role="navigation"] *, a *, :has(a[href]:not([href^="#"]))'


def size(element: Element) -> int:
    """Characters of text, without white space."""
    return _chars(element.text)


def _chars(text: str) -> int:
    return len(text) - text.count(" ") - text.count("\n") - ("\t" in text and text.count("\t"))


def prose_size(element: Element) -> int:
    """Characters outside links."""
    if element.tag == "a" and element.attr("href") is not None:
        return 0
    linked = "".join([link.text for link in element.select("a[href]")])
    return max(size(element) - _chars(linked), 0)


def holds_structure(element: Element) -> bool:
    """Whether it has code or a table of data."""
    parts = element.select("pre, table:has(th)")
    return any(part.tag == "pre" or not (is_menu(part) or _is_pager(part)) for part in parts)


def _is_pager(table: Element) -> bool:
    """A bar with the way to the next and the previous page, and their titles."""
    return len(table.select("tr")) <= _PAGER_ROWS and table.select_one(_PAGER_LINK) is not None


def is_menu(element: Element) -> bool:
    links = len(element.select("a[href]"))
    allowed = max((1 - _MENU_LINK_SHARE) * size(element), _MENU_TITLE_CHARS if links > 1 else 0)
    if prose_size(element) > allowed or element.select_one(f"pre, {FOOTNOTE}"):
        return False
    if not links and element.tag != "a" and element.select_one("img"):
        return False
    sentence = _MENU_PROSE_CHARS if links >= _MENU_LINKS else _SENTENCE_CHARS
    return not any(prose_size(paragraph) >= sentence for paragraph in element.select("p"))


def is_permalink(link: Element) -> bool:
    has_words = any(map(str.isalnum, link.text))
    return not has_words or any(node.text.strip() for node in link.previous_siblings)


def page_titles(page: Document, head_title: str) -> list[Element]:
    """The headings that are the page's title, as opposed to the name of the site."""
    headings = [heading for heading in page.select("h1") if heading.text.strip()]
    for container in ("article", 'main, [role="main"]'):
        if inside := [heading for heading in headings if heading.closest(container)]:
            return inside
    own = [heading for heading in headings if not heading.matches(_IN_NAVIGATION)]
    second = page.select_one(f"h2:not({_IN_NAVIGATION})")
    if second and _words(second) and _words(second) in head_title:
        # A heading in the header names the site if `<title>` has both.
        own = [h for h in own if not (h.closest("header") and _words(h) in head_title)] or [second]
    return [heading for heading in own if head_title.startswith(_words(heading))] or own


def _words(heading: Element) -> str:
    return plain(heading).rstrip("¶# ")
