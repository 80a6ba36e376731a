"""Gathers what all sources have ready, writes it in one transaction, and tells what happened."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Connection

from atlasd.drift import thin
from atlasd.failure import Reason
from atlasd.store import files, purge
from atlasd.store.database import Store
from atlasd.store.rows import FileRow, SourceRow
from atlasd.sync import sources
from atlasd.sync.commit import commit
from atlasd.sync.deletions import Decision, decide, removals, spare_mass_withdrawals
from atlasd.sync.events import Event, FilesDeleted, file_read
from atlasd.sync.outcomes import Finished
from atlasd.sync.plan import Plan
from atlasd.sync.requests import carry_out
from atlasd.sync.scoring import retry_twins
from atlasd.sync.tracker import Tracker


class Batch:
    def __init__(self) -> None:
        self.saved: dict[str, SourceRow] = {}  # as in the store
        self._held: dict[str, set[str]] = {}  # the paths that are marked so in the store
        self._unreviewed: set[str] = set()  # sources whose paged documents have changed
        self._notices: list[Event] = []
        self._grace = 0.0

    def adopt(self, store: Store, plans: Mapping[str, Plan]) -> None:
        with store.writing() as db:
            rows, notices = sources.record_sources(db, plans)
            held = {name: {row.path for row in files.held(db, name)} for name in plans}
        self.saved, self._held = rows, held
        self._unreviewed = set(plans)
        self._notices += notices

    def is_settled(self, trackers: Mapping[str, Tracker]) -> bool:
        return (
            not self._unreviewed
            and not self._notices
            and not any(
                self._has_news(tracker, decide(tracker, self._grace))
                for tracker in trackers.values()
            )
        )

    def commit(
        self, store: Store, trackers: Mapping[str, Tracker], grace: float
    ) -> list[Event] | None:
        """None if there was nothing to write."""
        self._grace = grace
        decisions = {name: decide(tracker, grace) for name, tracker in trackers.items()}
        reviewed = {name for name in self._unreviewed if trackers[name].at_rest}
        active = [t for name, t in trackers.items() if self._has_news(t, decisions[name])]
        active = [tracker for tracker in active if not tracker.gathering]
        if not (active or reviewed or self._notices):
            return None
        with store.writing() as db:
            removed = {t.plan.name: removals(db, t, decisions[t.plan.name]) for t in active}
            for tracker in active:
                spare_mass_withdrawals(db, tracker)
            finished = [done for tracker in active for done in tracker.backlog.finished.values()]
            ids = [trackers[name].plan.file_id(path) for name in removed for path in removed[name]]
            waiting = {t.plan.name: len(t.backlog) - len(t.backlog.finished) for t in active}
            result = commit(db, finished, ids, waiting=waiting)
            for tracker in active:
                self._mark_files(db, tracker, decisions[tracker.plan.name])
            rows = [self._row(t, decisions[t.plan.name]) for t in active]
            files.put_sources(db, rows)
            retried = retry_twins(db, trackers if self._came_back(rows, finished) else ())
            for name in reviewed:
                thin.review(db, name)
            if any(done.job is None or _is_withdrawn(done) for done in finished):
                purge.owe(db, 0)
            elif result.superseded:
                purge.owe(db, purge.delay(store, db))

        events, self._notices = self._notices, []
        events += [file_read(done, result) for done in finished if done.job]
        self._unreviewed -= reviewed
        self._unreviewed.update(done.plan.name for done in finished if _has_pages(done))
        for tracker, row in zip(active, rows, strict=True):
            self._held[row.name] = self._wanted_held(tracker, decisions[row.name])
            tracker.committed(removed[row.name])
            events += [FilesDeleted(row.name, len(removed[row.name]))] if removed[row.name] else []
            events += sources.notices(self.saved[row.name], row)
            self.saved[row.name], tracker.held_of = row, row.held_of
        _follow_up([*result.files.values(), *retried], trackers)
        return events

    def carry_out_requests(self, store: Store, trackers: Mapping[str, Tracker]) -> list[Event]:
        with store.writing() as db:
            effects = carry_out(db, store)
            saved = files.all_sources(db)
        self.saved = saved
        events: list[Event] = []
        for name in {row.source for row in effects.removed}:
            paths = [row.path for row in effects.removed if row.source == name]
            events.append(FilesDeleted(name, len(paths)))
            if tracker := trackers.get(name):
                # A file that came back just now was found unchanged, so it must be read again.
                for path in set(paths) - tracker.absences.paths.keys():
                    tracker.backlog.drop(path)
                    tracker.ask_again(path)
                tracker.absences.forget(paths)
                tracker.held_of, self._held[name] = 0, set()
        for row in effects.touched:
            if row.stamp is None and row.source in trackers:  # no sweep would report it
                trackers[row.source].ask_again(row.path)
        _follow_up(effects.touched, trackers)
        return events

    def _came_back(self, rows: Iterable[SourceRow], finished: Iterable[Finished]) -> bool:
        """Whether a twin may have returned as it was, which changes no document."""
        up_again = any(r.dedup_group and self.saved[r.name].down and not r.down for r in rows)
        return up_again or any(
            done.plan.rules.dedup.group and not (done.outcome.records or done.outcome.failure)
            for done in finished
        )

    def _has_news(self, tracker: Tracker, decision: Decision) -> bool:
        name = tracker.plan.name
        if tracker.backlog.finished or tracker.excluded or tracker.invalidated or decision.remove:
            return True
        marks_differ = self._wanted_held(tracker, decision) != self._held[name]
        return marks_differ or self._row(tracker, decision) != self.saved[name]

    def _wanted_held(self, tracker: Tracker, decision: Decision) -> set[str]:
        marked, absent = self._held[tracker.plan.name], tracker.absences.paths.keys()
        if decision.hold is None:
            listed = tracker.report and not tracker.report.down
            return marked & absent if listed else marked
        return set(absent) if decision.hold else set()

    def _mark_files(self, db: Connection, tracker: Tracker, decision: Decision) -> None:
        plan, wanted = tracker.plan, self._wanted_held(tracker, decision)
        flipped = files.by_id(db, map(plan.file_id, wanted ^ self._held[plan.name])).values()
        files.put(db, (row._replace(held=row.path in wanted) for row in flipped))
        # Written down, so that a restart does not forget that they must be read again.
        outdated = files.by_id(db, map(plan.file_id, tracker.invalidated)).values()
        files.put(db, (row._replace(stamp=None) for row in outdated))

    def _row(self, tracker: Tracker, decision: Decision) -> SourceRow:
        return sources.updated(self.saved[tracker.plan.name], tracker, decision)


def _follow_up(rows: Iterable[FileRow], trackers: Mapping[str, Tracker]) -> None:
    for row in rows:
        if tracker := trackers.get(row.source):
            tracker.follow_up([row])


def _is_withdrawn(done: Finished) -> bool:
    failure = done.outcome.failure
    return failure is not None and failure.reason == Reason.REDACTION_FAILED


def _has_pages(done: Finished) -> bool:
    return any(record.shape.pages for record in done.outcome.records or ())
