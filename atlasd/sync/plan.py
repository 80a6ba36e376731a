"""What a source's files must have been read with, to be up to date."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from atlasd import redact
from atlasd.config import Limits, Setup
from atlasd.disk import Folder, printable
from atlasd.parsers.registry import PARSERS, Parser, installed_version, parser_for
from atlasd.pipeline import naming, run
from atlasd.rules import Rules
from atlasd.rules.loading import bundled_digest
from atlasd.rules.model import digest_of
from atlasd.rules.values import digest
from atlasd.store.rows import FileRow
from atlasd.watch.selection import Selection, select
from atlasd.workers.jobs import Site

HOLDING = "hold"


@dataclass(frozen=True)
class Plan:
    site: Site
    selection: Selection
    limits: Limits
    ocr_engine: str | None

    @property
    def name(self) -> str:
        return self.site.source

    @property
    def rules(self) -> Rules:
        return self.site.rules

    def file_id(self, path: str) -> str:
        return naming.file_id(self.name, printable(path))

    def takes(self, path: str) -> bool:
        return self.selection.takes(path) and self.selection.reaches(path)

    def recipe(self, path: str) -> str:
        """Changes when the file must be parsed again."""
        parser = parser_for(path, self.rules)
        if parser is None:
            return "no parser"
        recipe = _recipe(parser, self.rules)
        if not self.rules.metadata:
            return recipe
        given = naming.default_metadata(self.rules) | naming.path_metadata(
            self.rules, printable(path)
        )
        return digest(f"{recipe}{sorted(given.items())}") if given else recipe

    def policy(self, path: str) -> str:
        """Changes when the file's stored documents must change at once, with or without it."""
        return _policy(self.rules, *naming.rule_tags(self.rules, printable(path)))

    @property
    def redaction(self) -> str:
        """Changes when text that was quoted from any of its files must go."""
        return _policy(self.rules)

    @cached_property
    def under_limits(self) -> str:
        return f"limits:{digest(repr((self.limits, self.site.folder.follow_symlinks)))}"

    @cached_property
    def with_ocr(self) -> str:
        return f"ocr:{digest(repr(self.ocr_engine))}"

    @cached_property
    def read_by(self) -> dict[str, str]:
        """For a file that another parser read than its name calls for: the condition, by parser."""
        return {parser.name: f"parser:{_recipe(parser, self.rules)}" for parser in PARSERS}

    @cached_property
    def _conditions(self) -> set[str]:
        holding = [HOLDING] if self.rules.quality.hold else []
        return {self.under_limits, self.with_ocr, *self.read_by.values(), *holding}

    def is_current(self, row: FileRow) -> bool:
        """Whether the same bytes would give the same result."""
        holds = row.condition is None or self._conditions.issuperset(row.condition.split())
        return holds and row.recipe == self.recipe(row.path) and row.policy == self.policy(row.path)

    @cached_property
    def digest(self) -> str:
        """While this stays the same, no file needs asking."""
        conditions = sorted(self._conditions)
        return digest(repr((self.rules.identity, conditions, self.redaction, self.selection)))


def plans_of(setup: Setup, ocr_engine: str | None) -> dict[str, Plan]:
    config, plans = setup.config, {}
    for source in config.sources:
        folder = Folder(str(source.path), source.follow_symlinks, config.limits.file_mb)
        site = Site(source.name, folder, setup.rules[source.name])
        selection = select(source.include, source.exclude, site.rules)
        selection = selection.without(source.path, config.state_dir)
        plans[source.name] = Plan(site, selection, config.limits, ocr_engine)
    return plans


@lru_cache(maxsize=4096)
def _recipe(parser: Parser, rules: Rules) -> str:
    versions = [installed_version(library) for library in parser.libraries]
    versions += [str(other.version) for other in PARSERS if parser.name in other.refines]
    themes = bundled_digest() if "detect" in parser.rule_keys else None
    own_rules = digest_of(rules, parser.rule_keys)
    return digest(repr((parser.name, parser.version, run.VERSION, versions, themes, own_rules)))


@lru_cache(maxsize=4096)
def _policy(rules: Rules, *tags: str) -> str:
    return digest(repr((redact.VERSION, digest_of(rules, ("redact", "url")), tags)))
