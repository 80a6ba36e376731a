"""The `parsers:` key of a rule file, and the plug-ins that it can name."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib.metadata import PackageNotFoundError, entry_points, version
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, computed_field

from atlasd.rules.values import Match, Section, Word
from atlasd.rules.yamlfile import did_you_mean

GROUP = "atlasd.parsers"
# The names in `atlasd.parsers.registry.PARSERS`, which this layer cannot import.
BUILT_IN = (
    *("markdown", "html", "word", "slides", "sheets", "epub", "csv", "pdf", "image", "text"),
    *("confluence", "notion", "slack", "records", "email"),
)
# The adapters that come with atlasd, each an extra, and the distribution that does their work.
_ADAPTERS = {"docling": "docling-slim", "markitdown": "markitdown"}


class Plugin(NamedTuple):
    target: str  # `module` or `module:function`
    distribution: str
    version: str


@cache
def installed_plugins() -> Mapping[str, tuple[Plugin, ...]]:
    """Read once, without importing any: a process keeps running the code that it has loaded."""
    found = defaultdict(list)
    for point in entry_points(group=GROUP):
        if point.dist is not None and point.name not in BUILT_IN:
            target = f"{point.module}:{point.attr}" if point.attr else point.module
            found[point.name].append(Plugin(target, point.dist.name, point.dist.version))
    for name, distribution in _ADAPTERS.items():
        try:
            adapter = Plugin(f"atlasd.parsers.plugins.{name}", distribution, version(distribution))
        except PackageNotFoundError:
            continue
        found.setdefault(name, [adapter])
    return {name: tuple(plugins) for name, plugins in found.items()}


def _check_name(name: str) -> str:
    if name in BUILT_IN:
        return name
    plugins = installed_plugins().get(name, ())
    if len(plugins) > 1:
        owners = " and ".join(sorted(plugin.distribution for plugin in plugins))
        raise ValueError(f"{owners} each have a parser named {name!r}; keep one installed")
    if not plugins and name in _ADAPTERS:
        raise ValueError(f"{name} is not installed; install atlasd with its [{name}] extra")
    if not plugins:
        known = {*BUILT_IN, *_ADAPTERS, *installed_plugins()}
        raise ValueError(f"unknown parser {name!r}; {did_you_mean(name, known)}")
    return name


class ParserChoice(Section):
    match: Match
    """A gitignore-style pattern."""
    use: Annotated[Word, AfterValidator(_check_name)]
    """The name of a built-in parser or of an installed plug-in."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def plugin(self) -> Plugin | None:
        """Part of the rules' identity, so that an upgrade counts as a change of the rules."""
        return (
            None
            if self.use in BUILT_IN
            else next(iter(installed_plugins().get(self.use, ())), None)
        )
