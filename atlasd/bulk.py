"""Parses many files to text, in order, without a store."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from queue import SimpleQueue
from typing import Any, NamedTuple

from atlasd.corpus import LocalFile, parse_local
from atlasd.failure import ParseError, Reason
from atlasd.pipeline.record import to_json
from atlasd.rules import Rules

WORKERS_FROM_BYTES = 2 * 2**20  # a smaller job would not win back their start
AHEAD = 64  # files parsed ahead of the one whose turn it is


class Rendering(NamedTuple):
    rules: Rules
    as_json: bool


def render_all(
    files: Sequence[LocalFile], rendering: Rendering
) -> Iterator[tuple[LocalFile, str | ParseError]]:
    """To be called before the process has threads, as it may fork."""
    if len(files) > 1 and sum(file.size for file in files) >= WORKERS_FROM_BYTES:
        return _in_workers(files, rendering)
    return ((file, render(rendering, file)) for file in files)


def render(
    rendering: Rendering, file: LocalFile, slow_step: Callable[[], None] = lambda: None
) -> str | ParseError:
    try:
        documents = parse_local(file, rendering.rules, slow_step)
    except ParseError as error:
        return error
    except FileNotFoundError:
        return ParseError(Reason.UNREADABLE, "the file is gone")
    if rendering.as_json:
        return "".join(to_json(document.to_dict()) + "\n" for document in documents)
    return "\n".join(document.text for document in documents)


def _in_workers(
    files: Sequence[LocalFile], rendering: Rendering
) -> Iterator[tuple[LocalFile, str | ParseError]]:
    from atlasd.config import Limits, usable_cpus
    from atlasd.workers.pool import Pool
    from atlasd.workers.process import Task, warm_up

    warm_up()
    pool = Pool(usable_cpus(), Limits(), lambda task, result: task.tag.put(result))
    started: deque[tuple[LocalFile, SimpleQueue[Any]]] = deque()
    try:
        for count, file in enumerate(files, 1):
            started.append((file, SimpleQueue()))
            pool.submit(Task(render, rendering, file, started[-1][1], file.size))
            while len(started) > (AHEAD if count < len(files) else 0):
                first, result = started.popleft()
                yield first, result.get()
    finally:
        pool.close()
