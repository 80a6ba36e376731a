"""A file's way to a worker and back: waiting, being read, ready, and in a share on a worker."""

import asyncio
import hashlib
import pickle
from collections import Counter, deque
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from atlasd.config import Limits
from atlasd.failure import ParseError, Reason
from atlasd.workers.child import MAX_CONTEXTS
from atlasd.workers.cluster.link import Link, Lost, Member
from atlasd.workers.cluster.parcels import Parcel, Verdict, pack_file, parse_if_quick
from atlasd.workers.cluster.remote import BUNCH_PATIENCE, Bunch, Sealed
from atlasd.workers.cluster.shares import Job, Pace, Share, taker
from atlasd.workers.jobs import Outcome, Site
from atlasd.workers.pool import LARGE, Pool
from atlasd.workers.process import Task

HELD_BYTES = 64 * 2**20  # read, and not yet at the scheduler; one file may be larger
# Most workers die of something else, so one loss means nothing. After the next, a file gets a
# worker to itself, where only it can be to blame.
SUSPECT_AFTER, POISON_AFTER = 2, 4  # workers that died while they had the file


class Dispatcher:
    """Lives on the event loop. The results of the local `slots` must be passed to `packed`."""

    def __init__(
        self,
        link: Link,
        slots: Pool,
        limits: Limits,
        deliver: Callable[[Task, Any], None],
        changed: Callable[[], None],
    ) -> None:
        self._link, self._slots, self._limits = link, slots, limits
        self._deliver, self._changed = deliver, changed
        self._waiting: deque[Job] = deque()
        self._reading: dict[Job, Task] = {}
        self._ready: deque[Job] = deque()
        self._suspects: deque[Job] = deque()  # unread, or their bytes would hold up all others
        self._accused: Job | None = None  # the one of them that is being read, or ready
        self._shares: dict[Share, tuple[Member, asyncio.Task[None]]] = {}
        self._held: dict[Job, int] = {}  # bytes, for the jobs that count against HELD_BYTES
        self._losses: Counter[tuple[object, ...]] = Counter()
        self._quarantine: str | None = None  # the worker that is kept for suspects
        self._pace = Pace()

    @property
    def has_waiting(self) -> bool:
        return bool(self._waiting or self._suspects or self._accused)

    @property
    def sent(self) -> tuple[int, int]:
        """The files and bytes that are on workers."""
        return sum(len(s.jobs) for s in self._shares), sum(s.size for s in self._shares)

    def add(self, task: Task) -> None:
        self._queue(Job(task, task.size), first=task.urgent)

    def packed(self, job: Job, result: Any) -> None:
        if self._reading.pop(job, None) is None:
            return
        if not isinstance(result, Parcel):
            del self._held[job]
            self._deliver(job.task, result)
            return
        job.parcel = result
        job.size = self._held[job] = result.size
        if job is not self._accused:
            (self._ready.appendleft if job.task.urgent else self._ready.append)(job)

    def advance(self) -> None:
        threads = {member.address: member.threads for member in self._link.usable}
        if not threads:
            return
        given: dict[str, list[Share]] = {address: [] for address in threads}
        for share, (member, _) in self._shares.items():
            given.setdefault(member.address, []).append(share)
        self._isolate(threads, given)
        threads.pop(self._quarantine or "", None)
        while self._ready:
            share = self._pace.next_share(self._ready)
            if (address := taker(share, threads, given)) is None:
                break
            for _ in share.jobs:
                self._ready.popleft()
            given[address].append(share)
            self._send(share, address)
        held = sum(self._held.values())
        while self._waiting and (not held or held + self._waiting[0].size <= HELD_BYTES):
            job = self._waiting.popleft()
            held += job.size
            self._read(job, pack_file)

    def tidy(self) -> None:
        """Lets go of what is no longer wanted, and takes back what a lost worker had."""
        away = not self._link.usable
        for share, (member, carrying) in list(self._shares.items()):
            if member.gone or all(job.task.cancelled for job in share.jobs):
                carrying.cancel()
                self._take_back(share, share.jobs, blame=member.died)
        for job in [job for job in self._reading if job.task.cancelled]:
            self._reading.pop(job).cancelled = True
            del self._held[job]
        for queue in (self._suspects, self._ready, self._waiting):
            # While the cluster is away, no file's bytes are kept.
            stays = not away or queue is not self._ready
            leaving = {
                job: None
                for job in queue
                if job.task.cancelled or not stays or (away and _cannot_wait(job))
            }
            if leaving:
                kept = [job for job in queue if job not in leaving]
                queue.clear()
                queue.extend(kept)
                self._again(leaving)

    def _queue(self, job: Job, first: bool) -> None:
        task = job.task
        if task.cancelled:
            return
        losses = self._losses[_version(job)]
        if losses >= POISON_AFTER:
            detail = f"{POISON_AFTER} workers died with this file, the last ones with no other"
            self._deliver(task, ParseError(Reason.CRASHED, detail))
        elif not self._link.usable and _cannot_wait(job):
            self._slots.submit(task)
        elif losses >= SUSPECT_AFTER:
            self._suspects.append(job)
        elif task.urgent and job.size < LARGE and not losses and self._is_busy():
            self._read(job, parse_if_quick)  # no thread of a worker can be made to give way
        else:
            (self._waiting.appendleft if first else self._waiting.append)(job)

    def _is_busy(self) -> bool:
        threads = sum(member.threads for member in self._link.usable)
        return threads > 0 and (len(self._shares) >= threads or bool(self._ready))

    def _read(self, job: Job, function: Any) -> None:
        task = job.task
        reading = Task(function, task.context, task.argument, job, task.size, task.urgent)
        self._reading[job], self._held[job] = reading, job.size
        self._slots.submit(reading)

    def _isolate(self, threads: dict[str, int], given: dict[str, list[Share]]) -> None:
        if self._quarantine not in threads:
            self._quarantine = None
        if self._quarantine is None and (self._suspects or self._accused):
            self._quarantine = min(threads, key=lambda worker: len(given[worker]))
        if self._quarantine is None or given[self._quarantine] or self._accused in self._reading:
            return
        job, self._accused = self._accused, None
        if job and job.parcel:
            self._send(Share([job], job.size, 1), self._quarantine)
        elif self._suspects:
            self._accused = self._suspects.popleft()
            self._read(self._accused, pack_file)
        else:
            self._quarantine = None

    def _send(self, share: Share, address: str) -> None:
        member = self._link.members[address]
        self._shares[share] = member, asyncio.create_task(self._carry(share, member))
        for job in share.jobs:
            job.task.remote = True

    async def _carry(self, share: Share, member: Member) -> None:
        def arrived() -> None:
            self._release(share.jobs)
            self._changed()

        sites = dict(_pickled(job.site) for job in share.jobs)
        sealed = [self._sealed(share, {n: s for n, s in sites.items() if n not in member.sites})]
        try:
            # Asking whether it has arrived costs about as much as a small task.
            if share.size < LARGE:
                self._release(share.jobs)
            reply = await self._link.run(member, sealed, arrived if share.size >= LARGE else None)
        except Lost as lost:
            self._take_back(share, share.jobs, blame=lost.with_its_worker or member.died)
        else:
            member.sites = set() if reply.results is None else member.sites | sites.keys()
            self._finish(share, reply.results)
        self._changed()

    def _sealed(self, share: Share, sites: dict[str, bytes]) -> Sealed:
        parcels = [(_pickled(job.site)[0], job.parcel) for job in share.jobs if job.parcel]
        for job in share.jobs:
            job.parcel = None
        return Sealed.of(Bunch(self._limits, parcels, sites))

    def _finish(self, share: Share, results: Any) -> None:
        for job, result in zip(share.jobs, results or (), strict=False):
            job.task.remote = False
            if isinstance(result, ParseError) and result.reason == Reason.WORKER_LOST:
                self._losses[_version(job)] += 1  # its slot was killed, perhaps for want of memory
                self._again([job])
                continue
            self._losses.pop(_version(job), None)
            if result is Verdict.NEEDS_FOLDER:
                self._slots.submit(job.task)
                continue
            if isinstance(result, Outcome):
                self._pace.note(job, result.seconds)
            self._deliver(job.task, result)
        left = share.jobs[len(results or ()) :]
        if left and results is not None:
            left[0].alone = True
            self._pace.note(left[0], BUNCH_PATIENCE)
        self._take_back(share, left, blame=False)

    def _take_back(self, share: Share, jobs: list[Job], blame: bool) -> None:
        if self._shares.pop(share, None) is None:  # Dask can turn a cancellation into an error
            return
        if blame:
            self._losses.update(_version(job) for job in jobs if not job.task.cancelled)
        self._again(jobs)

    def _again(self, jobs: Iterable[Job]) -> None:
        jobs = list(jobs)
        self._release(jobs)
        for job in reversed(jobs):
            job.parcel, job.task.remote = None, False
            self._queue(job, first=True)

    def _release(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            self._held.pop(job, None)


def _cannot_wait(job: Job) -> bool:
    """A save may take text or readers away from what is being served."""
    return job.task.urgent and job.parse.served


def _version(job: Job) -> tuple[object, ...]:
    """The same for each task that reads the same bytes."""
    return job.site.source, job.parse.path, job.parse.stamp


@lru_cache(maxsize=MAX_CONTEXTS)
def _pickled(site: Site) -> tuple[str, bytes]:
    """With a name for it. A worker gets it only once, as a list of terms can be megabytes long."""
    data = pickle.dumps(site, pickle.HIGHEST_PROTOCOL)
    return hashlib.sha256(data).hexdigest()[:32], data
