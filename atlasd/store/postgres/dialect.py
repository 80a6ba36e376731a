"""Makes PostgreSQL take and give the same values as SQLite, in few round trips."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Dumper, Loader
from sqlalchemy import Connection, Executable, Table, any_, bindparam
from sqlalchemy.dialects.postgresql import ARRAY, insert

from atlasd.store.sql import Dialect, replacing


class _TextDumper(Dumper):
    """Its text cannot hold NUL. This escape keeps the order of ids, and JSON needs none."""

    def dump(self, text: str) -> bytes:
        return text.encode().replace(b"\1", b"\1\2").replace(b"\0", b"\1\1")


class _TextLoader(Loader):
    def load(self, data: Buffer) -> str:
        text = str(data, "utf-8")
        if "\1" not in text:
            return text
        return text.replace("\1\1", "\0").replace("\1\2", "\1")


class _SumLoader(Loader):
    """The only `numeric` values are sums of integers, which would come as `Decimal`."""

    def load(self, data: Buffer) -> int:
        return int(bytes(data))


ADAPTERS = AdaptersMap(psycopg.adapters)
ADAPTERS.register_dumper(str, _TextDumper)
ADAPTERS.register_loader("text", _TextLoader)
ADAPTERS.register_loader("numeric", _SumLoader)


@cache
def _among(column: Any) -> Any:
    return column == any_(bindparam("values", type_=ARRAY(column.type)))


def _like(column: Any, pattern: str) -> Any:
    return column.ilike(pattern.replace("\\", "\\\\"))


def _upsert(db: Connection, table: Table, rows: Sequence[Sequence[Any]]) -> None:
    names = table.columns.keys()
    db.execute(_replacing(table), [dict(zip(names, row, strict=True)) for row in rows])


@cache
def _replacing(table: Table) -> Executable:
    return replacing(insert(table))


DIALECT = Dialect(_among, _like, _upsert)
