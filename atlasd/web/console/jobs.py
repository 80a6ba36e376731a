"""What a worker does for the console. All that it gives back is redacted."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from atlasd.authoring import site as sites
from atlasd.authoring.diff import PageDiff, diff_page
from atlasd.authoring.excerpts import Excerpts
from atlasd.authoring.suggest.mismatch import mismatches
from atlasd.authoring.suggest.sample import Page, mark
from atlasd.authoring.suggest.search import CHANCE_WORDS, output_of
from atlasd.authoring.suggest.writing import with_proposals
from atlasd.disk import FileChanged
from atlasd.document import Document
from atlasd.failure import ParseError, Reason
from atlasd.parsers import html
from atlasd.parsers.html.survey import Survey
from atlasd.quality.fidelity import Change, Reading, read, word_diff
from atlasd.redact import redact_text
from atlasd.rules import Rules
from atlasd.visible import words
from atlasd.watch.references import reference_key
from atlasd.workers.jobs import Reference, Site

MAX_PIECES = 20  # shown for one rule
MAX_PIECE_CHARS = 400
MAX_TRIALS = 6  # of rules that might mend the page; each has it parsed again
TELLING_WORDS = 4  # in a row, by which removed text is known to be missed


class Twin(NamedTuple):
    reference: Reference
    rules: Sequence[Rules]  # of the sources that hold it: what they hide stays hidden


class DiffJob(NamedTuple):
    document: str  # as stored
    twin: Twin


class RulesJob(NamedTuple):
    path: str
    earlier: Rules | None  # the source's rules before the last save
    twin: Twin | None


class Piece(NamedTuple):
    element: str
    text: str | None
    missed: bool  # the reference has it, and the document does not


class Effect(NamedTuple):
    """All that one rule removed, or spared."""

    rule: str
    file: str | None
    elements: int
    pieces: Sequence[Piece]


class Remedy(NamedTuple):
    key: str
    selector: str
    text: str | None  # of its first match
    fidelity: float  # with this remedy and those before it


class Trial(NamedTuple):
    """One page under today's rules."""

    theme: str | None
    theme_reason: str
    main: str | None
    main_file: str | None
    main_element: str
    removed: Sequence[Effect]
    spared: Sequence[Effect]
    change: PageDiff
    document: Document | None
    diff: Sequence[Change] | None  # None without a reference
    remedies: Sequence[Remedy]


def diff_stored(site: Site, job: DiffJob, slow_step: Callable[[], None]) -> list[Change]:
    document = Document.from_dict(json.loads(job.document))
    return _diff(document, _read_twin(job.twin, site.rules), [site.rules, *job.twin.rules])


def try_rules(source: Site, job: RulesJob, slow_step: Callable[[], None]) -> Trial:
    path, rules = job.path, source.rules
    site, twin = sites.LocalSite(source.source, source.folder, [path], rules), None
    if job.twin:
        with suppress(ParseError):  # the page is then shown as one without a reference
            twin, (folder, name, _) = _read_twin(job.twin, rules), job.twin.reference
            known = {reference_key(path): sites.ReferenceFile(Path(folder.root, name), rules)}
            site = replace(site, references=known)
    file = site.read(path)
    parsed = diff = None
    try:
        parsed = site.parse(path)[0]
    except ParseError as error:
        if error.reason is Reason.WITHHELD:
            raise
    if parsed and twin and job.twin:
        diff = _diff(parsed, twin, [rules, *job.twin.rules])
    told, excerpts = html.explain(file, rules), Excerpts(file, rules)
    differs = twin and (diff is None or any(change.kind != "same" for change in diff))
    return Trial(
        theme=told.theme,
        theme_reason=told.theme_reason,
        main=told.main,
        main_file=told.main_layer,
        main_element=redact_text(told.main_element, rules.redact),
        removed=_effects(told.removals, excerpts, diff or (), rules),
        spared=_effects(told.kept, excerpts, (), rules),
        change=diff_page(replace(site, rules=job.earlier or rules), path, rules),
        document=parsed and sites.redacted(parsed, rules),
        diff=diff,
        remedies=list(_remedies(site, path, read(twin), excerpts)) if twin and differs else [],
    )


def _read_twin(twin: Twin, rules: Rules) -> Document:
    """Not yet redacted. Read through its folder, which refuses what the daemon's workers do."""
    folder, path, _ = twin.reference
    with suppress(FileChanged):
        return sites.LocalSite("", folder, [path], rules).parse(path)[0]
    raise ParseError(Reason.UNREADABLE, "the reference changed while it was read")


def _diff(document: Document, twin: Document, all_rules: Sequence[Rules]) -> list[Change]:
    return word_diff(sites.redacted(document, *all_rules), sites.redacted(twin, *all_rules))


def _effects(
    decisions: Sequence[html.Removal | html.Kept],
    excerpts: Excerpts,
    diff: Sequence[Change],
    rules: Rules,
) -> list[Effect]:
    lost = {phrase for change in diff if change.kind == "lost" for phrase in _phrases(change.words)}
    by_rule: dict[tuple[str, str | None], list[html.Removal | html.Kept]] = {}
    for decision in decisions:
        by_rule.setdefault((decision.rule, decision.layer), []).append(decision)
    effects = []
    for origin, own in by_rule.items():
        pieces = []
        for decision in own[:MAX_PIECES]:
            text = excerpts.of(decision.text) if words(decision.text) else decision.text[:1]  # a ¶
            missed = bool(lost and text and not lost.isdisjoint(_phrases(words(text))))
            pieces.append(Piece(redact_text(decision.element, rules.redact), _cut(text), missed))
        effects.append(Effect(*origin, len(own), pieces))
    return sorted(effects, key=lambda effect: not any(piece.missed for piece in effect.pieces))


def _phrases(run: Sequence[str]) -> Iterator[tuple[str, ...]]:
    starts = range(max(len(run) - TELLING_WORDS, 0) + 1)
    return (tuple(run[start : start + TELLING_WORDS]) for start in starts)


def _remedies(
    site: sites.LocalSite, path: str, wanted: Reading, excerpts: Excerpts
) -> Iterator[Remedy]:
    """Rules that bring this one page nearer to its reference, each tried on it."""
    rules, survey = site.rules, Survey(site.read(path), site.rules.encoding)
    best = output_of(site, path, rules, wanted)
    (page,) = mark([Page(path, survey, best.reading, wanted)])
    for step in mismatches({page: best.reading})[:MAX_TRIALS]:
        key, selector, *_ = step[0]
        if best.scores[0] == 1 or redact_text(selector, rules.redact) != selector:
            continue
        tried = with_proposals(rules, step)
        output = output_of(site, path, tried, wanted, best)
        if output.scores[0] > best.scores[0] and output.matched >= best.matched - CHANCE_WORDS:
            rules, best = tried, output
            example = next((node.text for node in survey.select(selector) if node.text), "")
            yield Remedy(key, selector, _cut(excerpts.of(example)), output.scores[0])


def _cut(text: str | None) -> str | None:
    return text if not text or len(text) <= MAX_PIECE_CHARS else text[:MAX_PIECE_CHARS] + " …"
