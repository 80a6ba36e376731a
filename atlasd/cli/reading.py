"""The commands that read the store. They work with the daemon up or down."""

import json
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from atlasd.cli.common import (
    ConfigOption,
    JsonOption,
    SourceOption,
    check_choice,
    complain,
    emit,
    emit_json,
    existing_store,
    fail,
    harmless,
    settings,
    table,
)
from atlasd.flags import Flag, State

if TYPE_CHECKING:
    from atlasd.store.reports import Figures, FileReport


def files(
    config: ConfigOption = None,
    source: SourceOption = None,
    state: Annotated[str | None, typer.Option(help="Only files in this state.")] = None,
    flag: Annotated[str | None, typer.Option(help="Only files with this flag.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List every file with its state, the reason for it, and its flags."""
    from atlasd.store import reports
    from atlasd.store.files import all_sources

    check_choice("state", state, State)
    check_choice("flag", flag, Flag)
    with existing_store(settings(config)) as store:
        with store.reading() as db:
            check_choice("source", source, all_sources(db))
        found = reports.list_files(store, source=source, state=state, flag=flag)
        if as_json:
            emit_json(report._asdict() for report in found)
        else:
            emit(line for report in found for line in _file_lines(report))


def show(
    id_: Annotated[str, typer.Argument(metavar="ID", help="source/path, as `files` lists it.")],
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print one document, also a duplicate. Its state and flags go to stderr."""
    from atlasd.disk import valid_unicode
    from atlasd.store import reports, served

    id_ = valid_unicode(id_)
    with existing_store(settings(config)) as store:
        with store.reading() as db:
            document = served.document(db, id_)
            similar = [] if document else served.similar_ids(db, id_)
        report = next(reports.list_files(store, file_id=id_), None)
    if report and not as_json:
        complain("\n".join(_file_lines(report)))
    if document is None:
        cause = f"{report.state}: {report.reason}" if report and report.reason else "no such id"
        fail(f"no document {id_} ({cause})" + "".join(f"\n  try {name}" for name in similar))
    if as_json:
        emit([document])
    else:
        emit([json.loads(document)["text"]], end="")


def status(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Show each source's health, and what needs attention."""
    from atlasd.store import facts, listing, reports, served

    with existing_store(settings(config)) as store:
        with store.reading() as db:
            figures, seq = reports.figures(db), served.end(db)
            sources = listing.sources(db) if as_json else []
            recorded = facts.get(db, facts.TROUBLES)
        running = store.has_writer()
    troubles = json.loads(recorded) if running and recorded else []
    if as_json:
        emit_json([{"running": running, "seq": seq, "troubles": troubles, "sources": sources}])
        return
    header = ("source", *State, "pending", "fidelity", "lowest", "swept")
    emit([f"atlasd is {'running' if running else 'not running'}; the feed ends at {seq}.", ""])
    emit(table([header, *map(_source_row, figures)]))
    if attention := troubles + [line for each in figures for line in _attention(each)]:
        emit(["", "Needs attention:", *(f"  {harmless(line)}" for line in attention)])


def _file_lines(report: "FileReport") -> Iterator[str]:
    held = "  (gone; its deletion is held)" if report.held else ""
    reason = f"  ({report.reason})" if report.reason else ""
    yield harmless(f"{report.state:<10} {report.id}{reason}{held}").replace("\n", "\\n")
    for flag, evidence in report.evidence.items():
        yield harmless(f"{'':<10}   {flag}: {evidence}")


def _source_row(figures: "Figures") -> tuple[object, ...]:
    source = figures.source
    scores = (
        "-" if s is None else f"{s:.4f}" for s in (figures.fidelity_mean, figures.fidelity_min)
    )
    swept = source.swept_at and time.strftime("%Y-%m-%d %H:%M", time.localtime(source.swept_at))
    counts = (figures.files[state] for state in State)
    return source.name, *counts, source.pending, *scores, swept or "never"


def _attention(figures: "Figures") -> Iterator[str]:
    source = figures.source
    listing = f"atlasd files --source {source.name}"
    if source.down:
        advice = " -> atlasd check" if source.configured else ""
        yield f"{source.name} is down: {source.down}{advice}"
    if source.warning:
        yield f"{source.name}: {source.warning}"
    if source.held:
        yield f"{source.name}: {source.held} deletions are held -> atlasd deletions"
    for state in (State.FAILED, State.STALE, State.NEEDS_OCR):
        if count := figures.files[state]:
            yield f"{source.name}: {count} {state} -> {listing} --state {state}"
    for flag, count in figures.flags.most_common():
        yield f"{source.name}: {count} flagged {flag} -> {listing} --flag {flag}"
