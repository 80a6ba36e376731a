"""What events miss, and what is not a plain file."""

import os
import signal
import threading
import time
from pathlib import Path

import pytest

from tests.faults.checks import assert_whole, fill, in_namespace
from tests.harness import stays, wait_for

pytestmark = pytest.mark.databases


def test_an_event_overflow_loses_nothing(project):
    fill(project, 3)
    daemon = project.start()
    daemon.process.send_signal(signal.SIGSTOP)
    noise = [project.write(f"docs/.noise{number}", "") for number in range(2)]
    for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 100):
        os.utime(noise[number % 2])
    project.write("docs/0.md", "Edited unheard.")
    project.write("docs/new/a.md", "Created unheard.")
    (project.root / "docs/1.md").unlink()
    daemon.process.send_signal(signal.SIGCONT)
    assert_whole(project)


def test_with_no_watches_left_the_sweep_finds_everything(project):
    project.configure(sweep_interval=0.5)
    fill(project, 2, "docs/a/b")
    daemon = project.start(prefix=in_namespace("echo 1 > /proc/sys/user/max_inotify_watches"))
    daemon.wait_for_log("no file events")
    project.write("docs/a/b/0.md", "Edited.")
    (project.root / "docs/a/b/1.md").unlink()
    assert_whole(project)


def test_a_write_that_gives_no_event_is_found_by_the_sweep(project):
    project.configure(sweep_interval=0.5)
    elsewhere = project.write("elsewhere.md", "Before.")
    os.link(elsewhere, project.root / "docs/a.md")
    project.start()
    elsewhere.write_text("After.")
    wait_for(lambda: project.texts() == {"docs/a.md": "After.\n"})


def relink(link, target):
    link.with_name(".next").symlink_to(target)
    link.with_name(".next").replace(link)


def test_a_root_that_is_a_swapped_link_is_followed(project):
    project.write("release-1/a.md", "First.")
    project.write("release-2/a.md", "Second.")
    relink(project.root / "current", "release-1")
    project.source("docs", path="current")
    project.start()
    relink(project.root / "current", "release-2")
    wait_for(lambda: project.texts() == {"docs/a.md": "Second.\n"})
    project.write("release-2/a.md", "Third.")
    wait_for(lambda: project.texts() == {"docs/a.md": "Third.\n"})


def test_a_configmap_swap_of_rules_and_documents_is_seen(project):
    for version in "12":
        project.write(f"map/..{version}/rules.yaml", f"acl: [{{match: '**', tags: [v{version}]}}]")
        project.write(f"map/..{version}/a.md", f"Version {version}.")
    relink(project.root / "map/..data", "..1")
    for name in ("rules.yaml", "a.md"):
        relink(project.root / "map" / name, f"..data/{name}")
    project.configure(sources=[{"name": "docs", "path": "map", "rules": "map/rules.yaml"}])
    project.start()
    relink(project.root / "map/..data", "..2")
    wait_for(lambda: project.texts() == {"docs/a.md": "Version 2.\n"})
    wait_for(lambda: project.documents()["docs/a.md"]["acl_tags"] == ["v2"])


def test_a_file_that_changes_while_it_is_read_is_never_served_torn(project):
    project.configure(settle=0)
    file = project.write("docs/a.txt", "a" * 300_000)
    project.start()
    done = threading.Event()

    def overwrite():
        while not done.is_set():
            for letter in b"bc":
                with file.open("r+b", buffering=0) as out:
                    for _ in range(100):
                        out.write(bytes([letter]) * 3000)
                time.sleep(0.02)

    writer = threading.Thread(target=overwrite)
    writer.start()
    try:
        stays(lambda: len(set(project.texts()["docs/a.txt"].strip())) == 1, 3)
    finally:
        done.set()
        writer.join()
    wait_for(lambda: set(project.texts()["docs/a.txt"].strip()) == {"c"})


def test_fifos_loops_and_odd_names_do_no_harm(project):
    docs = project.root / "docs"
    os.mkfifo(docs / "pipe.md")
    (docs / "self.md").symlink_to("self.md")
    (docs / "dangling.md").symlink_to("nowhere")
    project.write("docs/sub/a.md", "Once.")
    (docs / "sub/up").symlink_to("..")
    project.write("docs/" + os.fsdecode(b"caf\xe9.md"), "Latin-1.")
    project.write("docs/" + os.fsdecode(b"caf\xe9.md.meta.yaml"), "acl_tags: [hr]")
    project.write("docs/" + "n" * 252 + ".md", "The longest name.")
    assert project.sync()["failed"] == 0
    assert project.states() == {
        "docs/caf\\xe9.md": "indexed",
        f"docs/{'n' * 252}.md": "indexed",
        "docs/pipe.md": "skipped",
        "docs/sub/a.md": "indexed",
    }
    assert project.documents()["docs/caf\\xe9.md"]["acl_tags"] == ["hr"]
    assert project.sync()["parsed"] == 0


def test_a_link_that_leaves_the_root_is_followed_only_on_request(project):
    project.write("docs/a.md", "Inside.")
    project.sync()
    project.write("docs-private/a.md", "Outside.")
    project.write("docs/keep.md", "Keep.")
    relink(project.root / "docs/a.md", "../docs-private/a.md")
    relink(project.root / "docs/folder", "../docs-private")
    project.sync()
    assert project.texts() == {"docs/keep.md": "Keep.\n"}
    assert "leaves the source's root" in project.files()["docs/a.md"]["reason"]

    project.source("docs", follow_symlinks=True)
    project.sync()
    assert project.texts()["docs/a.md"] == "Outside.\n"
    assert "docs/folder/a.md" in project.files()

    project.source("docs")
    project.sync()
    assert project.texts() == {"docs/keep.md": "Keep.\n"}


@pytest.mark.skipif(not os.access("/dev/fuse", os.R_OK | os.W_OK), reason="needs /dev/fuse")
def test_a_hung_mount_holds_up_no_other_source(project):
    project.source("share")
    fill(project, 2, "share")
    project.sync()
    # A FUSE mount whose server never answers.
    options = "fd=9,rootmode=40000,user_id=0,group_id=0"
    hang = f"exec 9<>/dev/fuse && mount -i -t fuse -o {options} hung '{project.root}/share'"
    daemon = project.start(wait=False, prefix=in_namespace(hang))
    project.write("docs/a.md", "Goes on.")
    wait_for(lambda: "docs/a.md" in project.texts())
    wait_for(lambda: daemon.metric("atlasd_source_up", source="share") == 0)
    assert len(project.documents()) == 3
    assert daemon.stop() == 0
