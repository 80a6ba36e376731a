"""What is usual in one document: its body size, margins and line spacing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from msgspec import Struct

from atlasd.parsers.pdf.geometry import PageGeometry
from atlasd.parsers.pdf.layout.floats import Float
from atlasd.parsers.pdf.layout.order import Region
from atlasd.parsers.pdf.layout.rows import Column, Row

DEEPEST_INDENT = 8  # font sizes; a page may hold nothing but the inside of a list
FULL_LINE = 50  # characters
DEFAULT_LEADING = 1.25
TYPEWRITTEN = 0.9  # with this share of text in a monospaced font, that font does not mean code
SENTENCE_ENDS = tuple(".!?:。！？：؟")


class Norms(Struct, frozen=True, gc=False):
    size: float
    bold: bool  # the body itself is bold, so that bold marks nothing
    typewritten: bool
    justified: bool
    pitches: Mapping[float, float]  # font size -> from one baseline to the next in a paragraph
    hosts: Mapping[tuple[float, bool], float]  # size and boldness of inline code -> of its sentence
    code_scale: float  # the size of the body over that of its inline code
    listing_sizes: frozenset[float]  # of monospaced rows that follow one another

    def pitch(self, size: float) -> float:
        if size in self.pitches:
            return self.pitches[size]
        return self.pitches.get(self.size, DEFAULT_LEADING * self.size) / self.size * size


def body_size(pages: Iterable[PageGeometry]) -> float:
    """The size of most prose. Lines count by their length, squared: cells and labels hardly do."""
    prose: dict[float, int] = defaultdict(int)
    code: dict[float, int] = defaultdict(int)
    for page in pages:
        for line in page.lines:
            style, length = line.style, len(line.text)
            weight = length * length if length < FULL_LINE else FULL_LINE**2
            (code if style.mono else prose)[style.size] += weight
    sizes = prose if sum(prose.values()) > (1 - TYPEWRITTEN) / 3 * sum(code.values()) else code
    return max(sizes, key=sizes.__getitem__, default=10.0)


def columns_of(regions: Sequence[tuple[int, Region]], em: float) -> list[Column]:
    """Each region's margins, which its own lines may not reach but those of its like do."""
    lefts = [min([item.left for item in region.items]) for _, region in regions]
    votes: Counter[tuple[int, int]] = Counter()
    for (page, region), left in zip(regions, lefts, strict=True):
        votes[page % 2, round(left)] += len(region.items)
    reach = round(min(DEEPEST_INDENT * em, 200))
    used = {x for _, x in votes}
    origins = {
        # Odd and even pages may have margins of their own.
        (side, x): max(
            sorted(used.intersection(range(x - reach, x + 1)), reverse=True),
            key=lambda at: 3 * votes.get((side, at), 0) + votes.get((1 - side, at), 0),
        )
        for side, x in votes
    }
    keys = [
        (origins[page % 2, round(left)], round(region.limit / 30))
        for (page, region), left in zip(regions, lefts, strict=True)
    ]
    rights: dict[tuple[int, int], list[float]] = defaultdict(list)
    for key, (_, region) in zip(keys, regions, strict=True):
        rights[key] += [item.right for item in region.items]
    # The very longest lines may stick out.
    margins = {key: sorted(ends)[-1 - len(ends) // 25] for key, ends in rights.items()}
    return [
        Column(page, key[0], _right_margin(key[0], margins[key], region.limit), region.aside)
        for key, (page, region) in zip(keys, regions, strict=True)
    ]


def _right_margin(left: float, longest: float, limit: float) -> float:
    """Where no line comes near the limit, none was broken for want of room."""
    return max(longest, left + (limit - left) / 2)


def _is_typewritten(monospaced: Sequence[str], letters: int) -> bool:
    mono = sum(map(len, monospaced))
    words = (word for text in monospaced for word in text.split() if word.isalpha())
    return mono > TYPEWRITTEN * letters and sum(len(word) + 1 for word in words) > 0.6 * mono


def norms_of(columns: Iterable[Sequence[Row | Float]], size: float) -> Norms:
    steps: dict[float, Counter[float]] = defaultdict(Counter)
    hosts: dict[tuple[float, bool], Counter[float]] = defaultdict(Counter)
    listings: Counter[float] = Counter()
    mono: list[str] = []
    letters = bold = wrapped = flush = 0
    for items in columns:
        rows = [row for row in items if isinstance(row, Row)]
        for row in rows:
            letters += len(row.text)
            bold += row.bold and len(row.text)
            if row.mono:
                mono.append(row.text)
            elif len(row.spans) > 1:
                for span in row.spans:
                    if span.style.mono:
                        hosts[span.style.size, row.bold][row.size] += 1
        for a, b in pairwise(rows):
            step = b.baseline - a.baseline
            if a.size != b.size or not 0.8 * a.size < step < 2.6 * a.size:
                continue
            if a.mono and b.mono:
                listings[a.size] += 1
            wraps = a.right - a.left > 0.6 * (a.column.right - a.column.left)
            if wraps and not b.marker and not a.text.endswith(SENTENCE_ENDS):
                steps[a.size][round(step * 2) / 2] += 1 + 2 * b.text[0].islower()
                wrapped += not a.mono
                flush += abs(a.right - a.column.right) < 0.3 * a.size
    inline = {own: counts[size] for (own, _), counts in hosts.items() if counts[size]}
    return Norms(
        size=size,
        bold=bold > 0.7 * letters,
        typewritten=_is_typewritten(mono, letters),
        justified=flush > 0.6 * wrapped > 2,
        pitches={
            own: counts.most_common(1)[0][0]
            for own, counts in steps.items()
            if counts.total() >= 3 and (own <= size or counts.total() > 10)
        },
        hosts={key: counts.most_common(1)[0][0] for key, counts in hosts.items()},
        code_scale=size / max(inline, key=inline.__getitem__, default=size),
        listing_sizes=frozenset(s for s, n in listings.items() if n > 0.15 * listings.total()),
    )
