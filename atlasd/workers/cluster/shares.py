"""Which files travel together, and to which worker. No I/O."""

from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import cast

from atlasd.workers.cluster.parcels import Parcel
from atlasd.workers.jobs import ParseJob, Site
from atlasd.workers.process import Task

# A Dask task costs some milliseconds, which is more than a small file does.
BUNCH_SECONDS = 0.5
BUNCH_FILES = 64
BUNCH_BYTES = 4 * 2**20
THREAD_BYTES = 64 * 2**20  # on a worker, for each of its threads


@dataclass(eq=False, slots=True)
class Job:
    task: Task
    size: int  # of its parcel, once that is known
    parcel: Parcel | None = None  # only until it is sent: it is read again if need be
    alone: bool = False  # it has held up a bunch

    @property
    def site(self) -> Site:
        return cast(Site, self.task.context)

    @property
    def parse(self) -> ParseJob:
        return cast(ParseJob, self.task.argument)

    @property
    def kind(self) -> tuple[str, str]:
        """Files of a kind are expected to take about equally long."""
        return self.site.source, self.parse.path.rpartition(".")[2]


@dataclass(eq=False)
class Share:
    """The jobs of one Dask task."""

    jobs: list[Job]
    size: int
    # Of a thread. A quick share counts half, so that the next one is there when it ends. Nothing
    # queues behind a slow one, where it might wait while other workers are idle.
    load: float


class Pace:
    def __init__(self) -> None:
        self._seconds: dict[tuple[str, str], float] = {}

    def note(self, job: Job, seconds: float) -> None:
        earlier = self._seconds.get(job.kind, seconds)
        self._seconds[job.kind] = earlier + (seconds - earlier) / 4

    def next_share(self, ready: deque[Job]) -> Share:
        """Of the first jobs, which stay in the queue."""
        jobs: list[Job] = []
        size, seconds = 0, 0.0
        for job in ready:
            takes = BUNCH_SECONDS if job.alone else self._seconds.get(job.kind, BUNCH_SECONDS)
            full = seconds + takes >= BUNCH_SECONDS or size + job.size > BUNCH_BYTES
            if jobs and (full or len(jobs) == BUNCH_FILES):
                break
            jobs.append(job)
            size, seconds = size + job.size, seconds + takes
        return Share(jobs, size, 1 if seconds >= BUNCH_SECONDS else 0.5)


def taker(
    share: Share, threads: Mapping[str, int], given: Mapping[str, Collection[Share]]
) -> str | None:
    """The least busy of the workers that have room. An idle one takes a file of any size."""
    loads = {}
    for worker, count in threads.items():
        others = given.get(worker, ())
        load, size = sum(s.load for s in others), sum(s.size for s in others)
        if not others:
            return worker
        if load + share.load <= count and size + share.size <= count * THREAD_BYTES:
            loads[worker] = load / count
    return min(loads, key=loads.__getitem__, default=None)
