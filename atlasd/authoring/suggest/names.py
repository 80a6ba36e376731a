"""Selectors for an element, those that will outlive the next build of the site first."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from atlasd.parsers.html.survey import Node, escape_identifier
from atlasd.parsers.html.tree import HEADINGS

# How little a selector can be relied on.
MEANINGFUL, PLAIN, PREFIX, POSITION, STYLING, GENERATED = range(6)

_MAX_VALUE_CHARS = 40
_LANDMARKS = frozenset(("main", "article", "aside", "nav", "header", "footer", "form", "time"))
_NAMING_ATTRIBUTE = re.compile(
    r"role|itemprop|aria-label|data-(?:[\w-]*(?:component|testid|slot)|role)"
)
_SAFE_ADDRESS = re.compile(r"(?:https?:)?/[\w./-]{1,60}")
_SAFE_VALUE = re.compile(r"[A-Za-z][A-Za-z _-]*")
# CSS modules: `footer_Ktv7`, `Page_footer__x3Fz9`, `_footer_1x9ab_3`, `footer-5f3a2`.
_HASHED_SUFFIX = re.compile(
    r"(_?[A-Za-z][A-Za-z_-]*[a-z]_{1,3})"
    r"(?=[\w-]*?(?:\d[A-Za-z]|[A-Za-z]\d\w|[A-Za-z]{2}[A-Z](?![a-z]{3})|[A-Z][A-Z]))[\w-]{4,10}"
    r"|([a-z]+[A-Z][A-Za-z]*_)[\w-]{4}"
    r"|([a-z]+_)[A-Z]\w{2}\d"
    r"|([A-Za-z][A-Za-z_-]*[a-z]--?)(?=\w*?\d[A-Za-z])\w{5,10}"
)
_GENERATED = re.compile(
    r"(?:css|sc|jsx|svelte|astro|emotion|chakra)-(?=\w*[\dA-Z])\w{4,}|.*\d{4}.*|[\W_\d].*"
    r"|[a-z]*\d+[A-Za-z]+\d*\w*|(?=[A-Za-z]{5,7}$)(?:[a-z]{0,2}[A-Z]){2,}[a-z]*"
)
_STYLING = re.compile(
    r".*[:/\[].*|-?(?:[mp][trblxyse]?|[wh]|d|z|col|gap|bg|text|font|flex|grid|items|justify|align"
    r"|order|border|rounded|max|min|space|overflow|float|leading|tracking|is|has|js|no)-.*"
    r"|flex|grid|row|col|block|relative|absolute|fixed|sticky|clearfix|active|current|hidden|show"
    r"|left|right|center|small|light|dark|noprint|hidden-print|container(?:-\w+)?"
)
_CONTENT_WORDS = frozenset(
    ["article", "body", "content", "doc", "document", "entry", "main", "markdown", "post", "prose"]
)
_FURNITURE_WORDS = frozenset[str]().union(
    ["ad", "ads", "advert", "announce", "announcement", "banner", "consent", "cookie", "cookies"],
    ["breadcrumb", "breadcrumbs", "menu", "nav", "navbar", "navigation", "pager", "pagination"],
    ["sidebar", "toc", "toolbar", "search", "skip", "masthead", "topbar", "modal", "popup"],
    ["byline", "copyright", "edit", "feedback", "footer", "helpful", "legal", "rating", "survey"],
    ["cta", "newsletter", "promo", "share", "social", "sponsor", "sponsors", "subscribe", "aside"],
    ["comments", "dateline", "jump", "lastmod"],
)
_RUN_TOGETHER = re.compile(r"[a-z]{3,}(footer|menu|nav|sidebar|toolbar)")  # such as `sidenav`
_BOX_WORDS = frozenset[str]().union(
    ["admonition", "callout", "caution", "danger", "hint", "important", "note", "tip", "warning"],
    ["deprecated", "footnote", "footnotes", "safety", "seealso", "versionadded", "versionchanged"],
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class Name(NamedTuple):
    rank: int
    selector: str

    @property
    def is_stable(self) -> bool:
        return self.rank < STYLING

    @property
    def caveat(self) -> str:
        return "" if self.is_stable else "; it has no better name, and this one may change"


def names_of(node: Node) -> list[Name]:
    """The best first. An element without a name is known by its parent's."""
    names = list(_own_names(node))
    if node.parent and all(name.rank > POSITION for name in names):
        above = [name for name in _own_names(node.parent) if name.rank < POSITION]
        names += [Name(POSITION, f"{name.selector} > {node.tag}") for name in sorted(above)[:2]]
    return sorted(names, key=lambda name: name.rank)


