"""Turns a worker's outcome into a file's new row and documents. No I/O."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from atlasd.document import Quality
from atlasd.drift import stored
from atlasd.drift.findings import Finding
from atlasd.drift.gains import restamped
from atlasd.drift.history import History
from atlasd.drift.stored import Assessed
from atlasd.drift.versions import Previous, judge
from atlasd.failure import ParseError, Reason
from atlasd.flags import Flag, State
from atlasd.parsers.registry import parser_for
from atlasd.pipeline.record import Provenance, Record, to_json
from atlasd.pipeline.restamp import is_exact
from atlasd.store.rows import DocumentRow, FileRow
from atlasd.sync.plan import HOLDING, Plan
from atlasd.watch.references import declared_reference_key
from atlasd.workers.jobs import Outcome, ParseJob

HELD = "held"  # the reason of a file whose newest version was parsed, but is worse
WITHOUT_TEXT = (Reason.EMPTY, Reason.SCRIPT_ONLY)  # accepting such a file drops its documents
_UNDER_LIMITS = (
    Reason.TOO_LARGE,
    Reason.TIMEOUT,
    Reason.OUT_OF_MEMORY,
    Reason.CRASHED,
    Reason.NOT_A_FILE,
)


class Finished(NamedTuple):
    plan: Plan
    path: str
    size: int
    job: ParseJob | None  # None: its stored documents were restamped
    outcome: Outcome
    started: float
    sidecar_changed: bool = False


class Stored(NamedTuple):
    """What the store holds for a file. Bodies are given only where the text is about to change."""

    file: FileRow
    documents: Sequence[DocumentRow]
    bodies: Mapping[str, str]


class Update(NamedTuple):
    file: FileRow
    documents: Sequence[Assessed] | None  # all that it now has; None if they are as before
    bodies: Mapping[str, str] = {}


def update_for(done: Finished, old: Stored, boilerplate: Mapping[str, Finding]) -> Update:
    plan, job, outcome = done.plan, done.job, done.outcome
    row = old.file._replace(policy=plan.policy(done.path))
    if job is None:
        return _restamped(row, done, old)
    # Without a stamp, it is read again after a restart too.
    row = row._replace(stamp=None if outcome.incomplete else job.stamp, size=done.size, held=False)
    if outcome.failure is None and outcome.records is None:
        return Update(row, None)
    row = row._replace(
        digest=outcome.digest,
        recipe=plan.recipe(done.path),
        condition=" ".join(_conditions(done)) or None,
        measured=job.reference and job.reference.token,
        guarded=outcome.guarded or (row.guarded and outcome.failure is not None),
    )
    if outcome.failure is not None:
        return _failed(row, outcome.failure, done, old)
    return _parsed(row, done, old, boilerplate)


def state_of(row: FileRow, all_hidden: bool) -> str:
    if row.reason is None:
        return (State.DUPLICATE if all_hidden else State.INDEXED).value
    if row.documents:
        return State.STALE.value
    if row.reason == Reason.NEEDS_OCR:
        return State.NEEDS_OCR.value
    return (State.SKIPPED if Reason(row.reason).is_skip else State.FAILED).value


def record_of(row: DocumentRow, body: str) -> Record:
    _, quality, history = stored.assessed(row)
    digests = (row.text_hash, row.key_digest, row.content_digest)
    provenance = Provenance.from_json(row.provenance)
    pages = history.anomalous_pages
    return Record(json.loads(row.head), body, quality, *digests, provenance, history.shape, pages)


def _conditions(done: Finished) -> Iterator[str]:
    if done.outcome.used_ocr:
        yield done.plan.with_ocr
    expected = parser_for(done.path, done.plan.rules)
    for record in (done.outcome.records or ())[:1]:
        name = record.head["metadata"]["parser"].partition("/")[0]
        if expected and name != expected.name and name in done.plan.read_by:
            yield done.plan.read_by[name]


def _failed(row: FileRow, failure: ParseError, done: Finished, old: Stored) -> Update:
    reason = failure.reason
    row = row._replace(reason=reason.value, detail=failure.detail)
    if reason.passes:
        row = row._replace(stamp=None, digest=None)
    elif reason in _UNDER_LIMITS:
        row = row._replace(condition=done.plan.under_limits)
    # The last good version has the tags of the old sidecar, which may have been tightened.
    if reason.withdraws or done.sidecar_changed:
        return Update(row._replace(key=None), [])
    kept = []
    for document, quality, history in map(stored.assessed, old.documents):
        if reason in WITHOUT_TEXT:
            quality = quality.with_flag(Flag.CONTENT_LOST, "The newest version has no text at all.")
        if reason == Reason.SCRIPT_ONLY:
            quality = quality.with_flag(
                Flag.PLACEHOLDER_PAGE, "The newest version is only a JavaScript shell."
            )
        if done.outcome.private:
            provenance = Provenance.from_json(document.provenance)._replace(private=True)
            document = document._replace(provenance=to_json(provenance))
        kept.append((document._replace(stale=True), quality, history))
    return Update(row, kept)


def _restamped(row: FileRow, done: Finished, old: Stored) -> Update:
    plan, outcome = done.plan, done.outcome
    if outcome.failure is not None:
        detail = f"new rules could not be applied to its stored text ({outcome.failure})"
        failed = {"reason": Reason.REDACTION_FAILED.value, "detail": detail}
        if outcome.failure.reason == Reason.WITHHELD:
            failed = {"reason": Reason.WITHHELD.value, "detail": outcome.failure.detail}
        return Update(row._replace(recipe=None, key=None, **failed), [])  # type: ignore[arg-type]
    before = {document.id: stored.assessed(document) for document in old.documents}
    records = [record for record in outcome.records or () if record.head["id"] in before]
    documents = []
    for record in records:
        document, quality, history = before[record.head["id"]]
        # Flags may have come and gone while the worker ran; only their wording is the worker's.
        fresh = {f: text for f, text in record.quality.evidence.items() if f != Flag.BOILERPLATE}
        evidence = {flag: fresh.get(flag, text) for flag, text in quality.evidence.items()}
        evidence |= {
            f: fresh[f] for f in fresh.keys() & {Flag.SENSITIVE_PATH} - history.accepted.keys()
        }
        texts = (to_json(record.head), to_json(record.provenance), record.text_hash)
        document = document._replace(head=texts[0], provenance=texts[1], text_hash=texts[2])
        history = restamped(history, old.bodies.get(document.id), record.body)
        documents.append((document, replace(record.quality, evidence=evidence), history))
    # Parsing again would pay for the OCR again, and give the same.
    used_ocr = plan.with_ocr in (row.condition or "").split()
    enough = used_ocr and all(is_exact(r, plan.rules) for r in records)
    key = row.key and declared_reference_key(records[0].head["key"]) if records else None
    row = row._replace(detail=outcome.detail, key=key, recipe=row.recipe if enough else None)
    return Update(row, documents, {record.head["id"]: record.body for record in records})


def _parsed(
    row: FileRow, done: Finished, old: Stored, boilerplate: Mapping[str, Finding]
) -> Update:
    plan, records = done.plan, done.outcome.records or ()
    before = {document.id: stored.assessed(document) for document in old.documents}
    how = (old.file.digest != row.digest, old.file.recipe != row.recipe)
    documents, bodies, damage = [], {}, set()
    for record in records:
        document_id = record.head["id"]
        earlier = before.get(document_id)
        previous = earlier and Previous(*earlier[1:], old.bodies.get(document_id), *how)
        quality, history, worse = judge(record, previous, plan.rules, boilerplate)
        if earlier and worse and plan.rules.quality.hold and _can_hold(earlier[0], record):
            documents.append(_holding(earlier, quality, history, worse))
            damage.update(worse)
            continue
        if earlier and not record.provenance.own_date:
            record = _with_first_date(record, earlier[0], file_changed=how[0])
        documents.append((_row_of(record, row, plan), quality, history))
        bodies[document_id] = record.body
    key = declared_reference_key(records[0].head["key"]) if len(records) == 1 else None
    row = row._replace(reason=None, detail=None, key=key)
    if damage:
        detail = f"the newest version is worse ({', '.join(sorted(damage))}); see `atlasd accept`"
        row = row._replace(reason=HELD, detail=detail, condition=f"{row.condition or ''} {HOLDING}")
    return Update(row, documents, bodies)


def _can_hold(served: DocumentRow, record: Record) -> bool:
    same_readers = json.loads(served.head)["acl_tags"] == record.head["acl_tags"]
    return same_readers and served.content_digest != record.content_digest


def _holding(earlier: Assessed, quality: Quality, history: History, worse: list[str]) -> Assessed:
    """The old text with the new version's flags and scores, so that the alerts still fire."""
    document, old_quality, old_history = earlier
    had = old_quality.flags if old_history.before_hold is None else old_history.before_hold
    had = [flag for flag in had if flag not in worse]
    quality = replace(quality, page_details=old_quality.page_details)
    return document._replace(stale=True), quality, history._replace(before_hold=had)


def _with_first_date(record: Record, earlier: DocumentRow, file_changed: bool) -> Record:
    """A rebuilt file with the same content keeps the time at which that content came."""
    if Provenance.from_json(earlier.provenance).own_date:
        return record
    if file_changed and earlier.content_digest != record.content_digest:
        return record
    return record._replace(
        head=record.head | {"updated_at": json.loads(earlier.head)["updated_at"]}
    )


def _row_of(record: Record, file: FileRow, plan: Plan) -> DocumentRow:
    parser = parser_for(file.path, plan.rules)
    return DocumentRow(
        id=record.head["id"],
        file_id=file.id,
        source=file.source,
        head=to_json(record.head),
        provenance=to_json(record.provenance),
        text_hash=record.text_hash,
        key_digest=record.key_digest,
        content_digest=record.content_digest,
        rank=parser.rank if parser else 0,
    )
