"""What the console knows of the running daemon, beyond its store."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple, Protocol

from atlasd.config import Setup
from atlasd.rules import ConfigError, Problem, Rules
from atlasd.store import facts
from atlasd.store.database import Store, StoreError
from atlasd.store.reports import Figures
from atlasd.store.rows import FileRow
from atlasd.sync.plan import Plan
from atlasd.web.console.inspector import Inspector
from atlasd.web.console.passes import ADDRESS_FACT
from atlasd.workers.jobs import Reference


class Engine(Protocol):
    """It outlasts the daemon's terms as the writer."""

    @property
    def commits(self) -> int: ...

    @property
    def store_error(self) -> str | None: ...

    def how_read(self, file: FileRow) -> tuple[Plan, Reference | None] | None: ...


class Earlier(NamedTuple):
    rules: Rules
    until: float


class Loaded(NamedTuple):
    setup: Setup
    earlier: Mapping[str, Earlier]  # by source, where its rules have changed since the start
    problems: tuple[Problem, ...] = ()  # of the last reload, which left `setup` running
    number: int = 0  # grows with each reload


class Running:
    def __init__(
        self, store: Store, engine: Engine, setup: Setup, figures: Callable[[], list[Figures]]
    ) -> None:
        self.store, self.engine, self.figures = store, engine, figures
        self.loaded = Loaded(setup, {})  # replaced whole, since other threads read it
        self.cluster_trouble: str | None = None
        self.inspector = Inspector()

    def listening(self, address: str) -> None:
        """For `atlasd console`, whose config and environment may not be the daemon's."""
        scheme = "https" if self.loaded.setup.config.tls else "http"
        with suppress(StoreError), self.store.writing() as db:  # a full disk must not end it
            facts.put(db, ADDRESS_FACT, f"{scheme}://{address}")

    def reloaded(self, result: Setup | ConfigError) -> None:
        setup, earlier, _, number = self.loaded
        if isinstance(result, ConfigError):
            self.loaded = Loaded(setup, earlier, result.problems, number + 1)
            return
        replaced = {
            name: Earlier(rules, time.time())
            for name, rules in setup.rules.items()
            if result.rules.get(name) != rules
        }
        self.loaded = Loaded(result, {**earlier, **replaced}, (), number + 1)
