"""Which of several twins is served."""

import random

import pytest

from atlasd.sync.dedup import Candidate, elect
from tests.harness import page
from tests.pdfs import text_pdf

pytestmark = pytest.mark.databases

WORDS = "Install the package and start the service before you add the first source"


@pytest.fixture
def handbook(project):
    project.rules({"dedup": {"group": "handbook", "priority": 20}})
    site = {"dedup": {"group": "handbook", "priority": 10}, "url": "https://example.com/{key}/"}
    project.source("site", site | {"metadata": {"version": {"select": "meta", "attribute": "v"}}})
    project.write("docs/keep.md", "So that the source is never empty.")
    project.write("docs/install.md", f"# Install\n\n{WORDS}.")
    project.write("site/install/index.html", page(f"<h1>Install</h1><p>{WORDS}!</p>", "<meta v=2>"))
    project.sync()
    return project


def test_the_higher_priority_wins_and_takes_what_only_its_twin_has(handbook):
    winner = handbook.documents()["docs/install.md"]
    assert (winner["url"], winner["metadata"]["version"]) == ("https://example.com/install/", "2")
    loser = handbook.files()["site/install/index.html"]
    assert (loser["state"], loser["reason"]) == ("duplicate", "duplicate of docs/install.md")


def test_the_runner_up_takes_over_and_steps_back(handbook):
    cursor = handbook.cursor()
    (handbook.root / "docs/install.md").unlink()
    handbook.sync()
    assert [(entry["op"], entry["id"]) for entry in handbook.changes(cursor)] == [
        ("upsert", "site/install/index.html"),
        ("delete", "docs/install.md"),
    ]
    handbook.write("docs/install.md", "# Install")
    handbook.sync()
    assert list(handbook.documents()) == ["docs/install.md", "docs/keep.md"]


def test_the_winner_loses_what_a_departed_twin_gave_it(handbook):
    (handbook.root / "site/install/index.html").unlink()
    handbook.sync()
    assert handbook.documents()["docs/install.md"]["url"] is None


def test_a_new_priority_needs_no_parse(handbook):
    handbook.rules({"dedup": {"group": "handbook", "priority": 5}})
    assert handbook.sync()["parsed"] == 0
    assert list(handbook.documents()) == ["docs/keep.md", "site/install/index.html"]


def test_leaving_the_group_serves_both(handbook):
    handbook.rules({})
    handbook.sync()
    assert set(handbook.states().values()) == {"indexed"}
    assert handbook.documents()["docs/install.md"]["url"] is None


def test_other_access_tags_hide_nothing(handbook):
    handbook.rules({"dedup": {"group": "handbook"}, "acl": [{"match": "**", "tags": ["staff"]}]})
    handbook.sync()
    assert len(handbook.documents()) == 3


def test_a_markdown_twin_is_the_reference_and_is_followed(handbook):
    assert handbook.files()["site/install/index.html"]["fidelity"] == 1
    handbook.write("docs/install.md", f"# Install\n\n{WORDS}. {WORDS} again.")
    assert handbook.sync()["parsed"] == 1
    assert handbook.files()["site/install/index.html"]["fidelity"] == pytest.approx(28 / 42, 0.001)


def test_a_references_folder_scores_before_redaction(project):
    project.rules({"fidelity": {"references": "truth"}})
    project.write("truth/a.md", "Write to help@acme-corp.io today.")
    project.write("docs/a/index.html", page("<p>Write to help@acme-corp.io today.</p>"))
    project.sync()
    (document,) = project.documents().values()
    assert document["text"] == "Write to [REDACTED:email] today.\n"
    assert document["quality"]["fidelity"] == 1


def test_a_healthy_document_beats_a_stale_one(handbook):
    handbook.write("docs/manual.pdf", text_pdf("The manual."))
    handbook.write("site/manual.html", page("<p>The manual, online.</p>"))
    handbook.sync()
    assert "docs/manual.pdf" in handbook.documents()
    handbook.write("docs/manual.pdf", b"%PDF-1.7 broken")
    handbook.sync()
    assert {"docs/manual.pdf", "site/manual.html"} & {*handbook.documents()} == {"site/manual.html"}


