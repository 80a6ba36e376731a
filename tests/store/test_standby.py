"""One writer on PostgreSQL, whatever happens to the daemons, the network or the server."""

import json
import os
import shutil
import signal
import socket
import subprocess
import threading

import pytest

from atlasd.config import load_config
from atlasd.store import facts
from atlasd.store.database import StoreAway, open_writer
from tests.api.asking import Caller
from tests.exports.making import message, slack
from tests.faults.checks import Follower, assert_whole, essence, fill
from tests.harness import ATLASD, Project, page, stays, wait_for
from tests.store.cable import Cable

pytestmark = pytest.mark.databases("postgres")
TAKEOVER = 10  # seconds


def standby_of(project, **options):
    standby = project.start(wait=False, **options)
    standby.wait_for_log("standby")
    return standby


def through(cable, project):
    url = project.server.url(project.database, port=cable.port)
    return {"ATLASD_DATABASE_URL": f"{url}?sslmode=disable"}


def test_a_standby_says_what_it_is_serves_readers_and_stops(project):
    fill(project, 2)
    first = project.start()
    address = f"\0atlasd-standby-{os.getpid()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address)
        systemd.settimeout(30)
        env = {"NOTIFY_SOCKET": "@" + address[1:], "WATCHDOG_USEC": "1000000"}
        standby = standby_of(project, env=env)
        for expected in ("READY=1", "STATUS=Standby", "WATCHDOG=1"):
            while not systemd.recv(4096).decode().startswith(expected):
                pass
    assert f"process {first.process.pid} " in standby.logs("standby")[0]["cause"]
    assert (standby.get("/healthz")[0], standby.get("/readyz")[0]) == (200, 503)
    assert [each.metric("atlasd_standby") for each in (first, standby)] == [0, 1]
    assert [each.metric("atlasd_files") for each in (first, standby)] == [2, None]
    assert standby.metric("atlasd_store_writable") == 1
    caller = Caller(project)
    cursor = caller.cursor()
    threading.Timer(0.3, project.write, ["docs/new.md", "New."]).start()
    assert caller.get("changes", after=cursor, wait=20)["changes"][0]["id"] == "docs/new.md"
    assert standby.get("/console", {"Authorization": f"Bearer {caller.secret}"})[0] == 200
    refused = project.cli("sync")
    assert (refused.returncode, "already running" in refused.stderr) == (1, True)
    stays(lambda: not standby.logs("took over"), 6)  # longer than a silence may be
    assert standby.stop() == 0


def test_a_standby_takes_over_from_a_dead_writer_with_the_rules_of_the_moment(project):
    fill(project, 3)
    first, follower = project.start(), Follower(project)
    standby = standby_of(project)
    project.rules({"acl": [{"match": "**", "tags": ["staff"]}]})
    standby.wait_for_log("reloaded")
    first.kill()
    project.write("docs/0.md", "Edited.")
    wait_for(lambda: standby.get("/readyz")[0] == 200, TAKEOVER)
    assert_whole(project, follower)
    assert standby.metric("atlasd_standby") == 0
    assert standby.url in project.cli("console").stdout


def test_a_frozen_writer_is_replaced_and_comes_back_as_the_standby(project):
    fill(project, 3)
    first, follower = project.start(), Follower(project)
    standby = standby_of(project)
    first.process.send_signal(signal.SIGSTOP)
    project.write("docs/0.md", "Edited.")
    wait_for(lambda: standby.logs("took over"), TAKEOVER)
    assert_whole(project, follower)
    first.process.send_signal(signal.SIGCONT)
    first.wait_for_log("standby")
    assert first.get("/readyz")[0] == 503
    standby.stop()
    project.write("docs/1.md", "Edited too.")
    first.wait_for_log("took over")
    assert_whole(project, follower)


def test_a_writer_that_is_cut_off_knows_it_and_is_replaced(project):
    fill(project, 3)
    with Cable(project.server.port) as cable:
        first = project.start(env=through(cable, project))
        standby = standby_of(project)
        cable.cut()
        project.write("docs/0.md", "Edited.")
        wait_for(lambda: standby.logs("took over"), TAKEOVER)
        first.wait_for_log("no longer the writer")
        assert (first.get("/healthz")[0], first.get("/readyz")[0]) == (200, 503)
        assert first.metric("atlasd_store_writable") == 0
        cable.mend()
        first.wait_for_log("standby")
        assert_whole(project)


def test_an_open_transaction_of_a_replaced_writer_never_commits(project):
    config = load_config(project.config_file)
    with Cable(project.server.port) as cable:
        far = config.model_copy(update={"database_url": through(cable, project).popitem()[1]})
        with open_writer(far) as old:
            with pytest.raises(StoreAway), old.writing() as db:
                facts.put(db, "writer", "old")
                cable.cut()
                with project.store() as store:
                    wait_for(lambda: not store.has_writer())
                project.sync()
                cable.mend()
            with pytest.raises(StoreAway), old.writing() as db:
                facts.put(db, "writer", "old")
    assert project.sql("SELECT value FROM facts WHERE name = 'writer'") == []


