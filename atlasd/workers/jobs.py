"""What a worker does for one file: the reading around the pure pipeline."""

import hashlib
import os
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from atlasd.disk import Content, FileChanged, Folder, Neighbours, printable, sidecars_of
from atlasd.document import Document
from atlasd.failure import ParseError, Reason
from atlasd.parsers.contract import Input
from atlasd.parsers.registry import parser_for
from atlasd.pipeline import Origin, naming, process, unredacted
from atlasd.pipeline.access import untagged
from atlasd.pipeline.record import Record, to_record
from atlasd.pipeline.restamp import restamp
from atlasd.pipeline.sidecar import read_sidecar, sidecar_gone
from atlasd.redact import redact_text
from atlasd.rules import Rules


@dataclass(frozen=True)
class Site:
    """What all jobs of a source share."""

    source: str
    folder: Folder
    rules: Rules


class Reference(NamedTuple):
    folder: Folder
    path: str
    token: str  # differs whenever the score may


class ParseJob(NamedTuple):
    path: str
    stamp: int  # the version that has settled
    digest: str | None = None  # nothing is parsed if the bytes still have this digest
    dependencies: Sequence[str] = ()  # the other files that this digest covers
    reference: Reference | None = None
    guarded: bool = False  # whether its sidecar has given it access tags
    epoch: float | None = None  # when the source's files were last seen to change
    served: bool = False  # whether it has documents in the store


class RestampJob(NamedTuple):
    records: Sequence[Record]
    detail: str | None  # of the file's failure


class ReadersJob(NamedTuple):
    path: str
    digest: str | None  # of the version that is stored
    guarded: bool


class Readers(NamedTuple):
    tags: list[str]  # by its sidecar, or else by the rules
    by_sidecar: bool
    same_file: bool  # whether the file still has the bytes of the stored version


@dataclass(frozen=True)
class Outcome:
    """With neither `records` nor a `failure`, the stored documents are still right."""

    digest: str | None = None
    dependencies: Mapping[str, int | None] = field(default_factory=dict)
    records: Sequence[Record] | None = None
    failure: ParseError | None = None
    seconds: float = 0.0
    redactions: Counter[str] = field(default_factory=Counter)
    usage: Counter[str] = field(default_factory=Counter)
    used_ocr: bool = False  # or would have, had it been installed
    guarded: bool = False
    private: bool = False  # with a failure: the last good version needs its access tags from now on
    detail: str | None = None
    incomplete: bool = False  # made without a file that could not be read, so to be tried again


def parse_file(site: Site, job: ParseJob, slow_step: Callable[[], None]) -> Outcome | None:
    """None if the file is no longer the version that had settled."""
    started = time.perf_counter()
    neighbours = Neighbours(site.folder, job.path, job.epoch, job.dependencies, slow_step)
    content = None
    try:
        content = read_source(site, job.path)
        if content is None or content.stamp != job.stamp:
            return None
        own_digest = digest_of(content)
        if same := unchanged(site, job, own_digest):
            return same
        file = Input(printable(job.path), content.data, None, neighbours, slow_step)
        may_be_same = job.digest and job.digest.startswith(own_digest) and _consulted(site, file)
        if may_be_same and job.digest == own_digest + neighbours.digest():
            return _as_before(job, neighbours)
        outcome = _parse(site, file, content.mtime, job, neighbours)
        if job.digest == own_digest + neighbours.digest():
            return _as_before(job, neighbours)
    except FileChanged:
        return None
    except ParseError as failure:
        try:
            outcome = _failed(site, Input(printable(job.path), b"", None, neighbours), failure)
        except FileChanged:
            return None
    return replace(
        outcome,
        digest=content and own_digest + neighbours.digest(),
        dependencies=neighbours.stamps,
        seconds=time.perf_counter() - started,
        incomplete=neighbours.missed,
    )


def restamp_file(site: Site, job: RestampJob, slow_step: Callable[[], None]) -> Outcome:
    """Lays today's redaction, access tags and url over stored documents, without their file."""
    records = [restamp(record, site.rules) for record in job.records]
    records = [r for r in records if r.head["acl_tags"] or not r.provenance.private]
    if job.records and not records:
        return Outcome(failure=untagged("it is private"))
    return Outcome(
        records=records, detail=job.detail and redact_text(job.detail, site.rules.redact)
    )


