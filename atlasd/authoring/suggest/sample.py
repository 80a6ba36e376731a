"""A site's pages side by side: which of their text is their own, and which is the template's."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from atlasd.authoring.suggest.frames import is_gutter
from atlasd.authoring.suggest.names import sounds_like_furniture
from atlasd.authoring.suggest.stamps import blanked
from atlasd.parsers.html.survey import Line, Node, Survey
from atlasd.parsers.html.tree import HEADINGS
from atlasd.quality.fidelity import Reading
from atlasd.visible import words

TEMPLATE_SHARE = 0.6  # of the pages, for text or an element to be part of the template
LAYOUT_SHARE = 0.25
MIN_LAYOUT_PAGES = 4
MIN_TELLING_PAGES = 3  # enough where the element has a name such as "promo"
LINK_SHARE = 0.5  # of a line, for it to be navigation
STRAY_CHARS = 15  # such as "By" or "Tags:"
MAX_BYLINE_WORDS = 16
REACH = 3  # elements around a line whose names may say what it is

_BYLINE = re.compile(
    r"\b(?:published|posted|updated?|modified|edited|generated|created|built|copyright|by)\b"
    r".*(?:\b(?:19|20)\d\d|\bago)\b|\bmin(?:ute)?s? read\b|\breading time\b"
)
_AUTHORS_TAGS = frozenset(("p", "li", "dd", "dt", "td", "th", "pre", *HEADINGS))
_STRUCTURES = frozenset(("pre", "td", "th", "caption", *HEADINGS))


class Page(NamedTuple):
    path: str
    survey: Survey
    output: Reading  # under the rules that we start from
    reference: Reading | None


class Tally:
    """Sums over any element's pieces of text, in constant time."""

    def __init__(self, values: Iterable[int]) -> None:
        self._totals = list(accumulate(values, initial=0))

    def within(self, part: Node | Line) -> int:
        return self._totals[part.end] - self._totals[part.start]

    def before(self, node: Node) -> int:
        return self._totals[node.start]

    def after(self, node: Node) -> int:
        return self._totals[-1] - self._totals[node.end]


class Marked:
    """One page, with the characters of each kind that each element holds."""

    def __init__(self, page: Page, lines: dict[Line, str], repeated: set[Line]) -> None:
        self.page, self.survey, self.lines = page, page.survey, lines
        bylines = {line for line, text in lines.items() if _is_byline(page.survey, line, text)}
        titles = [x for x in lines if x.node.tag == "h1" and x not in repeated]
        title = next(filter(_in_article, titles), next(iter(titles), None))
        self.title = title and title.node
        self.title_text = lines[title] if title else ""
        self.head_title = " ".join(words(page.survey.title))
        self._headings = {text for line, text in lines.items() if line.node.tag in HEADINGS}
        wanted = self._among(page.reference or page.output)
        if title and _in_article(title):  # what the template puts above it may share its words
            wanted -= {x for x in lines if x.end <= title.start and _is_outer_heading(x)}
        self.chars = self._tally(lines)
        self.repeated, self.bylines = self._tally(repeated), self._tally(bylines)
        self.wanted = self._tally(wanted)  # in the reference, else in the output so far
        self.linked = Tally(len(piece.text) * piece.node.linked for piece in page.survey.pieces)
        self.own = self._tally(filter(self._is_own, wanted - repeated - bylines))
        self._starts = {line.start for line in page.survey.lines} | {len(page.survey.pieces)}

    def shown_in(self, output: Reading) -> Tally:
        return self._tally(self._among(output))

    def template_in(self, output: Reading) -> int:
        """Characters of repeated text that reach the output."""
        return sum(map(self.repeated.within, self._among(output)))

    def holds_title(self, node: Node) -> bool:
        return self.title is not None and node.start <= self.title.start < node.end

    def is_whole_lines(self, first: Node, last: Node | None = None) -> bool:
        return first.start in self._starts and (last or first).end in self._starts

    def names_the_site(self, node: Node) -> bool:
        """Whether its text is in `<title>`, or holds what `<title>` has beside the page's own."""
        text = " ".join(words(node.text))
        site = self.head_title.replace(self.title_text, "", 1).strip() if self.title else ""
        return text in self.head_title or bool(site and f" {site} " in f" {text} ")

    def wrappers(self, node: Node) -> list[Node]:
        """The node and its ancestors, as far as they hold none of the page's own text."""
        return [above for above in node.lineage() if not self.own.within(above)]

    def _tally(self, lines: Iterable[Line]) -> Tally:
        pieces = self.survey.pieces
        lengths = [0] * len(pieces)
        for _, start, end in lines:
            lengths[start:end] = [len(piece.text) for piece in pieces[start:end]]
        return Tally(lengths)

    def _among(self, reading: Reading) -> set[Line]:
        """The lines of which `reading` has most pairs of words."""
        known = {*reading.words, *pairwise(reading.words)}

        def is_among(text: str) -> bool:
            phrases: Sequence[object] = list(pairwise(text.split())) or (text,)
            return 2 * sum(phrase in known for phrase in phrases) >= len(phrases)

        return {line for line, text in self.lines.items() if is_among(text)}

    def _is_own(self, line: Line) -> bool:
        """The title does not count: templates put things on both sides of it."""
        node, text = line.node, self.lines[line]
        if node.tag == "h1":
            return text != self.title_text
        if node.tag in _STRUCTURES:
            return not is_gutter(node)
        if (
            node.tag == "li"
            and text in self._headings
            and any(map(sounds_like_furniture, node.lineage()))
        ):
            return False  # an entry in a table of contents
        pieces = self.survey.pieces[line.start : line.end]
        unlinked = words(" ".join([piece.text for piece in pieces if not piece.node.linked]))
        if len(unlinked) <= (1 - LINK_SHARE) * len(text.split()):
            return False
        above_title = self.title is not None and line.end <= self.title.start
        if above_title and " ".join(unlinked) in f"{self.title_text}|{self.head_title}":
            return False  # the last breadcrumb, or the title in a bar
        return not any(map(self._is_furniture, node.lineage()))

    def _is_furniture(self, node: Node) -> bool:
        """Named as such, and made of little but links and the template's text."""
        if node.tag == "body" or self.holds_title(node) or not sounds_like_furniture(node):
            return False
        chars, linked = self.chars.within(node), self.linked.within(node)
        fixed = max(self.repeated.within(node), self.bylines.within(node))
        return linked >= LINK_SHARE * chars or (fixed > 0 and chars - fixed - linked <= STRAY_CHARS)


