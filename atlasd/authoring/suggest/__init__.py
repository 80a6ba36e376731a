"""Learns a rule file from a site's own pages.

sample tells each page's own text from the template's; container, furniture, mismatch and metadata
propose rules; search keeps those that help when the parser really runs them.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean

from atlasd.authoring.excerpts import Excerpts
from atlasd.authoring.site import LocalSite
from atlasd.authoring.suggest import writing
from atlasd.authoring.suggest.metadata import fields
from atlasd.authoring.suggest.proposals import Proposal
from atlasd.authoring.suggest.sample import Page, mark
from atlasd.authoring.suggest.search import output_of, search
from atlasd.failure import ParseError
from atlasd.parsers.html.survey import Survey
from atlasd.quality.fidelity import Reading
from atlasd.rules import Rules, bundled_names, with_theme
from atlasd.rules.loading import DEFAULT, laid_over
from atlasd.sampling import spread

MAX_PAGES = 120
MAX_SAMPLE_BYTES = 12_000_000
MAX_PAGE_BYTES = 2_000_000  # a larger page is the whole site on one page, or a listing
MAX_ROUNDS = 3  # of adding to the sample the pages that the rules would lower
MAX_ADDED_PAGES = 20


@dataclass(frozen=True)
class Suggestion:
    text: str  # the rule file
    fidelity: float | None  # the mean, under it, of all pages that have a reference


class NothingToLearn(Exception):
    """A sentence for the operator."""


def suggest(
    site: LocalSite, detect_theme: bool = True, progress: Callable[[str], None] = lambda step: None
) -> Suggestion:
    """Rules to lay over the site's own. No page that has a reference scores lower with them."""
    base = site.rules
    if not detect_theme:
        site = replace(site, rules=laid_over(base, {"detect_theme": False}))
    paths = [path for path in site.paths if site.format_of(path) == "html"]
    progress(f"reading {min(len(paths), MAX_PAGES):,} of {len(paths):,} pages")
    pages, themes = _sample(site, paths)
    if not pages:
        raise NothingToLearn(f"{site.folder.root} holds no HTML page with content")
    theme = themes.pop() if len(themes) == 1 and not base.theme else None
    proposals, scores = _learn(site, paths, pages, bool(theme or base.theme), progress)
    before, after = map(fmean, zip(*scores, strict=True)) if scores else (None, None)
    rules = with_theme(base, theme) if theme else base
    taken = {*rules.metadata, *(["url"] if rules.url else [])}
    new_fields = [f for f in fields([p.survey for p in pages]) if f.name not in taken]
    lines = [f"# Suggested from {len(pages):,} of {len(paths):,} pages. See `atlasd rules diff`."]
    if scores:
        lines.append(
            f"# Fidelity of {len(scores):,} pages: {before:.4f} before, {after:.4f} after."
        )
    lines += _inheritance(base, theme, detect_theme)
    if not (rules.main or any(proposal.key == "main" for proposal in proposals)):
        lines.append("# No one element holds these pages' content, so the content finder stays on.")
    quote = _quoter(site, pages)
    lines += writing.rule_lines(proposals, quote)
    lines += writing.metadata_lines(new_fields, rules, quote)
    return Suggestion("\n".join(lines) + "\n", after)


def _quoter(site: LocalSite, pages: Sequence[Page]) -> Callable[[str], str]:
    """Gives an element's text as a redacted page has it."""

    @cache
    def excerpts(path: str) -> Excerpts:
        return Excerpts(site.read(path), site.rules)

    def quote(text: str) -> str:
        found = (excerpts(page.path).of(text) for page in pages if text)
        return next(filter(None, found), "")

    return quote


def _inheritance(base: Rules, theme: str | None, detect_theme: bool) -> Iterator[str]:
    parents = [name for name in (theme, base.layers[-1].name) if name and name != DEFAULT]
    if base.layers[-1].name not in bundled_names():
        yield "# Keep the file under `extends`, and do not save this over it: name this one in the"
        yield "# config instead, or copy the keys below into that file."
    if parents:
        comment = f"  # every page is in the theme {theme}" if theme else ""
        yield f"extends: [{', '.join(map(writing.scalar, parents))}]{comment}"
    if not detect_theme:
        yield "detect_theme: false"


def _sample(site: LocalSite, paths: Sequence[str]) -> tuple[list[Page], set[str | None]]:
    """Pages that have a reference come first. Each pass takes pages from all over the site."""
    judged = [path for path in paths if site.reference_for(path)]
    chosen = list(dict.fromkeys([*spread(judged, MAX_PAGES), *spread(paths, MAX_PAGES)]))[
        :MAX_PAGES
    ]
    pages, themes, room = [], set(), MAX_SAMPLE_BYTES
    for path in (path for offset in range(8) for path in chosen[offset::8]):
        try:
            file = site.read(path)
            if len(file.data) > min(room, MAX_PAGE_BYTES):
                continue
            themes.add(site.theme_of(path))
            pages.append(_page(site, path))
        except ParseError:
            continue
        room -= len(file.data)
    return sorted(pages, key=lambda page: page.path), themes


def _page(site: LocalSite, path: str) -> Page:
    survey = Survey(site.read(path), site.rules.encoding)
    return Page(
        path, survey, output_of(site, path, site.rules, None).reading, _reference(site, path)
    )


def _reference(site: LocalSite, path: str) -> Reading | None:
    try:
        return site.wanted_for(path, site.parse(path)[0].key) if site.references else None
    except ParseError:
        return None


def _learn(
    site: LocalSite,
    paths: Sequence[str],
    pages: list[Page],
    has_theme: bool,
    progress: Callable[[str], None],
) -> tuple[Sequence[Proposal], list[tuple[float, float]]]:
    """The rules, and each referenced page's fidelity before and after them."""
    for _ in range(MAX_ROUNDS):
        progress(f"trying rules on {len(pages):,} pages")
        proposals = search(site, mark(pages), has_theme)
        if site.references:
            progress("checking every page that has a reference")
        scores, lowered = _checked(site, paths, writing.with_proposals(site.rules, proposals))
        if not lowered:
            return proposals, scores
        pages = pages + [_page(site, path) for path in spread(lowered, MAX_ADDED_PAGES)]
    return (), [(before, before) for before, _ in scores]


def _checked(
    site: LocalSite, paths: Sequence[str], rules: Rules
) -> tuple[list[tuple[float, float]], list[str]]:
    scores, lowered = [], []
    for path in paths:
        if reference := _reference(site, path):
            before = output_of(site, path, site.rules, reference)
            after = output_of(site, path, rules, reference, before)
            scores.append((before.scores[0], after.scores[0]))
            if after.is_below(before):
                lowered.append(path)
    return scores, lowered
