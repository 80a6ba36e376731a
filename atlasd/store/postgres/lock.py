"""The right to write: an advisory lock, held on the one connection that writes.

A writer that has lost the lock has lost that connection, and so cannot commit. The server frees
the lock of a writer that dies, but not of one that is frozen or cut off. So each writer has a
pulse: a second connection, with a lock that is named after the first, which the server closes as
soon as it falls silent. Whoever finds a holder without a pulse ends its session.
"""

import threading
import time
from contextlib import closing, suppress

import psycopg

from atlasd.store.database import BUSY_SECONDS, StoreAway, StoreError
from atlasd.store.postgres.connecting import Database, Session

BEAT = 1.0  # seconds
SILENCE = 5  # seconds after which either side takes the other for gone
KEY = int.from_bytes(b"atls")  # the first half of our locks' keys
WRITER = 0  # the second half; that of a pulse is the process id of its writer's session

_LOCKS = f"""
    SELECT pid, objid::bigint AS name FROM pg_locks
    WHERE locktype = 'advisory' AND classid = {KEY} AND objsubid = 2 AND granted
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
HOLDER = f"""
    WITH locks AS ({_LOCKS})
    SELECT pid, pid IN (SELECT name FROM locks), application_name
    FROM locks LEFT JOIN pg_stat_activity USING (pid) WHERE name = {WRITER}
"""
# Limits that are set for the whole server would cost the lock, or fail each purge.
_WRITING = f"""
    SET idle_session_timeout = 0;
    SET idle_in_transaction_session_timeout = 0;
    SET statement_timeout = 0;
    SET lock_timeout = '{BUSY_SECONDS}s';
"""


class Claim:
    """A connection that holds the lock or asks for it. Once it is lost, a new claim is needed."""

    def __init__(self, database: Database) -> None:
        self.held = False
        self._database = database
        self._heard = time.monotonic()
        self._over = threading.Event()
        self.session = database.connect(self.keep_waiting, _WRITING)
        try:
            # Not the number that the connection was greeted with, which a proxy may make up.
            (self._pid,) = next(self.session.execute("SELECT pg_backend_pid()"))
            pulse = self._new_pulse()
        except BaseException:
            self.session.close()
            raise
        threading.Thread(target=self._beat, args=(pulse,), name="pulse", daemon=True).start()

    def take(self) -> str | None:
        """None once the lock is ours, else the name of its holder."""
        while not self.held:
            (self.held,) = next(
                self.session.execute(f"SELECT pg_try_advisory_lock({KEY}, {WRITER})")
            )
            if not self.held and (holder := self.session.execute(HOLDER).fetchone()):
                pid, has_pulse, name = holder
                if has_pulse or not self._end(pid):
                    return name or "atlasd"
        return None

    def keep_waiting(self, since: float) -> bool:
        """A query may take any time, while the server answers the pulse."""
        return in_time(max(since, self._heard))

    def close(self) -> None:
        self.session.close()
        self._over.set()

    def _end(self, pid: int) -> bool:
        try:
            ended: bool = next(self.session.execute(f"SELECT pg_terminate_backend({pid}, 1000)"))[0]
        except psycopg.errors.InsufficientPrivilege:
            raise StoreAway(
                f"the writer of {self._database.name} is silent, and its session cannot be ended; "
                "give all daemons the same role"
            ) from None
        return ended

    def _new_pulse(self) -> Session:
        settings = f"""
            SET idle_session_timeout = '{SILENCE}s';
            SELECT pg_advisory_lock_shared({KEY}, {self._pid});
        """
        return self._database.connect(in_time, settings)

    def _beat(self, first: Session) -> None:
        self._beat_on(first)
        while not self._over.is_set():
            try:
                self._beat_on(self._new_pulse())
            except (psycopg.Error, StoreError):
                self._over.wait(BEAT)

    def _beat_on(self, pulse: Session) -> None:
        with suppress(psycopg.Error), closing(pulse):
            while True:
                self._heard = time.monotonic()
                if self._over.wait(BEAT):
                    return
                # Unprepared, it is one message: the server's clock does not run between several.
                pulse.execute("SELECT", prepare=False)


def in_time(since: float) -> bool:
    return time.monotonic() - since < SILENCE
