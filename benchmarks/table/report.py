"""Measures a job, and writes its lines of the table."""

from collections.abc import Iterator, Sequence
from subprocess import CalledProcessError

from benchmarks.table.calls import NOT_INSTALLED
from benchmarks.table.interfaces import Bench, Interface
from benchmarks.table.jobs import Job

MOST_GROWTH = 12
COLUMNS = (
    *("Job", "Input", "Fastest peer"),
    *("Peer's command", "`atlasd sync`", "CLI"),
    *("Peer's API", "Python API", "Daemon and HTTP"),
)
Column = Sequence[float] | str  # the CPU seconds for each size, or why there are none


def header() -> str:
    return f"{_line(COLUMNS)}\n{_line(['---'] * 3 + ['--:'] * (len(COLUMNS) - 3))}"


def lines(job: Job, bench: Bench) -> Iterator[str]:
    def measured(name: str, interface: Interface | str) -> Column:
        if isinstance(interface, str):
            return interface
        runs = list(interface(bench))
        for run, given in zip(runs, bench.sizes, strict=True):
            if fault := job.fault_in(run.output, given):
                raise ValueError(f"{name}, {given.label}: {fault}")
        return [run.cpu for run in runs]

    commands, apis, absent = {}, {}, []
    for peer in job.peers:
        try:
            commands[peer.name] = measured(peer.name, peer.command)
        except (FileNotFoundError, CalledProcessError) as error:
            if isinstance(error, CalledProcessError) and error.returncode != NOT_INSTALLED:
                raise
            absent.append(f"{peer.name}: not installed")
            continue
        if peer.api:
            apis[peer.name] = measured(peer.name, peer.api)
    sync, cli, api, http = (measured(n, getattr(job, n)) for n in ("sync", "cli", "api", "http"))
    for size, given in enumerate(bench.sizes):
        (first, command), (second, call) = _fastest(commands, size), _fastest(apis, size)
        names = (
            " / ".join(dict.fromkeys(filter(None, (first, second, *absent)))) or "none does this"
        )
        cells = [_milliseconds(command), *(_cell(each, size, command) for each in (sync, cli))]
        cells += [_milliseconds(call), *(_cell(each, size, call) for each in (api, http))]
        yield _line(["" if size else job.title, given.label, names, *cells])
    if job.grows:
        yield _line(["", "*growth*", "", "", *map(_growth, (sync, cli, "", api, http))])


def _fastest(peers: dict[str, Column], size: int) -> tuple[str, float | None]:
    times = ((name, float(column[size])) for name, column in peers.items())
    return min(times, key=lambda each: each[1], default=("", None))


def _cell(column: Column, size: int, peer: float | None) -> str:
    if isinstance(column, str):
        return "" if size else column
    ratio = f" ({_figure(peer / column[size])}×)" if peer else ""
    return _milliseconds(column[size]) + ratio


def _growth(column: Column) -> str:
    if isinstance(column, str):
        return ""
    growth = column[-1] / column[-2]
    return f"**{growth:.1f}**" if growth > MOST_GROWTH else f"*{growth:.1f}*"


def _milliseconds(seconds: float | None) -> str:
    return "" if seconds is None else _figure(seconds * 1000)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 9.95 else f"{value:#.2g}"


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"
