"""What Prometheus sees: counters of this process, and gauges read from the store."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from importlib.metadata import version

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from atlasd.config import Setup
from atlasd.failure import Reason
from atlasd.flags import Flag, PageAnomaly, State
from atlasd.parsers.registry import PARSERS
from atlasd.store import reports
from atlasd.store.database import Store, StoreError
from atlasd.store.reports import Figures
from atlasd.sync.events import FileRead
from atlasd.workers.cluster import Status

_BUCKETS = (0.002, 0.01, 0.05, 0.25, 1, 5, 30, 120, 600)
_FAILURES = [r for r in Reason if not r.is_skip or r == Reason.EMPTY]
_TOKEN_KINDS = ("prompt", "completion")

_SINGLE: dict[str, tuple[str, Callable[[Figures], float | None]]] = {
    "pages": ("Pages of the paged documents.", lambda f: f.pages),
    "chars_per_page_median": ("Median over the paged documents.", lambda f: f.chars_per_page),
    "fidelity_mean_ratio": ("Mean word fidelity against references.", lambda f: f.fidelity_mean),
    "fidelity_min_ratio": ("Lowest word fidelity against a reference.", lambda f: f.fidelity_min),
    "fidelity_references": ("Documents that are scored.", lambda f: f.references),
    "source_up": ("Whether the source's root can be read.", lambda f: not f.source.down),
    "pending_files": ("Files waiting to be parsed.", lambda f: f.source.pending),
    "held_deletions": ("Documents whose deletion awaits the operator.", lambda f: f.source.held),
    "last_sweep_success_timestamp_seconds": (
        "When every file was last looked at; 0 if never.",
        lambda f: f.source.swept_at or 0,
    ),
}
_LABELLED: dict[str, tuple[str, str, Iterable[str], Callable[[Figures], Mapping[str, int]]]] = {
    "files": ("Files by state.", "state", State, lambda f: f.files),
    "flagged_documents": ("Documents by quality flag.", "flag", Flag, lambda f: f.flags),
    "anomalous_pages": (
        "Pages by what is odd.",
        "reason",
        PageAnomaly,
        lambda f: f.anomalous_pages,
    ),
}


class Metrics:
    """`commits` tells whether the store has changed since the last scrape."""

    def __init__(self, store: Store, commits: Callable[[], int]) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self._registry = registry = CollectorRegistry()
        self._corpus = _Corpus(store, commits)
        registry.register(self._corpus)
        self.cluster = _Cluster()
        registry.register(self.cluster)
        ProcessCollector(registry=registry)

        def counter(name: str, text: str, *labels: str) -> Counter:
            return Counter(f"atlasd_{name}", text, ("source", *labels), registry=registry)

        def gauge(name: str, text: str, *labels: str) -> Gauge:
            return Gauge(f"atlasd_{name}", text, labels, registry=registry)

        self._parses = counter("parses", "Files parsed, with or without success.", "format")
        self._failures = counter("parse_failures", "Parses that failed.", "format", "reason")
        self._redactions = counter("redactions", "Values redacted.", "rule")
        self._tokens = counter("vision_tokens", "Tokens that the vision model used.", "kind")
        self._duration = Histogram(
            "atlasd_parse_duration_seconds",
            "The time that a file takes in its worker.",
            ["source"],
            buckets=_BUCKETS,
            registry=registry,
        )
        self._reloaded = gauge("config_last_reload_successful", "Whether the last reload worked.")
        self._reloaded_at = gauge(
            "config_last_reload_success_timestamp_seconds", "When the running rules were loaded."
        )
        self._sweep_interval = gauge("sweep_interval_seconds", "How often every file is looked at.")
        self.store_writable = gauge("store_writable", "Whether the last write to the store worked.")
        self.store_writable.set(1)
        self.purge_overdue = gauge("purge_overdue_seconds", "How long a due purge has not worked.")
        self._standby = gauge("standby", "Whether it waits for another daemon to stop writing.")
        gauge("build_info", "The version of atlasd.", "version").labels(version("atlasd")).set(1)

    def configured(self, setup: Setup) -> None:
        """Every series starts at 0, so that its first increase is seen."""
        self._reloaded.set(1)
        self._reloaded_at.set(time.time())
        self._sweep_interval.set(setup.config.sweep_interval)
        for source, rules in setup.rules.items():
            self._duration.labels(source)
            for parser in PARSERS:
                self._parses.labels(source, parser.name)
                for reason in _FAILURES:
                    self._failures.labels(source, parser.name, reason)
            for name in rules.redact.names:
                self._redactions.labels(source, name)
            for kind in _TOKEN_KINDS:
                self._tokens.labels(source, kind)

    def standing_by(self, standby: bool) -> None:
        """The corpus is for the writer to report, or each alert would come twice."""
        self._standby.set(standby)
        self._corpus.silent = standby

    def reload_failed(self) -> None:
        self._reloaded.set(0)

    def count(self, read: FileRead) -> None:
        for kind in _TOKEN_KINDS:
            if tokens := read.usage[f"{kind}_tokens"]:
                self._tokens.labels(read.source, kind).inc(tokens)
        if read.result in ("unchanged", "skipped") or read.format is None:
            return
        self._parses.labels(read.source, read.format).inc()
        self._duration.labels(read.source).observe(read.seconds)
        if read.failure:
            self._failures.labels(read.source, read.format, read.failure.reason).inc()
        for rule, hits in read.redactions.items():
            self._redactions.labels(read.source, rule).inc(hits)

    def figures(self) -> list[Figures]:
        return self._corpus.figures()

    def exposition(self) -> bytes:
        return generate_latest(self._registry)


class _Cluster(Collector):
    status: Status | None = None  # without a cluster there are no series

    def collect(self) -> Iterator[Metric]:
        if (status := self.status) is None:
            return
        for name, text, value in (
            ("up", "Whether the Dask scheduler answers.", status.connected),
            ("workers", "Dask workers that take files.", status.workers),
            ("refused_workers", "Dask workers that are given no files.", status.refused),
            ("threads", "Files that the workers can parse at a time.", status.threads),
            ("files_in_flight", "Files that are on workers.", status.files),
            ("in_flight_bytes", "The size of the files that are on workers.", status.bytes),
        ):
            yield GaugeMetricFamily(f"atlasd_cluster_{name}", text, float(value))


class _Corpus(Collector):
    def __init__(self, store: Store, commits: Callable[[], int]) -> None:
        self._store, self._commits = store, commits
        self._lock = threading.Lock()
        self.silent = False
        self._as_of = -1
        self._figures: list[Figures] = []

    def figures(self) -> list[Figures]:
        # With a broken store the last figures stand, and `store_writable` tells.
        with self._lock, suppress(StoreError):
            if (commits := self._commits()) != self._as_of:
                with self._store.reading() as db:
                    self._figures, self._as_of = reports.figures(db), commits
        return self._figures

    def collect(self) -> Iterator[Metric]:
        figures = [] if self.silent else self.figures()
        for name, (text, value_of) in _SINGLE.items():
            family = GaugeMetricFamily(f"atlasd_{name}", text, labels=["source"])
            for each in figures:
                if (value := value_of(each)) is not None:
                    family.add_metric([each.source.name], float(value))
            yield family
        for name, (text, label, known, counts_of) in _LABELLED.items():
            family = GaugeMetricFamily(f"atlasd_{name}", text, labels=["source", label])
            for each in figures:
                counts = dict.fromkeys(map(str, known), 0) | dict(counts_of(each))
                for kind, count in counts.items():
                    family.add_metric([each.source.name, kind], count)
            yield family
