"""The signs of a bad parse that one document shows by itself."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from atlasd.document import Document
from atlasd.flags import Flag
from atlasd.parsers.contract import Parsed
from atlasd.quality.garbling import garbling
from atlasd.quality.pages import anomalies, page_flags
from atlasd.quality.shape import chars_of, without_targets

PLACEHOLDER_CHARS = 600  # a longer page is about errors or logging in, rather than being one
MIN_KEPT = 0.35  # of the page's running text
MIN_LOST_CHARS = 500

# A short help page mentions these things too, so most must open a sentence or fill a line.
_OPENS = r"(?:^|[.!?,] )(?:oops\W+|sorry\W+)?"
_PLACEHOLDERS = {
    "a page that needs JavaScript": re.compile(
        rf"(?:{_OPENS}(?:please )?|you (?:need to|must) )(?:enable|turn on) javascript"
        r"|this (?:site|page|app|application|website) (?:requires|needs) javascript"
        r"|javascript (?:is|must be) (?:required|disabled|enabled)|without javascript enabled"
        r"|^(?:loading[\w ]{0,20}(?:\.\.\.|…)|loading|please wait|just a moment)\W*$"
        rf"|{_OPENS}(?:checking your browser|verify(?:ing)? (?:that )?you are (?:a )?human)",
        re.M,
    ),
    "a login page": re.compile(
        rf"(?:{_OPENS}|you (?:need to|must) )(?:sign|log) ?(?:in|on) to (?:continue|view|access)"
        r"|^(?:sign|log) ?(?:in|on) to your account\W*$|please (?:sign|log) ?(?:in|on)\b"
        r"|you (?:need to|must) be (?:signed|logged) in"
        rf"|{_OPENS}(?:your )?session (?:has )?(?:expired|timed out)"
        r"|^(?:authentication|login|sign.in) required\W*$|^forgot (?:your )?password\?"
        r"|^(?:sign|log) ?in\W*$(?s:.{0,200})^\W*(?:user ?name|e-?mail|password)\b",
        re.M,
    ),
    "an error page": re.compile(
        r"^(?:error |http |http error )?(?:40[0134]|429|50[0234])(?:\W*$|\W+(?:not found|page|bad "
        r"|forbidden|unauthori[sz]ed|internal|server error|service|gateway|too many|file not))"
        r"|^(?:(?:page )?not found|access denied|forbidden|internal server error|bad gateway"
        r"|gateway time-?out|service (?:temporarily )?unavailable)\W*$"
        rf"|{_OPENS}(?:something went wrong|an (?:unexpected )?error (?:has )?occurred)"
        r"|(?:is|are) (?:currently |temporarily )?down for maintenance"
        r"|page (?:you (?:are looking for|requested) )?(?:was not|could not be|cannot be) found",
        re.M,
    ),
}


class Signals(NamedTuple):
    evidence: dict[str, str]  # by flag; it quotes nothing of the document
    garbled: int
    anomalous_pages: dict[str, int]  # by reason


def signals(document: Document, parsed: Parsed) -> Signals:
    garbled, odd_pages = garbling(document), anomalies(document)
    flags = [(Flag.GARBLED_TEXT, garbled.evidence)] if garbled.evidence else []
    flags += [*page_flags(document, odd_pages), *_web_page_flags(document, parsed)]
    return Signals(
        {flag.value: evidence for flag, evidence in flags},
        garbled.hits,
        {why.value: len(pages) for why, pages in odd_pages.items()},
    )


def _web_page_flags(document: Document, parsed: Parsed) -> Iterator[tuple[Flag, str]]:
    if parsed.lost_prose >= MIN_LOST_CHARS:
        kept, lost = chars_of(document.text), parsed.lost_prose
        if kept < MIN_KEPT * (kept + lost):
            yield (
                Flag.LITTLE_KEPT,
                f"{kept:,} characters were kept, and {lost:,} of running text were left out.",
            )
    if parsed.page_chars is not None and (kind := _placeholder(document)):
        chars = len(document.text)
        yield Flag.PLACEHOLDER_PAGE, f"With only {chars:,} characters, this reads like {kind}."


def _placeholder(document: Document) -> str | None:
    text = document.text
    if len(text) > 4 * PLACEHOLDER_CHARS or len(without_targets(text)) > PLACEHOLDER_CHARS:
        return None
    if any(block.type in ("code", "table") for block in document.blocks):
        return None
    lines = [document.title, *(block.text.lstrip("#*[ ") for block in document.blocks)]
    text = "\n".join(lines).lower()
    return next((kind for kind, pattern in _PLACEHOLDERS.items() if pattern.search(text)), None)
