"""Applies a source's absences, or holds them for the operator."""

from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection

from atlasd.failure import ParseError, Reason
from atlasd.flags import State
from atlasd.pipeline.sidecar import sidecar_gone
from atlasd.store import files
from atlasd.sync.absences import MASS, is_mass
from atlasd.sync.tracker import Tracker

SETTLE_MARGIN = 1.0  # seconds; a file that takes longer is being written, not moved


class Decision(NamedTuple):
    remove: list[str]
    hold: bool | None  # None: too early to say, so whatever is recorded stands


def decide(tracker: Tracker, grace: float) -> Decision:
    absences, report = tracker.absences, tracker.report
    if report is None or report.down or tracker.watcher.hung:
        return Decision([], None)
    suspect = absences.is_mass or (report.empty and absences.documents > 0)
    if not absences.paths:
        return Decision([], False)
    # New files may yet turn out to be the missing ones, moved.
    settling = report.unsettled and absences.quiet_for < tracker.timing.settle + SETTLE_MARGIN
    arriving = bool(tracker.backlog or settling) and not report.empty
    overdue = absences.overdue(grace, tracker.watcher.behind)
    if not suspect:
        return Decision([] if arriving and not grace else overdue, False)
    return Decision([], True if overdue and not arriving else None)


def removals(db: Connection, tracker: Tracker, decision: Decision) -> set[str]:
    """The paths to remove now. A new `exclude` and a move are deliberate, and apply at once."""
    backlog = tracker.backlog
    moved = _follow_moves(db, tracker) if tracker.absences.paths else []
    return {*tracker.excluded, *decision.remove, *moved} - {*backlog.running, *backlog.finished}


def _follow_moves(db: Connection, tracker: Tracker) -> list[str]:
    """Where the newly read files came from. One that left its sidecar behind is withheld."""
    finished = tracker.backlog.finished
    parsed = {tracker.plan.file_id(path): done for path, done in finished.items()}
    fresh = [parsed[file_id] for file_id in parsed.keys() - files.by_id(db, parsed).keys()]
    origins = tracker.absences.moved((done.path, done.outcome.digest) for done in fresh)
    for path, origin in origins.items():
        outcome = finished[path].outcome
        if tracker.absences.paths[origin].guarded and not outcome.guarded:
            withheld = replace(outcome, records=None, failure=sidecar_gone(), guarded=True)
            finished[path] = finished[path]._replace(outcome=withheld)
    return list(origins.values())


def spare_mass_withdrawals(db: Connection, tracker: Tracker) -> None:
    """A page that becomes a redirect has moved. If most do at once, they lead to a login.

    These are no absences: the files are there, and are kept as stale until they change.
    """
    plan, backlog = tracker.plan, tracker.backlog
    stubs = {
        plan.file_id(path): done
        for path, done in backlog.finished.items()
        if done.job and done.outcome.failure and done.outcome.failure.reason == Reason.NOT_CONTENT
    }
    rows = files.by_id(db, stubs).values()
    turned = [row for row in rows if row.documents and row.recipe == plan.recipe(row.path)]
    if not turned:
        return
    # What is withdrawn cannot be spared later, so these results stand for those yet to come.
    expected = len(turned) * len(backlog) / max(len(backlog.finished), min(MASS, len(backlog)))
    expected += files.count_in_state(db, plan.name, State.STALE)
    if is_mass(expected, files.count_documents(db, plan.name)):
        for row in turned:
            done = stubs[row.id]
            detail = "it became a stub, as did most of the source's pages; see `atlasd accept`"
            outcome = replace(done.outcome, failure=ParseError(Reason.EMPTY, detail))
            backlog.finished[row.path] = done._replace(outcome=outcome)
