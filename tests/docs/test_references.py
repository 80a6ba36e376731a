"""What the manual's prose names exists, and what exists is in the manual."""

import re
import tomllib
from urllib.parse import urlsplit

import pytest
import typer

from atlasd.cli.app import app
from atlasd.config import Config, Source
from atlasd.failure import Reason
from atlasd.flags import Flag, State
from atlasd.parsers.registry import PARSERS
from tests.docs.manual import CHECKOUT, PAGES, anchors, code_spans, links, samples, select

PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
CLI = typer.main.get_command(app)


def target(page, link):
    path = urlsplit(link).path
    return ((CHECKOUT / page).parent / path).resolve() if path else CHECKOUT / page


def test_every_relative_link_and_anchor_resolves():
    def resolves(page, link):
        file, anchor = target(page, link), urlsplit(link).fragment
        return file.exists() and (not anchor or anchor in anchors(file))

    relative = [(page, link) for page in PAGES for link in links(page) if "://" not in link]
    assert relative
    assert [each for each in relative if not resolves(*each)] == []


def test_every_page_is_in_an_index():
    indexes = [page for page in PAGES if page.endswith("README.md")]
    linked = {target(page, link) for page in indexes for link in links(page)}
    assert [page for page in PAGES[1:] if (CHECKOUT / page).resolve() not in linked] == []


def test_every_benchmark_is_shown_and_so_is_run():
    scripts = [sample.text for page in PAGES for sample in samples(page)]
    shown = re.findall(r"benchmarks[./](\w+)", "".join(scripts))
    files = [*CHECKOUT.glob("benchmarks/*.py"), *CHECKOUT.glob("benchmarks/*/__main__.py")]
    names = {file.relative_to(CHECKOUT).with_suffix("").parts[1] for file in files}
    assert names - set(shown) == {"measuring", "table"}  # a library, and `make bench`


def mistakes(line):
    """The words that the real command would refuse. Placeholders are in capitals."""
    command, words = CLI, re.sub(r"[][…]", "", line).split()[1:]
    while words and words[0] in getattr(command, "commands", {}):
        command = command.commands[words.pop(0)]
    if command is CLI.commands["fidelity"]:
        command = command.commands["report"]
    options = {"--help": None}
    options |= {name: each for each in command.params for name in each.opts + each.secondary_opts}
    takes_arguments = any(not name.startswith("-") for name in options)
    choices = {"--flag": set(Flag), "--state": set(State)}
    while words:
        word = words.pop(0)
        if word not in options if word.startswith("-") else not takes_arguments:
            yield word
        elif word.startswith("-") and options[word] and not options[word].is_flag and words:
            value = words.pop(0)
            if value.islower() and value not in choices.get(word, [value]):
                yield value


def test_every_inline_command_parses():
    lines = {span for page in PAGES for span in code_spans(page) if span.startswith("atlasd ")}
    assert lines
    assert {line: wrong for line in lines if (wrong := list(mistakes(line)))} == {}


@pytest.mark.parametrize(
    "line", ["atlasd snyc", "atlasd rules sugest", "atlasd sync --all", "atlasd files --flag odd"]
)
def test_a_wrong_inline_command_would_be_noticed(line):
    assert list(mistakes(line)) == line.split()[-1:]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("configuration", [*Config.model_fields.keys() - {"limits", "sources"}]),
        ("configuration", Source.model_fields),
        ("documents", [*State, *Reason]),
        ("formats/README", [name for each in PARSERS for name in (each.name, *each.suffixes)]),
        ("install", PROJECT["project"]["optional-dependencies"]),
    ],
)
def test_a_reference_page_is_complete(page, names):
    assert set(names) - set(code_spans(f"docs/{page}.md")) == set()


def test_every_command_is_listed():
    listed = {span.split()[1] for span in code_spans("docs/documents.md") if "atlasd " in span}
    assert listed == set(CLI.commands)


def test_the_architecture_has_the_import_layers_and_todays_modules():
    (contract,) = PROJECT["tool"]["importlinter"]["contracts"]
    table = select("docs/architecture.md", "table")[0]
    rows = [cell.text.replace(", ", " | ") for cell in table.select("td:first-child")]
    assert rows == contract["layers"]
    files = [span for span in code_spans("docs/architecture.md") if span.endswith(".py")]
    folders = (CHECKOUT / "atlasd", CHECKOUT / "tests/docs")
    assert [name for name in files if not any(any(f.rglob(name)) for f in folders)] == []
