"""Tries proposals on the sample, and keeps those that help and harm no page."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from atlasd.authoring.site import LocalSite
from atlasd.authoring.suggest.container import containers
from atlasd.authoring.suggest.furniture import furniture
from atlasd.authoring.suggest.mismatch import mismatches
from atlasd.authoring.suggest.proposals import Proposal, Step
from atlasd.authoring.suggest.sample import Marked
from atlasd.authoring.suggest.writing import with_proposals
from atlasd.failure import ParseError
from atlasd.quality.fidelity import Reading, compare
from atlasd.rules import Rules
from atlasd.visible import spans

MAX_CONTAINERS = 3  # tried against references
CHANCE_WORDS = 2.5  # of junk, that may happen to match words that the output lacks
MAX_IDLE_PAGES = 10  # a rule that changes none of this many pages that it matches does nothing


class Output(NamedTuple):
    text: str
    reading: Reading
    scores: tuple[float, ...]  # words and structure; none without a reference
    matched: float = 0  # words of the reference that it has

    def is_below(self, other: "Output") -> bool:
        return any(mine < theirs for mine, theirs in zip(self.scores, other.scores, strict=True))


@dataclass(frozen=True)
class Attempt:
    proposals: tuple[Proposal, ...]
    outputs: Mapping[Marked, Output]

    @property
    def fidelity(self) -> float:
        return fmean([output.scores[0] for output in self.outputs.values() if output.scores] or [1])

    @property
    def template_chars(self) -> int:
        return sum(page.template_in(output.reading) for page, output in self.outputs.items())


def output_of(
    site: LocalSite, path: str, rules: Rules, reference: Reading | None, known: Output | None = None
) -> Output:
    try:
        text = site.parse(path, rules)[0].text
    except ParseError:
        text = ""
    if known and known.text == text:
        return known
    reading = Reading(spans(text))
    if reference is None:
        return Output(text, reading, ())
    words, structure, _ = compare(reading, reference)
    matched = words * (len(reading.words) + len(reference.words)) / 2
    return Output(text, reading, (words, structure), matched)


def search(site: LocalSite, pages: Sequence[Marked], has_theme: bool) -> tuple[Proposal, ...]:
    start = Attempt((), _outputs(site, site.rules, pages, {}))
    found = containers(pages)[:MAX_CONTAINERS]
    if not any(page.page.reference for page in pages):
        # A theme's own container has been checked on more pages than this site has.
        attempt = _improved(site, start, None if has_theme or not found else found[0])
        if attempt.template_chars > start.template_chars:  # `main` turns the content finder off
            attempt = _improved(site, start, None)
        return attempt.proposals
    best: Attempt | None = None
    for main in [None, *found] if has_theme else [*found, None]:
        attempt = _improved(site, start, main)
        lowers = any(attempt.outputs[page].is_below(start.outputs[page]) for page in pages)
        if not lowers and (best is None or attempt.fidelity > best.fidelity):
            best = attempt
        if best and best.fidelity == 1:
            break
    return (best or start).proposals


def _improved(site: LocalSite, start: Attempt, main: Proposal | None) -> Attempt:
    pages = list(start.outputs)
    attempt = start
    if main:
        rules = with_proposals(site.rules, [main])
        attempt = Attempt((main,), _outputs(site, rules, pages, start.outputs))
    shown = {page: page.shown_in(output.reading) for page, output in attempt.outputs.items()}
    for step in furniture(pages, shown, main.selector if main else None):
        attempt = _tried(site, attempt, step) or attempt
    for step in mismatches({page: output.reading for page, output in attempt.outputs.items()}):
        attempt = _tried(site, attempt, step) or attempt
    return attempt


def _tried(site: LocalSite, attempt: Attempt, step: Step) -> Attempt | None:
    """The attempt with this step, if it changes something for the better and lowers no page."""
    rules = with_proposals(site.rules, [*attempt.proposals, *step])
    matched = [page for page in attempt.outputs if page.survey.select(step[0].selector)]
    matched.sort(key=lambda page: attempt.outputs[page].scores)  # those with most to gain first
    outputs = dict(attempt.outputs)
    helps = False
    for count, page in enumerate(matched):
        if count >= MAX_IDLE_PAGES and not helps:
            return None
        old = outputs[page]
        new = outputs[page] = output_of(site, page.page.path, rules, page.page.reference, old)
        # A score may rise although real text goes, if more junk goes with it.
        if new.is_below(old) or new.matched < old.matched - CHANCE_WORDS:
            return None
        helps = helps or (old.is_below(new) if new.scores else new is not old)
    return Attempt((*attempt.proposals, *step), outputs) if helps else None


def _outputs(
    site: LocalSite, rules: Rules, pages: Iterable[Marked], known: Mapping[Marked, Output]
) -> dict[Marked, Output]:
    return {p: output_of(site, p.page.path, rules, p.page.reference, known.get(p)) for p in pages}
