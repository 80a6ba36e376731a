"""From read pages to a parsed document. PDFs and image files share this step."""

from collections import Counter
from collections.abc import Sequence

from atlasd.document import Page
from atlasd.failure import ParseError, Reason
from atlasd.parsers.contract import Parsed
from atlasd.parsers.pdf.declared import Declared
from atlasd.parsers.pdf.layout import lay_out
from atlasd.parsers.pdf.sheet import Sheet
from atlasd.rules.pdf import PdfRules

NOTHING_DECLARED = Declared()
LISTED_RANGES = 40


def parsed_from(
    sheets: Sequence[Sheet], rules: PdfRules, declared: Declared = NOTHING_DECLARED
) -> Parsed:
    """Runs the layout pass. Raises NEEDS_OCR if there are unread pages and no good one."""
    blocks = lay_out([sheet.content for sheet in sheets], rules, declared.outline)
    faulty = [(number, sheet) for number, sheet in enumerate(sheets, 1) if sheet.problem]
    unread = [number for number, sheet in faulty if not sheet.content]
    doubtful = [number for number, sheet in faulty if sheet.content]
    flags = {}
    if unread:
        cause = sheets[unread[0] - 1].cause
        if not blocks:
            raise ParseError(Reason.NEEDS_OCR, f"no usable text on {_listed(unread)}; {cause}")
        flags["unread_pages"] = f"No usable text on {_listed(unread)} of {len(sheets)}; {cause}."
    if doubtful:
        flags["doubtful_pages"] = f"The text of {_listed(doubtful)} may be wrong or incomplete."
    usage: Counter[str] = Counter()
    for sheet in sheets:
        usage.update(sheet.usage)
    return Parsed(
        blocks,
        title=declared.title,
        updated_at=declared.updated_at,
        pages=[
            Page(sheet.chars, sheet.reader, declared.labels.get(index), sheet.problem)
            for index, sheet in enumerate(sheets)
        ],
        flags=flags,
        helpers=list(dict.fromkeys(sheet.helper for sheet in sheets if sheet.helper)),
        usage=usage,
    )


def _listed(numbers: Sequence[int]) -> str:
    """Such as "pages 2, 5-9"."""
    ranges: list[list[int]] = []
    for number in numbers:
        if ranges and ranges[-1][1] == number - 1:
            ranges[-1][1] = number
        else:
            ranges.append([number, number])
    shown = [str(a) if a == b else f"{a}-{b}" for a, b in ranges[:LISTED_RANGES]]
    more = " and more" if len(ranges) > LISTED_RANGES else ""
    return f"page{'s' if len(numbers) > 1 else ''} {', '.join(shown)}{more}"
