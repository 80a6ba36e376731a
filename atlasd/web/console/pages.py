"""What each page shows. A page gets the query of its address, and gives HTML."""

import json
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection

from atlasd.document import Document
from atlasd.failure import ParseError, Reason
from atlasd.flags import Flag, State
from atlasd.parsers.registry import parser_for
from atlasd.rules.model import FidelityRules
from atlasd.rules.values import digest
from atlasd.store import browsing, served, timeline
from atlasd.store.browsing import Filters, Item
from atlasd.store.files import all_sources
from atlasd.store.reports import Figures
from atlasd.web.console import jobs, phrases
from atlasd.web.console.chart import Chart, chart
from atlasd.web.console.layout import Refusal, render
from atlasd.web.console.rendering import abridged, part_of
from atlasd.web.console.running import Running
from atlasd.workers.child import JobFunction
from atlasd.workers.jobs import Site

Query = Mapping[str, str]

LOWEST = 3  # documents named for each source
MAX_TWINS = 20
# Not even what the rules removed from such a file may be shown.
_CLOSED = (Reason.WITHHELD, Reason.REDACTION_FAILED, Reason.NOT_A_FILE)


class Card(NamedTuple):
    figures: Figures
    minimum: float
    chart: Chart | None
    lowest: list[tuple[str, float]]

    @property
    def troubles(self) -> list[tuple[State, int]]:
        troubling = (State.FAILED, State.STALE, State.NEEDS_OCR)
        return [(state, count) for state in troubling if (count := self.figures.files[state])]

    @property
    def is_healthy(self) -> bool:
        source, flags = self.figures.source, self.figures.flags
        fall = self.chart and self.chart.fall
        return not any((source.down, source.warning, source.held, flags, self.troubles, fall))


class Subject(NamedTuple):
    """A document or a file, and how a worker would read it now."""

    item: Item
    site: Site | None  # None: its file must not be opened
    twin: jobs.Twin | None
    version: str  # differs whenever its pages may

    @property
    def is_html(self) -> bool:
        parser = parser_for(self.item.file.path, self.site.rules) if self.site else None
        return parser is not None and parser.name == "html"


def pulse(running: Running, query: Query) -> str:
    """A page loads itself again when this has changed."""
    if id_ := query.get("id"):
        with running.store.reading() as db:
            return _subject(running, db, id_).version
    engine, minute = running.engine, time.time() // 60
    troubles = engine.store_error, running.cluster_trouble
    return digest(repr((engine.commits, troubles, running.loaded.number, minute)))


def overview(running: Running, query: Query) -> str:
    version, figures, cards = pulse(running, {}), running.figures(), []
    with running.store.reading() as db:
        for each in figures:
            name = each.source.name
            minimum = _minimum(running, name)
            history = chart(timeline.points(db, name), minimum, time.time())
            cards.append(Card(each, minimum, history, browsing.lowest(db, name, LOWEST)))
    cards.sort(key=lambda card: (card.is_healthy, card.chart is None))
    files = sum(each.files.total() for each in figures)
    return _page(running, "overview", cards=cards, files=files, version=version)


def documents(running: Running, query: Query) -> str:
    filters = Filters(*(query.get(name, "") for name in Filters._fields))
    after, phrase = query.get("after", ""), _phrase(query)
    only_source = filters.source and filters == Filters(filters.source) and not phrase
    worst_first = only_source and query.get("order") == "fidelity"
    with running.store.reading() as db:
        sources = list(all_sources(db))
        _check("source", filters.source, sources)
        _check("state", filters.state, State)
        _check("flag", filters.flag, Flag)
        if phrase:
            page = browsing.search(db, filters, after, phrase.words, phrase.excerpt)
        elif worst_first:
            page = browsing.worst_first(db, filters.source, after)
        else:
            page = browsing.browse(db, filters, after)
    return _page(
        running,
        "documents",
        page=page,
        filters=filters,
        sources=sources,
        q=query["q"].strip() if phrase else "",
        after=after,
        order="fidelity" if worst_first else "",
        searched=_number(query, "searched") + page.searched,
        full=browsing.PAGE,
    )


