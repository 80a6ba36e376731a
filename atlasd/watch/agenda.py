"""The paths to look at. A file that someone has saved comes before those of a build or a copy."""

import time
from collections.abc import Callable, Collection, Mapping

from atlasd.watch.stamps import Stamps

A_FEW = 32
MEMORY = 1.0  # seconds for which changes count at least; at most twice as long

Group = tuple[bool, str]  # whether its files had been read before, and their top-level folder


class Agenda:
    def __init__(self, known: Stamps) -> None:
        self.paths: set[str] = set()
        self.awaited: set[str] = set()  # saves that were looked at, and have yet to settle
        self._saves: set[str] = set()  # among `paths`
        self._known = known
        self._lately: dict[Group, set[str]] = {}
        self._earlier: dict[Group, set[str]] = {}
        self._since = 0.0

    def add(self, news: Mapping[str, str | None]) -> None:
        """Paths, each with the one that it was moved from, if it was."""
        fresh = [path for path in news if path not in self.paths]
        self.paths.update(fresh)
        for path in (self._loners(fresh) | self.awaited.intersection(fresh)) - {""}:
            # Both ends of a move must be in one report, for the move to be recognised.
            self._saves |= {path, news[path] or path} & self.paths

    def take_saves(self, fits: Callable[[str], bool] = bool) -> set[str]:
        saves = set(filter(fits, self._saves))
        self._saves -= saves
        self.paths -= saves
        return saves

    def take_rest(self) -> set[str]:
        paths, self.paths = self.paths, set()
        return paths

    def _loners(self, paths: Collection[str]) -> set[str]:
        """Those of these changed paths that have had little company of late."""
        if (age := time.monotonic() - self._since) > MEMORY:
            self._earlier = self._lately if age < 2 * MEMORY else {}
            self._lately, self._since = {}, time.monotonic()
        groups: dict[Group, list[str]] = {}
        for path in paths:
            top = path[: path.find("/") + 1]
            groups.setdefault((self._known.get(path) is not None, top), []).append(path)
        small: list[list[str]] = []
        for group, members in groups.items():
            seen = self._lately.setdefault(group, set())
            seen.update(members[: A_FEW + 1] if len(seen) <= A_FEW else ())
            if len(seen | self._earlier.get(group, set())) <= A_FEW:
                small.append(members)
        # A site that is built again has a page in each of many folders.
        many_folders = len(self._lately.keys() | self._earlier.keys()) > A_FEW
        return set() if many_folders else {path for members in small for path in members}
