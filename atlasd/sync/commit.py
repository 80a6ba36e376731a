"""One transaction: fingerprints, documents, flags and feed entries, all or nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from atlasd.disk import sidecars_of
from atlasd.drift import boilerplate, stored
from atlasd.store import documents, files
from atlasd.store.rows import DocumentRow, FileRow
from atlasd.store.sql import chunks
from atlasd.sync.outcomes import Finished, Stored, Update, state_of, update_for
from atlasd.sync.publishing import Publisher, Standing

FILES_AT_A_TIME = 2000  # a whole source may be touched at once, and would not fit in memory


class Committed(NamedTuple):
    before: Mapping[str, FileRow]  # by id, for the finished files that had a row
    files: dict[str, FileRow]  # the rows that were written, those of twins included
    superseded: bool  # whether any text was replaced or deleted


def commit(
    db: Connection,
    finished: Sequence[Finished] = (),
    removed: Iterable[str] = (),
    updates: Iterable[Update] = (),
    waiting: Mapping[str, int] | None = None,
) -> Committed:
    """Stores outcomes, and removes files by id.

    `updates` are changes that no worker made. `waiting` counts each source's unread files.
    """
    parts = chunks(removed, FILES_AT_A_TIME)
    before, rows, superseded = _commit(db, finished, next(parts, []), list(updates), waiting or {})
    for part in parts:
        later = _commit(db, (), part, [], {})
        rows |= later.files
        for file_id in part:  # it may have taken over from a twin in an earlier part
            rows.pop(file_id, None)
        superseded |= later.superseded
    return Committed(before, rows, superseded)


def reelect(db: Connection, source: str) -> None:
    """Holds all elections of a source anew."""
    for part in chunks([file.id for file in files.of_source(db, source)], FILES_AT_A_TIME):
        publisher = Publisher(db, files.all_sources(db))
        _write_files(db, [], publisher.publish(documents.of_files(db, part), ()))


def _commit(
    db: Connection,
    finished: Sequence[Finished],
    removed: list[str],
    given: list[Update],
    waiting: Mapping[str, int],
) -> Committed:
    ids = [done.plan.file_id(done.path) for done in finished]
    before = files.by_id(db, ids + removed)
    old: defaultdict[str, list[DocumentRow]] = defaultdict(list)
    for row in documents.of_files(db, [*before, *(update.file.id for update in given)]):
        old[row.file_id].append(row)
    by_id = dict(zip(ids, finished, strict=True))
    updates = _updates(db, by_id, before, old)
    passages = _note_boilerplate(db, finished, updates, old, waiting)
    if any(passages.values()):  # it may be the reason to hold these very versions
        updates = _updates(db, by_id, before, old)
    updates += given

    rewritten = [update.file.id for update in updates if update.documents is not None] + removed
    replaced = [row for file_id in rewritten for row in old[file_id]]
    standings = _replace_documents(db, updates, replaced)
    files.delete(db, removed)
    rows = _write_files(db, updates, standings)
    used = {
        rows[id_]: _worth_keeping(done) for id_, done in zip(ids, finished, strict=True) if done.job
    }
    files.put_dependencies(db, {row: paths for row, paths in used.items() if paths is not None})
    for source in {row.source for row in replaced} | {s for s in passages if passages[s]}:
        boilerplate.review(db, source, passages.get(source, ()))
    texts = {
        (row.id, row.text_hash, row.content_digest)
        for u in updates
        for row, _, _ in u.documents or ()
    }
    superseded = any((row.id, row.text_hash, row.content_digest) not in texts for row in replaced)
    return Committed(before, rows, superseded)


def _updates(
    db: Connection,
    finished: Mapping[str, Finished],
    before: Mapping[str, FileRow],
    old: Mapping[str, list[DocumentRow]],
) -> list[Update]:
    known = {
        name: boilerplate.findings(db, name)
        for name in {done.plan.name for done in finished.values()}
    }
    parsed = [done.outcome.records or () for done in finished.values()]
    hashes = {record.head["id"]: record.text_hash for records in parsed for record in records}
    rows = (row for file_id in finished for row in old[file_id])
    bodies = documents.bodies_of(
        db, [r.id for r in rows if hashes.get(r.id, r.text_hash) != r.text_hash]
    )
    updates = []
    for file_id, done in finished.items():
        file = before.get(file_id) or FileRow(file_id, done.plan.name, done.path)
        updates.append(update_for(done, Stored(file, old[file_id], bodies), known[done.plan.name]))
    return updates


def _replace_documents(
    db: Connection, updates: list[Update], replaced: list[DocumentRow]
) -> dict[str, Standing]:
    publisher = Publisher(db, files.all_sources(db))
    written = [each for update in updates for each in update.documents or ()]
    versions = [row for row, _, _ in written] + replaced
    copies = publisher.mere_copies(versions, {row.id for row in replaced if not row.duplicate_of})
    stored.save(
        db, ((r._replace(duplicate_of=copies.get(i)), q, h) for i, (r, q, h) in enumerate(written))
    )
    documents.put_bodies(db, (item for update in updates for item in update.bodies.items()))
    deleted = list({row.id for row in replaced} - {row.id for row, _, _ in written})
    documents.delete(db, deleted)

    stirred = [row for index, row in enumerate(versions) if index not in copies]
    hidden = [versions[index] for index in copies if index < len(written)]
    standings = {row.file_id: Standing(True, None) for row in hidden}
    return standings | publisher.publish(stirred, deleted + [row.id for row in hidden])


def _write_files(
    db: Connection, updates: list[Update], standings: Mapping[str, Standing]
) -> dict[str, FileRow]:
    rows = {
        file.id: file if written is None else file._replace(documents=len(written), twin=None)
        for file, written, _ in updates
    }
    bystanders = files.by_id(db, standings.keys() - rows.keys())
    rows |= bystanders
    several = [row.id for row in rows.values() if row.documents > 1 and row.id in standings]
    served = Counter(d.file_id for d in documents.of_files(db, several) if not d.duplicate_of)
    for file_id, row in rows.items():
        if standing := standings.get(file_id):
            hidden = standing.hidden if row.documents == 1 else not served[file_id]
            twin = standing.twin if row.documents == 1 else None
            rows[file_id] = row._replace(state=state_of(row, hidden), twin=twin)
        elif row.reason:
            rows[file_id] = row._replace(state=state_of(row, False))
    rows = {file_id: row for file_id, row in rows.items() if row != bystanders.get(file_id)}
    files.put(db, rows.values())
    return rows


def _worth_keeping(done: Finished) -> Mapping[str, int | None] | None:
    """None where the file could not be read: it then depends on what it did before."""
    if done.outcome.digest is None and not done.sidecar_changed:
        return None
    # Every file depends on its sidecar, so the many that have none need no row to say so.
    sidecars, used = sidecars_of(done.path), done.outcome.dependencies.items()
    return {path: stamp for path, stamp in used if stamp is not None or path not in sidecars}


def _note_boilerplate(
    db: Connection,
    finished: Sequence[Finished],
    updates: list[Update],
    old: Mapping[str, list[DocumentRow]],
    waiting: Mapping[str, int],
) -> dict[str, set[str]]:
    """By source, the passages whose evidence is new."""
    rows = {row.id: row for each in old.values() for row in each}
    changed = {}
    for name, plan in {done.plan.name: done.plan for done in finished}.items():
        own = [update for update in updates if update.file.source == name]
        written = (each for update in own for each in update.documents or ())
        # Only a hold gains by an early guess: what it has published it cannot take back.
        expected = waiting.get(name, 0) if plan.rules.quality.hold else 0
        changed[name] = boilerplate.discover(db, name, written, rows, len(own), expected)
        changed[name] |= boilerplate.forget_quotes(db, name, plan.redaction)
    return changed
