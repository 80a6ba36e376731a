"""The commands that look after the store as a whole."""

import os
from pathlib import Path
from typing import Annotated

import typer

from atlasd.cli.common import (
    BAD_USAGE,
    ConfigOption,
    complain,
    emit,
    existing_store,
    fail,
    progress_bar,
    settings,
    store_errors,
)

app = typer.Typer(
    help="Back up the store, or move it to PostgreSQL.", no_args_is_help=True, rich_markup_mode=None
)


@app.command()
def copy(config: ConfigOption = None) -> None:
    """Copy the SQLite store in state_dir to database_url, with its cursors and history."""
    from atlasd.store.copying import copy_to_postgres
    from atlasd.store.sqlite import FILE_NAME

    given = settings(config)
    if given.database_url is None:
        fail("set database_url to the PostgreSQL database to copy to", BAD_USAGE)
    with store_errors(), progress_bar("Copying") as progress:
        count = copy_to_postgres(given, progress)
    emit([f"{count:,} documents copied"])
    complain(f"Nothing purges {given.state_dir / FILE_NAME}* from now on; delete it when you can.")


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE")], config: ConfigOption = None
) -> None:
    """Copy the SQLite store to a new file, also while the daemon runs."""
    from atlasd.store.copying import back_up

    given = settings(config)
    if given.database_url is not None:
        fail("the store is in PostgreSQL; back it up with `pg_dump --schema atlasd`", BAD_USAGE)
    if os.path.lexists(file):
        fail(f"{file} already exists; name a new file", BAD_USAGE)
    with store_errors():
        try:
            back_up(given.state_dir, file)
        except OSError as error:
            fail(f"cannot write {file}: {error.strerror}")
    complain(f"Wrote {file}.")


@app.command()
def reset_cursors(config: ConfigOption = None) -> None:
    """Make every follower start again from 0, as they must after a restore."""
    from atlasd.store import views
    from atlasd.store.database import open_writer

    given = settings(config)
    with existing_store(given), open_writer(given) as store, store.writing() as db:
        views.renumber(db)
    complain("Every cursor that was handed out is refused from now on.")
