"""One page from start to end: theme, metadata, content, junk, blocks."""

from collections.abc import Iterable, Iterator, Sequence

from turbohtml import Document, Element, Text

from atlasd.document import Block
from atlasd.failure import ParseError, Reason
from atlasd.parsers.contract import Input, Parsed
from atlasd.parsers.html import finder
from atlasd.parsers.html.blocks import to_blocks
from atlasd.parsers.html.cleaning import Cleaner
from atlasd.parsers.html.explanation import FINDER, Explanation, Journal, describe, main_layer
from atlasd.parsers.html.leftovers import is_closed, lost_prose
from atlasd.parsers.html.links import resolve
from atlasd.parsers.html.plan import detect_theme, plan_for
from atlasd.parsers.html.selectors import Matcher
from atlasd.parsers.html.signs import page_titles, size
from atlasd.parsers.html.structures import Structures
from atlasd.parsers.html.tree import outermost, parse_text, plain, read_tree
from atlasd.rules import Rules, load_rules, with_theme
from atlasd.rules.html import Skip
from atlasd.rules.values import matches_globs
from atlasd.visible import heading_text


def parse(file: Input, rules: Rules) -> list[Parsed]:
    page = _Page(read_tree(file, rules.encoding), rules)
    parsed, skipped = page.read(file)
    if skipped:
        raise ParseError(Reason.NOT_CONTENT, skipped)
    return [parsed]


def explain(file: Input, rules: Rules) -> Explanation:
    """What `parse` does with the page, and why."""
    journal = Journal()
    page = _Page(read_tree(file, rules.encoding), rules, journal)
    parsed, skipped = page.read(file)
    return Explanation(
        theme=parsed.theme,
        theme_reason=page.theme_reason,
        main=parsed.main,
        main_layer=main_layer(parsed.main, page.rules),
        main_element=", ".join(dict.fromkeys(map(describe, page.roots))),
        removals=tuple(journal.removals),
        kept=tuple(journal.kept),
        skipped=skipped,
        blocks=tuple(parsed.blocks),
    )


def convert_fragment(html: str, url: str | None = None) -> list[Block]:
    """HTML that is all content, as in Markdown or an e-mail. Only the default junk is removed."""
    page = _Page(parse_text("<article>" + html), load_rules(), detect=False)
    return page.convert(url, titles=None, find_content=False)


class _Page:
    def __init__(
        self, document: Document, rules: Rules, journal: Journal | None = None, detect: bool = True
    ) -> None:
        self.document = document
        self.journal = journal
        if rules.theme:
            self.theme_reason = "the rule file names it"
        elif not (detect and rules.detect_theme):
            self.theme_reason = "detect_theme is off"
        elif found := detect_theme(document):
            rules = with_theme(rules, found[0])
            self.theme_reason = f"the page matches {found[1]}"
        else:
            self.theme_reason = "no bundled theme matches the page"
        self.rules = rules
        self.plan = plan_for(rules)
        self.body = document.select_one("body") or Element("body")  # a frameset has none
        self.roots = [self.body]
        self.removed: list[Element] = []

    def read(self, file: Input) -> tuple[Parsed, str | None]:
        """The page, and why it is no document if the rules say so."""
        select_one = self.document.select_one
        metadata = dict(self._metadata())
        skips = list(self._skips())
        skipped = _skip_reason([each for each in skips if each[1].max_chars is None], file.path)
        if skipped and self.journal is None:
            return Parsed([]), skipped
        head_title = plain(title) if (title := select_one("title:not(svg *)")) else ""
        base = select_one("base[href]")
        url = (base and resolve(base.attr("href") or "", file.url)) or file.url
        main = next(filter(select_one, self.rules.main), None)
        if main:
            self.roots = outermost(self.document.select(main))
        self._silence_scripts()
        page_chars = size(self.body)
        titles = page_titles(self.document, head_title)
        named = main is not None
        if not named:
            hints = self.rules.hints.main
            self.roots, main = finder.hinted_main(self.document, self.body, hints, titles)
            if main and len(titles) == 1:
                self._bring_in(titles[0], main)
        blocks = self.convert(url, titles, find_content=not named)
        chars = sum([len(block.text) for block in blocks])
        lost = 0
        if chars < page_chars:
            lost = lost_prose(self.body, self.roots, self.removed, titles, self.rules)
        parsed = Parsed(
            blocks,
            metadata,
            title=_title(blocks, head_title),
            theme=self.rules.theme,
            main=main,
            page_chars=page_chars,
            lost_prose=lost,
            closed=is_closed(file.data),
        )
        short = [(name, s) for name, s in skips if s.max_chars is not None and chars <= s.max_chars]
        return parsed, skipped or _skip_reason(short, file.path)

    def convert(
        self, url: str | None, titles: list[Element] | None, find_content: bool
    ) -> list[Block]:
        matcher = Matcher(self.plan.index, self.document, self.roots)
        structures = Structures(self.roots, matcher, self.plan)
        cleaner = Cleaner(self.roots, titles, matcher, self.rules, self.journal)
        cleaner.remove(cleaner.doomed(structures.content()))
        structures.rewrite()
        if find_content and len(self.roots) == 1:
            cleaner.remove(
                [(part, FINDER) for part in finder.furniture(self.roots[0], titles or ())]
            )
        self.removed = cleaner.removed
        return to_blocks(self.roots, url)

    def _bring_in(self, title: Element, main: str) -> None:
        """Some layouts put the page's heading above the content."""
        junk = self.plan.index.selectors.get("junk")
        if not title.closest(main) and not (junk and title.closest(junk)):
            finder.opening_article(self.roots[0]).insert(0, title.extract())

    def _metadata(self) -> Iterator[tuple[str, str]]:
        for name, field in self.rules.metadata.items():
            if field.select and (element := self.document.select_one(field.select)):
                text = element.attr(field.attribute) if field.attribute else plain(element)
                if value := field.extract((text or "").strip()):
                    yield name, value

    def _silence_scripts(self) -> None:
        """In place: a change to the tree would cost the document its index of tags."""
        for selector in ('script:not([type^="math/"])', "style"):
            for unseen in self.document.select(selector):
                for text in unseen:
                    if type(text) is Text:
                        text.data = ""

    def _skips(self) -> Iterator[tuple[str, Skip]]:
        """The skip rules that the page's elements do not rule out."""
        for name, skip in self.rules.skip.items():
            if self.document.select_one(skip.select) if skip.select else skip.model_fields_set:
                yield name, skip


def _skip_reason(skips: Iterable[tuple[str, Skip]], path: str) -> str | None:
    for name, skip in skips:
        if not skip.path or matches_globs(skip.path, path):
            return f"the rules skip it: {name}"
    return None


def _title(blocks: Sequence[Block], head_title: str) -> str | None:
    """The page's own heading if it has one: `<title>` mostly carries the site's name too."""
    if top := next((block for block in blocks if block.level == 1), None):
        return heading_text(top.text)
    first = next((heading_text(block.text) for block in blocks if block.type == "heading"), None)
    return first if first and first in head_title else head_title or None
