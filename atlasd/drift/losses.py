"""Tells text and structure that a new version has lost from what an author took out."""

from collections.abc import Iterator
from typing import NamedTuple

from atlasd.drift.baseline import Circumstances
from atlasd.flags import Flag
from atlasd.quality.shape import Shape

MIN_CHARS = 250  # shorter documents change by large shares in ordinary edits
MIN_LOST_CHARS = 150
COLLAPSED = 0.35  # of the text is left
SHRUNK = 0.9  # of the text is left, and no edit explains the rest
CUT_TO = 0.7  # of the text is left, and little is new: suspect if most documents are like it
OLD_PROSE = 0.8
SHRUNK_PAGES = 0.6  # of the text is left on as many pages
CONDENSED, CONDENSED_CHARS = 0.15, 600  # a rewrite in new words may be as short as this
RECOVERED = 0.75  # of the lost passages are back
SAME_PAGE = 0.5  # of the paragraphs are still there: this was no rewrite
FLATTENED_CHARS = 15  # of Markdown syntax go with each structure whose words stay
CAPTION_CHARS = 60  # may come to light with each
MIN_FLATTENED_LINES = 3


class Structure(NamedTuple):
    field: str
    name: str
    # How many a document must have had for their loss to mean something:
    if_words_stay: int
    if_words_go: int
    part_of: str | None = None  # it goes with that one, and then tells nothing more


_STRUCTURES = (
    Structure("headings", "headings", 3, 3),
    Structure("code", "code blocks", 1, 2),
    Structure("code_lines", "lines of code", 6, 6, part_of="code"),
    Structure("tables", "tables", 1, 1),
    Structure("rows", "table rows", 6, 6, part_of="tables"),
    Structure("lists", "lists", 2, 3),
)


def lost_text(new: Shape, good: Shape, how: Circumstances) -> str | None:
    if good.chars < MIN_CHARS:
        return None
    fell = f"the text fell from {good.chars:,} to {new.chars:,} characters"
    lost = good.chars - new.chars
    least = max(MIN_LOST_CHARS, (1 - SHRUNK) * good.chars)
    if how.lost_is_back is not None and how.lost_is_back < RECOVERED:
        # Text that is added later does not make up for what is still left out.
        if (left_out := _left_out(new) - _left_out(good)) >= least / 2:
            return f"{left_out:,} more of the page's characters are left out"
        return fell if lost >= least else None
    if lost < least:
        return None
    if not how.file_changed and how.lost_is_back is None:
        # A rule edit is meant to remove things, so only a collapse counts, and not of furniture.
        is_furniture = new.page_chars is not None and new.lost_prose - good.lost_prose < lost / 4
        return fell if new.chars < COLLAPSED * good.chars and not is_furniture else None
    if (how.breaks_off and not new.pages) or (good.closed and not new.closed):
        return f"{fell}, and the file breaks off"
    if how.prose_old >= SAME_PAGE and _is_still_on_page(new, good):
        return f"{fell}, though the page itself did not shrink"
    if new.pages and new.pages == good.pages and how.prose_old >= SAME_PAGE:
        return f"{fell} on as many pages" if new.chars < SHRUNK_PAGES * good.chars else None
    is_rewrite = how.prose_old < SAME_PAGE and new.chars >= CONDENSED_CHARS
    return fell if new.chars < (CONDENSED if is_rewrite else COLLAPSED) * good.chars else None


def is_cut(new: Shape, good: Shape, how: Circumstances) -> bool:
    """By itself this may be an edit. It counts once most documents of the source have it."""
    is_shorter = new.chars <= min(CUT_TO * good.chars, good.chars - MIN_LOST_CHARS)
    return how.file_changed and is_shorter and how.prose_old >= OLD_PROSE


def lost_structures(new: Shape, good: Shape, how: Circumstances) -> Iterator[str]:
    was_lost = Flag.CONTENT_LOST in how.flagged
    if not was_lost and _is_edit(new, good, how):
        return
    for field, name, if_words_stay, if_words_go, part_of in _STRUCTURES:
        if part_of and getattr(new, part_of) < getattr(good, part_of):
            continue
        if field == "lists" and not (how.file_changed or was_lost):
            continue  # navigation is made of lists, and rules are written to remove it
        before, now = getattr(good, field), getattr(new, field)
        words_stay = good.chars - new.chars < FLATTENED_CHARS * (before - now)
        least = (if_words_stay if words_stay or was_lost else if_words_go) + how.authored
        if (before >= least and now <= before // 3) or _is_flattened(field, new, good, how):
            yield f"{name} fell from {before} to {now}"


def _is_flattened(field: str, new: Shape, good: Shape, how: Circumstances) -> bool:
    """Whether even one table or listing became plain text, in a page that is otherwise the same."""
    part = next((each.field for each in _STRUCTURES if each.part_of == field), None)
    if part is None or how.authored:
        return False
    fewer = getattr(good, field) - getattr(new, field)
    if fewer < 1 or getattr(good, part) - getattr(new, part) < MIN_FLATTENED_LINES:
        return False
    if Flag.CONTENT_LOST in how.flagged and getattr(new, field) == getattr(how.last, field):
        return True
    lost = (good.chars - new.chars) / fewer
    return how.prose_kept == 1 and -CAPTION_CHARS < lost < FLATTENED_CHARS


def _is_edit(new: Shape, good: Shape, how: Circumstances) -> bool:
    """Whether an author rewrote the page, or took out a section with all that was in it."""
    if min(how.prose_kept, how.prose_old) < SAME_PAGE:
        return True
    section_went = good.headings // 3 < new.headings < good.headings and how.prose_kept < 1
    return how.file_changed and section_went and not _is_still_on_page(new, good)


def _is_still_on_page(new: Shape, good: Shape) -> bool:
    if new.page_chars is None or good.page_chars is None:
        return False
    return good.page_chars - new.page_chars < (good.chars - new.chars) / 4


def _left_out(shape: Shape) -> int:
    return 0 if shape.page_chars is None else shape.page_chars - shape.chars
