"""Documents are deleted only when their files really were."""

import shutil
import subprocess
import time
from pathlib import Path

import pytest

from tests.cluster.running import CHECKOUT
from tests.faults.checks import Follower, assert_whole, fill, unprivileged
from tests.harness import ATLASD, page, stays, wait_for

pytestmark = pytest.mark.databases


def remove(project, numbers):
    for number in numbers:
        (project.root / f"docs/{number}.md").unlink()


@pytest.mark.parametrize("count", [2, 30])
@pytest.mark.parametrize("left", ["nothing", "an empty mount point", "a file"])
def test_a_root_that_is_away_deletes_nothing(project, left, count):
    fill(project, count)
    project.sync()
    docs = project.root / "docs"
    docs.rename(project.root / "away")
    {"an empty mount point": docs.mkdir, "a file": docs.touch}.get(left, lambda: None)()
    for _ in range(2):
        summary = project.sync()
        assert (summary["deleted"], summary["sources_down"]) == (0, ["docs"])
    assert len(project.documents()) == count

    cursor = project.cursor()
    {"an empty mount point": docs.rmdir, "a file": docs.unlink}.get(left, lambda: None)()
    (project.root / "away").rename(docs)
    summary = project.sync()
    assert (summary["parsed"], summary["held_deletions"], summary["sources_down"]) == (0, 0, [])
    assert project.changes(cursor) == []
    assert not any(file["held"] for file in project.files().values())


def test_the_daemon_rides_out_a_root_that_is_replaced(project):
    fill(project, 3)
    daemon, docs = project.start(), project.root / "docs"
    shutil.rmtree(docs)
    wait_for(lambda: daemon.metric("atlasd_source_up") == 0)
    docs.mkdir()
    wait_for(lambda: daemon.metric("atlasd_held_deletions") == 3)
    assert (len(project.documents()), daemon.get("/readyz")[0]) == (3, 200)
    fill(project, 2)
    wait_for(lambda: daemon.metric("atlasd_source_up") == 1)
    assert_whole(project)


@pytest.mark.parametrize("locked", ["docs", "docs/sub"])
@pytest.mark.parametrize("mode", [0o000, 0o444], ids=["no listing", "listing fails midway"])
def test_what_cannot_be_listed_is_not_deleted(project, locked, mode):
    fill(project, 3)
    fill(project, 3, "docs/sub")
    project.sync()
    (project.root / locked).chmod(mode)
    try:
        command = [*unprivileged(), *ATLASD, "sync", "-c", project.config_file]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    finally:
        (project.root / locked).chmod(0o755)
    assert "Permission denied" in result.stderr
    assert list(project.states().values()) == ["indexed"] * 6


def test_an_unreadable_file_is_retried_until_it_can_be_read(project):
    file = project.write("docs/a.md", "Before.")
    project.sync()
    file.write_text("After.")
    file.chmod(0o000)
    project.start(prefix=unprivileged())
    assert project.files()["docs/a.md"]["reason"] == "unreadable: cannot read: Permission denied"
    assert project.texts() == {"docs/a.md": "Before.\n"}
    file.chmod(0o644)
    wait_for(lambda: project.texts() == {"docs/a.md": "After.\n"})


@pytest.mark.parametrize(
    ("total", "lost", "held"), [(19, 10, 10), (20, 10, 0), (10, 9, 0), (1, 1, 0)]
)
def test_losing_over_half_and_at_least_ten_is_held(project, total, lost, held):
    fill(project, total)
    project.sync()
    remove(project, range(lost))
    summary = project.sync()
    assert (summary["held_deletions"], summary["deleted"]) == (held, lost - held)


def test_a_hold_outlasts_restarts_and_new_files_until_it_is_confirmed(project):
    fill(project, 12)
    project.sync()
    remove(project, range(11))
    fill(project, 30, "docs/other")
    assert project.sync()["held_deletions"] == 11
    follower, daemon = Follower(project), project.start()
    stays(lambda: len(follower.catch_up()) == 42, 1)
    assert daemon.metric("atlasd_held_deletions") == 11
    assert len(project.cli("deletions").stdout.splitlines()) == 11

    assert project.cli("deletions", "confirm").stdout == "11 deleted\n"
    wait_for(lambda: daemon.metric("atlasd_held_deletions") == 0)
    assert_whole(project, follower)


