"""Opens the store: for any number of readers, and for one writer.

What differs between the databases is in `sqlite.py` and `postgres/`. All queries are shared.
"""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import ClassVar, Literal, Self

from sqlalchemy import Connection, event, inspect, text

from atlasd.config import Config
from atlasd.store import tables

BUSY_SECONDS = 2  # short, so that a locked store never holds up a shutdown

Mode = Literal["ro", "rw", "writer"]  # `rw` is for leaving a request


class StoreError(Exception):
    """The store cannot be used. The text says why, and what to do."""


class StoreBusy(StoreError):
    """Another process is the writer."""


class StoreAway(StoreError):
    """The database server does not serve us just now. Waiting may mend it."""


class Store(ABC):
    name: str  # for messages
    has_standbys: ClassVar[bool]  # whether a second daemon waits for its turn
    # Called all through a long write, which is no stuck loop. False cuts a purge short.
    keep_going: Callable[[], bool] = staticmethod(lambda: True)

    @abstractmethod
    def reading(self) -> AbstractContextManager[Connection]:
        """One consistent view. Keep it short: an open reader holds up purging."""

    @abstractmethod
    def _writing(self) -> AbstractContextManager[Connection]: ...

    @abstractmethod
    def lock(self) -> None:
        """Makes us the one writer. Raises `StoreBusy`."""

    @abstractmethod
    def has_writer(self) -> bool: ...

    @abstractmethod
    def check_not_replaced(self) -> None:
        """Raises `StoreError` if what we know of the store may be wrong by now."""

    @abstractmethod
    def size(self, db: Connection) -> int:
        """In bytes."""

    @abstractmethod
    def rewrite(self) -> bool:
        """Leaves no old text in the store's files. False while a reader may still need it."""

    @abstractmethod
    def empty_log(self) -> bool:
        """Likewise for its log, as far as that is ours."""

    @abstractmethod
    def close(self) -> None: ...

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing."""
        with self._writing() as db:
            event.listen(db, "after_cursor_execute", lambda *_: self.keep_going())
            yield db

    def take_over(self) -> None:
        """Becomes the writer, and creates or migrates the store as needed."""
        self.lock()
        with self.writing() as db:
            self.bring_up_to_date(db)

    def after_copy(self, db: Connection) -> None:  # noqa: B027
        """What is left to do once all rows have come from another store."""

    def bring_up_to_date(self, db: Connection) -> None:
        revision = self.revision(db)
        if revision is None:
            self.create(db)
        elif revision != tables.REVISION:
            migrate(db)

    def create(self, db: Connection) -> None:
        # What the migrations would build, without the half second that Alembic takes to load.
        tables.schema.create_all(db)
        db.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) PRIMARY KEY)"))
        db.execute(text("INSERT INTO alembic_version VALUES (:v)"), {"v": tables.REVISION})
        db.execute(tables.facts.insert(), {"name": "store_id", "value": uuid.uuid4().hex})

    def revision(self, db: Connection) -> str | None:
        if not inspect(db).has_table("alembic_version"):
            return None
        revision: str | None = db.scalar(text("SELECT version_num FROM alembic_version"))
        if revision and revision > tables.REVISION:
            raise StoreError(f"{self.name} was written by a newer atlasd; upgrade this one")
        return revision

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def store_of(config: Config, mode: Mode) -> Store:
    """Not connected yet, nor locked."""
    if config.database_url is None:
        from atlasd.store.sqlite import SqliteStore

        return SqliteStore(config.state_dir, mode)
    try:
        import psycopg  # noqa: F401
    except ImportError:
        raise StoreError(
            "database_url needs the PostgreSQL driver: install atlasd with its [postgres] extra"
        ) from None
    from atlasd.store.postgres.store import PostgresStore

    return PostgresStore(config.database_url, mode)


def open_reader(config: Config, mode: Literal["ro", "rw"] = "ro") -> Store:
    """Never creates a store."""
    with ExitStack() as unless_usable:
        store = unless_usable.enter_context(store_of(config, mode))
        with store.reading() as db:
            revision = store.revision(db)
        if revision != tables.REVISION:
            raise StoreError(f"{store.name} needs setting up; run `atlasd sync` or `atlasd run`")
        unless_usable.pop_all()
    return store


def open_writer(config: Config) -> Store:
    """Raises `StoreBusy` if the store has a writer."""
    with ExitStack() as unless_usable:
        store = unless_usable.enter_context(store_of(config, "writer"))
        store.take_over()
        unless_usable.pop_all()
    return store


def migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config as AlembicConfig

    settings = AlembicConfig(attributes={"connection": connection})
    settings.set_main_option("script_location", "atlasd.store:migrations")
    command.upgrade(settings, "head")
