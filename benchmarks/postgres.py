"""Both databases side by side: a cold sync, a restart, the feed, a save, a purge and a takeover.

python -m benchmarks.postgres --files 20000 --sites HTML_FOLDER...

It starts a PostgreSQL server of its own on loopback, with the default settings.
"""

import argparse
import json
import os
import random
import signal
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from atlasd.config import load_config
from atlasd.store.database import open_writer
from benchmarks.daemon import SAVES, default_project, save_delays
from benchmarks.feed import article
from benchmarks.measuring import cpu_so_far, run_measured
from tests.harness import ATLASD, Project, children, wait_for
from tests.postgres import Server

SESSIONS_END = 0.3  # seconds, after which the server has counted its ended processes


def measure(project: Project, name: str, count: Callable[[str], int], *arguments: str) -> None:
    def server_cpu() -> float:
        pid = project.server and project.server.process.pid
        return cpu_so_far([pid, *children(pid)]) if pid else 0

    before = server_cpu()
    seconds, own, stdout = run_measured([*ATLASD, *arguments, "-c", project.config_file])
    time.sleep(SESSIONS_END)
    server, done = server_cpu() - before, count(stdout)
    cost = f"{seconds:.1f} s, {own:.1f} + {server:.1f} CPU-s"
    rate = f"{done / (own + server):,.0f} per CPU-second, load {os.getloadavg()[0]:.1f}"
    print(f"  {name}: {done:,} in {cost}; {rate}", flush=True)


def commands(project: Project) -> None:
    for name, key in (("cold sync", "parsed"), ("restart", "unchanged")):
        measure(project, name, lambda out, key=key: json.loads(out)[key], "sync", "--json")
    for command in ("changes", "export"):
        measure(project, command, lambda out: out.count("\n"), command)
    with open_writer(load_config(project.config_file)) as store:
        started = time.perf_counter()
        assert store.rewrite() and store.empty_log()
        with store.reading() as db:
            print(f"  purge: {time.perf_counter() - started:.1f} s, {store.size(db) >> 20} MB")


def takeovers(project: Project) -> None:
    for name in (signal.SIGKILL, signal.SIGSTOP):
        writer, standby = project.daemons[-1], project.start(wait=False)
        standby.wait_for_log("standby")
        writer.process.send_signal(name)
        started = time.perf_counter()
        project.write("docs/after.md", name.name)
        sql = f"SELECT 1 FROM bodies WHERE id = 'docs/after.md' AND body LIKE '%{name.name}%'"
        wait_for(lambda standby=standby: standby.logs("took over"))
        took_over = time.perf_counter() - started
        wait_for(lambda sql=sql: project.sql(sql))
        saved = time.perf_counter() - started
        print(f"  {name.name}: taken over in {took_over:.1f} s, a save stored in {saved:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=20_000)
    parser.add_argument("--sites", type=Path, nargs="*", default=[])
    parser.add_argument("--no-daemon", action="store_true")
    options = parser.parse_args()
    server = Server(settings={})
    try:
        with tempfile.TemporaryDirectory() as folder:
            (articles := Path(folder, "articles")).mkdir()
            for number in range(options.files):
                (articles / f"{number}.md").write_text(article(random.Random(number)))
            for corpus, paths in (("sites", options.sites), ("articles", [articles])):
                for database in ("SQLite", "PostgreSQL") if paths else ():
                    print(f"{corpus} in {database}")
                    project = default_project(Path(folder, f"{corpus}-{database}"))
                    if database == "PostgreSQL":
                        project.use(server)
                    for number, path in enumerate(paths):
                        project.source(f"site{number}", path=str(path.absolute()))
                    try:
                        commands(project)
                        if corpus == "articles" and not options.no_daemon:
                            project.start()
                            save_delays(project, "idle", SAVES)
                            if project.server:
                                takeovers(project)
                    finally:
                        project.close()
    finally:
        server.close()


if __name__ == "__main__":
    main()
