"""Sweeps find every difference, and a saved file comes before a crowd."""

import random
import shutil

import pytest

from atlasd.daemon import once
from atlasd.disk import Folder, stamp_of
from atlasd.watch.agenda import Agenda
from atlasd.watch.selection import select
from atlasd.watch.stamps import Stamps
from atlasd.watch.sweep import Sweep
from tests.harness import wait_for


def disturb(root, chance):
    """Writes or removes something. Files and folders share their names, so they trade places."""
    path = root.joinpath(*chance.choices(["a.md", "b.md", "c.md"], k=chance.randint(1, 3)))
    blocking = next((parent for parent in path.parents if parent.is_file()), None)
    top = blocking or path
    if top.exists():
        shutil.rmtree(top) if top.is_dir() else top.unlink()
    if chance.random() < 0.7:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("x" * chance.randrange(1000))
    return top.relative_to(root).as_posix()


@pytest.mark.parametrize("seed", range(5))
def test_whole_sweeps_and_single_looks_keep_the_stamps_equal_to_the_disk(tmp_path, seed):
    chance, known = random.Random(seed), Stamps()
    for _ in range(200):
        hint = chance.choice(["", disturb(tmp_path, chance)])
        listing = Sweep(Folder(str(tmp_path)), select(), known).look(hint)
        for path in listing.gone:
            known.discard(path)
        for path, seen in listing.changed.items():
            known[path] = seen.stamp
        files = (path for path in tmp_path.rglob("*") if path.is_file())
        on_disk = {str(path.relative_to(tmp_path)): stamp_of(path.stat()) for path in files}
        copy = known.copy()
        assert {path: copy.get(path) for path in copy.under("")} == on_disk


def saves_among(known, news):
    agenda = Agenda(known)
    agenda.add(news)
    return agenda.take_saves()


def test_a_file_in_another_folder_or_an_edit_stands_out_from_a_crowd_of_new_files():
    known = Stamps()
    known["copy/old.md"] = 1
    crowd = [f"copy/{number}/index.html" for number in range(100)]
    saved = {"copy/old.md", "notes/new.md", "new.md"}
    assert saves_among(known, dict.fromkeys([*crowd, *saved])) == saved
    assert not saves_among(known, {f"{number}/index.html": None for number in range(100)})
    moved = dict.fromkeys(crowd) | {"notes/moved.html": crowd[0]}
    assert saves_among(known, moved) == {"notes/moved.html", crowd[0]}


def test_a_save_overtakes_a_burst_in_its_own_source(project):
    project.configure(workers=1)
    daemon = project.start()
    for number in range(5000):
        project.write(f"staging/{number // 100}/{number}.md", f"Note {number}.")
    (project.root / "staging").rename(project.root / "docs/burst")
    project.write("docs/saved.md", "Saved.")
    wait_for(lambda: daemon.metric("atlasd_files", state="indexed") == 5001, 120)
    assert [entry["id"] for entry in project.changes()].index("docs/saved.md") < 2500


def test_a_folder_may_have_the_name_of_vims_trial_file(project):
    project.write("docs/4913/ticket.md", "A ticket.")
    project.write("docs/notes/4913", "")
    project.sync()
    assert project.states() == {"docs/4913/ticket.md": "indexed"}


def test_a_sync_never_gives_up_on_new_files_before_a_second_look(project, monkeypatch):
    # As if there were so many that looking at them again took longer than the sync waits.
    monkeypatch.setattr(once, "WRITER_PATIENCE", -0.4)
    project.configure(settle=0.6)
    project.write("docs/a.md", "New.")
    assert project.sync()["parsed"] == 1
