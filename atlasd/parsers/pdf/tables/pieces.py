"""The text of a table as pieces, each a printed line of one cell, and what they look like."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from atlasd.parsers.pdf.geometry import CellTag, Line, Slanted, Style, Word, cell_tag, line_of
from atlasd.parsers.pdf.phrasing import RAISED_DIGITS, can_be_raised
from atlasd.parsers.pdf.tables.strokes import Rule

# In font sizes.
SAME_ROW = 0.45  # between the baselines of one printed row
OVERLAPPING = 0.85  # nearer baselines cannot belong to two lines of one cell
WIDE_SPACE = 0.45  # wider than a space between words
ALIGNED = 0.35  # between edges that are meant to line up
BULLET_REACH = 2.5
LARGER = 1.15  # a heading's size over that of a table's text

BULLETS = "•◦▪▫■□●○‣⁃∙·"
LEADER_SIGNS = ". ·…"
MARKER = re.compile(
    rf"[{BULLETS}*+–—-]|[^\w\s]|\(?(?:\d{{1,3}}|[a-zA-Z]|[ivx]{{1,4}})[.)]|\[\w{{1,8}}\]"
)
SECTION = re.compile(r"[\dA-Z]{1,2}(?:\.\d+)+\.?")
_NUMBER = re.compile(r"[(\[<>≤≥~±+\-–−$€£¥ ]*[.,]?\d[\d.,' ]*[%)\]*†‡⁰¹²³⁴-⁹ ]*")
_LEADER = re.compile(r"[.·…](?:(?: ?[.·]){3,}|(?: ?…)+) ?")


class Piece(Struct, frozen=True, gc=False):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    baseline: float
    style: Style
    words: Sequence[Word]
    order: int  # its place among the lines of the page as they are drawn
    joined: tuple[int, ...]  # the `order` of other lines that it has taken in
    place: CellTag | None  # where the file's structure tags put it


Row = list[Piece]  # a printed row, from left to right


def piece_of(line: Line, order: int) -> Piece:
    text, words = line.text, line.words()
    if len(line.spans) > 1 and any(span.raised for span in line.spans):
        texts = _with_raised_digits(line).split(" ")
        if len(texts) == len(words):
            words = [replace(word, text=own) for word, own in zip(words, texts, strict=True)]
            text = " ".join(texts)
    left, top, right, bottom = line.left, line.top, line.right, line.bottom
    return Piece(
        text, left, top, right, bottom, line.baseline, line.style, words, order, (), cell_tag(line)
    )


def _with_raised_digits(line: Line) -> str:
    """A cell is plain text, in which 10³, or 52 with note 1, must not become another number."""
    return "".join(
        span.text.translate(RAISED_DIGITS)
        if span.raised and before.text[-1:].isdigit() and can_be_raised(span.text)
        else span.text
        for before, span in pairwise([replace(line.spans[0], text=""), *line.spans])
    )


def upright(turned: Slanted) -> Line:
    """A turned column head as if it were written across the foot of its own box."""
    word = Word(turned.text, turned.left, turned.right)
    return line_of([word], turned.bottom - turned.size / 2, Style(turned.size))


def _with_words(piece: Piece, words: Sequence[Word]) -> Piece:
    left, right = min([word.left for word in words]), max([word.right for word in words])
    text = " ".join([word.text for word in words])
    return replace(piece, text=text, left=left, right=right, words=words)


def split(piece: Piece, before: Sequence[int]) -> list[Piece]:
    """Cut before each of these words."""
    if not before:
        return [piece]
    ends = pairwise([0, *before, len(piece.words)])
    return [_with_words(piece, piece.words[start:end]) for start, end in ends]


def split_by(piece: Piece, posts: Sequence[Rule], y: float) -> list[Piece]:
    """Cut between the words that any of these upright rules parts at that height."""
    if len(piece.words) == 1:
        return [piece]
    inner = [at for at, start, end in posts if piece.left < at < piece.right and start < y < end]
    if not inner:
        return [piece]
    sides = [sum(x < middle(word) for x in inner) for word in piece.words]
    return split(piece, [i for i in range(1, len(sides)) if sides[i] > sides[i - 1]])


def has_leader(text: str) -> bool:
    return _LEADER.search(text) is not None


def without_leaders(piece: Piece) -> list[Piece]:
    """The text on either side of a run of dots."""
    if not has_leader(piece.text):
        return [piece]
    if not piece.text.strip(LEADER_SIGNS):
        return []
    dots = {i for match in _LEADER.finditer(piece.text) for i in range(*match.span())}
    parts: list[list[Word]] = [[]]
    start = 0
    for word in piece.words:
        text, left = word.text, word.left
        step = (word.right - left) / (len(text) or 1)
        kept = [i for i in range(len(text)) if start + i not in dots]
        cuts = [n for n in range(1, len(kept)) if kept[n] > kept[n - 1] + 1]
        for first, end in pairwise([0, *cuts, len(kept)] if kept else []):
            a, b = kept[first], kept[end - 1] + 1
            if start + a - 1 in dots:
                parts.append([])
            parts[-1].append(Word(text[a:b], left + a * step, left + b * step))
        start += len(text) + 1
    return [_with_words(piece, words) for words in parts if words]


def figures_apart(piece: Piece) -> list[Piece]:
    """Crowded columns of figures stand nearer to each other than a line's wide gap."""
    if len(piece.words) == 1:
        return [piece]
    wide = WIDE_SPACE * piece.style.size
    gaps = [
        index
        for index, (a, b) in enumerate(pairwise(piece.words), 1)
        if b.left - a.right > wide and is_number(a.text) and is_number(b.text)
    ]
    return split(piece, gaps)


def printed_rows(pieces: Iterable[Piece]) -> list[Row]:
    rows: list[Row] = []
    for piece in sorted(pieces, key=attrgetter("baseline")):
        if rows and piece.baseline - rows[-1][0].baseline <= SAME_ROW * piece.style.size:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=attrgetter("left")) for row in rows]


def with_cells_whole(row: Row) -> Row:
    """Joins a bullet or a currency sign to what follows it, and what is tagged as one cell."""
    result = row[:1]
    for piece in row[1:]:
        sign = result[-1]
        near = piece.left - sign.right < BULLET_REACH * piece.style.size
        if (
            (sign.text in BULLETS and near and len(piece.text) > 3)
            or (sign.text in "$€£¥" and is_number(piece.text))
            or (near and sign.place == piece.place is not None and sign.order != piece.order)
        ):
            whole = replace(piece, joined=(*sign.joined, sign.order, *piece.joined))
            result[-1] = _with_words(whole, [*sign.words, *piece.words])
        else:
            result.append(piece)
    return result


def overlap(upper: Piece, lower: Piece) -> bool:
    """Whether they stand side by side, if on different baselines."""
    size = min(upper.style.size, lower.style.size)
    return lower.baseline - upper.baseline < OVERLAPPING * size


def lines_up(a: Piece | Line, b: Piece | Line) -> bool:
    """Flush left, flush right or centred."""
    left, right = a.left - b.left, a.right - b.right
    return min(abs(left), abs(right), abs(left + right) / 2) < ALIGNED * a.style.size


def middle(thing: Word | Piece | Line) -> float:
    return (thing.left + thing.right) / 2


def height(thing: Piece | Line) -> float:
    """Of its middle, from the top of the page."""
    return (thing.top + thing.bottom) / 2


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None
