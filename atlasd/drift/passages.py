"""The lines of a document, named so that a passage has one name wherever it appears."""

import json
import re
import string
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Self

from atlasd.quality.shape import without_targets
from atlasd.sampling import spread

MIN_LETTERS = 10
MIN_TITLE_WORDS = 4  # "Further reading" is on many pages, and what follows it is their own
MAX_COMPARED = 40  # lines


# Digits go too, so that "Updated 2024-05-01" is the same passage on every page.
_NOT_LETTERS = (string.digits + string.punctuation + " \t").encode()
_TITLE = re.compile(r"[> ]*(?:#+ .*|\*\*[^*]*\*\*:?)")
_CONTENTS_ENTRY = re.compile(r"- \[.*\]\([^()#]*#[^()]+\)(?:\n|$)")


def letters_of(text: str) -> bytes:
    return text.encode().lower().translate(None, _NOT_LETTERS)


def name_of(line: str) -> str:
    return f"{zlib.crc32(letters_of(line)):08x}"


class Passages:
    """The lines that say something by themselves: no code, table headers or short titles."""

    def __init__(self, blocks: Sequence[tuple[str, str]]) -> None:
        """`blocks` are types with their Markdown."""
        self.lines: dict[str, str] = {}  # by name, in order, without link targets
        self.prose: list[str] = []  # the names of those in paragraphs
        self.texts = [text for _, text in blocks]
        for (kind, text), following in zip(blocks, [*self.texts[1:], ""], strict=False):
            for line in _own_lines(text, opens_contents=bool(_CONTENTS_ENTRY.match(following))):
                if len(letters_of(line)) >= MIN_LETTERS:
                    self.lines.setdefault(name := name_of(line), line)
                    if kind == "paragraph":
                        self.prose.append(name)

    @classmethod
    def of_body(cls, body: str) -> Self:
        return cls([(block["type"], block["text"]) for block in json.loads(body)["blocks"]])

    @cached_property
    def _letters(self) -> bytes:
        return letters_of(without_targets(" ".join(self.texts)).replace("\n", ""))

    def prose_found_in(self, other: Self) -> float:
        """The share of this prose that `other` has, however it has cut it into blocks."""
        missing = [name for name in self.prose if name not in other.lines]
        if not missing:
            return 1.0
        sample = spread(missing, MAX_COMPARED)
        gone = [name for name in sample if letters_of(self.lines[name]) not in other._letters]
        share_missing = self._size(missing) / self._size(self.prose)
        return 1 - share_missing * self._size(gone) / self._size(sample)

    def _size(self, names: Iterable[str]) -> int:
        return sum(len(self.lines[name]) for name in names)

    def breaks_off(self, whole: Self) -> bool:
        """Whether this is the start of `whole`, and ends in the middle of a word or sentence."""
        last = len(self.texts) - 1
        if not 0 <= last < len(whole.texts) or self.texts[:last] != whole.texts[:last]:
            return False
        end, full = self.texts[last], whole.texts[last]
        line_goes_on = full[len(end) : len(end) + 1] not in ("", "\n")
        return end[-1:].isalnum() and full.startswith(end) and line_goes_on


def _own_lines(markdown: str, opens_contents: bool) -> Iterator[str]:
    lines = without_targets("".join(markdown.split("```")[::2])).split("\n")
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        is_title = _TITLE.fullmatch(line) and len(line.lstrip("># ").split()) < MIN_TITLE_WORDS
        if not (below.endswith("--- |") or (is_title and not opens_contents)):
            yield line
