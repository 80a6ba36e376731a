"""Real text for the inputs: the sections of a Sphinx manual, as Markdown."""

import json
import random
import re
import subprocess
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from lxml import etree, html

MARK = "periwinkle"  # stands once in each document, so that an output can be checked
CLOSING = f"The last word here is {MARK} as agreed."
SECTIONS = 1500
SECTION_CHARS = range(200, 3000)  # with longer ones, inputs of one size would differ much in kind
_CUT = "CUTHERE"
_WRAPPER = re.compile(r"</?(?:div|section)\b[^>]*>")  # which Pandoc would copy into Markdown
_SECTION = "self::section or self::div[@class='section']"


def pandoc(text: str, *options: object) -> str:
    command = ["pandoc", "--wrap=none", *map(str, options)]
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True)
    return done.stdout


class Prose:
    def __init__(self, manual: Path, cache: Path) -> None:
        self._manual, self._saved = manual, cache / "sections.json"

    @cached_property
    def pages(self) -> list[Path]:
        """Those with text of their own, in a fixed random order."""
        found = sorted(self._manual.rglob("*.html"))
        pages = [page for page in found if b'class="headerlink"' in page.read_bytes()]
        random.Random(0).shuffle(pages)
        return pages

    @cached_property
    def sections(self) -> list[str]:
        if not self._saved.exists():
            found = [section for page in self.pages for section in _sections(page)]
            chosen = random.Random(0).sample(found, min(len(found), SECTIONS))
            text = pandoc(f"<p>{_CUT}</p>".join(chosen), "-f", "html", "-t", "gfm-raw_html")
            self._saved.write_text(json.dumps([part.strip() for part in text.split(_CUT)]))
        return json.loads(self._saved.read_text())

    def article(self, chance: random.Random, chars: int) -> str:
        """Markdown of this length, less a few words."""
        parts = [f"# Notes {chance.randrange(10**6)}"]
        for section in chance.sample(self.sections, len(self.sections)):
            if len(section) <= chars:
                chars -= len(section)
                parts.append(section)
        return "\n\n".join([*parts, CLOSING]) + "\n"

    @cached_property
    def sentences(self) -> list[str]:
        lines = (line for section in self.sections for line in section.splitlines())
        prose = (line for line in lines if line[:1].isalpha() and "](" not in line)
        return [f"{part.rstrip('.:')}." for line in prose for part in line.split(". ")]


def _sections(page: Path) -> Iterator[str]:
    """Each as HTML under a heading of the second level, without its subsections."""
    tree = html.fromstring(page.read_text("utf-8"))
    for link in tree.find_class("headerlink"):
        link.drop_tree()
    etree.strip_tags(tree, "span")
    etree.strip_attributes(tree, "title")
    for code in tree.xpath("//div[starts-with(@class, 'highlight-')]/div/pre"):
        frame = code.getparent().getparent().get("class").split()[0]
        code.set("class", frame.removeprefix("highlight-"))
    etree.strip_elements(tree, "img", with_tail=False)
    for section in tree.xpath(f"//*[{_SECTION}][h1 or h2 or h3 or h4]"):
        parts = section.xpath(f"*[not({_SECTION})]")
        parts[0].tag = "h2"
        if sum(len(part.text_content()) for part in parts) in SECTION_CHARS:
            markup = "".join(html.tostring(part, encoding="unicode") for part in parts)
            yield _WRAPPER.sub("", markup)
