"""One worker process, seen from outside: run a job in it within the limits, or kill it."""

import os
import select
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Pipe
from typing import Any

from atlasd.config import Limits
from atlasd.failure import ParseError, Reason
from atlasd.workers import child
from atlasd.workers.forkserver import FORK_SERVER

WATCH_EVERY = 0.05  # seconds between looks at a running job's time and memory
_KILLED_FROM_OUTSIDE = (-signal.SIGKILL, -signal.SIGTERM)


@dataclass(eq=False, slots=True)
class Task:
    function: child.JobFunction
    context: object  # shared by many tasks, so sent to each process only once
    argument: object
    tag: Any  # the submitter's own
    size: int = 0  # bytes to work on
    urgent: bool = False
    slow: bool = False
    alone: bool = False  # not to be sent together with others
    remote: bool = False  # it is on a worker of the cluster
    cancelled: bool = False


class Interrupted(Exception):
    """The job was given up before it had a result."""


def warm_up() -> None:
    """For a command to call early, before it has threads: workers then start from its imports."""
    import atlasd.workers.jobs  # noqa: F401

    FORK_SERVER.start_from_here()


class Worker:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._pipe, their_pipe = Pipe()
        their_lifeline, self._lifeline = Pipe(duplex=False)
        with their_pipe, their_lifeline:
            self._pid = FORK_SERVER.fork(their_pipe, their_lifeline, limits.worker_memory_mb)
        self._readable = select.poll()
        self._readable.register(self._pipe, select.POLLIN)
        self._contexts: dict[int, object] = {}  # kept alive, so that no id is used twice
        self.alive = True

    @property
    def usable(self) -> bool:
        # An idle worker has nothing to say: a readable pipe means that it was killed.
        return (
            self.alive and not self._readable.poll(0) and len(self._contexts) < child.MAX_CONTEXTS
        )

    def run(self, task: Task, may_be_slow: bool, give_up: Callable[[float], bool]) -> Any:
        """The job's result. Raises `ParseError` past a limit, and `Interrupted`.

        `give_up` is asked now and then, with the seconds that the job has run.
        """
        number = id(task.context)
        context = None if number in self._contexts else task.context
        self._contexts[number] = task.context
        try:
            self._pipe.send((task.function, number, context, task.argument))
            while (message := self._receive(give_up)) == child.SLOW_STEP:
                self._pipe.send(may_be_slow)
                if not may_be_slow:
                    raise Interrupted
        except (EOFError, OSError):
            raise self._cause_of_death() from None
        return message[0]

    def kill(self) -> None:
        # Closing the lifeline ends the process without naming a pid that may have been reused.
        self.alive = False
        self._lifeline.close()
        self._pipe.close()

    def memory_mb(self) -> float:
        try:
            with open(f"/proc/{self._pid}/statm") as figures:
                _, resident, shared, *_ = figures.read().split()
        except (OSError, ValueError):
            return 0
        return (int(resident) - int(shared)) * os.sysconf("SC_PAGE_SIZE") / 2**20

    def _receive(self, give_up: Callable[[float], bool]) -> Any:
        started = time.monotonic()
        seconds, memory = self.limits.parse_seconds, self.limits.worker_memory_mb
        while not self._readable.poll(min(WATCH_EVERY, seconds) * 1000):
            elapsed = time.monotonic() - started
            error: Exception
            if elapsed >= seconds:
                error = ParseError(Reason.TIMEOUT, f"over limits.parse_seconds ({seconds:g})")
            elif self.memory_mb() > memory:
                error = ParseError(Reason.OUT_OF_MEMORY, f"over limits.worker_memory_mb ({memory})")
            elif give_up(elapsed):
                error = Interrupted()
            else:
                continue
            self.kill()
            raise error
        return self._pipe.recv()

    def _cause_of_death(self) -> ParseError:
        code = FORK_SERVER.exit_code(self._pid)
        self.kill()
        if code is None or code in _KILLED_FROM_OUTSIDE:
            return ParseError(Reason.WORKER_LOST, "the worker was killed while it read this file")
        cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        return ParseError(Reason.CRASHED, f"the worker crashed on this file ({cause})")
