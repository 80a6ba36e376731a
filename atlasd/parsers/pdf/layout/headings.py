"""Which passages are headings. The file's tags say it best, then its outline, then their type."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import mode

from atlasd.parsers.pdf.declared import Bookmark
from atlasd.parsers.pdf.layout.cues import LEADERS, is_finished, prose_size
from atlasd.parsers.pdf.layout.levels import Look, levels_of
from atlasd.parsers.pdf.layout.norms import Norms
from atlasd.parsers.pdf.layout.passages import Part, Passage
from atlasd.parsers.pdf.layout.rows import Row
from atlasd.parsers.pdf.phrasing import is_caption

MAX_ROWS = 4
MAX_CHARS = 250
MAX_MODEST_CHARS = 100  # of a heading in the size of the body
LEAN = 0.15
LARGER = 1.12  # than the body; enough without being bold
SAME_SIZE = 0.03
DEEPEST = 6

_LABEL = re.compile(
    r"(?:(?:chapter|appendix|part|section) \w{1,4}\b|[a-z]?[\d.]*\d\.?|[a-z]\.?)(?: |$)"
)
_NOTICE = re.compile("note|tip|hint|warning|caution|important|danger|attention|notice", re.I)
_NOT_WORD = re.compile(r"[\W_]+")


def with_headings(parts: Sequence[Part], outline: Sequence[Bookmark], norms: Norms) -> list[Part]:
    short = {
        index: part
        for index, part in enumerate(parts)
        if isinstance(part, Passage)
        and len(part.rows) <= MAX_ROWS
        and sum([len(row.text) for row in part.rows]) <= MAX_CHARS
    }
    looks = _looks(short, norms)
    tagged = _tagged(short)
    listed = tagged or _in_outline(short, outline, looks, norms)
    candidates = [
        index
        for index, passage in short.items()
        if index not in listed and _may_be_heading(passage, looks[index], norms)
    ]
    typed = {i for i in candidates if _is_plain_to_see(short[i], looks[i], norms, bool(tagged))}
    if not tagged:
        modest = [index for index in candidates if index not in typed]
        typed |= _set_off(modest, parts, short, looks, {*listed, *typed})
    levels = levels_of(listed, typed, looks, short, may_shift=not tagged)
    return [
        Passage("text", part.rows, min(levels[index], DEEPEST))
        if index in levels and isinstance(part, Passage)
        else part
        for index, part in enumerate(parts)
    ]


def _text(passage: Passage) -> str:
    return " ".join([row.text for row in passage.rows])


def _looks(short: Mapping[int, Passage], norms: Norms) -> dict[int, Look]:
    firsts = {index: passage.rows[0] for index, passage in short.items()}
    plain = {
        row.size for row in firsts.values() if not row.mono and (row.bold or row.size > norms.size)
    }
    sizes = {index: _size(row, plain, norms) for index, row in firsts.items()}
    snapped: dict[float, float] = {}
    largest = float("inf")
    for size in sorted(set(sizes.values()), reverse=True):
        largest = largest if size > (1 - SAME_SIZE) * largest else size
        snapped[size] = largest
    return {
        index: Look(
            snapped[sizes[index]],
            all(row.bold for row in short[index].rows) and not norms.bold,
            sizes[index] < LARGER * norms.size and row.text.isupper() and " " in row.text,
            not row.italic,
        )
        for index, row in firsts.items()
    }


def _size(row: Row, plain: set[float], norms: Norms) -> float:
    """A heading that is all code gets the size of its fellows, if one is near."""
    size = prose_size(row, norms)
    if not row.mono or (row.size, row.bold) in norms.hosts:
        return size
    near = [
        own for guess in (size, row.size) for own in plain if abs(own - guess) < SAME_SIZE * own
    ]
    return near[0] if near else size


def _tagged(short: Mapping[int, Passage]) -> dict[int, int]:
    tags = {index: passage.rows[0].tag for index, passage in short.items()}
    return {i: int(tag[1]) for i, tag in tags.items() if len(tag) == 2 and tag[0] == "H"}


def _names(text: str) -> set[str]:
    """With and without its number, which only one of page and outline may have."""
    text = " ".join(text.lower().split())
    label = _LABEL.match(text)
    return {_NOT_WORD.sub("", text), _NOT_WORD.sub("", text[label.end() :] if label else "")} - {""}


def _in_outline(
    short: Mapping[int, Passage],
    outline: Sequence[Bookmark],
    looks: Mapping[int, Look],
    norms: Norms,
) -> dict[int, int]:
    if not outline:
        return {}
    pages = {mark.page + step for mark in outline for step in (0, 1)}
    named = defaultdict(list)
    for index, passage in short.items():
        first = passage.rows[0]
        is_sentence = first.text[-1] == "." and not first.bold and first.size <= norms.size
        if (page := first.column.page) in pages and not is_sentence:
            lines = passage.rows[0].lines
            # A reference manual lists a topic's name, and prints a summary beside it.
            topic = _names(lines[0].text) if len(lines) == 2 and lines[1].style.italic else ()
            for name in (*_names(_text(passage)), *topic):
                named[page, name].append(index)
    levels: dict[int, int] = {}
    for title, level, page in outline:
        names = _names(title)
        for at in (page, page + 1):  # the anchor may be left behind at the foot of a page
            found = {i for name in names for i in named.get((at, name), ()) if i not in levels}
            found = {i for i in found if at == page or looks[i].bold or looks[i].size > norms.size}
            if found:
                levels[
                    max(found, key=lambda i: (looks[i].bold, looks[i].size > norms.size, -i))
                ] = level
                break
    return levels


def _may_be_heading(passage: Passage, look: Look, norms: Norms) -> bool:
    first = passage.rows[0]
    if first.tag in ("H", "Title"):
        return True
    larger = look.size >= LARGER * norms.size
    if not (larger or look.bold or look.capitals or not look.upright) or passage.kind == "code":
        return False
    text = _text(passage)
    if LEADERS.search(text) or is_caption(text):
        return False
    if sum(map(str.isalpha, text)) < 1 + (not larger) or first.drawn_bullet:
        return False
    if first.marker and not first.marker[0].isalnum():
        return False
    if len(first.lines) > 1 and first.lines[-1].text.isdigit():
        return False  # an entry of the contents
    if larger:
        return look.bold or not (text.endswith((".", ",")) and len(text) > MAX_MODEST_CHARS / 2)
    if look.size < 0.88 * norms.size or len(text) > MAX_MODEST_CHARS or len(first.lines) > 2:
        return False
    if ": " in text and not first.spans[-1].style.bold:
        return False  # a label and its value
    return look.size > (1 + SAME_SIZE) * norms.size or not text.endswith((".", ",", ";", ":"))


def _is_plain_to_see(passage: Passage, look: Look, norms: Norms, has_tags: bool) -> bool:
    if passage.rows[0].tag in ("H", "Title") or look.size >= LARGER * norms.size:
        return True
    return look.bold and look.size > (1 + SAME_SIZE) * norms.size and not has_tags


def _set_off(
    modest: Sequence[int],
    parts: Sequence[Part],
    short: Mapping[int, Passage],
    looks: Mapping[int, Look],
    headings: set[int],
) -> set[int]:
    """Those in the size of the body whose like mostly stand nearer to what follows them.

    Where a document has no other headings to speak of, bold type alone will do.
    """
    by_look = defaultdict(list)
    for index in modest:
        in_list = short[index].kind == "item" and any(
            map(_is_bold_item, parts[index + 1 : index + 2])
        )
        if index + 1 < len(parts) and not in_list:
            by_look[looks[index]].append(index)
    found = set()
    heading_looks = {looks[index] for index in headings}
    usual = _usual_gap(parts) if by_look else 0
    for look, indices in by_look.items():
        leans = [
            lean
            for index in indices
            if index - 1 not in headings and (lean := _lean(parts, index, usual)) is not None
        ]
        if look.bold and len(headings) < max(2, len(indices) / 2):
            is_heading = 2 * sum(lean > -LEAN for lean in leans) >= len(leans)
        else:
            is_heading = 2 * sum(lean > LEAN for lean in leans) > len(leans) > (not look.bold)
        notices = sum(bool(_NOTICE.fullmatch(short[index].rows[0].text)) for index in indices)
        if (is_heading and 2 * notices <= len(indices)) or look in heading_looks:
            found.update(indices)
    return found


def _usual_gap(parts: Sequence[Part]) -> float:
    """Between two paragraphs."""
    gaps = [
        round(b.rows[0].top - a.rows[-1].bottom)
        for a, b in pairwise(parts)
        if isinstance(a, Passage) and isinstance(b, Passage) and a.kind == b.kind == "text"
        if is_finished(a.rows[-1]) and not b.rows[0].bold and a.rows[-1].size == b.rows[0].size
    ]
    return mode(gaps) + 0.5 if gaps else math.inf


def _lean(parts: Sequence[Part], index: int, usual: float) -> float | None:
    """How much more white stands above a passage than below it or than is usual, in font sizes."""
    match parts[max(index - 1, 0) : index + 2]:
        case [Passage(kind, above), Passage(_, own), Passage(_, below)] if kind != "code":
            if above[-1].column is below[0].column:
                under = below[0].top - own[-1].bottom
                least = min(under, usual) if own[0].bold else under
                return (own[0].top - above[-1].bottom - least) / own[0].size
    return None


def _is_bold_item(part: Part) -> bool:
    return isinstance(part, Passage) and part.kind == "item" and part.rows[0].bold
