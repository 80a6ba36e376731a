"""Drives the real command and the real daemon on a folder, as a user would."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import closing
from pathlib import Path

import yaml
from prometheus_client.parser import text_string_to_metric_families

from atlasd.config import load_config, load_setup
from atlasd.daemon.once import sync_once
from atlasd.store import reports, served
from atlasd.store.database import open_reader

ATLASD = [sys.executable, "-m", "atlasd"]
PATIENCE = 30
DATABASES = ("sqlite", "postgres")


def atlasd(*arguments, **options):
    command = [*ATLASD, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def wait_for(condition, seconds=PATIENCE):
    """The first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(0.03)
    return value


def stays(condition, seconds):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        assert condition()
        time.sleep(0.05)


def page(body, head=""):
    return f"<!doctype html><html><head>{head}</head><body><main>{body}</main></body></html>"


class _SilentLog:
    def __getattr__(self, level):
        return lambda *message, **fields: None


class Project:
    """A config with one source, `docs`, in the folder of that name, with `docs.rules.yaml`.

    `sync` and the readers call the commands' own functions, which saves a second of start-up each;
    `cli` and `start` run real processes.
    """

    def __init__(self, root):
        self.root = Path(root)
        self.config_file = self.root / "config.yaml"
        self.state = self.root / "state"
        self.daemons = []
        self.server = self.database = None
        self.config = {
            "state_dir": "state",
            "listen": "127.0.0.1:0",
            "workers": 2,
            "settle": 0.05,
            "delete_grace": 0.2,
            "sources": [],
        }
        self.source("docs")

    def configure(self, **settings):
        self.config.update(settings)
        self.write("config.yaml", yaml.safe_dump(self.config))

    def choose(self, database, request):
        """For a fixture: one of `DATABASES`."""
        if database == "postgres":
            self.use(request.getfixturevalue("postgres"))

    def use(self, server, options=""):
        """Keeps the store in a new database of this PostgreSQL server."""
        self.server, self.database = server, server.create(options)
        self.configure(database_url=server.url(self.database))

    def sql(self, statement):
        """Runs it on the store, behind atlasd's back."""
        with self.intruder() as db:
            cursor = db.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def intruder(self):
        """A connection of the store's own driver, which commits each statement."""
        if not self.server:
            return closing(sqlite3.connect(self.state / "atlasd.db", isolation_level=None))
        connection = self.server.connect(self.database, "atlasd")
        connection.execute("SET search_path = atlasd")
        return closing(connection)

    def remove_store(self):
        if self.server:
            self.sql("DROP SCHEMA atlasd CASCADE")
        else:
            shutil.rmtree(self.state)

    def source(self, name, rules=None, **settings):
        """Adds a source, or changes its settings."""
        if "path" not in settings:
            (self.root / name).mkdir(parents=True, exist_ok=True)
        if rules is not None or not (self.root / f"{name}.rules.yaml").exists():
            self.rules(rules or {}, name)
        entry = {"name": name, "path": name, "rules": f"{name}.rules.yaml", **settings}
        self.configure(sources=[s for s in self.config["sources"] if s["name"] != name] + [entry])

    def rules(self, rules, source="docs"):
        text = rules if isinstance(rules, str) else yaml.safe_dump(rules)
        self.write(f"{source}.rules.yaml", text)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def cli(self, *arguments, **options):
        return atlasd(*arguments, "-c", self.config_file, **options)

    def sync(self):
        """One pass. Gives what `atlasd sync --json` prints."""
        return sync_once(load_setup(self.config_file), _SilentLog(), lambda *_: None)._asdict()

    def store(self):
        return open_reader(load_config(self.config_file))

    def documents(self):
        with self.store() as store:
            return {doc["id"]: doc for doc in map(json.loads, served.served(store))}

    def texts(self):
        return {name: document["text"] for name, document in self.documents().items()}

    def files(self):
        with self.store() as store:
            return {report.id: report._asdict() for report in reports.list_files(store)}

    def states(self):
        return {name: file["state"] for name, file in self.files().items()}

    def changes(self, after=0):
        with self.store() as store:
            return [json.loads(entry.to_json()) for entry in served.changes(store, after)]

    def cursor(self):
        return max((entry["seq"] for entry in self.changes()), default=0)

    def state_bytes(self):
        own = b"".join(file.read_bytes() for file in self.state.rglob("*") if file.is_file())
        return own + (self.server.bytes_of(self.database) if self.server else b"")

    def start(self, wait=True, env=None, prefix=(), **options):
        """The daemon; with `wait`, once its first pass is over."""
        log = self.root / f"daemon-{len(self.daemons)}.log"
        self.daemons.append(daemon := Daemon(self.config_file, log, env or {}, prefix, options))
        if wait:
            daemon.wait_for_log("pass finished")
        return daemon

    def close(self):
        for daemon in self.daemons:
            daemon.kill()
        if self.server:
            self.server.start()
            self.server.drop(self.database)


class Daemon:
    def __init__(self, config_file, log, env, prefix, options):
        self.log = log
        with log.open("wb") as stderr:
            command = [*prefix, *ATLASD, "run", "-c", str(config_file)]
            self.process = subprocess.Popen(command, stderr=stderr, env=os.environ | env, **options)

    def logs(self, event=""):
        lines = self.log.read_text().split("\n")[:-1]
        entries = [json.loads(line) for line in lines if line.startswith("{")]
        return [entry for entry in entries if event in entry["event"]]

    def wait_for_log(self, event, count=1):
        def logged():
            assert self.process.poll() is None, self.log.read_text()
            return self.logs(event)[count - 1 :]

        return wait_for(logged)[0]

    @property
    def url(self):
        return f"http://{self.wait_for_log('started')['listen']}"

    def get(self, path, headers=None):
        """The status and the text."""
        request = urllib.request.Request(self.url + path, headers=headers or {})
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(request, timeout=PATIENCE) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read().decode()

    def metric(self, name, **labels):
        """The sum of the matching series; None if there is none."""
        families = text_string_to_metric_families(self.get("/metrics")[1])
        samples = [sample for family in families for sample in family.samples]
        values = [s.value for s in samples if s.name == name and labels.items() <= s.labels.items()]
        return sum(values) if values else None

    def descendants(self):
        return descendants(self.process.pid)

    def workers(self):
        return [pid for child in children(self.process.pid) for pid in children(child)]

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(5)

    def kill(self):
        self.process.kill()
        self.process.wait()


def children(pid):
    return [child for child, parent in _living() if parent == pid]


def descendants(pid):
    return [each for child in children(pid) for each in (child, *descendants(child))]


def alive(pids):
    return set(pids) & {pid for pid, _ in _living()}


def _living():
    for status in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent = status.read_text().rpartition(")")[2].split()[:2]
        except (OSError, ValueError):
            continue
        if state != "Z":
            yield int(status.parent.name), int(parent)
