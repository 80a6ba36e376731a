"""A file that has a boilerplate passage: as the writer names it, and as a worker has read it."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from atlasd.drift.passages import Passages
from atlasd.parsers.contract import Input
from atlasd.pipeline import Origin, process
from atlasd.rules import Rules
from atlasd.visible import REDACTION_LABEL, spans

_BRACKETS = re.compile(rf"{REDACTION_LABEL.pattern}|[\[\]]")  # all but those of a label go


class Example(NamedTuple):
    path: str
    passage: str  # the name that it has in this file
    gained: Collection[str]  # the names of all that edits brought into this file


class Page(NamedTuple):
    example: Example
    file: Input
    lines: Counter[str]  # all of its Markdown
    passages: Passages

    @property
    def words(self) -> str:
        """Of the passage, as a reader sees them."""
        line = self.passages.lines[self.example.passage].strip()
        return " ".join(_BRACKETS.sub(r"\1", " ".join(span.text for span in spans(line))).split())


def read_page(example: Example, file: Input, rules: Rules) -> Page:
    documents = [r.document for r in process(file, Origin("", file.path, 0), rules)]
    blocks = [(block.type, block.text) for document in documents for block in document.blocks]
    lines = Counter(line for _, text in blocks for line in text.split("\n"))
    return Page(example, file, lines, Passages(blocks))
