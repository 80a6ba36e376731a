"""Work that follows commits: purging old text, and finding the selector for boilerplate."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from atlasd.drift import boilerplate
from atlasd.drift.findings import Finding
from atlasd.drift.locating import locate_passage
from atlasd.store import purge
from atlasd.store.database import Store, StoreError
from atlasd.sync.events import Event, Notice
from atlasd.sync.plan import Plan
from atlasd.workers.process import Task

FIRST_PURGE_RETRY, LAST_PURGE_RETRY = 1.0, 300.0  # seconds; the pause doubles in between


class Purger:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._log_is_dirty = True  # a crash may have come between a purge's two halves
        self._pause = self._next_try = 0.0
        self._owed_since: float | None = None

    @property
    def overdue(self) -> float:
        """The seconds for which a purge has been due, and has failed or had to wait."""
        return time.monotonic() - self._owed_since if self._owed_since else 0.0

    def attempt(self, due: float | None) -> list[Event]:
        """A purge needs room for a copy of the store. Without it, commits must still go on."""
        if time.monotonic() < self._next_try:
            return []
        try:
            self._run(due is not None and due <= time.time())
        except StoreError as error:
            self._pause = min(2 * self._pause or FIRST_PURGE_RETRY, LAST_PURGE_RETRY)
            self._next_try = time.monotonic() + self._pause
            with suppress(StoreError):
                self._store.empty_log()  # gives back the room that the attempt took
            message = "replaced and deleted text cannot be purged from the disk yet"
            notice = Notice("error", message, {"error": str(error)})
            return [notice] if self._store.keep_going() else []
        self._pause = 0.0
        return []

    def run_before_exit(self) -> None:
        """For a process that will not be there when a purge falls due."""
        with self._store.reading() as db:
            due = purge.due(db)
        self._run(due is not None and due <= time.time() + purge.SOONEST)

    def _run(self, is_due: bool) -> None:
        if is_due:
            self._owed_since = self._owed_since or time.monotonic()
            if not purge.rewrite(self._store):
                return
            self._log_is_dirty = True
        if self._log_is_dirty:
            self._log_is_dirty = not self._store.empty_log()
        if not self._log_is_dirty:
            self._owed_since = None


class Locator:
    """Has a worker find a passage in some pages, and the element that holds it."""

    def __init__(self) -> None:
        self._running: set[tuple[str, str, str]] = set()  # source, passage and policy
        self._found: dict[tuple[str, str, str], tuple[str, str]] = {}
        self._stale = True

    @property
    def busy(self) -> bool:
        return bool(self._stale or self._running or self._found)

    def look_again(self) -> None:
        self._stale = True

    def finish(self, task: Task, result: Any) -> None:
        self._running.discard(task.tag)
        self._found[task.tag] = result if isinstance(result, tuple) else ("", "")
        self._stale = True

    def run(self, store: Store, plans: Mapping[str, Plan], submit: Callable[[Task], None]) -> bool:
        """Whether it wrote to the store."""
        wrote = bool(self._found) and not self._running
        if wrote:
            with store.writing() as db:
                for name, plan in plans.items():
                    located = {
                        passage: Finding(policy, *found)
                        for (source, passage, policy), found in self._found.items()
                        if (source, policy) == (name, plan.redaction)
                    }
                    boilerplate.note_located(db, name, located)
            self._found.clear()
        if self._stale:
            with store.reading() as db:
                for name, plan in plans.items():
                    for passage, job in boilerplate.unlocated(db, name).items():
                        tag = name, passage, plan.redaction
                        if tag not in self._running and tag not in self._found:
                            self._running.add(tag)
                            submit(Task(locate_passage, plan.site, job, tag))
            self._stale = False
        return wrote
