"""How fast, and in how much memory, documents leave a large store.

python -m benchmarks.feed FOLDER --documents 100000

The store is built in FOLDER by a real sync, and used again by the next run.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import requests

from benchmarks.daemon import during_backfill
from benchmarks.endurance import WORDS
from benchmarks.measuring import cpu_so_far
from tests.harness import ATLASD, Daemon, Project, page

PER_FILE = 500
REQUESTS = 300
BACKFILL = 6000  # pages
TEAMS = 10


def article(chance: random.Random) -> str:
    def prose(words: int) -> str:
        return " ".join(chance.choices(WORDS, k=words)).capitalize() + "."

    table = "| Key | Value |\n| --- | --- |\n" + "\n".join(f"| k{n} | {prose(3)} |" for n in "abcd")
    sections = [f"## {prose(3)}\n\n{prose(70)}\n\n{prose(70)}" for _ in range(3)]
    return "\n\n".join([*sections, table, f"```sh\n{prose(8)}\n```"])


def build(root: Path, count: int) -> Project:
    project = Project(root)
    mapping = {"body": "body", "format": "markdown", "title": "title", "acl_tags": "team"}
    mapping["metadata"] = {"batch": "batch"}
    project.source("docs", {"records": [mapping]}, include=["*.jsonl"])
    project.source("backfill")
    project.configure(tokens=[{"name": "half", "acl_tags": [f"t{n}" for n in range(TEAMS // 2)]}])
    for number in range(count // PER_FILE):
        if not (root / f"docs/{number}.jsonl").exists():
            chance = random.Random(number)
            records = (
                {"id": n, "title": f"Article {n}", "body": article(chance)}
                | {"team": f"t{n % TEAMS}", "batch": f"b{number}"}
                for n in range(PER_FILE)
            )
            project.write(f"docs/{number}.jsonl", "\n".join(map(json.dumps, records)))
    shutil.rmtree(root / "backfill")
    (root / "backfill").mkdir()
    project.sync()
    project.cli("deletions", "confirm")
    return project


def peak_mb(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def report(name: str, count: int, seconds: float, cpu: float, memory: float) -> None:
    rates = f"{count / seconds:,.0f} documents/s, {count / cpu:,.0f} per CPU-second"
    print(f"{name}: {rates}, peak {memory:.0f} MB, load {os.getloadavg()[0]:.1f}", flush=True)


def command(project: Project, count: int, name: str, *arguments: object) -> None:
    line = [*ATLASD, *map(str, arguments), "-c", str(project.config_file)]
    started, memory, cpu = time.perf_counter(), 0.0, 0.0
    with subprocess.Popen(line, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(IndexError):  # it has just ended
                cpu, memory = cpu_so_far([process.pid]), peak_mb(process.pid)
            time.sleep(0.02)
    assert process.returncode == 0
    report(name, count, time.perf_counter() - started, cpu, memory)


def session_for(token: Path) -> requests.Session:
    session = requests.Session()
    session.trust_env = False
    session.headers["Authorization"] = f"Bearer {token.read_text()}"
    return session


def http_feed(daemon: Daemon, session: requests.Session, name: str) -> None:
    pid, url = daemon.process.pid, daemon.url
    started, before = time.perf_counter(), cpu_so_far([pid]) + time.process_time()
    count, answer = 0, {"cursor": 0, "more": True}
    while answer["more"]:
        answer = json.loads(session.get(f"{url}/v1/changes?after={answer['cursor']}").content)
        count += len(answer["changes"])
    cpu = cpu_so_far([pid]) + time.process_time() - before  # the consumer's counts too
    report(name, count, time.perf_counter() - started, cpu, peak_mb(pid))


def delays(session: requests.Session, name: str, url: Callable[[], str], times: int) -> None:
    taken = []
    for _ in range(times):
        started = time.perf_counter()
        session.get(url()).raise_for_status()
        taken.append((time.perf_counter() - started) * 1000)
    median, p95 = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
    print(f"{name}: median {median:.0f} ms, p95 {p95:.0f} ms, load {os.getloadavg()[0]:.1f}")


def over_http(project: Project, count: int) -> None:
    daemon, chance = project.start(), random.Random(0)
    url, session = daemon.url, session_for(project.state / "token")
    print(f"the daemon at rest: {peak_mb(daemon.process.pid):.0f} MB")
    http_feed(daemon, session, "/v1/changes")
    http_feed(daemon, session_for(project.state / "tokens/half"), "/v1/changes, limited token")
    for path in ("documents", "documents?metadata=batch=none", "files", "sources"):
        delays(session, f"/v1/{path}", lambda path=path: f"{url}/v1/{path}", 20)

    def any_document() -> str:
        number, record = divmod(chance.randrange(count), PER_FILE)
        return f"{url}/v1/documents/{quote(f'docs/{number}.jsonl#{record}')}"

    delays(session, "one document, idle", any_document, REQUESTS)
    for number in range(BACKFILL):
        paragraphs = "".join(f"<p>{text}</p>" for text in article(chance).split("\n\n"))
        project.write(f"staged/{number}.html", page(paragraphs * 5))
    (project.root / "staged").rename(project.root / "backfill/pages")
    with during_backfill(daemon, "backfill"):
        delays(session, "one document, during a backfill", any_document, REQUESTS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--only", choices=["build", "commands", "http"])
    options = parser.parse_args()
    count = options.documents
    project = build(options.folder.absolute(), count)
    if options.only in (None, "commands"):
        command(project, count, "export", "export")
        command(project, count, "changes", "changes")
        command(project, count, "export --chunks", "export", "--chunks")
        with tempfile.TemporaryDirectory(dir=options.folder) as out:
            command(project, count, "export --out", "export", "--out", out)
            command(project, count, "export --out, again", "export", "--out", out)
    if options.only in (None, "http"):
        try:
            over_http(project, count)
        finally:
            project.close()


if __name__ == "__main__":
    main()
