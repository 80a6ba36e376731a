"""The manual as its Markdown reads: pages, blocks, code spans, links and anchors."""

import re
from pathlib import Path
from typing import NamedTuple

import pyromark
import turbohtml

CHECKOUT = Path(__file__).parents[2]
PAGES = [
    "README.md",
    "CHANGELOG.md",
    *sorted(str(file.relative_to(CHECKOUT)) for file in CHECKOUT.glob("docs/**/*.md")),
]


class Sample(NamedTuple):
    language: str  # empty if the block names none
    text: str


def text_of(page):
    return (CHECKOUT / page).read_text("utf-8")


def select(page, selector):
    html = pyromark.html(text_of(page), options=pyromark.Options.ENABLE_TABLES)
    return turbohtml.parse(html).select(selector)


def samples(page):
    return [
        Sample((code.attr("class") or "").removeprefix("language-"), code.text)
        for code in select(page, "pre > code")
    ]


def code_spans(page):
    return [code.text for code in select(page, ":not(pre) > code")]


def links(page):
    return [each.attr("href") or each.attr("src") for each in select(page, "a, img")]


def anchors(page):
    """As GitHub makes them."""
    headings = select(page, "h1, h2, h3, h4, h5, h6")
    return {re.sub(r"[^\w -]", "", each.text.lower()).replace(" ", "-") for each in headings}
