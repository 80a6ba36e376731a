"""A tightened rule reaches every stored document, and old text leaves the disk."""

from contextlib import ExitStack

import pytest

from atlasd.store import purge
from tests.harness import page, stays, wait_for
from tests.pdfs import scanned_pdf, text_pdf
from tests.support import require

pytestmark = pytest.mark.databases

TIGHT = {
    "redact": {"patterns": [{"name": "badge", "pattern": r"BADGE-\d+"}]},
    "acl": [{"match": "**", "tags": ["hr"]}],
}
FILLER = "Some words that spread the text over several pages of the store. " * 400


def test_it_reaches_stale_offline_duplicate_and_superseded_text(project):
    project.source("share")
    project.write("docs/edited.md", f"{FILLER} BADGE-1")
    project.write("docs/stale.pdf", text_pdf("Badge BADGE-2."))
    project.write("docs/copy1.md", "BADGE-3")
    project.write("docs/copy2.md", "BADGE-3")
    project.write("docs/deleted.md", f"{FILLER} BADGE-4")
    project.write("share/a.html", page("<h1>BADGE-5</h1><p>Text.</p>"))
    daemon = project.start()
    project.write("docs/edited.md", "Edited.")
    project.write("docs/stale.pdf", b"%PDF-1.7 broken")
    (project.root / "docs/deleted.md").unlink()
    (project.root / "share").rename(project.root / "away")
    wait_for(lambda: daemon.metric("atlasd_source_up", source="share") == 0)
    wait_for(lambda: project.states()["docs/stale.pdf"] == "stale" and len(project.files()) == 5)
    assert b"BADGE-" in project.state_bytes()

    cursor = project.cursor()
    for source in ("docs", "share"):
        project.rules(TIGHT, source)
    wait_for(lambda: b"BADGE-" not in project.state_bytes())
    documents = project.documents()
    assert {entry["id"] for entry in project.changes(cursor)} == documents.keys()
    assert all(document["acl_tags"] == ["hr"] for document in documents.values())
    assert "[REDACTED:badge]" in documents["docs/stale.pdf"]["text"]
    assert documents["share/a.html"]["title"] == "[REDACTED:badge]"
    assert project.states()["docs/stale.pdf"] == "stale"


def test_a_loosened_rule_uncovers_text_once_the_source_is_back(project):
    project.rules(TIGHT)
    project.write("docs/a.md", "BADGE-1")
    project.sync()
    project.rules({})
    (project.root / "docs").rename(project.root / "away")
    project.sync()
    assert project.texts() == {"docs/a.md": "[REDACTED:badge]\n"}
    (project.root / "away").rename(project.root / "docs")
    project.sync()
    assert project.texts() == {"docs/a.md": "BADGE-1\n"}


def test_an_open_reader_only_delays_the_purge(project):
    project.write("docs/a.md", f"{FILLER} BADGE-1")
    daemon = project.start()
    with project.intruder() as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM feed").fetchall()
        project.rules(TIGHT)
        wait_for(lambda: "BADGE-" not in project.texts()["docs/a.md"])
        stays(lambda: "BADGE-" not in str(project.changes()), 1.5)
        wait_for(lambda: daemon.metric("atlasd_purge_overdue_seconds") > 0)
    wait_for(lambda: b"BADGE-" not in project.state_bytes())
    wait_for(lambda: daemon.metric("atlasd_purge_overdue_seconds") == 0)


def test_a_deleted_files_text_is_owed_a_purge_and_gets_it(project):
    project.write("docs/keep.md", "Keep.")
    file = project.write("docs/a.md", f"{FILLER} BADGE-1")
    daemon = project.start()
    file.unlink()
    wait_for(lambda: len(project.files()) == 1)
    daemon.kill()
    with project.store() as store, store.reading() as db:
        assert purge.due(db) is not None
    project.sync()
    assert b"BADGE-" not in project.state_bytes()


def test_a_rule_edit_pays_for_ocr_again_only_to_uncover_text(project):
    require("tesseract")
    project.write("docs/scan.pdf", scanned_pdf("The visitor showed BADGE-4471 at the gate.\n" * 3))
    project.sync()
    project.rules(TIGHT | {"junk": {"ids": ["ad"]}, "url": "https://example.com/{path}"})
    assert project.sync()["parsed"] == 0
    (document,) = project.documents().values()
    assert "[REDACTED:badge]" in document["text"]
    assert (document["acl_tags"], document["url"]) == (["hr"], "https://example.com/scan.pdf")
    project.rules({})
    assert project.sync()["parsed"] == 1
    assert "BADGE-4471" in project.texts()["docs/scan.pdf"]


def test_a_sidecar_applies_while_its_file_cannot_be_read_again(project):
    names = ("same", "narrowed", "lost")
    for name in names:
        project.write(f"docs/{name}.md", f"The first {name}.")
        project.write(f"docs/{name}.md.meta.yaml", "acl_tags: [hr, staff]")
    project.start()

    def tags():
        return {document["key"]: document["acl_tags"] for document in project.documents().values()}

    with ExitStack() as stack:  # a file that is open for writing is not read
        files = [stack.enter_context((project.root / f"docs/{n}.md").open("a")) for n in names]
        for file in files[1:]:
            print("For the board.", file=file, flush=True)
        for name, new in zip(names, ("[board]", "[board, hr]", "[board]"), strict=True):
            project.write(f"docs/{name}.md.meta.yaml", f"acl_tags: {new}")
        wait_for(lambda: tags() == {"same": ["board"], "narrowed": ["hr"]}, 20)
        assert "For the board" not in str(project.texts())
    wait_for(lambda: tags() == {"same": ["board"], "narrowed": ["board", "hr"], "lost": ["board"]})
