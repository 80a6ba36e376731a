"""Parts of an HTML page, redacted as they are in the whole page.

An element's own text cannot be redacted: its cells and paragraphs run together, and it may hold
half of a value, or a password without the word that gives it away.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from atlasd.authoring.site import redacted
from atlasd.document import Document
from atlasd.parsers import html
from atlasd.parsers.contract import Input
from atlasd.rules import Rules
from atlasd.rules.loading import merge_layers
from atlasd.rules.model import Layer, RuleFile
from atlasd.visible import REDACTION_LABEL, spans

MIN_OPENING_CHARS = 10  # by which a text is known that the page does not have in one piece
_GAPS = re.compile(r"[\s|]+")
_RUN = re.compile(r"[^\s|]+")
_NOTHING = Document("", "", "", "", "", None, "", [], {}, ())


class Excerpts:
    def __init__(self, file: Input, rules: Rules) -> None:
        """Raises `ParseError`."""
        keeping_all = RuleFile(main=("body",), detect_theme=False, encoding=rules.encoding)
        bare = merge_layers([Layer("", Path(), keeping_all)])
        page = replace(_NOTHING, blocks=html.explain(file, bare).blocks)
        self._written = _GAPS.sub("", _visible(page))
        self._shown = _visible(redacted(page, rules))
        self._runs = list(self._align())

    def of(self, text: str) -> str | None:
        """The redacted page where it has `text`; None if it has not.

        Always a slice of that page, so a mistake in finding the place gives nothing away.
        """
        wanted = _GAPS.sub("", text)
        length = len(wanted)
        if wanted not in self._written:
            length = bisect_left(range(length), True, key=lambda n: wanted[:n] not in self._written)
            if (length := length - 1) < MIN_OPENING_CHARS:
                return None
        start = self._written.find(wanted[:length])
        shown = self._shown[self._place(start)[0] : self._place(start + length - 1)[1]]
        return shown + " …" * (length < len(wanted)) if wanted else None

    def _place(self, position: int) -> tuple[int, int]:
        """What is shown for one written character."""
        index = max(bisect_right(self._runs, position, key=lambda run: run[0]) - 1, 0)
        written, start, end, is_label = self._runs[index] if self._runs else (0, 0, 0, True)
        at = min(start + max(position - written, 0), end - 1)
        return (start, end) if is_label else (at, at + 1)

    def _align(self) -> Iterator[tuple[int, int, int, bool]]:
        """For each shown word or label: its written start, its shown start and end, its kind."""
        written = shown = 0
        for index, part in enumerate(REDACTION_LABEL.split(self._shown)):
            if index % 2:
                yield written, shown, shown + len(part), True
                written += 1
            else:
                written = max(self._written.find(_GAPS.sub("", part), written), written)
                for run in _RUN.finditer(part):
                    yield written, shown + run.start(), shown + run.end(), False
                    written += len(run[0])
            shown += len(part)


def _visible(document: Document) -> str:
    return " ".join(" ".join(span.text for span in spans(document.text)).split())
