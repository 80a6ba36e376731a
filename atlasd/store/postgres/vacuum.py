"""Rewrites the tables without their old rows, once nobody can need those."""

import time
from collections.abc import Callable

from psycopg.errors import Diagnostic, LockNotAvailable

from atlasd.store import purge, tables
from atlasd.store.database import StoreError
from atlasd.store.postgres.connecting import SCHEMA, Session

TABLES = ", ".join(tables.schema.tables)
PATIENCE = 600.0  # seconds, after which a wait is reported

# VACUUM keeps the rows that anyone may still see. Sessions of other databases count only if they
# have written, which our own snapshot shows. Each commit that owes a purge writes that fact.
_OLD_ROWS_ARE_NEEDED = f"""
    SELECT FROM (
        SELECT backend_xmin FROM pg_stat_activity
        WHERE datname = current_database() OR datname IS NULL
        UNION ALL SELECT xmin FROM pg_replication_slots
    ) AS horizons (oldest), facts
    WHERE facts.name = '{purge.DUE}' AND age(oldest) >= age(facts.xmin)
"""
_READERS = f"""
    SELECT virtualtransaction FROM pg_locks JOIN pg_class ON pg_class.oid = relation
    WHERE relnamespace = '{SCHEMA}'::regnamespace
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""


class Vacuum:
    def __init__(self) -> None:
        self._waiting_since: float | None = None
        # While we wait for a table, so does each new reader. So these are not waited for twice.
        self._in_the_way: set[tuple[str]] = set()

    def run(self, session: Session, keep_going: Callable[[], bool]) -> bool:
        """False if it has to wait."""
        if self._in_the_way:
            self._in_the_way &= set(session.execute(_READERS))
        if not (self._in_the_way or session.execute(_OLD_ROWS_ARE_NEEDED).rowcount):
            try:
                _rewrite(session, keep_going)
            except LockNotAvailable:
                self._in_the_way = set(session.execute(_READERS))
            else:
                self._waiting_since = None
                return True
        self._waiting_since = self._waiting_since or time.monotonic()
        if time.monotonic() - self._waiting_since > PATIENCE:
            raise StoreError(
                "an open transaction or a replica may still need the old rows; "
                "see pg_stat_activity and pg_replication_slots"
            )
        return False


def _rewrite(session: Session, keep_going: Callable[[], bool]) -> None:
    usual, warnings = session.keep_waiting, []

    def keep_waiting(since: float) -> bool:
        if not keep_going():
            session.cancel_safe(timeout=1)
        return usual(since)

    def note(notice: Diagnostic) -> None:
        if notice.severity_nonlocalized == "WARNING":
            warnings.append(notice.message_primary)

    session.keep_waiting = keep_waiting
    session.add_notice_handler(note)
    try:
        session.execute(f"VACUUM (FULL, ANALYZE) {TABLES}")
    finally:
        session.keep_waiting = usual
        session.remove_notice_handler(note)
    if warnings:  # that is all that a table of another owner gives
        raise StoreError(f"cannot rewrite the tables: {warnings[0]}")
