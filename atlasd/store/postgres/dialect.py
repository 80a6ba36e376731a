"""Makes PostgreSQL take and give the same values as SQLite, in few round trips."""

from collections.abc import Sequence
from functools import cache
from operator import itemgetter
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Dumper, Loader
from psycopg.pq import Format
from psycopg.types.array import ListBinaryDumper
from sqlalchemy import Column, Connection, Executable, Table, any_, bindparam, func, select
from sqlalchemy.dialects.postgresql import ARRAY, insert

from atlasd.store.sql import Dialect, batches, replacing
from atlasd.store.tables import FilePath


class _TextDumper(Dumper):
    """Its text cannot hold NUL. This escape keeps the order of ids, and JSON needs none."""

    format, oid = Format.BINARY, psycopg.adapters.types["text"].oid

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
ADAPTERS.register_dumper(list, ListBinaryDumper)  # as text, each value would need quoting
ADAPTERS.register_loader("text", _TextLoader)
ADAPTERS.register_loader("numeric", _SumLoader)


@cache
def _among(column: Any) -> Any:
    return column == any_(bindparam("values", type_=ARRAY(column.type)))


def _like(column: Any, pattern: str) -> Any:
    return column.ilike(pattern.replace("\\", "\\\\"))


def _upsert(db: Connection, table: Table, rows: Sequence[Sequence[Any]]) -> None:
    """One statement for many rows, with an array for each column."""
    key = itemgetter(*(i for i, column in enumerate(table.columns) if column.primary_key))
    # A statement may not touch a row twice.
    for batch in batches({key(row): row for row in rows}.values()):
        columns = zip(table.columns, zip(*batch, strict=True), strict=True)
        db.execute(_replacing(table), {f"all_{c.name}": _array(c, values) for c, values in columns})


def _array(column: Column[Any], values: Sequence[Any]) -> list[Any]:
    """The driver wants one type for all: no enum among strings, and no 0 among floats."""
    if isinstance(column.type, FilePath):
        return list(values)
    kind = column.type.python_type
    return [None if value is None else kind(value) for value in values]


@cache
def _replacing(table: Table) -> Executable:
    arrays = (func.unnest(bindparam(f"all_{c.name}", type_=ARRAY(c.type))) for c in table.columns)
    return replacing(insert(table).from_select(table.columns.keys(), select(*arrays)))


DIALECT = Dialect(_among, _like, _upsert)
