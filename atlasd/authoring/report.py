"""Each page's fidelity, beside what plain text extraction would score."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from bs4 import BeautifulSoup

from atlasd.authoring.site import LocalSite, read_reference, redacted
from atlasd.disk import printable
from atlasd.failure import ParseError, Reason
from atlasd.quality.fidelity import Change, Reading, compare, parse_fidelity, read, word_diff
from atlasd.visible import Span


@dataclass(frozen=True)
class PageScore:
    source: str
    path: str
    naive: float | None  # HTML only
    fidelity: float | None  # None if the page or its reference cannot be read
    structure: float | None
    passes: bool  # both scores reach the rules' `fidelity.min`
    evidence: str
    diff: Sequence[Change] = ()


def score_page(site: LocalSite, path: str, with_diff: bool = False) -> PageScore | None:
    """None for a file without a reference, and for a page that the rules skip."""
    if site.format_of(path) == "markdown":
        return None
    reference = site.reference_for(path)
    if reference is None and site.format_of(path) != "html":  # only HTML declares ids by rule
        return None
    problem = ""
    try:
        document, *others = site.parse(path)
        reference = site.reference_for(path, document.key)
        if reference is None or others:
            return None
        problem = "Its reference: "
        twin = read_reference(reference)
        shown = [redacted(d, site.rules, reference.rules) for d in (document, twin) if with_diff]
        wanted = read(twin)
        is_html = site.format_of(path) == "html"
        naive = parse_fidelity(naive_reading(site.read(path).data), wanted) if is_html else None
    except ParseError as error:
        if reference is None or error.reason is Reason.NOT_CONTENT:
            return None
        return PageScore(site.name, printable(path), None, None, None, False, f"{problem}{error}")
    words, structure, evidence = compare(document, wanted)
    passes = min(words, structure) >= site.rules.fidelity.min
    diff = word_diff(*shown) if shown else []
    return PageScore(site.name, document.path, naive, words, structure, passes, evidence, diff)


def naive_reading(html: bytes) -> Reading:
    """The usual first attempt: BeautifulSoup's `get_text()`."""
    with warnings.catch_warnings(action="ignore"):  # its advice is for programmers
        return Reading([Span("text", BeautifulSoup(html, "html.parser").get_text())])
