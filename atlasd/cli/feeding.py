"""The commands that hand documents to other programs. They work with the daemon up or down."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from atlasd.cli.common import (
    BAD_USAGE,
    FAILED,
    ConfigOption,
    complain,
    emit,
    emit_json,
    existing_store,
    fail,
    settings,
)
from atlasd.document import CHUNK_CHARS, Document

if TYPE_CHECKING:
    from atlasd.config import Config

FOLLOW_EVERY, RETRY_EVERY = 0.05, 1.0  # seconds


def export(
    config: ConfigOption = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep a tree of Markdown files with front matter here."),
    ] = None,
    chunks: Annotated[bool, typer.Option("--chunks", help="Print a chunk a line.")] = False,
    max_chars: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help=f"Print chunks of this size, not {CHUNK_CHARS}."),
    ] = None,
) -> None:
    """Print the served documents or their chunks as JSON Lines, or write them as Markdown."""
    from atlasd.store import served

    if out and (chunks or max_chars):
        fail("chunks go to stdout; leave out --out", BAD_USAGE)
    if out:
        _export_tree(settings(config), out)
        return
    with existing_store(settings(config)) as store:
        if chunks or max_chars:
            documents = (Document.from_dict(json.loads(each)) for each in served.served(store))
            size = max_chars or CHUNK_CHARS
            emit_json(chunk._asdict() for each in documents for chunk in each.chunks(size))
        else:
            emit(served.served(store))


def changes(
    config: ConfigOption = None,
    after: Annotated[int, typer.Option(min=0, metavar="SEQ", help="0 is the start.")] = 0,
    follow: Annotated[bool, typer.Option("--follow", help="Wait for more.")] = False,
) -> None:
    """Print the change feed as JSON Lines."""
    from atlasd.store import served
    from atlasd.store.database import StoreAway

    def lines() -> Iterator[str]:
        nonlocal after
        for entry in served.changes(store, after):
            after = entry.seq
            yield entry.to_json()

    with existing_store(settings(config)) as store:
        emit(lines())
        away = False
        while follow:
            time.sleep(RETRY_EVERY if away else FOLLOW_EVERY)
            try:
                store.check_not_replaced()
                emit(lines())
                away = False
            except StoreAway as error:
                emit([])  # what was read before it went
                if not away:
                    complain(f"{error}; waiting for it")
                away = True


def _export_tree(config: "Config", out: Path) -> None:
    from atlasd.tree import write_tree

    sources = config.sources
    for source in sources:
        watched = source.path.resolve()
        for written in (out.resolve() / each.name for each in sources):
            if written.is_relative_to(watched) or watched.is_relative_to(written):
                cause = f"{written} overlaps the source {source.name}, which would read the export"
                fail(f"{cause}; choose another folder", BAD_USAGE)
    with existing_store(config) as store:
        try:
            counts = write_tree(store, out, complain)
        except OSError as error:
            fail(f"cannot export to {out}: {error.strerror}")
    emit([", ".join(f"{count:,} {name}" for name, count in counts.items())])
    raise typer.Exit(FAILED if counts["failed"] else 0)
