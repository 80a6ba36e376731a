"""The daemon on real documentation: a cold sync, a restart, a rule edit, and the delay of a save.

python -m benchmarks.daemon HTML_FOLDER... --pdfs PDF_FOLDER
"""

import argparse
import json
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from atlasd.store import served
from benchmarks.measuring import run_measured
from tests.harness import ATLASD, Daemon, Project, page, wait_for

SAVES = 100
COLD_SYNCS = 3


def measured_sync(project: Project, prefix: Sequence[str] = ()) -> tuple[dict, float, float]:
    """The summary, and the wall and CPU seconds over all processes."""
    cost = run_measured([*prefix, *ATLASD, "sync", "--json", "-c", project.config_file])
    return json.loads(cost.stdout), cost.seconds, cost.cpu


def default_project(root: Path) -> Project:
    project = Project(root)
    for key in ("workers", "settle", "delete_grace"):
        del project.config[key]
    project.configure()
    return project


@contextmanager
def during_backfill(daemon: Daemon, source: str) -> Iterator[None]:
    """Waits for it to begin, and says if it did not outlast what was measured."""

    def pending() -> float | None:
        return daemon.metric("atlasd_pending_files", source=source)

    wait_for(lambda: pending() or daemon.metric("atlasd_files", source=source), 120)
    yield
    if not pending():
        print("The backfill ended too soon, so its figures are partly those of an idle daemon.")


def report(name: str, summary: dict, seconds: float, cpu: float) -> None:
    counts = ", ".join(
        f"{summary[key]} {key}" for key in ("parsed", "unchanged", "skipped", "failed")
    )
    rate = f", {summary['parsed'] / cpu:.0f} files per CPU-second" if summary["parsed"] else ""
    print(f"{name}: {counts}; {seconds:.1f} s, {cpu:.1f} CPU-s{rate}")


def syncs(root: Path, sites: list[Path], pdfs: Path) -> None:
    project = default_project(root)
    for number, site in enumerate(sites):
        project.source(f"site{number}", path=str(site.absolute()))
    usable = [str(core) for core in sorted(os.sched_getaffinity(0))]
    for cores in (usable[0], ",".join(usable[:2])):
        runs = []
        for _ in range(COLD_SYNCS):
            shutil.rmtree(project.state, ignore_errors=True)
            runs.append(measured_sync(project, ["taskset", "--cpu-list", cores]))
        report(f"cold sync of the HTML on cores {cores}", *min(runs, key=lambda run: run[1]))
    project.source("pdfs", path=str(pdfs.absolute()), include=["*.pdf"], follow_symlinks=True)
    report("the PDFs added", *measured_sync(project))
    report("restart", *measured_sync(project))
    project.rules({"junk": {"ids": ["cookie-banner"]}}, "site0")
    report(f"rule edit on {sites[0]}", *measured_sync(project))


def save_delays(
    project: Project, name: str, saves: int, places: Sequence[str] = ("docs/saved.html",)
) -> None:
    """Saves a page in each of `places` in turn. A `{}` in one stands for the save's number."""
    delays = []
    with project.store() as store:

        def shows(path: str, text: str) -> bool:
            with store.reading() as db:
                return text in (served.document(db, path) or "")

        for number in range(saves):
            path, text = places[number % len(places)].format(number), f"{name}, save {number}."
            started = time.perf_counter()
            project.write(path, page(f"<p>{text}</p>" * 100))
            while not shows(path, text):
                time.sleep(0.01)
            delays.append(time.perf_counter() - started)
    median, p95 = (
        statistics.median(delays),
        statistics.quantiles(delays, n=20, method="inclusive")[-1],
    )
    print(f"save to store, {name}: median {median:.2f} s, p95 {p95:.2f}, longest {max(delays):.2f}")


def saves(root: Path, pdfs: Path) -> None:
    project = default_project(root)
    project.source("pdfs")
    try:
        daemon = project.start()
        save_delays(project, "idle", SAVES)
        for copy in range(10):
            shutil.copytree(pdfs, root / f"pdfs/{copy}")
        with during_backfill(daemon, "pdfs"):
            save_delays(project, "during a backfill of PDFs", SAVES)
    finally:
        project.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="+", type=Path)
    parser.add_argument("--pdfs", type=Path, required=True)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        syncs(Path(scratch, "syncs"), arguments.sites, arguments.pdfs)
        saves(Path(scratch, "saves"), arguments.pdfs)


if __name__ == "__main__":
    main()
