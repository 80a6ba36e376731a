import json
from pathlib import Path

import pytest

from atlasd.authoring.schema import MODELS, schema_text
from tests.authoring.sites import atlasd, write_site

BANNER = '<div class="strip">Questions go to ann.lee@pumpworks.org at any hour.</div>'


@pytest.fixture
def folder(tmp_path):
    write_site(tmp_path, top=BANNER, pages=3)
    (tmp_path / "good.yaml").write_text("main: .manual-text\njunk: {classes: strip}\n")
    (tmp_path / "bad.yaml").write_text("junk: {tags: p}\n")
    return tmp_path


def configure(folder, rules, more=""):
    (folder / "site.yaml").write_text(rules)
    source = "{name: site, path: html, rules: site.yaml}"
    (folder / "config.yaml").write_text(f"state_dir: state\nsources: [{source}, {more}]")


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_list_names_the_bundled_files():
    assert "default" in [entry["name"] for entry in records(atlasd("rules", "list", "--json"))]


def test_suggested_rules_pass_diff(folder):
    (folder / "new.yaml").write_text(atlasd("rules", "suggest", "html", cwd=folder).stdout)
    result = atlasd("rules", "diff", "new.yaml", "html", "--references", "md", "--json", cwd=folder)
    assert result.exit_code == 0
    for page in records(result):
        assert page["before"]["fidelity"] < page["after"]["fidelity"] == 1
        assert page["lost"] == ["Questions go to [REDACTED:email] at any hour."]
        assert page["gained"] == []


@pytest.mark.parametrize("references", [["--references", "md"], []])
def test_diff_fails_when_a_page_gets_worse(folder, references):
    result = atlasd("rules", "diff", "bad.yaml", "html", *references, cwd=folder)
    assert result.exit_code == 1
    assert "3 files: 3 changed, 3 worse" in result.stdout


@pytest.mark.parametrize(
    ("present", "worse"),
    [
        ("acl: {match: '**', tags: staff}", "loses its access tags"),
        ("redact: {patterns: {name: model, pattern: 'model \\d'}}", "no longer redacts model"),
    ],
)
def test_diff_fails_when_new_rules_forget_a_protection(folder, present, worse):
    (folder / "present.yaml").write_text(present)

    def diff_of_suggested(*start):
        suggested = atlasd("rules", "suggest", "html", *start, cwd=folder).stdout
        (folder / "new.yaml").write_text(suggested)
        return atlasd("rules", "diff", "new.yaml", "html", "--rules", "present.yaml", cwd=folder)

    afresh = diff_of_suggested()
    assert (afresh.exit_code, afresh.stdout.count(f"WORSE: {worse}")) == (1, 3)
    assert diff_of_suggested("--rules", "present.yaml").exit_code == 0
    assert "do not save this over it" in (folder / "new.yaml").read_text()


def test_diff_shows_nothing_that_the_present_rules_hide(folder):
    (folder / "open.yaml").write_text("redact: {disable: email}\njunk: {classes: strip}")
    result = atlasd("rules", "diff", "good.yaml", "html", "--rules", "open.yaml", cwd=folder)
    other_way = atlasd("rules", "diff", "default", "html", "--rules", "open.yaml", cwd=folder)
    assert "+ Questions go to [REDACTED:email]" in other_way.stdout
    assert "ann.lee" not in result.stdout + other_way.stdout


def test_explain_names_the_rule_its_file_and_the_redacted_text(folder):
    result = atlasd("rules", "explain", "html/p1.html", "--rules", "good.yaml", cwd=folder)
    assert f".manual-text (from {folder / 'good.yaml'})" in result.stdout
    assert f"removed 1 by junk.classes: strip (from {folder / 'good.yaml'})" in result.stdout
    assert "<div.strip> Questions go to [REDACTED:email] at any hour." in result.stdout


def test_cases_say_what_they_missed(folder):
    (folder / "cases.yaml").write_text(
        "extends: good.yaml\nmetadata: {line: {default: P}}\ntests:\n"
        "- {page: html/p1.html, contains: ['## Care', model 1], lacks: hour, metadata: {line: P}}\n"
        "- {page: html/p2.html, contains: hour, lacks: Care, metadata: {line: Q}}\n"
        "- {page: html/gone.html, lacks: x}\n"
    )
    result = atlasd("rules", "test", folder / "cases.yaml", "--json")
    assert result.exit_code == 1
    assert [case["failures"] for case in records(result)] == [
        [],
        ["does not contain 'hour'", "contains 'Care'", "line is 'P', not 'Q'"],
        ["unreadable: no such file"],
    ]


def test_fidelity_sets_naive_beside_ours(folder):
    arguments = ("fidelity", "html", "--references", "md")
    pages = records(atlasd(*arguments, "--rules", "good.yaml", "--json", cwd=folder))
    assert [(page["naive"] < 0.9, page["fidelity"]) for page in pages] == [(True, 1)] * 3
    result = atlasd(*arguments, "--diff", cwd=folder)
    assert result.exit_code == 1
    assert "pump model 0 {+questions go to [REDACTED:email] at any hour+}" in result.stdout


def test_fidelity_finds_the_twins_of_a_group(folder):
    (folder / "twins.yaml").write_text("dedup: {group: g}")
    configure(folder, "extends: [good.yaml, twins.yaml]", "{name: md, path: md, rules: twins.yaml}")
    result = atlasd("fidelity", "--json", cwd=folder)
    assert [(page["source"], page["fidelity"]) for page in records(result)] == [("site", 1)] * 3
    assert not (folder / "state").exists()


def test_pinned_pages_are_redacted_and_score_one(folder):
    configure(folder, "fidelity: {references: pinned}")
    assert atlasd("fidelity", "pin", "--count", "2", cwd=folder).exit_code == 0
    pinned = [file.read_text() for file in (folder / "pinned").iterdir()]
    assert [("ann.lee" in text, "REDACTED:email" in text) for text in pinned] == [(False, True)] * 2
    assert [page["fidelity"] for page in records(atlasd("fidelity", "--json", cwd=folder))] == [
        1,
        1,
    ]
    again = atlasd("fidelity", "pin", "html/p0.html", cwd=folder)
    assert (again.exit_code, "--replace" in again.stderr) == (1, True)


def test_nothing_is_pinned_where_it_would_be_published(folder):
    configure(folder, "fidelity: {references: html/pinned}")
    assert atlasd("fidelity", "pin", cwd=folder).exit_code == 2
    assert not (folder / "html/pinned").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        "rules suggest nowhere",
        "rules explain md/p0.md",
        "rules diff missing.yaml html",
        "rules test good.yaml",
        "fidelity html",
    ],
)
def test_bad_usage_exits_2_with_a_message(folder, arguments):
    result = atlasd(*arguments.split(), cwd=folder)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr


@pytest.mark.parametrize("name", MODELS)
def test_the_committed_schemas_are_current(name):
    committed = Path(__file__).parents[2] / "schemas" / f"{name}.schema.json"
    assert committed.read_text("utf-8") == schema_text(name), (
        "run: atlasd rules schema --out schemas"
    )


def test_the_schema_allows_what_the_loader_allows():
    main = json.loads(schema_text("rules"))["properties"]["main"]
    many, one, nothing = main["anyOf"]
    assert (many["items"], nothing) == (one, {"type": "null"})
    assert {"string", "number"} <= {*one["type"]}
