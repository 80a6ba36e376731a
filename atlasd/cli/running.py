"""The commands that write the store."""

import signal

import typer

from atlasd.cli.common import (
    FAILED,
    ConfigOption,
    JsonOption,
    config_errors,
    emit,
    emit_json,
    fail,
    progress_bar,
    store_errors,
)


def run(config: ConfigOption = None) -> None:
    """Run the daemon. SIGHUP, or saving the config or a rule file, reloads."""
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # the rules are about to be read anyway
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, _exit_cleanly)
    from atlasd.config import find_config
    from atlasd.workers.process import warm_up

    warm_up()
    from atlasd.daemon import loop
    from atlasd.logs import new_logger
    from atlasd.web.server import ListenError

    with config_errors(), store_errors(), progress_bar("Parsing") as progress:
        try:
            loop.run(find_config(config), new_logger(), progress)
        except ListenError as error:
            fail(error)


def sync(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Bring the store up to date once, then exit."""
    from atlasd.config import find_config, load_setup
    from atlasd.workers.process import warm_up

    with config_errors():
        setup = load_setup(find_config(config))
    warm_up()
    from atlasd.daemon.once import sync_once
    from atlasd.logs import new_logger
    from atlasd.workers.cluster import ClusterError

    with store_errors(), progress_bar("Parsing") as progress:
        try:
            summary = sync_once(setup, new_logger(), progress)
        except ClusterError as error:
            fail(error)
    if as_json:
        emit_json([summary._asdict()])
    else:
        counts = {name: n for name, n in summary._asdict().items() if isinstance(n, int)}
        shown = {name: n for i, (name, n) in enumerate(counts.items()) if n or i < 4}
        emit([", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in shown.items())])
    raise typer.Exit(FAILED if summary.failed or summary.sources_down else 0)


def _exit_cleanly(*_: object) -> None:
    raise SystemExit(0)
