"""Carries out what operators have asked for: `deletions confirm` and `accept`."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from atlasd.drift import boilerplate, stored
from atlasd.drift.acceptance import accept
from atlasd.failure import Reason
from atlasd.flags import Flag
from atlasd.pipeline.naming import parts_prefix
from atlasd.rules.values import matches_globs
from atlasd.store import documents, files, purge, requests
from atlasd.store.database import Store
from atlasd.store.rows import FileRow, SourceRow
from atlasd.store.sql import chunks
from atlasd.sync.commit import commit
from atlasd.sync.outcomes import HELD, WITHOUT_TEXT, Update

CONFIRM_DELETIONS = "confirm_deletions"
ACCEPT = "accept"


class Effects(NamedTuple):
    removed: list[FileRow]
    touched: list[FileRow]  # they may need reading again


class Acceptance(NamedTuple):
    """Nothing given means everything."""

    sources: Sequence[str] = ()
    ids: Sequence[str] = ()  # of documents, files or folders; gitignore-style patterns work too
    flags: Sequence[str] = ()

    def names(self, id_: str) -> bool:
        exact = any(
            id_ == name or id_.startswith((parts_prefix(name), f"{name}/")) for name in self.ids
        )
        try:
            return not self.ids or exact or matches_globs(tuple(self.ids), id_)
        except ValueError:  # a file's name need not be a valid pattern
            return False


def carry_out(db: Connection, store: Store) -> Effects:
    effects = Effects([], [])
    for number, action, arguments in requests.waiting(db):
        if action == CONFIRM_DELETIONS:
            _delete_held(db, arguments["sources"], effects)
        elif action == ACCEPT:
            _accept(db, Acceptance(**arguments), effects)
        requests.finish(db, number)
        purge.owe(db, purge.delay(store, db))
    return effects


def acceptable(db: Connection, wanted: Acceptance) -> tuple[list[str], list[FileRow]]:
    """The ids of the flagged documents, and the files that wait for a decision."""
    flagged: dict[str, str] = {}  # each with its file
    waiting = []
    for source in wanted.sources or files.all_sources(db):
        marked = documents.marked_any(db, source, "flag", wanted.flags or [f.value for f in Flag])
        flagged.update((row.id, row.file_id) for row in marked if wanted.names(row.id))
        # Lifting a sidecar's tags widens access, so the file must be named.
        withheld = files.with_reason(db, source, Reason.WITHHELD)
        waiting += [row for row in withheld if row.guarded and row.id in wanted.ids]
    for ids in chunks(set(flagged.values())):
        rows = files.by_id(db, ids).values()
        waiting += [row for row in rows if row.reason in (HELD, *WITHOUT_TEXT)]
    return list(flagged), waiting


def held_files(db: Connection, source: SourceRow) -> list[FileRow]:
    return (
        files.held(db, source.name) if source.configured else list(files.of_source(db, source.name))
    )


def _delete_held(db: Connection, names: Sequence[str], effects: Effects) -> None:
    for source in files.all_sources(db).values():
        if names and source.name not in names:
            continue
        rows = held_files(db, source)
        effects.removed.extend(rows)
        effects.touched.extend(commit(db, removed=[row.id for row in rows]).files.values())
        if source.configured:
            files.put_sources(db, [source._replace(held=0, held_of=0)])
        else:
            files.delete_sources(db, [source.name])
            boilerplate.forget(db, source.name)


def _accept(db: Connection, wanted: Acceptance, effects: Effects) -> None:
    flagged, waiting = acceptable(db, wanted)
    assessed = map(stored.assessed, documents.by_id(db, flagged))
    stored.save(db, ((r, *accept(q, h, set(wanted.flags or q.flags))) for r, q, h in assessed))
    for source in wanted.sources or files.all_sources(db):
        boilerplate.review(db, source)
    emptied = [Update(row, []) for row in waiting if row.reason in WITHOUT_TEXT]
    again = [
        row._replace(stamp=None, digest=None, guarded=row.guarded and row.reason == HELD)
        for row in waiting
        if row.reason not in WITHOUT_TEXT
    ]
    files.put(db, again)
    effects.touched.extend([*again, *commit(db, updates=emptied).files.values()])
