"""A worker's job: the words of a boilerplate passage, and the junk selector that removes it."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from atlasd.disk import FileChanged, printable
from atlasd.drift.examples import Example, Page, read_page
from atlasd.failure import ParseError
from atlasd.parsers.contract import Input
from atlasd.parsers.registry import parser_for
from atlasd.redact import redact_text
from atlasd.workers.jobs import Site, read_source

QUOTED_CHARS = 80


def locate_passage(
    site: Site, job: Sequence[Example], slow_step: Callable[[], None]
) -> tuple[str, str]:
    """A quote and a selector, both redacted. Either is empty if none can be given."""
    pages: list[Page] = []
    for example in job:
        parser = parser_for(example.path, site.rules)
        # Only a selector needs more than one example.
        wanted = parser and (parser.name == "html" or not pages)
        with suppress(ParseError, FileChanged):
            if wanted and (content := read_source(site, example.path)):
                file = Input(printable(example.path), content.data, slow_step=slow_step)
                page = read_page(example, file, site.rules)
                pages += [page] if example.passage in page.passages.lines else []
    if not pages:
        return "", ""
    selector = ""
    if (parser := parser_for(pages[0].file.path, site.rules)) and parser.name == "html":
        from atlasd.drift.selectors import junk_selector  # the writer needs no HTML parser

        selector = junk_selector(pages, site.rules)
    return redact_text(_quoted([page.words for page in pages]), site.rules.redact), selector


def _quoted(texts: Sequence[str]) -> str:
    # Every flagged document carries the quote, so it must not tell one page's numbers to the rest.
    text = texts[0] if len(texts) > 1 and len(set(texts)) == 1 else re.sub(r"\d", "#", texts[0])
    if len(text) <= QUOTED_CHARS:
        return text
    return (text[:QUOTED_CHARS].rpartition(" ")[0] or text[:QUOTED_CHARS]) + " …"
