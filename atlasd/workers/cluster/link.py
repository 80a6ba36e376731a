"""The connection to the scheduler: keeps itself up, and knows which workers may get files."""

import asyncio
import logging
import time
import uuid
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, repeat
from typing import Any, Literal

import dask.config
from distributed import Client, KilledWorker, Security
from distributed.versions import VersionMismatchWarning

from atlasd.config import Cluster, Limits, is_private
from atlasd.workers.cluster import remote, versions
from atlasd.workers.cluster.remote import Bunch, Reply, Sealed

CONNECT_SECONDS = 3
RECONNECT_AFTER = 1
ANSWER_SECONDS = 30  # a scheduler that is silent for longer counts as gone
LOOK_EVERY = 0.5  # seconds between looks at the list of workers
ASK_AGAIN_AFTER = 15  # seconds until a refused worker is asked for its versions again

News = tuple[Literal["info", "warning", "error"], str, dict[str, object]]  # for the log


@dataclass(eq=False)
class Member:
    """One Dask worker."""

    address: str
    threads: int
    installed: versions.Versions | None = None  # once it has shown that it can run a task
    refusal: str | None = None
    sites: set[str] = field(default_factory=set)  # those that it has been given
    gone: bool = False
    died: bool = False  # it went while the scheduler stayed
    asking: "asyncio.Task[None] | None" = None
    next_ask: float = field(default_factory=time.monotonic)

    @property
    def usable(self) -> bool:
        return self.installed is not None and not self.refusal


class Lost(Exception):
    """A task has no result."""

    def __init__(self, with_its_worker: bool) -> None:
        self.with_its_worker = with_its_worker


class Link:
    """Lives on the event loop. `changed` is called when work may have become possible."""

    def __init__(
        self,
        cluster: Cluster,
        limits: Limits,
        tell: Callable[[*News], None],
        changed: Callable[[], None],
    ) -> None:
        self._cluster, self._limits, self._tell, self._changed = cluster, limits, tell, changed
        self._client: Any = None
        # Keys of one group: a scheduler never forgets a group, and a plain key is one of its own.
        self._keys = zip(repeat(f"atlasd-{uuid.uuid4().hex}"), count())
        self._failure: str | None = None
        self._told: str | None = "nothing yet"
        self.wanted: versions.Versions = {}
        self.members: dict[str, Member] = {}

    @property
    def connected(self) -> bool:
        return self._client is not None

    @property
    def usable(self) -> list[Member]:
        return [member for member in self.members.values() if member.usable]

    @property
    def trouble(self) -> str | None:
        if not self.connected:
            return self._failure or "the scheduler has not answered yet"
        if self.usable:
            return None
        if refusal := next(filter(None, (m.refusal for m in self.members.values())), None):
            return f"every worker is refused: {refusal}"
        return "no worker has answered yet" if self.members else "the scheduler has no workers"

    async def keep_up(self) -> None:
        """Until it is cancelled."""
        _quieten_dask()
        me = asyncio.current_task()
        while me and not me.cancelling():  # Dask can turn a cancellation into an error
            client = None
            try:
                client = self._new_client()
                await asyncio.wait_for(client, ANSWER_SECONDS)
                await asyncio.wait_for(client.run_on_scheduler(remote.is_ready), ANSWER_SECONDS)
                await self._watch(client)
            except Exception as error:
                self._failure = _cause(error, self._cluster, self._failure)
                self._disconnect()
            finally:
                if client is not None:
                    with suppress(Exception):
                        await asyncio.wait_for(client.close(), CONNECT_SECONDS)
            await asyncio.sleep(RECONNECT_AFTER)

    async def run(
        self, member: Member, sealed: list[Sealed], arrived: Callable[[], None] | None = None
    ) -> Reply:
        """Raises `Lost`. The task is taken out of `sealed`, so that nothing here keeps its bytes.

        `arrived` is called once the scheduler has them.
        """
        client, future = self._client, None
        try:
            # Tied to one worker: left to itself, Dask would pass a poison file from one to the
            # next, and blame whatever happened to be there with it.
            options = {"key": next(self._keys), "workers": [member.address]}
            future = client.submit(remote.run_bunch, self.wanted, sealed.pop(), **options)
            if arrived:
                await _arrival(client, future)
                arrived()
            reply: Reply = (await _result(future)).open()
        except Exception as error:
            died = isinstance(error, KilledWorker)
            connected = client is not None and client.status == "running"
            if connected and not (died or member.gone or isinstance(error, OSError)):
                self._refuse(member, f"it cannot run a task ({type(error).__name__})")
            raise Lost(died) from None
        finally:
            if future is not None:
                future.release()
        member.installed = reply.installed
        self._judge(member)
        return reply

    def _new_client(self) -> Any:
        security: Any = Security(require_encryption=False)
        if tls := self._cluster.tls:
            files = {"tls_ca_file": tls.ca, "tls_client_cert": tls.cert, "tls_client_key": tls.key}
            security = Security(require_encryption=True, **{k: str(v) for k, v in files.items()})
        return Client(
            self._cluster.url,
            security=security,
            timeout=CONNECT_SECONDS,
            asynchronous=True,
            set_as_default=False,
            direct_to_workers=False,
            name="atlasd",
        )

    async def _watch(self, client: Any) -> None:
        while client.status == "running":
            threads = await asyncio.wait_for(client.nthreads(), ANSWER_SECONDS)
            self._client, self._failure = client, None
            for address in self.members.keys() - threads.keys():
                self._drop(self.members[address], died=True)
            for address, number in threads.items():
                self._look_at(self.members.setdefault(address, Member(address, number)))
            self._report()
            await asyncio.sleep(LOOK_EVERY)
        raise ConnectionResetError("the connection was closed")

    def _look_at(self, member: Member) -> None:
        if not is_private(member.address):
            self._refuse(member, "files would reach it without TLS")
            return
        if member.installed is not None:
            self._judge(member)  # the rules may have come to name a plug-in
        asking = member.asking and not member.asking.done()
        if not (member.usable or asking) and time.monotonic() >= member.next_ask:
            member.asking = asyncio.create_task(self._ask(member))

    async def _ask(self, member: Member) -> None:
        """Not by a task at first: one that it cannot unpickle would bring the worker down."""
        try:
            answers = await self._client.run(versions.installed, workers=[member.address])
            if difference := versions.difference(self.wanted, answers[member.address]):
                self._refuse(member, difference)
            else:
                await self.run(member, [Sealed.of(Bunch(self._limits, (), {}))])
        except Lost:
            pass
        except OSError:
            self._refuse(member, "the scheduler cannot reach it")
        except Exception as error:
            self._refuse(member, f"atlasd cannot be imported there ({type(error).__name__})")
        self._report()

    def _judge(self, member: Member) -> None:
        if difference := versions.difference(self.wanted, member.installed or {}):
            self._refuse(member, difference)
        else:
            member.refusal = None

    def _refuse(self, member: Member, why: str) -> None:
        if why != member.refusal:
            self._tell("error", "a worker is refused", {"worker": member.address, "cause": why})
        member.installed, member.refusal = None, why
        member.next_ask = time.monotonic() + ASK_AGAIN_AFTER

    def _drop(self, member: Member, died: bool) -> None:
        del self.members[member.address]
        member.gone, member.died = True, died
        if member.asking:
            member.asking.cancel()
        if died and member.usable:
            self._tell("warning", "a worker has left the cluster", {"worker": member.address})

    def _disconnect(self) -> None:
        self._client = None
        for member in list(self.members.values()):
            self._drop(member, died=False)
        self._report()

    def _report(self) -> None:
        self._changed()
        trouble, fields = self.trouble, {"address": self._cluster.url}
        recently = time.monotonic() - ASK_AGAIN_AFTER
        starting = any(not m.refusal and m.next_ask > recently for m in self.members.values())
        if trouble == self._told or (trouble and starting):
            return
        self._told = trouble
        if trouble:
            self._tell("error", "the cluster takes no work", {**fields, "cause": trouble})
        else:
            self._tell("info", "the cluster takes work", dict(fields))


