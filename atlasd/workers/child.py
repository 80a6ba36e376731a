"""The inside of a worker process."""

import fcntl
import os
import resource
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from atlasd.failure import ParseError, unexpected

SLOW_STEP = "slow step"  # sent before each slow step; the answer says whether to go on
MAX_CONTEXTS = 64

# A job gets its shared context, its own argument, and the function to call before a slow step.
JobFunction = Callable[[Any, Any, Callable[[], None]], Any]


class Deferred(BaseException):
    """This slot is for quick jobs. Not an `Exception`, so that it passes through parsers."""


def serve(pipe: Connection, lifeline: Connection, memory_mb: int) -> None:
    _end_with_parent(lifeline)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold unredacted text
    _cap_memory(memory_mb)
    _silence()
    contexts: dict[int, Any] = {}
    while True:
        function, number, context, argument = pipe.recv()
        if context is not None:
            contexts[number] = context
        with suppress(Deferred):
            pipe.send((attempt(function, contexts[number], argument, partial(_slow_step, pipe)),))


def attempt(function: JobFunction, *arguments: Any) -> Any:
    """The job's result, or a `ParseError`."""
    try:
        return function(*arguments)
    except Exception as error:
        return error if isinstance(error, ParseError) else unexpected(error)


def _slow_step(pipe: Connection) -> None:
    pipe.send(SLOW_STEP)
    if not pipe.recv():
        raise Deferred


def _end_with_parent(lifeline: Connection) -> None:
    # The kernel sends SIGIO, which is deadly, when the parent's end closes. Unlike a thread that
    # watches, this also ends a worker that hangs in native code with the interpreter locked.
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    if lifeline.poll():
        os._exit(1)


def _cap_memory(memory_mb: int) -> None:
    # The parent enforces the limit itself, and can name the cause. This stops what outruns it,
    # and leaves room for address space that is reserved but never used.
    wanted = (2 * memory_mb + 256) * 2**20
    _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    if ceiling == resource.RLIM_INFINITY or wanted < ceiling:
        resource.setrlimit(resource.RLIMIT_DATA, (wanted, ceiling))


def _silence() -> None:
    # Libraries print warnings that quote the document, and those are not redacted.
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
