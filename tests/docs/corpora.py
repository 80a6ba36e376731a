"""Tiny inputs for the benchmarks, in the places where their pages name large ones."""

import json
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec

from tests.docs.manual import CHECKOUT, text_of
from tests.ocr.pages import SENTENCES, picture_of, printed, prose, scan_of, write
from tests.office.making import pandoc
from tests.postgres import programs
from tests.signals import site
from tests.support import require

EXAMPLES = CHECKOUT / "examples"
CELLS = [["Port", "Depth"], ["Northgate", "12"], ["Saltmarsh", "7"]]
ADDRESS = "pilot@tidewatch.org"
R_MANUALS = "usr/share/R/doc/manual"

# By page, and made only when they are needed.
FILES = {
    "README": lambda: {"manual/index.html": sphinx_page()},
    "cluster": lambda: {
        "PDF_FOLDER/a.pdf": printed(prose),
        "SCAN_FOLDER/a.pdf": scan_of(picture_of()),
    },
    "daemon": lambda: {f"{R_MANUALS}/a.pdf": printed(prose)},
    "exports": lambda: {"manual/index.html": sphinx_page()},
    "ocr": lambda: {"PDF_CORPUS/a/pdf/a.pdf": printed(prose), "PDF_CORPUS/a/md/a.md": SENTENCES},
    "office": lambda: {"twins/md/a.md": SENTENCES, "twins/docx/a.docx": pandoc(SENTENCES, "docx")},
    "pdf": lambda: {f"{R_MANUALS}/refman.pdf": printed(prose), "FOLDER/a.pdf": printed(prose)},
    "pdf-tables": lambda: {
        "FOLDER/pdf/a.pdf": printed(prose, ruled_table),
        "FOLDER/cells/a.xml": table_labels(),
    },
    "redaction": lambda: {
        "synth_dataset_v2.json": labelled_address(),
        "usr/share/doc/python3.11/html/_sources/a.txt": f"Write to {ADDRESS}.",
    },
    "signals": lambda: (
        {f"{R_MANUALS}/R-intro.pdf": site.pdf([6] * 80)} | pages_in("CORPUS/kettles/html")
    ),
}
PROGRAMS = {
    "README": ("pandoc", "soffice", "tesseract", "pdfimages"),
    "daemon": ("taskset",),
    "exports": ("pandoc",),
    "ocr": ("tesseract",),
}


def supply(stage, page):
    for program in PROGRAMS.get(page, ()):
        require(program)
    files, text = FILES.get(page, dict)(), text_of(f"docs/benchmarks/{page}.md")
    for folder in re.findall(r" /(usr/share/doc/\S+/(?:html|api))(?=\s)", text):
        files |= pages_in(folder)
    for name, content in files.items():
        stage.write(name, content)
    match page:
        case "README" if find_spec("markitdown"):
            stage.provide("markitdown", sys.executable, "-m", "markitdown")
        case "feed" if find_spec("fastembed"):
            fetch_model(stage)
        case "html" | "suggest":
            shutil.copytree(EXAMPLES / "intranet", stage.root / "CORPUS/intranet/html")
            shutil.copytree(EXAMPLES / "handbook", stage.root / "CORPUS/intranet/md")
            stage.words[r"\b(FOLDER|DIR)\b"] = "examples/intranet"
        case "markdown" | "signals":
            stage.words[r"\bFOLDER\.*"] = "examples/handbook"
        case "postgres":
            programs()


def pages_in(folder):
    return {f"{folder}/{seed}.html": site.page(seed) for seed in range(4)}


def labelled_address():
    span = {"entity_type": "EMAIL_ADDRESS", "start_position": 0, "end_position": len(ADDRESS)}
    return json.dumps([{"full_text": ADDRESS, "spans": [span]}])


def sphinx_page():
    link = '<a class="headerlink" href="#top">#</a>'
    parts = "".join(
        f"<section><h2>Part {n}{link}</h2>{site.paragraphs(n, 2)}</section>" for n in range(8)
    )
    return site.themed(f"<section><h1>Kettles{link}</h1>{parts}</section>").replace(
        '<div class="docs">', '<div class="body" role="main">'
    )


def ruled_table(canvas):
    for column, texts in enumerate(zip(*CELLS, strict=True)):
        for row, text in enumerate(texts):
            write(canvas, [text], 115 + 20 * row, left=55 + 100 * column)
    canvas.grid([50, 150, 250], [320, 300, 280, 260])


def table_labels():
    cells = "".join(
        f'<cell start-row="{row}" start-col="{column}"><content>{text}</content></cell>'
        for row, texts in enumerate(CELLS)
        for column, text in enumerate(texts)
    )
    return f"<region>{cells}</region>"


def fetch_model(stage):
    """A stage reaches only loopback, so it gets the model that the example's own test uses."""
    code = "from examples.vector_store import *; print(load_model().model.cache_dir)"
    cache = subprocess.check_output([sys.executable, "-c", code], cwd=CHECKOUT, text=True)
    stage.env |= {"FASTEMBED_CACHE_PATH": cache.strip(), "HF_HUB_OFFLINE": "1"}
