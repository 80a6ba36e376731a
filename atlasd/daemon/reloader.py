"""Loads the config and rules again when one of their files is saved, or on request."""

import os
import threading
import time
from collections.abc import Callable
from pathlib import Path

from atlasd.config import Setup, load_setup
from atlasd.failure import unexpected
from atlasd.rules import ConfigError, Problem
from atlasd.watch.settling import Settling
from atlasd.watch.sweep import Sighting, sighting

LOOK_EVERY = 0.2  # a handful of stat calls, which also see a swapped link that events would miss
SETTLE = 0.15
RETRY_EVERY = 5.0


class Reloader:
    """On a thread of its own, since a rule file may be on a mount that hangs."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._requested = False
        self._stamps: dict[Path, int | None] = {}

    def load(self) -> Setup:
        """Raises `ConfigError`."""
        opened: set[Path] = set()
        started = time.time()
        known = {path: _stamp(path) for path in self._stamps}
        try:
            setup = load_setup(self._path, opened)
            opened.update(file for rules in setup.rules.values() for file in rules.redact.files)
            opened.update(token.file for token in setup.config.tokens if token.file)
            return setup
        except ConfigError:
            opened.update(known)  # whichever of them is mended
            raise
        except Exception as error:  # a fault of ours must not end all reloading
            raise ConfigError(
                [Problem(str(self._path), None, "", unexpected(error).detail)]
            ) from None
        finally:
            self._stamps = {path: known.get(path) or _stamp(path, started) for path in opened}

    def request(self) -> None:
        """Safe in a signal handler."""
        self._requested = True

    def start(self, deliver: Callable[[Setup | ConfigError], None]) -> None:
        threading.Thread(target=self._run, args=(deliver,), name="reloader", daemon=True).start()

    def _run(self, deliver: Callable[[Setup | ConfigError], None]) -> None:
        # A file that an editor has just emptied is valid, and would drop every rule.
        settling = Settling(SETTLE)
        retry_at, told = float("inf"), ""
        settled: dict[Path, Sighting | None] = {}  # kept, or two files could take turns at waiting
        while True:
            time.sleep(LOOK_EVERY)
            found, now = {path: _look(path) for path in self._stamps}, time.monotonic()
            changed = {p: s for p, s in found.items() if (s and s.stamp) != self._stamps[p]}
            settled = {
                path: seen
                for path, seen in changed.items()
                if (path in settled and settled[path] == seen)
                or settling.is_settled("", str(path), seen or Sighting(0, 0, time.time()), (), now)
            }
            asked = changed or self._requested
            if (asked or now >= retry_at) and settled == changed:
                self._requested = False
                try:
                    deliver(self.load())
                    retry_at, told = float("inf"), ""
                except ConfigError as error:
                    # What was missing may be a file whose name never became known.
                    retry_at = time.monotonic() + RETRY_EVERY
                    if asked or str(error) != told:
                        deliver(error)
                    told = str(error)


def _look(path: Path) -> Sighting | None:
    try:
        return sighting(os.stat(path))
    except OSError:
        return None


def _stamp(path: Path, unless_after: float = float("inf")) -> int | None:
    """A file that was saved while it was being loaded gets a stamp that it cannot have."""
    seen = _look(path)
    return seen and (0 if unless_after < seen.ctime <= time.time() else seen.stamp)
