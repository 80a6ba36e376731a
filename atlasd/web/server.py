"""Serves an app on a thread of its own."""

import asyncio
import socket
import ssl
import threading
from concurrent.futures import Future

import uvicorn
from fastapi import APIRouter, FastAPI

from atlasd.config import Tls, host_and_port

GRACE = 0.7  # seconds in which answers that are under way may finish


class ListenError(Exception):
    """An address cannot be used. The text says why."""


def app_of(*routers: APIRouter) -> FastAPI:
    app = FastAPI(openapi_url=None)
    for router in routers:
        app.include_router(router)
    return app


class _Uvicorn(uvicorn.Server):
    """Waits to be stopped. Asking ten times a second was a seventh of an idle daemon's work."""

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.stopping: Future[None] = Future()

    async def main_loop(self) -> None:
        stopping = asyncio.wrap_future(self.stopping)
        while not stopping.done():
            await self.on_tick(0)  # renews the Date header
            await asyncio.wait([stopping], timeout=1)


class Server:
    def __init__(self, app: FastAPI, address: str, tls: Tls | None = None) -> None:
        """The address is taken at once, so that a mistake shows before the daemon is ready."""
        settings = uvicorn.Config(
            app, log_config=None, access_log=False, lifespan="off", ws="none", server_header=False
        )
        settings.load()
        settings.ssl = _context(tls) if tls else None
        host, port = host_and_port(address)
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            listener = socket.create_server((host, port), family=family)
        except OSError as error:
            raise ListenError(f"cannot listen on {address}: {error.strerror}") from None
        # Connections inherit it. Without it, each answer on a reused one waits 40 ms for an ACK.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.address = f"{address.rpartition(':')[0]}:{listener.getsockname()[1]}"
        self._server = _Uvicorn(settings)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._server.stopping.set_result(None)
        self._thread.join(GRACE)
        self._server.force_exit = True
        self._thread.join(GRACE)


def _context(tls: Tls) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        tls.load_into(context)
    except ValueError as error:
        raise ListenError(f"tls: {error}") from None
    return context
