"""`atlasd run`. A signal sets a flag, and the loop acts."""

import json
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from atlasd.config import Config, Setup
from atlasd.daemon.access import Access
from atlasd.daemon.reloader import Reloader
from atlasd.daemon.seat import Seat
from atlasd.daemon.systemd import Notifier
from atlasd.logs import PassLog
from atlasd.metrics import Metrics
from atlasd.rules import ConfigError
from atlasd.store import facts
from atlasd.store.database import Store, StoreError, store_of
from atlasd.store.sqlite import FILE_NAME
from atlasd.sync.events import FileRead
from atlasd.web.api import api_routes
from atlasd.web.console.routes import console_routes
from atlasd.web.console.running import Running
from atlasd.web.probes import Probes, probe_routes
from atlasd.web.server import Server, app_of
from atlasd.workers.cluster import Status

STUCK_AFTER = 60.0  # seconds without a turn of the loop
LONGEST_PASS = 60.0  # seconds after which a pass is logged although it goes on
NEED_A_RESTART = ("state_dir", "database_url", "listen", "metrics_listen", "tls")

Progress = Callable[[int, int], None]  # files done, files left


def run(path: Path, log: Any, progress: Progress) -> None:
    """Until SIGTERM or SIGINT. Raises `ConfigError`, `StoreError` and `ListenError`."""
    reloader = Reloader(path)
    signal.signal(signal.SIGHUP, lambda *_: reloader.request())
    setup = reloader.load()
    # The watchers make many short system calls, and would wait 5 ms for the interpreter after each.
    sys.setswitchinterval(0.001)
    with ExitStack() as stack:
        store = stack.enter_context(store_of(setup.config, "writer"))
        seat = Seat(store, setup)
        stack.callback(seat.close)
        daemon = Daemon(store, seat, setup, log, Access(store, path, setup.config, log))
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, daemon.stop)
        daemon.step()  # so that every source has its series from the first scrape
        addresses = {}
        for name, app in daemon.apps().items():
            tls = setup.config.tls if name == "listen" else None
            server = Server(app, getattr(setup.config, name), tls)
            stack.callback(server.stop)
            addresses[name] = server.address
        stack.callback(daemon.console.inspector.close)
        daemon.listening(addresses["listen"])
        reloader.start(daemon.offer)
        log.info("started", config=str(path), sources=list(setup.rules), **addresses)
        if setup.config.database_url and os.path.exists(old := setup.config.state_dir / FILE_NAME):
            log.warning("a SQLite store is left over, and nothing purges it", path=str(old))
        daemon.loop(progress)
    log.info("stopped")


