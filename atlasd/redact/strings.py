"""Redacts a list of strings, of which each may hold the words that explain the next."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from operator import attrgetter

from atlasd.redact import spelling
from atlasd.redact.edits import BORDER, JOINT, Edited, Span
from atlasd.redact.excerpts import Excerpts, excerpts_of
from atlasd.redact.finder import Finder, Hit
from atlasd.redact.reading import Reading
from atlasd.redact.rewriting import Cut, rewritten
from atlasd.redact.rough import without_markup

MAX_ROUNDS = 32

Suspicion = tuple[int, bytes]  # a line of a string, and what seems to be a value from there on


def redact_strings(
    strings: Sequence[str], markdown: int, finder: Finder
) -> tuple[dict[int, str], Counter[str]]:
    """The strings that change, by index, and the hits. The first `markdown` are Markdown."""
    texts = [string.encode("utf-8", "surrogatepass") for string in strings]
    counts: Counter[str] = Counter()
    if not (suspects := _suspects(texts, markdown, finder)):
        return {}, counts
    long = {
        index: excerpts
        for index in _around(suspects, markdown)
        if (excerpts := _excerpts(texts[index], suspects.get(index, set()), finder))
    }
    groups = [long[index].texts if index in long else (text,) for index, text in enumerate(texts)]
    starts = list(accumulate(map(len, groups), initial=0))
    parts = list(chain.from_iterable(groups))
    to_read = {part for index in suspects for part in range(starts[index], starts[index + 1])}
    changed = _redact_in_place(parts, to_read, starts[markdown], finder, counts)
    changes = {}
    for index in {bisect_right(starts, part) - 1 for part in changed}:
        group = parts[starts[index] : starts[index + 1]]
        text = long[index].put_back(group) if index in long else group[0]
        changes[index] = text.decode(errors="surrogatepass")
    return changes, counts


def _excerpts(block: bytes, suspicions: set[Suspicion], finder: Finder) -> Excerpts | None:
    """They stand in for the block only if they raise the very same suspicions."""
    excerpts = excerpts_of(block, ((line, line + text.count(b"\n")) for line, text in suspicions))
    if excerpts is None:
        return None
    again = {
        (excerpts.line_in_block(index, line), text)
        for index, found in _suspects(excerpts.texts, len(excerpts.texts), finder).items()
        for line, text in found
    }
    return excerpts if again == suspicions else None


def _redact_in_place(
    texts: list[bytes], suspects: set[int], markdown: int, finder: Finder, counts: Counter[str]
) -> set[int]:
    """Gives the indexes that changed.

    A label makes new word borders, at which more may match. So that a later run finds nothing,
    this one goes on until it finds nothing.
    """
    changed: set[int] = set()
    for _ in range(MAX_ROUNDS):
        changes = dict(_changes(texts, suspects, markdown, finder, counts)) if suspects else {}
        if not changes:
            return changed
        changed.update(changes)
        for index, text in changes.items():
            texts[index] = text
        near = _around([*suspects, *changes], len(texts))
        found = _suspects([texts[i] for i in near], bisect_left(near, markdown), finder)
        suspects = {near[index] for index in found}
    raise ValueError("each round of redaction uncovers new values")


def _around(indexes: Iterable[int], limit: int) -> list[int]:
    return sorted({i for index in indexes for i in range(max(index - 1, 0), min(index + 2, limit))})


def _suspects(texts: list[bytes], markdown: int, finder: Finder) -> dict[int, set[Suspicion]]:
    """The strings that seem to hold a value, as written or without their markup."""
    written, bare = spelling.masked(JOINT.join(texts)).text, without_markup(texts[:markdown])
    has_markup = not (written + JOINT).startswith(bare + JOINT)
    suspects: dict[int, set[Suspicion]] = {}
    for view in (written, bare) if has_markup else (written,):
        for index, suspicion in _suspicions(view, finder):
            suspects.setdefault(index, set()).add(suspicion)
    return suspects


def _suspicions(joined: bytes, finder: Finder) -> Iterator[tuple[int, Suspicion]]:
    index = line = position = 0
    for start, end, _, _ in finder.find(joined):
        if borders := joined.count(BORDER, position, start):
            index, line, position = index + borders, -1, joined.rfind(BORDER, position, start)
        line += joined.count(b"\n", position, start)
        position = start
        for step, text in enumerate(joined[start:end].split(BORDER)):
            yield index + step, (0 if step else line, text)


def _changes(
    texts: list[bytes], suspects: set[int], markdown: int, finder: Finder, counts: Counter[str]
) -> Iterator[tuple[int, bytes]]:
    """Reads the suspects exactly, each after the string before it, and rewrites them."""
    indexes = sorted(suspects | {index - 1 for index in suspects if index})
    readings = {index: Reading(texts[index]) for index in indexes if index < markdown}
    for view_of in (attrgetter("visible"), Reading.separated):
        views = [view_of(readings[i]) if i in readings else Edited(texts[i], ()) for i in indexes]
        found = _hits_in_each([view.text for view in views], finder, counts)
        if any(found):
            break
    for index, view, hits in zip(indexes, views, found, strict=True):
        cuts = [_cut(view.origin(hit.start, hit.end), hit, finder) for hit in hits]
        if index not in readings:
            text = Edited(texts[index], [cut[:3] for cut in cuts]).text
        elif (unseen := _unseen_cuts(readings[index], finder, counts)) or cuts:
            text = rewritten(readings[index], cuts, unseen)
        else:
            continue
        if text != texts[index]:
            yield index, text


def _unseen_cuts(reading: Reading, finder: Finder, counts: Counter[str]) -> list[Cut]:
    parts = [reading.source[start:end] for start, end in reading.unseen]
    found = _hits_in_each(parts, finder, counts)
    return [
        _cut((start + hit.start, start + hit.end), hit, finder)
        for (start, _), hits in zip(reading.unseen, found, strict=True)
        for hit in hits
    ]


def _cut(place: Span, hit: Hit, finder: Finder) -> Cut:
    return Cut(place[0], place[1], finder.label(hit), hit.value)


def _hits_in_each(texts: list[bytes], finder: Finder, counts: Counter[str]) -> list[list[Hit]]:
    """Scans the texts as one. A private key may run through several, and is a hit in each."""
    found: list[list[Hit]] = [[] for _ in texts]
    starts = list(accumulate((len(text) + len(JOINT) for text in texts), initial=0))
    for hit in finder.find(JOINT.join(texts)) if texts else ():
        counts[hit.name] += 1
        for index in range(bisect_right(starts, hit.start) - 1, bisect_right(starts, hit.end - 1)):
            start = max(hit.start - starts[index], 0)
            end = min(hit.end - starts[index], len(texts[index]))
            if start < end:
                found[index].append(hit._replace(start=start, end=end))
    return found
