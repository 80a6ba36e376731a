from atlasd.sync.backlog import WINDOW, Backlog
from atlasd.sync.tracker import Tag
from atlasd.workers.jobs import ParseJob, RestampJob, parse_file, restamp_file
from atlasd.workers.process import Task


def test_what_is_begun_again_keeps_its_place_before_a_backfill():
    backlog = Backlog(keeps_trying=True)
    for number in range(2 * WINDOW):
        backlog.add(f"{number}.md")
    backlog.start(Task(restamp_file, None, RestampJob([], None), Tag(None, "tight.md", None, 0)))
    save = Tag(None, "saved.md", None, 0)
    backlog.start(Task(parse_file, None, ParseJob("saved.md", 1), save, urgent=True))
    backlog.restart()
    assert backlog.take(readable=False) == [("tight.md", None, False)]
    assert backlog.take(readable=True)[0] == ("saved.md", None, True)


def start_all(backlog, taken):
    for path, _, _ in taken:
        backlog.start(Task(parse_file, None, ParseJob(path, 1), Tag(None, path, None, 0)))


def test_a_restamp_does_not_wait_for_files_that_wait_for_a_cluster():
    backlog = Backlog(keeps_trying=True)
    for number in range(2 * WINDOW):
        backlog.add(f"{number}.md")
    start_all(backlog, backlog.take(readable=True))
    backlog.restamps["tight.md"] = None  # as when its worker was killed
    assert backlog.take(readable=True) == [("tight.md", None, False)]


def test_a_restamp_is_owed_until_its_task_is_made_whichever_queue_it_is_taken_from():
    backlog = Backlog(keeps_trying=True)
    backlog.restamps |= dict.fromkeys(["saved.md", "tight.md"])
    backlog.add("saved.md", urgent=True)
    taken = backlog.take(readable=True)
    assert len(backlog.take(readable=False)) == 2  # as after the store failed
    backlog.seen_to(path for path, _, _ in taken)
    assert not backlog.restamping
