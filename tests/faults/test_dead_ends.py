"""Nothing that a file, a folder or the disk does leaves the engine stuck, spinning or dead."""

import json
import os
import subprocess
import time
from pathlib import Path

import pytest

from atlasd.config import load_config
from atlasd.failure import ParseError, Reason
from atlasd.store import purge
from atlasd.store.database import open_writer
from atlasd.sync.backlog import Backlog
from atlasd.workers.jobs import Outcome
from tests.faults.checks import fill, in_namespace, unprivileged
from tests.harness import ATLASD, wait_for

pytestmark = pytest.mark.databases


def sync_unprivileged(project):
    command = [*unprivileged(), *ATLASD, "sync", "--json", "-c", project.config_file]
    return json.loads(subprocess.run(command, capture_output=True, timeout=60).stdout)


def test_a_link_to_nothing_outside_the_root_is_skipped(project):
    (project.root / "docs/a.md").symlink_to(project.root / "nowhere/a.md")
    assert project.sync()["unsettled"] == 0
    assert project.files()["docs/a.md"]["reason"].startswith("not_a_file")


def test_a_rule_edit_loses_nothing_in_a_folder_that_cannot_be_entered(project):
    project.write("docs/locked/a.md", "Behind a door.")
    project.write("docs/b.md", "In the open.")
    project.sync()
    (project.root / "docs/locked").chmod(0)
    project.rules({"encoding": "latin-1"})
    sync_unprivileged(project)
    assert len(project.documents()) == 2
    (project.root / "docs/locked").chmod(0o755)
    assert project.sync()["parsed"] == 1
    assert set(project.states().values()) == {"indexed"}


def test_a_sidecar_that_cannot_be_read_withdraws_its_file_until_it_can(project):
    project.write("docs/a.md", "Salaries.")
    project.sync()
    sidecar = project.write("docs/a.md.meta.yaml", "acl_tags: [hr]")
    sidecar.chmod(0)
    assert sync_unprivileged(project)["failed"] == 1
    assert not project.documents()
    sidecar.chmod(0o644)
    project.sync()
    assert project.documents()["docs/a.md"]["acl_tags"] == ["hr"]


def test_a_sync_leaves_a_file_that_is_open_although_its_sidecar_changed(project):
    file = project.write("docs/a.md", "The first half")
    project.sync()
    with file.open("a") as writer:
        writer.write(" and")
        writer.flush()
        project.write("docs/a.md.meta.yaml", "title: New")
        assert project.sync()["unsettled"] == 1
        assert project.texts() == {"docs/a.md": "The first half\n"}


@pytest.mark.parametrize("keeps_trying", [True, False])
def test_only_the_daemon_goes_on_retrying_a_recorded_fault(keeps_trying):
    backlog, fault = Backlog(keeps_trying), ParseError(Reason.UNAVAILABLE, "no answer")
    while not backlog.should_record("a.pdf", Outcome(failure=fault)):
        wait_for(lambda: list(backlog.due_retries()))
    assert backlog.has_work == keeps_trying


def test_a_crashing_file_with_a_sidecar_is_not_retried_at_each_start(project, saboteur):
    project.write("docs/a.job", "segfault")
    project.write("docs/a.job.meta.yaml", "acl_tags: [hr]")
    project.cli("sync", env=os.environ | saboteur)
    tries = Path(saboteur["SABOTEUR_LOG"]).read_text()
    project.cli("sync", env=os.environ | saboteur)
    assert tries
    assert Path(saboteur["SABOTEUR_LOG"]).read_text() == tries


def test_half_a_surrogate_pair_in_evidence_or_a_reason_poisons_no_commit(project):
    project.rules({"records": [{"match": "*.jsonl", "body": "body", "acl_tags": "tags"}]})
    untagged = json.dumps({"id": "\ud800", "body": "Without tags."})
    project.write("docs/some.jsonl", '{"id": "1", "body": "Tagged.", "tags": ["a"]}\n' + untagged)
    project.write("docs/none.jsonl", untagged)
    project.sync()
    assert project.states() == {"docs/some.jsonl": "indexed", "docs/none.jsonl": "failed"}


@pytest.mark.databases("sqlite")
def test_a_disk_without_room_for_a_purge_holds_up_no_file(project):
    project.write("docs/large.txt", " ".join(f"w{number}" for number in range(300_000)))
    project.sync()
    with open_writer(load_config(project.config_file)) as store, store.writing() as db:
        purge.owe(db, 0)
    size, small = (project.state / "atlasd.db").stat().st_size, project.root / "small"
    small.mkdir()
    project.configure(state_dir="small")
    mount = f"mount -t tmpfs -o size={size + 2**20} small '{small}'"
    prefix = in_namespace(f"{mount} && cp '{project.state}/atlasd.db' '{small}'")
    daemon = project.start(wait=False, prefix=prefix)
    wait_for(lambda: "free some disk space" in daemon.log.read_text())
    fill(project, 5)
    wait_for(lambda: daemon.metric("atlasd_files", state="indexed") == 6)


def test_a_store_that_is_removed_ends_the_daemon_with_the_cause(project):
    daemon = project.start()
    project.remove_store()
    assert daemon.process.wait(10) == 1
    assert "was removed or replaced" in daemon.log.read_text().splitlines()[-1]


def test_two_files_saved_one_after_the_other_reload_promptly(project):
    daemon = project.start()
    project.rules({"acl": [{"match": "**", "tags": ["staff"]}]})
    time.sleep(0.2)  # one look of the reloader, so that they settle in turn
    project.configure(sweep_interval=50)
    wait_for(lambda: daemon.logs("reloaded"), 10)


def test_what_is_held_at_the_start_is_logged(project):
    project.write("docs/a.md", "A page.")
    project.sync()
    project.configure(sources=[])
    assert project.start().logs("deletions are held")


def test_a_file_that_fails_again_before_its_retry_has_one_retry_only(monkeypatch):
    backlog, fault = Backlog(True), ParseError(Reason.UNREADABLE, "no permission")
    for _ in range(10):  # as when it is saved again and again
        backlog.should_record("a.pdf", Outcome(failure=fault))
    monkeypatch.setattr("time.monotonic", lambda: float("inf"))
    assert list(backlog.due_retries()) == ["a.pdf"]
