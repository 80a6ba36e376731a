"""What operators read: each source's figures, and each file's state."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Executable,
    bindparam,
    func,
    select,
)

from atlasd.flags import State
from atlasd.store.database import Store
from atlasd.store.files import all_sources
from atlasd.store.rows import FileRow, SourceRow
from atlasd.store.sql import finds, where_in
from atlasd.store.tables import IS_PAGED, documents, files, marks

PAGE = 1000


@dataclass(frozen=True)
class Figures:
    source: SourceRow
    files: Counter[str]  # by state
    flags: Counter[str]  # documents by flag
    anomalous_pages: Counter[str]  # by reason
    pages: int
    chars_per_page: float | None  # the median over paged documents
    references: int
    fidelity_mean: float | None
    fidelity_min: float | None


class FileReport(NamedTuple):
    id: str
    state: str
    reason: str | None
    flags: list[str]
    evidence: dict[str, str]
    fidelity: float | None
    documents: int
    held: bool


def figures(db: Connection) -> list[Figures]:
    return [_figures(db, source) for source in all_sources(db).values()]


def list_files(
    store: Store,
    *,
    source: str | None = None,
    state: str | None = None,
    flag: str | None = None,
    file_id: str | None = None,
    after: str = "",
    page: int = PAGE,
) -> Iterator[FileReport]:
    """In order of id, read `page` files at a time."""
    query = select(files).order_by(files.c.id).limit(page)
    wanted = {"source": source, "state": state, "id": file_id}
    query = query.where(*(files.c[name] == v for name, v in wanted.items() if v is not None))
    if flag is not None:
        own = select(documents.c.id).where(documents.c.file_id == files.c.id)
        query = query.where(finds(own.where(has_flag(documents.c.id, flag))))
    while True:
        with store.reading() as db:
            rows = [FileRow(*row) for row in db.execute(query.where(files.c.id > after))]
            reports = _reports(db, rows)
        yield from reports
        if len(rows) < page:
            return
        after = rows[-1].id


def has_flag(document_id: Any, flag: str) -> Any:
    mine = marks.c.document_id == document_id
    mark = select(marks.c.name).where(mine, marks.c.kind == "flag", marks.c.name == flag)
    return finds(mark.correlate_except(marks))


def _reports(db: Connection, rows: list[FileRow]) -> list[FileReport]:
    evidence: dict[str, dict[str, str]] = {row.id: {} for row in rows}
    winners, scores = {}, {}
    columns = documents.c
    query = select(columns.file_id, columns.quality, columns.duplicate_of, columns.fidelity)
    query = query.order_by(columns.file_id, columns.id)  # a file's last document speaks for it
    for file_id, quality, winner, score in where_in(db, query, columns.file_id, evidence):
        evidence[file_id].update(json.loads(quality)["evidence"])
        winners[file_id], scores[file_id] = winner, score
    reports = []
    for row in rows:
        reason = row.reason and f"{row.reason}: {row.detail}"
        if row.state == State.DUPLICATE:
            reason = f"duplicate of {winners[row.id]}"
        found = evidence[row.id]
        score = scores.get(row.id)
        reports.append(
            FileReport(
                row.id, row.state, reason, sorted(found), found, score, row.documents, row.held
            )
        )
    return reports


def _figures(db: Connection, source: SourceRow) -> Figures:
    named = {"source": source.name}
    references, mean = db.execute(_SCORED, named).one()
    paged, pages = db.execute(_PAGED, named).one()
    middle = db.scalars(_DENSITIES.offset(max(paged - 1, 0) // 2).limit(2 - paged % 2), named).all()
    return Figures(
        source=source,
        files=_totals(db, _NEXT_STATE, named),
        flags=_totals(db, _NEXT_FLAG, named),
        anomalous_pages=_totals(db, _NEXT_ANOMALY, named),
        pages=pages or 0,
        chars_per_page=sum(middle) / len(middle) if middle else None,
        references=references,
        fidelity_mean=mean,
        fidelity_min=db.scalar(_LOWEST, named),
    )


def _totals(db: Connection, next_total: Executable, named: dict[str, str]) -> Counter[str]:
    totals: Counter[str] = Counter()
    name = ""
    while (found := db.execute(next_total, named | {"after": name}).one())[0] is not None:
        name, totals[name] = found
    return totals


def _next_total(name: Column[str], total: ColumnElement[Any], *where: Any) -> Executable:
    """The next value of `name`, with its total. Range by range takes half the time of GROUP BY."""
    where = (name.table.c.source == _SOURCE, *where)
    first = select(func.min(name)).where(*where, name > bindparam("after")).correlate(None)
    amount = select(total).where(*where, name == first.scalar_subquery())
    return select(first.scalar_subquery(), amount.scalar_subquery())


_SOURCE: ColumnElement[str] = bindparam("source")
_OWN = documents.c.source == _SOURCE
_IS_SCORED = documents.c.fidelity.is_not(None)
_SCORED = select(func.count(), func.avg(documents.c.fidelity)).where(_OWN, _IS_SCORED)
_LOWEST = select(func.min(documents.c.fidelity)).where(_OWN, _IS_SCORED)
_PAGED = select(func.count(), func.sum(documents.c.pages)).where(_OWN, IS_PAGED)
_DENSITIES = (
    select(documents.c.chars_per_page).where(_OWN, IS_PAGED).order_by(documents.c.chars_per_page)
)
_NEXT_STATE = _next_total(files.c.state, func.count())
_NEXT_FLAG = _next_total(marks.c.name, func.count(), marks.c.kind == "flag")
_NEXT_ANOMALY = _next_total(marks.c.name, func.sum(marks.c.amount), marks.c.kind == "page")