def quorum(pages: int, share: float = TEMPLATE_SHARE) -> float:
    return max(2, share * pages)


def distinct(pages: Iterable[Marked]) -> list[Marked]:
    return list({tuple(page.page.output.words): page for page in pages}.values())


def mark(pages: Sequence[Page]) -> list[Marked]:
    texts = [_line_texts(page.survey) for page in pages]
    forms = [lines | blanked(page.survey, lines) for page, lines in zip(pages, texts, strict=True)]
    # Copies of one page would make all of its text look like the template's.
    originals = {tuple(page.output.words): form for page, form in zip(pages, forms, strict=True)}
    counts: Counter[tuple[str, str]] = Counter()
    for lines in originals.values():
        counts.update({(line.node.tag, text) for line, text in lines.items()})
    # A site may have several layouts, each with a template of its own.
    enough = min(quorum(len(originals)), max(MIN_LAYOUT_PAGES, LAYOUT_SHARE * len(originals)))

    def is_repeated(node: Node, text: str) -> bool:
        count = counts[node.tag, text]
        return count >= enough or (count >= MIN_TELLING_PAGES and _in_furniture(node))

    return [
        Marked(page, lines, {line for line, text in form.items() if is_repeated(line.node, text)})
        for page, lines, form in zip(pages, texts, forms, strict=True)
    ]


def _line_texts(survey: Survey) -> dict[Line, str]:
    pieces = survey.pieces
    found = ((x, words(" ".join([p.text for p in pieces[x.start : x.end]]))) for x in survey.lines)
    return {line: " ".join(text) for line, text in found if text}


def _in_article(line: Line) -> bool:
    return any(node.tag == "article" for node in line.node.lineage())


def _is_outer_heading(line: Line) -> bool:
    return line.node.tag in HEADINGS and not _in_article(line)


def _in_furniture(node: Node) -> bool:
    return any(map(sounds_like_furniture, islice(node.lineage(), REACH)))


def _is_byline(survey: Survey, line: Line, text: str) -> bool:
    if text.count(" ") >= MAX_BYLINE_WORDS:
        return False
    node = line.node
    parts = [*node.children, *(piece.node for piece in survey.pieces[line.start : line.end])]
    if not (_BYLINE.search(text) or any(part.tag == "time" for part in parts)):
        return False
    # What an author writes has no class of its own.
    named = _in_furniture(node) or any(a.tag == "header" for a in islice(node.lineage(), REACH))
    return named or node.tag not in _AUTHORS_TAGS or (node.tag == "p" and bool(node.classes))
