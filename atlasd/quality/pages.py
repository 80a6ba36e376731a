"""Pages whose number of characters does not fit their document."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import median

from atlasd.document import Document
from atlasd.flags import Flag, PageAnomaly

MIN_PAGES = 4  # with text, for a document to have a baseline of its own
MIN_USUAL_CHARS = 300  # below this, pages are slides or forms, and vary freely
THIN, DENSE = 0.1, 5.0  # times the median
MIN_SPREADS = 3.5  # and this many robust standard deviations from it
MIN_EMPTY_SHARE = 0.2  # one blank page is no fault
MIN_OUTLIER_SHARE = 0.05


def anomalies(document: Document) -> dict[PageAnomaly, list[int]]:
    """Page numbers by what is odd about them."""
    found: dict[PageAnomaly, list[int]] = {}
    pages = document.quality.page_details
    if not pages:
        return found
    low, high = _usual_range([page.chars for page in pages if page.chars])
    excused = _excused(document)
    for number, page in enumerate(pages, 1):
        if page.problem:
            found.setdefault(PageAnomaly(page.problem), []).append(number)
        elif not page.chars:
            found.setdefault(PageAnomaly.EMPTY, []).append(number)
        elif page.chars > high or (page.chars < low and number not in excused):
            found.setdefault(PageAnomaly.OUTLIER, []).append(number)
    return found


def page_flags(
    document: Document, found: Mapping[PageAnomaly, list[int]]
) -> Iterator[tuple[Flag, str]]:
    total = len(document.quality.page_details)
    empty = found.get(PageAnomaly.EMPTY, [])
    if len(empty) >= max(2, MIN_EMPTY_SHARE * total):
        unexplained = set(empty) - _excused(document)
        if len(unexplained) >= max(2, MIN_EMPTY_SHARE * total) or 2 * len(empty) > total:
            yield Flag.EMPTY_PAGES, f"{len(empty)} of {total} pages have no text: {_listed(empty)}."
    outliers = found.get(PageAnomaly.OUTLIER, [])
    if len(outliers) >= max(1, MIN_OUTLIER_SHARE * total):
        sizes = [page.chars for page in document.quality.page_details]
        yield (
            Flag.PAGE_OUTLIER,
            f"Page {outliers[0]} has {sizes[outliers[0] - 1]:,} characters where the median is "
            f"{median(size for size in sizes if size):,.0f}; pages like it: {_listed(outliers)}.",
        )


def _usual_range(sizes: Sequence[int]) -> tuple[float, float]:
    if len(sizes) < MIN_PAGES or (middle := median(sizes)) < MIN_USUAL_CHARS:
        return 0, float("inf")
    spread = MIN_SPREADS * 1.4826 * median(abs(size - middle) for size in sizes)
    return min(THIN * middle, middle - spread), max(DENSE * middle, middle + spread)


def _excused(document: Document) -> set[int]:
    """Pages with a reason to be short: covers, ends of chapters, figures."""
    total = len(document.quality.page_details)
    excused, previous = {1, total}, 0
    for block in document.blocks:
        page = block.page or 0
        if block.type == "figure":
            excused.add(page)
        if page > previous and block.type == "heading" and (block.level or 0) <= 2:
            excused.update(range(max(previous, page - 2), page))
        previous = max(previous, page)
    return excused


def _listed(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, numbers[:10])) + (", …" if len(numbers) > 10 else "")
