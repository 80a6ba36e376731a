"""The files of one source that are on their way into the store."""

import heapq
import time
from collections.abc import Iterable, Iterator
from itertools import islice

from atlasd.failure import Reason
from atlasd.sync.outcomes import Finished
from atlasd.watch.sweep import Sighting
from atlasd.workers.jobs import Outcome, ParseJob
from atlasd.workers.process import Task

WINDOW = 512  # quick jobs out at a time: it bounds memory, and lets sources take turns
SILENT_RETRIES = (0.1, 0.5)  # seconds before each retry, while a passing fault is not yet recorded
LONGEST_BACK_OFF = 300.0


class Backlog:
    """A path goes from a queue to `running` to `finished`. None stands for its stored stamp."""

    def __init__(self, keeps_trying: bool) -> None:
        """Without `keeps_trying`, a recorded fault is left for the next pass, so this one ends."""
        self._keeps_trying = keeps_trying
        self.restamps: dict[str, None] = {}  # these need no file, so a source that is down has them
        self.urgent: dict[str, Sighting | None] = {}
        self.waiting: dict[str, Sighting | None] = {}
        self.running: dict[str, Task] = {}
        self.finished: dict[str, Finished] = {}
        self._attempts: dict[str, int] = {}
        self._retries: list[tuple[float, str, int]] = []  # when, and after which attempt

    def __len__(self) -> int:
        return len(self.urgent) + len(self.waiting) + self.unavoidable

    @property
    def unavoidable(self) -> int:
        """What is done even while the source is down."""
        return len(self.restamps) + len(self.running) + len(self.finished)

    @property
    def is_full(self) -> bool:
        return len(self.finished) >= WINDOW // 2

    @property
    def restamping(self) -> bool:
        running = (not isinstance(task.argument, ParseJob) for task in self.running.values())
        return bool(self.restamps) or any(running) or any(not d.job for d in self.finished.values())

    @property
    def has_work(self) -> bool:
        return bool(self.restamps or self.urgent or self.waiting or self._retries)

    @property
    def retrying(self) -> bool:
        """Whether a fault is still to be either overcome or recorded."""
        # Only until its retry is due: by then the file may be out of sight, or being rewritten.
        return any(self._attempts.get(p) == n <= len(SILENT_RETRIES) for _, p, n in self._retries)

    def add(self, path: str, seen: Sighting | None = None, urgent: bool = False) -> None:
        if seen is not None:
            self._abandon(path)
        urgent = urgent or path in self.urgent
        earlier = self.waiting.pop(path, None) or self.urgent.get(path)
        (self.urgent if urgent else self.waiting)[path] = seen or earlier

    def is_restamped(self, path: str) -> bool:
        """Whether a restamp of it has begun, and is not yet committed."""
        task, done = self.running.get(path), self.finished.get(path)
        return bool((task and not isinstance(task.argument, ParseJob)) or (done and not done.job))

    def can_hurry(self, path: str) -> bool:
        task = self.running.get(path)
        reading = task is not None and isinstance(task.argument, ParseJob) and not task.urgent
        return reading or path in self.waiting

    def hurry(self, path: str) -> None:
        task = self.running.get(path)
        self._abandon(path)
        self.add(path, self.waiting.get(path) or (task.tag.seen if task else None), urgent=True)

    def drop(self, path: str) -> None:
        """The file is gone."""
        self._abandon(path)
        self.urgent.pop(path, None)
        self.waiting.pop(path, None)
        self._attempts.pop(path, None)

    def restart(self) -> None:
        """Queues again whatever was begun, as the rules or the workers for it have changed."""
        self.restamps |= dict.fromkeys(filter(self.is_restamped, [*self.running, *self.finished]))
        for path, task in self.running.items():
            task.cancelled = True
            if isinstance(task.argument, ParseJob):
                (self.urgent if task.urgent else self.waiting).setdefault(path, task.tag.seen)
        for path, done in self.finished.items():
            if done.job:
                self.waiting.setdefault(path, Sighting(done.job.stamp, done.size, 0))
        self.running.clear()
        self.finished.clear()

    def stop_reading(self) -> None:
        """Queues again the jobs that need the disk."""
        for path, task in list(self.running.items()):
            if isinstance(task.argument, ParseJob):
                self._abandon(path)
                self.waiting.setdefault(path, task.tag.seen)

    def take(self, readable: bool) -> list[tuple[str, Sighting | None, bool]]:
        """The next paths to work on, each with whether it is urgent. See `seen_to`."""
        taken: dict[str, tuple[Sighting | None, bool]] = {}

        def free(queue: Iterable[str], most: int) -> list[str]:
            paths = (
                p for p in queue if not (p in self.running or p in self.finished or p in taken)
            )
            return list(islice(paths, max(most, 0)))

        if readable:
            taken |= {path: (self.urgent.pop(path), True) for path in free(self.urgent, WINDOW)}
        if self.restamps:  # with a window of their own, as the other may be waiting for a cluster
            out = sum(map(self.is_restamped, [*self.running, *self.finished]))
            taken |= dict.fromkeys(free(self.restamps, _room(out)), (None, False))
        if readable:
            room = _room(len(self.running) + len(self.finished) - self._slow()) - len(taken)
            taken |= {path: (self.waiting.pop(path), False) for path in free(self.waiting, room)}
        return [(path, *rest) for path, rest in taken.items()]

    def seen_to(self, paths: Iterable[str]) -> None:
        """Their tasks are made. A restamp that is owed is made first, from whichever queue."""
        for path in paths if self.restamps else ():
            self.restamps.pop(path, None)

    def start(self, task: Task) -> None:
        self.running[task.tag.path] = task

    def should_record(self, path: str, outcome: Outcome) -> bool:
        """Plans a retry of a fault that may pass. False while it is too early to tell anyone."""
        reason = outcome.failure and outcome.failure.reason
        passes = outcome.incomplete or bool(reason and reason.passes)
        if not (passes or reason == Reason.CRASHED):
            self._attempts.pop(path, None)
            return True
        # A result that is not recorded is made again, and OCR is too dear for that.
        least = len(SILENT_RETRIES) if outcome.used_ocr else 0
        count = self._attempts[path] = max(self._attempts.get(path, 0), least) + 1
        silent = count <= len(SILENT_RETRIES)
        if silent or (passes and self._keeps_trying):
            delay = SILENT_RETRIES[count - 1] if silent else 2.0 ** min(count - 2, 20)
            due = time.monotonic() + min(delay, LONGEST_BACK_OFF)
            heapq.heappush(self._retries, (due, path, count))
        else:
            del self._attempts[path]
        return not silent

    def due_retries(self) -> Iterator[str]:
        while self._retries and self._retries[0][0] <= time.monotonic():
            _, path, count = heapq.heappop(self._retries)
            if self._attempts.get(path) == count:  # else a later attempt has planned its own
                yield path

    def _slow(self) -> int:
        """Slow jobs take no room, or they would keep the quick files behind them waiting.

        Nor do those on a cluster, whose size bounds them.
        """
        return sum([task.slow or task.remote for task in self.running.values()])

    def _abandon(self, path: str) -> None:
        """Gives up reading an older version. A restamp does not depend on the file, and goes on."""
        if (task := self.running.get(path)) and isinstance(task.argument, ParseJob):
            self.running.pop(path).cancelled = True
        if (done := self.finished.get(path)) and done.job:
            del self.finished[path]


def _room(out: int) -> int:
    # Topping up in small steps would cost a query each.
    return WINDOW - out if WINDOW - out >= WINDOW // 4 else 0
