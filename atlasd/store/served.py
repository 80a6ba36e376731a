"""What consumers read: the served documents and the change feed, as ready JSON.

A public `seq` is made of the feed's number, the entry's number in it, and one bit. The first tells
the cursors of other feeds apart. The bit is set where compaction has moved a new text past the
entry: whoever resumes from there has missed that text, and is not told "only metadata changed".
"""

import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, select

from atlasd.store.database import Store, StoreError
from atlasd.store.tables import bodies, documents, feed
from atlasd.store.views import EVERYTHING, Query, Scope, View, view_of

# What one transaction reads: a slow consumer must not keep one open, nor a page fill the memory.
PAGE = 1000
PAGE_BYTES = 4 * 2**20
ROWS_AT_ONCE = 64
FEED_SPACING = 10**9  # cursors have 15 digits, which even a spreadsheet keeps exact

T = TypeVar("T")


class ForeignCursor(StoreError):
    """The follower must start again from 0, and drop what the feed no longer gives it."""


class Entry(NamedTuple):
    seq: int
    id: str
    document: str | None  # JSON; None for a deletion
    text_hash: str | None
    text_is_known: bool

    def to_json(self) -> str:
        name = json.dumps(self.id, ensure_ascii=False)
        if self.document is None:
            rest = '"changed":null,"text_hash":null,"document":null'
            return f'{{"seq":{self.seq},"op":"delete","id":{name},{rest}}}'
        changed = "metadata" if self.text_is_known else "text"
        return (
            f'{{"seq":{self.seq},"op":"upsert","id":{name},"changed":"{changed}",'
            f'"text_hash":"{self.text_hash}","document":{self.document}}}'
        )


class Changes(NamedTuple):
    entries: list[Entry]
    cursor: int
    more: bool


def end(db: Connection) -> int:
    """The cursor of a follower that has caught up."""
    view = view_of(db)
    return _cursor(view, view.last_seq(db))


def changes(store: Store, after: int) -> Iterator[Entry]:
    """Each document's latest state, in commit order, up to the present."""
    more = True
    while more:
        with store.reading() as db:
            entries, after, more = page_of_changes(db, after)
        yield from entries


def page_of_changes(
    db: Connection, after: int, limit: int = PAGE, scope: Scope = EVERYTHING
) -> Changes:
    """Raises `ForeignCursor`."""
    view = view_of(db, scope)
    c, last = view.c, view.last_seq(db)
    position, missed = divmod(after - _cursor(view, 0), 2) if after else (0, 0)
    if not 0 <= position <= last:
        other = ", or from before this token's scope changed" if scope.limited else ""
        raise ForeignCursor(
            f"cursor {after} is from another or a rebuilt store{other}; start again from 0"
        )
    known = 0 if missed else position  # the follower has every text that is no newer than this

    def read(row: Any) -> tuple[tuple[Any, ...], str]:
        seq, text_seq, id_, text_hash, head, body, quality = row
        document = text_hash and spliced(head, body, view.quality(quality))
        return (seq, text_seq, id_, text_hash, document), document or id_

    query = with_content(view, c.seq, c.text_seq, c.id, c.text_hash).where(c.seq > position)
    rows = bounded(db, query.order_by(c.seq).limit(limit), read)
    if not rows:
        return Changes([], after, False)
    moved = view.select(c.text_seq).where(c.text_seq < c.seq, c.text_seq > known)
    # `+ 0` keeps the database to the small index of the entries that have moved.
    moved = moved.where(c.seq + 0 > rows[-1][0], c.text_seq <= rows[-1][0])
    oldest_ahead = db.scalar(moved.order_by(c.text_seq).limit(1)) or last + 1
    entries = []
    for seq, text_seq, id_, text_hash, document in reversed(rows):
        cursor = _cursor(view, seq) + (oldest_ahead < seq)
        entries.append(Entry(cursor, id_, document, text_hash, text_seq <= known))
        if known < text_seq < oldest_ahead:
            oldest_ahead = text_seq
    return Changes(entries[::-1], entries[0].seq, rows[-1][0] < last)


def served(store: Store) -> Iterator[str]:
    """The served documents in order of id."""
    last = ""
    while True:
        with store.reading() as db:
            view = view_of(db)
            query = with_content(view, feed.c.id).where(view.served, feed.c.id > last)
            rows = bounded(db, query.order_by(feed.c.id).limit(PAGE), _id_and_document)
        if not rows:
            return
        yield from (document for _, document in rows)
        last = rows[-1][0]


def served_document(db: Connection, document_id: str, scope: Scope = EVERYTHING) -> str | None:
    view = view_of(db, scope)
    row = db.execute(with_content(view).where(view.c.id == document_id, view.served)).first()
    return spliced(row[0], row[1], view.quality(row[2])) if row else None


def document(db: Connection, document_id: str) -> str | None:
    """A stored document, whether it is served or a duplicate."""
    query = (
        select(documents.c.head, feed.c.head, bodies.c.body, documents.c.quality)
        .join_from(documents, bodies, bodies.c.id == documents.c.id)
        .outerjoin(feed, feed.c.id == documents.c.id)
    )
    row = db.execute(query.where(documents.c.id == document_id)).first()
    return row and spliced(row[1] or row[0], row[2], row[3])


def similar_ids(db: Connection, text: str) -> list[str]:
    query = select(documents.c.id).where(documents.c.id.icontains(text, autoescape=True))
    return list(db.scalars(query.order_by(documents.c.id).limit(5)))


def with_content(view: View, *columns: Any) -> Query:
    """`columns`, and then the three parts that `spliced` takes."""
    query = view.joined(*columns, view.head, bodies.c.body, documents.c.quality)
    return query.outerjoin(bodies, bodies.c.id == view.c.id)


def bounded(db: Connection, query: Query, read: Callable[[Any], tuple[T, str]]) -> list[T]:
    """The first rows that fit a page, and at least one. `read` gives a value and its JSON."""
    values: list[T] = []
    size, wanted = 0, 2
    with db.execute(query.execution_options(stream_results=True, max_row_buffer=1)) as rows:
        while some := rows.fetchmany(wanted):
            for value, text in map(read, some):
                size += len(text) if text.isascii() else len(text.encode())
                if values and size > PAGE_BYTES:
                    return values
                values.append(value)
            if len(some) < wanted:
                break
            # Each fetch may be a round trip, so it asks for as many as seem to fit.
            fitting = max(PAGE_BYTES - size, 0) * len(values) // (size + 1)
            wanted = min(fitting + 1, 4 * wanted, ROWS_AT_ONCE)
    return values


def spliced(head: str, body: str | None, quality: str) -> str:
    content = f"{body[1:-1]}," if body else ""
    return f'{head[:-1]},{content}"quality":{quality}}}'


def _id_and_document(row: Any) -> tuple[tuple[str, str], str]:
    text = spliced(*row[1:])
    return (row[0], text), text


def _cursor(view: View, seq: int) -> int:
    return view.number * FEED_SPACING + 2 * seq
