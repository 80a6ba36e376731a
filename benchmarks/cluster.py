"""What a file costs in each process of a cluster, and so how many workers one daemon can feed.

python -m benchmarks.cluster --html FOLDER --pdfs FOLDER --scans FOLDER

It runs the commands of the shipped units on loopback, with TLS and one worker of two threads.
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.measuring import cpu_so_far, memory_mb
from tests.cluster.running import JOBS, Cluster, certificates
from tests.harness import Project, descendants, wait_for

KINDS = {"html": "*.html", "pdfs": "*.pdf", "scans": "*.pdf"}
IDLE_SECONDS = 10
PATIENCE = 3600


class Bench:
    def __init__(self, root: Path, project: Project, cluster: Cluster) -> None:
        self.project, self.cluster = project, cluster
        tls = certificates(root / "tls")
        self.scheduler = cluster.unit("scheduler", root / "tls")
        self.worker = cluster.unit("worker", root / "tls")
        project.configure(cluster={"address": cluster.address, "tls": tls})
        project.rules(JOBS)
        project.write("docs/held.job", "wait")
        self.daemon = project.start(wait=False, env=cluster.env)

    def cpu(self) -> Counter[str]:
        daemon, worker = self.daemon.process.pid, self.worker.pid
        return Counter(
            {
                "daemon": cpu_so_far([daemon]),
                "its slots": cpu_so_far(descendants(daemon)),
                "scheduler": cpu_so_far([self.scheduler.pid]),
                "worker": cpu_so_far([worker]),
                "worker's slots": cpu_so_far(descendants(worker)),
            }
        )

    def waiting_cost(self) -> dict[str, float]:
        """CPU seconds a second while a file is out. A larger cluster does not pay this again."""
        wait_for(self.cluster.parsed, PATIENCE)
        before = self.cpu()
        time.sleep(IDLE_SECONDS)
        spent = self.cpu() - before
        self.cluster.go()
        self.daemon.wait_for_log("pass finished")
        return {name: spent[name] / IDLE_SECONDS for name in ("daemon", "scheduler", "worker")}

    def backfill(self, kind: str, folder: Path, waiting: dict[str, float]) -> None:
        def done() -> list[dict]:
            time.sleep(0.2)
            return [line for line in self.daemon.logs("pass finished") if kind in line["sources"]]

        before, started = self.cpu(), time.monotonic()
        self.project.source(kind, path=str(folder), include=[KINDS[kind]], follow_symlinks=True)
        wait_for(done, PATIENCE)
        spent, seconds = self.cpu() - before, time.monotonic() - started
        files = sum(name.startswith(f"{kind}/") for name in self.project.files())
        cost = {name: (s - waiting.get(name, 0) * seconds) / files for name, s in spent.items()}
        pages = self.daemon.metric("atlasd_pages", source=kind)
        print(
            f"{kind}: {files} files, {pages:.0f} pages, {seconds:.1f} s; CPU-ms a file, net (gross)"
        )
        for name in spent:
            print(f"  {name}: {1000 * cost[name]:.2f} ({1000 * spent[name] / files:.2f})")
        fed = cost["worker's slots"] / max(cost["daemon"], cost["scheduler"])
        print(f"  threads fed: {fed:.0f}; daemon: {memory_mb([self.daemon.process.pid]):.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for kind in KINDS:
        parser.add_argument(f"--{kind}", type=Path)
    folders = {kind: path.absolute() for kind, path in vars(parser.parse_args()).items() if path}
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        project, cluster = Project(root / "project"), Cluster(root / "cluster")
        try:
            bench = Bench(root, project, cluster)
            waiting = bench.waiting_cost()
            print("waiting, in % of a core:", {k: round(100 * v, 1) for k, v in waiting.items()})
            for kind, folder in folders.items():
                bench.backfill(kind, folder, waiting)
        finally:
            project.close()
            cluster.close()


if __name__ == "__main__":
    main()
