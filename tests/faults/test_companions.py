"""A file that another one needs cannot be read for a while, and then can, with no sign of it."""

import fcntl
import signal
from contextlib import contextmanager

import pytest

from atlasd.disk import Folder, Neighbours
from tests.exports.making import message, slack, ts
from tests.harness import page, wait_for

DAY, NEXT = "2024-03-01", "2024-03-02"
FIRST, SECOND = f"general/{DAY}.json", f"general/{NEXT}.json"
THREAD = f"docs/{FIRST}#{ts(DAY)}"


@contextmanager
def leased(path):
    """As Samba does for a client. Unlike a change of mode, its end leaves the stamp as it was."""
    handler = signal.signal(signal.SIGIO, signal.SIG_IGN)
    try:
        with path.open() as file:
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
            yield
    finally:
        signal.signal(signal.SIGIO, handler)


def export(project):
    days = {
        FIRST: [message(DAY, 0, "Is it down?", thread_ts=ts(DAY))],
        SECOND: [message(NEXT, 0, "Looking", thread_ts=ts(DAY)), message(NEXT, 1, "Tea")],
    }
    return slack(project.root / "docs", days)


def is_whole(project):
    healthy = set(project.states().values()) == {"indexed"}
    return healthy and "Looking" in project.texts()[THREAD]


@pytest.mark.parametrize("companion", ["channels.json", "users.json", SECOND])
def test_the_daemon_tries_a_slack_day_again(project, companion):
    with leased(export(project) / companion):
        project.start(wait=False).wait_for_log("started")
        wait_for(lambda: len(project.states()) == 2)
        assert not is_whole(project)
    wait_for(lambda: is_whole(project), 15)


@pytest.mark.parametrize("companion", ["channels.json", SECOND])
def test_the_next_pass_tries_a_slack_day_again(project, companion):
    with leased(export(project) / companion):
        project.sync()
    assert not is_whole(project)
    project.sync()
    assert is_whole(project)
    assert project.sync()["parsed"] == 0


def test_a_private_day_is_served_once_its_sidecar_can_be_read(project):
    (export(project) / "channels.json").write_text("[]")
    with leased(project.write(f"docs/{FIRST}.meta.yaml", "acl_tags: [hr]")):
        project.start()
        assert not project.documents()
    assert wait_for(project.documents, 15)[THREAD]["acl_tags"] == ["hr"]


def test_a_page_is_scored_once_its_reference_can_be_read_and_not_parsed_until_then(project):
    project.rules({"fidelity": {"references": "md"}})
    project.write("docs/a.html", page("<p>The same words.</p>"))
    with leased(project.write("md/a.md", "The same words.")):
        assert [project.sync()["parsed"], project.sync()["parsed"]] == [1, 0]
    project.sync()
    assert project.documents()["docs/a.html"]["quality"]["fidelity"] == 1


def test_a_folder_is_indexed_again_only_once_its_unreadable_file_can_be_read(project):
    folder, read = Folder(str(export(project))), []

    def entries(name, data):
        read.append(name)
        return ()

    def broken():
        return Neighbours(folder, FIRST, epoch=1).index("general", entries).broken

    with leased(project.root / "docs" / SECOND):
        assert broken() == broken() == [f"{NEXT}.json"]
    assert len(read) == 1
    assert broken() == []
