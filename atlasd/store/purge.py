"""Removes replaced and deleted text from the bytes on disk.

A database keeps old text in its log and in its pages. Only rewriting its files removes it all,
which takes time in proportion to the store.
"""

import time

from sqlalchemy import Connection

from atlasd.store import facts
from atlasd.store.database import Store

SOONEST = 60.0  # seconds from a deletion to its purge
LATEST = 24 * 3600.0
SECONDS_PER_MB = 3.0  # so that purging takes about 1% of the writer's time at most
DUE = "purge_due"


def due(db: Connection) -> float | None:
    """When the next purge is owed. It is kept in the store, so a restart forgets none."""
    value = facts.get(db, DUE)
    return None if value is None else float(value)


def delay(store: Store, db: Connection) -> float:
    return min(max(SOONEST, store.size(db) / 2**20 * SECONDS_PER_MB), LATEST)


def owe(db: Connection, within: float) -> None:
    deadline = time.time() + within
    facts.put(db, DUE, repr(min(due(db) or deadline, deadline)))


def rewrite(store: Store) -> bool:
    """The first half of a purge; `Store.empty_log` is the second. False if it stays owed."""
    if done := store.rewrite():
        with store.writing() as db:
            facts.put(db, DUE, None)
    return done
