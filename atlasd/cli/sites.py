"""How the authoring commands are told which pages to work on."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from atlasd.cli.common import (
    BAD_USAGE,
    check_choice,
    config_errors,
    fail,
    progress_bar,
    rules_named,
)

if TYPE_CHECKING:
    from atlasd.authoring.site import LocalSite
    from atlasd.config import Setup

PagesArgument = Annotated[
    Path | None,
    typer.Argument(metavar="[DIR]", exists=True, help="Pages. Without it, the config's sources."),
]
ReferencesOption = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", exists=True, file_okay=False, help="Markdown that says what pages should be."
    ),
]


def setup_at(config: Path | None, source: str | None) -> "Setup":
    from atlasd.config import find_config, load_setup

    with config_errors():
        setup = load_setup(find_config(config))
    check_choice("source", source, setup.rules)
    return setup


def chosen_sites(
    pages: Path | None,
    rules: str | None,
    references: Path | None,
    config: Path | None,
    source: str | None,
) -> list["LocalSite"]:
    from atlasd.authoring.site import folder_site, source_site

    if pages is not None:
        if config or source:
            fail("give either a folder or a config's source, not both", BAD_USAGE)
        return [folder_site(pages, rules_named(rules), references)]
    if rules or references:
        fail("--rules and --references go with a folder of pages", BAD_USAGE)
    setup = setup_at(config, source)
    sources = [each for each in setup.config.sources if source in (None, each.name)]
    for each in sources:
        if not each.path.is_dir():
            fail(f"{each.name}: {each.path} is not a folder")
    return [source_site(setup, each) for each in sources]


def only_site(sites: Sequence["LocalSite"]) -> "LocalSite":
    if len(sites) != 1:
        fail(
            f"choose a --source: {', '.join(site.name for site in sites) or 'none is set up'}",
            BAD_USAGE,
        )
    return sites[0]


def locate(page: Path, setup: "Setup", source: str | None) -> tuple["LocalSite", str]:
    """The source that holds a file, and the file's path in it."""
    from atlasd.authoring.site import source_site

    file = page.parent.resolve() / page.name
    for each in setup.config.sources:
        if source in (None, each.name) and file.is_relative_to(root := each.path.resolve()):
            return source_site(setup, each), file.relative_to(root).as_posix()
    return fail(f"{page} is in none of the config's sources", BAD_USAGE)


def tracked(label: str, paths: Sequence[str]) -> Iterator[str]:
    with progress_bar(label) as progress:
        for done, path in enumerate(paths):
            progress(done, len(paths) - done)
            yield path


def score(value: float | None) -> str:
    return "-" if value is None else f"{value:.4f}"


def excerpt(text: str, width: int = 100) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else line[: width - 1] + "…"
