"""What the store says of each source as a whole, and the notices of a change in that."""

from collections.abc import Iterator, Mapping

from sqlalchemy import Connection

from atlasd.drift import boilerplate
from atlasd.store import files
from atlasd.store.rows import SourceRow
from atlasd.sync.commit import reelect
from atlasd.sync.deletions import Decision
from atlasd.sync.events import Notice
from atlasd.sync.plan import Plan
from atlasd.sync.tracker import Tracker

LOWEST_PRIORITY = -(2**31)


def record_sources(
    db: Connection, plans: Mapping[str, Plan]
) -> tuple[dict[str, SourceRow], list[Notice]]:
    """Records which sources there are, and how they rank."""
    before = files.all_sources(db)
    rows = {name: _vanished(db, row) for name, row in before.items() if name not in plans}
    for name, plan in plans.items():
        row, dedup = before.get(name, SourceRow(name)), plan.rules.dedup
        if not row.configured:
            row = row._replace(configured=True, down=None, held=0, held_of=0)
        digest = row.plan if row.plan == plan.digest else None
        rows[name] = row._replace(plan=digest, dedup_group=dedup.group, priority=dedup.priority)
    files.put_sources(db, rows.values())
    changed = [name for name in before if _ranking(before[name]) != _ranking(rows[name])]
    # A source that leaves a group frees what it hid there.
    groups = {before[name].dedup_group for name in changed} - {None}
    for name in rows:
        if name in changed or rows[name].dedup_group in groups:
            reelect(db, name)
    told: list[Notice] = []
    for row in [row for row in rows.values() if not row.configured]:
        if row.held:
            told += notices(before[row.name], row)
        else:
            files.delete(db, [file.id for file in files.of_source(db, row.name)])
            files.delete_sources(db, [rows.pop(row.name).name])
            boilerplate.forget(db, row.name)
    return rows, told


def updated(row: SourceRow, tracker: Tracker, decision: Decision) -> SourceRow:
    report, absences, backlog = tracker.report, tracker.absences, tracker.backlog
    row = row._replace(pending=len(backlog) - len(backlog.finished), swept_at=tracker.swept_at)
    if report is not None or tracker.down:
        row = row._replace(down=tracker.down)
    if report is not None:
        blind = report.blind and f"cannot look at {report.blind}"
        deaf = report.deaf and f"no file events ({report.deaf}), so changes wait for a sweep"
        row = row._replace(root_id=report.root_id, warning=blind or deaf)
    if decision.hold or (decision.hold is None and row.held and absences.paths):
        row = row._replace(held=absences.documents, held_of=absences.before)
    elif decision.hold is False:
        row = row._replace(held=0, held_of=0)
    if tracker.at_rest and not (tracker.down or absences.paths or (report and report.blind)):
        row = row._replace(plan=tracker.plan.digest)
    return row


def notices(before: SourceRow, now: SourceRow) -> Iterator[Notice]:
    source: dict[str, object] = {"source": now.name}
    if now.down != before.down and now.configured:
        if now.down:
            cause = {**source, "cause": now.down}
            yield Notice("error", "source is down; nothing is deleted", cause)
        else:
            yield Notice("info", "source is up again", source)
    if now.warning and now.warning != before.warning:
        yield Notice("warning", now.warning, source)
    if now.held and not (before.held and now.configured):
        message = "deletions are held until the files return or `atlasd deletions confirm`"
        yield Notice("warning", message, {**source, "documents": now.held})


def _vanished(db: Connection, row: SourceRow) -> SourceRow:
    count = files.count_documents(db, row.name)
    down = "no longer in the config"
    row = row._replace(configured=False, down=down, pending=0, held=count, held_of=count)
    return row._replace(priority=LOWEST_PRIORITY)  # else it would hide twins that are kept fresh


def _ranking(row: SourceRow) -> tuple[str | None, int]:
    return row.dedup_group, row.priority if row.dedup_group else 0
