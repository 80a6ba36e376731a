"""The commands with which an operator decides: `accept` and `deletions`."""

import time
from typing import TYPE_CHECKING, Annotated, Any

import typer

from atlasd.cli.common import (
    BAD_USAGE,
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
    store_errors,
)
from atlasd.flags import Flag

if TYPE_CHECKING:
    from atlasd.config import Config

PATIENCE = 10.0  # seconds to wait for the daemon to carry out a request

deletions = typer.Typer(rich_markup_mode=None)


def accept(
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="Documents, folders, sources or patterns."),
    ] = None,
    config: ConfigOption = None,
    source: SourceOption = None,
    flag: Annotated[list[str] | None, typer.Option(help="Only this flag.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every flag of every source.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Accept the present state of flagged documents as the good one."""
    from atlasd.disk import valid_unicode
    from atlasd.store.files import all_sources
    from atlasd.sync.requests import ACCEPT, Acceptance, acceptable

    if not (ids or source or flag or everything):
        fail("say what to accept: ids, --source, --flag or --all", BAD_USAGE)
    for name in flag or ():
        check_choice("flag", name, Flag)
    wanted = Acceptance([source] if source else [], [*map(valid_unicode, ids or ())], flag or [])
    given = settings(config)
    with existing_store(given) as store, store.reading() as db:
        check_choice("source", source, all_sources(db))
        flagged, waiting = acceptable(db, wanted)
    accepted = sorted({*flagged, *(row.id for row in waiting)})
    if accepted:
        _request(given, ACCEPT, wanted._asdict())
    elif ids:
        fail("nothing with these ids is flagged; `atlasd files` lists the flags")
    if as_json:
        emit_json([{"accepted": accepted}])
    else:
        emit([f"{len(accepted)} accepted"])


@deletions.callback(invoke_without_command=True)
def list_deletions(
    context: typer.Context,
    config: ConfigOption = None,
    source: SourceOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the deletions that are held, or confirm them."""
    context.obj = config, source
    if context.invoked_subcommand is None:
        held = _held(settings(config), source)
        if as_json:
            emit_json({"id": file_id, "source": file_id.partition("/")[0]} for file_id in held)
        else:
            emit(map(harmless, held))
            advice = "; `atlasd deletions confirm` deletes their documents" if held else ""
            complain(f"{len(held)} files are gone and held{advice}")


@deletions.command()
def confirm(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="[SOURCE]")] = None,
    config: ConfigOption = None,
    source: SourceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Delete the documents whose deletion is held, in one source or in all."""
    from atlasd.sync.requests import CONFIRM_DELETIONS

    given = settings(config or context.obj[0])
    held = _held(given, name or source or context.obj[1])
    if sources := sorted({file_id.partition("/")[0] for file_id in held}):
        _request(given, CONFIRM_DELETIONS, {"sources": sources})
    if as_json:
        emit_json([{"deleted": len(held)}])
    else:
        emit([f"{len(held)} deleted"])


def _held(config: "Config", source: str | None) -> list[str]:
    from atlasd.store.files import all_sources
    from atlasd.sync.requests import held_files

    with existing_store(config) as store, store.reading() as db:
        sources = all_sources(db)
        check_choice("source", source, sources)
        chosen = [row for row in sources.values() if source in (None, row.name)]
        return sorted(file.id for row in chosen for file in held_files(db, row))


def _request(config: "Config", action: str, arguments: dict[str, Any]) -> None:
    """Leaves a request for the store's writer, and becomes the writer if there is none."""
    from atlasd.store import requests
    from atlasd.store.database import StoreBusy, open_reader, open_writer
    from atlasd.sync.chores import Purger
    from atlasd.sync.requests import carry_out

    with store_errors(), open_reader(config, "rw") as store:
        with store.writing() as db:
            number = requests.leave(db, action, arguments)
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            with store.reading() as db:
                if number not in [request.number for request in requests.waiting(db)]:
                    return
            try:
                with open_writer(config) as writer:
                    with writer.writing() as db:
                        carry_out(db, writer)
                    Purger(writer).run_before_exit()
            except StoreBusy:
                time.sleep(0.1)
    complain("the daemon is busy; it will carry out the request shortly")
