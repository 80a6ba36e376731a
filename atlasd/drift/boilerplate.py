"""Finds the passages that have newly appeared in most documents of a source.

A cut in the text is counted in the same way, as one more passage.
"""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import Connection

from atlasd.drift import stored
from atlasd.drift.examples import Example
from atlasd.drift.findings import Finding, with_findings
from atlasd.drift.history import CUT, History
from atlasd.drift.stored import GAINED
from atlasd.store import documents, facts, files
from atlasd.store.rows import DocumentRow

MIN_DOCUMENTS = 3
# When this share of so many files gained a passage, those that still wait are taken to have it.
TREND_SHARE, TREND_FILES = 0.9, 50
EXAMPLES = 5  # pages on which a selector is tried
MAX_LOCATED = 8  # passages a source; a menu that got in has hundreds, and one selector


def findings(db: Connection, source: str) -> dict[str, Finding]:
    saved = json.loads(facts.get(db, f"boilerplate:{source}") or "{}")
    return {passage: Finding(*fields) for passage, fields in saved.items()}


def discover(
    db: Connection,
    source: str,
    written: Iterable[stored.Assessed],
    old: Mapping[str, DocumentRow],
    files_done: int,
    files_waiting: int,
) -> set[str]:
    """Records what these versions, which are not stored yet, make common. `old` is by id."""
    counts: Counter[str] = Counter()
    ranks = {}
    for row, _, history in written:
        if tallied := history.tallied:
            had = History.from_json(old[row.id].history).tallied if row.id in old else ()
            counts.update(name for name in tallied if name not in had)
            ranks.update(dict.fromkeys(tallied, row.rank))
    if not counts:
        return set()
    known = findings(db, source)
    unknown = [name for name in counts if name not in known]
    totals = counts + Counter(documents.count_marks(db, source, GAINED, unknown))
    common = [name for name in unknown if totals[name] >= MIN_DOCUMENTS]
    sizes = {rank: documents.count(db, source, rank) for rank in {ranks[name] for name in common}}
    trend = max(TREND_SHARE * files_done, TREND_FILES)
    fresh = [
        name
        for name in common
        if 2 * (totals[name] + files_waiting * (counts[name] >= trend)) > sizes[ranks[name]]
    ]
    if fresh:
        _put(db, source, known | dict.fromkeys(fresh, Finding()))
    return set(fresh)


def forget_quotes(db: Connection, source: str, policy: str) -> set[str]:
    """Drops what was quoted under other redaction rules; a worker will look again."""
    known = findings(db, source)
    outdated = {name for name, found in known.items() if found.policy not in (None, policy)}
    if outdated:
        _put(db, source, known | dict.fromkeys(outdated, Finding()))
    return outdated


def review(db: Connection, source: str, changed: Collection[str] = ()) -> None:
    """Forgets the passages that are gone, and renews the evidence of the `changed` ones."""
    known = findings(db, source)
    current = {
        n: each for n, each in known.items() if any(documents.marked(db, source, GAINED, n, 1))
    }
    if len(current) != len(known):
        _put(db, source, current)
    assessed = map(stored.assessed, documents.marked_any(db, source, GAINED, changed))
    renewed = ((row, old, with_findings(old, h, current), h) for row, old, h in assessed)
    stored.save(db, ((row, new, history) for row, old, new, history in renewed if new != old))


def unlocated(db: Connection, source: str) -> dict[str, list[Example]]:
    """The passages that no worker has looked for yet, each with some files that have it."""
    jobs = {}
    for name, found in list(findings(db, source).items())[:MAX_LOCATED]:
        if found.policy is None and name != CUT:
            rows = list(documents.marked(db, source, GAINED, name, EXAMPLES))
            paths = files.by_id(db, {row.file_id for row in rows})
            jobs[name] = [
                Example(paths[row.file_id].path, history.gained[name], [*history.gained.values()])
                for row, quality, history in map(stored.assessed, rows)
                if not any(page.by_ocr for page in quality.page_details)  # not worth a quote
            ]
    return jobs


def note_located(db: Connection, source: str, located: Mapping[str, Finding]) -> None:
    known = findings(db, source)
    _put(db, source, {name: located.get(name, found) for name, found in known.items()})
    review(db, source, located)


def forget(db: Connection, source: str) -> None:
    _put(db, source, {})


def _put(db: Connection, source: str, known: Mapping[str, Finding]) -> None:
    facts.put(db, f"boilerplate:{source}", json.dumps(known) if known else None)
