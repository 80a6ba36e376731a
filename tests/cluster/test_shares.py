from collections import deque

from atlasd.workers.cluster.shares import (
    BUNCH_BYTES,
    BUNCH_FILES,
    THREAD_BYTES,
    Job,
    Pace,
    Share,
    taker,
)
from atlasd.workers.jobs import ParseJob, Site
from atlasd.workers.process import Task


def jobs(path, count=200, size=100):
    return deque(
        Job(Task(None, Site("docs", None, None), ParseJob(path, 0), None), size)
        for _ in range(count)
    )


def test_only_files_that_are_known_to_be_quick_share_a_task():
    pace = Pace()
    assert len(pace.next_share(jobs("a.html")).jobs) == 1
    pace.note(jobs("a.html")[0], 0.002)
    pace.note(jobs("a.pdf")[0], 30)
    assert len(pace.next_share(jobs("b.html")).jobs) == BUNCH_FILES
    assert len(pace.next_share(jobs("b.html", size=BUNCH_BYTES // 3)).jobs) == 3
    assert len(pace.next_share(jobs("b.pdf")).jobs) == 1
    assert len(pace.next_share(jobs("b.html", 2) + jobs("b.pdf")).jobs) == 2


def taken(threads, size, load):
    given = {worker: [] for worker in threads}
    while worker := taker(share := Share([], size, load), threads, given):
        given[worker].append(share)
    return [len(shares) for shares in given.values()]


def test_work_in_flight_is_bounded_and_grows_with_the_cluster():
    threads = {"small": 1, "large": 8}
    assert taken(threads, size=100, load=1) == [1, 8]
    assert taken(threads, size=100, load=0.5) == [2, 16]
    assert taken(threads, size=2 * THREAD_BYTES, load=1) == [1, 4]
    assert taken(threads, size=100 * THREAD_BYTES, load=1) == [1, 1]
