"""What the engine tells its caller, to log and count."""

from collections import Counter
from typing import Literal, NamedTuple

from atlasd.failure import ParseError, Reason
from atlasd.parsers.registry import parser_for
from atlasd.sync.commit import Committed
from atlasd.sync.outcomes import Finished


class FileRead(NamedTuple):
    source: str
    id: str
    # "unchanged" also stands for a file that was only scored or restamped.
    result: Literal["parsed", "unchanged", "failed", "needs_ocr", "skipped"]
    format: str | None
    failure: ParseError | None
    seconds: float
    redactions: Counter[str]
    usage: Counter[str]


class FilesDeleted(NamedTuple):
    source: str
    files: int


class Notice(NamedTuple):
    level: Literal["info", "warning", "error"]
    message: str
    fields: dict[str, object]


Event = FileRead | FilesDeleted | Notice


def file_read(done: Finished, result: Committed) -> FileRead:
    plan, outcome, failure = done.plan, done.outcome, done.outcome.failure
    file_id = plan.file_id(done.path)
    before, now = result.before.get(file_id), result.files[file_id]
    same = before and before.digest and (before.digest, before.recipe) == (now.digest, now.recipe)
    parser = parser_for(done.path, plan.rules)
    read = FileRead(
        plan.name, file_id, "parsed", parser.name if parser else None, failure,
        outcome.seconds, outcome.redactions, outcome.usage,
    )  # fmt: skip
    if failure is None:
        nothing_new = outcome.records is None or (same and before and plan.is_current(before))
        return read._replace(result="unchanged") if nothing_new else read
    if failure.reason == Reason.NEEDS_OCR:
        return read._replace(result="needs_ocr")
    return read._replace(result="skipped" if now.state == "skipped" else "failed")