class Daemon:
    def __init__(self, store: Store, seat: Seat, setup: Setup, log: Any, access: Access) -> None:
        self._store, self._seat, self._log, self._access = store, seat, log, access
        self._started_with = setup.config
        self._metrics = Metrics(store, lambda: seat.commits)
        self._metrics.configured(setup)
        self.console = Running(store, seat, setup, self._metrics.figures)
        self._notifier = Notifier()
        self._pass = PassLog(log)
        self._offers: SimpleQueue[Setup | ConfigError] = SimpleQueue()
        self._fidelity_before: dict[str, float | None] | None = None
        self._reload_failed = self._stopping = False
        self._beat = time.monotonic()
        self._address, self._term = "", 0
        self._recorded: tuple[int, list[str]] | None = None  # a term, and its troubles
        store.keep_going = self._still_here

    def apps(self) -> dict[str, Any]:
        """By the config key of their address."""
        probes = probe_routes(
            Probes(self._metrics.exposition, self._why_unhealthy, self._why_unready)
        )
        api = api_routes(self._store, self._access.tokens, self._access.news)
        apps = {"listen": app_of(probes, api, console_routes(self.console, self._access.tokens))}
        if self._started_with.metrics_listen:
            apps["metrics_listen"] = app_of(probes)
        return apps

    def listening(self, address: str) -> None:
        self._address = address
        self._keep_up()

    def stop(self, *_: object) -> None:
        self._stopping = True
        self._seat.wake()

    def offer(self, loaded: Setup | ConfigError) -> None:
        self._access.reload(loaded)
        self._offers.put(loaded)
        self._seat.wake()

    def step(self) -> None:
        term = self._seat.term
        events = self._seat.step()
        if term != self._seat.term and not self._pass.counts:
            self._pass = PassLog(self._log)  # the wait was no part of it
        for event in events:
            if isinstance(event, FileRead):
                self._metrics.count(event)
        self._metrics.store_writable.set(not self._seat.store_error)
        self._metrics.purge_overdue.set(
            self._seat.engine.purger.overdue if self._seat.engine else 0
        )
        self._metrics.standing_by(self._seat.standby)
        self._metrics.cluster.status = cluster = self._cluster_status()
        self.console.cluster_trouble = cluster.trouble if cluster else None
        self._pass.add(events)

    def loop(self, progress: Progress) -> None:
        self._notifier.ready()
        while self._still_here():
            while not self._offers.empty():
                self._reload(self._offers.get())
            self.step()
            self._keep_up()
            pending = self._seat.engine.pending if self._seat.engine else 0
            progress(self._pass.counts.total(), pending)
            self._sum_up()
            self._notifier.status(self._status(pending))
            self._record(self._troubles())
        self._record([])
        self._access.news.end()
        self._notifier.stopping()

    def _keep_up(self) -> None:
        if self._term != self._seat.term:
            self._term = self._seat.term
            self._access.new_term()
            self.console.listening(self._address)
        self._access.keep_up(self._seat.commits)
        if self._seat.standby:
            self._access.compare_with_writer()

    def _still_here(self) -> bool:
        self._beat = time.monotonic()
        self._notifier.alive()
        return not self._stopping

    def _reload(self, loaded: Setup | ConfigError) -> None:
        self._notifier.reloading()
        self._keep_up()
        self.console.reloaded(loaded)
        self._reload_failed = isinstance(loaded, ConfigError)
        if isinstance(loaded, ConfigError):
            self._metrics.reload_failed()
            for problem in loaded.problems:
                message = "reload failed; the last good rules keep running"
                self._log.error(message, problem=str(problem), **problem._asdict())
        else:
            if fixed := _differing(self._started_with, loaded.config):
                self._log.warning("these keys change only at a restart", keys=fixed)
            self._fidelity_before = self._fidelity_before or self._fidelity()
            self._seat.configure(loaded)
            self._metrics.configured(loaded)
            self._log.info("reloaded", sources=list(loaded.rules))
        self._notifier.ready()

    def _sum_up(self) -> None:
        engine, age = self._seat.engine, self._pass.age
        if engine is None:
            return
        owed = age is not None or self._fidelity_before is not None
        if owed and engine.at_rest and not (engine.unsettled and not self._pass.counts and age):
            if age is not None:
                self._pass.flush("pass finished")
            self._log_fidelity()
        elif age is not None and age >= LONGEST_PASS:
            self._pass.flush("pass goes on", pending=engine.pending)

    def _status(self, pending: int) -> str:
        if self._seat.store_error:
            return f"The store cannot be written: {self._seat.store_error}"
        if troubles := self._troubles():
            return troubles[0]
        if self._seat.standby:
            return "Standby: another atlasd is the writer"
        # Rounded, so that a backfill does not send a message for every turn.
        about = round(pending, -2) or pending
        work = f"Parsing; about {about:,} files left" if about else "Watching"
        down = self._seat.engine.sources_down if self._seat.engine else []
        return f"{work}; down: {', '.join(down)}" if down else work

    def _troubles(self) -> list[str]:
        """Those of the daemon as a whole, of which no source's row tells."""
        troubles = []
        if (cluster := self._cluster_status()) and cluster.trouble:
            troubles.append(f"The cluster takes no work, so files wait: {cluster.trouble}")
        if self._reload_failed:
            troubles.append("The last reload failed; `atlasd check` says why")
        return troubles

    def _record(self, troubles: list[str]) -> None:
        """For `atlasd status`, which asks only the store."""
        now = self._seat.term, troubles
        if now != self._recorded and self._seat.engine and not self._seat.store_error:
            self._recorded = now  # tried once: a locked store must not slow every turn
            with suppress(StoreError), self._store.writing() as db:
                facts.put(db, facts.TROUBLES, json.dumps(troubles) if troubles else None)

    def _cluster_status(self) -> Status | None:
        engine = self._seat.engine
        return engine.cluster.status if engine and engine.cluster else None

    def _fidelity(self) -> dict[str, float | None]:
        figures = self._metrics.figures()
        return {f.source.name: f.fidelity_mean and round(f.fidelity_mean, 4) for f in figures}

    def _log_fidelity(self) -> None:
        before, self._fidelity_before = self._fidelity_before, None
        for source, after in self._fidelity().items() if before is not None else ():
            if before and (earlier := before.get(source), after) != (None, None):
                write = self._log.warning if (after or 0) < (earlier or 0) else self._log.info
                write("fidelity after the reload", source=source, before=earlier, after=after)

    def _why_unhealthy(self) -> str | None:
        stuck = time.monotonic() - self._beat
        return f"the main loop has been stuck for {stuck:.0f} s" if stuck > STUCK_AFTER else None

    def _why_unready(self) -> str | None:
        if self._stopping:
            return "stopping"
        if self._seat.standby:
            return "standby: another atlasd is the writer"
        return "the store cannot be written" if self._seat.store_error else self._why_unhealthy()


def _differing(first: Config, second: Config) -> list[str]:
    return [key for key in NEED_A_RESTART if getattr(first, key) != getattr(second, key)]
