"""Connections that behave as the shared queries expect, and errors that quote no secret."""

import os
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.abc import RV, PQGen
from psycopg.conninfo import conninfo_to_dict
from psycopg.errors import ReadOnlySqlTransaction
from sqlalchemy.exc import DBAPIError

from atlasd.store.database import StoreAway, StoreError
from atlasd.store.postgres.dialect import ADAPTERS

SCHEMA = "atlasd"
OLDEST_SERVER = 14  # for `idle_session_timeout`

# The URL can set others. Without these, TCP takes hours to notice that the server is gone.
_DEFAULTS = {
    "connect_timeout": 3,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 10_000,
}
_SESSION = f"""
    SET search_path = {SCHEMA};
    SET standard_conforming_strings = on;
    SET extra_float_digits = 1;
    -- A commit that a follower has seen must survive a crash, or its seq is used twice.
    SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') = 'off';
    -- Each query is written to walk an index until its page is full. Left to its estimates, which
    -- lag far behind a backfill, the planner would join and sort whole tables.
    SET enable_seqscan = off;
    SET enable_sort = off;
    SET enable_hashjoin = off;
    SET enable_mergejoin = off;
    SET enable_material = off;
    SET plan_cache_mode = force_custom_plan;
    SET jit = off;
"""
_ADVICE = {
    "42501": "; see the grants in docs/postgres.md",
    "53100": "; free some disk space on its server",
    "55P03": "; another program holds a lock on it",
}


class Session(psycopg.Connection[tuple[Any, ...]]):
    """A connection that can stop waiting for a server that has gone silent."""

    # Asked ten times a second, with the time at which the wait began.
    keep_waiting: Callable[[float], bool]

    def wait(self, gen: PQGen[RV], *arguments: Any, **options: Any) -> RV:
        return super().wait(self._watched(gen), *arguments, **options)

    def _watched(self, steps: PQGen[RV]) -> PQGen[RV]:
        since = time.monotonic()
        try:
            wanted = next(steps)
            while (ready := (yield wanted)) or self.keep_waiting(since):
                wanted = steps.send(ready)
        except StopIteration as end:
            result: RV = end.value
            return result
        self.pgconn.finish()
        raise psycopg.OperationalError("the server does not answer")


class Database:
    def __init__(self, url: str, writable: bool) -> None:
        try:
            given = conninfo_to_dict(f"postgresql://{url.partition('://')[2]}")
        except (psycopg.Error, UnicodeError):  # their texts quote the URL
            raise StoreError(
                "database_url has an unknown parameter, or a character that needs percent-encoding"
            ) from None
        self._parameters: dict[str, Any] = {
            **_DEFAULTS,
            "application_name": f"atlasd (process {os.getpid()} on {socket.gethostname()})",
            "target_session_attrs": "read-write" if writable else "any",
            **given,
            "client_encoding": "UTF8",
        }
        place = ":".join(str(given[key]) for key in ("host", "port") if key in given)
        self.name = f"the store in PostgreSQL ({place}/{given.get('dbname', '')})"

    def connect(self, keep_waiting: Callable[[float], bool], settings: str) -> Session:
        session = Session.connect(autocommit=True, context=ADAPTERS, **self._parameters)
        session.keep_waiting = keep_waiting
        try:
            self._check(session.info)
            session.execute(_SESSION + settings)
        except BaseException:
            session.close()
            raise
        return session

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, psycopg.Error) as error:
            cause = getattr(error, "orig", error)
            if not isinstance(cause, psycopg.Error):  # it is of the store that we are copying
                raise
            raise self._explained(cause) from None

    def _check(self, server: psycopg.ConnectionInfo) -> None:
        if server.server_version < OLDEST_SERVER * 10_000:
            raise StoreError(f"{self.name} needs PostgreSQL {OLDEST_SERVER} or newer")
        if (encoding := server.parameter_status("server_encoding")) != "UTF8":
            raise StoreError(
                f"{self.name} cannot hold all text, as its encoding is {encoding}; "
                "make the database with `createdb --encoding UTF8 --template template0`"
            )

    def _explained(self, error: psycopg.Error) -> StoreError:
        # The first line only: the details quote rows, and SQLAlchemy's message the statement.
        text = error.diag.message_primary or str(error).partition("\n")[0]
        passes = isinstance(error, (psycopg.OperationalError, ReadOnlySqlTransaction))
        message = f"cannot use {self.name}: {text}{_ADVICE.get(error.sqlstate or '', '')}"
        return StoreAway(message) if passes else StoreError(message)
