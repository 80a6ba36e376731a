import shutil
import stat

import pytest
from sqlalchemy import select

from atlasd.config import load_config
from atlasd.store import requests, served, tables
from atlasd.store.database import open_reader, open_writer
from atlasd.store.views import Scope
from atlasd.sync.entries import keep_views
from tests.faults.checks import Follower, assert_whole, fill
from tests.harness import Project, page
from tests.pdfs import text_pdf


def every_row(project):
    with project.store() as store, store.reading() as db:
        return {
            name: db.execute(select(table).order_by(*table.primary_key)).all()
            for name, table in tables.schema.tables.items()
        }


def leave_request(project):
    with open_reader(load_config(project.config_file), "rw") as store, store.writing() as db:
        return requests.leave(db, "accept", {"ids": ["nothing"]})


@pytest.fixture
def lived_in(project):
    """A SQLite store with something in every table."""
    fill(project, 5)
    project.rules({"fidelity": {"references": "refs"}})
    project.write("docs/0.md.meta.yaml", "acl_tags: [hr]")
    project.write("docs/caf\udce9.md", "A name that is not UTF-8.")
    project.write("docs/page.html", page("<p>Quite another text than its reference has.</p>"))
    project.write("refs/page.md", "Its reference.")
    project.write("docs/stale.pdf", text_pdf("The last good version."))
    project.sync()
    project.write("docs/stale.pdf", b"%PDF-1.7 broken")
    (project.root / "docs/1.md").unlink()
    project.sync()
    with open_writer(load_config(project.config_file)) as store, store.writing() as db:
        keep_views(db, [Scope.of(None, ["hr"])])
    leave_request(project)
    return project


def test_a_copy_has_every_row_and_goes_on_where_the_original_stopped(lived_in, postgres):
    project, follower = lived_in, Follower(lived_in)
    follower.catch_up()
    before = every_row(project)
    assert all(before.values())
    project.use(postgres)
    assert project.cli("store", "copy").stdout == "7 documents copied\n"
    assert every_row(project) == before
    assert leave_request(project) > before["requests"][-1].number
    project.write("docs/2.md", "Edited.")
    assert project.sync()["parsed"] == 1
    assert [entry["id"] for entry in project.changes(follower.cursor)] == ["docs/2.md"]
    assert project.states()["docs/stale.pdf"] == "stale"

    after = every_row(project)
    again = project.cli("store", "copy")
    assert (again.returncode, "is not empty" in again.stderr) == (1, True)
    assert every_row(project) == after


def test_a_copy_is_refused_beside_a_writer_and_is_all_or_nothing(lived_in, postgres):
    project = lived_in
    assert project.cli("store", "copy").returncode == 2
    old = load_config(project.config_file)
    project.sql("UPDATE requests SET number = 1 << 40")  # the last table but one fails
    project.use(postgres)
    for config in (old, load_config(project.config_file)):
        with open_writer(config):
            assert "already running" in project.cli("store", "copy").stderr
    project.remove_store()
    failed = project.cli("store", "copy")
    assert (failed.returncode, "out of range" in failed.stderr) == (1, True)
    assert project.sql("SELECT to_regnamespace('atlasd')") == [(None,)]


def test_a_backup_of_a_live_store_is_private_and_complete(project, tmp_path):
    fill(project, 5)
    project.start()
    restored = Project(tmp_path / "restored")
    file = restored.state / "atlasd.db"
    assert "cannot write" in project.cli("store", "backup", file).stderr
    restored.state.mkdir()
    assert project.cli("store", "backup", file, umask=0).returncode == 0
    assert [(f.name, stat.S_IMODE(f.stat().st_mode)) for f in restored.state.iterdir()] == [
        ("atlasd.db", 0o600)
    ]
    assert restored.changes() == project.changes()
    assert project.cli("store", "backup", file).returncode == 2
    shutil.copytree(project.root / "docs", restored.root / "docs", dirs_exist_ok=True)
    assert restored.sync()["parsed"] == 0


@pytest.mark.databases
def test_after_a_reset_no_earlier_cursor_is_taken(project):
    fill(project, 2)
    project.sync()
    cursor = project.cursor()
    assert project.cli("store", "reset-cursors").returncode == 0
    with pytest.raises(served.ForeignCursor):
        project.changes(cursor)
    assert_whole(project)
