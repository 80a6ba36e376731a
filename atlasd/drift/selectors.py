"""The junk selector that takes a passage out of some pages, and nothing of their own with it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from atlasd.authoring.suggest.names import MEANINGFUL, Name, junk_names, sounds_like_box
from atlasd.drift.examples import Page, read_page
from atlasd.drift.gains import MAX_GAINED
from atlasd.drift.passages import letters_of, name_of
from atlasd.failure import ParseError
from atlasd.parsers.html.survey import Node, Survey
from atlasd.quality.shape import without_targets
from atlasd.redact import redact_text
from atlasd.rules import Rules
from atlasd.rules.loading import laid_over
from atlasd.visible import REDACTION_LABEL

MAX_HOLDERS = 3  # places in one page that have the passage
MAX_TRIALS = 40  # selectors; each has every example parsed again
_LINK = re.compile(r"!?\[(?:[^\[\]]|\[[^\[\]]*\])*\]")


def junk_selector(pages: Sequence[Page], rules: Rules) -> str:
    """Of those that pass the trial, a stable one, and of these the one that removes most."""
    survey = Survey(pages[0].file, rules.encoding)
    needle = max(map(letters_of, REDACTION_LABEL.split(pages[0].words)[::2]), key=len)
    holders = islice(_holders(survey.body, needle), MAX_HOLDERS) if needle else []
    names = dict.fromkeys(name for h in holders for node in h.lineage() for name in _names(node))
    passed: list[tuple[bool, int, int, int, str]] = []
    for name in list(names)[:MAX_TRIALS]:
        is_public = redact_text(name.selector, rules.redact) == name.selector
        if is_public and (removed := _removed_lines(name.selector, pages, rules)):
            passed.append((not name.is_stable, -removed, name.rank, -len(passed), name.selector))
    return min(passed)[-1] if passed else ""


def _holders(node: Node, needle: bytes) -> Iterator[Node]:
    """The innermost elements that have these letters."""
    inner = [child for child in node.children if needle in letters_of(child.text)]
    for child in inner:
        yield from _holders(child, needle)
    if not inner and node.parent:
        yield node


def _names(node: Node) -> list[Name]:
    names = junk_names(node)
    if sounds_like_box(node):  # other pages have notes of their own, in the same kind of box
        return [name for name in names if name.rank == MEANINGFUL or name.selector[0] == "#"]
    return names


def _removed_lines(selector: str, pages: Sequence[Page], rules: Rules) -> int:
    """How many lines the selector removes; 0 if it leaves the passage or takes content."""
    trial = laid_over(rules, {"junk": {"selectors": [selector]}})
    removed = []
    for page in pages:
        try:
            after = read_page(page.example, page.file, trial)
        except ParseError:
            return 0
        if page.example.passage in after.passages.lines:
            return 0
        removed.append({without_targets(line) for line in page.lines - after.lines})
    everywhere = set.intersection(*removed) if len(pages) > 1 else set()
    for page, lines in zip(pages, removed, strict=True):
        if any(_is_content(line, page, everywhere) for line in lines):
            return 0
    return sum(map(len, removed))


def _is_content(line: str, page: Page, everywhere: set[str]) -> bool:
    name, gained = name_of(line), page.example.gained
    is_link = not letters_of(_LINK.sub("", line)) and not line.startswith("#")
    if name not in page.passages.lines:  # too short to have been followed
        return not (is_link or line in everywhere)
    # Of a long menu, only the two ends are known to be new.
    return name not in gained and not (is_link and len(gained) >= MAX_GAINED)
