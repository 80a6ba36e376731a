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
