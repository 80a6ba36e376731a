"""The one code path for start-up, events, reloads and `atlasd sync`. It alone writes the store."""

import time
from collections import deque
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

from atlasd.config import Setup
from atlasd.parsers.ocr_engine import ocr_engine
from atlasd.store import purge, requests
from atlasd.store.database import Store, StoreError
from atlasd.store.rows import FileRow
from atlasd.sync.batch import Batch
from atlasd.sync.chores import Locator, Purger
from atlasd.sync.chronicle import Chronicle
from atlasd.sync.events import Event, Notice
from atlasd.sync.plan import Plan, plans_of
from atlasd.sync.retagging import Check, Retagger
from atlasd.sync.scoring import reference_for
from atlasd.sync.tracker import Tag, Tracker
from atlasd.watch.watcher import Report, Timing
from atlasd.workers.jobs import Reference
from atlasd.workers.pool import Pool

if TYPE_CHECKING:
    from atlasd.workers.cluster.pool import ClusterPool

TICK = 0.5  # seconds that a step waits for news
BUSY_PAUSE = 0.02  # while results stream in, they are handled in bunches
COMMIT_EVERY = 0.5  # unless someone is waiting for a file
STORE_RETRY = 1.0
CLUSTER_PATIENCE = 2.0  # seconds without a worker, after which access changes are read here
A_BACKLOG = 50  # files


