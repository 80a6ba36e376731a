"""Shares the worker processes out, so that a small file never waits behind large ones.

There are `workers` general slots and one express slot. The express slot works only while all the
others are busy, and only on urgent or small jobs.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from atlasd.config import Limits
from atlasd.failure import ParseError, Reason
from atlasd.workers.bunches import as_one, take_bunch
from atlasd.workers.process import Interrupted, Task, Worker

LARGE = 2**20  # bytes from which a job is taken to be slow
SMALL = 2**18  # bytes up to which the express slot takes a job that is not urgent
EXPRESS_SECONDS = 1.0  # after this, a bunch is taken apart, and an express job makes way
HELD_UP_AFTER = 0.2  # seconds after which a general slot no longer counts as moving
IDLE_SECONDS = 30  # after this, a worker's memory is given back
BLOATED_MB = 400


class Pool:
    """`deliver` gets each task with its result or a `ParseError`, on another thread."""

    def __init__(self, workers: int, limits: Limits, deliver: Callable[[Task, Any], None]) -> None:
        self._limits, self._deliver = limits, deliver
        self._urgent: deque[Task] = deque()
        self._quick: deque[Task] = deque()
        self._slow: deque[Task] = deque()
        self._lock = threading.Lock()
        self._work = threading.Condition(self._lock)
        self._express_work = threading.Condition(self._lock)
        self._busy_since: list[float | None] = [None] * workers
        self._spent_on_quick = 0.0  # seconds, less those spent on slow jobs
        self._pace = 1.0  # the seconds that a quick job has taken of late
        self._closed = False
        self._unpaused = threading.Event()
        self._unpaused.set()
        for slot in (*range(workers), None):
            threading.Thread(target=self._serve, args=(slot,), name="slot", daemon=True).start()

    def submit(self, task: Task) -> None:
        task.slow = task.slow or task.size >= LARGE
        with self._lock:
            was_empty = not self._quick
            if not task.slow:
                (self._urgent if task.urgent else self._quick).append(task)
            elif task.urgent:
                self._slow.appendleft(task)
            else:
                self._slow.append(task)
            self._work.notify()
            if task.urgent or was_empty:
                self._express_work.notify()

    def pause(self, paused: bool) -> None:
        """While paused, no further job is begun."""
        (self._unpaused.clear if paused else self._unpaused.set)()

    def close(self) -> None:
        self.pause(False)
        with self._lock:
            self._closed = True
            self._work.notify_all()
            self._express_work.notify()

    def _serve(self, slot: int | None) -> None:
        worker: Worker | None = None
        while self._unpaused.wait() and not self._closed:
            tasks = self._next_express() if slot is None else self._next_general(slot)
            if worker and not (tasks and worker.usable):
                worker.kill()
                worker = None
            if not (tasks := [task for task in tasks if not task.cancelled]):
                continue
            try:
                worker = worker or Worker(self._limits)
            except (OSError, EOFError) as error:
                failure = ParseError(Reason.WORKER_LOST, f"no worker started: {error}")
                for task in tasks:
                    self._deliver(task, failure)
            else:
                self._run(worker, tasks, express=slot is None)
        if worker:
            worker.kill()

    def _run(self, worker: Worker, tasks: list[Task], express: bool) -> None:
        started, slow, done = time.monotonic(), tasks[0].slow, 1
        if len(tasks) == 1:
            self._run_one(worker, tasks[0], express)
        else:
            done = self._run_bunch(worker, tasks)
        seconds = time.monotonic() - started
        if not slow:
            self._pace = (self._pace + seconds / max(done, 1)) / 2
        if not express and self._quick and self._slow:
            self._spent_on_quick += -seconds if slow else seconds
        # A worker keeps look-ups for the jobs that wait, but must leave them room under the limit.
        most = self._limits.worker_memory_mb / 2
        most = most if self._quick or self._slow else min(most, BLOATED_MB)
        if seconds > HELD_UP_AFTER and worker.memory_mb() > most:
            worker.kill()

    def _run_one(self, worker: Worker, task: Task, express: bool) -> None:
        def give_up(seconds: float) -> bool:
            return task.cancelled or self._closed or (express and self._in_the_way(task, seconds))

        try:
            self._deliver(task, worker.run(task, not express, give_up))
        except ParseError as error:
            self._deliver(task, error)
        except Interrupted:
            task.slow = True
            self.submit(task)

    def _in_the_way(self, task: Task, seconds: float) -> bool:
        """Whether the express slot's job has run long enough to make way for one that waits."""
        dwarfs = any(4 * other.size < task.size for other in list(self._urgent))
        patience = EXPRESS_SECONDS / 2 if dwarfs else EXPRESS_SECONDS
        return seconds > patience and bool(self._urgent or self._quick)

    def _run_bunch(self, worker: Worker, tasks: list[Task]) -> int:
        """The number of tasks done. The others are queued again."""
        results = None
        with suppress(ParseError, Interrupted):
            results = worker.run(as_one(tasks), False, lambda seconds: seconds > EXPRESS_SECONDS)
        if isinstance(results, list):
            suspects = tasks[len(results) :][:1]  # it may have asked for a slow step
        else:
            results, suspects = [], tasks  # only alone does each show whether it was to blame
        for task in suspects:
            task.alone = True
        for task, result in zip(tasks, results, strict=False):
            self._deliver(task, result)
        with self._lock:
            self._quick.extendleft(reversed(tasks[len(results) :]))
            self._work.notify()
            self._express_work.notify()
        return len(results)

    def _next_general(self, slot: int) -> list[Task]:
        """Empty after a long wait."""
        with self._lock:
            self._busy_since[slot] = None
            self._work.wait_for(
                lambda: self._urgent or self._quick or self._slow or self._closed, IDLE_SECONDS
            )
            # Neither kind may starve the other, so each gets about half of the time.
            lanes = (self._quick, self._slow)[:: -1 if self._spent_on_quick > 1 else 1]
            lane = next((lane for lane in (self._urgent, *lanes) if lane), None)
            if lane is None:
                return []
            self._busy_since[slot] = time.monotonic()
            if lane is self._quick:
                return take_bunch(lane, self._pace, len(self._busy_since))
            return [self._smallest_urgent() if lane is self._urgent else lane.popleft()]

    def _smallest_urgent(self) -> Task:
        """The first files of a copy count as urgent too; a saved page must not wait for them."""
        self._urgent.remove(task := min(self._urgent, key=lambda task: task.size))
        return task

    def _next_express(self) -> list[Task]:
        deadline = time.monotonic() + IDLE_SECONDS
        with self._lock:
            while not self._closed and (now := time.monotonic()) < deadline:
                busy = [since for since in self._busy_since if since is not None]
                if len(busy) == len(self._busy_since):
                    if self._urgent:
                        return [self._smallest_urgent()]
                    held_up = now - max(busy) > HELD_UP_AFTER
                    small = next((t for t in self._quick if held_up and t.size <= SMALL), None)
                    if small is not None:
                        self._quick.remove(small)
                        return [small]
                wait = 0.01 if self._urgent else HELD_UP_AFTER if self._quick else deadline - now
                self._express_work.wait(wait)
        return []