def test_a_commit_whose_answer_is_lost_is_not_made_twice(project):
    fill(project, 3)
    with Cable(project.server.port) as cable:
        daemon, cursor = project.start(env=through(cable, project)), project.cursor()
        cable.lose_next_commits_answer = True
        project.write("docs/0.md", "Edited.")
        daemon.wait_for_log("took over")
        project.write("docs/1.md", "Edited too.")
        assert_whole(project)
        assert [entry["seq"] - cursor for entry in project.changes(cursor)] == [2, 4]


def test_a_takeover_on_another_host_changes_nothing(project, tmp_path):
    fill(project, 20)
    project.write("docs/0.md.meta.yaml", "acl_tags: [hr]")
    project.write("docs/page.html", page("<p>Page 1 of docs.</p><p>And more.</p>"))
    project.write("refs/page.md", "Page 1 of docs.")
    project.rules({"fidelity": {"references": "refs"}})
    project.source("chat")
    slack(project.root / "chat", {"general/2024-03-01.json": [message("2024-03-01", 0, "Hi")]})
    project.configure(tokens=[{"name": "hr", "acl_tags": ["hr"]}])
    first = project.start()

    def state(host):
        return host.cursor(), essence(host.documents()), host.files(), Caller(host, "hr").cursor()

    before = state(project)

    # Other inodes, times and paths, and a state_dir of its own.
    ignored = shutil.ignore_patterns("state", "*.log")
    other = Project(tmp_path / "other")
    shutil.copytree(project.root, other.root, True, ignored, shutil.copy, dirs_exist_ok=True)
    try:
        standby = standby_of(other)
        assert standby.wait_for_log("tokens differ")["tokens"] == ["token", "tokens/hr"]
        shutil.copytree(project.state, other.state, dirs_exist_ok=True)
        standby.process.send_signal(signal.SIGHUP)
        standby.wait_for_log("reloaded")
        first.kill()
        assert standby.wait_for_log("pass finished")["deleted"] == 0
        assert state(other) == before
        assert standby.metric("atlasd_held_deletions") == 0
        assert standby.metric("atlasd_parses_total", format="markdown") == 0
    finally:
        other.close()


def test_the_database_is_killed_twice_in_a_backfill_and_nothing_is_lost(project):
    project.configure(workers=1)
    project.sync()
    command = [*ATLASD, "changes", "--follow", "-c", project.config_file]
    output = project.root / "followed"
    daemon, follower = project.start(), Follower(project)
    with output.open("w") as file, subprocess.Popen(command, stdout=file) as following:
        try:
            project.write("docs/first.md", "First.")
            wait_for(output.read_text)
            for wave in (1, 2):
                for number in range(600):
                    text = page(f"<p>Paragraph of page {number} in wave {wave}.</p>" * 100)
                    project.write(f"staged/{number}.html", text)
                (project.root / "staged").rename(project.root / f"docs/{wave}")
                count = "SELECT count(*), (SELECT pending FROM sources) FROM feed"
                floor = 600 * (wave - 1) + 1
                wait_for(lambda: (n := project.sql(count)[0])[0] > floor and n[1])  # noqa: B023
                project.server.kill()
                daemon.wait_for_log("no longer the writer", wave)
                assert (daemon.get("/healthz")[0], daemon.get("/readyz")[0]) == (200, 503)
                assert daemon.metric("atlasd_store_writable") == 0
                project.server.start()
                wait_for(lambda: len(follower.catch_up()) == floor + 600)  # noqa: B023
            assert_whole(project, follower)
            wait_for(lambda: output.read_text().count("\n") >= 1201)
        finally:
            following.terminate()
    followed = [json.loads(line)["seq"] for line in output.read_text().splitlines()]
    assert followed == [entry["seq"] for entry in project.changes()]


def test_a_silent_server_holds_up_neither_a_stop_nor_a_sync(project):
    with Cable(project.server.port) as cable:
        env = through(cable, project)
        daemon = project.start(env=env)
        cable.cut()
        assert "timeout expired" in project.cli("sync", env=os.environ | env).stderr
        daemon.process.terminate()
        assert daemon.process.wait(TAKEOVER) == 0


def test_a_silent_writer_of_another_role_is_named_and_waited_for(project):
    project.sync()
    with project.server.connect(project.database) as admin:
        admin.execute(f"SELECT pg_advisory_lock({int.from_bytes(b'atls')}, 0)")
        daemon = project.start(wait=False)
        assert "the same role" in daemon.wait_for_log("waiting for the store")["error"]
    daemon.wait_for_log("took over")


def test_a_database_that_is_down_at_the_start_is_waited_for(project):
    fill(project, 3)
    project.server.stop()
    daemon = project.start(wait=False)
    assert "Connection refused" in daemon.wait_for_log("waiting for the store")["error"]
    assert (daemon.get("/healthz")[0], daemon.get("/readyz")[0]) == (200, 503)
    assert Caller(project).ask("changes")[0] == 503
    project.server.start()
    daemon.wait_for_log("pass finished")
    assert len(Caller(project).ids()) == 3
