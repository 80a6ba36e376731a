"""One thread a folder, so that a hung mount holds up nobody else."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from atlasd.disk import Folder, printable
from atlasd.watch.agenda import A_FEW, Agenda
from atlasd.watch.selection import Selection
from atlasd.watch.settling import Settling
from atlasd.watch.stamps import Stamps
from atlasd.watch.sweep import Listing, Sighting, Sweep, is_under

if TYPE_CHECKING:
    from atlasd.watch.events import Hints

ROOT_CHECK = 1.0  # seconds between checks that the root is still the same folder
HUNG_AFTER = 10.0
GATHER = 0.01  # events come in bursts
INTERRUPT_EVERY = 0.05  # seconds of a long look, after which saved files get a turn
CATCH_UP = 1.0  # seconds from the end of a long look until what waited for it has been reported


class Timing(NamedTuple):
    settle: float
    sweep_interval: float | None  # None: sweep once, and listen to no events


@dataclass(frozen=True)
class Report:
    """What a watcher found since its last report."""

    watcher: "Watcher"
    changed: dict[str, Sighting] = field(default_factory=dict)  # settled, and ready to be read
    taken: Sequence[str] = ()  # those that the source takes; in order, to share a folder's look-ups
    urgent: bool = False  # whether someone has saved these files, and is waiting for them
    gone: list[str] = field(default_factory=list)
    unsettled: frozenset[str] = frozenset()  # there, but still being written
    untried: bool = False  # whether some of those have yet to get a second look
    swept: bool = False  # whether the whole folder was listed, or tried
    root_id: str | None = None  # tells one folder from another at the same path
    down: str | None = None  # why the root cannot be listed
    empty: bool = False  # whether the root looks like a mount point with nothing mounted
    blind: str | None = None  # a part that cannot be looked at
    deaf: str | None = None  # why no events arrive


class Watcher:
    def __init__(
        self,
        folder: Folder,
        selection: Selection,
        timing: Timing,
        known: Stamps,
        root_id: str | None,
        send: Callable[[Report], None],
    ) -> None:
        """`known` has the stamps that need no report, and `root_id` the root that they are from."""
        self._folder, self._selection, self._timing, self._send = folder, selection, timing, send
        self._known = known
        self._filled_root = root_id
        self._root: str | None = None
        self._settling = Settling(timing.settle)
        self._agenda = Agenda(known)
        self._hints: Hints | None = None
        self._overtaken: set[str] = set()  # looked at during a long look, whose view is older
        self._next_interruption = float("inf")
        self._behind_until = 0.0
        self._untried = False  # as last reported
        self._has_news = False  # whether this step's look answers events, or is a mere sweep
        self._witnessed = False  # whether events have told of every change since the last look
        self._wake = threading.Event()
        self._stopped = False
        self._next_sweep = 0.0
        self._beat = time.monotonic()
        self._down: str | None = None
        self._empty = False
        self._deaf: str | None = None
        self._again: deque[str] = deque()
        self._blind: dict[str, str] = {}
        threading.Thread(target=self._run, name="watcher", daemon=True).start()

    @property
    def hung(self) -> bool:
        return time.monotonic() - self._beat > HUNG_AFTER

    @property
    def behind(self) -> bool:
        """Whether events wait for a long look to end."""
        return time.monotonic() < self._behind_until

    def sweep_soon(self) -> None:
        self._next_sweep = 0.0
        self._wake.set()

    def report_again(self, path: str) -> None:
        """Has a file reported once more, as changed or as gone."""
        self._again.append(path)
        self._wake.set()

    def stop(self) -> None:
        self._stopped = True
        self._wake.set()

    def _run(self) -> None:
        if self._timing.sweep_interval is not None:
            from atlasd.watch.events import Hints

            self._hints = Hints(self._wake.set)
        while not self._stopped:
            self._alive()
            self._wake.clear()
            self._step()
            due = min(self._next_sweep, self._settling.next_due()) - time.monotonic()
            if self._agenda.paths or self._wake.wait(min(max(due, GATHER), ROOT_CHECK)):
                time.sleep(GATHER)
        if self._hints:
            self._hints.close()

    def _alive(self) -> None:
        self._beat = time.monotonic()
        if self._beat > self._next_interruption:
            self._interrupt()

    def _step(self) -> None:
        self._notice(self._settling.waiting)
        root = _identify(self._folder.root)
        ended = self._hints and root and not self._deaf and not self._hints.listening
        self._witnessed = root == self._root and not ended and self._hints is not None
        saves, paths = self._agenda.take_saves(), self._agenda.take_rest()
        self._has_news = bool(paths)
        if root != self._root or ended:
            self._root = root
            self._listen()
            paths.add("")
        doubtful = self._down or self._empty
        # Only a whole sweep can speak for a root that is new or in doubt.
        trusted = self._witnessed and not doubtful
        if "" in paths or time.monotonic() >= self._next_sweep or (doubtful and paths | saves):
            self._next_sweep = time.monotonic() + (self._timing.sweep_interval or float("inf"))
            paths = {""}
        for some in (saves, paths) if trusted else (paths | saves,):
            if some:
                self._next_interruption = self._beat + INTERRUPT_EVERY if trusted else float("inf")
                self._look(some, urgent=some is saves or (trusted and "" in some))
                self._next_interruption = float("inf")
                self._overtaken.clear()

    def _notice(self, settling: Iterable[str]) -> None:
        """Gathers what events have named, what was asked for, and what is due of `settling`."""
        asked = [self._again.popleft() for _ in range(len(self._again))]
        news = dict.fromkeys([*asked, *self._settling.due(settling)])
        news |= self._hints.take() if self._hints else {}
        self._agenda.add({p: origin for p, origin in news.items() if self._selection.reaches(p)})
        for path in asked:
            self._known[path] = None
            self._settling.waiting.pop(path, None)  # else it would be no news, and go unanswered

    def _interrupt(self) -> None:
        """Within a long look, looks at the files that have been saved meanwhile."""
        self._next_interruption = float("inf")
        self._notice(self._agenda.awaited)
        root, known, overtaken = self._folder.root, self._known, self._overtaken
        if files := self._agenda.take_saves(lambda p: p in known or os.path.isfile(f"{root}/{p}")):
            self._overtaken = set()
            self._look(files, urgent=True)
            self._overtaken = overtaken | files
        if self._has_news or self._agenda.paths:
            self._behind_until = time.monotonic() + CATCH_UP
        self._next_interruption = time.monotonic() + INTERRUPT_EVERY

    def _listen(self) -> None:
        if self._hints is None or self._root is None:
            return
        try:
            self._hints.listen(self._folder.root)
            self._deaf = None
        except OSError as error:
            self._deaf = error.strerror or str(error)

    def _look(self, paths: set[str], urgent: bool) -> None:
        sweep = Sweep(self._folder, self._selection, self._known, self._alive)
        for path in paths:
            if not path or not is_under(path.rpartition("/")[0], paths):
                self._alive()
                sweep.look(path)
        listing = sweep.listing
        if _identify(self._folder.root) != self._root:  # swapped or unmounted meanwhile
            self.sweep_soon()
            return
        self._blind = {p: why for p, why in self._blind.items() if not is_under(p, paths)}
        self._blind |= listing.blind
        if swept := "" in paths:
            witnessed = self._witnessed and not self._deaf
            self._judge_root(listing, emptied=witnessed or len(listing.gone) == 1)
        stirred = self._hold_back_unsettled(paths, listing)
        changed, taken = listing.changed, sorted(filter(self._takes, listing.changed))
        gone = [] if self._down else [p for p in listing.gone if p not in self._overtaken]
        for path in gone:
            self._known.discard(path)
            self._settling.waiting.pop(path, None)
        saves = self._agenda.awaited | (paths if urgent else set())
        self._agenda.awaited = {path for path in saves if path in self._settling.waiting}
        stirred |= self._untried != (untried := self._settling.has_untried)
        self._untried = untried
        if swept or changed or gone or listing.blind or stirred:
            blind = next((f"{printable(p)}: {why}" for p, why in self._blind.items() if p), None)
            urgent, unsettled = urgent and len(changed) <= A_FEW, frozenset(self._settling.waiting)
            state = (self._filled_root, self._down, self._empty, blind, self._deaf)
            self._send(
                Report(self, changed, taken, urgent, gone, unsettled, untried, swept, *state)
            )

    def _takes(self, path: str) -> bool:
        self._alive()
        return self._selection.takes(path)

    def _judge_root(self, listing: Listing, emptied: bool) -> None:
        """An empty root was either `emptied` or is not mounted. Only the first deletes anything."""
        same_root = self._filled_root in (self._root, None) and not (self._down or self._empty)
        self._down = listing.blind.get("")
        found = bool(listing.changed or listing.unchanged)
        self._empty = not (found or (same_root and emptied)) and _is_empty(self._folder.root)
        if not (self._down or self._empty):
            self._filled_root = self._root

    def _hold_back_unsettled(self, paths: set[str], listing: Listing) -> bool:
        """Takes them out of the listing. Whether they are other files than before."""
        waiting, root = self._settling.waiting, self._folder.root
        over = (paths & waiting.keys()) - listing.changed.keys() - self._overtaken
        for path in over:
            del waiting[path]
        unclosed = self._hints.unclosed if self._hints else ()
        stirred, held_back, now = bool(over), [], time.monotonic()
        for path, seen in listing.changed.items():
            self._alive()
            was_waiting = path in waiting
            if path in self._overtaken:
                held_back.append(path)
            elif self._settling.is_settled(root, path, seen, unclosed, now):
                self._known[path] = seen.stamp
            else:
                held_back.append(path)
                stirred |= not was_waiting
                self._known[path] = self._known.get(path)  # so that it is reported if it goes
        for path in held_back:
            del listing.changed[path]
        return stirred


def _identify(root: str) -> str | None:
    try:
        status = os.stat(root)
    except OSError:
        return None
    return f"{status.st_dev}:{status.st_ino}"


def _is_empty(root: str) -> bool:
    try:
        return all(name.startswith(".") or name == "lost+found" for name in os.listdir(root))
    except OSError:
        return True
