"""The commands as real processes: results on stdout, and exit codes as documented."""

import json
import os
import pty
import subprocess

import pytest

from tests.faults.checks import unprivileged
from tests.harness import ATLASD, atlasd, page, wait_for


def json_lines(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_init_gives_a_config_that_works_and_never_overwrites(tmp_path):
    assert atlasd("init", tmp_path / "new").returncode == 0
    (tmp_path / "new/docs/a.md").write_text("Text.")
    assert atlasd("check", cwd=tmp_path / "new").returncode == 0
    assert json_lines(atlasd("sync", "--json", cwd=tmp_path / "new"))[0]["parsed"] == 1
    assert atlasd("init", tmp_path / "new").returncode == 2


def test_status_tells_of_a_failed_reload_while_the_daemon_runs(project):
    daemon = project.start()
    project.rules("jnuk: {}")
    wait_for(lambda: "The last reload failed" in project.cli("status").stdout)
    daemon.kill()
    assert json_lines(project.cli("status", "--json"))[0]["troubles"] == []


def test_check_names_what_stands_between_it_and_a_source(project):
    project.write("home/ann/notes/a.md", "Private.")
    project.source("notes", path="home/ann/notes")
    project.source("share", path="mnt/share/docs")
    project.sync()
    status = project.cli("status").stdout
    assert "share is down: No such file or directory -> atlasd check" in status
    (project.root / "home/ann").chmod(0)
    command = [*unprivileged(), *ATLASD, "check", "-c", project.config_file]
    warnings = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    (project.root / "home/ann").chmod(0o700)
    assert f"may not enter {project.root}/home/ann\n" in warnings
    assert f"{project.root}/mnt does not exist" in warnings


def test_reading_works_with_a_broken_rule_file(project):
    project.write("docs/a.md", "# Grüße")
    project.write("docs/b.pdf", b"%PDF-1.7 broken")
    assert project.cli("sync").returncode == 1
    project.rules("jnuk: {}")

    check = project.cli("check")
    assert (check.returncode, check.stdout) == (2, "")
    assert "docs.rules.yaml:1: jnuk: unknown key; did you mean 'junk'?" in check.stderr
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert json_lines(project.cli("export", env=ascii_locale))[0]["title"] == "Grüße"
    assert [file["state"] for file in json_lines(project.cli("files", "--json"))] == [
        "indexed",
        "failed",
    ]
    assert project.cli("show", "docs/a.md").stdout == "# Grüße\n"
    assert "corrupt" in project.cli("show", "docs/b.pdf").stderr
    assert "atlasd files --source docs --state failed" in project.cli("status").stdout
    assert "rebuilt store" in project.cli("changes", "--after", 99).stderr


@pytest.mark.parametrize("command", ["export", "status"])
def test_reading_never_creates_a_store(project, command):
    result = project.cli(command)
    assert (result.returncode, result.stdout) == (1, "")
    assert "no store at" in result.stderr
    assert not project.state.exists()


def test_following_the_feed_gives_each_commit(project):
    project.write("docs/a.md", "One.")
    project.sync()
    command = [*ATLASD, "changes", "--follow", "-c", project.config_file]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as follower:
        try:
            assert json.loads(follower.stdout.readline())["id"] == "docs/a.md"
            project.write("docs/b.md", "Two.")
            project.sync()
            assert json.loads(follower.stdout.readline())["document"]["text"] == "Two.\n"
        finally:
            follower.kill()


def test_parse_mirrors_a_folder_and_goes_on_past_a_bad_file(project, tmp_path):
    project.write("docs/sub/a.html", page("<h1>Title</h1>"))
    project.write("docs/b.pdf", b"%PDF-1.7 broken")
    result = atlasd("parse", project.root / "docs", "--out", tmp_path / "out")
    assert (result.returncode, result.stdout) == (1, "")
    assert "b.pdf: corrupt" in result.stderr
    assert (tmp_path / "out/sub/a.html.md").read_text() == "# Title\n"
    assert atlasd("parse", tmp_path / "missing.md").returncode == 2


def test_parse_keeps_the_order_of_a_large_folder(project):
    for number in range(9):
        project.write(f"docs/{number}.html", page(f"<p>{number}</p><!--{' ' * 2**20}-->"))
    documents = json_lines(atlasd("parse", project.root / "docs", "--json"))
    assert [document["text"] for document in documents] == [f"{n}\n" for n in range(9)]


def test_a_file_name_cannot_command_the_terminal(project):
    project.write("docs/a\x1b[2J\nb.md", "Text.")
    project.sync()
    assert project.cli("files").stdout == "indexed    docs/a\\x1b[2J\\nb.md\n"


def test_a_terminal_gets_a_progress_bar_and_readable_logs(project):
    project.configure(workers=1)
    for number in range(400):
        project.write(f"docs/{number}.html", page(f"<p>Some <b>text</b> of {number}.</p>" * 500))
    ours, theirs = pty.openpty()
    command = [*ATLASD, "sync", "-c", project.config_file]
    shown = bytearray()
    with subprocess.Popen(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}):
        wait_for(lambda: shown.extend(os.read(ours, 65536)) or b"pass finished" in shown, 100)
    assert b"Parsing" in shown
    assert b"/400" in shown
    assert b'"event"' not in shown
