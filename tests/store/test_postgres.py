"""What is particular to PostgreSQL: its limits, its URL, its view and its purge."""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from sqlalchemy import func, select

from atlasd.config import load_config
from atlasd.rules import ConfigError
from atlasd.store import browsing, facts, listing, purge, reports, served, tables
from atlasd.store.database import StoreError, open_reader, open_writer
from tests.faults.checks import Follower, essence, fill
from tests.harness import Project, atlasd, wait_for
from tests.postgres import PASSWORD
from tests.store.cable import Cable

pytestmark = pytest.mark.databases("postgres")
ROOT = Path(__file__).parents[2]
SECRET = "hunter2"


def noise(length, seed):
    """PostgreSQL would fit a long id into an index, if it could compress it."""
    return random.Random(seed).randbytes(length // 2).hex()


def awkward_files(project):
    project.source("docs", {"records": [{"match": "*.jsonl", "body": "body"}]})
    ids = ["a", "B", "a b", "a-b", "ab", "_", "é", "😀", "\uffff"]
    ids += ["x", "x\0", "x\0y", "x\1", "x\1\1"]
    ids += ["x\1\2", "x\2", "\ud800", "NULL", '{"a",\\}', "\0" * 2000 + noise(400, 0)]
    ids += [noise(9000, 1), noise(9000, 1) + "!"]
    records = [{"id": id_, "body": f"Record {n} \0 \\u0000 \udc00"} for n, id_ in enumerate(ids)]
    project.write("docs/r.jsonl", "\n".join(map(json.dumps, records)))
    project.write("docs/one.jsonl", json.dumps({"id": "key\0", "body": "The only record."}))
    deep = "/".join(noise(240, n) for n in range(15))
    for name in ("Zebra", "apple", "caf\udce9", f"{deep}/1", f"{deep}/2"):
        project.write(f"docs/{name}.md", f"An ÉTÉ in C:\\temp, 100% {name[-1]!a}.")
    project.write(f"docs/{deep}/1.md.meta.yaml", 'acl_tags: [hr]\ntitle: "a\\0b"')
    project.write("docs/bad.md", "Text.")
    project.write("docs/bad.md.meta.yaml", '"k\\0": [')
    return len(ids) + 6


def answers(project):
    with project.store() as store, store.reading() as db:
        pages, after = [], ""
        while after is not None:
            found, after = listing.page_of_documents(db, listing.Filter(), after, 3)
            pages.append([json.loads(each)["id"] for each in found])
        searches = [
            list(browsing.search(db, browsing.Filters(), "", words, lambda *_: 1).excerpts)
            for words in (["an", "été"], ["c:\\\\TEMP"], ["temp\\"], ["RECORD"])
        ]
        figures = [vars(each) | {"source": None} for each in reports.figures(db)]
        total = db.scalar(select(func.sum(tables.files.c.size)))
        similar = served.similar_ids(db, "ZEB"), served.similar_ids(db, "_")
    documents = list(essence(project.documents()).items())
    return documents, list(project.files().items()), pages, searches, figures, repr(total), similar


def test_both_databases_give_the_same_answers(project, tmp_path, monkeypatch):
    monkeypatch.setattr(browsing, "SCAN_SECONDS", 60)
    local = Project(tmp_path / "local")
    for each in (project, local):
        count = awkward_files(each)
        each.source("examples", path=str(ROOT / "examples"))
        each.sync()
        assert len([name for name in each.documents() if name.startswith("docs/")]) == count
        assert each.sync()["parsed"] == 0
    assert list(project.documents()) == sorted(project.documents())
    for got, expected in zip(answers(project), answers(local), strict=True):
        assert got == expected


def test_a_reading_is_one_snapshot(project):
    with open_writer(load_config(project.config_file)) as store, store.reading() as db:
        assert facts.get(db, "news") is None
        with store.writing() as other:
            facts.put(other, "news", "yes")
        assert facts.get(db, "news") is None


def test_the_documented_grants_give_the_view_and_nothing_else(project):
    import psycopg

    awkward_files(project)
    project.write("docs/twin1.md", "The same.")
    project.write("docs/twin2.md", "The same.")
    gone = project.write("docs/gone.md", "Soon gone.")
    project.sync()
    gone.unlink()
    project.sync()
    grants, query = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/postgres.md").read_text(), re.S)
    grants = grants.replace("'...'", f"'{PASSWORD}'")
    project.server.sql(grants, project.database)
    with project.server.connect(project.database, "search") as db:
        assert [row[0] for row in db.execute(query)] == [
            name for name, document in project.documents().items() if "hr" in document["acl_tags"]
        ]
        cursor = db.cursor(row_factory=psycopg.rows.dict_row)
        rows = cursor.execute("SELECT * FROM atlasd.served_documents ORDER BY id").fetchall()
        for row, document in zip(rows, project.documents().values(), strict=True):
            expected = json.loads(re.sub(r"(?<!\\)\\u0000", r"\\ufffd", json.dumps(document)))
            escaped = document["id"].replace("\1", "\1\2").replace("\0", "\1\1")
            assert row == expected | {"id": escaped, "text_hash": row["text_hash"]}
        for statement in ("SELECT * FROM atlasd.bodies", "DELETE FROM atlasd.feed"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                db.execute(statement)


def test_a_purge_waits_for_an_old_snapshot_and_leaves_no_text_in_tables_or_statistics(project):
    for number in range(20):
        project.write(f"docs/{number}.md", f"# BADGE-{number}")
    project.sync()
    project.sql("ANALYZE")
    assert b"BADGE-" in project.state_bytes()
    with project.intruder() as reader:
        reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT")
        project.rules({"redact": {"patterns": [{"name": "badge", "pattern": r"BADGE-\d+"}]}})
        project.sync()
        with project.store() as store, store.reading() as db:
            assert purge.due(db) is not None
    project.sync()
    assert b"BADGE-" not in project.state_bytes()


def test_a_long_query_puts_a_purge_off_without_failing_anything(project, monkeypatch):
    with open_writer(load_config(project.config_file)) as store:
        with store.writing() as db:
            purge.owe(db, 0)
        with project.intruder() as reader:
            reader.execute("BEGIN; SELECT FROM served_documents")
            assert not store.rewrite()
            with monkeypatch.context() as patch:
                patch.setattr(store, "keep_going", lambda: pytest.fail("others waited again"))
                assert not store.rewrite()
            monkeypatch.setattr("atlasd.store.postgres.vacuum.PATIENCE", 0)
            with pytest.raises(StoreError, match="an open transaction"):
                store.rewrite()
        wait_for(
            lambda: not project.sql("SELECT 1 FROM pg_locks WHERE relation = 'feed'::regclass")
        )
        assert store.rewrite()


def test_a_purge_that_skips_a_table_does_not_count(project):
    project.sync()
    theirs = "ALTER TABLE atlasd.bodies OWNER TO admin; GRANT SELECT ON atlasd.bodies TO atlasd"
    project.server.sql(theirs, project.database)
    project.server.sql(f"ALTER DATABASE {project.database} OWNER TO admin")
    with (
        open_writer(load_config(project.config_file)) as store,
        pytest.raises(StoreError, match=r"cannot rewrite.*bodies"),
    ):
        store.rewrite()


def test_readers_need_only_the_url(project, tmp_path):
    fill(project, 2)
    project.sync()
    env = os.environ | {"ATLASD_DATABASE_URL": project.config["database_url"]}
    (elsewhere := tmp_path / "elsewhere").mkdir()
    for command, lines in (("export", 2), ("changes", 2), ("files", 2), ("status", 4)):
        assert atlasd(command, env=env, cwd=elsewhere).stdout.count("\n") == lines
    assert list(elsewhere.iterdir()) == []
    (elsewhere / "config.yaml").write_text(f"database_url: {project.config['database_url']}")
    assert atlasd("export", cwd=elsewhere).stdout.count("\n") == 2
    assert "state_dir: is required" in atlasd("sync", cwd=elsewhere).stderr


def test_a_dump_restores_the_store(project, tmp_path):
    awkward_files(project)
    project.sync()
    restored = Project(tmp_path / "restored")
    restored.use(project.server)
    source, target = (each.config["database_url"] for each in (project, restored))
    dump = subprocess.check_output([project.server.programs / "pg_dump", "--schema=atlasd", source])
    load = [project.server.programs / "psql", "--set=ON_ERROR_STOP=1", "--quiet", target]
    subprocess.run(load, input=dump, check=True)
    assert restored.changes() == project.changes()
    restored.close()


def test_a_reader_creates_nothing(project):
    with pytest.raises(StoreError, match="needs setting up"):
        project.store()
    assert project.sql("SELECT to_regnamespace('atlasd')") == [(None,)]


def test_tables_of_other_programs_are_left_alone(project):
    project.sql("CREATE TABLE public.documents (); CREATE TABLE public.alembic_version ()")
    fill(project, 2)
    assert project.sync()["parsed"] == 2


def test_limits_of_the_server_cost_the_writer_nothing(project):
    for setting in ("idle_session_timeout = 300", "idle_in_transaction_session_timeout = 300"):
        project.sql(f"ALTER DATABASE {project.database} SET {setting}")
    project.sql(f"ALTER DATABASE {project.database} SET synchronous_commit = off")
    with open_writer(load_config(project.config_file)) as store, store.writing() as db:
        names = (
            "idle_session_timeout",
            "idle_in_transaction_session_timeout",
            "synchronous_commit",
        )
        assert [db.scalar(select(func.current_setting(n))) for n in names] == ["0", "0", "on"]


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_another_encoding_is_refused_with_the_remedy(project, encoding):
    project.server.drop(project.database)
    project.use(project.server, f"ENCODING {encoding} LOCALE_PROVIDER libc TEMPLATE template0")
    with pytest.raises(StoreError, match=f"{encoding}.*--encoding UTF8"):
        project.sync()


@pytest.mark.parametrize(
    "url",
    [
        "postgres://atlasd:{password}@127.0.0.1:{port}/{name}",
        "postgresql+psycopg://atlasd:{password}@127.0.0.1:{port}/{name}",
        "postgresql://127.0.0.1:{port}/{name}?user=atlasd&password={password}",
        "postgresql://atlasd@127.0.0.1:{port}/{name}?passfile={root}/pgpass",
        "postgresql://atlasd:{password}@127.0.0.1:{port},127.0.0.1:{port}/{name}?sslmode=prefer",
    ],
)
def test_the_usual_forms_of_a_url_work(project, url):
    project.write("pgpass", f"*:*:*:*:{PASSWORD}\n").chmod(0o600)
    url = url.format(
        password=PASSWORD, port=project.server.port, name=project.database, root=project.root
    )
    project.configure(database_url=url)
    with open_writer(config := load_config(project.config_file)) as store:
        assert store.has_writer()
        assert PASSWORD not in store.name + repr(config)


def test_no_mistake_in_a_url_shows_the_password(project):
    place = f"127.0.0.1:{project.server.port}"
    for url in (
        f"postgresql://atlasd:{SECRET}@{place}/db",
        f"postgresql://atlasd:a@{SECRET}@{place}/db",
        f"postgresql://atlasd:1/{SECRET}@{place}/db",
        f"postgresql://atlasd:1?{SECRET}@{place}/db",
        f"postgresql://atlasd:{SECRET}%zz@{place}/db",
        f"postgresql://atlasd:{SECRET}%ff@{place}/db",
        f"postgresql://atlasd:{SECRET}%00@{place}/db",
        f"postgresql://atlasd:{SECRET} x@{place}/db",
        f"postgresql://atlasd:{SECRET}@[{place}/db",
        f"postgresql://127.0.0.1:{SECRET}/db",
        f"postgresql://{place}/db?password={SECRET}",
        f"postgresql://{place}/db?pasword={SECRET}",
        f"postgresql://{place}/db?password=a&{SECRET}",
        f"postgresql://{place}/db&password={SECRET}",
        f"postgresql://{place}/db?sslmode=prefer?password={SECRET}",
        f"postgresql:/atlasd:{SECRET}@{place}/db",
        f"mysql://atlasd:{SECRET}@{place}/db",
        f"host=127.0.0.1 password={SECRET}",
    ):
        project.configure(database_url=url)
        with pytest.raises((ConfigError, StoreError)) as caught:
            open_reader(load_config(project.config_file))
        assert SECRET not in str(caught.value), url
    project.configure(database_url=f"postgresql://{place}/db?password=a&{SECRET}")
    checked = project.cli("check")
    assert (checked.returncode, SECRET in checked.stdout + checked.stderr) == (2, False)


def test_a_wrong_password_is_named_and_shown_nowhere(project):
    project.configure(database_url=project.config["database_url"].replace(PASSWORD, SECRET))
    daemon = project.start(wait=False)
    assert "password authentication failed" in daemon.wait_for_log("waiting for the")["error"]
    headers = {"Authorization": f"Bearer {(project.state / 'token').read_text()}"}
    shown = [daemon.get(p, headers)[1] for p in ("/metrics", "/readyz", "/v1/files", "/console")]
    status = project.cli("status")
    assert "authentication failed" in status.stderr
    assert SECRET not in "".join([*shown, status.stderr, daemon.log.read_text()])


@pytest.mark.databases("sqlite")
def test_only_a_database_url_needs_the_driver(project):
    without = "import sys; sys.modules['psycopg'] = None; from atlasd.cli import main; main()"

    def run(command):
        line = [sys.executable, "-c", without, command, "-c", project.config_file]
        return subprocess.run(line, capture_output=True, text=True, timeout=60)

    assert run("sync").returncode == 0
    project.configure(database_url="postgresql://127.0.0.1/atlasd")
    for command in ("run", "check"):
        assert "its [postgres] extra" in run(command).stderr


def test_round_trips_do_not_grow_with_each_file(project):
    project.sync()
    fill(project, 1000)
    with Cable(project.server.port) as cable:
        project.configure(database_url=project.server.url(project.database, port=cable.port))
        assert project.sync()["parsed"] == 1000
        writing, cable.requests = cable.requests, 0
        assert len(Follower(project).catch_up()) == 1000
    assert writing < 1000
    assert cable.requests < 100
