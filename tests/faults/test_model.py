"""Random file operations, rule edits and restarts, held against a simple model."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from atlasd.config import load_setup
from atlasd.store.database import open_writer
from atlasd.sync.engine import Engine
from tests.faults.checks import Follower, essence
from tests.harness import Project, page, wait_for

SOURCES = st.sampled_from(["docs", "site"])
FOLDERS = st.sampled_from(["x", "y"])
NAMES = st.sampled_from(["a", "b"])
SUFFIX = {"docs": ".md", "site": ".html"}


class Syncing(RuleBasedStateMachine):
    """`docs` holds Markdown and `site` HTML, and no text is in two files: twins go by key."""

    def __init__(self, server=None):
        super().__init__()
        self.project = Project(Path(tempfile.mkdtemp()) / "project")
        if server:
            self.project.use(server)
        self.project.configure(settle=0.01, delete_grace=0.01)
        self.project.source("site")
        self.files = {}  # (source, folder, name) -> its number
        self.written = 0
        self.options = dict.fromkeys(SUFFIX, (False, 0, False, False))
        for source in SUFFIX:
            self.project.write(f"{source}/keep.xyz", "")
        self.follower = Follower(self.project)
        self.start()

    def start(self):
        setup = load_setup(self.project.config_file)
        self.store = open_writer(setup.config)
        self.engine = Engine(self.store, setup)

    def stop(self):
        self.engine.close()
        self.store.close()

    def path(self, source, folder, name):
        return self.project.root / source / folder / f"{name}{SUFFIX[source]}"

    @rule(source=SOURCES, folder=FOLDERS, name=NAMES)
    def write(self, source, folder, name):
        self.written += 1
        self.files[source, folder, name] = self.written
        text = f"Text {self.written} on KEY-1"
        self.project.write(
            self.path(source, folder, name), text if source == "docs" else page(text)
        )

    @rule(source=SOURCES, folder=FOLDERS, name=NAMES)
    def delete(self, source, folder, name):
        if self.files.pop((source, folder, name), None):
            self.path(source, folder, name).unlink()

    @rule(source=SOURCES, folder=FOLDERS, old=NAMES, new=NAMES)
    def rename(self, source, folder, old, new):
        if (source, folder, old) in self.files:
            self.files[source, folder, new] = self.files.pop((source, folder, old))
            self.path(source, folder, old).rename(self.path(source, folder, new))

    @rule(source=SOURCES, old=FOLDERS, new=FOLDERS)
    def move_folder(self, source, old, new):
        root = self.project.root / source
        if old != new and (root / old).exists():
            shutil.rmtree(root / new, ignore_errors=True)
            (root / old).rename(root / new)
            kept = {key: n for key, n in self.files.items() if key[:2] != (source, new)}
            self.files = {
                (s, new if (s, f) == (source, old) else f, name): n
                for (s, f, name), n in kept.items()
            }

    @rule(
        source=SOURCES,
        options=st.tuples(st.booleans(), st.integers(0, 1), st.booleans(), st.booleans()),
    )
    def edit_rules(self, source, options):
        grouped, priority, tagged, redacted = self.options[source] = options
        rules = {
            "dedup": {"group": "g", "priority": priority} if grouped else {},
            "acl": [{"match": "x/", "tags": ["hr"]}] * tagged,
            "redact": {"patterns": [{"name": "key", "pattern": "KEY-1"}] * redacted},
        }
        self.project.rules(rules, source)
        self.engine.configure(load_setup(self.project.config_file))

    @rule(steps=st.integers(1, 4))
    def work_a_little(self, steps):
        for _ in range(steps):
            self.engine.wake()
            self.engine.step()

    @rule()
    def restart(self):
        self.stop()
        self.start()

    def expected(self):
        candidates = {}
        for (source, folder, name), number in self.files.items():
            grouped, priority, tagged, redacted = self.options[source]
            tags = ["hr"] * (tagged and folder == "x")
            text = f"Text {number} on {'[REDACTED:key]' if redacted else 'KEY-1'}\n"
            page_ = ("g" if grouped else source, folder, name, *tags)
            entry = (-priority, source, f"{source}/{folder}/{name}{SUFFIX[source]}", text, tags)
            candidates.setdefault(page_, []).append(entry)
        return {name: (text, tags) for *_, name, text, tags in map(min, candidates.values())}

    @rule()
    def come_to_rest(self):
        def in_step():
            self.engine.wake()
            self.engine.step()
            documents = self.project.documents()
            served = {name: (doc["text"], doc["acl_tags"]) for name, doc in documents.items()}
            return self.engine.at_rest and served == self.expected()

        wait_for(in_step)
        assert self.follower.catch_up() == essence(self.project.documents())

    def teardown(self):
        try:
            self.come_to_rest()
        finally:
            self.stop()
            self.project.close()
            shutil.rmtree(self.project.root.parent)


TestSyncing = Syncing.TestCase
TestSyncing.settings = settings(
    max_examples=12,
    stateful_step_count=50,
    deadline=None,
    derandomize=True,
    phases=[Phase.generate],  # shrinking would wait out a time limit for each try
    suppress_health_check=list(HealthCheck),
)


def test_syncing_into_postgres(postgres):
    fewer = settings(TestSyncing.settings, max_examples=4)
    run_state_machine_as_test(lambda: Syncing(postgres), settings=fewer)