def junk_names(node: Node) -> list[Name]:
    """Stricter: tomorrow's pages will put content in a plain `div`, or under a styling class."""
    names = [name for name in _own_names(node) if name.rank != STYLING]
    if any(name.is_stable for name in names):
        return names
    if styles := [name.selector for name in _own_names(node) if name.rank == STYLING]:
        names.append(Name(STYLING, node.tag + "".join(styles)))
    for link in node.find("a[href]")[:1]:
        if _SAFE_ADDRESS.fullmatch(address := link.attributes["href"]):
            placed = (name for name in names_of(node) if name.rank == POSITION)
            names += [Name(GENERATED, f'{n.selector}:has([href="{address}"])') for n in placed]
    return names


def sounds_like_furniture(node: Node) -> bool:
    return not _FURNITURE_WORDS.isdisjoint(_name_words(node))


def sounds_like_box(node: Node) -> bool:
    """A note, a warning or the like: the same one may be written on every page."""
    return not _BOX_WORDS.isdisjoint(_name_words(node))


def _name_words(node: Node) -> frozenset[str]:
    # A section's id is its heading, and a page may well be about cookies.
    is_section = node.tag == "section" or (node.children and node.children[0].tag in HEADINGS)
    name = "" if is_section or node.tag in HEADINGS else node.attributes.get("id", "")
    return _words(
        f"{node.tag} {name} {node.attributes.get('class', '')} {node.attributes.get('role', '')}"
    )


@lru_cache(maxsize=8192)
def _words(names: str) -> frozenset[str]:
    found = map(str.lower, _WORD.findall(names))
    return frozenset(m[1] if (m := _RUN_TOGETHER.fullmatch(word)) else word for word in found)


def _own_names(node: Node) -> Iterator[Name]:
    if name := node.attributes.get("id"):
        yield _name("#", name)
    for name in node.classes:
        yield _name(".", name)
    if node.tag in _LANDMARKS or "-" in node.tag:
        yield Name(PLAIN, escape_identifier(node.tag))
    for attribute, value in node.attributes.items():
        is_short = len(value) <= _MAX_VALUE_CHARS
        if is_short and _NAMING_ATTRIBUTE.fullmatch(attribute) and _SAFE_VALUE.fullmatch(value):
            yield Name(PLAIN, f'[{attribute}="{value}"]')


@lru_cache(maxsize=8192)
def _name(sign: str, name: str) -> Name:
    exact = sign + escape_identifier(name)
    if _STYLING.fullmatch(name):
        return Name(STYLING, exact)
    hashed = _HASHED_SUFFIX.fullmatch(name)
    stem = "".join(hashed.groups("")) if hashed else ""
    if stem and not _GENERATED.fullmatch(stem.lstrip("_") + "a1A1"):
        return Name(PREFIX, f'[class*="{stem}"]' if sign == "." else f'[id^="{stem}"]')
    if stem or _GENERATED.fullmatch(name.lstrip("_")):
        return Name(GENERATED, exact)
    meaningful = not _words(name).isdisjoint(_CONTENT_WORDS | _FURNITURE_WORDS)
    return Name(MEANINGFUL if meaningful else PLAIN, exact)
