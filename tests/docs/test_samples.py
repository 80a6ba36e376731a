"""Follows each page as a reader would, and runs every block and command on it."""

import doctest
import json
import re
import shutil
import subprocess
import tomllib
from importlib.util import find_spec

import pytest
import yaml

import atlasd
from atlasd.config import Config, load_setup
from atlasd.rules import ConfigError, load_rules
from tests.docs import corpora
from tests.docs.manual import PAGES, Sample, code_spans, samples
from tests.docs.stage import PROGRAMS, Stage
from tests.docs.standins import NOT_RUN, NOT_RUN_INLINE, STANDINS
from tests.harness import page as html_page
from tests.office.making import report
from tests.postgres import PASSWORD, Server, programs
from tests.support import missing, require

POSTGRES_PROGRAMS = ("createuser", "createdb", "pg_dump", "psql")
# A sample that has these words needs that library.
LIBRARIES = {
    "use: docling": "docling",
    "loaders.langchain": "langchain_core",
    "loaders.llamaindex": "llama_index",
    "dask scheduler": "distributed",
    "benchmarks.cluster": "distributed",
    "benchmarks.retrieval": "fastembed",
    "benchmarks/ocr": "tesserocr",
    "make -s bench": "tesserocr",
}


def shell(stage, text):
    stage.shell(text, typed=f"{PASSWORD}\n" * 2)  # for `createuser --pwprompt`


def console(stage, text):
    """Commands after `$`, and what they print, in which `...` stands for any text."""
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
        printed = stage.shell(command, check=not shown)  # a report may show a failure, and exit 1
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


def python(stage, text):
    """A first line that names a file makes it a module, for later samples to use."""
    name = re.match(r"# (\w+\.py)\n", text)
    stage.write(file := f"bin/{name[1] if name else 'sample.py'}", stage.confined(text))
    stage.shell(f"{'prints' if 'follow=True' in text else ''} python -u {file}")


def settings(stage, text):
    """A config or a rule file, by its keys."""
    file = stage.write("sample.yaml", text := stage.localised(text))
    keys = yaml.safe_load(text) or {}
    if keys.keys() & Config.model_fields.keys():
        file.write_text(yaml.safe_dump({"state_dir": "state"} | keys))
        load_setup(file)
    elif "tests" in keys:
        stage.shell(f"atlasd rules test {file.name}")
    elif keys:
        load_rules(str(file))
    else:
        assert json.loads((stage.root / text.split("$schema=")[1].strip()).read_text())


def sidecar(stage, text):
    stage.write("a.md.meta.yaml", text)
    document = atlasd.load_document(stage.write("a.md", "Text."))
    declared = yaml.load(text, yaml.BaseLoader)
    assert declared.pop("metadata").items() <= document.metadata.items()
    assert declared.items() <= document.to_dict().items()


def entry_points(stage, text):
    groups = tomllib.loads(text)["project"]["entry-points"]
    lines = [f"[{group}]\n{n} = {t}\n" for group in groups for n, t in groups[group].items()]
    stage.write("bin/sample-1.dist-info/entry_points.txt", "".join(lines))
    stage.write("bin/sample-1.dist-info/METADATA", "Name: sample\nVersion: 1\n")


def drop_in(stage, text):
    unit = stage.root / "etc/systemd/system/atlasd.service"
    unit.write_text(stage.localised(unit.read_text()))
    stage.write(f"{unit}.d/override.conf", text)
    result = subprocess.run([require("systemd-analyze"), "verify", unit], capture_output=True)
    assert result.returncode == 0
    assert b"atlasd.service" not in result.stdout + result.stderr


RUNNERS = {
    "sh": shell,
    "console": console,
    "python": python,
    "yaml": settings,
    ("docs/formats/sidecars.md", "yaml"): sidecar,
    "toml": entry_points,
    "ini": drop_in,
}


