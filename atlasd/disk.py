"""Reads a source's files: whole, unchanged while read, and never from outside its root."""

import errno
import hashlib
import os
import posixpath
import re
import stat
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

from atlasd.failure import ParseError, Reason

# A sidecar that went unnoticed would leave its document with the rule's wider tags.
SIDECAR_SUFFIXES = (".meta.yaml", ".meta.yml", ".META.YAML", ".META.YML")
MANY_FILES = 100  # a folder with more is slow to index
_ESCAPE = r"\\(x(?:23|5c|[89a-f][0-9a-f]))"  # of `#` in an id, of `\`, and of a stray byte

T = TypeVar("T")


class FileChanged(BaseException):
    """The file was written to or removed under our hands. Its watcher will report it again.

    Not an `Exception`, so that no parser mistakes it for a fault of the file.
    """


class Content(NamedTuple):
    data: bytes
    stamp: int
    mtime: float


def stamp_of(status: os.stat_result) -> int:
    """Differs whenever the file may have changed, even if its mtime was preserved."""
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))


def valid_unicode(name: str) -> str:
    """Bytes that are not UTF-8 become `\\xNN`."""
    return name if name.isascii() else os.fsencode(name).decode(errors="backslashreplace")


def printable(path: str) -> str:
    """As valid Unicode, and unlike any other: what only looks like an escape is escaped itself."""
    return valid_unicode(re.sub(_ESCAPE, r"\\x5c\1", path) if "\\" in path else path)


def unescaped(name: str) -> str:
    """The path on disk, from its printable form or from its part of an id."""
    return re.sub(_ESCAPE, lambda match: os.fsdecode(bytes.fromhex(match[1][1:])), name)


def sidecars_of(path: str) -> list[str]:
    return [path + suffix for suffix in SIDECAR_SUFFIXES]


def sidecar_owner(path: str) -> str | None:
    return path.rsplit(".", 2)[0] if path.endswith(SIDECAR_SUFFIXES) else None


@dataclass(frozen=True)
class Folder:
    root: str
    follow_symlinks: bool = False
    max_mb: float = 512

    def read(self, path: str) -> Content | None:
        """None if there is no such file. Raises `ParseError` and `FileChanged`."""
        try:
            # Without O_NONBLOCK, opening a FIFO would wait for its writer.
            descriptor = os.open(f"{self.root}/{path}", os.O_RDONLY | os.O_NONBLOCK)
            try:
                return self._read_open(descriptor, path)
            finally:
                os.close(descriptor)
        except OSError as error:
            if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG):
                if os.path.islink(f"{self.root}/{path}"):  # a sweep lists it, wherever it leads
                    self._check_inside(path)
                return None
            self._check_inside(path)
            raise ParseError(Reason.UNREADABLE, f"cannot read: {error.strerror}") from None

    def holds(self, path: str) -> bool:
        """Whether `path`, with its links followed, may be read."""
        if self.follow_symlinks:
            return True
        root = os.path.realpath(self.root).rstrip("/")
        return f"{os.path.realpath(f'{self.root}/{path}')}/".startswith(f"{root}/")

    def _read_open(self, descriptor: int, path: str) -> Content:
        before = os.fstat(descriptor)
        self._check_inside(path)
        if not stat.S_ISREG(before.st_mode):
            raise ParseError(Reason.NOT_A_FILE, "not a regular file")
        if before.st_size > self.max_mb * 2**20:
            size = f"{before.st_size / 2**20:,.1f} MB"
            raise ParseError(Reason.TOO_LARGE, f"{size} is over limits.file_mb ({self.max_mb:g})")
        with open(descriptor, "rb", closefd=False) as file:
            data = file.read(before.st_size)
        # By name, so that a link that was swapped around the check above shows too.
        if stamp_of(os.stat(f"{self.root}/{path}")) != stamp_of(before):
            raise FileChanged
        return Content(data, stamp_of(before), before.st_mtime)

    def _check_inside(self, path: str) -> None:
        if not self._is_plain(path) and not self.holds(path):
            detail = "a symlink that leaves the source's root; follow_symlinks would allow it"
            raise ParseError(Reason.NOT_A_FILE, detail)

    def _is_plain(self, path: str) -> bool:
        # Far cheaper than resolving the whole path, and nearly always true.
        while path:
            if path.endswith(("..", "/")) or os.path.islink(f"{self.root}/{path}"):
                return False
            path = posixpath.dirname(path)
        return True


class FolderIndex(NamedTuple, Generic[T]):
    get: Callable[[str], Sequence[tuple[str, T]]]  # a key's values, each with its file's name
    first: Callable[[str], Sequence[tuple[str, T]]]  # only the first of them, by name
    broken: Sequence[str]  # the files that could not be read
    lost: Sequence[str]  # those of them that the stored documents were made from


