"""Finds the documents with far fewer characters a page than the rest of their source."""

from statistics import quantiles

from sqlalchemy import Connection

from atlasd.document import Quality
from atlasd.drift import stored
from atlasd.drift.history import History
from atlasd.flags import Flag
from atlasd.store import documents

MIN_DOCUMENTS = 5
UNDER_MEDIAN = 0.1
UNDER_QUARTILE = 0.2  # so that a source in which slides are common does not flag them


def review(db: Connection, source: str) -> None:
    """Run when the source is at rest, as a part of it says little about the whole."""
    for rank, densities in documents.chars_per_page_by_rank(db, source).items():
        if len(densities) < MIN_DOCUMENTS:
            continue
        lower, middle, _ = quantiles(densities, method="inclusive")
        floor = round(min(UNDER_MEDIAN * middle, UNDER_QUARTILE * lower))
        under = map(stored.assessed, documents.thin(db, source, rank, floor))
        stored.save(db, ((row, *held_to(floor, q, h)) for row, q, h in under if h.floor is None))


def held_to(floor: float, quality: Quality, history: History) -> tuple[Quality, History]:
    """Flags a document that has fewer characters a page, and has its next version held to it."""
    density = quality.chars_per_page
    if density is None or density >= floor:
        return quality, history
    evidence = (
        f"It has {density:,.0f} characters a page, where the source's other "
        f"documents have well over {floor:,.0f}."
    )
    return quality.with_flag(Flag.PAGE_OUTLIER, evidence), history._replace(floor=floor)