def prepare(stage, page, request):
    """What a page takes for granted."""
    match page.removeprefix("docs/").removesuffix(".md"):
        case "install":
            stage.shell("atlasd sync")
        case "reliability":
            first_sync(stage)
        case "console":
            stage.shell("atlasd run")
        case "feed":
            stage.shell("openssl rand -hex 32 >/etc/atlasd/indexer\natlasd run")
            first = json.loads(stage.shell("atlasd changes").splitlines()[0])
            stage.words[r"(?<=--after )\d+"] = str(first["seq"])
        case "runbook":
            stage.shell("atlasd run")
            stage.words |= {
                r"\bS\b": "intranet",
                r"\bF\b": "low_fidelity",
                r"\bID\b": "intranet/install.html",
                r"\b(PAGE\.html|FILE)\b": "examples/intranet/install.html",
                r"\bRULES\b": "examples/intranet.rules.yaml",
            }
        case "quality":
            for name in ("install", "guide/start"):
                stage.write(f"site/{name}.html", html_page(f"<p>{name} {'caf� ' * 40}</p>"))
            stage.shell("atlasd sync")
        case "privacy":
            stage.write("clients.txt", "Tidewatch")
            stage.shell("openssl rand -hex 32 >/etc/atlasd/pseudonym.key")
        case "cluster":
            stage.env["ATLASD_CLUSTER__WAIT_SECONDS"] = "120"  # on a busy machine
        case "postgres":
            new_server(stage, request)
        case "formats/plugins":
            (stage.root / "contracts").mkdir()
            (stage.root / "contracts/a.docx").write_bytes(report())
        case name if name.startswith("benchmarks/"):
            corpora.supply(stage, name.removeprefix("benchmarks/"))


def conclude(stage, page):
    """What must hold once a page has been followed."""
    match page.removeprefix("docs/").removesuffix(".md"):
        case "reliability":
            assert_restored(stage)
        case "postgres":
            stage.env["ATLASD_DATABASE_URL"] = "postgresql://atlasd@127.0.0.1/restored"
            assert_restored(stage)
        case "benchmarks/html":
            assert "pip install" in (stage.root / "OUT/intranet/install.html.md").read_text("utf-8")


def first_sync(stage):
    stage.shell("atlasd sync\natlasd export >first-export\natlasd changes >first-changes")


def assert_restored(stage):
    """It has the documents of the first sync, and refuses the cursors from then."""
    assert stage.shell("atlasd export") == (stage.root / "first-export").read_text("utf-8") != ""
    last = json.loads((stage.root / "first-changes").read_bytes().splitlines()[-1])
    assert "from 0" in stage.shell(f"! atlasd changes --after {last['seq']} 2>&1")


def new_server(stage, request):
    """One on which the page makes the role and the database, and a SQLite store to move there."""
    server = Server()
    request.addfinalizer(server.close)
    server.sql("DROP ROLE atlasd")
    for name in POSTGRES_PROGRAMS:
        stage.provide(name, programs() / name)
    first_sync(stage)
    stage.env |= {"PGHOST": "127.0.0.1", "PGPORT": str(server.port)}
    stage.env |= {"PGUSER": "admin", "PGPASSWORD": PASSWORD}
    stage.env["ATLASD_DATABASE_URL"] = "postgresql://atlasd@127.0.0.1/atlasd"


@pytest.fixture
def stage(tmp_path):
    stage = Stage(tmp_path)
    yield stage
    stage.close()


def run(stage, page, sample):
    runner = RUNNERS.get((page, sample.language)) or RUNNERS.get(sample.language)
    assert runner, f"nothing runs a block in the language {sample.language!r}"
    runner(stage, sample.text)


def inline_commands(page):
    """Those of other programs. test_references.py checks atlasd's own, which have placeholders."""
    known = {*PROGRAMS, *POSTGRES_PROGRAMS, *STANDINS, "dask", "time"}
    return [
        Sample("sh", span)
        for span in code_spans(page)
        if (program := re.match(r"(?!atlasd )([a-z][\w-]*) ", span))
        and (program[1] in known or shutil.which(program[1]))
        and span not in NOT_RUN_INLINE
    ]


@pytest.mark.parametrize("page", [p for p in PAGES if samples(p) or inline_commands(p)])
def test_every_sample_runs(stage, page, request):
    prepare(stage, page, request)
    lacking = []
    for sample in samples(page) + inline_commands(page):
        needed = [name for words, name in LIBRARIES.items() if words in sample.text]
        lacking += (absent := [name for name in needed if not find_spec(name)])
        if not absent and (page, sample.language) not in NOT_RUN:
            run(stage, page, sample)
    conclude(stage, page)
    if lacking:
        missing(f"{' and '.join(lacking)} for one sample; the others ran")


@pytest.mark.parametrize(
    "sample",
    [
        Sample("", "atlasd status"),
        Sample("sh", "atlasd check --jsno\natlasd --version"),
        Sample("sh", "no-such-program"),
        Sample("sh", "pip install '.[orc]'"),
        Sample("sh", "python -m benchmarks.slack --chanels"),
        Sample("console", "$ atlasd --version\natlasd 0.0\n"),
        Sample("yaml", "junk: {clases: [a]}"),
        Sample("python", "from atlasd import load_documnet"),
    ],
    ids=lambda sample: sample.text.split("\n")[0],
)
def test_a_wrong_sample_would_be_noticed(stage, sample):
    with pytest.raises((AssertionError, ConfigError)):
        run(stage, "README.md", sample)
