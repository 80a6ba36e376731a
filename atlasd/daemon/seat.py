"""The writer's seat: an engine while this daemon holds the store, and a wait while it does not.

An engine knows the store by heart. After any break, another writer may have come between, or the
last commit may have gone either way. So each term gets a new engine, which starts from the store.
"""

from contextlib import suppress
from queue import Empty, SimpleQueue

from atlasd.config import Setup
from atlasd.store.database import Store, StoreAway, StoreBusy
from atlasd.store.rows import FileRow
from atlasd.sync.engine import Engine
from atlasd.sync.events import Event, Notice
from atlasd.sync.plan import Plan
from atlasd.workers.jobs import Reference

ASK_EVERY = 0.5  # seconds


class Seat:
    def __init__(self, store: Store, setup: Setup) -> None:
        self.engine: Engine | None = None
        self.standby = False  # whether another process is the writer
        self.term = 0
        self._store, self._setup = store, setup
        self._away: str | None = None
        self._earlier_commits = 0
        self._alarm: SimpleQueue[None] = SimpleQueue()
        self._notices: list[Event] = []
        self._ask()

    @property
    def commits(self) -> int:
        """Differs whenever the store may have changed."""
        engine = self.engine
        return self._earlier_commits + (engine.commits if engine else 0)

    @property
    def store_error(self) -> str | None:
        engine = self.engine
        return engine.store_error if engine else self._away

    def how_read(self, file: FileRow) -> tuple[Plan, Reference | None] | None:
        engine = self.engine
        return engine.how_read(file) if engine else None

    def configure(self, setup: Setup) -> None:
        self._setup = setup
        if self.engine:
            self.engine.configure(setup)

    def wake(self) -> None:
        """Safe in a signal handler."""
        if engine := self.engine:
            engine.wake()
        else:
            self._alarm.put(None)

    def step(self) -> list[Event]:
        """Raises `StoreError` for what no waiting mends."""
        if self.engine is None and not self._notices:
            with suppress(Empty):
                self._alarm.get(timeout=ASK_EVERY)
            self._ask()
        events, self._notices = self._notices, []
        try:
            return events + (self.engine.step() if self.engine else [])
        except StoreAway as error:
            self.close()
            self._away = str(error)
            return [*events, Notice("error", "no longer the writer", {"error": self._away})]

    def close(self) -> None:
        if engine := self.engine:
            self.engine = None
            self._earlier_commits += engine.commits + 1
            engine.close()

    def _ask(self) -> None:
        try:
            self._store.take_over()
        except StoreBusy as error:
            if not self._store.has_standbys:
                raise
            if not self.standby:
                self._notices.append(Notice("info", "waiting as a standby", {"cause": str(error)}))
            self.standby, self._away = True, None
            self._earlier_commits += 1  # the writer may have made any number
        except StoreAway as error:
            if str(error) != self._away:
                self._notices.append(
                    Notice("error", "waiting for the store", {"error": str(error)})
                )
            self.standby, self._away = False, str(error)
        else:
            if self.standby or self._away:
                self._notices.append(Notice("info", "took over as the writer", {}))
            self.engine = Engine(self._store, self._setup)
            self.standby, self._away = False, None
            self.term += 1
