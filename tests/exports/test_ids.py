"""No two documents share an id, whatever their files and records are called."""

import json
import os

import pytest

from atlasd.pipeline import naming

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


def test_the_parts_of_a_file_without_an_extension_are_no_files_either():
    assert naming.document_id("s", "dump", "1.md") == "s/dump/#1.md"
    assert naming.document_id("s", "dump#1.md", None) == "s/dump#1.md"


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


@pytest.mark.parametrize("name", ["v1.2#3", os.fsdecode(b"caf\xe9"), r"caf\xe9"])
def test_a_twin_with_an_escaped_id_is_still_the_reference(project, name):
    for source in ("docs", "site"):
        project.source(source, {"dedup": {"group": "all"}})
    project.write(f"docs/{name}.md", "The same words.")
    project.write(f"site/{name}.html", "<p>The same words, and others.</p>")
    project.sync()
    assert project.sql("SELECT count(fidelity) FROM documents") == [(1,)]
