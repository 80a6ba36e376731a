"""A pool whose files are parsed on a cluster. Its other jobs stay on this machine."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from atlasd.config import Cluster, Limits
from atlasd.rules import Rules
from atlasd.workers.cluster import ClusterError, Status, versions
from atlasd.workers.cluster.dispatch import Dispatcher
from atlasd.workers.cluster.link import Link, News
from atlasd.workers.cluster.shares import Job
from atlasd.workers.jobs import parse_file
from atlasd.workers.pool import Pool
from atlasd.workers.process import Task

GATHER_SECONDS = 0.02  # between turns, so that files that are read one by one can share a task
TIDY_EVERY = 0.25
CLOSE_SECONDS = 1.0


class ClusterPool:
    """Used like a `Pool`, from any thread. Its `workers` local slots also read the files."""

    def __init__(
        self, cluster: Cluster, workers: int, limits: Limits, deliver: Callable[[Task, Any], None]
    ) -> None:
        self.status = Status()
        self._deliver = deliver
        self._inbox: deque[Task | tuple[Job, Any]] = deque()
        self._news: deque[News] = deque()
        self._paused = self._closed = self._woken = False
        self._stalled_since: float | None = None
        self._loop = asyncio.new_event_loop()
        self._stirred = asyncio.Event()
        self._slots = Pool(workers, limits, self._from_slot)
        self._link = Link(cluster, limits, lambda *news: self._news.append(news), self._stirred.set)
        self._dispatcher = Dispatcher(self._link, self._slots, limits, deliver, self._stirred.set)
        self._thread = threading.Thread(target=self._serve, name="cluster", daemon=True)

    def expect(self, rules: Iterable[Rules], ocr_engine: str | None) -> None:
        """Says what workers must have installed. Nothing is sent before the first call."""
        self._link.wanted = versions.wanted(rules, ocr_engine)
        if self._thread.ident is None:
            self._thread.start()

    def submit(self, task: Task) -> None:
        if task.function is parse_file:
            self._post(task)
        else:
            self._slots.submit(task)

    def pause(self, paused: bool) -> None:
        self._paused = paused
        self._slots.pause(paused)

    def close(self) -> None:
        self._closed = True
        self._slots.close()
        self._wake()
        if self._thread.is_alive():
            self._thread.join(CLOSE_SECONDS)

    def news(self) -> Iterator[News]:
        """For the log; each is given once. Raises `ClusterError` after a fault of ours."""
        if self._thread.ident and not (self._thread.is_alive() or self._closed):
            raise ClusterError("the thread that feeds the cluster has failed")
        while self._news:
            yield self._news.popleft()

    @property
    def stalled(self) -> float:
        """The seconds for which files have waited with no worker to take them."""
        since = self._stalled_since
        return 0 if since is None else time.monotonic() - since

    def _from_slot(self, task: Task, result: Any) -> None:
        if isinstance(task.tag, Job):
            self._post((task.tag, result))
        else:
            self._deliver(task, result)

    def _post(self, message: Task | tuple[Job, Any]) -> None:
        self._inbox.append(message)
        if not self._woken:
            self._wake()

    def _wake(self) -> None:
        self._woken = True
        with suppress(RuntimeError):  # the loop has ended
            self._loop.call_soon_threadsafe(self._stirred.set)

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._turn_until_closed())

    async def _turn_until_closed(self) -> None:
        connection = asyncio.create_task(self._link.keep_up())
        next_tidy = 0.0
        while not self._closed:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stirred.wait(), TIDY_EVERY)
            self._stirred.clear()
            self._woken = False
            while self._inbox:
                self._take(self._inbox.popleft())
            if time.monotonic() >= next_tidy:
                next_tidy = time.monotonic() + TIDY_EVERY
                self._dispatcher.tidy()
            if not self._paused:
                self._dispatcher.advance()
            self._publish()
            await asyncio.sleep(GATHER_SECONDS)
        connection.cancel()
        await asyncio.wait([connection])

    def _take(self, message: Task | tuple[Job, Any]) -> None:
        if isinstance(message, Task):
            self._dispatcher.add(message)
        else:
            self._dispatcher.packed(*message)

    def _publish(self) -> None:
        link, usable = self._link, self._link.usable
        refused = sum(bool(member.refusal) for member in link.members.values())
        threads = sum(member.threads for member in usable)
        self.status = Status(
            link.connected, len(usable), refused, threads, *self._dispatcher.sent, link.trouble
        )
        stalled = not usable and self._dispatcher.has_waiting
        self._stalled_since = (self._stalled_since or time.monotonic()) if stalled else None
