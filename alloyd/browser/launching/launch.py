"""The browser that runs use: kept warm, with a blank context ready before it is asked for.

Starting a browser and opening a first page cost more than a short run, so both happen ahead of
need. Playwright is imported on first use, which keeps an idle daemon small.
"""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from alloyd.browser.launching import executable, sandbox, storage
from alloyd.browser.launching.calls import answers, in_time
from alloyd.domain import logins
from alloyd.domain.actions import BrowserSettings
from alloyd.errors import AlloyError

if TYPE_CHECKING:
    from playwright.async_api import (
        Browser,
        BrowserContext,
        BrowserType,
        Playwright,
        StorageState,
        ViewportSize,
    )

IDLE_SECONDS = 300.0
CONNECT_TIMEOUT_MS = 15_000
VIEWPORT: ViewportSize = {"width": 1280, "height": 720}
_STORAGE_SECONDS = 15
QUIET_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-quic",
    "--disable-sync",
    "--no-default-browser-check",
    "--no-first-run",
    "--no-pings",
)
# A window is there for a person to sign in, which sites refuse while `navigator.webdriver` is set.
_WINDOW_FLAGS = (*QUIET_FLAGS, "--disable-blink-features=AutomationControlled")
_user_agents: WeakKeyDictionary[Browser, str | None] = WeakKeyDictionary()


