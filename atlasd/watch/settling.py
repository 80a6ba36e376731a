"""Holds back a changed file until its writer has finished."""

import errno
import fcntl
import os
import signal
import stat
import time
from collections.abc import Container, Iterable
from typing import NamedTuple

from atlasd.watch.sweep import Sighting

# A file that is open for writing is read once it has been quiet this long, as some programs
# (Samba for an Office user, a logger) never close it.
OPEN_PATIENCE = 30.0
RECHECK = 0.1


class _Waiting(NamedTuple):
    stamp: int
    since: float
    due: float
    retried: bool


class Settling:
    def __init__(self, settle: float) -> None:
        self.settle = settle
        self.waiting: dict[str, _Waiting] = {}

    def is_settled(
        self, root: str, path: str, seen: Sighting, unclosed: Container[str], now: float
    ) -> bool:
        """Whether the file may be read. If not, it will be among `due` later.

        `unclosed` holds the files for which a write but no close was heard. Files that share
        one `now` fall due together.
        """
        waiting = self.waiting.pop(path, None)
        patience = max(OPEN_PATIENCE, self.settle)
        if waiting is None and time.time() - seen.ctime > patience:
            return True
        since = waiting.since if waiting and waiting.stamp == seen.stamp else now
        if now - since >= patience:
            return True
        if now - since < self.settle:
            due = since + self.settle
        else:
            is_open = _is_open_for_writing(os.path.join(root, path))
            if not (path in unclosed if is_open is None else is_open):
                return True
            due = now + RECHECK
        self.waiting[path] = _Waiting(seen.stamp, since, due, retried=waiting is not None)
        return False

    def due(self, among: Iterable[str]) -> list[str]:
        now, waiting = time.monotonic(), self.waiting
        return [path for path in among if path in waiting and waiting[path].due <= now]

    @property
    def has_untried(self) -> bool:
        """Whether a file has been looked at only once, and so may well be finished."""
        return not all(waiting.retried for waiting in self.waiting.values())

    def next_due(self) -> float:
        return min((waiting.due for waiting in self.waiting.values()), default=float("inf"))


def _is_open_for_writing(path: str) -> bool | None:
    """Asks the kernel, which refuses a read lease on such a file. None where it will not say."""
    if not hasattr(fcntl, "F_SETLEASE"):
        return None
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            return False
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return None
    try:
        # A writer that arrives in this instant raises a signal, by default a deadly one.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        # Network file systems give the same answer for every file that they have no grant for.
        return True if error.errno == errno.EAGAIN and _is_local(descriptor) else None
    finally:
        os.close(descriptor)
    return False


def _is_local(descriptor: int) -> bool:
    device = os.fstat(descriptor).st_dev
    number = f"{os.major(device)}:{os.minor(device)}"
    try:
        with open("/proc/self/mountinfo", errors="replace") as mounts:
            kinds = [line.split(" - ")[1] for line in mounts if line.split()[2] == number]
    except OSError:
        return False
    return not any(kind.startswith(("nfs", "cifs", "smb")) for kind in kinds)
