"""The process that workers are forked from: it has the parsers loaded, and no threads.

The standard library's fork server always starts a new interpreter, which would import everything
a second time: half a second of every command. This one is forked from the command itself.
"""

import atexit
import gc
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from multiprocessing.reduction import recv_handle, send_handle
from typing import NoReturn

from atlasd.workers import child

_PRELOADED = ("atlasd.workers.jobs", "atlasd.parsers.html", "atlasd.parsers.markdown", "bs4")
_REMEMBERED_EXITS = 1000


class ForkServer:
    """Starts by itself when it is first needed, and again if it is killed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._channel: Connection | None = None
        self._spawned: subprocess.Popen[bytes] | None = None
        self._forked: int | None = None

    def start_from_here(self) -> None:
        """Only while this process has one thread, and holds no store or listening socket."""
        self._channel, theirs = Pipe()
        self._forked = os.fork()
        if not self._forked:
            self._channel.close()
            serve(theirs)
        theirs.close()

    def fork(self, pipe: Connection, lifeline: Connection, memory_mb: int) -> int:
        """The new worker's process id. Raises `OSError` and `EOFError`."""
        with self._lock:
            if self._channel is None or self._channel.poll():  # it never speaks first
                self._start_anew()
            assert self._channel is not None
            self._channel.send(("fork", memory_mb))
            for end in (pipe, lifeline):
                send_handle(self._channel, end.fileno(), 0)
            pid: int = self._channel.recv()
            return pid

    def exit_code(self, pid: int) -> int | None:
        """Of a worker that is ending. None if nobody knows."""
        for _ in range(100):
            with self._lock:
                try:
                    assert self._channel is not None
                    self._channel.send(("exit code", pid))
                    code: int | None = self._channel.recv()
                except (OSError, EOFError):
                    return None
            if code is not None:
                return code
            time.sleep(0.01)
        return None

    def stop(self) -> None:
        """Ends a server that was spawned, which would else outlive this process for a moment."""
        if self._spawned:
            self._spawned.kill()
            self._spawned.wait()

    def _start_anew(self) -> None:
        if self._forked:
            os.waitpid(self._forked, 0)
            self._forked = None
        if self._spawned:
            self._spawned.wait()
        self._channel, theirs = Pipe()
        script = f"from {__name__} import *; serve(Connection({theirs.fileno()}))"
        with theirs:
            self._spawned = subprocess.Popen(
                [sys.executable, "-P", "-c", script],
                pass_fds=[theirs.fileno()],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            )


FORK_SERVER = ForkServer()
atexit.register(FORK_SERVER.stop)


def serve(channel: Connection) -> NoReturn:
    """Until the other end closes."""
    try:
        _prepare()
        exits: dict[int, int] = {}
        while True:
            has_request = channel.poll(1)
            _reap(exits)
            if has_request:
                request, number = channel.recv()
                channel.send(_fork(channel, number) if request == "fork" else exits.get(number))
    except (EOFError, ConnectionError):
        os._exit(0)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        os._exit(1)


def _prepare() -> None:
    # A terminal signals the whole process group; only the command decides what ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    for module in _PRELOADED:
        import_module(module)
    gc.freeze()  # else each worker's collector would touch, and so copy, every shared page


def _fork(channel: Connection, memory_mb: int) -> int:
    pipe, lifeline = Connection(recv_handle(channel)), Connection(recv_handle(channel))
    with pipe, lifeline:
        if pid := os.fork():
            return pid
        try:
            channel.close()
            child.serve(pipe, lifeline, memory_mb)
        finally:
            os._exit(1)


def _reap(exits: dict[int, int]) -> None:
    with suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            exits[ended[0]] = os.waitstatus_to_exitcode(ended[1])
            if len(exits) > _REMEMBERED_EXITS:
                del exits[next(iter(exits))]
