"""A file that harms its worker harms nothing else."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from atlasd.workers.pool import IDLE_SECONDS
from tests.faults.checks import fill
from tests.harness import alive, children, stays, wait_for

pytestmark = pytest.mark.databases


def attempts(project, name):
    """The process ids of the workers that began on a file."""
    lines = (project.root / "saboteur.log").read_text().splitlines()
    return [int(line.split()[1]) for line in lines if line.startswith(f"{name} ")]


def test_each_harm_gets_its_reason_keeps_the_last_version_and_is_not_retried(project, saboteur):
    project.configure(limits={"parse_seconds": 5, "worker_memory_mb": 200})
    harms = {"segfault": "crashed", "hang": "timeout", "hoard": "out_of_memory"}
    harms["raise"] = "parser_error"
    for harm in harms:
        project.write(f"docs/{harm}.job", f"Before the {harm}.")
    daemon = project.start(env=saboteur)
    before = project.texts()
    for harm in harms:
        project.write(f"docs/{harm}.job", "raise help@acme-corp.io" if harm == "raise" else harm)
    fill(project, 20)

    wait_for(lambda: list(project.states().values()).count("stale") == 4, 60)
    files = project.files()
    assert {harm: files[f"docs/{harm}.job"]["reason"].split(":")[0] for harm in harms} == harms
    assert before.items() <= project.texts().items()
    assert len(project.texts()) == 24
    assert "acme-corp" not in daemon.log.read_text() + str(files)

    tried = (project.root / "saboteur.log").read_text()
    daemon.stop()
    project.start(env=saboteur)
    assert (project.root / "saboteur.log").read_text() == tried


def test_endless_files_hold_up_no_save_and_end_when_they_are_mended(project, saboteur):
    for number in range(4):
        project.write(f"docs/{number}.job", "hang")
    project.start(wait=False, env=saboteur)
    wait_for(lambda: attempts(project, "0.job") and attempts(project, "1.job"))
    project.write("docs/quick.md", "Quick.")
    wait_for(lambda: "docs/quick.md" in project.texts())
    for number in range(4):
        project.write(f"docs/{number}.job", f"Mended {number}.")
    wait_for(lambda: len(project.texts()) == 5)


def test_slow_steps_restart_the_time_limit(project, saboteur):
    project.configure(limits={"parse_seconds": 3})
    project.write("docs/scan.job", "long scan")
    project.start(env=saboteur)
    assert project.states() == {"docs/scan.job": "indexed"}


def test_a_killed_worker_or_fork_server_costs_a_retry(project, saboteur):
    project.write("docs/scan.job", "long scan")
    daemon = project.start(wait=False, env=saboteur)
    os.kill(wait_for(lambda: attempts(project, "scan.job"))[0], signal.SIGKILL)
    wait_for(lambda: len(attempts(project, "scan.job")) == 2)
    for pid in (*daemon.workers(), *children(daemon.process.pid)):
        os.kill(pid, signal.SIGKILL)
    assert wait_for(project.states) == {"docs/scan.job": "indexed"}

    for pid in daemon.workers():  # now idle
        os.kill(pid, signal.SIGKILL)
    project.write("docs/after.md", "After.")
    wait_for(lambda: "docs/after.md" in project.texts())
    stays(lambda: daemon.metric("atlasd_parse_failures_total") == 0, 0.3)


def test_a_worker_that_hangs_in_native_code_does_not_outlive_a_killed_daemon(project, saboteur):
    project.write("docs/a.job", "hang")
    daemon = project.start(wait=False, env=saboteur)
    wait_for(lambda: attempts(project, "a.job"))
    family = daemon.descendants()
    daemon.kill()
    wait_for(lambda: not alive(family), 10)


def test_a_crash_withdraws_a_document_if_what_it_depends_on_has_changed(project, saboteur):
    project.write("docs/a.job", "look it up")
    project.write("docs/readers.json", "Everyone may read this.")
    project.start(env=saboteur)
    assert project.states() == {"docs/a.job": "indexed"}
    project.write("docs/readers.json", "segfault")
    wait_for(lambda: project.states() == {"docs/a.job": "failed"})
    project.write("docs/readers.json", "Mended.")
    wait_for(lambda: project.texts() == {"docs/a.job": "Mended.\n"})


def test_harmful_files_among_many_quick_ones_are_blamed_alone(project, saboteur):
    project.configure(limits={"parse_seconds": 3})
    harms = {300: "segfault", 340: "hang", 380: "long scan"}
    for number in range(600):
        project.write(f"docs/{number:03}.job", harms.get(number, f"Text {number}."))
    project.start(env=saboteur)
    reasons = {name: file["reason"] for name, file in project.files().items() if file["reason"]}
    assert {name: reason.split(":")[0] for name, reason in reasons.items()} == {
        "docs/300.job": "crashed",
        "docs/340.job": "timeout",
    }
    assert len(project.texts()) == 598


@pytest.mark.databases("sqlite")
def test_files_that_shared_a_bunch_with_an_endless_one_do_not_wait_for_it(project, saboteur):
    project.configure(workers=1)
    for number in range(300):
        project.write(f"docs/{number:03}.job", "hang" if number == 290 else f"Text {number}.")
    project.start(wait=False, env=saboteur)
    wait_for(lambda: attempts(project, "290.job"))
    wait_for(lambda: len(project.texts()) == 299, IDLE_SECONDS / 2)


def test_a_saved_page_overtakes_a_few_slow_files_that_were_saved_before_it(project, saboteur):
    project.start(env=saboteur)
    for number in range(20):
        project.write(f"docs/{number}.job", "hang")
    wait_for(lambda: (project.root / "saboteur.log").read_text())
    project.write("docs/a.md", "A")
    wait_for(lambda: "docs/a.md" in project.texts())
    assert len((project.root / "saboteur.log").read_text().splitlines()) < 15


@pytest.mark.databases("sqlite")
def test_a_program_that_embeds_the_engine_leaves_no_process_behind(project):
    fill(project, 1)
    script = "import sys, tests.harness; tests.harness.Project(sys.argv[1]).sync()"
    command = [sys.executable, "-X", "dev", "-c", script, project.root]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
