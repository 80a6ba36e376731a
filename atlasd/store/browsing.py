"""What a person pages through: files, documents, and the documents that have a phrase.

Each call follows an index, or stops at a deadline.
"""

import json
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Connection, and_, case, func, or_, select

from atlasd.flags import State
from atlasd.pipeline.naming import parts_prefix
from atlasd.store.rows import FileRow
from atlasd.store.sql import like
from atlasd.store.tables import bodies, documents, files, marks

PAGE = 50
SCAN_SECONDS = 0.03  # after this, a page ends where it is, and the caller asks for the next


class Filters(NamedTuple):
    source: str = ""
    state: str = ""
    flag: str = ""
    file: str = ""  # the id of a file that holds several documents


class Item(NamedTuple):
    """A document, or a file that does not hold exactly one."""

    id: str
    file: FileRow
    title: str | None
    evidence: dict[str, str]
    fidelity: float | None
    duplicate_of: str | None

    @property
    def state(self) -> str:
        return State.DUPLICATE if self.duplicate_of else self.file.state


class Page(NamedTuple):
    items: list[Item]
    after: str | None  # where the next page starts; None at the end
    excerpts: dict[str, Any]  # of a search, by id
    searched: int = 0  # documents


def browse(db: Connection, filters: Filters, after: str) -> Page:
    """Flags are counted by document and states by file, and so they are listed."""
    if filters.flag or filters.file:
        id_, query = _documents(filters, after)
        if filters.state:  # no index has both
            query = query.add_columns(*_in_state(filters))
            return _scan(db, query.order_by(id_), lambda *_: ())
    else:
        id_ = files.c.id
        query = select(id_).where(*_within(id_, filters, after))
        query = query.where(files.c.state == filters.state) if filters.state else query
    return _page(db, db.scalars(query.order_by(id_).limit(PAGE + 1)).all())


def search(
    db: Connection,
    filters: Filters,
    after: str,
    words: Sequence[str],
    excerpt: Callable[[str, str], Any],
) -> Page:
    """`excerpt` gets the id and text of each document that has `words` in this order, in any
    letter case, and gives None if it is no match after all."""
    pattern = "%".join(["", *map(_any_case, words), ""])
    id_, query = _documents(filters, after)
    has_words = or_(like(db, id_, pattern), like(db, bodies.c.body, pattern))
    query = query.add_columns(case((and_(*_in_state(filters), has_words), bodies.c.body)))
    query = query.join(bodies, bodies.c.id == id_).order_by(id_)
    return _scan(db, query, lambda name, body: excerpt(name, json.loads(body)["text"]))


def items(db: Connection, ids: Sequence[str]) -> list[Item]:
    """Those that exist, in the order asked for."""
    found = {}
    for id_, head, quality, winner, *file in db.execute(_ITEMS.where(documents.c.id.in_(ids))):
        title, judged = json.loads(head)["title"], json.loads(quality)
        found[id_] = Item(
            id_, FileRow(*file), title, judged["evidence"], judged["fidelity"], winner
        )
    if others := [id_ for id_ in ids if id_ not in found]:
        for row in db.execute(select(files).where(files.c.id.in_(others))):
            found[row.id] = Item(row.id, FileRow(*row), None, {}, None, None)
    return [found[id_] for id_ in ids if id_ in found]


def worst_first(db: Connection, source: str, after: str) -> Page:
    return _page(db, [id_ for id_, _ in lowest(db, source, PAGE + 1, after)])


def lowest(db: Connection, source: str, count: int, after: str = "") -> list[tuple[str, float]]:
    """The ids and scores of the documents that differ most from their references."""
    score = documents.c.fidelity
    query = select(documents.c.id, score).where(documents.c.source == source, score < 1)
    if (last := db.scalar(select(score).where(documents.c.id == after))) is not None:
        query = query.where(score >= last, or_(score > last, documents.c.id > after))
    rows = db.execute(query.order_by(score, documents.c.id).limit(count))
    return [(id_, value) for id_, value in rows]


def twins(db: Connection, item: Item, count: int) -> list[Item]:
    """Up to `count` others that are the same document, the served one first."""
    winner = item.duplicate_of or item.id
    query = select(documents.c.key_digest, documents.c.content_digest, documents.c.id)
    known = db.execute(query.where(documents.c.id.in_([item.id, winner]))).all()
    ids = [winner]
    # By each digest in turn, since those have an index and `duplicate_of` has none.
    for column in (documents.c.key_digest, documents.c.content_digest):
        alike = column.in_({getattr(row, column.name) for row in known})
        hidden = select(documents.c.id).where(alike, documents.c.duplicate_of == winner)
        ids += sorted(db.scalars(hidden.limit(count + 1)))
    return items(db, [id_ for id_ in dict.fromkeys(ids) if id_ != item.id][:count])


def _scan(db: Connection, query: Any, excerpt: Callable[[str, Any], Any]) -> Page:
    """`query` gives every id, with a value if it may match: the clock is read between any two."""
    found, searched, last = {}, 0, None
    deadline = time.monotonic() + SCAN_SECONDS
    with db.execute(query.execution_options(stream_results=True, max_row_buffer=PAGE)) as rows:
        for document_id, value in rows:
            searched += 1
            if value and (shown := excerpt(document_id, value)) is not None:
                found[document_id] = shown
            if len(found) == PAGE or time.monotonic() > deadline:
                last = document_id if rows.fetchone() else None
                break
    return Page(items(db, list(found)), last, found, searched)


def _page(db: Connection, ids: Sequence[str]) -> Page:
    return Page(items(db, ids[:PAGE]), ids[PAGE - 1] if len(ids) > PAGE else None, {})


def _documents(filters: Filters, after: str) -> tuple[Column[str], Any]:
    if not filters.flag:
        id_ = documents.c.id
        return id_, select(id_).where(*_within(id_, filters, after))
    id_ = marks.c.document_id
    # As an expression, or the index by kind is chosen, and all that it finds has to be sorted.
    is_flag = func.lower(marks.c.kind) == "flag"
    query = select(id_).where(marks.c.name == filters.flag, is_flag, *_within(id_, filters, after))
    return id_, query


def _in_state(filters: Filters) -> list[ColumnElement[bool]]:
    if not filters.state:
        return []
    id_ = marks.c.document_id if filters.flag else documents.c.id
    own = documents.alias()
    state = case((own.c.duplicate_of.is_not(None), State.DUPLICATE.value), else_=files.c.state)
    query = select(state).join_from(own, files, files.c.id == own.c.file_id).where(own.c.id == id_)
    return [query.correlate(id_.table).scalar_subquery() == filters.state]


def _within(id_: Column[str], filters: Filters, after: str) -> list[ColumnElement[bool]]:
    """An id starts with its source and its file, so either is one range of ids."""
    start = parts_prefix(filters.file) if filters.file else filters.source and f"{filters.source}/"
    if not start:
        return [id_ > after]
    return [id_ > max(after, start), id_ < start[:-1] + chr(ord(start[-1]) + 1)]


def _any_case(word: str) -> str:
    """LIKE knows the cases of ASCII only, so any character may stand for one of the others."""
    return "".join(c if c.isascii() or c.lower() == c.upper() else "_" for c in word)


_ITEMS = select(
    documents.c.id, documents.c.head, documents.c.quality, documents.c.duplicate_of, files
).join_from(documents, files, files.c.id == documents.c.file_id)