def test_equal_text_is_one_document_within_a_source_only(project):
    project.source("other")
    project.write("docs/a.html", page("<p>The same.</p>"))
    for name in ("docs/b.md", "docs/c.md", "other/b.md"):
        project.write(name, "The same.")
    project.write("docs/d.md", "---\nversion: 2\n---\nThe same.")
    project.sync()
    assert list(project.documents()) == ["docs/b.md", "docs/d.md", "other/b.md"]

    project.write("docs/e.md", "The same.")
    project.sync()
    assert project.files()["docs/e.md"]["reason"] == "duplicate of docs/b.md"
    (project.root / "docs/b.md").unlink()
    project.sync()
    assert project.files()["docs/e.md"]["reason"] == "duplicate of docs/c.md"


def test_texts_that_only_redaction_makes_equal_are_both_served(project):
    project.write("docs/a.md", "Write to sales@acme-corp.io.")
    project.write("docs/b.md", "Write to legal@acme-corp.io.")
    project.sync()
    assert list(project.texts().values()) == ["Write to [REDACTED:email].\n"] * 2


def test_one_key_within_a_source_is_two_documents(handbook):
    handbook.write("docs/install.txt", "Notes of another kind.")
    handbook.sync()
    assert {"docs/install.md", "docs/install.txt"} <= handbook.documents().keys()


@pytest.mark.parametrize("seed", range(50))
def test_elections_lose_nobody_and_ignore_order(seed):
    chance = random.Random(seed)
    candidates = [
        Candidate(
            *(chance.random() < 0.2, chance.randrange(2), chance.randrange(3), str(number)),
            *(chance.choice("xyz"), (chance.choice("gh"),), *chance.choices("abcdef", k=2)),
        )
        for number in range(20)
    ]
    twin_sets = elect(candidates)
    assert sorted(member for twins in twin_sets for member in twins) == sorted(candidates)
    assert all(twins[0] == min(twins) and len({t.scope for t in twins}) == 1 for twins in twin_sets)
    assert len({(twins[0].scope, twins[0].content) for twins in twin_sets}) == len(twin_sets)
    assert elect(chance.sample(candidates, 20)) == twin_sets


def test_a_source_that_left_the_config_hides_no_twin(handbook):
    handbook.configure(sources=[s for s in handbook.config["sources"] if s["name"] != "docs"])
    handbook.sync()
    assert list(handbook.documents()) == ["docs/keep.md", "site/install/index.html"]
    handbook.source("docs")
    handbook.sync()
    assert list(handbook.documents()) == ["docs/install.md", "docs/keep.md"]


@pytest.mark.parametrize("seed", range(3))
def test_changes_to_a_whole_source_may_be_written_in_any_parts(project, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr("atlasd.sync.commit.FILES_AT_A_TIME", seed + 1)
    project.rules({"dedup": {"group": "all", "priority": 2}})
    project.source("site", {"dedup": {"group": "all", "priority": 1}})
    for source in ("docs", "site"):
        for name in chance.sample([f"{folder}/{n}.md" for folder in "ab" for n in range(9)], 14):
            project.write(f"{source}/{name}", f"Text {chance.randrange(16)}.")
    project.sync()
    for change in (
        lambda: project.rules({"dedup": {"group": "all", "priority": 0}}),
        lambda: project.source("site", {"dedup": {"group": "all"}}, exclude=["a/"]),
        lambda: project.rules({}),
    ):
        change()
        project.sync()
        texts, files = project.texts(), project.files()
        assert {e["id"] for e in project.changes() if e["op"] == "upsert"} == texts.keys()
        project.remove_store()
        project.sync()
        assert (texts, files) == (project.texts(), project.files())
