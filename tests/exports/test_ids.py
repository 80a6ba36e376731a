"""No two documents share an id, whatever their files and records are called."""

import json
import os

import pytest

from atlasd.disk import printable
from atlasd.pipeline import naming
from tests.exports.making import message, slack, ts

RECORDS = {"records": {"body": "text"}}


def records(*ids):
    return "\n".join(json.dumps({"id": id_, "text": f"Record {id_!a}."}) for id_ in ids)


@pytest.mark.databases
def test_a_file_that_is_named_like_a_record_hides_none(project):
    project.rules(RECORDS)
    project.write("docs/t.jsonl", records("1.md", "a/b.md", "u.jsonl#2"))
    project.write("docs/t.jsonl#u.jsonl", records("2"))
    for name in ("t.jsonl#1.md", "t.jsonl#a/b.md", r"t.jsonl\x231.md", "C#/1. C# basics.md"):
        project.write(f"docs/{name}", f"The file {name}")
    project.sync()
    assert {id_: document["path"] for id_, document in project.documents().items()} == {
        "docs/t.jsonl#1.md": "t.jsonl",
        "docs/t.jsonl#a/b.md": "t.jsonl",
        "docs/t.jsonl#u.jsonl#2": "t.jsonl",
        r"docs/t.jsonl\x23u.jsonl#2": "t.jsonl#u.jsonl",
        r"docs/t.jsonl\x231.md": "t.jsonl#1.md",
        r"docs/t.jsonl\x23a/b.md": "t.jsonl#a/b.md",
        r"docs/t.jsonl\x5cx231.md": r"t.jsonl\x5cx231.md",
        "docs/C#/1. C# basics.md": "C#/1. C# basics.md",
    }
    assert project.sync()["parsed"] == 0


@pytest.mark.parametrize(
    "path",
    [
        *("C#.md", "notes #2.md", "v1.2#final.docx", "Learn.C#/1.md", "ASP.NET#intro.md"),
        *("example.com#about.html", "json#1.md", "a.jsonx#1.md", r"a\b.md", r"lib\x64.md"),
    ],
)
def test_an_ordinary_name_is_its_id(path):
    assert naming.file_id("s", printable(path)) == f"s/{path}"


@pytest.mark.parametrize("path", ["dump", "mail.mbox", "T.JSON", "t.ndjson"])
def test_the_parts_of_any_file_are_no_files(path):
    part = naming.document_id("s", path, "1.md")
    assert part == f"s/{path}{'#' if 'json' in path.lower() else '/#'}1.md"
    assert part != naming.document_id("s", f"{path}#1.md", None)


def test_a_name_that_spells_a_byte_is_not_the_name_that_has_it(project):
    project.write(os.fsdecode(b"docs/caf\xe9.md"), "The byte.")
    project.write(r"docs/caf\xe9.md", "Its spelling.")
    project.sync()
    assert project.texts() == {
        r"docs/caf\xe9.md": "The byte.\n",
        r"docs/caf\x5cxe9.md": "Its spelling.\n",
    }
    assert "The byte." in project.cli("show", r"docs/caf\xe9.md").stdout


def test_records_whose_ids_are_halves_of_surrogate_pairs_stay_apart(project):
    project.rules(RECORDS)
    project.write("docs/t.jsonl", records("\ud800", "\ud801"))
    project.sync()
    assert len(project.documents()) == 2


@pytest.mark.parametrize("name", ["a.json#3", os.fsdecode(b"caf\xe9"), r"caf\xe9"])
def test_a_twin_with_an_escaped_id_is_still_the_reference(project, name):
    for source in ("docs", "site"):
        project.source(source, {"dedup": {"group": "all"}})
    project.write(f"docs/{name}.md", "The same words.")
    project.write(f"site/{name}.html", "<p>The same words, and others.</p>")
    project.sync()
    assert project.sql("SELECT count(fidelity) FROM documents") == [(1,)]


@pytest.mark.parametrize("folder", [os.fsdecode(b"caf\xe9"), r"lib\x86"])
def test_an_export_in_a_folder_with_an_escaped_name_finds_its_companions(project, folder):
    day, later = "2024-03-01", "2024-03-02"
    days = {
        f"general/{day}.json": [message(day, 0, "Is it down?", thread_ts=ts(day))],
        f"general/{later}.json": [message(later, 0, "Looking", thread_ts=ts(day))],
    }
    slack(project.root / "docs" / folder, days)
    project.sync()
    assert "Looking" in project.texts()[f"docs/{printable(folder)}/general/{day}.json#{ts(day)}"]
    assert project.sync()["parsed"] == 0


def test_a_url_names_the_file_and_not_its_escapes(project):
    project.rules({"url": "https://example.com/{path}"})
    for name in (os.fsdecode(b"caf\xe9.md"), r"lib\x86.md", "a.json#é.md"):
        project.write(f"docs/{name}", ascii(name))
    project.sync()
    names = {document["url"].rpartition("/")[2] for document in project.documents().values()}
    assert names == {"caf%E9.md", "lib%5Cx86.md", "a.json%23%C3%A9.md"}


def test_accept_takes_a_name_as_the_shell_completes_it(project):
    name = os.fsdecode(b"docs/caf\xe9.md")
    project.write(name, "---\ntitle: a: b\n---\nText.")
    project.sync()
    assert project.cli("accept", name).stdout == "1 accepted\n"


def test_accept_takes_no_file_whose_name_only_begins_alike(project):
    for name in ("docs/C/intro.md", "docs/C#.md"):
        project.write(name, f"---\ntitle: a: b\n---\nText of {name}.")
    project.sync()
    assert project.cli("accept", "docs/C").stdout == "1 accepted\n"
    assert project.files()["docs/C#.md"]["flags"] == ["broken_front_matter"]
