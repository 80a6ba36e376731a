"""Which reference each file of a source is scored against."""

from collections.abc import Callable, Iterable, Mapping

from sqlalchemy import Connection

from atlasd.disk import Folder, unescaped
from atlasd.flags import Flag
from atlasd.rules.values import digest
from atlasd.store import documents, files
from atlasd.store.rows import FileRow
from atlasd.sync.outcomes import HELD
from atlasd.sync.plan import Plan
from atlasd.watch.references import REFERENCES, reference_key
from atlasd.watch.stamps import Stamps
from atlasd.watch.watcher import Report, Timing, Watcher
from atlasd.workers.jobs import Reference


class References:
    """A watched `fidelity.references` folder."""

    def __init__(self, root: str, timing: Timing, send: Callable[[Report], None]) -> None:
        self.folder = Folder(root)
        self.watcher = Watcher(self.folder, REFERENCES, timing, Stamps(), None, send)
        self.listed = False  # until then, a missing reference means nothing
        self._stamps: dict[str, dict[str, int]] = {}  # key -> path -> stamp

    def note(self, report: Report) -> set[str]:
        """The keys whose reference has changed."""
        self.listed = self.listed or not report.unsettled
        keys = set()
        for path in report.gone:
            if self._stamps.get(key := reference_key(path), {}).pop(path, None) is not None:
                keys.add(key)
        for path in report.taken:
            keys.add(key := reference_key(path))
            self._stamps.setdefault(key, {})[path] = report.changed[path].stamp
        return keys

    def find(self, row: FileRow) -> tuple[str, int] | None:
        paths = self._stamps.get(row.key or "") or self._stamps.get(reference_key(row.path))
        return min(paths.items()) if paths else None


def reference_for(
    row: FileRow, plan: Plan, references: References | None, plans: Mapping[str, Plan]
) -> Reference | None:
    """The references folder comes before a twin."""
    least = plan.rules.fidelity.min
    if references and (found := references.find(row)):
        if (references.folder.root, found[0]) == (plan.site.folder.root, row.path):
            return None
        return Reference(references.folder, found[0], digest(repr((found, least))))
    if row.twin:
        source, _, path = row.twin.partition(" ")[2].partition("/")
        if source in plans:
            token = digest(repr((row.twin, least)))
            return Reference(plans[source].site.folder, unescaped(path), token)
    return None


def needs_scoring(row: FileRow, reference: Reference | None) -> bool:
    scorable = row.documents == 1 and row.reason in (None, HELD)
    return scorable and row.measured != (reference and reference.token)


def retry_twins(db: Connection, sources: Iterable[str]) -> list[FileRow]:
    """Has those files scored again whose twin is in the store, but could not be read."""
    lost = (
        row for name in sources for row in documents.marked(db, name, "flag", Flag.REFERENCE_LOST)
    )
    rows = files.by_id(db, {row.file_id for row in lost}).values()
    retried = [row._replace(measured=None) for row in rows if row.twin and row.measured]
    files.put(db, retried)
    return retried