class Engine:
    def __init__(self, store: Store, setup: Setup, *, once: bool = False) -> None:
        """With `once`, each source is swept a single time and deletions have no grace."""
        self.store_error: str | None = None
        self.commits = 0  # grows whenever the store may have changed
        self._store, self._once, self._setup = store, once, setup
        self._next_setup: Setup | None = setup
        self._inbox: SimpleQueue[Any] = SimpleQueue()
        self._reports: deque[Report] = deque()
        self._trackers: dict[str, Tracker] = {}
        self._plans: dict[str, Plan] = {}
        self.cluster: ClusterPool | None = None
        self._pool = self._new_pool(setup)
        self._batch = Batch()
        self.purger = Purger(store)
        self._chronicle = Chronicle(store, setup.rules)
        self._locator, self._retagger = Locator(), Retagger()
        self._ocr_engine = ocr_engine()
        self._next_commit = self._next_chores = self._next_try = 0.0
        self._next_ocr_check = time.monotonic() + setup.config.sweep_interval

    @property
    def pending(self) -> int:
        return sum(len(t.backlog) for t in self._trackers.values() if not t.down)

    @property
    def sources_down(self) -> list[str]:
        return [name for name, tracker in self._trackers.items() if tracker.down]

    @property
    def unsettled(self) -> int:
        """Files that are still being written."""
        return sum(len(t.report.unsettled) for t in self._trackers.values() if t.report)

    @property
    def untried(self) -> bool:
        """Whether some files count as unsettled only because they are new."""
        return any(t.report.untried for t in self._trackers.values() if t.report)

    @property
    def restamping(self) -> bool:
        return any(tracker.backlog.restamping for tracker in self._trackers.values())

    @property
    def at_rest(self) -> bool:
        """Whether the store is as the files and rules say, as far as that can be known."""
        if self._next_setup or self._reports or self._locator.busy:
            return False
        return all(t.at_rest for t in self._trackers.values()) and self._batch.is_settled(
            self._trackers
        )

    def configure(self, setup: Setup) -> None:
        """May be called from any thread. It takes effect in the next step."""
        self._inbox.put(setup)

    def how_read(self, file: FileRow) -> tuple[Plan, Reference | None] | None:
        """None if no source takes the file now. May be called from any thread."""
        tracker = self._trackers.get(file.source)
        if tracker is None or not (plan := tracker.plan).takes(file.path):
            return None
        return plan, reference_for(file, plan, tracker.references, dict(self._plans))

    def wake(self) -> None:
        """Safe in a signal handler."""
        self._inbox.put(None)

    def step(self) -> list[Event]:
        """Waits briefly for news, and does what follows from it.

        Raises `StoreError` if the store was removed, which no retry mends.
        """
        self._receive()
        self._store.check_not_replaced()
        events: list[Event] = [Notice(*n) for n in self.cluster.news()] if self.cluster else []
        if time.monotonic() < self._next_try:
            return events
        try:
            self._work(events)
        except StoreError as error:
            # Nothing is forgotten before it is committed, so trying again later loses nothing.
            if str(error) != self.store_error:
                events.append(Notice("error", "the store cannot be written", {"error": str(error)}))
            self.store_error = str(error)
            self._next_try = time.monotonic() + STORE_RETRY
        else:
            if self.store_error:
                events.append(Notice("info", "the store can be written again", {}))
            self.store_error = None
        self._pool.pause(self.store_error is not None)  # else results would pile up
        return events

    def close(self) -> None:
        self._pool.close()
        for tracker in self._trackers.values():
            tracker.stop()

    def _receive(self) -> None:
        waiting = self.pending or self._once or self._next_setup
        with suppress(Empty):
            messages = [self._inbox.get(timeout=BUSY_PAUSE if waiting else TICK)]
            if self.pending > A_BACKLOG and not any(
                t.backlog.urgent for t in self._trackers.values()
            ):
                time.sleep(BUSY_PAUSE)
            messages += [self._inbox.get_nowait() for _ in range(self._inbox.qsize())]
            for message in messages:
                self._handle(message)

    def _handle(self, message: Any) -> None:
        if isinstance(message, Report):
            self._reports.append(message)
        elif isinstance(message, Setup):
            self._next_setup = message
        elif message is not None:
            task, result = message
            if isinstance(task.tag, Tag):
                task.tag.tracker.finish(task, result)
            elif isinstance(task.tag, Check):
                self._retagger.finish(task, result)
            else:
                self._locator.finish(task, result)
            if task.urgent or task.slow:
                self._next_commit = 0

    def _work(self, events: list[Event]) -> None:
        if self._next_setup:
            self._adopt(self._next_setup)
            self._next_setup = None
        if self._reports:
            with self._store.reading() as db:
                while self._reports:
                    for tracker in self._trackers.values():
                        tracker.note(db, self._reports[0])
                    self._reports.popleft()
        self._dispatch()
        running = any(tracker.backlog.running for tracker in self._trackers.values())
        full = any(tracker.backlog.is_full for tracker in self._trackers.values())
        if not running or full or time.monotonic() >= self._next_commit:
            self._commit(events)
            self._dispatch()
        if time.monotonic() >= self._next_chores or (self._once and not self.pending):
            self._chores(events)
            self._next_chores = time.monotonic() + TICK
        self.commits += self._chronicle.note(events, self._trackers)

    def _adopt(self, setup: Setup) -> None:
        config, before = setup.config, self._setup.config
        if any(getattr(config, k) != getattr(before, k) for k in ("workers", "limits", "cluster")):
            self._pool.close()
            self._pool = self._new_pool(setup)
            self._locator, self._retagger = Locator(), Retagger()
            for tracker in self._trackers.values():
                tracker.backlog.restart()
        self._setup = setup
        if self.cluster:
            self.cluster.expect(setup.rules.values(), self._ocr_engine)
        plans = plans_of(setup, self._ocr_engine)
        self._batch.adopt(self._store, plans)
        self.commits += 1
        self._plans.clear()
        self._plans.update(plans)
        timing = Timing(config.settle, None if self._once else config.sweep_interval)
        for name, tracker in list(self._trackers.items()):
            plan, old = plans.get(name), tracker.plan
            watched = plan and (plan.site.folder, plan.selection, timing)
            if watched != (old.site.folder, old.selection, tracker.timing):
                self._trackers.pop(name).stop()
        with self._store.reading() as db:
            for name, plan in plans.items():
                if name in self._trackers:
                    self._trackers[name].replan(db, plan)
                else:
                    saved = self._batch.saved[name]
                    self._trackers[name] = Tracker(
                        db, plan, saved, timing, self._inbox.put, self._plans
                    )

    def _dispatch(self) -> None:
        if trackers := [tracker for tracker in self._trackers.values() if tracker.has_work]:
            with self._store.reading() as db:
                for tracker in trackers:
                    for task in tracker.next_tasks(db):
                        self._pool.submit(task)

    def _commit(self, events: list[Event]) -> None:
        grace = 0 if self._once else self._setup.config.delete_grace
        if (written := self._batch.commit(self._store, self._trackers, grace)) is not None:
            events += written
            self.commits += 1
            self._locator.look_again()
        self._next_commit = time.monotonic() + COMMIT_EVERY

    def _chores(self, events: list[Event]) -> None:
        with self._store.reading() as db:
            asked, purge_due = requests.waiting(db), purge.due(db)
            if self.cluster and self.cluster.stalled > CLUSTER_PATIENCE:
                for tracker in self._trackers.values():
                    tracker.hurry_access_changes(db)
        if asked:
            events += self._batch.carry_out_requests(self._store, self._trackers)
            self.commits += 1
        self.commits += self._retagger.run(self._store, self._trackers, self._pool.submit)
        self.commits += self._locator.run(self._store, self._plans, self._pool.submit)
        if not self.restamping:
            events += self.purger.attempt(purge_due)
        if time.monotonic() >= self._next_ocr_check:
            self._next_ocr_check = time.monotonic() + self._setup.config.sweep_interval
            if (engine := ocr_engine()) != self._ocr_engine:
                self._ocr_engine, self._next_setup = engine, self._next_setup or self._setup

    def _new_pool(self, setup: Setup) -> "Pool | ClusterPool":
        config, self.cluster = setup.config, None
        slots = config.workers, config.limits, lambda *result: self._inbox.put(result)
        if config.cluster is None:
            return Pool(*slots)
        from atlasd.workers.cluster.pool import ClusterPool

        self.cluster = ClusterPool(config.cluster, *slots)
        return self.cluster