def read_readers(site: Site, job: ReadersJob, slow_step: Callable[[], None]) -> Readers | None:
    """Who may read a file now, without parsing it. None if it has gone along with its sidecar."""
    name, sidecar, content = printable(job.path), None, None
    with suppress(FileChanged):
        sidecar = read_sidecar(Input(name, b"", None, Neighbours(site.folder, job.path)))
    if sidecar is None and not os.path.lexists(f"{site.folder.root}/{job.path}"):
        return None  # a deletion, which has its grace and may be held
    if job.guarded and sidecar is None:
        raise sidecar_gone()
    with suppress(FileChanged, ParseError):
        content = site.folder.read(job.path)
    tags = sidecar.acl_tags if sidecar else None
    same_file = bool(content and job.digest and job.digest.startswith(digest_of(content)))
    if tags is None:
        return Readers(naming.rule_tags(site.rules, name), False, same_file)
    return Readers(sorted({*tags}), True, same_file)


def read_source(site: Site, path: str) -> Content | None:
    if parser_for(path, site.rules) is None:
        raise ParseError(Reason.NO_PARSER, "no parser reads this kind of file")
    return site.folder.read(path)


def digest_of(content: Content) -> str:
    return hashlib.sha256(content.data).hexdigest()[:32]


def unchanged(site: Site, job: ParseJob, own_digest: str) -> Outcome | None:
    """The outcome, if it is known without parsing that the stored documents are still right."""
    # What a file needs of a whole folder, only its parser can tell.
    asks_folder = any(path.endswith("/") for path in job.dependencies)
    if job.digest and job.digest.startswith(own_digest) and not asks_folder:
        earlier = _read_again(site.folder, job)
        if job.digest == own_digest + earlier.digest():
            return _as_before(job, earlier)
    return None


def _as_before(job: ParseJob, neighbours: Neighbours) -> Outcome:
    return Outcome(job.digest, neighbours.stamps, incomplete=neighbours.missed)


def _read_again(folder: Folder, job: ParseJob) -> Neighbours:
    neighbours = Neighbours(folder, job.path)
    for path in {*job.dependencies, *sidecars_of(job.path)}:
        with suppress(ParseError):  # it then counts as different
            neighbours.read(printable(path))
    if job.reference:
        _reference_content(job.reference, neighbours)
    return neighbours


def _consulted(site: Site, file: Input) -> bool:
    """Whether the file's companions could be asked all that a parse would ask, without one."""
    parser = parser_for(file.path, site.rules)
    if parser and parser.consults:
        with suppress(Exception):  # the parse that follows names the cause
            read_sidecar(file)
            parser.consult(file)
            return True
    return False


def _failed(site: Site, file: Input, failure: ParseError) -> Outcome:
    """Who may read a file is followed while it is broken, since its last good version stays."""
    parser = parser_for(file.path, site.rules)
    why = tags = None
    if parser and not failure.reason.withdraws:
        try:
            why, sidecar = parser.why_private(file), read_sidecar(file)
            tags = sidecar.acl_tags if sidecar else None
        except ParseError as error:
            failure = failure if failure.reason.passes and error.reason.passes else error
    if why and not (naming.rule_tags(site.rules, file.path) if tags is None else tags):
        failure = untagged(f"{failure.detail}; also, {why}")
    return Outcome(
        failure=ParseError(failure.reason, redact_text(failure.detail, site.rules.redact)),
        used_ocr=failure.reason == Reason.NEEDS_OCR,
        guarded=tags is not None,
        private=why is not None,
    )


def _parse(site: Site, file: Input, mtime: float, job: ParseJob, neighbours: Neighbours) -> Outcome:
    if job.guarded and read_sidecar(file) is None:
        raise sidecar_gone()
    twin = _read_reference(job.reference, site.rules, neighbours) if job.reference else None
    results = process(file, Origin(site.source, file.path, mtime), site.rules, twin)
    pages = [page for result in results for page in result.parsed.pages]
    redactions: Counter[str] = Counter()
    usage: Counter[str] = Counter()
    for result in results:
        redactions.update(result.redactions)
        usage.update(result.parsed.usage)
    return Outcome(
        records=[to_record(result, site.rules) for result in results],
        redactions=redactions,
        usage=usage,
        used_ocr=any(page.problem or page.by_ocr for page in pages),
        guarded=any(result.parsed.guarded for result in results),
    )


def _read_reference(reference: Reference, rules: Rules, neighbours: Neighbours) -> Document | None:
    path = printable(reference.path)
    if content := _reference_content(reference, neighbours):
        with suppress(ParseError):
            origin = Origin("", path, content.mtime)
            return unredacted(Input(path, content.data), origin, rules)[0][1]
    return None


def _reference_content(reference: Reference, neighbours: Neighbours) -> Content | None:
    with suppress(FileChanged):
        try:
            return reference.folder.read(reference.path)
        except ParseError as error:
            neighbours.noted(error)
    return None