def document(running: Running, query: Query) -> str:
    with running.store.reading() as db:
        subject = _subject(running, db, query.get("id", ""))
        stored = served.document(db, subject.item.id)
        twins = browsing.twins(db, subject.item, MAX_TWINS + 1) if stored else []
    diff = None
    if stored and subject.site and subject.twin:
        diff = _inspect(running, subject, jobs.diff_stored, jobs.DiffJob(stored, subject.twin))
    shown = Document.from_dict(json.loads(stored)) if stored else None
    return _subject_page(
        running,
        "document",
        subject,
        diff,
        document=shown,
        part=shown and part_of(shown.blocks, _number(query, "part"), _phrase(query)),
        q=query.get("q", ""),
        twins=twins[:MAX_TWINS],
        more_twins=len(twins) > MAX_TWINS,
    )


def rules(running: Running, query: Query) -> str:
    with running.store.reading() as db:
        subject = _subject(running, db, query.get("id", ""))
    file, trial = subject.item.file, None
    earlier = running.loaded.earlier.get(file.source)
    if subject.is_html:
        job = jobs.RulesJob(file.path, earlier.rules if earlier else None, subject.twin)
        trial = _inspect(running, subject, jobs.try_rules, job)
    kept = trial.document if isinstance(trial, jobs.Trial) else None
    return _subject_page(
        running,
        "rules",
        subject,
        trial,
        part=kept and part_of(kept.blocks, _number(query, "part")),
        saved_at=earlier and earlier.until,
        layers=subject.site.rules.layers[::-1] if subject.site else (),
    )


BY_NAME = {"": overview, "documents": documents, "document": document, "rules": rules}


def _page(running: Running, template: str, **values: Any) -> str:
    problems, store_error = running.loaded.problems, running.engine.store_error
    values["cluster_trouble"] = running.cluster_trouble
    return render(template, problems=problems, store_error=store_error, **values)


def _subject_page(
    running: Running, template: str, subject: Subject, result: Any, **values: Any
) -> str:
    error = result if isinstance(result, ParseError) else None
    return _page(
        running,
        template,
        subject=subject,
        item=subject.item,
        minimum=_minimum(running, subject.item.file.source),
        result=None if error else result,
        error=error,
        abridged=abridged,
        **values,
    )


def _subject(running: Running, db: Connection, id_: str) -> Subject:
    """The id is only ever looked up: the path that is opened is the one that a sweep stored."""
    found = browsing.items(db, [id_])
    if not found:
        raise Refusal(404, "No such document", "It may have been moved or deleted.")
    (item,), loaded = found, running.loaded
    file, setup = item.file, loaded.setup
    site = twin = None
    how = running.engine.how_read(file)
    if how and file.source in setup.rules and file.reason not in _CLOSED:
        (plan, reference), newest = how, setup.rules[file.source]
        site = plan.site if plan.rules is newest else replace(plan.site, rules=newest)
        if reference and file.documents <= 1:
            place = Path(reference.folder.root, reference.path)
            holders = [s.name for s in setup.config.sources if place.is_relative_to(s.path)]
            twin = jobs.Twin(reference, [setup.rules[name] for name in holders])
    version = digest(repr((item, loaded.number, bool(site), twin and twin.reference)))
    return Subject(item, site, twin, version)


def _inspect(running: Running, subject: Subject, function: JobFunction, job: object) -> Any:
    limits = running.loaded.setup.config.limits
    key = function, subject.version
    return running.inspector.result(key, limits, function, subject.site, job)


def _minimum(running: Running, source: str) -> float:
    rules = running.loaded.setup.rules.get(source)
    return (rules.fidelity if rules else FidelityRules()).min


def _check(what: str, given: str, known: Iterable[str]) -> None:
    if given and given not in (names := [str(name) for name in known]):
        raise Refusal(404, f"No such {what}", f"There are: {', '.join(names) or 'none'}.")


def _number(query: Query, name: str) -> int:
    value = query.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 12 else 0


def _phrase(query: Query) -> phrases.Phrase | None:
    text = query.get("q", "").strip()
    if len(text) > phrases.MAX_CHARS:
        raise Refusal(400, "The phrase is too long", f"Up to {phrases.MAX_CHARS} characters work.")
    return phrases.Phrase(text) if text else None
