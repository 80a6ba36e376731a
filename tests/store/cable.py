"""A relay on loopback between a daemon and its database, which a test can cut."""

import socket
import threading
from contextlib import suppress


class Cable:
    def __init__(self, port):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._target, self._ends = port, []
        self._whole = threading.Event()
        self._whole.set()
        self.lose_next_commits_answer = False
        self.requests = 0  # pieces sent to the server
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        """Nothing passes, and neither side is told."""
        self._whole.clear()

    def mend(self):
        self._whole.set()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.mend()
        _hang_up(self._listener, *self._ends)
        for end in (self._listener, *self._ends):
            end.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far = socket.create_connection(("127.0.0.1", self._target))
                self._ends += [near, far]
                for ends in ((near, far, True), (far, near, False)):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._relay, args=ends, daemon=True).start()

    def _relay(self, source, sink, to_server):
        wrote = False
        with suppress(OSError):
            while data := source.recv(2**16):
                self._whole.wait()
                self.requests += to_server
                wrote |= b"INSERT INTO feed" in data
                if wrote and self.lose_next_commits_answer and b"COMMIT\0" in data:
                    self.lose_next_commits_answer = False
                    _hang_up(source)
                    sink.sendall(data)
                    return
                sink.sendall(data)
        self._whole.wait()
        _hang_up(source, sink)


def _hang_up(*ends):
    for end in ends:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
