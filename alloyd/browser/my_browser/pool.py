"""The user's browser as a source of contexts: each holds one run's tabs and no others."""

from __future__ import annotations

import asyncio
import json
import secrets
import socket
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import aiohttp
from aiohttp import web

from alloyd.browser.launching.calls import answers, in_time
from alloyd.browser.launching.launch import BrowserPool
from alloyd.browser.my_browser.address import NAMES, called, socket_url
from alloyd.browser.my_browser.link import DevToolsLink, Outbox
from alloyd.browser.my_browser.relay import Relay
from alloyd.config import HOST
from alloyd.domain.actions import BrowserSettings
from alloyd.errors import NeedsYouError
from alloyd.remedies import advise

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, BrowserType, StorageState

ALLOW_SECONDS = 60.0
"""How long a run waits for the user to allow the connection."""
ASK_AGAIN_SECONDS = 3600.0
"""After a refusal, only the user's own action asks sooner."""


class UnavailableError(NeedsYouError):
    """The user's browser is closed, or has not let Alloy in."""


class MyBrowserPool(BrowserPool):
    def __init__(self, address: str) -> None:
        super().__init__(None)
        self.address = address
        self._link: DevToolsLink | None = None
        self._connecting: asyncio.Task[None] | None = None
        self._refused_at: float | None = None

    @property
    def is_connected(self) -> bool:
        return self._link is not None and not self._link.ended.done()

    @property
    def is_in_use(self) -> bool:
        return self._users > 0

    async def connect(self, seconds: float | None = None, *, by_hand: bool = True) -> DevToolsLink:
        """The link to the browser, opened if need be. Raises UnavailableError."""
        name, refused = called(self.address), self._refused_at
        may_ask = by_hand or refused is None or time.monotonic() - refused > ASK_AGAIN_SECONDS
        if not self.is_connected and may_ask:
            # One try at a time, with no limit of its own: each would leave a question on screen.
            if not self._connecting or self._connecting.done():
                self._connecting = asyncio.create_task(self._open())
            if (await asyncio.wait([self._connecting], timeout=seconds or ALLOW_SECONDS))[1]:
                raise UnavailableError(f"Alloy waits to be let into {name}; choose Allow there.")
        if self._link and self.is_connected:
            return self._link
        if self._refused_at:
            raise UnavailableError(advise(f"Alloy was not let into {name}", "connect_my_browser"))
        raise UnavailableError(
            f"Alloy cannot reach {name}; open it, and see that remote debugging is on."
        )

    @asynccontextmanager
    async def context(
        self, storage_state: StorageState | None = None, settings: BrowserSettings | None = None
    ) -> AsyncIterator[BrowserContext]:
        """A context with no tab yet. It has the user's own sign-ins and settings."""
        link = await self.connect()
        self._users += 1
        held = AsyncExitStack()
        try:
            yield await self._relayed(link, held)
        finally:
            # A cancel must not cut the closing of the run's tabs short.
            closing = asyncio.create_task(held.aclose())
            self._chores.add(closing)
            closing.add_done_callback(self._chores.discard)
            self._users -= 1
            self._restart_idle_timer()
            await asyncio.shield(closing)

    async def close(self) -> None:
        """Disconnects, and leaves the browser running."""
        await super().close()
        if self._connecting:
            self._connecting.cancel()
            await asyncio.wait([self._connecting])
        if self._link:
            await self._link.close()

    async def _open(self) -> None:
        self._refused_at = None
        async with AsyncExitStack() as held:
            http = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(sock_connect=5))
            await held.enter_async_context(http)
            try:
                opened = await http.ws_connect(await socket_url(self.address, http), max_msg_size=0)
            except (aiohttp.ClientError, OSError, TypeError, ValueError) as error:
                if isinstance(error, aiohttp.WSServerHandshakeError) and error.status == 403:
                    self._refused_at = time.monotonic()
                return
            held.pop_all()
            self._link = DevToolsLink(opened, http)

    async def _chromium(self) -> BrowserType:
        from playwright.async_api import async_playwright

        async with self._lock:
            self._playwright = self._playwright or await async_playwright().start()
            return self._playwright.chromium

    async def _relayed(self, link: DevToolsLink, held: AsyncExitStack) -> BrowserContext:
        from alloyd.browser.guards.worker_messages import sharing_workers

        folder = Path(held.enter_context(TemporaryDirectory(prefix="alloy-")))
        try:
            async with in_time():
                url = await held.enter_async_context(_serving(link, folder))
                browser = await (await self._chromium()).connect_over_cdp(
                    url, artifacts_dir=folder, no_defaults=True, is_local=self.address in NAMES
                )
                context = browser.contexts[0]
                await context.add_init_script(path=Path(__file__).with_name("page.js"))
        except Exception:  # noqa: BLE001 - a dead driver raises a bare one
            if self._users == 1:
                await self._shut_down()
            raise UnavailableError(
                f"Alloy lost {called(self.address)}; see that it is open."
            ) from None
        held.enter_context(sharing_workers(context))
        return context


@asynccontextmanager
async def _serving(link: DevToolsLink, downloads: Path) -> AsyncIterator[str]:
    """Serves a relay for one connection, at an address that nobody can guess."""
    root = (await link.call(None, "Target.attachToBrowserTarget"))["sessionId"]
    client = web.WebSocketResponse(max_msg_size=0, compress=False)
    outbox = Outbox(client.send_str)
    relay, path = Relay(link, root, downloads, outbox.put), f"/{secrets.token_urlsafe(32)}"

    async def handle(request: web.BaseRequest) -> web.StreamResponse:
        if not secrets.compare_digest(request.raw_path, path) or client.prepared:
            return web.Response(status=404)
        await client.prepare(request)
        async for frame in client:
            relay.on_command(json.loads(frame.data))
        return client

    async def hang_up() -> None:
        await asyncio.wait([link.ended])
        await client.close()

    runner = web.ServerRunner(web.Server(handle, access_log=None), shutdown_timeout=1)
    watch = asyncio.create_task(hang_up())
    try:
        await runner.setup()
        listener = socket.create_server((HOST, 0))
        await web.SockSite(runner, listener).start()
        yield f"ws://{HOST}:{listener.getsockname()[1]}{path}"
    finally:
        watch.cancel()
        # Playwright stays connected meanwhile, so that its guards hold until the tabs are gone.
        await answers(relay.close())
        outbox.close()
        await answers(client.close())
        await runner.cleanup()
