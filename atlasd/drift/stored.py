"""Reads and writes a stored document's quality and history, and the marks that follow from them."""

import json
from collections.abc import Iterable, Iterator

from sqlalchemy import Connection

from atlasd.document import Quality
from atlasd.drift.acceptance import FLAG_OF_ANOMALY
from atlasd.drift.history import History
from atlasd.flags import PageAnomaly
from atlasd.pipeline.record import to_json
from atlasd.store import documents
from atlasd.store.rows import DocumentRow, Mark
from atlasd.store.sql import chunks

GAINED = "gained"  # the kind of mark by which passages and cuts are counted

Assessed = tuple[DocumentRow, Quality, History]


def assessed(row: DocumentRow) -> Assessed:
    return row, Quality.from_dict(json.loads(row.quality)), History.from_json(row.history)


def _with_assessment(row: DocumentRow, quality: Quality, history: History) -> DocumentRow:
    return row._replace(
        quality=to_json(quality.to_dict()),
        history=history.to_json(),
        fidelity=quality.fidelity,
        pages=len(quality.page_details),
        chars_per_page=quality.chars_per_page,
    )


def save(db: Connection, changed: Iterable[Assessed]) -> None:
    for some in chunks(changed):
        documents.put(db, (_with_assessment(*each) for each in some))
        marks = [mark for each in some for mark in _marks(*each)]
        documents.put_marks(db, [row.id for row, _, _ in some], marks)


def _marks(row: DocumentRow, quality: Quality, history: History) -> Iterator[Mark]:
    for flag in quality.evidence:
        yield Mark(row.id, "flag", flag, row.source, 1)
    for reason, pages in history.anomalous_pages.items():
        if FLAG_OF_ANOMALY[PageAnomaly(reason)] not in history.accepted:
            yield Mark(row.id, "page", reason, row.source, pages)
    for name in history.tallied:
        yield Mark(row.id, GAINED, name, row.source, 1)
