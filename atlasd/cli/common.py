"""What the commands share: options, exit codes, and safe output."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

if TYPE_CHECKING:
    from atlasd.config import Config
    from atlasd.rules import Rules
    from atlasd.store.database import Store

FAILED, BAD_USAGE = 1, 2

ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config",
        "-c",
        metavar="FILE",
        help="By default $ATLASD_CONFIG, then ./config.yaml, then /etc/atlasd/config.yaml.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
RulesOption = Annotated[str | None, typer.Option(help="A rule file, or a bundled name.")]
SourceOption = Annotated[str | None, typer.Option(help="Only this source.")]

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """Text that a terminal shows rather than obeys."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def complain(message: object) -> None:
    print(harmless(str(message)), file=sys.stderr)


def fail(message: object, code: int = FAILED) -> NoReturn:
    complain(message)
    raise typer.Exit(code)


def emit(lines: Iterable[str], end: str = "\n") -> None:
    """Results go out as UTF-8, whatever the locale."""
    out, terminal = sys.stdout.buffer, sys.stdout.isatty()
    try:
        for line in lines:
            out.write(((harmless(line) if terminal else line) + end).encode(errors="replace"))
        out.flush()
    except BrokenPipeError:  # `| head` has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit from None


def emit_json(values: Iterable[Any]) -> None:
    emit(map(json.JSONEncoder(ensure_ascii=False).encode, values))


def table(rows: Sequence[Sequence[object]]) -> Iterator[str]:
    cells = [[harmless(str(cell)).replace("\n", "\\n") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()


def check_choice(what: str, given: str | None, known: Iterable[str]) -> None:
    from atlasd.rules.yamlfile import did_you_mean

    names = [str(name) for name in known]
    if given is not None and given not in names:
        fail(f"unknown {what} {given!r}; {did_you_mean(given, names)}", BAD_USAGE)


@contextmanager
def config_errors() -> Iterator[None]:
    from atlasd.rules import ConfigError

    try:
        yield
    except ConfigError as error:
        fail(error, BAD_USAGE)


@contextmanager
def store_errors() -> Iterator[None]:
    from atlasd.store.database import StoreError

    try:
        yield
    except StoreError as error:
        fail(error)


def rules_named(name: str | None) -> "Rules":
    from atlasd.rules import load_rules

    with config_errors():
        return load_rules(name)


def settings(path: Path | None) -> "Config":
    """The config without its rules, which may be broken."""
    from atlasd.config import load_reader_config

    with config_errors():
        return load_reader_config(path)


@contextmanager
def existing_store(config: "Config") -> Iterator["Store"]:
    from atlasd.store.database import open_reader

    with store_errors(), open_reader(config) as store:
        yield store


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function of the items done and left. It shows only on long work in a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, left: None
        return
    from atlasd.cli.progress import Bar

    bar = Bar(label)
    try:
        yield bar.show
    finally:
        bar.show(0, 0)
