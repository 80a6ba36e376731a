"""Which parser reads which file. A parser's module is imported only when it is first used."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import import_module

from atlasd.failure import ParseError, Reason
from atlasd.parsers.contract import Input, Parsed
from atlasd.rules import Rules
from atlasd.rules.html import HtmlRules
from atlasd.rules.parsers import ParserChoice
from atlasd.rules.records import JSON_SUFFIXES, SLACK_DAYS, RecordMapping
from atlasd.rules.values import matches_globs


@dataclass(frozen=True)
class Parser:
    name: str  # also the `format` label of the metrics
    version: int | str  # raise it when the output changes: its files are then parsed again
    module: str
    suffixes: tuple[str, ...]
    libraries: tuple[str, ...]  # an upgrade of one of these counts as a new version
    rule_keys: tuple[str, ...]  # the only rule keys that the parser reads
    rank: int  # among duplicates of equal priority, the lower wins
    # The parsers whose files it takes over, once `sniffing` has seen whose export they are.
    refines: tuple[str, ...] = ()
    knows_privacy: bool = False  # whether its module has `why_private`
    consults: bool = False  # whether its module has `consult`

    def parse(self, file: Input, rules: Rules) -> Sequence[Parsed]:
        parsed: Sequence[Parsed] = import_module(self.module).parse(file, rules)
        return parsed

    def consult(self, file: Input) -> None:
        """Asks of `file.companions` what `parse` would. Only if it `consults`."""
        import_module(self.module).consult(file)

    def why_private(self, file: Input) -> str | None:
        """Why none of the file may be served without access tags. Its bytes play no part."""
        return import_module(self.module).why_private(file) if self.knows_privacy else None


@dataclass(frozen=True)
class _Plugin(Parser):
    def parse(self, file: Input, rules: Rules) -> Sequence[Parsed]:
        from atlasd.parsers.plugins import run

        return run(self.name, self.module, file, rules)


_HTML_KEYS = (*HtmlRules.model_fields, "theme", "metadata", "url", "encoding")
PARSERS = (
    Parser(
        name="markdown",
        version=1,
        module="atlasd.parsers.markdown",
        suffixes=(".md", ".markdown", ".mdx"),
        libraries=("pyromark", "turbohtml"),
        rule_keys=("encoding", "url"),
        rank=0,
    ),
    Parser(
        name="html",
        version=1,
        module="atlasd.parsers.html",
        suffixes=(".html", ".htm", ".xhtml"),
        libraries=("turbohtml",),
        rule_keys=_HTML_KEYS,
        rank=1,
    ),
    Parser(
        name="word",
        version=1,
        module="atlasd.parsers.office.word",
        suffixes=(".docx", ".docm", ".dotx", ".dotm", ".doc", ".odt", ".ott", ".rtf"),
        libraries=("firecrawl-anydoc",),
        rule_keys=("url",),
        rank=2,
    ),
    Parser(
        name="slides",
        version=1,
        module="atlasd.parsers.office.slides",
        suffixes=(".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".ppt", ".pps", ".odp", ".otp"),
        libraries=("firecrawl-anydoc",),
        rule_keys=("office", "url"),
        rank=2,
    ),
    Parser(
        name="sheets",
        version=1,
        module="atlasd.parsers.office.sheets",
        suffixes=(".xlsx", ".xlsm", ".xltx", ".xltm", ".xls", ".ods", ".ots"),
        libraries=("xlrd",),
        rule_keys=("office",),
        rank=2,
    ),
    Parser(
        name="epub",
        version=1,
        module="atlasd.parsers.office.epub",
        suffixes=(".epub",),
        libraries=("turbohtml",),
        rule_keys=(),
        rank=2,
    ),
    Parser(
        name="csv",
        version=1,
        module="atlasd.parsers.delimited",
        suffixes=(".csv", ".tsv"),
        libraries=(),
        rule_keys=("encoding", "office"),
        rank=2,
    ),
    Parser(
        name="pdf",
        version=1,
        module="atlasd.parsers.pdf",
        suffixes=(".pdf",),
        libraries=("pypdfium2", "pypdf", "pdfplumber"),
        rule_keys=("pdf",),
        rank=3,
    ),
    Parser(
        name="image",
        version=1,
        module="atlasd.parsers.image",
        suffixes=(".png", ".jpg", ".jpeg", ".tif", ".tiff"),
        libraries=("pillow", "pdfplumber"),
        rule_keys=("pdf",),
        rank=5,
    ),
    Parser(
        name="text",
        version=1,
        module="atlasd.parsers.text",
        suffixes=(".txt", ".text"),
        libraries=(),
        rule_keys=("encoding",),
        rank=4,
    ),
    Parser(
        name="confluence",
        version=1,
        module="atlasd.parsers.exports.confluence",
        suffixes=(".xml", ".storage", ".confluence"),
        libraries=("turbohtml",),
        rule_keys=_HTML_KEYS,
        rank=1,
        refines=("html",),
    ),
    Parser(
        name="notion",
        version=1,
        module="atlasd.parsers.exports.notion",
        suffixes=(),
        libraries=("pyromark", "turbohtml"),
        rule_keys=(*_HTML_KEYS, "office"),
        rank=1,
        refines=("markdown", "html", "csv"),
    ),
    Parser(
        name="slack",
        version=1,
        module="atlasd.parsers.exports.slack",
        suffixes=(),
        libraries=(),
        rule_keys=("slack",),
        rank=2,
        knows_privacy=True,
        consults=True,
    ),
    Parser(
        name="records",
        version=1,
        module="atlasd.parsers.exports.records",
        suffixes=JSON_SUFFIXES,
        libraries=("pyromark", "turbohtml"),
        rule_keys=("records", "encoding", "url"),
        rank=2,
    ),
    Parser(
        name="email",
        version=1,
        module="atlasd.parsers.exports.mail",
        suffixes=(".eml",),
        libraries=("turbohtml",),
        rule_keys=("encoding", "url"),
        rank=2,
    ),
)
NOTION_NAME = re.compile(r"(?:^|/)(?P<title>[^/]*) (?P<id>[0-9a-f]{32})(?:_all)?\.\w+$", re.I)
_BY_SUFFIX = {suffix: parser for parser in PARSERS for suffix in parser.suffixes}
_BY_NAME = {parser.name: parser for parser in PARSERS}
_LAST_RANK = max(parser.rank for parser in PARSERS)


@lru_cache(maxsize=2048)  # on its way into the store, a file is asked about several times
def parser_for(path: str, rules: Rules) -> Parser | None:
    """By the rules, else by the name alone. `sniffing` may overrule the name once it is read."""
    usual = parser_for_suffix(posixpath.splitext(path)[1].lower())
    is_json = usual is _BY_NAME["records"]
    if is_json and matches_globs((SLACK_DAYS,), path) and not mapping_for(path, rules):
        usual = _BY_NAME["slack"]
    choice = choice_for(path, rules)
    if choice is None:
        return usual
    return _BY_NAME.get(choice.use) or _plugin(choice, usual.rank if usual else _LAST_RANK)


@cache
def installed_version(library: str) -> str | None:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version(library)
    except PackageNotFoundError:
        return None


def parser_for_suffix(suffix: str) -> Parser | None:
    return _BY_SUFFIX.get(suffix)


def parser_named(name: str) -> Parser:
    return _BY_NAME[name]


def mapping_for(path: str, rules: Rules) -> RecordMapping | None:
    return next((m for m in reversed(rules.records) if matches_globs((m.match,), path)), None)


def choice_for(path: str, rules: Rules) -> ParserChoice | None:
    for choice in reversed(rules.parsers):
        if matches_globs((choice.match,), path):
            return choice
    return None


@lru_cache(maxsize=256)
def _plugin(choice: ParserChoice, rank: int) -> Parser:
    if choice.plugin is None:  # the rules were checked on another machine
        raise ParseError(Reason.UNAVAILABLE, f"the plug-in {choice.use} is not installed here")
    target, distribution, version = choice.plugin
    return _Plugin(choice.use, version, target, (), (distribution,), ("encoding", "url"), rank)
