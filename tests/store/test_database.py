import stat

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from atlasd.config import load_config
from atlasd.store import facts, purge, tables
from atlasd.store.database import StoreError, migrate, open_writer, store_of


@pytest.mark.databases
def test_the_migrations_build_the_schema_that_a_new_store_gets(project):
    with store_of(load_config(project.config_file), "writer") as store:
        store.lock()
        with store.writing() as db:
            (store.create if project.server else migrate)(db)
    with project.store() as store, store.reading() as db:
        context = MigrationContext.configure(db)
        assert context.get_current_revision() == tables.REVISION
        assert compare_metadata(context, tables.schema) == []
        assert facts.get(db, "store_id")


def test_a_new_store_is_at_the_newest_revision_and_private(project):
    project.sync()
    with project.store() as store, store.reading() as db:
        assert MigrationContext.configure(db).get_current_revision() == tables.REVISION
    for path in (project.state, *project.state.iterdir()):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


@pytest.mark.databases
def test_a_store_from_a_newer_version_is_left_alone(project):
    project.sync()
    project.sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer atlasd"):
        project.sync()


def test_a_corrupt_store_says_how_to_rebuild_it(project):
    project.write("docs/a.md", "Text.")
    project.sync()
    project.write("state/atlasd.db", b"not a database" * 1000)
    result = project.cli("sync")
    assert result.returncode == 1
    assert "is corrupt" in result.stderr
    assert "move atlasd.db* away" in result.stderr
    for file in project.state.glob("atlasd.db*"):
        file.unlink()
    assert project.sync()["parsed"] == 1


@pytest.mark.databases
def test_a_long_write_keeps_showing_that_the_daemon_is_alive(project):
    signs = []
    with open_writer(load_config(project.config_file)) as store:
        store.keep_going = lambda: signs.append(True)
        with store.writing() as db:
            for number in range(5):
                purge.owe(db, number)
            assert len(signs) >= 5
        signs.clear()
        with store.reading() as db:
            purge.due(db)
    assert not signs  # a scrape says nothing of the loop
