"""How close a parse is to its reference: in words, and in the structures that hold them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import Literal, NamedTuple

from atlasd.document import Document, join_blocks
from atlasd.parsers.markdown import read_source
from atlasd.quality import structure
from atlasd.quality.alignment import align
from atlasd.visible import REDACTION_LABEL, Span, spans, words

MAX_REDACTED_WORDS = 12  # what one label may stand for, unless it is a secret
MAX_SECRET_WORDS = 300  # a private key
MAX_ECHO = 3  # how near a label a word may be to be mistaken for part of its value

_SECRET = "[REDACTED:secret"


class Comparison(NamedTuple):
    words: float
    structure: float
    evidence: str  # counts only: it is made before redaction


class Change(NamedTuple):
    """A run of words. `lost` ones are only in the reference, `gained` ones only in the parse."""

    kind: Literal["same", "lost", "gained"]
    words: tuple[str, ...]


class Reading:
    """A text's visible words and structures. Read once, it can be compared many times."""

    def __init__(self, visible: Sequence[Span]) -> None:
        self._visible = visible
        self._wordings = [_words_and_labels(span.text) for span in visible]
        self.words = list(chain.from_iterable(self._wordings))

    @cached_property
    def units(self) -> list[structure.Unit]:
        return list(structure.units(self._visible, self._wordings))


Text = str | Document | Reading  # a string is a Markdown source, front matter and all


class _Pair(NamedTuple):
    """Positions of parsed and reference words that stand for each other."""

    parsed: range
    reference: range


class _Agreement:
    def __init__(self, got: Sequence[str], want: Sequence[str]) -> None:
        self._pairs = _pairs(got, want)
        self.gained = len(got) - sum(len(pair.parsed) for pair in self._pairs)
        self.lost = len(want) - sum(len(pair.reference) for pair in self._pairs)
        self.fidelity = 1 - (self.gained + self.lost) / max(len(got) + len(want), 1)

    def partners(self) -> dict[int, int]:
        """For a reference word's position, that of the parsed word which stands for it."""
        found: dict[int, int] = {}
        for parsed, reference in self._pairs:  # a run of labels may be longer than its words
            found.update(zip(reference, chain(parsed, repeat(parsed[-1])), strict=False))
        return found


def parse_fidelity(parsed: Text, reference: Text) -> float:
    """2·LCS/(n+m) over the visible words of both sides: 1 when they are the same."""
    return _Agreement(read(parsed).words, read(reference).words).fidelity


def compare(parsed: Text, reference: Text) -> Comparison:
    """A `[REDACTED:x]` label in the reference stands for the words that it replaced."""
    got, want = read(parsed), read(reference)
    agreement = _Agreement(got.words, want.words)
    losses = structure.losses(got.units, want.units, agreement.partners())
    evidence = f"Of the reference's {len(want.words):,} words {agreement.lost:,} are missing"
    evidence += f", and {agreement.gained:,} others were added"
    if harms := [f"{n:,} of {of:,} {kind}" for kind, n, of in losses if n]:
        evidence += f"; lost or flattened: {', '.join(harms)}"
    return Comparison(agreement.fidelity, structure.score(losses), evidence + ".")


def word_diff(parsed: Text, reference: Text) -> list[Change]:
    """Both sides' words in order. To show them, pass redacted documents: words are cut from
    their punctuation, so no pattern would find a value in them afterwards."""
    got, want = read(parsed).words, read(reference).words
    end = _Pair(range(len(got), len(got)), range(len(want), len(want)))
    changes: list[Change] = []
    i = j = 0
    for pair in [*_pairs(got, want), end]:
        changes += [
            Change("lost", tuple(want[j : pair.reference.start])),
            Change("gained", tuple(got[i : pair.parsed.start])),
            Change("same", tuple(want[pair.reference.start : pair.reference.stop])),
        ]
        i, j = pair.parsed.stop, pair.reference.stop
    return [change for change in changes if change.words]


def read(text: Text) -> Reading:
    if isinstance(text, Reading):
        return text
    blocks = read_source(text).blocks if isinstance(text, str) else text.blocks
    return Reading(spans(join_blocks(blocks)))


def _words_and_labels(text: str) -> list[str]:
    if "[REDACTED:" not in text:
        return words(text)
    parts = enumerate(REDACTION_LABEL.split(text))
    return [word for index, part in parts for word in ([part] if index % 2 else words(part))]


def _pairs(got: Sequence[str], want: Sequence[str]) -> list[_Pair]:
    pairs: list[_Pair] = []
    i = j = 0
    for a, b, size in align(got, want):
        # "Ann [REDACTED:email]" against "Ann ann@x.org": either "ann" may have been matched.
        beside = want[max(j - MAX_ECHO, 0) : j + MAX_ECHO]
        labels = want[j:b] or [word for word in beside if _is_label(word)]
        is_echo = b == j and not set(got[i:a]).isdisjoint(beside)
        if 0 < a - i <= _room_in(labels) and (b > j or is_echo):
            pairs.append(_Pair(range(i, a), range(j, b)))
        if size:
            pairs.append(_Pair(range(a, a + size), range(b, b + size)))
        i, j = a + size, b + size
    return pairs


def _is_label(word: str) -> bool:
    return word[0] == "["


def _room_in(gap: Sequence[str]) -> int:
    """How many words a run of labels may have replaced."""
    if not all(map(_is_label, gap)):
        return 0
    return sum(MAX_SECRET_WORDS if word.startswith(_SECRET) else MAX_REDACTED_WORDS for word in gap)
