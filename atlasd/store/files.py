"""The writer's queries about sources, files and what files depend on."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping

from sqlalchemy import Connection, func, or_, select

from atlasd.store.rows import FileRow, SourceRow
from atlasd.store.sql import chunks, delete_in, upsert, where_in
from atlasd.store.tables import dependencies, files, sources


def all_sources(db: Connection) -> dict[str, SourceRow]:
    rows = db.execute(select(sources).order_by(sources.c.name))
    return {row.name: SourceRow(*row) for row in rows}


def put_sources(db: Connection, rows: Iterable[SourceRow]) -> None:
    upsert(db, sources, rows)


def delete_sources(db: Connection, names: Iterable[str]) -> None:
    delete_in(db, sources.c.name, names)


def by_id(db: Connection, ids: Iterable[str]) -> dict[str, FileRow]:
    return {row.id: FileRow(*row) for row in where_in(db, select(files), files.c.id, ids)}


def of_source(db: Connection, source: str, *, scored_only: bool = False) -> Iterator[FileRow]:
    query = select(files).where(files.c.source == source)
    if scored_only:
        query = query.where(or_(files.c.twin.is_not(None), files.c.measured.is_not(None)))
    return (FileRow(*row) for row in db.execute(query.execution_options(yield_per=1000)))


def held(db: Connection, source: str) -> list[FileRow]:
    query = select(files).where(files.c.source == source, files.c.held)
    return [FileRow(*row) for row in db.execute(query)]


def with_reason(db: Connection, source: str, reason: str) -> list[FileRow]:
    query = select(files).where(files.c.source == source, files.c.reason == reason)
    return [FileRow(*row) for row in db.execute(query)]


def keys(db: Connection, source: str) -> Iterator[tuple[str, str]]:
    """The path and the reference key of each file that could be scored."""
    query = select(files.c.path, files.c.key).where(files.c.source == source)
    return iter(db.execute(query.where(files.c.key.is_not(None))))


def stamps(db: Connection, source: str) -> Iterator[tuple[str, int | None]]:
    query = select(files.c.path, files.c.stamp).where(files.c.source == source)
    return iter(db.execute(query.execution_options(yield_per=1000)))


def stamps_of_dependencies(db: Connection, source: str) -> Iterator[tuple[str, int]]:
    used = select(dependencies.c.path, dependencies.c.stamp).distinct()
    mine = dependencies.c.source == source
    return iter(db.execute(used.where(mine, dependencies.c.stamp.is_not(None))))


def count_documents(db: Connection, source: str) -> int:
    return db.scalar(select(func.sum(files.c.documents)).where(files.c.source == source)) or 0


def count_in_state(db: Connection, source: str, state: str) -> int:
    return (
        db.scalar(select(func.count()).where(files.c.source == source, files.c.state == state)) or 0
    )


def put(db: Connection, rows: Iterable[FileRow]) -> None:
    upsert(db, files, rows)


def delete(db: Connection, ids: list[str]) -> None:
    delete_in(db, files.c.id, ids)
    delete_in(db, dependencies.c.file_id, ids)


def dependencies_of(db: Connection, ids: Iterable[str]) -> dict[str, dict[str, int | None]]:
    found: dict[str, dict[str, int | None]] = {}
    for row in where_in(db, select(dependencies), dependencies.c.file_id, ids):
        found.setdefault(row.file_id, {})[row.path] = row.stamp
    return found


def dependants(
    db: Connection, source: str, paths: Iterable[str]
) -> list[tuple[str, str, int | None]]:
    """For each use of one of `paths`: the file that used it, the path, and the stamp it had."""
    mine = dependencies.c.source == source
    if db.scalar(select(dependencies.c.file_id).where(mine).limit(1)) is None:
        return []
    query = select(files.c.path, dependencies.c.path, dependencies.c.stamp).where(mine)
    query = query.join_from(dependencies, files, files.c.id == dependencies.c.file_id)
    return [
        tuple(row) for row in where_in(db, query, dependencies.c.path_digest, map(_digest, paths))
    ]


def put_dependencies(db: Connection, used: Mapping[FileRow, Mapping[str, int | None]]) -> None:
    delete_in(db, dependencies.c.file_id, [file.id for file in used])
    rows = ((f.id, _digest(p), p, f.source, stamp) for f in used for p, stamp in used[f].items())
    for chunk in chunks(rows):
        upsert(db, dependencies, chunk)


def _digest(path: str) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:32]
