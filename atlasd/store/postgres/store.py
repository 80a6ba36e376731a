"""Transactions: the writer's on the connection that has the lock, and all others in a pool."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from sqlalchemy import Connection, Engine, StaticPool, create_engine

from atlasd.store.database import Mode, Store, StoreAway, StoreBusy, StoreError, migrate
from atlasd.store.postgres.connecting import SCHEMA, Database, Session
from atlasd.store.postgres.dialect import DIALECT
from atlasd.store.postgres.lock import HOLDER, Claim, in_time
from atlasd.store.postgres.vacuum import TABLES, Vacuum

CHECK_EVERY = 0.5  # seconds between asking whether the writer's connection still stands

_SIZE = f"""
    SELECT sum(pg_total_relation_size(oid)) FROM pg_class
    WHERE relkind = 'r' AND relnamespace = '{SCHEMA}'::regnamespace
"""
# A process that freezes while it reads must not put off purges for ever.
_READING = "SET idle_in_transaction_session_timeout = '5min'"


class PostgresStore(Store):
    has_standbys = True

    def __init__(self, url: str, mode: Mode) -> None:
        self._database = Database(url, writable=mode != "ro")
        self.name, self._mode = self._database.name, mode
        self._claim: Claim | None = None
        self._pool = _engine(
            lambda: self._database.connect(self._keep_waiting, _READING),
            pool_pre_ping=True,
            max_overflow=-1,
        )
        self._writer: Engine | None = None
        self._vacuum = Vacuum()
        self._identity: int | None = None
        self._next_check = 0.0

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction(self._pool, "REPEATABLE READ, READ ONLY")

    def _writing(self) -> AbstractContextManager[Connection]:
        if self._mode == "rw":
            return self._transaction(self._pool, "READ COMMITTED")
        if self._writer is None:
            raise StoreAway(f"this process is not the writer of {self.name}")
        return self._transaction(self._writer, "READ COMMITTED")

    def lock(self) -> None:
        try:
            with self._database.explaining():
                claim = self._claim = self._claim or Claim(self._database)
                holder = claim.take()
        except StoreError:
            self._unlock()
            raise
        if holder:
            raise StoreBusy(
                f"{self.name} is locked: another {holder} is already running and writing to it"
            )
        # It can never connect anew, and so never writes without the lock.
        self._writer = _engine(lambda: claim.session, poolclass=StaticPool)

    def take_over(self) -> None:
        try:
            super().take_over()
            self._identity = self._identify()
        except StoreAway:
            self._unlock()
            raise

    def create(self, db: Connection) -> None:
        # Asked first, since even IF NOT EXISTS needs the right to create one.
        if db.exec_driver_sql(f"SELECT to_regnamespace('{SCHEMA}')").scalar() is None:
            db.exec_driver_sql(f"CREATE SCHEMA {SCHEMA}")
        migrate(db)

    def after_copy(self, db: Connection) -> None:
        numbers = "pg_get_serial_sequence('requests', 'number')"
        db.exec_driver_sql(f"SELECT setval({numbers}, max(number)) FROM requests")
        db.exec_driver_sql(f"ANALYZE {TABLES}")

    def has_writer(self) -> bool:
        with self.reading() as db:
            return any(has_pulse for _, has_pulse, _ in db.exec_driver_sql(HOLDER))

    def check_not_replaced(self) -> None:
        """A reader needs no check: each cursor names its store."""
        if self._writer is None or time.monotonic() < self._next_check:
            return
        self._next_check = time.monotonic() + CHECK_EVERY
        try:
            if self._identify() != self._identity:
                raise StoreError(f"{self.name} was removed or replaced; start again")
        except StoreError:
            self._unlock()
            raise

    def size(self, db: Connection) -> int:
        size: int = db.exec_driver_sql(_SIZE).scalar_one()
        return size

    def rewrite(self) -> bool:
        with self._own_session() as session:
            return self._vacuum.run(session, self.keep_going)

    def empty_log(self) -> bool:
        return True  # the write-ahead log is the server's

    def close(self) -> None:
        self._unlock()
        self._pool.dispose()

    def _unlock(self) -> None:
        claim, self._claim, self._writer = self._claim, None, None
        if claim:
            claim.close()

    def _identify(self) -> int | None:
        with self._own_session() as session:
            oid: int | None = next(session.execute("SELECT to_regclass('facts')::oid"))[0]
        return oid

    def _keep_waiting(self, since: float) -> bool:
        if claim := self._claim:
            return claim.keep_waiting(since)
        return self._mode != "writer" or in_time(since)  # a mere reader has no pulse to go by

    @contextmanager
    def _own_session(self) -> Iterator[Session]:
        assert self._claim
        with self._database.explaining():
            yield self._claim.session

    @contextmanager
    def _transaction(self, engine: Engine, isolation: str) -> Iterator[Connection]:
        with self._database.explaining(), engine.begin() as connection:
            connection.exec_driver_sql(f"BEGIN ISOLATION LEVEL {isolation}")
            yield connection


def _engine(connect: Callable[[], Session], **options: Any) -> Engine:
    return create_engine(
        "postgresql+psycopg://",
        creator=connect,
        use_native_hstore=False,
        execution_options={"dialect": DIALECT},
        **options,
    )
