"""Turns file system events into hints of where to look."""

import os
import threading
from collections.abc import Callable

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

EVERYTHING = ""
MAX_HINTS = 20_000  # past this, one sweep is cheaper than a look at each

_WANTED: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileClosedEvent),
    *(events.FileMovedEvent, events.FileDeletedEvent, events.FileAttribEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent),
    *(events.DirAttribEvent, events.EventsLostEvent),
]


class Hints(events.FileSystemEventHandler):
    """The paths that events have named since the last `take`."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self.unclosed: set[str] = set()  # written to, with no close heard since
        self._wake = wake
        self._paths: dict[str, str | None] = {}
        self._lock = threading.Lock()
        self._prefix = ""
        self._observer: BaseObserver | None = None

    @property
    def listening(self) -> bool:
        """A watch ends quietly when its root is deleted."""
        observer = self._observer
        return observer is not None and any(e.is_alive() for e in observer.emitters)

    def listen(self, root: str) -> None:
        """Raises `OSError` if the kernel has no watches left."""
        self.close()
        real = os.path.realpath(root)
        self._prefix = real.rstrip("/") + "/"
        observer = Observer()
        observer.schedule(self, real, recursive=True, event_filter=_WANTED)
        observer.start()
        self._observer = observer

    def close(self) -> None:
        if self._observer is not None:
            self._observer.stop()
            self._observer = None

    def take(self) -> dict[str, str | None]:
        """Each with the path that it was moved from, if it was."""
        with self._lock:
            paths, self._paths = self._paths, {}
        return paths

    def dispatch(self, event: events.FileSystemEvent) -> None:
        path = self._relative(event.src_path)
        if isinstance(event, events.FileModifiedEvent):
            self.unclosed.add(path)
        elif isinstance(event, events.EventsLostEvent) or len(self.unclosed) > MAX_HINTS:
            self.unclosed.clear()
        elif not isinstance(event, events.FileAttribEvent):
            self.unclosed.discard(path)
        with self._lock:
            self._paths.setdefault(path if len(self._paths) < MAX_HINTS else EVERYTHING)
            if event.dest_path and path in self._paths:
                self._paths[self._relative(event.dest_path)] = path
        self._wake()

    def _relative(self, path: str | bytes) -> str:
        name = os.fsdecode(path)
        # Kubernetes updates a volume by swapping this one link.
        if not name.startswith(self._prefix) or name.endswith("/..data"):
            return EVERYTHING
        return name[len(self._prefix) :]
