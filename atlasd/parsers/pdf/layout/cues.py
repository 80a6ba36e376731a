"""What one row, or two that follow each other, say about where a passage begins and ends."""

import re
from collections.abc import Sequence

from atlasd.parsers.pdf.layout.norms import SENTENCE_ENDS, Norms
from atlasd.parsers.pdf.layout.rows import Row
from atlasd.parsers.pdf.scripts import UNSPACED

# In font sizes.
ALIGNED = 0.45
SLACK = 1.0  # a typesetter may break a line although the next word would just fit
SAME_SIZE = 0.06

LEADERS = re.compile(r"[.·…] ?(?:(?:[.·…] ?){3}\s*\S{1,12}(?:, \S{1,6})*|(?<=\. )\. \d+)$")
_BOX = re.compile("[☐☒☑]")
_OPEN_NUMBER = re.compile(r"(?:\+\d|\(\d{2,4}\)|\d{3,4}[ -]\d{3,4}\b|\d-$)[\d ()-]*$")
_OPEN_ADDRESS = re.compile(r"\w@[\w-]*\.?$")


def opens_item(row: Row, norms: Norms) -> bool:
    if row.drawn_bullet:
        return True
    if not row.marker:
        return False
    if len(_BOX.findall(row.text)) > 1:
        return False  # choices side by side: as one task, all would share the first one's tick
    first = row.spans[0]
    if first.style.mono and not norms.typewritten:
        # In a listing `- ` is code, but word processors take their `o` from Courier.
        return len(row.spans) > 1 and first.text == "o "
    if row.marker in ("o ", "— ") or (row.marker[0].isupper() and row.marker[1] == "."):
        return first.text == row.marker  # set apart, unlike "A. Smith" or a line of dialogue
    return True


def text_indent(row: Row) -> float:
    """Where the text begins after a list item's marker."""
    if row.drawn_bullet or not row.marker.endswith(" "):
        return row.indent
    words = [word for line in row.lines[:2] for word in line.words()[:2]]
    return (words[1].left if len(words) > 1 else row.left) - row.column.left


def same_size(a: float, b: float) -> bool:
    return abs(a - b) <= SAME_SIZE * a


def prose_size(row: Row, norms: Norms) -> float:
    """For a row that is all inline code, the size of the sentences that such code stands in."""
    if not row.mono or norms.typewritten:
        return row.size
    scale = 1 if row.size in norms.listing_sizes else norms.code_scale
    return norms.hosts.get((row.size, row.bold), row.size * scale)


def is_full(row: Row, following: Row, margin: float) -> bool:
    """Whether the row ends because the next word had no room."""
    room = margin - row.right
    if room < 2 * row.size:
        return True
    text = following.text
    letters = 1 if UNSPACED.match(text) else text.find(" ") % (len(text) + 1)
    word = (following.right - following.left) * (letters + 1) / len(text)
    return room < 1.25 * word + SLACK * row.size


def is_finished(row: Row) -> bool:
    text = row.text
    if row.spans[-1].raised:
        text = text.removesuffix(row.spans[-1].text)
    return text.rstrip("\"'”’)]» ").endswith(SENTENCE_ENDS)


def is_mid_sentence(row: Row) -> bool:
    """Whether it begins with a small letter, or in a script that has no capitals."""
    first = row.text[0]
    return first.isalpha() and not first.isupper()


def cuts_a_value(last: Row, row: Row) -> bool:
    """Within a phone number, a card number or an address. Redaction must see those in one piece."""
    if row.text[0] in "0123456789(":
        return not row.marker and bool(_OPEN_NUMBER.search(last.text[-24:]))
    return (
        "@" in last.text and row.text[0].islower() and bool(_OPEN_ADDRESS.search(last.text[-60:]))
    )


def margin_of(rows: Sequence[Row], following: Row) -> float:
    """An abstract or a quotation has a right margin of its own."""
    column = following.column
    if len(rows) > 1 and rows[-1].indent > following.size < following.indent:
        inset = min(rows[-1].indent, following.indent)
        longest = max([row.right for row in rows[-4:]] + [following.right])
        if abs(column.right - longest - inset) < inset / 2:
            return longest
    return column.right


def matches(last: Row, row: Row, norms: Norms) -> bool:
    """Whether two rows are set like parts of one paragraph."""
    if last.tag != row.tag and "H" in (last.tag[:1], row.tag[:1]):
        return False
    if last.size == row.size or same_size(last.size, row.size):
        return True
    return (last.mono or row.mono) and same_size(prose_size(last, norms), prose_size(row, norms))
