"""Filtered pages of documents, files and sources, as far as a scope may see them."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import Connection, and_, false, func, null, or_, select

from atlasd.flags import State
from atlasd.store import reports
from atlasd.store.database import Store
from atlasd.store.files import all_sources
from atlasd.store.reports import Figures, FileReport
from atlasd.store.served import PAGE, bounded, spliced
from atlasd.store.sql import finds, where_in
from atlasd.store.tables import bodies, documents, feed, files
from atlasd.store.views import EVERYTHING, OWN_FLAGS, Query, Scope, View, view_of
from atlasd.wire import SourceJson


class Filter(NamedTuple):
    """All that is given must hold. Without a state, duplicates are left out."""

    source: str | None = None
    state: str | None = None
    flag: str | None = None
    tags: Sequence[str] = ()  # any one of them
    metadata: Sequence[tuple[str, str]] = ()

    def admits(self, head: str) -> bool:
        if not self.tags and not self.metadata:
            return True
        fields = json.loads(head)
        tagged = not self.tags or any(tag in fields["acl_tags"] for tag in self.tags)
        return tagged and all(fields["metadata"].get(k) == v for k, v in self.metadata)


class Documents(NamedTuple):
    documents: list[str]  # JSON
    next: str | None  # the `after` of the next page


def page_of_documents(
    db: Connection,
    wanted: Filter,
    after: str = "",
    limit: int = PAGE,
    scope: Scope = EVERYTHING,
    content: bool = True,
) -> Documents:
    """In order of id. Without `content` they lack `text` and `blocks`, which is much quicker."""
    view = view_of(db, scope)
    if wanted.state == State.DUPLICATE and not scope.limited:
        c, head = documents.c, documents.c.head
        query = select(c.id).where(c.duplicate_of.is_not(None))
    else:
        c, head = view.c, view.head
        query = view.joined(c.id).where(view.served)
        if wanted.state:
            in_state = select(files.c.state).where(files.c.id == documents.c.file_id)
            query = query.where(in_state.scalar_subquery() == wanted.state)
    query = query.where(*_conditions(view, wanted, c, head)).order_by(c.id)
    body = select(bodies.c.body).where(bodies.c.id == c.id).scalar_subquery() if content else null()

    def read(row: Any) -> tuple[tuple[str, str], str]:
        text = spliced(row[1], row[2], view.quality(row[3])) if wanted.admits(row[1]) else ""
        return (row[0], text), text

    whole = query.add_columns(head, body, documents.c.quality)
    rows = bounded(db, whole.where(c.id > after).limit(limit), read)
    more = rows and db.scalar(query.where(c.id > rows[-1][0]).limit(1))
    return Documents([text for _, text in rows if text], rows[-1][0] if more else None)


def page_of_files(
    store: Store, wanted: Filter, after: str = "", limit: int = PAGE, scope: Scope = EVERYTHING
) -> tuple[list[FileReport], str | None]:
    """In order of id, with the `after` of the next page. Tags and metadata do not count."""
    if scope.limited:
        with store.reading() as db:
            found = _files_in_view(db, view_of(db, scope), wanted, after, limit + 1)
    else:
        source, state, flag, *_ = wanted
        listed = reports.list_files(
            store, source=source, state=state, flag=flag, after=after, page=limit + 1
        )
        found = list(islice(listed, limit + 1))
    return found[:limit], found[limit - 1].id if len(found) > limit else None


def sources(db: Connection, scope: Scope = EVERYTHING) -> list[SourceJson]:
    view = view_of(db, scope)
    query = view.select(view.c.source, func.count()).where(view.served).group_by(view.c.source)
    counts: Counter[str] = Counter({row[0]: row[1] for row in db.execute(query)})
    if not scope.limited:
        return [_source(figures, counts[figures.source.name]) for figures in reports.figures(db)]
    names = [name for name in all_sources(db) if counts[name] or name in (scope.sources or ())]
    return [SourceJson(name=name, documents=counts[name]) for name in names]


def still_served(db: Connection, ids: Iterable[str]) -> set[str]:
    query = select(feed.c.id).where(feed.c.head.is_not(None))
    return {row.id for row in where_in(db, query, feed.c.id, ids)}


def _conditions(view: View, wanted: Filter, c: Any, head: Any) -> list[Any]:
    def holds(*strings: str) -> Any:
        # A sieve that every database has. `Filter.admits` decides on what passes it.
        text = ":".join(json.dumps(string, ensure_ascii=False) for string in strings)
        return head.contains(text, autoescape=True)

    conditions = [holds(name, value) for name, value in wanted.metadata]
    if wanted.tags:
        conditions.append(or_(*map(holds, wanted.tags)))
    if wanted.source is not None:
        # Not a plain comparison, or the database would take that index and sort every body.
        conditions.append(c.source + "" == wanted.source)
    if wanted.flag is not None:
        conditions.append(_flagged(view, c.id, wanted.flag))
    return conditions


def _flagged(view: View, document_id: Any, flag: str) -> Any:
    if view.scope.limited and flag not in OWN_FLAGS:
        return false()
    return reports.has_flag(document_id, flag)


def _files_in_view(
    db: Connection, view: View, wanted: Filter, after: str, limit: int
) -> list[FileReport]:
    """Those with a document in view. Whoever sees a whole source also sees what failed in it."""

    def in_view(*columns: Any) -> Query:
        entry = view.select(view.c.id).where(view.c.id == documents.c.id, view.served)
        return select(*columns).where(finds(entry.correlate(documents)))

    own = in_view(documents.c.id).where(documents.c.file_id == files.c.id)
    visible = finds(own)
    if view.scope.tags is None:
        mine = files.c.source.in_(sorted(view.scope.sources or ()))
        visible = or_(visible, and_(mine, files.c.documents == 0))
    query = select(files.c.id, files.c.state, files.c.reason, files.c.held)
    given = {"source": wanted.source, "state": wanted.state}
    query = query.where(*(files.c[name] == v for name, v in given.items() if v is not None))
    if wanted.flag is not None:
        visible = finds(own.where(_flagged(view, documents.c.id, wanted.flag)))
    rows = db.execute(query.where(visible, files.c.id > after).order_by(files.c.id).limit(limit))
    found = {row.id: row for row in rows}
    counts: Counter[str] = Counter()
    evidence: dict[str, dict[str, str]] = {name: {} for name in found}
    kinds = (documents.c.file_id, documents.c.quality)
    qualities = in_view(*kinds, func.count()).group_by(*kinds)
    for name, quality, count in where_in(db, qualities, documents.c.file_id, found):
        counts[name] += count
        evidence[name] |= json.loads(view.quality(quality))["evidence"]
    return [
        FileReport(n, state, reason, sorted(evidence[n]), evidence[n], None, counts[n], held)
        for n, state, reason, held in found.values()
    ]


def _source(figures: Figures, served: int) -> SourceJson:
    source = figures.source
    return {
        "name": source.name,
        "documents": served,
        "up": not source.down,
        "problem": source.down or source.warning,
        "files": {state.value: figures.files[state] for state in State},
        "flags": dict(figures.flags),
        "pending": source.pending,
        "held_deletions": source.held,
        "fidelity": {
            "mean": figures.fidelity_mean,
            "min": figures.fidelity_min,
            "references": figures.references,
        },
        "last_sweep": source.swept_at,
    }
