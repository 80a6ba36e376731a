"""What the quality signals flag on healthy folders, and what they and a scrape cost.

python benchmarks/signals.py sync FOLDER...
python benchmarks/signals.py scrape [--documents 100000]
"""

import argparse
import functools
import resource
import tempfile
import time
from collections import Counter
from itertools import count
from pathlib import Path
from statistics import median

import structlog
import yaml

from atlasd.config import load_setup
from atlasd.daemon.once import sync_once
from atlasd.drift import boilerplate, thin
from atlasd.drift.history import History
from atlasd.flags import Flag, PageAnomaly
from atlasd.metrics import Metrics
from atlasd.parsers.html import page
from atlasd.pipeline import record, run
from atlasd.store import documents, files, reports
from atlasd.store.database import open_reader, open_writer
from atlasd.store.rows import DocumentRow, FileRow, Mark, SourceRow
from atlasd.sync import outcomes
from atlasd.sync.plan import plans_of
from atlasd.workers import jobs

# Every call that a cold sync makes for the signals' sake.
IN_WORKER = [(run, "signals"), (record, "shape_of"), (page, "lost_prose")]
IN_WRITER = [
    *((outcomes, "judge"), (History, "to_json"), (documents, "put_marks"), (thin, "review")),
    *((boilerplate, name) for name in ("findings", "discover", "forget_quotes", "unlocated")),
]
spent = Counter()


def clocked(place, function):
    @functools.wraps(function)
    def timed(*arguments):
        started = time.thread_time()
        result = function(*arguments)
        spent[place] += time.thread_time() - started
        return result

    return timed


def setup_in(scratch, folder):
    config = {"state_dir": "state", "settle": 0, "sources": [{"name": "s", "path": str(folder)}]}
    Path(scratch, "config.yaml").write_text(yaml.safe_dump(config))
    return load_setup(Path(scratch, "config.yaml"))


def cpu():
    return sum(resource.getrusage(resource.RUSAGE_SELF)[:2])


def cold_sync(folder):
    """The writer is timed in a real sync; the workers' job is then done again in this process."""
    spent.clear()
    with tempfile.TemporaryDirectory() as scratch:
        setup, started = setup_in(scratch, folder), cpu()
        sync_once(setup, structlog.wrap_logger(structlog.ReturnLogger()), lambda *_: None)
        total = cpu() - started
        with open_reader(setup.config) as store:
            listed = [file for file in reports.list_files(store) if file.documents]
            with store.reading() as db:
                stamps = dict(files.stamps(db, "s"))
    site, started = plans_of(setup, None)["s"].site, cpu()
    for path, stamp in stamps.items():
        jobs.parse_file(site, jobs.ParseJob(path, stamp), lambda: None)
    total += cpu() - started
    flagged = [file for file in listed if file.flags]
    added = spent.total() / (total - spent.total())
    print(
        f"| {folder} | {len(listed):,} | {len(flagged)} ({len(flagged) / len(listed):.2%}) "
        f"| {total:.1f} | {spent['worker']:.2f} + {spent['writer']:.2f} | {added:.1%} |"
    )
    for file in flagged[:20]:
        print(f"    {file.id}: {file.evidence}", flush=True)


def fill(db, size, scored=False, paged=False, flagged=False):
    """Only the rows and columns that a scrape reads: it never opens a document."""
    ids = [f"s/guide/page-{n:07}.html" for n in range(size)]
    files.put_sources(db, [SourceRow("s")])
    files.put(db, (FileRow(id_, "s", id_, "indexed", documents=1) for id_ in ids))
    rows = (
        DocumentRow(id_, id_, "s", "h" * 400, "", id_, id_, id_, 1)._replace(
            fidelity=1 - n % 50 / 1000 if scored else None,
            pages=10 * paged,
            chars_per_page=1000 + n * 7 % 2000 if paged else None,
        )
        for n, id_ in enumerate(ids)
    )
    documents.put(db, rows)
    kinds = [("flag", Flag.THEME_DRIFT), ("flag", Flag.CONTENT_LOST)] * flagged
    kinds += [("page", PageAnomaly.EMPTY)] * paged
    documents.put_marks(db, [], (Mark(id_, *kind, "s", 1) for id_ in ids for kind in kinds))


def scrapes(size):
    print("| documents | at rest, ms | after a commit, ms |\n|---|---|---|")
    kinds = {
        "no references": {},
        "all scored": {"scored": True},
        "all scored, with two flags each": {"scored": True, "flagged": True},
        "all paged, each with an empty page": {"paged": True},
        "all of these": {"scored": True, "flagged": True, "paged": True},
    }
    for name, kind in kinds.items():
        with tempfile.TemporaryDirectory() as scratch:
            setup = setup_in(scratch, scratch)
            with open_writer(setup.config) as store:
                with store.writing() as db:
                    fill(db, size, **kind)
                times = [scrape_ms(store, setup, commits) for commits in (int, count().__next__)]
        print(f"| {name} | {times[0]:.1f} | {times[1]:.1f} |", flush=True)


def scrape_ms(store, setup, commits):
    metrics, times = Metrics(store, commits), []
    metrics.configured(setup)
    for turn in range(15):
        with store.writing() as db:
            files.put_sources(db, [SourceRow("s", pending=turn)])
        started = time.thread_time()
        metrics.exposition()
        times.append(1000 * (time.thread_time() - started))
    return median(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("sync").add_argument("folders", type=Path, nargs="+")
    commands.add_parser("scrape").add_argument("--documents", type=int, default=100_000)
    args = parser.parse_args()
    if args.command == "scrape":
        return scrapes(args.documents)
    for place, calls in (("worker", IN_WORKER), ("writer", IN_WRITER)):
        for owner, name in calls:
            setattr(owner, name, clocked(place, getattr(owner, name)))
    print("| folder | documents | flagged | CPU-s | signals: workers + writer | added |")
    print("|---|---|---|---|---|---|")
    for folder in args.folders:
        cold_sync(folder.absolute())
    return None


if __name__ == "__main__":
    main()
