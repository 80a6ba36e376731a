"""Bulk statements, cut to the sizes that databases accept."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, Executable, Table, delete

T = TypeVar("T")
CHUNK = 900
BATCH_CHARS = 4 * 2**20


class Dialect(NamedTuple):
    """What each database says in a way of its own. Its connections carry it."""

    among: Callable[[Any], Any]  # that a column has one of the parameter `values`
    like: Callable[[Any, str], Any]
    upsert: Callable[[Connection, Table, Sequence[Sequence[Any]]], None]


def chunks(values: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk


def batches(rows: Iterable[Sequence[Any]]) -> Iterator[list[Sequence[Any]]]:
    """As `chunks`, but shorter where the rows are large."""
    batch, chars = [], 0
    for row in rows:
        batch.append(row)
        chars += sum([len(value) for value in row if isinstance(value, str)])
        if len(batch) == CHUNK or chars > BATCH_CHARS:
            yield batch
            batch, chars = [], 0
    if batch:
        yield batch


def where_in(db: Connection, query: Any, column: Any, values: Iterable[Any]) -> Iterator[Any]:
    for chunk in chunks(values):
        yield from db.execute(query.where(_dialect(db).among(column)), {"values": chunk}).all()


def delete_in(db: Connection, column: Any, values: Iterable[Any]) -> None:
    for chunk in chunks(values):
        db.execute(delete(column.table).where(_dialect(db).among(column)), {"values": chunk})


def upsert(db: Connection, table: Table, rows: Iterable[Sequence[Any]]) -> None:
    """`rows` hold every column, in the table's order. Of two with the same key, the last counts."""
    if listed := list(rows):
        _dialect(db).upsert(db, table, listed)


def finds(query: Any) -> Any:
    """As EXISTS, but asked row by row. As a join, it can cost the square of the tables' size."""
    return query.limit(1).scalar_subquery().is_not(None)


def like(db: Connection, column: Any, pattern: str) -> Any:
    """In any case of the ASCII letters, and without an escape character."""
    return _dialect(db).like(column, pattern)


def replacing(insert: Any) -> Executable:
    """Makes a dialect's INSERT replace the rows whose key is taken."""
    table = insert.table
    changes = {c.name: insert.excluded[c.name] for c in table.columns if not c.primary_key}
    statement: Executable = insert.on_conflict_do_update(
        index_elements=table.primary_key, set_=changes
    )
    return statement


def _dialect(db: Connection) -> Dialect:
    dialect: Dialect = db.get_execution_options()["dialect"]
    return dialect
