"""What a token may see, and the feed of its own that the store keeps for each limited scope.

A filter over the one feed would not do: it could not tell which documents have left a scope, and
the gaps in its numbers would count the documents outside.
"""

import json
import secrets
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Self

from sqlalchemy import Connection, Select, case, delete, func, select

from atlasd.flags import Flag
from atlasd.store import facts
from atlasd.store.database import StoreError
from atlasd.store.rows import ViewRow
from atlasd.store.sql import upsert, where_in
from atlasd.store.tables import documents, feed, view_feed, views

FEEDS = 899_999  # how many numbers a feed can draw from
FIRST_FEED = 100_000

Query = Select[*tuple[Any, ...]]

# The flags that follow from a document alone. The others tell of its twins and neighbours.
OWN_FLAGS = frozenset(
    {
        *(Flag.UNREAD_PAGES, Flag.DOUBTFUL_PAGES, Flag.EMPTY_PAGES, Flag.GARBLED_TEXT),
        *(Flag.LITTLE_KEPT, Flag.PLACEHOLDER_PAGE, Flag.BROKEN_FRONT_MATTER, Flag.UNCLEAR_DATE),
    }
)


class Scope(NamedTuple):
    """None sets no limit."""

    sources: frozenset[str] | None = None
    tags: frozenset[str] | None = None

    @property
    def limited(self) -> bool:
        return self != EVERYTHING

    def has_source(self, source: str) -> bool:
        return self.sources is None or source in self.sources

    def sees(self, source: str, tags: Iterable[str]) -> bool:
        return self.has_source(source) and (self.tags is None or not self.tags.isdisjoint(tags))

    def to_json(self) -> str:
        return json.dumps([None if names is None else sorted(names) for names in self])

    @classmethod
    def of(cls, sources: Iterable[str] | None, tags: Iterable[str] | None) -> Self:
        return cls(*(None if names is None else frozenset(names) for names in (sources, tags)))


EVERYTHING = Scope()


class View(NamedTuple):
    """The parts of a query that differ between the whole feed and that of a limited scope."""

    scope: Scope
    number: int  # drawn at random, so that a cursor shows which feed it is from

    @property
    def c(self) -> Any:
        """The columns of its entries."""
        return view_feed.c if self.scope.limited else feed.c

    @property
    def served(self) -> Any:
        return self.c.text_hash.is_not(None)

    @property
    def head(self) -> Any:
        if not self.scope.limited:
            return feed.c.head
        return case((view_feed.c.unfilled, documents.c.head), else_=feed.c.head)

    def select(self, *columns: Any) -> Query:
        if self.scope.limited:
            return select(*columns).select_from(view_feed).where(view_feed.c.view == self.number)
        return select(*columns).select_from(feed)

    def joined(self, *columns: Any) -> Query:
        """As `select`, with `head` and the columns of `documents` at hand."""
        query = self.select(*columns).outerjoin(documents, documents.c.id == self.c.id)
        return query.outerjoin(feed, feed.c.id == self.c.id) if self.scope.limited else query

    def last_seq(self, db: Connection) -> int:
        return db.scalar(self.select(func.max(self.c.seq))) or 0

    def quality(self, stored: str) -> str:
        """Evidence and scores quote and count other documents, so a limited scope gets none."""
        if not self.scope.limited:
            return stored
        fields = json.loads(stored)
        flags = [flag for flag in fields["flags"] if flag in OWN_FLAGS]
        evidence = dict.fromkeys(flags, "")
        fields.update(flags=flags, evidence=evidence, fidelity=None, structure=None)
        return json.dumps(fields)


def view_of(db: Connection, scope: Scope = EVERYTHING) -> View:
    if not scope.limited:
        return View(scope, FIRST_FEED + int(facts.get(db, "store_id") or "", 16) % FEEDS)
    number = db.scalar(select(views.c.number).where(views.c.scope == scope.to_json()))
    if number is None:
        raise StoreError("this token's view is still being prepared")
    return View(scope, number)


def kept(db: Connection) -> list[View]:
    return [View(Scope.of(*json.loads(row.scope)), row.number) for row in db.execute(select(views))]


def add(db: Connection, scope: Scope) -> View:
    taken = {view.number for view in (view_of(db), *kept(db))}
    while (number := FIRST_FEED + secrets.randbelow(FEEDS)) in taken:
        pass
    upsert(db, views, [(number, scope.to_json())])
    return View(scope, number)


def drop(db: Connection, view: View) -> None:
    db.execute(delete(view_feed).where(view_feed.c.view == view.number))
    db.execute(delete(views).where(views.c.number == view.number))


def renumber(db: Connection) -> None:
    """Makes every cursor a foreign one. The daemon builds the limited feeds anew."""
    facts.put(db, "store_id", secrets.token_hex(16))
    for view in kept(db):
        drop(db, view)


def served_ids(db: Connection) -> list[str]:
    """In commit order."""
    return list(db.scalars(select(feed.c.id).where(feed.c.head.is_not(None)).order_by(feed.c.seq)))


def published(db: Connection, ids: Iterable[str]) -> Iterator[Any]:
    """Rows of the whole feed, each with the `own_head` that its twins have added nothing to."""
    query = View(EVERYTHING, 0).joined(feed, documents.c.head.label("own_head"))
    return where_in(db, query, feed.c.id, ids)


def rows(db: Connection, wanted: Iterable[View], ids: Iterable[str]) -> Iterator[ViewRow]:
    query = select(view_feed).where(view_feed.c.view.in_([view.number for view in wanted]))
    return (ViewRow(*row) for row in where_in(db, query, view_feed.c.id, ids))


def put(db: Connection, entries: Iterable[ViewRow]) -> None:
    upsert(db, view_feed, entries)
