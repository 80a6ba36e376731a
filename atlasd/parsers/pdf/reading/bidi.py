"""Pages with right-to-left text, from the places of their glyphs to logical order.

Files draw such text in every order, and pdfium's own repair depends on which. Where each glyph
stands is the one thing that all of them agree on.
"""

import re
import unicodedata
from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from atlasd.parsers.pdf.geometry import ASCENT, DESCENT, WIDE_GAP, Line, Span, Style
from atlasd.parsers.pdf.reading.characters import cleaned
from atlasd.parsers.pdf.reading.lines import RAISED, SAME_LINE, PackedWords
from atlasd.parsers.pdf.reading.runs import Run
from atlasd.parsers.pdf.reading.words import MISSED_SPACE
from atlasd.parsers.pdf.scripts import RTL, runs_right_to_left

# These run over one letter a glyph: R is right to left, L left to right, and 0 a digit.
_LEFT_TO_RIGHT = re.compile(r"(?:0[^R ]*)?L(?:[^R]*[L0])?|\+0[0 ()-]*0|0+(?:[.,:/-]0+)*")
_RIGHT_TO_LEFT = re.compile(r"R(?:[^L]*R)?")
_LIGATURE_IN_ORDER = re.compile("ل[اأإآ]|الله")
_OPENING = re.compile(r"(?<![^ ])[)\]}](?=\w)")
_CLOSING = re.compile(r"(?<=\w)[(\[{](?!\w)")
_MIRRORED = str.maketrans("()[]{}", ")(][}{")


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    run: Run


def lines_in_logical_order(characters: Sequence[Run], tag_of: Callable[[int], str]) -> list[Line]:
    """`characters` has a run for each one, spaces included."""
    page_runs_back = runs_right_to_left("".join([run.text for run in characters]))
    lines = []
    for row in _rows(characters):
        pieces = list(_pieces(_glyphs(row)))
        for piece in reversed(pieces) if page_runs_back else pieces:
            text = "".join([glyph.text for glyph in piece])
            is_latin = 3 * len(RTL.findall(text)) < sum(map(str.isalpha, text))
            runs_back = runs_right_to_left(text) or (page_runs_back and not is_latin)
            ordered = _logical(piece, runs_back)
            lines.append(
                _line(ordered, runs_back or not text.isascii(), tag_of(ordered[0].run.item))
            )
    return lines


def _rows(characters: Sequence[Run]) -> Iterator[list[Run]]:
    row: list[Run] = []
    for run in characters:
        reach = SAME_LINE * max(run.style.size, row[0].style.size) if row else 0
        if row and abs(run.baseline - row[0].baseline) > reach and not _is_mark(run):
            yield row
            row = []
        row.append(run)
    if row:
        yield row


def _is_mark(run: Run) -> bool:
    return unicodedata.category(run.text[0]) == "Mn"


def _glyphs(row: Sequence[Run]) -> list[Glyph]:
    """From left to right, each with the letters of its ligature and with its vowel marks."""
    glyphs = []
    for (left, right), same in groupby((r for r in row if not _is_mark(r)), lambda r: r.edges):
        runs = list(same)
        text = "".join([run.text for run in runs])
        if RTL.match(text) and not _LIGATURE_IN_ORDER.fullmatch(text):
            text = text[::-1]  # pdfium turned these round with the rest of the word
        glyphs.append(Glyph(text.strip() or " ", left, right, runs[0]))
    glyphs.sort(key=lambda glyph: glyph.left + glyph.right)
    letters = [index for index, glyph in enumerate(glyphs) if glyph.text != " "]
    for mark in filter(_is_mark, row if letters else ()):
        middle = sum(mark.edges)
        base = min(letters, key=lambda i: abs(glyphs[i].left + glyphs[i].right - middle))
        glyphs[base] = glyphs[base]._replace(text=glyphs[base].text + mark.text)
    return glyphs


def _pieces(glyphs: Sequence[Glyph]) -> Iterator[list[Glyph]]:
    """Cut at wide gaps, with one space between words and none at the ends."""
    piece: list[Glyph] = []
    spaced, right = False, 0.0
    for glyph in glyphs:
        if glyph.text == " ":
            spaced = True
            continue
        gap = (glyph.left - right) / glyph.run.style.size
        if piece and gap > WIDE_GAP:
            yield piece
            piece = []
        elif piece and (spaced or gap > MISSED_SPACE):
            piece.append(glyph._replace(text=" "))
        right = max(right, glyph.right) if piece else glyph.right
        piece.append(glyph)
        spaced = False
    if piece:
        yield piece


def _kind(glyph: Glyph) -> str:
    first = glyph.text[0]
    return (
        "0" if first.isdigit() else "R" if RTL.match(first) else "L" if first.isalpha() else first
    )


def _logical(glyphs: list[Glyph], runs_back: bool) -> list[Glyph]:
    kinds = "".join(map(_kind, glyphs))
    ordered = glyphs[:]
    for match in (_LEFT_TO_RIGHT if runs_back else _RIGHT_TO_LEFT).finditer(kinds):
        part = glyphs[match.start() : match.end()]
        ordered[match.start() : match.end()] = part[::-1] if runs_back else _logical(part, True)
    return ordered[::-1] if runs_back else ordered


def _line(glyphs: Sequence[Glyph], may_be_mirrored: bool, tag: str) -> Line:
    main = max((glyph.run for glyph in glyphs), key=lambda run: run.style.size)
    size, baseline = main.style.size, main.baseline
    looks = [(g.run.style, baseline - g.run.baseline > RAISED * size) for g in glyphs]
    for index, glyph in enumerate(glyphs):
        if glyph.text == " ":
            looks[index] = looks[index - 1]
    texts = [cleaned(glyph.text) for glyph in glyphs]
    if may_be_mirrored:
        # Files disagree on whether a bracket is named for its shape or for what it does.
        outline = "".join([text[:1] or "x" for text in texts])
        for match in (*_OPENING.finditer(outline), *_CLOSING.finditer(outline)):
            texts[match.start()] = texts[match.start()].translate(_MIRRORED)
    spans = tuple(
        Span("".join([text for _, text in same]), *look)
        for look, same in groupby(zip(looks, texts, strict=True), lambda pair: pair[0])
    )
    spaces = [index for index, glyph in enumerate(glyphs) if glyph.text == " "]
    edges = []
    for before, after in pairwise([-1, *spaces, len(glyphs)]):
        word = glyphs[before + 1 : after]
        edges += [min(glyph.left for glyph in word), max(glyph.right for glyph in word)]
    text = "".join(texts)
    style: Style = max(spans, key=lambda span: len(span.text)).style
    box = min(edges), baseline - ASCENT * size, max(edges), baseline + DESCENT * size
    return Line(
        text, *box, baseline, style, spans, PackedWords(text, array("f", edges).tobytes()), tag
    )
