"""`atlasd sync`: the daemon's engine, for one pass."""

import time
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from atlasd.config import Setup
from atlasd.logs import PassLog
from atlasd.store import reports
from atlasd.store.database import StoreError, open_writer
from atlasd.sync.engine import Engine
from atlasd.sync.events import FileRead
from atlasd.workers.cluster import ClusterError

WRITER_PATIENCE = 3.0  # seconds beyond `settle` to wait for files that are still being written
STORE_PATIENCE = 5.0


class Summary(NamedTuple):
    parsed: int
    unchanged: int
    deleted: int
    failed: int
    needs_ocr: int
    skipped: int
    unsettled: int  # still being written, and left for the next pass
    held_deletions: int
    sources_down: list[str]


def sync_once(setup: Setup, log: Any, progress: Callable[[int, int], None]) -> Summary:
    """Raises `StoreError` and `ClusterError`."""
    passes = PassLog(log)
    results: dict[str, str] = {}  # by file, as one may be read again when its twin arrives
    with open_writer(setup.config) as store:
        engine = Engine(store, setup, once=True)
        try:
            last_work = last_write = time.monotonic()
            while True:
                events = engine.step()
                passes.add(events)
                for read in (event for event in events if isinstance(event, FileRead)):
                    if read.result != "unchanged":
                        last_work = last_work if read.id in results else time.monotonic()
                        results[read.id] = read.result
                progress(len(results), engine.pending)
                now = time.monotonic()
                last_write = last_write if engine.store_error else now
                if engine.store_error and now - last_write > STORE_PATIENCE:
                    raise StoreError(engine.store_error)
                _check_cluster(engine, setup)
                # Looking at very many new files again can itself take longer than our patience.
                last_work = now if engine.untried else last_work
                given_up = now - last_work > setup.config.settle + WRITER_PATIENCE
                if engine.at_rest and (given_up or not engine.unsettled):
                    break
            engine.purger.run_before_exit()
        finally:
            engine.close()
        with store.reading() as db:
            figures = reports.figures(db)
    counts = Counter(results.values())
    summary = Summary(
        parsed=counts["parsed"],
        unchanged=max(sum(each.files.total() for each in figures) - len(results), 0),
        deleted=passes.counts["deleted"],
        failed=counts["failed"],
        needs_ocr=counts["needs_ocr"],
        skipped=counts["skipped"],
        unsettled=engine.unsettled,
        held_deletions=sum(each.source.held for each in figures),
        sources_down=[f.source.name for f in figures if f.source.down and f.source.configured],
    )
    passes.flush("pass finished", parsed=summary.parsed, unchanged=summary.unchanged)
    return summary


def _check_cluster(engine: Engine, setup: Setup) -> None:
    pool, cluster = engine.cluster, setup.config.cluster
    if pool and cluster and pool.stalled > cluster.wait_seconds and not engine.restamping:
        engine.purger.run_before_exit()
        left = f"files left for the next pass: {engine.pending:,}"
        raise ClusterError(f"the cluster takes no work: {pool.status.trouble}; {left}")
