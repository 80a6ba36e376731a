"""A file with all that its job will read, so that a worker needs no file system.

These functions run in killable slots. Even the reading does: a hung mount then costs a slot, as it
does without a cluster, and never a thread of the daemon.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple, NoReturn

from atlasd.disk import Content, FileChanged, Folder, sidecars_of
from atlasd.failure import ParseError
from atlasd.parsers.registry import parser_for
from atlasd.workers.jobs import (
    Outcome,
    ParseJob,
    Site,
    digest_of,
    parse_file,
    read_source,
    unchanged,
)

Found = Content | ParseError | None


class Verdict(Enum):
    NEEDS_FOLDER = "its parser asked for a file that did not come along"


class _NotHere(BaseException):
    """The job must be done elsewhere. Not an `Exception`, so that it passes through parsers."""


@dataclass(frozen=True)
class Carried(Folder):
    """Some files of a folder, as they were read on another machine."""

    files: Mapping[str, Found] = field(default_factory=dict, compare=False, repr=False)

    def read(self, path: str) -> Content | None:
        if path not in self.files:
            raise _NotHere
        if isinstance(found := self.files[path], ParseError):
            raise ParseError(found.reason, found.detail)
        return found

    def holds(self, path: str) -> bool:
        raise _NotHere  # asked before a folder is listed


class Parcel(NamedTuple):
    job: ParseJob  # the folder of its reference is carried too
    folder: Carried
    size: int


def pack_file(site: Site, job: ParseJob, slow_step: Callable[[], None]) -> Parcel | Outcome | None:
    """What `parse_file` gives, where there is nothing to gain by sending the file."""
    sidecars = sidecars_of(job.path)
    try:
        content = read_source(site, job.path)
        if content is None or content.stamp != job.stamp:
            return None
        # A Slack day is cheap to parse, and needs its whole channel and the workspace's lists.
        parser = parser_for(job.path, site.rules)
        if (parser and parser.knows_privacy) or not set(job.dependencies).issubset(sidecars):
            return parse_file(site, job, slow_step)
        if job.digest and (same := unchanged(site, job, digest_of(content))):
            return same
        files = {job.path: content, **_read_all(site.folder, sidecars)}
        size = _size(files)
        if reference := job.reference:
            twin = _read_all(reference.folder, [reference.path])
            size += _size(twin)
            folder = Carried(reference.folder.root, files=twin)
            job = job._replace(reference=reference._replace(folder=folder))
    except FileChanged:
        return None
    except ParseError:
        return parse_file(site, job, slow_step)  # it fails likewise, and sees to the access tags
    return Parcel(job, Carried(site.folder.root, files=files), size)


def parse_if_quick(
    site: Site, job: ParseJob, slow_step: Callable[[], None]
) -> Parcel | Outcome | None:
    """Packs the file only if it turns out to need a slow step, such as OCR."""
    with suppress(_NotHere):
        return parse_file(site, job, _not_here)
    return pack_file(site, job, slow_step)


def parse_parcel(
    site: Site, parcel: Parcel, slow_step: Callable[[], None]
) -> Outcome | Verdict | None:
    with suppress(_NotHere):
        return parse_file(replace(site, folder=parcel.folder), parcel.job, slow_step)
    return Verdict.NEEDS_FOLDER


def _not_here() -> NoReturn:
    raise _NotHere


def _read_all(folder: Folder, paths: Iterable[str]) -> dict[str, Found]:
    files: dict[str, Found] = {}
    for path in paths:
        try:
            files[path] = folder.read(path)
        except ParseError as error:
            files[path] = error
    return files


def _size(files: Mapping[str, Found]) -> int:
    return sum(len(found.data) for found in files.values() if isinstance(found, Content))
