"""One source in the engine: turns what its watchers report into jobs."""

import time
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import Connection

from atlasd.disk import sidecars_of
from atlasd.failure import ParseError, Reason
from atlasd.store import documents, files
from atlasd.store.rows import FileRow, SourceRow
from atlasd.sync.absences import Absences
from atlasd.sync.backlog import Backlog
from atlasd.sync.dependants import Dependants, stored_stamps
from atlasd.sync.outcomes import Finished, record_of
from atlasd.sync.plan import Plan
from atlasd.sync.scoring import References, needs_scoring, reference_for
from atlasd.watch.references import reference_key
from atlasd.watch.sweep import Sighting
from atlasd.watch.watcher import Report, Timing, Watcher
from atlasd.workers.jobs import Outcome, ParseJob, Reference, RestampJob, parse_file, restamp_file
from atlasd.workers.process import Task

GATHER_SECONDS = 3.0


class Tag(NamedTuple):
    tracker: "Tracker"
    path: str
    seen: Sighting | None
    started: float


class Tracker:
    def __init__(
        self,
        db: Connection,
        plan: Plan,
        saved: SourceRow,
        timing: Timing,
        send: Callable[[Report], None],
        plans: Mapping[str, Plan],
    ) -> None:
        """`plans` is the engine's own map, which it keeps up to date."""
        self.plan, self.timing, self._send, self._plans = plan, timing, send, plans
        self.backlog = Backlog(keeps_trying=timing.sweep_interval is not None)
        self.absences = Absences()
        self.excluded: set[str] = set()  # stored, but no longer taken
        self.invalidated: set[str] = set()  # something that they depend on has changed
        self.report: Report | None = None
        self.swept_at = saved.swept_at
        self.held_of = saved.held_of
        self.references: References | None = None
        self._asked: set[str] = set()  # of the watcher, and not answered yet
        self._unscored = True
        self._first_finished = 0.0
        if saved.plan != plan.digest:
            self._check_files(db)
        known = stored_stamps(db, plan.name)
        for path in self.excluded:
            known.discard(path)
        self.dependants = Dependants(known.copy())
        self.watcher = Watcher(plan.site.folder, plan.selection, timing, known, saved.root_id, send)
        self._watch_references()

    @property
    def down(self) -> str | None:
        if self.watcher.hung:
            return "the folder does not answer; is its mount hung?"
        if self.report and self.report.empty and self.absences.paths:
            return "the folder is empty; is it mounted?"
        return self.report.down if self.report else None

    @property
    def readable(self) -> bool:
        references = self.references
        listed = references is None or references.listed or references.watcher.hung
        return self.report is not None and not self.down and listed

    @property
    def has_work(self) -> bool:
        return self.backlog.has_work or self._unscored or self.watcher.hung

    @property
    def gathering(self) -> bool:
        """With `quality.hold`, results wait for each other: boilerplate shows only in many."""
        backlog = self.backlog
        if not (self.plan.rules.quality.hold and backlog.finished) or backlog.is_full:
            return False
        more = len(backlog) > len(backlog.finished) or bool(self.report and self.report.unsettled)
        patient = time.monotonic() < self._first_finished + GATHER_SECONDS
        about_access = backlog.restamping or self.dependants.sidecar_changed or self.excluded
        return more and patient and not about_access

    @property
    def at_rest(self) -> bool:
        """Whether all has been done that can be, but for files that are still being written."""
        if self.backlog.unavoidable or self.excluded or self.invalidated:
            return False
        busy = self.backlog or self.backlog.retrying or self._asked or self._unscored
        return bool(self.down) or (self.readable and not busy)

    def replan(self, db: Connection, plan: Plan) -> None:
        """Takes new rules for the same folder and selection."""
        moved = plan.rules.fidelity.references != self.plan.rules.fidelity.references
        if plan.digest != self.plan.digest:
            self.plan = plan
            self.backlog.restart()
            self._check_files(db)
        if moved:
            self._watch_references()
        self._unscored = True  # a twin's source may have come or gone
        self.watcher.sweep_soon()

    def stop(self) -> None:
        self.backlog.restart()
        self.watcher.stop()
        if self.references:
            self.references.watcher.stop()

    def note(self, db: Connection, report: Report) -> None:
        if self.references and report.watcher is self.references.watcher:
            self._rescore(db, self.references.note(report))
        elif report.watcher is self.watcher:
            self._note_files(db, report)

    def next_tasks(self, db: Connection) -> list[Task]:
        if self.watcher.hung:  # so are its workers, which other sources need
            self.backlog.stop_reading()
        for path in self.backlog.due_retries():
            self.ask_again(path)
        if self._unscored and self.readable:
            self.follow_up(files.of_source(db, self.plan.name, scored_only=not self.references))
            self._unscored = False
        if not (self.backlog.running or self.backlog.finished):
            self.dependants.no_jobs_running()
        taken = self.backlog.take(self.readable)
        try:
            rows = files.by_id(db, (self.plan.file_id(path) for path, _, _ in taken))
            used = files.dependencies_of(db, rows)
            tasks = [self._task(db, *each, rows, used) for each in taken]
        except BaseException:
            for path, seen, urgent in taken:  # the store will be tried again
                self.backlog.add(path, seen, urgent)
            raise
        self.backlog.seen_to(path for path, _, _ in taken)
        for task in filter(None, tasks):
            self.backlog.start(task)
        return list(filter(None, tasks))

    def finish(self, task: Task, result: Outcome | ParseError | None) -> None:
        path = task.tag.path
        if self.backlog.running.get(path) is not task:
            return
        del self.backlog.running[path]
        job = task.argument if isinstance(task.argument, ParseJob) else None
        dependants, died = self.dependants, isinstance(result, ParseError)
        if isinstance(result, ParseError):
            # A worker that died cannot tell what it read, so the earlier dependencies stand.
            earlier = (*job.dependencies, *sidecars_of(path)) if job else ()
            result = Outcome(None, dependants.stamps_of(earlier), failure=result)
        outcome = result
        if outcome is None or dependants.changed_since(task.tag.started, outcome.dependencies):
            self.ask_again(path)
        elif job is None and outcome.failure and outcome.failure.reason == Reason.WORKER_LOST:
            self.backlog.restamps[path] = None
        elif job and outcome.failure and self.watcher.hung:  # the mount's fault, not the file's
            self.ask_again(path)
        elif job is None or self.backlog.should_record(path, outcome):
            # A worker that died could not check whether the last good version may still be read.
            unchecked = died and path in dependants.doubted
            sidecar_changed = job is not None and (path in dependants.sidecar_changed or unchecked)
            started = task.tag.started
            done = Finished(self.plan, path, task.size, job, outcome, started, sidecar_changed)
            if not self.backlog.finished:
                self._first_finished = time.monotonic()
            self.backlog.finished[path] = done

    def committed(self, removed: Iterable[str]) -> None:
        # A sidecar may have changed again while a result waited to be committed.
        changed_since = self.dependants.changed_since
        read = (done for done in self.backlog.finished.values() if done.job)
        self.dependants.were_read(
            {
                done.path
                for done in read
                if not changed_since(done.started, done.outcome.dependencies)
            }
        )
        self.backlog.finished.clear()
        self.excluded.clear()
        self.invalidated.clear()
        self.absences.forget(removed)

    def follow_up(self, rows: Iterable[FileRow]) -> None:
        """Queues those of these files that still need something."""
        for row in rows:
            if row.path in self.absences.paths:
                continue
            if not self.plan.is_current(row) or needs_scoring(row, self._reference(row)):
                self.backlog.add(row.path)

    def hurry_access_changes(self, db: Connection) -> None:
        """Makes served files urgent whose readers only a parse can tell: they need no cluster."""
        paths = set(filter(self.backlog.can_hurry, self.dependants.doubted))
        rows = files.by_id(db, map(self.plan.file_id, paths)).values()
        served = {row.path for row in rows if row.documents}
        self.dependants.doubted -= paths - served - self.backlog.finished.keys()
        for path in served:
            self.backlog.hurry(path)

    def ask_again(self, path: str) -> None:
        self._asked.add(path)
        self.watcher.report_again(path)

    def _check_files(self, db: Connection) -> None:
        for row in files.of_source(db, self.plan.name):
            if not self.plan.takes(row.path):
                self.excluded.add(row.path)
            elif row.policy != self.plan.policy(row.path):
                self.backlog.restamps[row.path] = None
            elif not self.plan.is_current(row):
                self.backlog.add(row.path)

    def _watch_references(self) -> None:
        if self.references:
            self.references.watcher.stop()
        folder = self.plan.rules.fidelity.references
        self.references = References(str(folder), self.timing, self._send) if folder else None

    def _reference(self, row: FileRow) -> Reference | None:
        return reference_for(row, self.plan, self.references, self._plans)

    def _rescore(self, db: Connection, keys: set[str]) -> None:
        if keys and not self._unscored:
            known = files.keys(db, self.plan.name)
            paths = [path for path, key in known if key in keys or reference_key(path) in keys]
            self.follow_up(files.by_id(db, map(self.plan.file_id, paths)).values())

    def _note_files(self, db: Connection, report: Report) -> None:
        # Queries come first: if the store fails, the report is noted again later.
        plan = self.plan
        gone = files.by_id(db, map(plan.file_id, report.gone)).values()
        total = files.count_documents(db, plan.name) if gone and not self.absences.paths else 0
        affected = self.dependants.note(db, plan, report, self.backlog)
        if self._asked:
            self._asked.difference_update(report.changed, report.gone, report.unsettled)
        if report.blind:
            self._asked.clear()
        for path in affected - self.absences.paths.keys():
            self.invalidated.add(path)
            self.ask_again(path)

        self.report = report
        if report.swept and not (report.down or report.blind):
            self.swept_at = time.time()
        for path in report.gone:
            self.backlog.drop(path)
        if gone:
            self.absences.add(gone, self.held_of or total)
        self.absences.came_back(chain(report.changed, report.unsettled))
        for path in report.taken:
            self.backlog.add(path, report.changed[path], report.urgent)

    def _task(
        self,
        db: Connection,
        path: str,
        seen: Sighting | None,
        urgent: bool,
        rows: Mapping[str, FileRow],
        used: Mapping[str, Any],
    ) -> Task | None:
        plan, file_id = self.plan, self.plan.file_id(path)
        row = rows.get(file_id)
        tag = Tag(self, path, seen, time.monotonic())
        if row and row.policy != plan.policy(path):
            if seen:
                self.backlog.add(path, seen, urgent)
            stored = documents.of_files(db, [file_id])
            bodies = documents.bodies_of(db, [document.id for document in stored])
            job = RestampJob([record_of(d, bodies[d.id]) for d in stored], row.detail)
            return Task(restamp_file, plan.site, job, tag._replace(seen=None), urgent=urgent)
        if path in self.absences.paths or (row is None and seen is None):
            return None
        row = row or FileRow(file_id, plan.name, path)
        stamp, size = (seen.stamp, seen.size) if seen else (row.stamp, row.size)
        if stamp is None:
            self.ask_again(path)
            return None
        reference = self._reference(row)
        reusable = row.digest and plan.is_current(row) and not needs_scoring(row, reference)
        if reusable and seen is None:
            return None
        digest = row.digest if reusable else None
        uses = tuple(used.get(file_id, ()))
        epoch, served = self.dependants.epoch, bool(row.documents)
        parse = ParseJob(path, stamp, digest, uses, reference, row.guarded, epoch, served)
        return Task(parse_file, plan.site, parse, tag, size, urgent)
