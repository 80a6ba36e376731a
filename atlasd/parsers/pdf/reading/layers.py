"""The invisible text that an OCR program lays over a scan, made as regular as typeset text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from msgspec.structs import replace

from atlasd.parsers.pdf.reading.runs import Run
from atlasd.parsers.pdf.reading.textpage import INKLESS

SIZE_JITTER = 0.22  # each line has a size of its own; this near, two are the same
SPACE = 0.25  # font sizes
# Tesseract fits a word and the space after it into the word's width.
_SHORT_BY_A_LETTER = "GlyphLessFont"


def with_even_layer(runs: list[Run]) -> list[Run]:
    """Inkless runs in even sizes on level rows, and only where no visible text says the same."""
    inkless = [run for run in runs if run.mode == INKLESS]
    if not inkless:
        return runs
    size = median(run.style.size for run in inkless)
    sizes, slope = _even_sizes(inkless), _slope(inkless)
    middle_x = median(run.edges[0] for run in inkless)
    middle_y = median(run.baseline for run in inkless)
    inked = defaultdict(list)
    for run in runs:
        if run.mode != INKLESS:
            inked[round(run.baseline / size)].append(run)
    kept = []
    for run, following in zip(runs, [*runs[1:], None], strict=True):
        if run.mode != INKLESS:
            kept.append(run)
            continue
        row = round(run.baseline / size)
        if any(_covers(other, run) for near in (row - 1, row, row + 1) for other in inked[near]):
            continue
        shift = slope * (run.baseline - middle_y)
        kept.append(
            replace(
                run,
                style=replace(run.style, size=sizes[run.style.size]),
                baseline=run.baseline - slope * (run.edges[0] - middle_x),
                edges=[edge + shift for edge in _true_edges(run, following)],
            )
        )
    return kept


def _even_sizes(runs: Sequence[Run]) -> dict[float, float]:
    """Each size as the commonest one near it."""
    even: dict[float, float] = {}
    kept: list[float] = []
    for size, _ in Counter([run.style.size for run in runs]).most_common():
        even[size] = next((k for k in kept if abs(size - k) <= SIZE_JITTER * k), size)
        if even[size] == size:
            kept.append(size)
    return even


def _slope(runs: Sequence[Run]) -> float:
    """Of the scan's rows. Some are written as level although they are not, so zeros count less."""
    steps = [
        (b.baseline - a.baseline) / (b.edges[0] - a.edges[0])
        for a, b in pairwise(runs)
        if b.edges[0] > a.edges[0] + 1 and abs(b.baseline - a.baseline) < a.style.size / 3
    ]
    sloped = [step for step in steps if step]
    return median(sloped) if len(sloped) > max(len(steps) / 3, 10) else 0


def _covers(visible: Run, run: Run) -> bool:
    size, middle = run.style.size, (run.edges[0] + run.edges[-1]) / 2
    level = abs(visible.baseline - run.baseline) < size / 2
    return level and visible.edges[0] - size < middle < visible.edges[-1] + size


def _true_edges(run: Run, following: Run | None) -> list[float]:
    if run.style.font != _SHORT_BY_A_LETTER:
        return run.edges
    *edges, left, right = run.edges
    wider = right + (right - left) / len(run.text.rpartition(" ")[2])
    if following and following.edges[0] >= right:
        wider = max(min(wider, following.edges[0] - SPACE * run.style.size), right)
    return [*edges, left, wider]
