"""`atlasd parse`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from atlasd.cli.common import (
    BAD_USAGE,
    FAILED,
    JsonOption,
    RulesOption,
    complain,
    emit,
    fail,
    progress_bar,
    rules_named,
)

if TYPE_CHECKING:
    from atlasd.corpus import LocalFile
    from atlasd.rules import Rules


def parse(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files and folders.")],
    rules: RulesOption = None,
    as_json: JsonOption = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a file for each, adding .md or .json.")
    ] = None,
) -> None:
    """Parse files without a store, and print their Markdown or a Document a line."""
    from atlasd.bulk import Rendering, render_all
    from atlasd.failure import ParseError

    rendering = Rendering(rules_named(rules), as_json)
    files = _list(paths, out, rendering.rules)
    named = {str(path) for path in paths}
    failed = False
    with progress_bar("Parsing") as progress:
        for done, (file, result) in enumerate(render_all(files, rendering), 1):
            if isinstance(result, ParseError):
                # In a folder, a file that holds no document is no mistake of the user's.
                is_failure = not result.reason.is_skip or str(file) in named
                failed |= is_failure
                complain(f"{file}: {'' if is_failure else 'skipped: '}{result}")
            elif out is None:
                emit([result], end="" if as_json or done == len(files) else "\n")
            else:
                _write(out / f"{file.path}.{'json' if as_json else 'md'}", result)
            progress(done, len(files) - done)
    raise typer.Exit(FAILED if failed else 0)


def _list(paths: list[Path], out: Path | None, rules: "Rules") -> list["LocalFile"]:
    from atlasd.corpus import list_files
    from atlasd.watch.selection import select

    files: dict[str, LocalFile] = {}
    selection = select(rules=rules)
    for path in paths:
        try:
            found = list(list_files(path, selection.without(path, out) if out else selection))
        except OSError as error:
            fail(f"{error.filename}: {error.strerror}", BAD_USAGE)
        for file in found:
            other = files.setdefault(file.path if out else str(file), file)
            if str(other) != str(file):
                fail(f"{other} and {file} would be written to the same file", BAD_USAGE)
    return list(files.values())


def _write(target: Path, text: str) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(text.encode())
    except OSError as error:
        fail(f"cannot write {target}: {error.strerror}")
