"""Runs a benchmark to its end at a tiny size, and checks that it prints its figures.

Only counts and durations change. corpora.py puts small inputs where the manual names large ones.
"""

import io
import os
import re
import sys
from contextlib import redirect_stdout
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
HEAVY_PEERS = [("Presidio", "presidio_analyzer"), ("markitdown", "markitdown")]  # may be absent
# Each takes the benchmark's module and its arguments, and shrinks both in place. It gives the lines
# that must be printed, as patterns in which `#` stands for a number.
TINY = {}


def tiny(function):
    TINY[function.__name__] = function


def run(name, arguments):
    """`name` is a module or a path, as on Python's command line."""
    # They call other programs, and PostgreSQL's user cannot enter the stage.
    os.environ.update(PATH=os.environ["REAL_PATH"], TMPDIR=os.environ["REAL_TMPDIR"])
    module = _imported(name)
    wanted = TINY[re.split("[./]", name)[1]](module, arguments)
    sys.argv = [name, *arguments]
    with redirect_stdout(io.StringIO()) as out:
        try:
            module.main()
        except SystemExit as ending:
            if ending.code:
                raise
    print(printed := out.getvalue(), end="")
    for pattern in wanted:
        assert re.search(pattern.replace("#", r"\d[\d,.]*"), printed), f"{pattern} in\n{printed}"


def _imported(name):
    if "/" not in name:
        is_folder = find_spec(name).submodule_search_locations
        return import_module(f"{name}.__main__" if is_folder else name)
    path = CHECKOUT / name
    sys.path[0] = str(path if path.is_dir() else path.parent)
    return import_module(f"benchmarks.{path.name}.__main__" if path.is_dir() else path.stem)


def shrink(module, **constants):
    assert constants.keys() <= vars(module).keys(), f"{module.__name__} lacks one of {constants}"
    vars(module).update(constants)


@tiny
def cluster(module, arguments):
    shrink(module, IDLE_SECONDS=0.5)
    return [
        rf"{kind}: [1-9] files.*\n(  .*: -?# \(#\)\n){{5}}  threads fed" for kind in module.KINDS
    ]


@tiny
def console(module, arguments):
    shrink(module, REQUESTS=2, FIRST_SWEEP_SECONDS=0)
    arguments += ["--documents", "40"]
    return [rf"\| {page}( \| #){{6}}" for page in module.addresses(40)]


@tiny
def daemon(module, arguments):
    shrink(module, SAVES=2, COLD_SYNCS=1)
    return [
        r"(cold sync.*: [1-9]\d* parsed.* 0 failed; # s, # CPU-s.*\n){2}the PDFs added: 1 parsed",
        "restart: 0 parsed",
        "rule edit.*: [1-9] parsed",
        "idle: median # s",
        "PDFs: median # s",
    ]


@tiny
def drill(module, arguments):
    pdfs = [word for word in arguments if word.endswith(".pdf")]
    arguments[:] = [arguments[0], *pdfs, "--pages", "4", "--show"]
    changes = ("a consent notice in the content", "PDF: only the first page is exported")
    return [
        *(rf"{change} \| 1 of 1" for change in changes),
        r"PDF: a new edition \| 0 of 1",
        r"(?s)(\| all \| # of # \| # of #.*){2}",
    ]


@tiny
def endurance(module, arguments):
    shrink(module, FILES=2)
    arguments[1] = "4"
    return [{"kills": "4 kills: no orphan", "soak": "4 edits: # MB in # processes"}[arguments[0]]]


@tiny
def feed(module, arguments):
    shrink(module, PER_FILE=10, REQUESTS=3, BACKFILL=3)
    arguments += ["--documents", "20"]
    rates = ("export", "changes", "--chunks", "--out", "again", "/v1/changes", "limited token")
    delays = ("/v1/documents", "/v1/files", "/v1/sources", "idle", "during a backfill")
    return [*(f"{r}: # documents/s" for r in rates), *(f"{d}: median # ms" for d in delays)]


