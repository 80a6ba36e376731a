"""Several quick tasks as one, since a round trip to a worker costs more than a small file does."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from atlasd.workers.child import Deferred, JobFunction, attempt
from atlasd.workers.process import Task

SECONDS = 0.04  # of work in a bunch: an urgent file may have to wait as long
MOST_TASKS = 64


def take_bunch(queue: deque[Task], pace: float, takers: int) -> list[Task]:
    """At least one task. `pace` is the seconds that a task has taken of late."""
    size = min(MOST_TASKS, SECONDS / max(pace, 1e-6), len(queue) / takers)
    tasks = [first := queue.popleft()]
    while len(tasks) + 1 <= size and not (first.alone or queue[0].alone):
        if queue[0].context is not first.context:
            break
        tasks.append(queue.popleft())
    return tasks


def as_one(tasks: Sequence[Task]) -> Task:
    """Its result is a list of the results of the first tasks. It may leave out any number."""
    jobs = [(task.function, task.argument) for task in tasks]
    return Task(_run_bunch, tasks[0].context, jobs, tasks)


def _run_bunch(
    context: object, jobs: Sequence[tuple[JobFunction, object]], _: Callable[[], None]
) -> list[Any]:
    results = []
    deadline = time.monotonic() + 2 * SECONDS
    for function, argument in jobs:
        try:
            results.append(attempt(function, context, argument, _defer))
        except Deferred:
            break
        if time.monotonic() > deadline:
            break
    return results


def _defer() -> NoReturn:
    raise Deferred
