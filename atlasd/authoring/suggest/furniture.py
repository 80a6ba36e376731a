"""Finds the junk inside the container, from what repeats across pages.

An element is judged where it stands. A selector is proposed only if all that it matches, on every
page, was judged the same way: one paragraph of content under that name rules it out.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cache
from itertools import pairwise

from atlasd.authoring.suggest import frames
from atlasd.authoring.suggest.names import (
    Name,
    junk_names,
    names_of,
    sounds_like_box,
    sounds_like_furniture,
)
from atlasd.authoring.suggest.proposals import JUNK, Proposal, Step
from atlasd.authoring.suggest.sample import (
    LINK_SHARE,
    TEMPLATE_SHARE,
    Marked,
    Tally,
    distinct,
    quorum,
)
from atlasd.parsers.html.survey import Node
from atlasd.parsers.html.tabs import panels_after
from atlasd.parsers.html.tree import ANY_HEADING, HEADINGS
from atlasd.visible import words

MAX_CANDIDATES = 200
TELLING_SHARE = 0.2  # of the pages
FIXED_SHARE = 0.9  # of an element's text, for it to be the same on every page
MAX_LABEL_WORDS = 4  # a repeated phrase this short, above the page's own text, is its label
MAX_NOTICE_CHARS = 500  # longer repeated text below the title was written as content

_CONTROLS = "button, input, select, form"
_PAGER = re.compile(r"\b(?:next|prev|previous|newer|older)\b|[«»←→‹›]", re.I)
_BEFORE_ANOTHER_TITLE = ":has(~ h1, ~ * h1)"


class Kind(StrEnum):
    GUTTER = "line numbers"
    CODE_LABEL = "a label on code blocks"
    CODE_TITLE = "the title of a code block"
    PERMALINK = "a link in headings"
    SECOND_TITLE = "the title a second time"
    REPEATED = "the same"
    BYLINE = "a byline"
    MENU = "navigation"


_TEMPLATE_KINDS = (Kind.REPEATED, Kind.BYLINE, Kind.MENU)


def furniture(
    pages: Sequence[Marked], shown: Mapping[Marked, Tally], main: str | None
) -> list[Step]:
    """`shown` is what reaches the output under `main`. The largest elements come first."""
    judge = cache(_judge)
    inside = {page: _inside(page, main) for page in pages}
    sizes: Counter[Name] = Counter()
    for page in pages:
        for node in inside[page]:
            if shown[page].within(node) and (kind := judge(page, node)):
                for name in _names(node, kind):
                    sizes[name] += page.chars.within(node)
    steps = list(_tabs(inside))
    written = [page for page in distinct(pages) if page.own.within(page.survey.body)]
    for name, _ in sorted(sizes.most_common(MAX_CANDIDATES), key=_order):
        matches = [
            (page, node) for page in pages for node in page.survey.select_outermost(name.selector)
        ]
        judged = [
            (node, judge(page, node))
            for page, node in matches
            if node in inside[page] and (shown[page].within(node) or _is_picture(node))
        ]
        found_on = len({page for page, _ in matches}.intersection(written))
        if proposal := _proposal(name, judged, found_on, len(written)):
            steps.append((proposal,))
    return steps


def _order(entry: tuple[Name, int]) -> tuple[bool, int, int]:
    name, size = entry
    return not name.is_stable, -size, name.rank


def _inside(page: Marked, main: str | None) -> dict[Node, None]:
    roots = (page.survey.select(main) if main else []) or [page.survey.body]
    return dict.fromkeys(node for root in roots for node in root.find("*"))


def _is_picture(node: Node) -> bool:
    return node.start == node.end and node.holds("img")


def _names(node: Node, kind: Kind) -> list[Name]:
    if kind is not Kind.SECOND_TITLE:
        return junk_names(node)
    guard = _BEFORE_ANOTHER_TITLE if node.tag == "h1" else ":has(h1)" + _BEFORE_ANOTHER_TITLE
    return [name._replace(selector=name.selector + guard) for name in names_of(node)]


def _proposal(
    name: Name, judged: Sequence[tuple[Node, Kind | None]], found_on: int, pages: int
) -> Proposal | None:
    # An odd page may put its own text on both sides of what is a banner on all others.
    banners = Counter(node.text for node, kind in judged if kind is Kind.REPEATED)
    kinds = Counter(kind for node, kind in judged if kind or 2 * banners[node.text] <= len(judged))
    kind = next(iter(kinds.most_common(1)), (None, 0))[0]
    if kind is None or None in kinds:
        return None
    if Kind.CODE_TITLE in kinds:
        fits = kinds.keys() <= {Kind.CODE_TITLE, Kind.CODE_LABEL}
        return (
            Proposal("code.titles", name.selector, Kind.CODE_TITLE + name.caveat) if fits else None
        )
    if kind is Kind.PERMALINK and (len(judged) < 3 or len({node.text for node, _ in judged}) > 1):
        return None
    if kind not in _TEMPLATE_KINDS:
        return Proposal(JUNK, name.selector, kind + name.caveat)
    # Posts have a byline and lists of posts have none, so a telling name needs fewer pages.
    is_telling = kind is Kind.BYLINE or sounds_like_furniture(judged[0][0])
    if found_on < quorum(pages, TELLING_SHARE if is_telling else TEMPLATE_SHARE):
        return None
    why = f"{kind} on {found_on} of {pages} pages{name.caveat}"
    return Proposal(JUNK, name.selector, why, "" if kind is Kind.MENU else judged[0][0].text)


def _judge(page: Marked, node: Node) -> Kind | None:
    if not page.chars.within(node):
        return None
    if frames.is_gutter(node):
        return Kind.GUTTER
    if any(above.tag == "pre" for above in node.lineage()):
        return None
    is_short = page.chars.within(node) <= frames.MAX_LABEL_CHARS
    if is_short and (code := frames.framed_code(node)) and not node.holds("pre"):
        if frames.is_code_label(node, code):
            return Kind.CODE_LABEL
        if frames.is_code_title(node, code) and not node.holds("label, button, [role=tab]"):
            return Kind.CODE_TITLE
    if is_short and _is_permalink(page, node):
        return Kind.PERMALINK
    if page.own.within(node) or not (page.is_whole_lines(node) or _is_in_row(page, node)):
        return None
    if page.holds_title(node):
        return Kind.SECOND_TITLE if _title_follows(page, node) else None
    return _template_kind(page, node)


def _is_in_row(page: Marked, node: Node) -> bool:
    """Whether it is one of several like links that together make a line of the template."""
    if not (node.tag == "a" and node.classes and node.parent and page.repeated.within(node)):
        return False
    row = [each for each in node.parent.children if each.classes == node.classes]
    is_unbroken = all(left.end == right.start for left, right in pairwise(row))
    return is_unbroken and page.is_whole_lines(row[0], row[-1])


def _template_kind(page: Marked, node: Node) -> Kind | None:
    """For an element that has none of the page's own text."""
    if node.holds("pre, th") or any(map(sounds_like_box, [*node.lineage(), *node.children])):
        return None
    chars = page.chars.within(node)
    is_fixed = page.repeated.within(node) >= FIXED_SHARE * chars
    is_byline = page.bylines.within(node) > 0
    kind = Kind.BYLINE if is_byline else Kind.REPEATED if is_fixed else Kind.MENU
    above_title = page.title is not None and node.end <= page.title.start
    if sounds_like_furniture(node) or (is_fixed and node.holds(_CONTROLS)):
        return kind
    # A list of posts has each one's strip of date, author and links between their texts.
    if is_byline and page.repeated.within(node) and node.parent and node.parent.tag == "header":
        return kind
    if page.own.before(node) and page.own.after(node):
        return None
    if above_title and not page.own.before(node):
        return kind
    if _is_table_of_contents(page, node):
        return kind
    if any(wrapper.holds(ANY_HEADING) for wrapper in _sections(page, node)):
        return None
    if is_fixed:
        is_label = len(node.text.split()) <= MAX_LABEL_WORDS and not page.linked.within(node)
        is_label = is_label and not page.names_the_site(node)
        return None if (is_label and page.own.after(node)) or chars > MAX_NOTICE_CHARS else kind
    is_links = page.linked.within(node) >= LINK_SHARE * chars
    is_menu = is_links and (_PAGER.search(node.text) or not page.wanted.within(node))
    return kind if is_byline or is_menu else None