@tiny
def html_speed(module, arguments):
    return [f"{name} +# ms a page" for name in module.CONTESTANTS]


@tiny
def html_unknown_theme(module, arguments):
    return []  # it writes files, which test_samples.py looks at


@tiny
def make_scans(module, arguments):
    return []  # `ocr` reads what it writes


@tiny
def markdown_speed(module, arguments):
    return [f"{name} +# ms a file" for name in module.CONTESTANTS]


@tiny
def ocr(module, arguments):
    return [rf"office +{name} +1 pages +fidelity (1\.0|0\.9)" for name in ("atlasd", "tesseract")]


@tiny
def office(module, arguments):
    shrink(module, ROWS=20)
    return ["20 rows: # CPU-s, # MB"]


@tiny
def pdf(module, arguments):
    arguments += ["--rounds", "1"]
    return [f"{name} +[1-9] pages +# pages/CPU-s +# MiB" for name in module.PARSERS]


@tiny
def pdf_tables(module, arguments):
    return ["as they are +F1 1.000", "no rules or shading +F1 #", "1 pages with tables: # CPU-ms"]


@tiny
def postgres(module, arguments):
    shrink(module, SAVES=2)
    arguments += ["--files", "5"]
    commands = r"(  [\w ]+: [1-9] in # s.*\n){4}  purge: # s"
    return [
        *(
            f"{c} in {d}\n{commands}"
            for c in ("sites", "articles")
            for d in ("SQLite", "PostgreSQL")
        ),
        *(f"{signal}: taken over in # s" for signal in ("SIGKILL", "SIGSTOP")),
    ]


@tiny
def redaction(module, arguments):
    return ["atlasd: recall 1.000", "email '.+' x1", "Presidio: (recall #|not installed)"]


@tiny
def retrieval(module, arguments):
    return ["atlasd chunks: the step is 1 of #", "200 characters: the step is # of #"]


@tiny
def scale(module, arguments):
    shrink(module, SWEEP_INTERVAL=1)
    arguments[1] = "20"
    return {
        "rest": ["cold sync: 20 files", "# bare sweeps", "idle: #% of a core"],
        "burst": ["the burst: median # s", "at most # MB", "20 files stored"],
        "full": ["20 files stored", "a scrape: # s", "first pass: # s", "a purge .*: # s"],
    }[arguments[0]]


@tiny
def signals(module, arguments):
    if arguments[0] == "sync":
        return [r"\| [1-9] \| 0 \(0.00%\) \| # \| # \+ # \| #% \|"]
    arguments += ["--documents", "20"]
    return [r"no references \| # \| #", r"all of these \| # \| #"]


@tiny
def slack(module, arguments):
    shrink(module, AT_REST=0, MANUAL=Path("manual"))
    arguments[:] = ["100" if word.isdigit() else word for word in arguments]
    return [r"\| 100 \| 2 \| # \| # \| # \|"]


@tiny
def suggest(module, arguments):
    return [r"all +4 +0\.\d+ +1\.0000 +1\.0000 +0 / 0"]


@tiny
def table(module, arguments):
    """Rows that are asked for by name run in all three sizes, and the others in the smallest."""
    from benchmarks.table import inputs

    shrink(module, MANUAL=Path("manual").absolute())
    shrink(inputs, GROWTH=2)
    named = [row for row in arguments if row in module.JOBS]
    for row, job in module.JOBS.items():
        recipe = job.recipe._replace(usual=job.recipe.small, files=1)
        module.JOBS[row] = job._replace(recipe=recipe, grows=row in named)
    wanted = [r"\*growth\* \|  \|  \| \*+#\*"] if named else []
    for job in (module.JOBS[row] for row in named or module.JOBS):
        figures = r"\(#×\)" if job.peers else r"\| # \|"
        if any(word in str(job.peers) and not find_spec(name) for word, name in HEAVY_PEERS):
            figures = r"not installed .*\| # \|"
        wanted.append(rf"\| {re.escape(job.title)} \|.*{figures}")
    return wanted
