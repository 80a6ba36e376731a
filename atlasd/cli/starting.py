"""The commands for setting up: `init` and `check`."""

import os
import shlex
from importlib import resources
from pathlib import Path
from typing import Annotated

import typer

from atlasd.cli.common import BAD_USAGE, ConfigOption, complain, config_errors, emit, fail

_STARTERS = ("config.yaml", "docs.rules.yaml")


def init(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A folder for them, apart from your documents.")
    ] = Path(),
) -> None:
    """Write a starting config and rule file."""
    if taken := [str(folder / name) for name in _STARTERS if os.path.lexists(folder / name)]:
        fail(f"{', '.join(taken)} already exists; nothing was written", BAD_USAGE)
    try:
        (folder / "docs").mkdir(parents=True, exist_ok=True)
        for name in _STARTERS:
            (folder / name).write_bytes(
                (resources.files(__package__) / "starters" / name).read_bytes()
            )
    except OSError as error:
        fail(f"cannot write to {folder}: {error.strerror}")
    emit(
        [
            f"Wrote {' and '.join(str(folder / name) for name in _STARTERS)}.",
            f"Put documents in {folder / 'docs'} or name your own folder in the config, then:",
            f"  atlasd run -c {shlex.quote(str(folder / 'config.yaml'))}",
        ]
    )


def check(config: ConfigOption = None) -> None:
    """Validate the config and all rule files."""
    from atlasd.config import find_config, load_setup

    with config_errors():
        path = find_config(config)
        setup = load_setup(path)
    if setup.config.database_url is not None:
        from atlasd.store.database import StoreError, store_of

        try:
            store_of(setup.config, "ro")  # without connecting: the daemon waits for its server
        except StoreError as error:
            fail(error, BAD_USAGE)
    # A share that is not mounted yet must not keep the service from starting.
    for source in setup.config.sources:
        references = setup.rules[source.name].fidelity.references
        for what, folder in (("path", source.path), ("fidelity.references", references)):
            if folder and (obstacle := _obstacle(folder)):
                problem = f"{what} {folder} is not a readable folder: {obstacle}"
                complain(f"warning: source {source.name}: {problem}")
    count = len(setup.config.sources)
    emit([f"{path}: ok, {count} source{'' if count == 1 else 's'}"])


def _obstacle(folder: Path) -> str | None:
    """The first thing in the way. Often that is a folder further up, such as someone's home."""
    for step in (*reversed(folder.parents), folder):
        if not os.path.isdir(step):
            return f"{step} is no folder" if os.path.exists(step) else f"{step} does not exist"
        if not os.access(step, os.X_OK):
            return f"this user may not enter {step}"
    return None if os.access(folder, os.R_OK) else "this user may not list it"
