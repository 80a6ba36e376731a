"""The store as a SQLite file in `state_dir`."""

import fcntl
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

from sqlalchemy import URL, Connection, Engine, Table, bindparam, create_engine, event
from sqlalchemy.dialects.sqlite import dialect, insert
from sqlalchemy.exc import DBAPIError

from atlasd.store.database import BUSY_SECONDS, Mode, Store, StoreBusy, StoreError
from atlasd.store.sql import Dialect, replacing
from atlasd.store.tables import FilePath

FILE_NAME = "atlasd.db"
LOCK_NAME = "lock"


class SqliteStore(Store):
    has_standbys = False

    def __init__(self, folder: Path, mode: Mode) -> None:
        self.path = folder / FILE_NAME
        self.name = f"the store at {self.path}"
        self._engine = _engine(self.path, "ro" if mode == "ro" else "rw")
        self._lock: int | None = None
        self._inode = None if mode == "writer" else _inode(self.path)

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN")

    def _writing(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN IMMEDIATE")

    def lock(self) -> None:
        folder = self.path.parent
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = _lock(folder / LOCK_NAME)
            if not self.path.exists():  # SQLite gives its other files the same mode
                self.path.touch(mode=0o600)
        except OSError as error:
            raise StoreError(
                f"cannot write to {error.filename or folder}: {error.strerror}"
            ) from None
        self._inode = _inode(self.path)

    def has_writer(self) -> bool:
        try:
            with open(self.path.with_name(LOCK_NAME)) as lock:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

    def check_not_replaced(self) -> None:
        # An open store outlives its file's deletion, and would go on regardless.
        try:
            replaced = self.path.stat().st_ino != self._inode
        except OSError as error:
            replaced = isinstance(error, FileNotFoundError)
        if replaced:
            raise StoreError(f"{self.name} was removed or replaced; start again")

    def size(self, db: Connection) -> int:
        return self.path.stat().st_size

    def rewrite(self) -> bool:
        # Even with `secure_delete`, old text stays in corners of pages.
        with self._driver() as connection:
            connection.set_progress_handler(lambda: not self.keep_going(), 10_000)
            try:
                connection.execute("VACUUM")
            finally:
                connection.set_progress_handler(None, 0)
        return True

    def empty_log(self) -> bool:
        with self._driver() as connection:
            connection.execute("PRAGMA busy_timeout = 100")
            try:
                busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            finally:
                connection.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")
        return not busy

    def copy_into(self, empty_file: Path) -> None:
        """One moment of the store, without the remains of deleted text. The writer goes on."""
        with self._driver() as connection:
            connection.execute("VACUUM INTO ?", [empty_file.absolute().as_uri()])

    def close(self) -> None:
        self._engine.dispose()
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self._explaining(), self._engine.begin() as connection:
            connection.exec_driver_sql(begin)
            yield connection

    @contextmanager
    def _driver(self) -> Iterator[sqlite3.Connection]:
        with self._explaining(), closing(self._engine.raw_connection()) as pooled:
            yield cast(sqlite3.Connection, pooled.driver_connection)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:
            # SQLAlchemy's own message would quote the statement, and with it documents.
            cause = getattr(error, "orig", error)
            if not isinstance(cause, sqlite3.Error):  # it is of the store that we are copying to
                raise
            raise _explained(cause, self.path) from None


def _inode(path: Path) -> int:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        raise StoreError(
            f"no store at {path} yet; `atlasd sync` or `atlasd run` makes it"
        ) from None
    except OSError as error:
        raise StoreError(
            f"cannot open {path}: {error.strerror}; run as the service's user"
        ) from None


@cache
def _among(column: Any) -> Any:
    return column.in_(bindparam("values", expanding=True))


def _like(column: Any, pattern: str) -> Any:
    return column.like(pattern)


def _upsert(db: Connection, table: Table, rows: Sequence[Sequence[Any]]) -> None:
    # Straight to the driver: binding each value by name would cost more than the writing does.
    for index, column in enumerate(table.columns):
        if isinstance(column.type, FilePath):
            rows = [(*row[:index], os.fsencode(row[index]), *row[index + 1 :]) for row in rows]
    db.exec_driver_sql(_replacing(table), [tuple(row) for row in rows])


@cache
def _replacing(table: Table) -> str:
    statement: Any = replacing(insert(table))
    return str(statement.compile(dialect=dialect()))


def _lock(path: Path) -> int:
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    # A few tries, since `status` takes the lock for an instant to see whether anyone has it.
    for _ in range(5):
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            break
        time.sleep(0.02)
    else:
        holder = os.read(descriptor, 20).decode(errors="replace").strip() or "unknown"
        os.close(descriptor)
        raise StoreBusy(
            f"the store in {path.parent} is locked: another atlasd (process {holder}) is already "
            "running and writing to it; stop that one, or use another state_dir"
        )
    os.pwrite(descriptor, f"{os.getpid():<20}".encode(), 0)
    return descriptor


def _engine(path: Path, mode: str) -> Engine:
    def connect() -> sqlite3.Connection:
        address = f"{path.absolute().as_uri()}?mode={mode}"
        # isolation_level=None: the driver's own BEGIN would leave out reads and DDL.
        return sqlite3.connect(
            address, BUSY_SECONDS, uri=True, isolation_level=None, check_same_thread=False
        )

    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        creator=connect,
        max_overflow=-1,
        execution_options={"dialect": Dialect(_among, _like, _upsert)},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        if mode == "rw":
            connection.execute("PRAGMA page_size = 8192")
            connection.execute("PRAGMA journal_mode = WAL")
            # A commit that a follower has seen must survive a power cut, or its seq is used twice.
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute(f"PRAGMA journal_size_limit = {32 * 2**20}")
            connection.execute("PRAGMA cache_size = -20000")

    return engine


def _explained(error: BaseException, path: Path) -> StoreError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return StoreError(
            f"the store at {path} is corrupt ({error}). To rebuild it from the files, stop atlasd, "
            f"move {path.name}* away and run `atlasd sync`; followers then start again from 0"
        )
    advice = {
        sqlite3.SQLITE_FULL: "; free some disk space",
        sqlite3.SQLITE_BUSY: "; another program holds a lock on it",
        sqlite3.SQLITE_CANTOPEN: "; check its permissions, and run as the service's user",
        sqlite3.SQLITE_READONLY: "; check its permissions, and that its disk is writable",
    }
    return StoreError(f"cannot use the store at {path}: {error}{advice.get(code, '')}")
