"""Long runs: SIGKILLs under churn, and a soak of edits.

python -m benchmarks.endurance kills 1000
python -m benchmarks.endurance soak 100000
"""

import argparse
import os
import random
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import memory_mb
from tests.faults.checks import Follower, assert_whole
from tests.faults.churn import kill_under_churn
from tests.harness import Daemon, Project, wait_for

FILES = 1000
WORDS = [f"{a}{b}{c}{d}" for a in "bdkmst" for b in "aeiou" for c in "lnr" for d in "aeiou"]


def kills(project: Project, count: int) -> None:
    kill_under_churn(project, random.Random(count), count)
    print(f"{count} kills: no orphan, and store, clean sync and follower are equal")


def soak(project: Project, edits: int) -> None:
    """Each round rewrites every file and waits for the store, so no edit is merged with another."""
    chance = random.Random(edits)
    daemon, follower = project.start(), Follower(project)
    rounds = edits // FILES
    for done in range(1, rounds + 1):
        for number in range(FILES):
            project.write(f"docs/{number}.md", " ".join(chance.choices(WORDS, k=200)))
        wait_for(lambda done=done: daemon.metric("atlasd_parses_total") >= done * FILES, 120)
        if done % max(rounds // 10, 1) == 0:
            follower.catch_up()
            print(f"{done * FILES:>8,} edits: {footprint(project, daemon)}", flush=True)
    assert_whole(project, follower)


def footprint(project: Project, daemon: Daemon) -> str:
    pids = [daemon.process.pid, *daemon.descendants()]
    memory = memory_mb(pids)
    descriptors = len(os.listdir(f"/proc/{daemon.process.pid}/fd"))
    store = sum(file.stat().st_size for file in project.state.iterdir()) / 2**20
    return (
        f"{memory:.0f} MB in {len(pids)} processes, {descriptors} descriptors, store {store:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", choices=["kills", "soak"])
    parser.add_argument("count", type=int)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        project, started = Project(Path(scratch, "project")), time.monotonic()
        try:
            {"kills": kills, "soak": soak}[arguments.run](project, arguments.count)
        finally:
            project.close()
        print(f"took {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
