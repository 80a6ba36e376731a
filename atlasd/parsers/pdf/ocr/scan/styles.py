"""From measured type to a few styles for the whole document, as the layout pass expects them."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

from msgspec.structs import replace

from atlasd.parsers.pdf.geometry import Line, Style, Word, lines_of
from atlasd.parsers.pdf.ocr.scan.typography import Phrase
from atlasd.parsers.pdf.scripts import CJK

MONO_PITCH = 0.6  # in font sizes; true of Courier and most of its successors
BOLD = 1.24  # times the stroke of the body text, at the same size
LARGE = 1.15  # times the size of the body
LARGE_BOLD = 1.1  # large type is cut finer
INLINE_CODE = 0.84  # a line that is full of it measures down to this share of its size
MOSTLY = 0.7  # of a line's characters
FULL_PAGE = 300  # characters; a page with fewer has no body text to compare with
# How far a measured size may be off, by the number of words that it was measured on.
SIZE_ERRORS = (0.18, 0.1, 0.08, 0.065)


class _Body(NamedTuple):
    size: float
    stroke: float  # in font sizes
    darkness: float


def styled(pages: Sequence[Sequence[Phrase]], known_size: float | None) -> list[list[Line]]:
    """`known_size` is that of the body text on the pages that needed no OCR."""
    everything = [phrase for page in pages for phrase in page]
    code = [phrase for phrase in everything if phrase.pitch]
    sizes = _common_sizes([phrase for phrase in everything if not phrase.pitch], known_size)
    mono_sizes = _common_sizes(code, None)
    usual, usual_code = _body(everything, sizes), _body_of(code, mono_sizes)
    styles = []
    for page in pages:
        full = sum(len(phrase.text) for phrase in page if not phrase.pitch) > FULL_PAGE
        body = _body(page, sizes) if full else usual  # some sheets scan darker than others
        styles.append(
            [
                Style(size, _is_bold(p, size, usual_code if p.pitch else body), mono=bool(p.pitch))
                for p, size in zip(page, _sizes_on(page, sizes, mono_sizes), strict=True)
            ]
        )
    # Headings of one size are alike, but for the error of measuring; it would cost them a level.
    counts = Counter(style for page_styles in styles for style in page_styles)

    def agreed(style: Style) -> Style:
        if style.size > LARGE * usual.size:
            style = max(
                replace(style, bold=True), replace(style, bold=False), key=counts.__getitem__
            )
        return replace(style, size=round(style.size, 1))

    return [
        [
            line
            for phrase, style in zip(page, page_styles, strict=True)
            for line in lines_of(_joined(phrase.words, style.size), phrase.baseline, agreed(style))
        ]
        for page, page_styles in zip(pages, styles, strict=True)
    ]


def _size(phrase: Phrase) -> float:
    return phrase.pitch / MONO_PITCH if phrase.pitch else phrase.size


def _error(phrase: Phrase) -> float:
    return SIZE_ERRORS[-1 if phrase.pitch else min(phrase.evidence, len(SIZE_ERRORS) - 1)]


def _common_sizes(phrases: Sequence[Phrase], known: float | None) -> list[float]:
    """The most used first."""
    sizes: list[float] = []
    rest = [p for p in phrases if p.pitch or (p.evidence and len(p.text) > 2)]
    while rest:
        weights: dict[float, int] = {}
        for phrase in rest:
            step = round(_size(phrase), 1)
            weights[step] = weights.get(step, 0) + len(phrase.text)
        peak = max(weights, key=lambda s: sum(weights[t] for t in weights if abs(t - s) < 0.03 * s))
        near = [p for p in rest if abs(_size(p) - peak) < 0.04 * peak + 0.05]
        size = fmean(map(_size, near), [len(phrase.text) for phrase in near])
        taken = set(map(id, near))
        rest = [p for p in rest if id(p) not in taken and abs(_size(p) - size) > _error(p) * size]
        sizes.append(size)
    if known and sizes and abs(sizes[0] - known) < SIZE_ERRORS[1] * known:
        sizes[0] = known
    return sizes


def _snapped(phrase: Phrase, sizes: Sequence[float]) -> float:
    own = _size(phrase)
    if sizes and not phrase.pitch and not any(map(str.isalnum, phrase.text)):
        return sizes[0]  # a bullet or a brace
    fitting = [size for size in sizes if abs(own - size) <= _error(phrase) * size]
    if fitting and (fitting[0] == sizes[0] and _error(phrase) > SIZE_ERRORS[1]):
        return sizes[0]
    if not fitting and own > max(sizes, default=0) and sum(map(str.isalpha, phrase.text)) > 2:
        return own  # a title with no tall letter
    if not fitting and sizes and not phrase.evidence:
        return min((size for size in sizes if size <= sizes[0]), key=lambda size: abs(size - own))
    return min(fitting or sizes or [own], key=lambda size: abs(size - own))


def _sizes_on(page: Sequence[Phrase], sizes: Sequence[float], mono: Sequence[float]) -> list[float]:
    """A line that measured a little off takes the body size from a line of its paragraph."""
    own = [_snapped(phrase, mono if phrase.pitch else sizes) for phrase in page]
    result = own.copy()
    for index, phrase in enumerate(page):
        for beside in range(max(index - 3, 0), min(index + 4, len(page))):
            other, size = page[beside], result[beside]
            if (
                not (phrase.pitch or other.pitch)
                and INLINE_CODE * size < own[index] < (1 + SIZE_ERRORS[1]) * size
                and abs(other.baseline - phrase.baseline) < 1.45 * size
                and other.words[0].left - 2 * size < phrase.words[-1].right
                and phrase.words[0].left - 2 * size < other.words[-1].right
                and [size] == sizes[:1]
            ):
                result[index] = size
    return result


def _body(phrases: Sequence[Phrase], sizes: Sequence[float]) -> _Body:
    prose = [phrase for phrase in phrases if not phrase.pitch]
    body = [phrase for phrase in prose if sizes and _snapped(phrase, sizes) == sizes[0]] or prose
    return _body_of(body, sizes)


def _body_of(body: Sequence[Phrase], sizes: Sequence[float]) -> _Body:
    if not body:
        return _Body(1, 1, 1)
    sized = [(_snapped(phrase, sizes), phrase) for phrase in body]
    return _Body(
        median(size for size, _ in sized),
        median(stroke / size for size, phrase in sized for stroke in phrase.strokes),
        median(phrase.darkness for phrase in body),
    )


def _is_bold(phrase: Phrase, size: float, body: _Body) -> bool:
    least = (LARGE_BOLD if size > LARGE * body.size else BOLD) * body.stroke * size
    if size >= body.size:  # grey headings; smaller type is paler only because it is thinner
        least *= min(phrase.darkness / body.darkness, 1)
    weighed = [
        (sum(map(str.isalnum, word.text)), stroke)
        for word, stroke in zip(phrase.words, phrase.strokes, strict=True)
    ]
    letters = sum(count for count, _ in weighed)
    return letters > 1 and sum(count for count, s in weighed if s > least) >= MOSTLY * letters


def _joined(words: Sequence[Word], size: float) -> list[Word]:
    """Tesseract puts spaces between the words of Chinese and Japanese, which print none."""
    joined: list[Word] = []
    for word in words:
        last = joined[-1] if joined else None
        if (
            last
            and word.left - last.right < 0.7 * size
            and CJK.match(last.text[-1])
            and CJK.match(word.text)
        ):
            joined[-1] = Word(last.text + word.text, last.left, max(word.right, last.right))
        else:
            joined.append(word)
    return joined
