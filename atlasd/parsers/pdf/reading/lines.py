"""Runs, joined into lines."""

from array import array
from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from atlasd.parsers.pdf.geometry import (
    ASCENT,
    DESCENT,
    WIDE_GAP,
    Line,
    Slanted,
    Span,
    Style,
    Word,
    bounds,
)
from atlasd.parsers.pdf.reading.characters import SUSPECT, cleaned
from atlasd.parsers.pdf.reading.runs import NO_SPACE, Run
from atlasd.parsers.pdf.reading.textpage import INKLESS
from atlasd.parsers.pdf.reading.words import MISSED_SPACE
from atlasd.parsers.pdf.scripts import CJK

# All in font sizes.
SAME_LINE = 0.55  # between baselines; superscripts and subscripts stay within it
RAISED = 0.2
CJK_SPACE = 0.4  # justified text spreads its characters up to this far
APART = 2.5  # times the size: a drop cap or a watermark is no part of the line it touches
OVERLAP = 0.9  # how far a run may step back over the one before, as an accent does


class PackedWords(Struct, frozen=True, gc=False):
    """A line's words, kept small: a long manual holds a million of them."""

    text: str
    edges: bytes

    def __call__(self) -> list[Word]:
        edges = array("f", self.edges)
        return list(map(Word, self.text.split(" "), edges[::2], edges[1::2]))


def lines_from(runs: Sequence[Run], tag_of: Callable[[int], str]) -> list[Line]:
    return [_line(group, tag_of(group[0].item)) for group in _on_one_line(runs)]


def _on_one_line(runs: Sequence[Run]) -> list[list[Run]]:
    groups: list[list[Run]] = []
    baseline = right = size = 0.0
    for run in runs:
        own = run.style.size
        larger = own if own > size else size
        if (
            abs(run.baseline - baseline) <= SAME_LINE * larger
            and -OVERLAP * own <= run.edges[0] - right <= WIDE_GAP * larger
            and own < APART * size
            and size < APART * own
        ):
            groups[-1].append(run)
        else:
            groups.append([run])
            size = 0.0
        right = run.edges[-1]
        if own >= 0.9 * size:
            baseline, size = run.baseline, own
    return groups


def _line(runs: Sequence[Run], tag: str) -> Line:
    if len(runs) == 1:
        run = runs[0]
        text, edges, baseline, style = run.text, run.edges, run.baseline, run.style
        spans: tuple[Span, ...] = (Span(text, style),)
        size = style.size
    else:
        style, size, baseline = _main(runs)
        spans, edges = _spans(runs, size, baseline)
        text = "".join([span.text for span in spans])
    if not text.isascii() and SUSPECT.search(text):
        spans = tuple([Span(cleaned(span.text), span.style, span.raised) for span in spans])
        text = "".join([span.text for span in spans])
    top, bottom = baseline - ASCENT * size, baseline + DESCENT * size
    packed = PackedWords(text, array("f", edges).tobytes())
    return Line(text, edges[0], top, edges[-1], bottom, baseline, style, spans, packed, tag)


def reworded(line: Line, change: Callable[[str], str]) -> Line:
    """`change` must leave the spaces as they are."""
    spans = tuple([replace(span, text=change(span.text)) for span in line.spans])
    text = "".join([span.text for span in spans])
    edges = array("f", [edge for word in line.words() for edge in (word.left, word.right)])
    return replace(line, text=text, spans=spans, words=PackedWords(text, edges.tobytes()))


def _main(runs: Sequence[Run]) -> tuple[Style, float, float]:
    """The widest style, and the size and baseline of the text that is not raised or lowered."""
    widths: dict[Style, float] = {}
    tallest = runs[0]
    for run in runs:
        style = run.style
        widths[style] = widths.get(style, 0) + run.edges[-1] - run.edges[0]
        if style.size > tallest.style.size:
            tallest = run
    style = max(widths, key=widths.__getitem__)
    if tallest.style is not style and len(tallest.text) == 1:
        # One large sign, such as a bullet, does not make the line taller.
        level = next(run for run in runs if run.style == style)
        if level.baseline > tallest.baseline - RAISED * style.size:
            tallest = level
    return style, tallest.style.size, tallest.baseline


def _spans(
    runs: Sequence[Run], size: float, baseline: float
) -> tuple[tuple[Span, ...], list[float]]:
    spans: list[Span] = []
    edges: list[float] = []
    text, style, raised = "", runs[0].style, False
    for run in runs:
        high = baseline - run.baseline > RAISED * size and run.style.size < 0.9 * size
        if not edges:
            edges += run.edges
        elif _is_spaced(text, style, run, (run.edges[0] - edges[-1]) / size):
            text += " "
            edges += run.edges
        else:
            edges[-1:] = run.edges[1:]
        if text and (run.style != style or high != raised):
            spans.append(Span(text, style, raised))
            text = ""
        text, style, raised = text + run.text, run.style, high
    return (*spans, Span(text, style, raised)), edges


def _is_spaced(before: str, style: Style, run: Run, gap: float) -> bool:
    after = run.text
    if not after.isascii() and CJK.match(before[-1]) and CJK.match(after):
        return gap > CJK_SPACE
    if run.glued:
        slack = 1 + (style.italic or run.style.size != style.size)
        return gap > MISSED_SPACE * slack and not CJK.search(before[-1] + after[0])
    # A character's box includes what overhangs, which can hide a true space.
    overhangs = style.italic or run.style.italic or before[-1] == "f" or after[0] == "j"
    return abs(gap) > NO_SPACE or overhangs or run.mode == INKLESS


def slanted_from(runs: Sequence[Run]) -> list[Slanted]:
    """Runs at an angle, joined while they touch."""
    found: list[Slanted] = []
    for run in runs:
        if not (run.angle and run.box and run.text.strip()):
            continue
        text, size = run.text, run.style.size
        last = found[-1] if found else None
        if last and last.angle == run.angle and last.size == size and _near(last, run):
            text = last.text + ("" if run.glued else " ") + text
            found[-1] = Slanted(text, *bounds([last, run.box]), run.angle, size)
        else:
            found.append(Slanted(text, *run.box, run.angle, size))
    return [piece._replace(text=cleaned(piece.text)) for piece in found]


def _near(piece: Slanted, run: Run) -> bool:
    box = run.box or piece
    across = max(piece.left - box.right, box.left - piece.right)
    down = max(piece.top - box.bottom, box.top - piece.bottom)
    if run.angle in (90, 270) and across > -SAME_LINE * piece.size:
        return False  # the next turned line, such as the head of the next column
    return max(across, down) <= piece.size
