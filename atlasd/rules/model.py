"""What a rule file may say, and the merged rules that a source runs with."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from atlasd.decoding import DEFAULT_ENCODING
from atlasd.document import STAMPS
from atlasd.rules.cases import Case
from atlasd.rules.html import HtmlRules
from atlasd.rules.office import OfficeRules
from atlasd.rules.parsers import ParserChoice
from atlasd.rules.pdf import PdfRules
from atlasd.rules.records import RecordMapping, SlackRules
from atlasd.rules.redaction import RedactRules
from atlasd.rules.values import (
    Encoding,
    Location,
    Many,
    Match,
    Name,
    Pattern,
    Section,
    Selector,
    Word,
    compile_pattern,
    digest,
)
from atlasd.rules.yamlfile import did_you_mean


def _check_url(template: str) -> str:
    for name in re.findall(r"\{(.*?)\}", template):
        if name not in ("path", "key"):
            raise ValueError(
                f"unknown placeholder {{{name}}}; {did_you_mean(name, ['path', 'key'])}"
            )
    return template


def _check_field_name(name: str) -> str:
    if name in STAMPS:
        raise ValueError(f"{name!r} is set by atlasd; choose another name")
    return name


class MetadataField(Section):
    select: Selector | None = None
    """Read the first HTML element that matches."""
    attribute: Word | None = None
    """Read this attribute of the element instead of its text."""
    pattern: Pattern | None = None
    """Keep the first group (or the whole match) of this pattern in what was read."""
    path: Pattern | None = None
    """Read the first group (or the whole match) of this pattern in the file's relative path."""
    default: str | None = None
    """The value when nothing is found."""

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if self.select and self.path:
            raise ValueError("give either select or path")
        if (self.attribute or self.pattern) and not self.select:
            raise ValueError("attribute and pattern need a select")
        if not (self.select or self.path or self.default is not None):
            raise ValueError("give select, path or default")
        return self

    def extract(self, text: str) -> str | None:
        """The value in a selected element's `text`, or in a path."""
        pattern = self.path or self.pattern
        if pattern is None:
            return text or None
        match = compile_pattern(pattern).search(text)
        return (match and match.group(1 if match.re.groups else 0)) or None


class AclEntry(Section):
    match: Match
    """A gitignore-style pattern."""
    tags: Many[Word]


class Dedup(Section):
    group: Name | None = None
    """Sources that name the same group publish the same pages."""
    priority: int = Field(0, ge=-(10**9), le=10**9)
    """Among duplicates the higher wins. Needs a group."""


class FidelityRules(Section):
    references: Location | None = None
    """A folder of Markdown files that say what the parsed pages should be."""
    min: float = Field(0.95, ge=0, le=1)
    """A document that scores lower is flagged."""


class QualityRules(Section):
    hold: bool = False
    """Keep serving the last good version of a document that got worse."""


class RuleFile(HtmlRules):
    """An atlasd rule file. Every key is optional."""

    extends: Many[Word] = ()
    """Bundled names or paths. Unless one is a theme, the theme is detected for each page."""
    metadata: dict[Annotated[Word, AfterValidator(_check_field_name)], MetadataField] = Field({})
    """Fields to read, before junk is removed."""
    url: Annotated[Word, AfterValidator(_check_url)] | None = None
    """The public address of a page, with `{path}` or `{key}`."""
    encoding: Encoding = DEFAULT_ENCODING
    """The encoding of plain text that is not Unicode."""
    acl: Many[AclEntry] = ()
    """Access tags by path. The last match wins."""
    dedup: Dedup = Dedup()
    redact: RedactRules = RedactRules()
    fidelity: FidelityRules = FidelityRules()
    quality: QualityRules = QualityRules()
    pdf: PdfRules = PdfRules()
    office: OfficeRules = OfficeRules()
    records: Many[RecordMapping] = ()
    """How JSON and JSON Lines files become documents. The last match wins."""
    slack: SlackRules = SlackRules()
    parsers: Many[ParserChoice] = ()
    """Which parser reads which files, where not the usual one. The last match wins."""
    tests: Many[Case] = Field((), exclude=True)
    """Cases for `atlasd rules test`."""


@dataclass(frozen=True)
class Layer:
    """One file's own rules. `name` is a bundled name or a path."""

    name: str
    path: Path
    rules: RuleFile


class Rules(RuleFile):
    """Merged rule files. Hashable, so that what is compiled from them can be cached."""

    layers: tuple[Layer, ...] = Field((), exclude=True)
    """The files that were merged, the farthest first."""
    theme: str | None = None
    """The nearest layer that has `detect` selectors."""

    @cached_property
    def identity(self) -> str:
        return digest(self.model_dump_json() + repr([layer.name for layer in self.layers]))

    def __hash__(self) -> int:
        return hash(self.identity)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self.identity == other.identity


@lru_cache(maxsize=4096)
def digest_of(rules: Rules, keys: tuple[str, ...]) -> str:
    """Changes when, and only when, one of these keys does."""
    return digest(rules.model_dump_json(include=set(keys), exclude_defaults=True))
