"""Values planted in every place of every format show in no output, log or state file."""

import re
import subprocess
from urllib.parse import quote, unquote

import pytest
from PIL import Image, ImageDraw

from tests.faults.specimens import RULES, specimens
from tests.harness import atlasd, page, wait_for
from tests.support import require

# Each value, and a part of it that must not be found, however it is spelt.
VALUES = {
    "zebrafinch@acme-corp.io": "zebrafinch",
    "+1 415 555 0132": "4155550132",
    "4111 1111 1111 1111": "411111111111",
    "GB82 WEST 1234 5698 7654 32": "west12345698",
    "536-22-1847": "536221847",
    "ghp" + "_" + "Zq8Xw3Lm7Rt2Vb9Nc4Hj6Kd1Fs5Gp0Ya8Ue3": "zq8xw3lm7rt2",
    "EMP-204817": "emp204817",
    "Project Nightjar": "nightjar",
}
OWN = {
    "patterns": [{"name": "employee", "pattern": r"EMP-\d{6}"}],
    "terms": [{"name": "project", "values": ["Project Nightjar"]}],
}


@pytest.mark.databases
def test_no_planted_value_gets_out(project):
    project.rules(RULES | {"redact": OWN, "fidelity": {"references": "truth"}})
    for number, value in enumerate(VALUES):
        for name, content in specimens(value).items():
            project.write(f"docs/{number}/{name}", content)
        project.write(f"truth/{number}/b.md", f"Only the reference says {value} here.")
        project.write(f"docs/{number}/broken.jsonl", f'{{"id": 1, "body": "{value}')
        project.write(f"docs/{number}/broken.md", f"---\na: [{value}\n---\nText {number}.")
        project.write(f"docs/{number}/withheld.txt", "Text.")
        project.write(f"docs/{number}/withheld.txt.meta.yaml", f'"{value}": 1\n"{value}": 2')
    daemon = project.start()
    wait_for(lambda: daemon.metric("atlasd_fidelity_references") == len(VALUES))
    assert len(project.documents()) == 13 * len(VALUES)

    rules = ("--rules", project.root / "docs.rules.yaml")
    pages = [project.root / f"docs/{number}/b.html" for number in (0, 2)]
    runs = [
        *(project.cli(*command.split()) for command in ("export", "changes", "files", "status")),
        project.cli("fidelity", "--diff"),
        atlasd("parse", project.root / "docs", "--json", *rules),
        *(atlasd("rules", "explain", file, *rules) for file in pages),
    ]
    assert all(run.stdout for run in runs), [run.stderr for run in runs if not run.stdout]
    outputs = {" ".join(run.args[3:5]): run.stdout + run.stderr for run in runs}
    outputs |= {"metrics": daemon.get("/metrics")[1], "log": daemon.log.read_text()}
    assert_no_leaks(outputs | served_over_http(project, daemon), project)


@pytest.mark.databases
def test_no_planted_value_gets_out_of_the_formats_that_need_a_writer(project):
    project.rules({"redact": OWN})
    for number, value in enumerate(VALUES):
        files = specimens(value)
        for name in ("e.docx", "f.pptx", "g.xlsx"):
            project.write(f"originals/{number}{name}", files[name])
        book = [require("pandoc"), "-f", "html", "-t", "epub", "-o", "-"]
        epub = subprocess.run(book, input=files["b.html"], capture_output=True, check=True).stdout
        project.write(f"docs/{number}.epub", epub)
        project.write(f"docs/{number}.tsv", f"Name\t{value}\nrow {number}\t{value}\n")
        notion = f"# {value}\n\nOwner: {value}\n\nText {number} on {value}.\n"
        project.write(f"docs/Page {number:a>32}.md", notion)
    profile = f"-env:UserInstallation={(project.root / 'profile').as_uri()}"
    for original, kinds in {"docx": "odt doc rtf", "pptx": "odp ppt", "xlsx": "ods xls"}.items():
        for kind in kinds.split():
            command = [require("soffice"), profile, "--headless", "--convert-to", kind]
            originals = (project.root / "originals").glob(f"*.{original}")
            convert = [*command, "--outdir", project.root / "docs", *originals]
            subprocess.run(convert, capture_output=True, check=True)
    daemon = project.start()
    assert len(project.files()) == 10 * len(VALUES)
    assert set(project.states().values()) <= {"indexed", "duplicate"}
    assert all("[REDACTED:" in text for text in project.texts().values())
    outputs = {"export": project.cli("export").stdout, "log": daemon.log.read_text()}
    assert_no_leaks(outputs | served_over_http(project, daemon), project)


@pytest.mark.databases
def test_no_planted_value_gets_out_of_a_picture(project):
    require("tesseract")
    project.source("docs", {"redact": OWN}, include=["*"])
    values = [value for value in VALUES if not value.startswith("ghp")]  # OCR misreads a token
    picture = Image.new("L", (1700, 900), "white")
    lines = "\n".join(f"The record names {value} in this line." for value in values)
    ImageDraw.Draw(picture).multiline_text((100, 100), lines, font_size=40, spacing=40)
    for kind in ("png", "jpg", "tiff", "pdf"):
        picture.save(project.root / f"docs/scan.{kind}", dpi=(200, 200))
    assert project.sync()["parsed"] == 4
    assert all(text.count("[REDACTED:") == len(values) for text in project.texts().values())
    assert_no_leaks({"export": project.cli("export").stdout}, project)


def served_over_http(project, daemon):
    headers = {"Authorization": f"Bearer {(project.state / 'token').read_text().strip()}"}
    paths = ["/v1/changes?after=0", "/v1/documents", "/v1/files", "/v1/sources"]
    paths += ["/console", "/console/documents"]
    paths += [f"/console/document?id={quote(name)}" for name in project.documents()]
    answers = {path: daemon.get(path, headers) for path in paths}
    assert {status for status, _ in answers.values()} == {200}
    return {path: text for path, (_, text) in answers.items()}


def assert_no_leaks(outputs, project):
    outputs["state"] = project.state_bytes().decode("latin-1")
    for name, output in outputs.items():
        letters = re.sub(r"[\W_]+", "", unquote(output).lower())
        leaks = [
            letters[max(at - 80, 0) : at + 40]
            for part in VALUES.values()
            if (at := letters.find(part)) >= 0
        ]
        assert not leaks, name


def test_the_junk_that_rule_commands_quote_is_redacted_as_in_its_page(project):
    banner = '<div class="promo"><p>Card</p><p>4111 1111 1111 1111</p><p>2024 offer</p></div>'
    for number, word in enumerate(["tides", "gauges", "quays", "ropes", "buoys", "piers"]):
        prose = f"<h1>On {word}</h1>" + "".join(f"<p>{f'{word}{n} ' * 30}</p>" for n in range(3))
        project.write(f"docs/{number}.html", page(banner + prose))
    project.rules({"junk": {"classes": ["promo"]}})
    rules = ("--rules", project.root / "docs.rules.yaml")
    explained = atlasd("rules", "explain", project.root / "docs/0.html", *rules).stdout
    suggested = atlasd("rules", "suggest", project.root / "docs").stdout
    for output in (explained, suggested):
        assert "Card [REDACTED:card] 2024" in output
