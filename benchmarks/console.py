"""How long the console's pages take on a large store, idle and during a backfill.

python -m benchmarks.console [--documents 100000]
"""

import argparse
import html
import os
import random
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import requests

from benchmarks.daemon import default_project, during_backfill
from benchmarks.measuring import cpu_so_far
from tests.harness import Daemon, Project, page, wait_for

REQUESTS = 40  # of each page
FIRST_SWEEP_SECONDS = 5
TWIN_SHARE = 10  # one document in this many is an HTML page that has a reference
ABSENT = "words that no document has"
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
WORDS = [
    a + b + c for a in _SYLLABLES[::3] for b in _SYLLABLES[::4] for c in ("", *_SYLLABLES[::7])
]


def paragraphs(seed: str) -> list[str]:
    """About 2 kB."""
    chance = random.Random(seed)
    return [" ".join(chance.choices(WORDS, k=50)).capitalize() + "." for _ in range(6)]


def name(number: int) -> str:
    return f"part{number // 500}/page{number}"


def as_html(title: str, texts: list[str], extra: str = "") -> str:
    body = "".join(f"<p>{text}</p>" for text in texts)
    return page(f"<nav><a href=/>Home</a></nav><h1>{title}</h1>{body}{extra}")


def fill(project: Project, documents: int) -> None:
    """`docs` is Markdown, and `site` has some of it again as HTML, with junk that flags it."""
    twins = documents // TWIN_SHARE
    junk = f"<div class=offer>{paragraphs('junk')[0]}</div>"
    for number in range(documents - twins):
        title, texts = f"Page {number}", paragraphs(str(number))
        project.write(f"docs/{name(number)}.md", "\n\n".join([f"# {title}", *texts]))
        if number < twins:
            project.write(f"site/{name(number)}.html", as_html(title, texts, junk))
        if number < documents // 3:
            project.write(f"more/{name(number)}.html", as_html(title, paragraphs(f"{number}+")))
    project.write("site/broken.pdf", "%PDF-1.4 cut off")
    for source in ("docs", "site"):
        project.source(source, {"dedup": {"group": "all"}})
    project.sync()


def addresses(documents: int) -> dict[str, Callable[[], str]]:
    chance = random.Random()

    def any_of(source: str) -> str:
        if source == "site":
            return f"site/{name(chance.randrange(documents // TWIN_SHARE))}.html"
        return f"docs/{name(chance.randrange(documents // 2))}.md"

    return {
        "overview": lambda: "",
        "documents, any page": lambda: f"/documents?after={any_of('docs')}",
        "a rare state": lambda: "/documents?state=failed",
        "a common flag": lambda: f"/documents?source=site&flag=low_fidelity&after={any_of('site')}",
        "a flag that none has": lambda: "/documents?flag=garbled_text",
        "a flag and a state that none has": lambda: "/documents?flag=low_fidelity&state=stale",
        "lowest fidelity first": lambda: (
            f"/documents?source=site&order=fidelity&after={any_of('site')}"
        ),
        "search, a common word": lambda: f"/documents?q={chance.choice(WORDS)}",
        "search, no match": lambda: f"/documents?q={ABSENT}&after={any_of('docs')}",
        "a document": lambda: f"/document?id={any_of('docs')}",
        "a document with its diff": lambda: f"/document?id={any_of('site')}",
        "rules, with remedies": lambda: f"/rules?id={any_of('site')}",
    }


def cpu_clock(daemon: Daemon) -> Callable[[], float]:
    """Of the daemon and the workers that it has now. Other work on the machine does not move it."""
    pids = [daemon.process.pid, *daemon.descendants()]
    return lambda: cpu_so_far(pids)


def timings(
    get: Callable[[str], str], documents: int, clock: Callable[[], float] = time.perf_counter
) -> Iterator[tuple[str, str]]:
    pages = addresses(documents)
    seconds: dict[str, list[float]] = {label: [] for label in pages}
    for _ in range(REQUESTS):
        for label, address in pages.items():
            started = clock()
            text = get("/console" + address())
            seconds[label].append(clock() - started)
            assert "data-working" not in text
    for label, each in seconds.items():
        p95 = statistics.quantiles(each, n=20, method="inclusive")[-1]
        yield label, f"{statistics.median(each) * 1000:.0f} | {p95 * 1000:.0f}"


def whole_search(get: Callable[[str], str]) -> str:
    address, count, started = f"/console/documents?q={ABSENT}", 1, time.perf_counter()
    while found := re.search(r'rel="next" href="([^"]+)"', get(address)):
        address, count = html.unescape(found[1]), count + 1
    return f"a search of everything: {count} requests, {time.perf_counter() - started:.1f} s"


def measure(project: Project, daemon: Daemon, documents: int, source: str = "more") -> None:
    session, url = requests.Session(), daemon.url
    session.trust_env = False
    session.headers["Authorization"] = f"Bearer {(project.state / 'token').read_text().strip()}"

    def get(address: str) -> str:
        response = session.get(url + address)
        response.raise_for_status()
        return response.text

    wait_for(lambda: daemon.metric("atlasd_pending_files") == 0)
    time.sleep(FIRST_SWEEP_SECONDS)
    idle = dict(timings(get, documents))
    cpu = dict(timings(get, documents, cpu_clock(daemon)))
    print(whole_search(get))
    project.source(source, path="more")
    with during_backfill(daemon, source):
        busy = dict(timings(get, documents))
    print(f"load average: {os.getloadavg()[0]:.1f}")
    print("| page | idle: CPU ms | p95 | idle: ms | p95 | backfill: ms | p95 |")
    for label in idle:
        print(f"| {label} | {cpu[label]} | {idle[label]} | {busy[label]} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100_000)
    documents = parser.parse_args().documents
    with tempfile.TemporaryDirectory() as scratch:
        project = default_project(Path(scratch))
        try:
            fill(project, documents)
            measure(project, project.start(wait=False), documents)
        finally:
            project.close()


if __name__ == "__main__":
    main()
