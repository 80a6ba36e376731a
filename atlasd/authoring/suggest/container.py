"""Finds the element that holds each page's content."""

from collections import Counter
from collections.abc import Sequence

from atlasd.authoring.suggest import names
from atlasd.authoring.suggest.names import Name, names_of, sounds_like_furniture
from atlasd.authoring.suggest.proposals import Proposal
from atlasd.authoring.suggest.sample import Marked, quorum
from atlasd.parsers.html.survey import Line, Node
from atlasd.parsers.html.tree import HEADINGS

MAX_CANDIDATES = 30
MIN_PAGES_TO_TRUST_IDS = 3  # on fewer, an id may be the name of a section
_TEXT_TAGS = frozenset(
    ("p", "pre", "ul", "ol", "li", "table", "tr", "span", "a", "body", *HEADINGS)
)


def containers(pages: Sequence[Marked]) -> list[Proposal]:
    """Selectors that hold all the content of every page that they match, the best first."""
    extents = {page: extent for page in pages if (extent := _extent(page))}
    seen = Counter(name for page, extent in extents.items() for name in _around(page, *extent))
    needed = min(quorum(len(extents)), len(extents))
    ranked = []
    for name, count in seen.most_common(MAX_CANDIDATES):
        unsure = name.selector[0] == "#" and name.rank != names.MEANINGFUL
        if count < needed or (unsure and len(pages) < MIN_PAGES_TO_TRUST_IDS):
            continue
        matches = {page: page.survey.select_outermost(name.selector) for page in extents}
        if all(_covers(found, *extents[page]) for page, found in matches.items() if found):
            found_on = sum(map(bool, matches.values()))
            chars = sum(page.chars.within(found[0]) for page, found in matches.items() if found)
            why = f"holds the content of {found_on} of {len(extents)} pages{name.caveat}"
            order = (name.rank > names.PREFIX, -found_on, chars, name.rank)
            ranked.append((order, Proposal("main", name.selector, why)))
    return [proposal for _, proposal in sorted(ranked, key=lambda entry: entry[0])]


def _extent(page: Marked) -> tuple[int, int] | None:
    """From the first piece of content to the last."""
    parts: list[Line | Node] = [line for line in page.lines if _is_content(page, line)]
    if page.title and (page.wanted.within(page.title) or not page.page.reference):
        parts.append(page.title)
    return (min(p.start for p in parts), max(p.end for p in parts)) if parts else None


def _is_content(page: Marked, line: Line) -> bool:
    """Code, tables and headings are content even where every page has the same ones."""
    node = line.node
    if page.own.within(line):
        return True
    if not page.wanted.within(line) or node.tag not in ("pre", "th", *HEADINGS[1:]):
        return False
    wrappers = page.wrappers(node)
    is_near = node.tag not in HEADINGS or len(wrappers) <= 2
    return is_near and not any(map(sounds_like_furniture, wrappers))


def _around(page: Marked, start: int, end: int) -> list[Name]:
    lineage = page.survey.pieces[start].node.lineage()
    around = (node for node in lineage if node.end >= end and node.tag not in _TEXT_TAGS)
    return list(dict.fromkeys(name for node in around for name in names_of(node)))


def _covers(found: Sequence[Node], start: int, end: int) -> bool:
    return len(found) == 1 and found[0].start <= start and end <= found[0].end
