"""What a command or a running daemon costs, over all of its processes."""

import ctypes
import os
import resource
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

PR_SET_CHILD_SUBREAPER = 36


class Cost(NamedTuple):
    seconds: float
    cpu: float
    stdout: str


def run_measured(command: Sequence[object], **options: Any) -> Cost:
    """Raises `CalledProcessError`. The caller's other children must not end meanwhile."""
    # A fork server and its workers end after their command does; adopted, they are counted too.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    before, started = _cpu_of_children(), time.perf_counter()
    words = [str(word) for word in command]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(words, process_group=0, **pipes, **options) as process:
        stdout, stderr = process.communicate()
    seconds = time.perf_counter() - started
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-process.pid, 0)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, words, stdout, stderr)
    return Cost(seconds, _cpu_of_children() - before, stdout)


def best_cpu_seconds(
    contestants: Mapping[str, Callable[[Path], object]], paths: Sequence[Path], rounds: int = 5
) -> dict[str, float]:
    """Each one's total. They take each file in turn, so a busy machine slows all of them alike."""
    totals = dict.fromkeys(contestants, 0.0)
    times: dict[tuple[str, Path], list[float]] = defaultdict(list)
    for _, path, name in product(range(rounds), paths, contestants):
        start = time.process_time()
        contestants[name](path)
        times[name, path].append(time.process_time() - start)
    for (name, _path), seconds in times.items():
        totals[name] += min(seconds)
    return totals


def cpu_so_far(pids: Iterable[int]) -> float:
    """The seconds that living processes, and their children that have ended, have used."""
    seconds = 0.0
    for pid in pids:
        with suppress(OSError):  # it has just ended, and now counts for its parent
            fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
            own = time.clock_gettime(~pid << 3 | 2)  # its CPU clock, far finer than ticks
            seconds += own + (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
    return seconds


def memory_mb(pids: Iterable[int]) -> float:
    """Proportional memory, which counts a page that the processes share once."""
    kilobytes = 0
    for pid in pids:
        with suppress(OSError, IndexError):  # it has just ended
            rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
            kilobytes += int(rollup.partition("\nPss:")[2].split()[0])
    return kilobytes / 1024


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
