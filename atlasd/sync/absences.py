"""Decides when a file that has gone loses its documents."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from atlasd.store.rows import FileRow

MASS = 10  # documents; fewer are never held
REBUILD_GRACE = 3  # times `delete_grace`, once the source looks wiped
LONGEST_GRACE = 30  # times `delete_grace`, however busy the source stays


def is_mass(lost: float, of: int) -> bool:
    """Whether the loss of so many of a source's documents is more likely a fault than meant."""
    return lost >= MASS and 2 * lost > of


class _Absent(NamedTuple):
    since: float
    documents: int  # that count towards a hold
    digest: str | None
    guarded: bool  # by a sidecar's tags


class Absences:
    """The stored files of one source that are not on disk."""

    def __init__(self) -> None:
        self.paths: dict[str, _Absent] = {}
        self.documents = 0
        self.before = 0  # the source's documents when the first of these went
        self._by_digest: dict[str | None, dict[str, None]] = {}
        self._born: set[str] = set()  # since then
        self._stirred = 0.0
        self._wiped = False

    @property
    def is_mass(self) -> bool:
        return is_mass(self.documents, self.before)

    @property
    def quiet_for(self) -> float:
        """The seconds since a file last went or came back."""
        return time.monotonic() - self._stirred

    def add(self, rows: Iterable[FileRow], total: int) -> None:
        now = time.monotonic()
        if not self.paths:
            self.before, self._wiped = total, False
            self._born.clear()
        for row in rows:
            if row.path not in self.paths:
                documents = 0 if row.path in self._born else row.documents
                digest = row.digest and row.digest[:32]  # its own bytes, without dependencies
                self.paths[row.path] = _Absent(now, documents, digest, row.guarded)
                self._by_digest.setdefault(digest, {})[row.path] = None
                self.documents += documents
                self._stirred = now
        self._wiped |= self.is_mass or 1 < self.documents >= self.before

    def came_back(self, paths: Iterable[str]) -> None:
        if self.paths and (returned := [path for path in paths if path in self.paths]):
            self._stirred = time.monotonic()
            self.forget(returned)

    def moved(self, arrivals: Iterable[tuple[str, str | None]]) -> dict[str, str]:
        """For each of these new paths whose digest shows a move, where it came from."""
        origins = {}
        unclaimed = {}
        for path, digest in arrivals if self.paths else ():
            self._born.add(path)
            if digest:
                if digest[:32] not in unclaimed:
                    unclaimed[digest[:32]] = iter(self._by_digest.get(digest[:32], ()))
                if origin := next(unclaimed[digest[:32]], None):
                    origins[path] = origin
        return origins

    def forget(self, paths: Iterable[str]) -> None:
        for path in paths:
            if absent := self.paths.pop(path, None):
                self.documents -= absent.documents
                del self._by_digest[absent.digest][path]
                if not self._by_digest[absent.digest]:
                    del self._by_digest[absent.digest]

    def overdue(self, grace: float, behind: bool) -> list[str]:
        """Those whose grace has run out. It lasts while files keep going or coming back.

        They may be doing so unseen, if their watcher is `behind`.
        """
        now = time.monotonic()
        if not behind and self.quiet_for >= grace * (REBUILD_GRACE if self._wiped else 1):
            return list(self.paths)
        return [
            p for p, absent in self.paths.items() if now - absent.since >= grace * LONGEST_GRACE
        ]
