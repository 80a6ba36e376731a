"""Lists a folder's files with their stamps."""

import errno
import os
import stat
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from atlasd.disk import Folder, stamp_of
from atlasd.watch.selection import Selection
from atlasd.watch.stamps import Stamps

_ABSENT = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)
_AT_A_TIME = 200  # entries between two calls of `alive`


class Sighting(NamedTuple):
    stamp: int
    size: int
    ctime: float


@dataclass
class Listing:
    """What was found, beside what was known."""

    changed: dict[str, Sighting] = field(default_factory=dict)
    unchanged: int = 0
    gone: list[str] = field(default_factory=list)
    blind: dict[str, str] = field(default_factory=dict)  # path -> why it could not be looked at


def sighting(status: os.stat_result) -> Sighting:
    return Sighting(stamp_of(status), status.st_size, status.st_ctime)


def is_under(path: str, folders: Container[str]) -> bool:
    """Whether `path` is, or lies in, one of `folders`. The root is the empty string."""
    while path not in folders:
        if not path:
            return False
        path = path.rpartition("/")[0]
    return True


class Sweep:
    """One look at some paths of a folder. `alive` is called as it makes progress."""

    def __init__(
        self,
        folder: Folder,
        selection: Selection,
        known: Stamps | None = None,
        alive: Callable[[], None] = lambda: None,
    ) -> None:
        self.folder, self.selection, self.alive = folder, selection, alive
        self.known = known or Stamps()
        self.listing = Listing()
        self._pending: list[tuple[str, bool]] = []  # folders, and whether a link led there

    def look(self, path: str = "") -> Listing:
        """Adds a file, or all that is under a folder, to the listing."""
        if path:
            self._entry(path, False)
        else:
            self._pending.append(("", False))
        while self._pending:
            folder, linked = self._pending.pop()
            self.alive()
            try:
                # Through the folder's descriptor, each file costs a look-up of its name alone.
                descriptor = os.open(f"{self.folder.root}/{folder}", os.O_RDONLY | os.O_DIRECTORY)
                try:
                    self._scan(descriptor, folder, linked)
                finally:
                    os.close(descriptor)
            except OSError as error:
                self._failed(folder, error)
        return self.listing

    def _scan(self, descriptor: int, folder: str, linked: bool) -> None:
        prefix = f"{folder}/" if folder else ""
        known, listing = self.known.node(folder), self.listing
        seen: list[str] = []
        with os.scandir(descriptor) as entries:
            while some := list(islice(entries, _AT_A_TIME)):
                self.alive()
                for entry in some:
                    seen.append(name := entry.name)
                    if not entry.is_file(follow_symlinks=False):
                        seen.append(f"{name}/")
                        self._entry(prefix + name, linked)
                    elif name in known or self.selection.watches(prefix + name):
                        try:
                            status = entry.stat()
                        except OSError as error:
                            self._failed(prefix + name, error)
                            continue
                        if known.get(name) == stamp_of(status):
                            listing.unchanged += 1
                        else:
                            listing.changed[prefix + name] = sighting(status)
        for name in known.keys() - seen:
            path = prefix + name
            listing.gone += self.known.under(path[:-1]) if name.endswith("/") else [path]

    def _entry(self, path: str, linked: bool) -> None:
        """Looks at anything but a plain file of a scan."""
        full = f"{self.folder.root}/{path}"
        try:
            status = os.lstat(full)
            is_link = stat.S_ISLNK(status.st_mode)
            if is_link and self.folder.holds(path):
                status = os.stat(full)
        except OSError as error:
            self._failed(path, error)
            return
        if stat.S_ISDIR(status.st_mode):
            # One link a path, and none to a folder above: no loop and no blow-up is possible.
            if self.selection.enters(path) and not (is_link and (linked or _leads_up(full))):
                self._pending.append((path, linked or is_link))
                self.listing.gone += [path] if path in self.known else []
            else:
                self._absent(path)
            return
        self.listing.gone += self.known.under(path)
        if self.known.get(path) == stamp_of(status):
            self.listing.unchanged += 1
        elif path in self.known or self.selection.watches(path):
            self.listing.changed[path] = sighting(status)

    def _failed(self, path: str, error: OSError) -> None:
        matters = path in self.known or self.selection.enters(path)
        if not path or (error.errno not in _ABSENT and matters):
            self.listing.blind[path] = error.strerror or str(error)
        else:
            self._absent(path)

    def _absent(self, path: str) -> None:
        self.listing.gone += [path] if path in self.known else []
        self.listing.gone += self.known.under(path)


def _leads_up(link: str) -> bool:
    parent = os.path.realpath(os.path.dirname(link))
    return f"{parent}/".startswith(os.path.realpath(link).rstrip("/") + "/")
