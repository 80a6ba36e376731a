"""What runs in a Dask worker. Dask cannot stop a thread, so the thread only watches a slot."""

import pickle
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from distributed import get_worker
from distributed.core import Status

from atlasd.config import Limits
from atlasd.failure import ParseError
from atlasd.workers.child import MAX_CONTEXTS
from atlasd.workers.cluster import versions
from atlasd.workers.cluster.parcels import Parcel, parse_parcel
from atlasd.workers.pool import BLOATED_MB, IDLE_SECONDS
from atlasd.workers.process import Interrupted, Task, Worker

BUNCH_PATIENCE = 2.0  # seconds after which a bunch comes back, with what it has


class Sealed:
    """A pickle that Dask passes on without opening or quoting it.

    Dask logs the `repr` of a failed task's arguments, and the start of a message that it cannot
    unpickle. A buffer travels beside that message.
    """

    def __init__(self, data: bytes | memoryview) -> None:
        self._data = data

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return Sealed, (pickle.PickleBuffer(self._data) if protocol >= 5 else bytes(self._data),)

    @classmethod
    def of(cls, value: object) -> "Sealed":
        return cls(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))

    def open(self) -> Any:
        return pickle.loads(self._data)


class Bunch(NamedTuple):
    limits: Limits
    parcels: Sequence[tuple[str, Parcel]]  # each with the name of its site
    sites: Mapping[str, bytes]  # pickled; only those that the worker has not had yet


class Reply(NamedTuple):
    installed: versions.Versions
    # For the first parcels; a slow one ends a bunch. None: the versions or a site were wanting.
    results: Sequence[Any] | None


def run_bunch(wanted: versions.Versions, sealed: Sealed) -> Sealed:
    """The Dask task. Its result, which Dask may spill to disk, holds only redacted text."""
    installed = versions.installed()
    # Checked again for each task, since another worker may have come to the same address.
    results = None if versions.difference(wanted, installed) else _parse_all(sealed.open())
    return Sealed.of(Reply(installed, results))


def is_ready() -> bool:
    """For the scheduler, which has to import this module before it can pass a task on."""
    return True


def _parse_all(bunch: Bunch) -> list[Any] | None:
    if not bunch.parcels:  # a new worker's trial
        _SHELF.put_back(_SHELF.take(bunch.limits))
    sites = {name: _SHELF.site(name, bunch.sites.get(name)) for name, _ in bunch.parcels}
    if None in sites.values():
        return None
    alone, deadline = len(bunch.parcels) == 1, time.monotonic() + BUNCH_PATIENCE
    unwanted = _unwanted()

    def give_up(_: float) -> bool:
        return unwanted() or (not alone and time.monotonic() > deadline)

    results: list[Any] = []
    for name, parcel in bunch.parcels:
        slot = _SHELF.take(bunch.limits)
        try:
            results.append(slot.run(Task(parse_parcel, sites[name], parcel, None), alone, give_up))
        except ParseError as error:
            results.append(error)
        except Interrupted:
            break
        finally:
            _SHELF.put_back(slot)
        if give_up(0):
            break
    return results


def _unwanted() -> Callable[[], bool]:
    """Gives a test of whether the daemon has dropped this thread's task, or the worker ends."""
    worker = get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    ending = (Status.closing, Status.closed)
    return lambda: task is None or task.state == "cancelled" or worker.status in ending


class _Shelf:
    """What the threads of a Dask worker keep from one task to the next."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._sites: dict[str, object] = {}
        self._idle: list[tuple[Worker, float]] = []  # and since when
        self._tidying = False

    def site(self, name: str, pickled: bytes | None) -> object | None:
        with self._lock:
            if pickled is not None and name not in self._sites:
                if len(self._sites) >= MAX_CONTEXTS:
                    del self._sites[next(iter(self._sites))]
                self._sites[name] = pickle.loads(pickled)
            return self._sites.get(name)

    def take(self, limits: Limits) -> Worker:
        """A slot that no other thread is using."""
        with self._lock:
            while self._idle:
                slot, _ = self._idle.pop()
                if slot.usable and slot.limits == limits:
                    return slot
                slot.kill()
        try:
            return Worker(limits)
        except (OSError, EOFError) as error:
            # No fault of the file's: the daemon refuses a worker whose task fails.
            raise RuntimeError(f"no slot can be started: {error}") from None

    def put_back(self, slot: Worker) -> None:
        if not slot.alive or slot.memory_mb() > min(slot.limits.worker_memory_mb / 2, BLOATED_MB):
            slot.kill()
            return
        with self._lock:
            self._idle.append((slot, time.monotonic()))
            if not self._tidying:
                self._tidying = True
                threading.Thread(target=self._tidy, name="idle slots", daemon=True).start()

    def _tidy(self) -> None:
        while True:
            time.sleep(IDLE_SECONDS / 2)
            with self._lock:
                while self._idle and time.monotonic() - self._idle[0][1] > IDLE_SECONDS:
                    self._idle.pop(0)[0].kill()


_SHELF = _Shelf()
