"""A store that cannot be written loses nothing, and says so."""

import resource
import subprocess

import pytest

from tests.faults.checks import Follower, assert_whole, fill, in_namespace, unprivileged
from tests.harness import ATLASD, stays, wait_for


@pytest.mark.databases
def test_a_locked_store_is_waited_for(project):
    fill(project, 3)
    daemon, follower = project.start(), Follower(project)
    with project.intruder() as intruder:
        intruder.execute("BEGIN; LOCK files IN SHARE MODE" if project.server else "BEGIN IMMEDIATE")
        project.write("docs/0.md", "Edited.")
        (project.root / "docs/1.md").unlink()
        project.rules({"acl": [{"match": "**", "tags": ["staff"]}]})
        assert "holds a lock" in daemon.wait_for_log("cannot be written")["error"]
        wait_for(lambda: daemon.metric("atlasd_store_writable") == 0)
        assert (daemon.get("/healthz")[0], daemon.get("/readyz")[0]) == (200, 503)
    assert_whole(project, follower)
    wait_for(lambda: daemon.get("/readyz")[0] == 200)


def test_writes_that_fail_are_made_up_for(project):
    fill(project, 3)
    daemon, follower = project.start(), Follower(project)
    unlimited = resource.RLIM_INFINITY
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (20_000, unlimited))
    fill(project, 300)
    daemon.wait_for_log("cannot be written")
    stays(lambda: len(follower.catch_up()) == 3, 1)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    assert_whole(project, follower)


def test_a_full_disk_is_named(project):
    project.write("docs/a.md", "word " * 200_000)
    project.state.mkdir()
    small_disk = in_namespace(f"mount -t tmpfs -o size=1m small '{project.state}'")
    command = [*small_disk, *ATLASD, "sync", "-c", project.config_file]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 1
    assert "free some disk space" in result.stderr.splitlines()[-1]


def test_a_read_only_store_is_named_and_left_whole(project):
    fill(project, 3)
    project.sync()
    fill(project, 4)
    (project.state / "atlasd.db").chmod(0o400)
    command = [*unprivileged(), *ATLASD, "sync", "-c", project.config_file]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 1
    assert "check its permissions" in result.stderr
    for file in project.state.iterdir():
        file.chmod(0o600)
    project.sync()
    assert_whole(project)
