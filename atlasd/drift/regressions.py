"""What is wrong with a new version that was right in the last good one, but for lost content."""

from atlasd.drift.baseline import Circumstances
from atlasd.flags import Flag
from atlasd.quality.shape import Choice, Shape, choices

EMPTIED = 0.05  # of the pages
MORE_REPEATED = 50  # percent of its blocks
MORE_GARBLED = 2  # times as many signs as before


def regressions(new: Shape, good: Shape, how: Circumstances) -> dict[Flag, str]:
    return {flag: text for flag, check in _CHECKS.items() if (text := check(new, good, how))}


def _theme(new: Shape, good: Shape, how: Circumstances) -> str | None:
    instead = f"`{new.main}`" if new.main else "the content finder"
    unmatched = f"The main selector `{good.main}` no longer matches; {instead} was used."
    offered = max(choices(how.rules).values(), default=Choice.NOBODY)
    if new.main != good.main and new.choice < min(good.choice, offered):
        if good.main in how.rules.main:
            return unmatched
        return f"No main selector of the edited rules matches; {instead} was used."
    # A rule edit answers for the layout only if it changed how this page is read.
    layouts = [(shape.theme, shape.main, shape.choice) for shape in (new, how.last)]
    if how.rules_changed and layouts[0] != layouts[1] and (new.choice or not how.file_changed):
        return None
    if good.theme and new.theme != good.theme:
        return f"The theme was {good.theme} and is now {new.theme or 'unknown'}."
    return unmatched if good.main and new.main != good.main and not new.choice else None


def _metadata(new: Shape, good: Shape, how: Circumstances) -> str | None:
    selected = {name for name, field in how.rules.metadata.items() if field.select}
    lost = [name for name in good.fields if name in selected and name not in new.fields]
    return f"The selector of metadata {', '.join(lost)} no longer matches." if lost else None


def _garbling(new: Shape, good: Shape, how: Circumstances) -> str | None:
    still_garbled = Flag.GARBLED_TEXT in how.flagged and 2 * new.garbled > how.last.garbled > 0
    if not still_garbled and new.garbled <= MORE_GARBLED * good.garbled:
        return None
    since = f", against {good.garbled:,} before" if new.garbled > good.garbled else ""
    return f"Garbled characters or words: {new.garbled:,}{since}."


def _repetition(new: Shape, good: Shape, how: Circumstances) -> str | None:
    least = MORE_REPEATED / 2 if Flag.REPEATED_TEXT in how.flagged else MORE_REPEATED
    if new.repeated - good.repeated < least:
        return None
    return f"{new.repeated}% of its blocks now stand in it more than once."


def _empty_pages(new: Shape, good: Shape, how: Circumstances) -> str | None:
    emptied = new.empty_pages - good.empty_pages
    fewer_with_text = new.pages - new.empty_pages < good.pages - good.empty_pages
    stands_out = fewer_with_text and emptied >= EMPTIED * new.pages
    if emptied < 1 or not (stands_out or Flag.EMPTY_PAGES in how.flagged):
        return None
    return f"{emptied} of {new.pages} pages have lost their text."


_CHECKS = {
    Flag.THEME_DRIFT: _theme,
    Flag.METADATA_LOST: _metadata,
    Flag.GARBLED_TEXT: _garbling,
    Flag.REPEATED_TEXT: _repetition,
    Flag.EMPTY_PAGES: _empty_pages,
}
