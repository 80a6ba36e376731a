"""The list of commands."""

from typing import Annotated

import typer

from atlasd.cli import (
    console,
    deciding,
    feeding,
    fidelity,
    parsing,
    reading,
    rules,
    running,
    starting,
    store,
)

app = typer.Typer(
    help="Keeps a store of clean, redacted documents equal to your folders.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # its tracebacks can show variables, and so documents
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"atlasd {version('atlasd')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


for _command in (
    *(starting.init, starting.check, running.run, running.sync, parsing.parse),
    *(reading.status, reading.files, reading.show, feeding.export, feeding.changes),
    *(deciding.accept, console.console),
):
    app.command()(_command)
app.add_typer(deciding.deletions, name="deletions")
app.add_typer(store.app, name="store")
app.add_typer(rules.app, name="rules")
app.add_typer(fidelity.app, name="fidelity")
