"""Decides a new version's flags, and whether it is worse than the one that is served."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from atlasd.document import Quality
from atlasd.drift import losses, thin
from atlasd.drift.acceptance import SCORE_OF, SCORE_SLACK, without_accepted
from atlasd.drift.baseline import Circumstances, smaller, with_parts_of
from atlasd.drift.findings import Finding, with_findings
from atlasd.drift.gains import gained_by
from atlasd.drift.history import CUT, History
from atlasd.drift.passages import Passages
from atlasd.drift.regressions import MORE_GARBLED, regressions
from atlasd.flags import Flag
from atlasd.pipeline.record import Record
from atlasd.quality.shape import Shape
from atlasd.rules import Rules
from atlasd.sampling import spread

LOST_SAMPLE = 16  # passages
_NOT_DAMAGE = {Flag.REFERENCE_LOST, Flag.UNCLEAR_DATE, Flag.SENSITIVE_PATH, Flag.RECORDS_WITHHELD}
# Damage that makes a text longer, so that mending it must not count as a loss.
_INFLATING = {
    Flag.BOILERPLATE,
    Flag.THEME_DRIFT,
    Flag.GARBLED_TEXT,
    Flag.REPEATED_TEXT,
    Flag.LOW_FIDELITY,
}


class Previous(NamedTuple):
    quality: Quality
    history: History
    body: str | None  # None if the text is the same
    file_changed: bool
    rules_changed: bool


class Verdict(NamedTuple):
    quality: Quality
    history: History
    worse: list[str]  # the signs of damage that the served version does not have


def judge(
    record: Record, previous: Previous | None, rules: Rules, boilerplate: Mapping[str, Finding]
) -> Verdict:
    """`boilerplate` has the passages that are known to have got into the source."""
    quality = record.quality
    history = History(
        record.shape, scored=quality.fidelity is not None, anomalous_pages=record.anomalous_pages
    )
    if previous is None:
        if boilerplate:
            lines = Passages.of_body(record.body).lines
            history = history._replace(gained={name: name for name in boilerplate if name in lines})
        return Verdict(with_findings(quality, history, boilerplate), history, [])

    before = previous.history
    if before.floor:
        quality, history = thin.held_to(before.floor, quality, history)
    quality, history = without_accepted(quality, history, before)
    history, found = _compared(record, previous, history, rules, boilerplate)
    if before.scored and not history.scored and (rules.fidelity.references or rules.dedup.group):
        found[Flag.REFERENCE_LOST] = "It had a reference or a Markdown twin, which is now gone."
        history = history._replace(scored=True)
    evidence = {str(flag): text for flag, text in found.items()} | dict(quality.evidence)
    quality = with_findings(replace(quality, evidence=evidence), history, boilerplate)
    return Verdict(quality, history, _worse(quality, record.shape, previous))


def _worse(quality: Quality, shape: Shape, previous: Previous) -> list[str]:
    before, earlier = previous.history, previous.quality
    had = set(earlier.evidence if before.before_hold is None else before.before_hold)
    for flag in had & quality.evidence.keys() & SCORE_OF.keys():
        score = SCORE_OF[flag]
        if getattr(quality, score) < (getattr(earlier, score) or 0) - SCORE_SLACK:
            had.remove(flag)
    if shape.garbled > MORE_GARBLED * before.shape.garbled:
        had.discard(Flag.GARBLED_TEXT)
    return sorted(quality.evidence.keys() - had - _NOT_DAMAGE)


def _compared(
    record: Record, previous: Previous, history: History, rules: Rules, known: Mapping[str, Finding]
) -> tuple[History, dict[Flag, str]]:
    before, shape = previous.history, record.shape
    how = Circumstances(
        last=before.shape,
        flagged=previous.quality.evidence,
        rules=rules,
        file_changed=previous.file_changed,
        rules_changed=previous.rules_changed,
        authored=record.head["metadata"]["parser"].startswith(("markdown/", "text/")),
    )
    gone: list[str] = []
    if previous.body is not None or before.gained or before.lost is not None:
        new = Passages.of_body(record.body)
        old = new if previous.body is None else Passages.of_body(previous.body)
        how = _with_passages(how, old, new, before)
        gone = [name for name in old.lines if name not in new.lines]
        history = _with_gains(history, before, old, new, known)

    good = before.baseline or before.shape
    was_inflated = not _INFLATING.isdisjoint(how.flagged)
    uninflated = before.uninflated if was_inflated or previous.body is None else good
    if was_inflated and before.uninflated:
        good = smaller(good, before.uninflated)
    found = regressions(shape, good, how)
    # A text that matches its reference has lost nothing, whatever it was before.
    if record.quality.fidelity is None or record.quality.evidence.keys() & SCORE_OF:
        text = losses.lost_text(shape, good, how)
        if lost := [*filter(None, [text]), *losses.lost_structures(shape, good, how)]:
            found[Flag.CONTENT_LOST] = f"Against the last good version, {'; '.join(lost)}."
        if text:
            history = history._replace(lost=before.lost or spread(gone, LOST_SAMPLE))
        elif before.cut_from and (CUT in known or previous.body is None):
            is_back = shape.chars >= losses.SHRUNK * before.cut_from
            history = history._replace(cut_from=None if is_back else before.cut_from)
        elif losses.is_cut(shape, good, how):
            history = history._replace(cut_from=good.chars)
    # What is flagged keeps its baseline, so that damage never becomes the norm.
    baseline = with_parts_of(good, shape, found) if found else None
    return history._replace(baseline=baseline, uninflated=uninflated), found


def _with_passages(
    how: Circumstances, old: Passages, new: Passages, before: History
) -> Circumstances:
    lost = before.lost
    back = None if lost is None else sum(name in new.lines for name in lost) / max(len(lost), 1)
    return how._replace(
        prose_kept=old.prose_found_in(new),
        prose_old=new.prose_found_in(old),
        breaks_off=new.breaks_off(old),
        lost_is_back=back,
    )


def _with_gains(
    history: History, before: History, old: Passages, new: Passages, known: Mapping[str, Finding]
) -> History:
    accepted = before.accepted.get(Flag.BOILERPLATE)
    if accepted and before.before_hold is not None:
        # `old` is the served version, which has yet to get what the operator accepted.
        return history._replace(accepted={**history.accepted, Flag.BOILERPLATE.value: accepted})
    return history._replace(gained=gained_by(before.gained, old, new, known))
