"""Follows the files of one source that others were made from: sidecars, user lists and the like."""

import posixpath
import time
from collections.abc import Iterable, Mapping
from itertools import islice

from sqlalchemy import Connection

from atlasd.disk import sidecar_owner
from atlasd.store import files
from atlasd.sync.backlog import Backlog
from atlasd.sync.plan import Plan
from atlasd.watch.stamps import Stamps
from atlasd.watch.watcher import Report


def stored_stamps(db: Connection, source: str) -> Stamps:
    """Of the source's files, and of those that they depend on."""
    known = Stamps()
    for path, stamp in files.stamps(db, source):
        known[path] = stamp
    for path, stamp in files.stamps_of_dependencies(db, source):
        # Where two files saw different versions, one of them is out of date.
        known[path] = stamp if path not in known or known.get(path) == stamp else None
    return known


class Dependants:
    def __init__(self, known: Stamps) -> None:
        self.epoch = time.time()  # when a file was last seen to change
        self.sidecar_changed: dict[str, float] = {}  # when, for files not read since
        self.doubted: set[str] = set()  # likewise, for any other file that may say who reads them
        self._unchecked: dict[str, float] = {}  # the part of `sidecar_changed` not yet looked into
        self._stamps = known  # as last reported
        self._reported: dict[str, float] = {}  # when, for as long as jobs from before are running

    def note(self, db: Connection, plan: Plan, report: Report, backlog: Backlog) -> set[str]:
        """The files that were made from one of those reported, and so must be read again."""
        stamps = dict.fromkeys(report.gone) | {p: s.stamp for p, s in report.changed.items()}
        # A file that was merely asked for again is no news: a folder's files would else keep
        # invalidating each other.
        news = [p for p, now in stamps.items() if now is None or now != self._stamps.get(p)]
        folders = {f"{posixpath.dirname(path)}/" for path in news}
        uses = files.dependants(db, plan.name, [*stamps, *folders])
        if news:
            self.epoch = time.time()
        for path in news:
            self._stamps[path] = stamps[path]
        for path in report.gone:
            self._stamps.discard(path)
        affected = {user for user, path, stamp in uses if path in folders or stamp != stamps[path]}
        outdated = ((user, path) for user, path, stamp in uses if stamp != stamps.get(path, stamp))
        self.doubted.update(user for user, path in outdated if sidecar_owner(path) != user)
        unchanged = {path for _, path, stamp in uses if path in stamps and stamp == stamps[path]}
        for path in stamps:
            if (owner := sidecar_owner(path)) and path not in unchanged and plan.takes(owner):
                self.sidecar_changed[owner] = self._unchecked[owner] = time.monotonic()
                affected.add(owner)
        if backlog.running or backlog.finished:
            stirred = dict.fromkeys([*news, *folders], time.monotonic())
            self._reported |= stirred
            for path, done in backlog.finished.items():
                if not stirred.keys().isdisjoint(done.outcome.dependencies):
                    affected.add(path)
        return {path for path in affected if path not in stamps}

    def stamps_of(self, paths: Iterable[str]) -> Mapping[str, int | None]:
        return {path: self._stamps.get(path) for path in paths}

    def changed_since(self, started: float, paths: Iterable[str]) -> bool:
        return any(self._reported.get(path, 0) > started for path in paths)

    def no_jobs_running(self) -> None:
        self._reported.clear()

    def unchecked(self, seconds: float, most: int) -> dict[str, float]:
        """Files whose sidecar changed at least this long ago."""
        before = time.monotonic() - seconds
        return {p: at for p, at in islice(self._unchecked.items(), most) if at < before}

    def checked(self, paths: Iterable[str]) -> None:
        for path in paths:
            self._unchecked.pop(path, None)

    def were_read(self, paths: set[str]) -> None:
        for path in paths:
            self.sidecar_changed.pop(path, None)
        self.checked(paths)
        self.doubted -= paths
