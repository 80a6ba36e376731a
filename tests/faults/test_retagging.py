"""A sidecar's tags go ahead of its file, whatever else happens at that moment."""

import shutil
import time
from contextlib import closing

import pytest

from atlasd.config import load_setup
from atlasd.store.database import open_writer
from atlasd.sync.engine import TICK, Engine
from atlasd.sync.retagging import PATIENCE
from tests.faults.checks import fill
from tests.harness import stays, wait_for
from tests.pdfs import text_pdf

pytestmark = pytest.mark.databases


class Stepper:
    """An engine that moves only when told, so that things can be made to coincide."""

    def __init__(self, project, engine):
        self.project, self.engine = project, engine

    def step(self, after=0.02):
        time.sleep(after)
        self.engine.wake()
        self.engine.step()
        return True

    def until(self, condition):
        wait_for(lambda: self.step() and condition(), 10)

    def rest(self):
        self.until(lambda: self.engine.at_rest and not self.engine.unsettled)

    def reload(self):
        self.engine.configure(load_setup(self.project.config_file))

    def tags(self):
        return [document["acl_tags"] for document in self.project.documents().values()]


@pytest.fixture
def stepper(project):
    """With one document for `staff`."""
    project.write("docs/a.pdf", text_pdf("The first version."))
    project.write("docs/a.pdf.meta.yaml", "acl_tags: [staff]")
    setup = load_setup(project.config_file)
    with open_writer(setup.config) as store, closing(Engine(store, setup)) as engine:
        (stepper := Stepper(project, engine)).rest()
        yield stepper


def unread(project):
    """A file that is open for writing is not read."""
    return (project.root / "docs/a.pdf").open("ab")


@pytest.mark.parametrize("gone", ["files", "root"])
def test_files_that_go_with_their_sidecars_are_held_like_any_others(project, gone):
    fill(project, 12, "docs/hr")
    for number in range(12):
        project.write(f"docs/hr/{number}.md.meta.yaml", "acl_tags: [hr]")
    project.write("docs/keep.md", "Keep.")
    daemon, cursor = project.start(), project.cursor()
    folder = project.root / ("docs/hr" if gone == "files" else "docs")
    folder.rename(project.root / "away")
    folder.mkdir()
    wait_for(lambda: daemon.metric("atlasd_held_deletions"))
    stays(lambda: project.changes(cursor) == [], PATIENCE + 3 * TICK)
    shutil.copytree(project.root / "away", folder, dirs_exist_ok=True)
    wait_for(lambda: not daemon.metric("atlasd_held_deletions"))
    assert project.changes(cursor) == []


def test_a_result_with_the_old_tags_does_not_stand_for_the_new(project, stepper):
    project.write("docs/a.pdf", text_pdf("The second version."))
    stepper.until(lambda: stepper.engine.pending)
    time.sleep(0.5)  # its result waits for the next step
    with unread(project):
        project.write("docs/a.pdf.meta.yaml", "acl_tags: [hr]")
        stepper.step(after=0.5)
        stepper.until(lambda: stepper.tags() == [["hr"]])


@pytest.mark.parametrize("change", ["workers", "rules"])
def test_a_reload_neither_drops_nor_undoes_new_tags(project, stepper, change):
    with unread(project):
        project.write("docs/a.pdf.meta.yaml", "acl_tags: [hr]")
        stepper.step(after=0.5)
        stepper.step(after=PATIENCE + 0.1)  # a worker is asked for the tags
        project.configure(workers=1) if change == "workers" else project.rules({"url": "x:{path}"})
        stepper.reload()
        stepper.step(after=TICK + 0.1)
        stepper.until(lambda: stepper.tags() == [["hr"]] and not stepper.engine.restamping)


def test_added_readers_do_not_get_the_last_good_version_of_a_broken_file(project, stepper):
    project.write("docs/a.pdf", b"%PDF-1.7 broken")
    stepper.until(lambda: project.states() == {"docs/a.pdf": "stale"})
    with unread(project):
        project.write("docs/a.pdf.meta.yaml", "acl_tags: [public]")
        stepper.until(lambda: stepper.tags() != [["staff"]])
        assert stepper.tags() == []


def test_a_second_edit_applies_like_the_first(project, stepper):
    with unread(project):
        for tag in ("hr", "board"):
            before = stepper.tags()
            project.write("docs/a.pdf.meta.yaml", f"acl_tags: [{tag}]")
            stepper.until(lambda before=before: stepper.tags() != before)
            assert stepper.tags() == [[tag]]


def test_tags_that_fell_back_on_the_rule_follow_the_rule(project, stepper):
    project.rules({"acl": [{"match": "**", "tags": ["all"]}]})
    stepper.reload()
    stepper.rest()
    with unread(project):
        project.write("docs/a.pdf.meta.yaml", "title: No tags")
        stepper.until(lambda: stepper.tags() == [["all"]])
        project.rules({"acl": [{"match": "**", "tags": ["hr"]}]})
        stepper.reload()
        stepper.until(lambda: stepper.tags() == [["hr"]])