def _sections(page: Marked, node: Node) -> Iterator[Node]:
    """The node, what wraps it, and what stands just above it: a heading there makes it content."""
    wrappers = [above for above in page.wrappers(node) if not page.holds_title(above)]
    yield from wrappers
    if wrappers[-1].start:
        above = page.survey.pieces[wrappers[-1].start - 1].node
        yield from (heading for heading in above.lineage() if heading.tag in HEADINGS[1:])


def _is_table_of_contents(page: Marked, node: Node) -> bool:
    links = node.find("a[href]")
    is_links = page.linked.within(node) >= LINK_SHARE * page.chars.within(node)
    return is_links and len(links) > 1 and all(a.attributes["href"].startswith("#") for a in links)


def _is_permalink(page: Marked, node: Node) -> bool:
    heading = next((above for above in node.lineage() if above.tag in HEADINGS), None)
    is_part = heading is not None and page.chars.within(heading) > page.chars.within(node)
    return is_part and (node.linked or node.holds("a[href], button"))


def _title_follows(page: Marked, node: Node) -> bool:
    later = (h1 for h1 in page.survey.select("h1") if h1.start >= node.end)
    return any(" ".join(words(h1.text)).startswith(page.title_text) for h1 in later)


def _tabs(inside: Mapping[Marked, Mapping[Node, None]]) -> Iterator[Step]:
    seen = set()
    for node in (node for nodes in inside.values() for node in nodes):
        is_row = all(child.tag in ("label", "button") for child in node.children)
        panels = node.page.nodes_of(panels_after(node.element)) if is_row else []
        pair = [names_of(part)[:1] for part in (node.children[0], panels[0])] if panels else []
        if pair and all(pair) and (selectors := tuple(n[0].selector for n in pair)) not in seen:
            seen.add(selectors)
            yield (
                Proposal("tabs.labels", selectors[0], "each goes to the top of its panel"),
                Proposal("tabs.panels", selectors[1], ""),
            )
