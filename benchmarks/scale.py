"""The daemon with many small files: at rest, in a burst, and with a million in the store.

python -m benchmarks.scale rest 100000
python -m benchmarks.scale burst 50000
python -m benchmarks.scale full 1000000
"""

import argparse
import os
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path

from atlasd.config import load_config
from atlasd.store.database import open_writer
from benchmarks.daemon import default_project, measured_sync, save_delays
from benchmarks.measuring import cpu_so_far, memory_mb
from tests.harness import Daemon, Project, wait_for

FILES_A_FOLDER = 100
SWEEP_INTERVAL = 60  # the default
SCRAPE_INTERVAL = 15  # as in monitoring/prometheus/prometheus.yml
AN_HOUR = 3600


def write_notes(root: Path, count: int) -> None:
    for number in range(count):
        if not number % FILES_A_FOLDER:
            folder = root / f"{number // FILES_A_FOLDER**2}/{number // FILES_A_FOLDER}"
            folder.mkdir(parents=True)
        with open(f"{folder}/note-{number}.md", "w") as file:
            file.write(f"# Note {number}\n\nA few words on part {number % 977}.\n\n- one\n- two\n")


def write_uncached_notes(root: Path, count: int) -> None:
    """Else a small set would be read from the page cache, and only a large one from the disk."""
    write_notes(root, count)
    os.sync()
    for path in root.rglob("*.md"):
        with open(path, "rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def bare_sweep(folder: str) -> None:
    for entry in os.scandir(folder):
        bare_sweep(entry.path) if entry.is_dir() else entry.stat()


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def family(daemon: Daemon) -> list[int]:
    return [daemon.process.pid, *daemon.descendants()]


def indexed(daemon: Daemon) -> float:
    time.sleep(1)  # a scrape is work for the daemon too
    return daemon.metric("atlasd_files", state="indexed")


def scrape_until_stored(daemon: Daemon, count: int) -> None:
    """At Prometheus's pace. The log tells of the end, which a scrape would see late."""
    deadline, next_scrape = time.monotonic() + AN_HOUR, 0.0
    while (now := time.monotonic()) < deadline:
        if daemon.logs("pass finished") or now >= next_scrape:
            if daemon.metric("atlasd_files", state="indexed") == count:
                return
            next_scrape = now + SCRAPE_INTERVAL
        time.sleep(0.2)
    raise TimeoutError("the files were not all stored within an hour")


@contextmanager
def peak_memory(daemon: Daemon) -> Iterator[None]:
    readings, over = [memory_mb(family(daemon))], threading.Event()

    def watch() -> None:
        while not over.wait(0.5):
            readings.append(memory_mb(family(daemon)))

    threading.Thread(target=watch, daemon=True).start()
    yield
    over.set()
    print(
        f"memory over all processes: at most {max(readings):.0f} MB, at the end {readings[-1]:.0f}"
    )


def rest(project: Project, count: int) -> None:
    write_uncached_notes(project.root / "docs", count)
    summary, seconds, cpu = measured_sync(project)
    print(f"cold sync: {summary['parsed']:,} files in {seconds:.1f} s, {cpu:.1f} CPU-s")
    sweep = min(seconds_of(lambda: bare_sweep(str(project.root / "docs"))) for _ in range(3))
    seconds, cpu = min(measured_sync(project)[1:] for _ in range(3))
    print(f"unchanged: {seconds:.2f} s, {cpu:.2f} CPU-s; {seconds / sweep:.1f} bare sweeps")
    daemon = project.start()
    pids, before = family(daemon), cpu_so_far(family(daemon))
    time.sleep(2 * SWEEP_INTERVAL + 1)
    share = (cpu_so_far(pids) - before) / (2 * SWEEP_INTERVAL + 1)
    print(f"idle: {share:.2%} of a core, {memory_mb(pids):.0f} MB over all processes")


def burst(project: Project, count: int) -> None:
    project.source("other")
    daemon, started = project.start(), time.perf_counter()
    writer = get_context("spawn").Process(
        target=write_notes, args=(project.root / "docs/burst", count)
    )
    with peak_memory(daemon):
        writer.start()
        save_delays(project, "during the burst", 40, ["docs/saved/{}.html", "other/{}.html"])
        print(f"{indexed(daemon) - 40:,.0f} of its files were stored by the end of these saves")
        wait_for(lambda: indexed(daemon) == count + 40, AN_HOUR)
    print(f"{count:,} files stored in {time.perf_counter() - started:.0f} s")
    writer.join()


def full(project: Project, count: int) -> None:
    write_uncached_notes(project.root / "docs", count)
    daemon, started = project.start(wait=False), time.perf_counter()
    with peak_memory(daemon):
        scrape_until_stored(daemon, count)
        print(f"{count:,} files stored in {time.perf_counter() - started:.1f} s")
        save_delays(project, "over two sweeps", 8 * SWEEP_INTERVAL)
        print(f"a scrape: {seconds_of(lambda: daemon.get('/metrics')):.2f} s")
    daemon.kill()
    started = time.perf_counter()
    with peak_memory(daemon := project.start(wait=False)):
        wait_for(lambda: daemon.logs("pass finished"), AN_HOUR)
    print(f"a restart, up to the end of its first pass: {time.perf_counter() - started:.0f} s")
    daemon.stop()
    with open_writer(load_config(project.config_file)) as store:
        with store.reading() as db:
            size = store.size(db) / 2**20
        seconds = seconds_of(lambda: store.rewrite() and store.empty_log())
    print(f"a purge of the store's {size:,.0f} MB: {seconds:.0f} s")


def main() -> None:
    runs = {run.__name__: run for run in (rest, burst, full)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", choices=runs)
    parser.add_argument("count", type=int)
    parser.add_argument("--database-url", help="an empty PostgreSQL database")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        project = default_project(Path(scratch))
        project.configure(database_url=arguments.database_url)
        try:
            runs[arguments.run](project, arguments.count)
        finally:
            project.close()


if __name__ == "__main__":
    main()
