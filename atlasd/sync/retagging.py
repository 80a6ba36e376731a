"""Applies a changed sidecar's access tags ahead of its file, which may take hours to be read."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection

from atlasd.drift import stored
from atlasd.failure import ParseError, Reason
from atlasd.pipeline.record import Provenance, to_json
from atlasd.store import documents, files, purge
from atlasd.store.database import Store
from atlasd.store.rows import DocumentRow, FileRow
from atlasd.sync.commit import commit
from atlasd.sync.outcomes import Update
from atlasd.sync.tracker import Tracker
from atlasd.workers.jobs import Readers, ReadersJob, read_readers
from atlasd.workers.process import Task

PATIENCE = 1.0  # seconds; most files have been read again by then
AT_A_TIME = 500
_UNTIL_READ = "its sidecar no longer allows the readers of its last version; it is being read again"


class Check(NamedTuple):
    tracker: Tracker
    path: str
    changed_at: float

    @property
    def is_current(self) -> bool:
        return self.tracker.dependants.sidecar_changed.get(self.path) == self.changed_at


class Retagger:
    def __init__(self) -> None:
        self._running: set[Check] = set()
        self._answers: dict[Check, Readers | ParseError] = {}

    def finish(self, task: Task, result: Any) -> None:
        self._running.discard(task.tag)
        self._answers[task.tag] = result

    def run(
        self, store: Store, trackers: Mapping[str, Tracker], submit: Callable[[Task], None]
    ) -> bool:
        """Whether it wrote to the store."""
        answers = {check: answer for check, answer in self._answers.items() if check.is_current}
        if answers:
            with store.writing() as db:
                updates = [_update(db, check, answer) for check, answer in answers.items()]
                if commit(db, updates=filter(None, updates)).superseded:
                    purge.owe(db, purge.delay(store, db))
        self._answers.clear()
        for tracker in trackers.values():
            if overdue := tracker.dependants.unchecked(PATIENCE, AT_A_TIME - len(self._running)):
                with store.reading() as db:
                    rows = files.by_id(db, map(tracker.plan.file_id, overdue)).values()
                for row in (row for row in rows if row.documents):
                    self._running.add(check := Check(tracker, row.path, overdue[row.path]))
                    job = ReadersJob(row.path, row.digest, row.guarded)
                    submit(Task(read_readers, tracker.plan.site, job, check, urgent=True))
                tracker.dependants.checked(overdue)
        return bool(answers)


def _update(db: Connection, check: Check, answer: Readers | ParseError) -> Update | None:
    file_id = check.tracker.plan.file_id(check.path)
    rows = documents.of_files(db, [file_id])
    if not rows:
        return None
    # Without a recipe it is parsed again, even if the sidecar goes back to what it was.
    file = files.by_id(db, [file_id])[file_id]._replace(recipe=None, digest=None)
    if isinstance(answer, ParseError):
        return _withdrawn(file)
    retagged = [_retagged(row, answer) for row in rows]
    if None in retagged:
        return _withdrawn(file)
    kept = [stored.assessed(row) for row in retagged if row]
    return None if retagged == rows else Update(file, kept)


def _retagged(row: DocumentRow, readers: Readers) -> DocumentRow | None:
    """None if no reader of this version is left."""
    provenance, head = Provenance.from_json(row.provenance), json.loads(row.head)
    if provenance.own_tags and not provenance.guarded:  # a record's own come first
        return row
    before: Sequence[str] = head["acl_tags"]
    # Readers that were added may have been meant for a newer version only.
    tags = [tag for tag in readers.tags if readers.same_file or tag in before]
    if tags == before and (tags or not readers.tags):
        return row
    if not tags:
        return None
    provenance = provenance._replace(own_tags=True, guarded=True)
    return row._replace(head=to_json(head | {"acl_tags": tags}), provenance=to_json(provenance))


def _withdrawn(file: FileRow) -> Update:
    return Update(file._replace(reason=Reason.WITHHELD.value, detail=_UNTIL_READ, key=None), [])
