"""The passages that edits have brought into a document, followed as they are reworded."""

from collections.abc import Collection, Mapping

from rapidfuzz import fuzz

from atlasd.drift.history import History
from atlasd.drift.passages import MAX_COMPARED, Passages, letters_of

MAX_GAINED = 40  # a rewrite gains every line; what a theme adds is at the start or the end
COMPARED_LETTERS = 300
ALIKE = 55  # percent; unrelated sentences have about 40 in common
_LABEL_START = "[REDACTED:"


def gained_by(
    earlier: Mapping[str, str], old: Passages, new: Passages, known: Collection[str]
) -> dict[str, str]:
    """The passages that this or an earlier edit brought in. A reworded line is not a new one."""
    reworded = _rewordings(old, new)
    not_new = old.lines.keys() | reworded.values()
    fresh = [name for name in new.lines if name not in not_new]
    fresh = [*_ends(fresh, MAX_GAINED), *(name for name in fresh if name in known)]
    kept = _followed(earlier, reworded, new)
    recent = {*list(kept)[-MAX_GAINED:], *known}
    return {name: now for name, now in kept.items() if name in recent} | {n: n for n in fresh}


def restamped(history: History, old_body: str | None, new_body: str) -> History:
    """After the stored text was redacted again, which may have reworded what it gained."""
    if old_body is None or not history.gained or history.before_hold is not None:
        return history
    old, new = Passages.of_body(old_body), Passages.of_body(new_body)
    # None is dropped: it is through them that its evidence is found and renewed.
    followed = _followed(history.gained, _rewordings(old, new), new)
    return history._replace(gained={**history.gained, **followed})


def _followed(
    gained: Mapping[str, str], reworded: Mapping[str, str], new: Passages
) -> dict[str, str]:
    renamed = ((name, reworded.get(now, now)) for name, now in gained.items())
    return {name: now for name, now in renamed if now in new.lines}


def _rewordings(old: Passages, new: Passages) -> dict[str, str]:
    """Old names to new ones, for lines that changed in place: a date, a version, a redaction."""
    arrivals, pairs = _gaps(new, old), {}
    for anchor, gone in _gaps(old, new).items():
        came = arrivals.get(anchor, [])
        for before, after in zip(gone, came, strict=True) if len(gone) == len(came) else ():
            if _LABEL_START in old.lines[before] + new.lines[after]:
                pairs[before] = after
        starts = {name: _start(new.lines[name]) for name in _ends(came, MAX_COMPARED)}
        for before in _ends(gone, MAX_COMPARED) if starts else ():
            start = _start(old.lines[before])
            score, after = max((fuzz.ratio(start, other), name) for name, other in starts.items())
            if score >= ALIKE:
                pairs.setdefault(before, after)
    return pairs


def _gaps(one: Passages, other: Passages) -> dict[str | None, list[str]]:
    """The lines that only `one` has, by the last line before them that both have."""
    gaps: dict[str | None, list[str]] = {}
    anchor = None
    for name in one.lines:
        if name in other.lines:
            anchor = name
        else:
            gaps.setdefault(anchor, []).append(name)
    return gaps


def _start(line: str) -> bytes:
    return letters_of(line)[:COMPARED_LETTERS]


def _ends(names: list[str], count: int) -> list[str]:
    return names if len(names) <= count else names[: count // 2] + names[-count // 2 :]
