"""Finds rule files, follows `extends` and merges the result."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache, reduce
from pathlib import Path

import yaml

from atlasd.rules.model import Layer, RuleFile, Rules
from atlasd.rules.values import digest
from atlasd.rules.yamlfile import (
    ConfigError,
    Problem,
    YamlFile,
    did_you_mean,
    parse_yaml,
    read_yaml,
)

DEFAULT = "default"
_IN_WHEEL = Path(__file__).with_name("bundled")
BUNDLED = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[2] / "rules"


@cache
def bundled_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in BUNDLED.glob("*.yaml")))


def load_rules(
    name: str | os.PathLike[str] | None = None,
    folder: Path | None = None,
    opened: set[Path] | None = None,
) -> Rules:
    """The default rules, with a bundled name or a file (from `folder`) laid over them.

    Every path that was tried is added to `opened`, so that a broken file can be watched too.
    Raises `ConfigError` with all problems found.
    """
    if name is None:
        return _default_rules()
    loader = _Loader(set() if opened is None else opened)
    try:
        path = locate(os.fspath(name), folder or Path.cwd(), loader.opened)
    except LookupError as error:
        raise ConfigError([Problem("", None, "", error.args[0])]) from None
    loader.add(BUNDLED / f"{DEFAULT}.yaml")
    loader.add(path)
    rules = merge_layers([layer for layer, _ in loader.loaded.values()])
    if problems := loader.problems or list(loader.conflicts(rules)):
        raise ConfigError(problems)
    return rules


def locate(name: str, folder: Path, opened: set[Path]) -> Path:
    """The file that a bundled name or a path stands for. Raises `LookupError`."""
    if name in bundled_names():
        return BUNDLED / f"{name}.yaml"
    path = (folder / os.path.expanduser(name)).absolute()
    opened.add(path)
    if os.path.isfile(path):
        return path
    if path.suffix or "/" in name:
        raise LookupError(f"no such rule file: {path}")
    raise LookupError(f"no bundled rules named {name!r}; {did_you_mean(name, bundled_names())}")


def merge_layers(layers: Sequence[Layer]) -> Rules:
    merged = reduce(RuleFile.merged, (layer.rules for layer in layers), RuleFile())
    theme = next((layer.name for layer in reversed(layers) if layer.rules.detect), None)
    return Rules.model_construct(**dict(merged), layers=tuple(layers), theme=theme)


def laid_over(base: Rules, data: Mapping[str, object]) -> Rules:
    """`base` with more rules to try out, given as in a rule file."""
    return merge_layers([*base.layers, Layer("trial", Path(), RuleFile.model_validate(data))])


@cache
def theme_detectors() -> Mapping[str, tuple[str, ...]]:
    """Each bundled theme's own `detect` selectors. A theme comes before those that it extends."""
    # Checking every file would take longer than parsing a page, so only their heads are read.
    heads = {name: _head(BUNDLED / f"{name}.yaml") for name in bundled_names()}

    def depth(name: str) -> int:
        return 1 + max(map(depth, heads[name].get("extends", ())), default=0)

    ordered = sorted(heads, key=depth, reverse=True)
    return {name: tuple(heads[name]["detect"]) for name in ordered if "detect" in heads[name]}


@lru_cache(maxsize=256)
def with_theme(rules: Rules, theme: str) -> Rules:
    """`rules` as if they extended a bundled theme before anything else."""
    layers = {layer.path: layer for layer in (*load_rules(theme).layers, *rules.layers)}
    return merge_layers(list(layers.values()))


@cache
def bundled_digest() -> str:
    """Changes with any bundled file, since any theme may be detected on a page."""
    return digest("".join((BUNDLED / f"{n}.yaml").read_text("utf-8") for n in bundled_names()))


@cache
def _default_rules() -> Rules:
    return load_rules(DEFAULT)


@cache
def _bundled_file(path: Path) -> tuple[Layer, YamlFile]:
    return _layer(parse_yaml(path.read_text("utf-8"), path), path.stem)


def _head(path: Path) -> Mapping[str, list[str]]:
    """What stands above the first empty line: a bundled file has `extends` and `detect` there."""
    return yaml.load(path.read_text("utf-8").partition("\n\n")[0], yaml.CSafeLoader) or {}


def _own_file(path: Path) -> tuple[Layer, YamlFile]:
    return _layer(read_yaml(path), str(path))


def _layer(file: YamlFile, name: str) -> tuple[Layer, YamlFile]:
    return Layer(name, file.path, file.validate(RuleFile)), file


class _Loader:
    """Collects layers, each after those that it extends and each only once."""

    def __init__(self, opened: set[Path]) -> None:
        self.opened = opened
        self.loaded: dict[Path, tuple[Layer, YamlFile]] = {}
        self.problems: list[Problem] = []

    def add(self, path: Path, chain: tuple[Path, ...] = ()) -> None:
        real = path.resolve()
        if real in self.loaded:
            return
        try:
            layer, file = _bundled_file(path) if path.parent == BUNDLED else _own_file(path)
        except ConfigError as error:
            self.problems += error.problems
            return
        for index, name in enumerate(layer.rules.extends):
            try:
                parent = locate(name, path.parent, self.opened)
                if parent.resolve() in (*chain, real):
                    raise LookupError(f"a cycle: {name!r} itself extends this file")
            except LookupError as error:
                self.problems.append(file.problem(("extends", index), error.args[0]))
            else:
                self.add(parent, (*chain, real))
        self.loaded[real] = layer, file

    def conflicts(self, merged: Rules) -> Iterator[Problem]:
        """Mistakes that only show once all files are merged."""
        for layer, file in self.loaded.values():
            own = layer.rules
            if "priority" in own.dedup.model_fields_set and merged.dedup.group is None:
                yield file.problem(("dedup", "priority"), "a priority needs a dedup.group")
            for keys, message in merged.redact.mistakes(own.redact):
                yield file.problem(("redact", *keys), message)
            references = own.fidelity.references
            if references and references == merged.fidelity.references and references.is_file():
                yield file.problem(("fidelity", "references"), "expected a folder, not a file")