class BrowserPool:
    """Hands out fresh contexts. `address` is an executable, a remote browser's URL, or None."""

    def __init__(
        self, address: str | None, *, idle_seconds: float = IDLE_SECONDS, headless: bool = True
    ) -> None:
        self._headless = headless
        self._address = address
        self._idle_seconds = idle_seconds
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._spare: BrowserContext | None = None
        self._settings: BrowserSettings | None = None
        self._users = 0
        self._lock = asyncio.Lock()
        self._idle_timer: asyncio.TimerHandle | None = None
        self._chores: set[asyncio.Task[None]] = set()

    def visible(self) -> BrowserPool:
        """A new pool whose browser has a window on this machine. The caller closes it."""
        is_remote = executable.is_remote(self._address or "")
        return BrowserPool(None if is_remote else self._address, headless=False)

    @asynccontextmanager
    async def context(
        self, storage_state: StorageState | None = None, settings: BrowserSettings | None = None
    ) -> AsyncIterator[BrowserContext]:
        """A context that nobody has used. It may already hold one blank page."""
        self._users += 1
        try:
            context = await self._take(storage_state, settings)
            try:
                yield context
            finally:
                self._in_background(self._replace(context))
        finally:
            self._users -= 1
            self._restart_idle_timer()

    async def warm(self, settings: BrowserSettings | None = None) -> None:
        """Starts the browser and readies a spare context."""
        try:
            async with self._lock:
                await self._expect(settings)
                await self._running()
                await answers(self._ready_spare())
        finally:
            self._restart_idle_timer()

    async def close(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        await asyncio.gather(*self._chores)
        async with self._lock:
            await self._shut_down()

    async def _take(
        self, storage_state: StorageState | None, settings: BrowserSettings | None
    ) -> BrowserContext:
        async with self._lock:
            await self._expect(settings)
            browser = await self._running()
            try:
                return await self._unused(browser, storage_state)
            except Exception:
                # A browser that hangs, has just died or has lost its driver still looks connected.
                if await answers(_try_out(browser)):
                    raise
            await self._shut_down()
            return await self._unused(await self._running(), storage_state)

    async def _expect(self, settings: BrowserSettings | None) -> None:
        """A spare is made for the latest settings, since a context cannot change its own."""
        if settings != self._settings and self._spare:
            self._in_background(_closed(self._spare))
            self._spare = None
        self._settings = settings

    async def _unused(self, browser: Browser, storage_state: StorageState | None) -> BrowserContext:
        async with in_time():
            if not self._spare or (storage_state and storage_state.get("origins")):
                return await _new_context(browser, storage_state, self._settings)
            spare, self._spare = self._spare, None
            # Also with no cookies: the round trip shows that the browser is alive.
            cookies: Any = storage_state.get("cookies") if storage_state else None
            await (spare.add_cookies(cookies) if cookies else spare.cookies())
            return spare

    async def _replace(self, used: BrowserContext) -> None:
        if await answers(used.close()):
            async with self._lock:
                # A spare only saves time: if the browser has died, the next caller starts another.
                await answers(self._ready_spare())

    async def _ready_spare(self) -> None:
        if self._browser and self._headless and not self._spare:
            spare = await _new_context(self._browser, None, self._settings)
            await spare.new_page()
            self._spare = spare

    async def _running(self) -> Browser:
        from playwright.async_api import async_playwright

        if self._browser and self._browser.is_connected():
            return self._browser
        # What ended the browser may have ended its driver too.
        await self._shut_down()
        async with in_time():
            self._playwright = await async_playwright().start()
        if self._address and executable.is_remote(self._address):
            self._browser = await _connect(self._playwright.chromium, self._address)
        else:
            self._browser = await launch(self._playwright.chromium, self._address, self._headless)
        return self._browser

    async def _shut_down(self) -> None:
        browser, playwright = self._browser, self._playwright
        self._browser = self._playwright = self._spare = None
        if browser:
            await answers(browser.close())
        if playwright:
            await answers(playwright.stop())

    async def _shut_down_if_idle(self) -> None:
        async with self._lock:
            if not self._users:
                await self._shut_down()

    def _restart_idle_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        self._idle_timer = asyncio.get_running_loop().call_later(
            self._idle_seconds, lambda: self._in_background(self._shut_down_if_idle())
        )

    def _in_background(self, chore: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)


async def sign_ins(context: BrowserContext) -> StorageState | None:
    """The context's cookies and storage, or None if a person closed the tab that reads them."""
    from playwright.async_api import Error

    with suppress(Error, TimeoutError):
        async with asyncio.timeout(_STORAGE_SECONDS):
            in_tabs = logins.StorageState(origins=await storage.read_tabs(context))
            rest = logins.StorageState.model_validate(await context.storage_state())
            state: StorageState = logins.joined([rest, in_tabs]).dumped()
            return state
    return None


async def try_launch(program: Path) -> str:
    """Starts the browser as a run would, opens a page and closes it. Returns its version."""
    from playwright.async_api import async_playwright

    async with (
        in_time(),
        async_playwright() as playwright,
        await launch(playwright.chromium, str(program), headless=True) as browser,
    ):
        await browser.new_page()
        return browser.version


async def _try_out(browser: Browser) -> None:
    await (await browser.new_context()).close()


async def _closed(context: BrowserContext) -> None:
    await answers(context.close())


async def _new_context(
    browser: Browser, storage_state: StorageState | None, settings: BrowserSettings | None
) -> BrowserContext:
    context = await browser.new_context(
        viewport={"width": settings.width, "height": settings.height} if settings else VIEWPORT,
        locale=settings.language if settings else None,
        timezone_id=settings.zone if settings else None,
        user_agent=await _user_agent(browser),
        accept_downloads=True,
        storage_state=storage_state and storage.for_playwright(storage_state),
    )
    await storage.fill_session_storage(context, storage_state or {})
    for site in settings.local_network if settings else ():
        await context.grant_permissions(["local-network-access"], origin=site)
    return context


async def _user_agent(browser: Browser) -> str | None:
    """That of the same browser with a window, as in the demonstration. None if it has one."""
    if browser not in _user_agents:
        devtools = await browser.new_browser_cdp_session()
        own = (await devtools.send("Browser.getVersion"))["userAgent"]
        await devtools.detach()
        _user_agents[browser] = own.replace("Headless", "") if "HeadlessChrome" in own else None
    return _user_agents[browser]


async def launch(chromium: BrowserType, address: str | None, headless: bool) -> Browser:
    from playwright.async_api import Error

    program = (executable.for_running_unseen if headless else executable.for_running)(address)
    try:
        return await chromium.launch(
            executable_path=program,
            headless=headless,
            args=QUIET_FLAGS if headless else _WINDOW_FLAGS,
            chromium_sandbox=sandbox.is_on(),
            env={**sandbox.browser_environment()},
        )
    except Error as error:
        raise sandbox.launch_failure(program, error) from error


async def _connect(chromium: BrowserType, address: str) -> Browser:
    from playwright.async_api import Error

    # A ws:// address does not say whether it speaks DevTools or Playwright's own protocol.
    for connect in (chromium.connect_over_cdp, chromium.connect):
        with suppress(Error):
            return await connect(address, timeout=CONNECT_TIMEOUT_MS)
    # The rest of the address may hold a token.
    host = urlsplit(address).netloc.rpartition("@")[2]
    raise AlloyError(f"No browser answered at {host}; start it, or correct ALLOY_BROWSER.")
