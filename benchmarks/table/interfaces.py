"""Runs a job's inputs through one interface. Each function gives a `Run` for each size."""

import gc
import json
import os
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from atlasd import Document
from atlasd.client import Client
from benchmarks.measuring import cpu_so_far, run_measured
from benchmarks.table.inputs import Input, Inputs
from tests.harness import ATLASD, Daemon, Project, wait_for

CALLS = Path(__file__).with_name("calls.py")
PATIENCE = 600  # seconds


class Run(NamedTuple):
    cpu: float
    output: str


class Bench:
    """One job's inputs, rules and scratch folder."""

    def __init__(self, inputs: Inputs, rules: dict[str, Any], scratch: Path, peers: Path) -> None:
        self.warm_up, self.sizes = inputs
        self.scratch, self.peers, self._rules = scratch, peers, rules

    def rules(self, references: Path) -> dict[str, Any]:
        scored = {"fidelity": {"references": str(references)}} if references.exists() else {}
        return self._rules | scored

    @cached_property
    def rule_file(self) -> Path | None:
        if not self._rules:
            return None
        (file := self.scratch / "rules.yaml").write_text(yaml.safe_dump(self._rules))
        return file

    def project(self, name: str) -> Project:
        """With the default settings, and no source."""
        project = Project(self.scratch / name)
        project.config = {"state_dir": "state", "listen": "127.0.0.1:0", "sources": []}
        return project

    def stored(self, given: Input, folder: Path) -> tuple[Project, float]:
        """A new store of a folder, and the cost of its sync."""
        project = self.project(given.folder.parent.name)
        project.source("docs", self.rules(given.references), path=str(folder))
        return project, _atlasd("sync", "-c", project.config_file).cpu

    @cached_property
    def stores(self) -> list[tuple[Project, float]]:
        return [self.stored(given, given.folder) for given in self.sizes]


Interface = Callable[[Bench], Iterable[Run]]


def _command(*words: object, **options: Any) -> Run:
    cost = run_measured(words, **options)
    return Run(cost.cpu, cost.stdout)


def _atlasd(*arguments: object) -> Run:
    return _command(*ATLASD, *arguments)


def _shown(documents: Iterable[Document]) -> str:
    return "\n".join(f'{d.text}"fidelity": {d.quality.fidelity}' for d in documents)


def _served(project: Project) -> str:
    return _shown(map(Document.from_dict, project.documents().values()))


def sync(bench: Bench) -> Iterator[Run]:
    for project, cpu in bench.stores:
        yield Run(cpu, _served(project))


def sync_of_an_edit(bench: Bench) -> Iterator[Run]:
    """One message of the last day is changed."""
    for number, given in enumerate(bench.sizes):
        folder = shutil.copytree(given.folder, bench.scratch / f"edited-{number}")
        project, _ = bench.stored(given, folder)
        day, cursor = max(folder.glob("*/*.json")), project.cursor()
        day.write_text(day.read_text().replace('"text": "', '"text": "Edited: ', 1))
        cpu = _atlasd("sync", "-c", project.config_file).cpu
        assert len(project.changes(cursor)) == 1, "an edit must give one change"
        yield Run(cpu, _served(project))


def cli(*arguments: str) -> Interface:
    """`{folder}` and `{references}` in the arguments stand for the input's."""

    def measure(bench: Bench) -> Iterator[Run]:
        rules = ["--rules", bench.rule_file] if bench.rule_file else []
        for given in bench.sizes:
            places = {"folder": given.folder, "references": given.references}
            yield _atlasd(*(word.format(**places) for word in arguments), *rules)

    return measure


def cli_on_store(*arguments: str) -> Interface:
    return lambda bench: [_atlasd(*arguments, "-c", p.config_file) for p, _ in bench.stores]


def api(name: str) -> Interface:
    def measure(bench: Bench) -> Iterator[Run]:
        rules = {"BENCHMARK_RULES": str(bench.rule_file)} if bench.rule_file else {}
        return _calls(bench, sys.executable, name, env=os.environ | rules)

    return measure


def peer_api(name: str) -> Interface:
    return lambda bench: _calls(bench, bench.peers / "python", name)


def peer_script(name: str) -> Interface:
    return lambda bench: [
        _command(bench.peers / "python", "-P", CALLS, name, given.folder) for given in bench.sizes
    ]


def peer_program(name: str, *arguments: str) -> Interface:
    """`{file}` in the arguments stands for the input's first."""
    return lambda bench: [
        _command(bench.peers / name, *(a.format(file=min(g.folder.iterdir())) for a in arguments))
        for g in bench.sizes
    ]


def _calls(bench: Bench, python: object, name: str, **options: Any) -> Iterator[Run]:
    folders = [given.folder for given in (bench.warm_up, *bench.sizes)]
    lines = _command(python, "-P", CALLS, name, *folders, **options).output.splitlines()
    return (Run(*json.loads(line)) for line in lines)


@contextmanager
def _running(project: Project) -> Iterator[tuple[Daemon, Client]]:
    try:
        daemon = project.start()
        with Client(daemon.url, project.state / "token") as client:
            client.sources()
            yield daemon, client
    finally:
        project.close()
        # Its workers are adopted by this process, and must not end during a later measurement.
        wait_for(_no_children)


def _no_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return True
    return False


@contextmanager
def _counting(daemon: Daemon) -> Iterator[list[float]]:
    """Gives a list that then holds the CPU time of the daemon's processes and of this one."""

    def theirs() -> float:
        return cpu_so_far([daemon.process.pid, *daemon.descendants()])

    cpu: list[float] = []
    gc.collect()
    gc.freeze()  # what this process holds from earlier rows is no cost of the client's
    before = theirs() + time.process_time()
    yield cpu
    cpu.append(time.process_time() + theirs() - before)
    gc.unfreeze()


def arrival(bench: Bench) -> Iterator[Run]:
    """From moving the files into a running daemon's folder to having their documents by HTTP."""
    project, inputs = bench.project("running"), [bench.warm_up, *bench.sizes]
    project.config["workers"] = 1  # so that the warm-up reaches every worker
    for number, given in enumerate(inputs):
        references = project.root / f"references{number}"
        if given.references.exists():
            shutil.copytree(given.references, references / "new")
        project.source(f"s{number}", bench.rules(references))
        shutil.copytree(given.folder, project.root / f"staged{number}")
    with _running(project) as (daemon, client):
        for number, given in enumerate(inputs):
            cursor, documents = project.cursor(), {}
            source = project.root / f"s{number}"
            with _counting(daemon) as cpu:
                (project.root / f"staged{number}").rename(source / "new")
                for change in _following(client, cursor):
                    if change.document and change.document.source == source.name:
                        documents[change.id] = change.document
                    if len(documents) == given.documents:
                        break
            if number:
                yield Run(cpu[0], _shown(documents.values()))


def _following(client: Client, cursor: int) -> Iterator[Any]:
    """Ends the run if documents stay away, as it would else wait for ever."""
    signal.alarm(PATIENCE)
    try:
        yield from client.changes(cursor, follow=True)
    finally:
        signal.alarm(0)


def over_http(fetch: Callable[[Client], list[str]]) -> Interface:
    """Reads a store that is already filled."""

    def measure(bench: Bench) -> Iterator[Run]:
        for project, _ in bench.stores:
            with _running(project) as (daemon, client):
                list(islice(client.changes(), 1))
                with _counting(daemon) as cpu:
                    texts = fetch(client)
            yield Run(cpu[0], "\n".join(texts))

    return measure