def test_a_source_that_left_the_config_is_held(project):
    project.source("other")
    fill(project, 2, "other")
    project.sync()
    sources = project.config["sources"]
    project.configure(sources=sources[:1])
    assert project.sync()["held_deletions"] == 2
    project.configure(sources=sources)
    assert (project.sync()["held_deletions"], len(project.documents())) == (0, 2)

    project.configure(sources=sources[:1])
    project.sync()
    assert project.cli("deletions", "confirm").returncode == 0
    assert project.files() == {}


def test_a_new_exclude_applies_at_once_even_while_the_root_is_away(project):
    fill(project, 20, "docs/drafts")
    fill(project, 1)
    project.sync()
    project.source("docs", exclude=["drafts/"])
    (project.root / "docs").rename(project.root / "away")
    assert project.sync()["deleted"] == 20
    assert list(project.documents()) == ["docs/0.md"]


def test_a_move_applies_without_waiting_for_the_grace(project):
    project.configure(delete_grace=600)
    fill(project, 30, "docs/old")
    project.start()
    (project.root / "docs/old").rename(project.root / "docs/new")
    assert_whole(project)


@pytest.mark.parametrize("count", [4, 60])
@pytest.mark.parametrize("wiped", ["docs", "docs/site"])
def test_a_site_that_is_wiped_and_rebuilt_gives_entries_for_changed_pages_only(
    project, wiped, count
):
    project.configure(delete_grace=2)
    fill(project, count, "docs/site")
    project.start()
    cursor = project.cursor()
    shutil.rmtree(project.root / wiped)
    time.sleep(2.5)
    fill(project, count - 1, "docs/site")
    project.write("docs/site/0.md", "Changed.")
    assert_whole(project)
    assert {(entry["op"], entry["id"]) for entry in project.changes(cursor)} == {
        ("upsert", "docs/site/0.md"),
        ("delete", f"docs/site/{count - 1}.md"),
    }


def test_a_file_that_never_settles_does_not_put_off_deletions(project):
    fill(project, 3)
    project.sync()
    remove(project, [0])
    with project.write("docs/log.txt", "").open("w"):
        assert project.sync()["deleted"] == 1


def test_pages_that_all_become_redirects_stay_served_until_accepted(project):
    stub = '<meta http-equiv="refresh" content="0; url=/login">'
    for number in range(40):
        project.write(f"docs/{number}.html", page(f"<p>Page {number}.</p>"))
    project.sync()
    project.write("docs/0.html", stub)
    project.sync()
    assert project.states()["docs/0.html"] == "skipped"

    for number in range(40):
        project.write(f"docs/{number}.html", stub)
    project.sync()
    assert list(project.states().values()).count("stale") == len(project.documents()) == 39
    assert project.cli("accept", "--source", "docs").returncode == 0
    assert project.documents() == {}


def test_a_running_daemon_reads_what_is_accepted(project):
    project.rules({"quality": {"hold": True}})
    project.write("docs/held.md", " ".join(f"word{number}" for number in range(900)))
    project.write("docs/withheld.md", "For some.")
    sidecar = project.write("docs/withheld.md.meta.yaml", "acl_tags: [hr]")
    project.start()
    project.write("docs/held.md", "Short.")
    sidecar.unlink()
    wait_for(lambda: project.states() == {"docs/held.md": "stale", "docs/withheld.md": "failed"})
    assert project.cli("accept", "docs/held.md", "docs/withheld.md").stdout == "2 accepted\n"
    wait_for(lambda: set(project.texts().values()) == {"Short.\n", "For some.\n"}, 10)


@pytest.mark.databases("sqlite")
def test_a_rebuild_within_a_long_sweep_deletes_nothing(project):
    project.configure(sweep_interval=1, delete_grace=1)
    for number in range(70):
        (project.root / f"docs/empty/{number}").mkdir(parents=True)
    fill(project, 3, "docs/site")
    project.write("slow/sitecustomize.py", Path(__file__).with_name("slow_disk.py").read_text())
    marks = project.root / "marks"
    project.start(env={"PYTHONPATH": f"{project.root}/slow:{CHECKOUT}", "SLOW_DISK": str(marks)})
    cursor = project.cursor()
    marks.touch()
    wait_for(marks.read_text)
    (project.root / "docs/site/0.md").unlink()  # alone, so it goes ahead of the sweep
    time.sleep(0.3)
    fill(project, 100, "docs/site")  # a crowd, so its return does not
    wait_for(lambda: len(project.texts()) == 100)
    assert "docs/site/0.md" not in [entry["id"] for entry in project.changes(cursor)]
