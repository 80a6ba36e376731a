"""The writer's queries about documents and the feed."""

from collections.abc import Iterable, Iterator

from sqlalchemy import Connection, func, select

from atlasd.store.rows import DocumentRow, FeedRow, Mark
from atlasd.store.sql import delete_in, upsert, where_in
from atlasd.store.tables import IS_PAGED, bodies, documents, feed, marks


def by_id(db: Connection, ids: Iterable[str]) -> Iterator[DocumentRow]:
    """Read as they are asked for, since they may be a whole source."""
    return (DocumentRow(*row) for row in where_in(db, select(documents), documents.c.id, ids))


def of_files(db: Connection, file_ids: Iterable[str]) -> list[DocumentRow]:
    return _where(db, documents.c.file_id, file_ids)


def with_keys(db: Connection, digests: Iterable[str]) -> list[DocumentRow]:
    return _where(db, documents.c.key_digest, digests)


def with_contents(db: Connection, digests: Iterable[str]) -> list[DocumentRow]:
    return _where(db, documents.c.content_digest, digests)


def served_with_contents(db: Connection, digests: Iterable[str]) -> list[DocumentRow]:
    query = select(documents).where(documents.c.duplicate_of.is_(None))
    return [DocumentRow(*row) for row in where_in(db, query, documents.c.content_digest, digests)]


def bodies_of(db: Connection, ids: Iterable[str]) -> dict[str, str]:
    return {row.id: row.body for row in where_in(db, select(bodies), bodies.c.id, ids)}


def put(db: Connection, rows: Iterable[DocumentRow]) -> None:
    upsert(db, documents, rows)


def put_bodies(db: Connection, rows: Iterable[tuple[str, str]]) -> None:
    upsert(db, bodies, rows)


def put_marks(db: Connection, replaced: Iterable[str], rows: Iterable[Mark]) -> None:
    delete_in(db, marks.c.document_id, replaced)
    upsert(db, marks, rows)


def delete(db: Connection, ids: list[str]) -> None:
    for column in (documents.c.id, bodies.c.id, marks.c.document_id):
        delete_in(db, column, ids)


def feed_rows(db: Connection, ids: Iterable[str]) -> dict[str, FeedRow]:
    return {row.id: FeedRow(*row) for row in where_in(db, select(feed), feed.c.id, ids)}


def last_seq(db: Connection) -> int:
    # A row is never removed and its seq only grows, so this never goes back.
    return db.scalar(select(func.max(feed.c.seq))) or 0


def put_feed(db: Connection, rows: Iterable[FeedRow]) -> None:
    upsert(db, feed, rows)


def _where(db: Connection, column: object, values: Iterable[str]) -> list[DocumentRow]:
    return [DocumentRow(*row) for row in where_in(db, select(documents), column, values)]


def count(db: Connection, source: str, rank: int) -> int:
    mine = (documents.c.source == source, documents.c.rank == rank)
    return db.scalar(select(func.count()).where(*mine)) or 0


def count_marks(db: Connection, source: str, kind: str, names: Iterable[str]) -> dict[str, int]:
    query = select(marks.c.name, func.count()).group_by(marks.c.name)
    query = query.where(marks.c.kind == kind, marks.c.source == source)
    return dict(tuple(row) for row in where_in(db, query, marks.c.name, names))


def marked(
    db: Connection, source: str, kind: str, name: str | None = None, limit: int | None = None
) -> Iterator[DocumentRow]:
    ids = select(marks.c.document_id).where(marks.c.kind == kind, marks.c.source == source)
    ids = ids if name is None else ids.where(marks.c.name == name)
    return by_id(db, sorted(set(db.scalars(ids.limit(limit)))))


def marked_any(
    db: Connection, source: str, kind: str, names: Iterable[str]
) -> Iterator[DocumentRow]:
    ids = select(marks.c.document_id).where(marks.c.kind == kind, marks.c.source == source)
    return by_id(db, sorted({row.document_id for row in where_in(db, ids, marks.c.name, names)}))


def chars_per_page_by_rank(db: Connection, source: str) -> dict[int, list[float]]:
    found: dict[int, list[float]] = {}
    query = select(documents.c.rank, documents.c.chars_per_page)
    for rank, density in db.execute(query.where(documents.c.source == source, IS_PAGED)):
        found.setdefault(rank, []).append(density)
    return found


def thin(db: Connection, source: str, rank: int, floor: float) -> list[DocumentRow]:
    query = select(documents).where(documents.c.source == source, IS_PAGED)
    query = query.where(documents.c.chars_per_page < floor)
    return [DocumentRow(*row) for row in db.execute(query) if row.rank == rank]
