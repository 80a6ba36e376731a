"""The command that signs a browser in."""

import hashlib
from typing import Annotated

import typer

from atlasd.cli.common import (
    BAD_USAGE,
    ConfigOption,
    complain,
    emit,
    existing_store,
    fail,
    settings,
)

_EVERY_ADDRESS = {"//0.0.0.0:": "//127.0.0.1:", "//[::]:": "//[::1]:"}


def console(
    config: ConfigOption = None,
    url: Annotated[
        str | None,
        typer.Option(help="The daemon's address as your browser has it, behind a proxy or tunnel."),
    ] = None,
) -> None:
    """Print a link that signs a browser in to the console."""
    from atlasd.store import facts
    from atlasd.web import tokens
    from atlasd.web.console import passes

    if url and not url.startswith(("http://", "https://")):
        fail("--url starts with http:// or https://", BAD_USAGE)
    given = settings(config)
    with existing_store(given) as store, store.reading() as db:
        address = facts.get(db, passes.ADDRESS_FACT)
        if not (address and store.has_writer()):
            fail("the daemon serves the console, and is not running; start it with `atlasd run`")
    path = given.state_dir / tokens.MAIN
    try:
        key = hashlib.sha256(tokens.read_secret(path).encode()).digest()
    except (OSError, ValueError) as error:
        fail(f"cannot read {path}: {getattr(error, 'strerror', error)}")
    for everywhere, here in _EVERY_ADDRESS.items():
        address = address.replace(everywhere, here)
    emit([f"{(url or address).rstrip('/')}/console/sign-in?pass={passes.issue(key, passes.LINK)}"])
    complain(f"The link works for {passes.LINK.seconds // 60} minutes.")
