"""Which words of two texts correspond: their longest common subsequence.

The answer is exact up to about 20,000 words a side. An exact one costs the product of the lengths,
so longer texts are first cut where they plainly agree.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

MAX_EXACT_AREA = 400_000_000  # bits of memory, too
LANDMARK_WORDS = 8  # a phrase this long that each text has once marks the same place in both
LANDMARK_SAMPLE = 16  # one word of the vocabulary in so many may open such a phrase
LANDMARK_SPACING = 2_000
WINDOW = 4_000


class Match(NamedTuple):
    """`size` equal words, from position `a` of one text and `b` of the other."""

    a: int
    b: int
    size: int


def align(a: Sequence[str], b: Sequence[str]) -> list[Match]:
    """The matches in order, ending with an empty one at the end of both texts."""
    # rapidfuzz is quickest on small numbers, so the commonest words get those.
    numbers = {word: n for n, (word, _) in enumerate(Counter([*a, *b]).most_common())}
    left, right = [numbers[word] for word in a], [numbers[word] for word in b]
    cuts = [] if len(a) * len(b) <= MAX_EXACT_AREA else list(_landmarks(left, right))
    matches: list[Match] = []
    i = j = 0
    for next_i, next_j in [*cuts, (len(a), len(b))]:
        found = _matches(left[i:next_i], right[j:next_j])
        matches += [Match(i + match.a, j + match.b, match.size) for match in found]
        i, j = next_i, next_j
    return [*matches, Match(len(a), len(b), 0)]


def _exact(a: list[int], b: list[int]) -> list[Match]:
    blocks = Indel.editops(a, b).as_matching_blocks()
    return [Match(block.a, block.b, block.size) for block in blocks if block.size]


def _matches(a: list[int], b: list[int]) -> Iterator[Match]:
    """Without landmarks, a window slides down both texts. Only its first half is trusted."""
    i = j = 0
    while (len(a) - i) * (len(b) - j) > MAX_EXACT_AREA:
        found = _exact(a[i : i + WINDOW], b[j : j + WINDOW])
        trusted = [match for match in found if match.a + match.b < WINDOW]
        yield from (Match(i + match.a, j + match.b, match.size) for match in trusted)
        last = trusted[-1] if trusted else Match(0, 0, 0)
        enough = last.a + last.b + 2 * last.size >= WINDOW // 4
        i += last.a + last.size if enough else WINDOW // 2
        j += last.b + last.size if enough else WINDOW // 2
    yield from (Match(i + match.a, j + match.b, match.size) for match in _exact(a[i:], b[j:]))


def _landmarks(a: list[int], b: list[int]) -> Iterator[tuple[int, int]]:
    in_b = _unique_phrases(b)
    shared = [(i, in_b[phrase]) for phrase, i in _unique_phrases(a).items() if phrase in in_b]
    last = 0
    for i, j in _longest_rising(shared):
        if i - last >= LANDMARK_SPACING:
            last = i
            yield i, j


def _unique_phrases(text: list[int]) -> dict[int, int]:
    """The hash of each sampled phrase that occurs once, and its position.

    The first word decides whether a phrase is sampled, so both texts give the same ones.
    """
    starts = [i for i, word in enumerate(text[: 1 - LANDMARK_WORDS]) if not word % LANDMARK_SAMPLE]
    phrases = [hash(tuple(text[i : i + LANDMARK_WORDS])) for i in starts]
    counts = Counter(phrases)
    return {phrase: i for phrase, i in zip(phrases, starts, strict=True) if counts[phrase] == 1}


def _longest_rising(pairs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Leaves out the landmarks of passages that moved."""
    ends: list[int] = []
    ranks = []
    for _, j in pairs:
        rank = bisect_left(ends, j)
        ends[rank : rank + 1] = [j]
        ranks.append(rank)
    chain: list[tuple[int, int]] = []
    for pair, rank in zip(reversed(pairs), reversed(ranks), strict=True):
        if rank == len(ends) - len(chain) - 1:
            chain.append(pair)
    return chain[::-1]