def _result(future: Any) -> "asyncio.Future[Any]":
    """Shielded from cancellation, as Dask fetches several results in one request."""
    fetch = asyncio.ensure_future(future)
    # Or asyncio would log the error of a task that has been dropped.
    fetch.add_done_callback(lambda done: done.cancelled() or done.exception())
    return asyncio.shield(fetch)


async def _arrival(client: Any, future: Any) -> None:
    """`submit` only puts a task into a buffer, which has no limit."""
    while not future.done():
        if (await client.scheduler.get_task_status(keys=[future.key]))[future.key]:
            return
        await asyncio.sleep(0.02)


def _cause(error: Exception, cluster: Cluster, earlier: str | None) -> str:
    if isinstance(error, ImportError | AttributeError):
        return "the scheduler cannot import this version of atlasd"
    if isinstance(error, TimeoutError):
        return f"the scheduler has not answered for {ANSWER_SECONDS} s"
    first: BaseException = error
    while first.__cause__:
        first = first.__cause__
    # Dask tries until its time is up, and that can cut the last try short, whatever the others met.
    if isinstance(first, TimeoutError) and earlier:
        return earlier
    said = getattr(first, "strerror", None) or str(first).rpartition(": ")[2]
    cause = f"the scheduler cannot be reached ({said or type(first).__name__})"
    # A server that turns a certificate away may just hang up.
    if cluster.tls and not isinstance(first, ConnectionRefusedError):
        return f"{cause}; check that one CA has signed its certificate and cluster.tls.cert"
    return cause


def _quieten_dask() -> None:
    """Its messages go to stderr in a form of their own, and say nothing that ours do not."""
    for name in ("distributed", "tornado"):
        logging.getLogger(name).handlers = [logging.NullHandler()]
        logging.getLogger(name).propagate = False
    for name in ("distributed.client", "tornado.application"):
        logging.getLogger(name).handlers = [logging.NullHandler()]
    warnings.filterwarnings("ignore", category=VersionMismatchWarning)
    dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"})
