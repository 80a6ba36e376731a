"""Applies a changed sidecar's access tags ahead of its file, which may take hours to be read."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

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

Answer = Readers | ParseError | None


class Check(NamedTuple):
    tracker: Tracker
    path: str
    changed_at: float

    @property
    def is_current(self) -> bool:
        return self.tracker.dependants.sidecar_changed.get(self.path) == self.changed_at


class Retagger:
    """A sidecar counts as checked once an answer is applied. Any other answer is asked for anew."""

    def __init__(self) -> None:
        self._running: dict[Check, Task] = {}
        self._answers: list[tuple[Task, Answer]] = []

    def finish(self, task: Task, result: Answer) -> None:
        if self._running.get(task.tag) is task:
            del self._running[task.tag]
            self._answers.append((task, result))

    def run(
        self, store: Store, trackers: Mapping[str, Tracker], submit: Callable[[Task], None]
    ) -> bool:
        """Whether it wrote to the store."""
        for check in [check for check in self._running if check.tracker.down]:
            self._running.pop(check).cancelled = True  # on a hung mount, it would keep its worker
        answers = {task.tag: answer for task, answer in self._answers if _applies(task)}
        if answers:
            with store.writing() as db:
                updates = [_update(db, check, answer) for check, answer in answers.items()]
                if commit(db, updates=filter(None, updates)).superseded:
                    purge.owe(db, purge.delay(store, db))
        self._answers.clear()
        for check in answers:
            check.tracker.dependants.checked([check.path])
        for tracker in trackers.values():
            if not tracker.down:
                self._ask(store, tracker, submit)
        return bool(answers)

    def _ask(self, store: Store, tracker: Tracker, submit: Callable[[Task], None]) -> None:
        if not (overdue := tracker.dependants.unchecked(PATIENCE, AT_A_TIME)):
            return
        with store.reading() as db:
            rows = files.by_id(db, map(tracker.plan.file_id, overdue)).values()
        served = {row.path: row for row in rows if row.documents}
        tracker.dependants.checked(overdue.keys() - served.keys())
        for path, row in served.items():
            if (check := Check(tracker, path, overdue[path])) not in self._running:
                # The digest of a stale file is not that of the version that is served.
                job = ReadersJob(path, None if row.reason else row.digest, row.guarded)
                task = Task(read_readers, tracker.plan.site, job, check, urgent=True)
                self._running[check] = task
                submit(task)


def _applies(task: Task) -> bool:
    check: Check = task.tag
    tracker = check.tracker
    # A restamp that is under way would put back the tags that it began with.
    undisturbed = task.context is tracker.plan.site and not tracker.backlog.is_restamped(check.path)
    return check.is_current and undisturbed and not tracker.down


def _update(db: Connection, check: Check, answer: Answer) -> Update | None:
    file_id = check.tracker.plan.file_id(check.path)
    rows = documents.of_files(db, [file_id])
    if answer is None or not rows:
        return None
    # Without a recipe it is parsed again, even if the sidecar goes back to what it was.
    file = files.by_id(db, [file_id])[file_id]._replace(recipe=None)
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
    if not tags and (before or readers.tags):
        return None
    own = readers.by_sidecar or tags != readers.tags  # else a change of the rule must reach them
    if tags == before and own == provenance.guarded:
        return row
    provenance = provenance._replace(own_tags=own, guarded=own)
    return row._replace(head=to_json(head | {"acl_tags": tags}), provenance=to_json(provenance))


def _withdrawn(file: FileRow) -> Update:
    return Update(file._replace(reason=Reason.WITHHELD.value, detail=_UNTIL_READ, key=None), [])