class Neighbours:
    """Hands a parser the other files that it asks for, and remembers what it was given.

    A parser knows its own path in printable form only, so that is how it asks.
    """

    def __init__(
        self,
        folder: Folder,
        beside: str,
        epoch: float | None = None,
        earlier: Collection[str] = (),
        slow_step: Callable[[], None] = lambda: None,
    ) -> None:
        """Files of one `epoch` share their look-ups. `earlier` is what this one used last time."""
        self.folder = folder
        self._epoch, self._earlier, self._slow_step = epoch or time.time(), earlier, slow_step
        self._beside = beside
        self.stamps: dict[str, int | None] = {}  # None: not there. A folder's path ends in /.
        self._digests: dict[str, bytes] = {}
        self.missed = False  # whether a file could not be read that may be readable next time

    def noted(self, error: ParseError) -> ParseError:
        """To be given every failure to read, as a parser may go on without the file."""
        self.missed |= error.reason.passes
        return error

    def read(self, path: str) -> bytes | None:
        path = unescaped(path)
        if self._digests.get(path) == b"":
            return None
        self.stamps[path] = None
        self._digests[path] = b"unreadable"
        try:
            content = self.folder.read(path)
        except ParseError as error:
            raise self.noted(error) from None
        if content is None:
            self._digests[path] = b""
            return None
        self.stamps[path] = content.stamp
        self._digests[path] = hashlib.sha256(content.data).digest()
        return content.data

    def lookup(self, path: str, read: Callable[[bytes], T]) -> T | None:
        path = unescaped(path)
        self.stamps[path], self._digests[path] = None, b"unreadable"
        try:
            looked_up = _look_up(self.folder, self._epoch, path, read)
        except ParseError as error:
            raise self.noted(error) from None
        self.stamps[path], self._digests[path], value = looked_up
        if isinstance(value, ParseError):
            raise ParseError(value.reason, value.detail)
        found: T | None = value
        return found

    def index(
        self, folder: str, entries: Callable[[str, bytes], Iterable[tuple[str, T]]]
    ) -> FolderIndex[T]:
        folder = unescaped(folder)
        listed = f"{folder}/"
        self.stamps[listed] = None
        try:
            names = _json_names(self.folder, self._epoch, folder)
        except ParseError as error:
            raise self.noted(error) from None
        if len(names) > MANY_FILES:
            self._slow_step()  # a worker that is kept for quick jobs would never get through them
        values, stamps, broken, missed = _index(self.folder, self._epoch, folder, entries)
        if not all(_is_still_missed(self.folder, path) for path in missed):
            _index.cache_clear()
            values, stamps, broken, missed = _index(self.folder, self._epoch, folder, entries)
        self.missed |= bool(missed)
        self._digests[listed] = os.fsencode("/".join(broken))

        def use(name: str) -> None:
            if (path := posixpath.join(folder, name)) != self._beside:
                self.stamps[path] = stamps[name]

        def get(key: str, most: int | None = None) -> Sequence[tuple[str, T]]:
            found = values.get(key, ())[:most]
            for name, _ in found:
                use(name)
            answers = self._digests[listed] + ascii(found).encode()
            self._digests[listed] = hashlib.sha256(answers).digest()
            return found

        lost = [name for name in broken if posixpath.join(folder, name) in self._earlier]
        for name in lost:
            use(name)
        return FolderIndex(get, lambda key: get(key, 1), broken, lost)

    def digest(self) -> str:
        """Of all that was handed out; empty if that was nothing."""
        given = sorted(item for item in self._digests.items() if item[1])
        given += [("", b"missed")] if self.missed else []
        return hashlib.sha256(repr(given).encode()).hexdigest()[:32] if given else ""


# Without these caches, files that all need each other would cost the square of their number.
@lru_cache(maxsize=16)
def _look_up(
    folder: Folder, epoch: float, path: str, read: Callable[[bytes], Any]
) -> tuple[int | None, bytes, Any]:
    content = folder.read(path)
    if content is None:
        return None, b"", None
    digest = hashlib.sha256(content.data).digest()
    try:
        return content.stamp, digest, read(content.data)
    except ParseError as error:
        return content.stamp, digest, error


@lru_cache(maxsize=16)
def _json_names(folder: Folder, epoch: float, path: str) -> list[str]:
    try:
        names = os.listdir(f"{folder.root}/{path}") if folder.holds(path) else []
    except OSError as error:
        raise ParseError(Reason.UNREADABLE, f"cannot list: {error.strerror}") from None
    return sorted(name for name in names if name.lower().endswith(".json"))


@lru_cache(maxsize=4)
def _index(
    folder: Folder,
    epoch: float,
    path: str,
    entries: Callable[[str, bytes], Iterable[tuple[str, Any]]],
) -> tuple[dict[str, list[tuple[str, Any]]], dict[str, int | None], list[str], list[str]]:
    values: dict[str, list[tuple[str, Any]]] = {}
    stamps: dict[str, int | None] = dict.fromkeys(_json_names(folder, epoch, path))
    broken, missed = [], []
    for name in stamps:
        try:
            if content := folder.read(posixpath.join(path, name)):
                stamps[name] = content.stamp
                for key, value in entries(name, content.data):
                    values.setdefault(key, []).append((name, value))
        except ParseError as error:
            broken.append(name)
            missed += [posixpath.join(path, name)] if error.reason.passes else []
    return values, stamps, broken, missed


def _is_still_missed(folder: Folder, path: str) -> bool:
    try:
        folder.read(path)
    except ParseError as error:
        return error.reason.passes
    return False
