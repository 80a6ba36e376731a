"""Parsing without a store: the Python API, and what `atlasd parse` runs."""

import errno
import os
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from atlasd.disk import FileChanged, Folder, Neighbours, printable
from atlasd.document import Document
from atlasd.failure import ParseError, Reason
from atlasd.parsers.contract import Input
from atlasd.pipeline import Origin, process
from atlasd.rules import Rules, load_rules
from atlasd.rules.records import SLACK_DAYS
from atlasd.rules.values import matches_globs
from atlasd.watch.selection import Selection, select
from atlasd.watch.sweep import Sweep
from atlasd.workers.jobs import Site, read_source

AnyPath = str | os.PathLike[str]
SOURCE = "local"  # the source of a file that is parsed outside any config


class ParseWarning(UserWarning):
    """`load_corpus` left out a file that it could not read."""


class LocalFile(NamedTuple):
    folder: Folder
    path: str  # relative to the folder
    size: int = 0
    listed_at: float | None = None

    def __str__(self) -> str:
        return printable(os.path.normpath(os.path.join(self.folder.root, self.path)))


def load_document(path: AnyPath, rules: AnyPath | Rules | None = None) -> Document:
    """One file as a redacted Document. `rules` is a rule file or a bundled name.

    Raises `ParseError`, whose `reason` says why the file yields no document.
    """
    first, *others = load_documents(path, rules)
    if others:
        raise ValueError(f"{path} holds {len(others) + 1} documents; use load_documents")
    return first


def load_documents(path: AnyPath, rules: AnyPath | Rules | None = None) -> list[Document]:
    """The documents of one file, which may hold several: tickets, say, or chat threads."""
    return parse_local(_named_file(os.fspath(path)), _as_rules(rules))


def load_corpus(
    folder: AnyPath,
    rules: AnyPath | Rules | None = None,
    on_error: Callable[[Path, ParseError], None] | None = None,
) -> list[Document]:
    """The documents of every file that a source would take, in order of path, duplicates included.

    A file that fails costs only itself: it goes to `on_error`, or else gives a `ParseWarning`.
    """
    loaded, documents = _as_rules(rules), []
    for file in list_files(folder, select(rules=loaded)):
        try:
            documents += parse_local(file, loaded)
        except ParseError as error:
            if error.reason.is_skip:
                continue
            if on_error:
                on_error(Path(file.folder.root, file.path), error)
            else:
                warnings.warn(f"{file}: {error}", ParseWarning, stacklevel=2)
    return documents


def list_files(path: AnyPath, selection: Selection | None = None) -> Iterator[LocalFile]:
    """A file itself, or what a source would take of a folder. Raises `OSError`."""
    root = os.fspath(path)
    if not os.path.isdir(root):
        yield _named_file(root)._replace(size=os.stat(root).st_size)
        return
    folder, selection = Folder(root), selection or select()
    listing, listed_at = Sweep(folder, selection).look(), time.time()
    for blind, cause in listing.blind.items():
        raise OSError(errno.EIO, cause, os.path.join(root, blind))
    for name in sorted(filter(selection.takes, listing.changed)):
        yield LocalFile(folder, name, listing.changed[name].size, listed_at)


def read_local(file: LocalFile, rules: Rules, source: str = SOURCE) -> tuple[Input, Origin]:
    """What the pipeline needs. Raises `ParseError` and `FileNotFoundError`."""
    try:
        content = read_source(Site(source, file.folder, rules), file.path)
    except FileChanged:
        raise ParseError(Reason.UNREADABLE, "the file changed while it was read") from None
    if content is None:
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(file))
    name = printable(file.path)
    companions = Neighbours(file.folder, file.path, file.listed_at)
    return Input(name, content.data, companions=companions), Origin(source, name, content.mtime)


def parse_local(
    file: LocalFile, rules: Rules, slow_step: Callable[[], None] = lambda: None
) -> list[Document]:
    given, origin = read_local(file, rules)
    return [
        result.document for result in process(replace(given, slow_step=slow_step), origin, rules)
    ]


def _named_file(path: str) -> LocalFile:
    # Whoever names a file means it, also if it is a link.
    folder, name = os.path.split(path)
    if matches_globs((SLACK_DAYS,), name):  # its folder is its channel, and the lists lie above it
        name = os.path.join(os.path.basename(os.path.abspath(folder)), name)
        folder = os.path.normpath(os.path.join(folder, os.pardir))
    return LocalFile(Folder(folder or ".", follow_symlinks=True), name)


def _as_rules(rules: AnyPath | Rules | None) -> Rules:
    return rules if isinstance(rules, Rules) else load_rules(rules)
