"""Copies a SQLite store: into PostgreSQL for good, or into a file as a backup."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from sqlalchemy import Connection, Table, delete, func, select

from atlasd.config import Config
from atlasd.store import tables
from atlasd.store.database import StoreError, store_of
from atlasd.store.sql import batches, upsert
from atlasd.store.sqlite import SqliteStore


def copy_to_postgres(config: Config, progress: Callable[[int, int], None]) -> int:
    """All or nothing, and only while neither store has a writer. Gives the number of documents."""
    with store_of(config, "writer") as target, SqliteStore(config.state_dir, "rw") as source:
        source.take_over()
        target.lock()
        with source.reading() as old, target.writing() as new:
            target.bring_up_to_date(new)
            if _count(new, tables.files) or _count(new, tables.feed):
                raise StoreError(f"{target.name} is not empty; nothing was copied")
            counts = {table: _count(old, table) for table in tables.schema.tables.values()}
            done, total = 0, sum(counts.values())
            for table in counts:
                new.execute(delete(table))
                for rows in batches(old.execute(select(table))):
                    upsert(new, table, rows)
                    done += len(rows)
                    progress(done, total - done)
            target.after_copy(new)
    return counts[tables.documents]


def back_up(folder: Path, file: Path) -> None:
    """`file` appears whole or not at all. Raises `StoreError` and `OSError`."""
    with SqliteStore(folder, "ro") as store:
        descriptor, draft = tempfile.mkstemp(prefix=".atlasd-backup-", dir=file.parent)
        try:
            store.copy_into(Path(draft))
            os.fsync(descriptor)
            os.replace(draft, file)
        finally:
            os.close(descriptor)
            Path(draft).unlink(missing_ok=True)


def _count(db: Connection, table: Table) -> int:
    return db.execute(select(func.count()).select_from(table)).scalar_one()
