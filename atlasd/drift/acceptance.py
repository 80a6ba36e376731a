"""What an operator has accepted stays unflagged, until it goes away or gets worse."""

import re
import zlib
from dataclasses import replace

from atlasd.document import Quality
from atlasd.drift.baseline import BASELINE_FIELDS, with_parts_of
from atlasd.drift.history import Accepted, History
from atlasd.flags import Flag, PageAnomaly

SCORE_SLACK = 0.02  # a low score may fall by this much before it counts as worse
SCORE_OF = {Flag.LOW_FIDELITY.value: "fidelity", Flag.LOW_STRUCTURE.value: "structure"}
# The flag that answers for each kind of odd page.
FLAG_OF_ANOMALY = {
    PageAnomaly.EMPTY: Flag.EMPTY_PAGES,
    PageAnomaly.OUTLIER: Flag.PAGE_OUTLIER,
    PageAnomaly.IMAGE_ONLY: Flag.UNREAD_PAGES,
    PageAnomaly.GARBLED: Flag.UNREAD_PAGES,
    PageAnomaly.LOW_CONFIDENCE: Flag.DOUBTFUL_PAGES,
}

_NUMBERS = re.compile(r"(?:pages? )?\d[\d\s,.…-]*")


def accept(quality: Quality, history: History, flags: set[str]) -> tuple[Quality, History]:
    """Makes the present state the good one, as far as `flags` go."""
    left = {flag: text for flag, text in quality.evidence.items() if flag not in flags}
    accepted = {flag: _damage(flag, quality, history) for flag in flags & quality.evidence.keys()}
    good = with_parts_of(history.shape, history.baseline or history.shape, flags)
    return replace(quality, evidence=left), history._replace(
        baseline=good if left.keys() & BASELINE_FIELDS else None,
        accepted={**history.accepted, **accepted},
        scored=history.scored and Flag.REFERENCE_LOST not in flags,
        gained={} if Flag.BOILERPLATE in flags else history.gained,
        lost=None if Flag.CONTENT_LOST in flags else history.lost,
        cut_from=None if Flag.CONTENT_LOST in flags else history.cut_from,
    )


def without_accepted(
    quality: Quality, history: History, before: History
) -> tuple[Quality, History]:
    """For the flags that a version earns by itself; accepting any other moves the baseline."""
    accepted = {}
    for flag in quality.evidence.keys() & before.accepted.keys():
        then, now = before.accepted[flag], _damage(flag, quality, history)
        if now.kind == then.kind and now.level <= then.level + SCORE_SLACK:
            accepted[flag] = then
    evidence = {flag: text for flag, text in quality.evidence.items() if flag not in accepted}
    return replace(quality, evidence=evidence), history._replace(accepted=accepted)


def _damage(flag: str, quality: Quality, history: History) -> Accepted:
    if flag in SCORE_OF:
        return Accepted("", 1 - getattr(quality, SCORE_OF[flag]))
    odd = history.anomalous_pages.items()
    pages = sum(count for reason, count in odd if FLAG_OF_ANOMALY[PageAnomaly(reason)] == flag)
    # Empty pages and garbled text have two wordings, and a baseline that notices more of them.
    wording = "" if flag in BASELINE_FIELDS else _NUMBERS.sub("", quality.evidence[flag])
    return Accepted(f"{zlib.crc32(wording.encode()):08x}", pages)
