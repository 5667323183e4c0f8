"""Opens a visible window for the user to sign in, and finds the hosts that a sign-in passes."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from alloyd.browser.launching import executable, storage
from alloyd.browser.launching.launch import BrowserPool, launch, sign_ins
from alloyd.domain.consent import host_of
from alloyd.domain.logins import StorageState, updated
from alloyd.errors import AlloyError
from alloyd.operating_system import has_desktop
from alloyd.remedies import RemedyCode, advise

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Request

OPEN_MINUTES = 15
_LOOK_SECONDS = 0.25
_CHAIN_SECONDS = 8


@dataclass
class SignInVisit:
    hosts: dict[str, None] = field(default_factory=dict)
    """Those that a tab went to or through, in order."""
    state: StorageState = field(default_factory=StorageState)
    asks_password: bool = False
    last_host: str = ""
    """Where the first tab was last seen."""

    def note(self, request: Request) -> None:
        from playwright.async_api import Error

        # A pop-up's first request has no frame yet, and asking for it raises.
        with suppress(Error):
            if not request.is_navigation_request() or request.frame.parent_frame:
                return
        if host := host_of(request.url):
            self.hosts[host] = None


async def hosts_behind(browsers: BrowserPool, url: str) -> list[str]:
    """Where the address sends someone who is not signed in, by redirect or by script."""
    from playwright.async_api import Error

    visit = SignInVisit()
    with suppress(Error, TimeoutError):
        async with browsers.context() as context, asyncio.timeout(_CHAIN_SECONDS):
            context.on("request", visit.note)
            page = context.pages[0] if context.pages else await context.new_page()
            await page.goto(url, wait_until="networkidle")
    return list(visit.hosts)


def check_desktop(remedy: RemedyCode, **facts: str) -> None:
    if not has_desktop():
        raise AlloyError(
            advise("Alloy was started with no desktop, so it cannot open a window", remedy, **facts)
        )


async def sign_in_window(browser: str | None, url: str) -> SignInVisit:
    """Returns once the user has closed the window. Its profile is never written to disk."""
    from playwright.async_api import async_playwright

    check_desktop("sign_in_elsewhere", host=host_of(url))
    local = None if executable.is_remote(browser or "") else browser
    async with async_playwright() as playwright:
        window = await launch(playwright.chromium, local, headless=False)
        try:
            async with window, asyncio.timeout(OPEN_MINUTES * 60):
                return await _watched(await window.new_context(no_viewport=True), url)
        except TimeoutError:
            raise AlloyError(
                f"The window was still open after {OPEN_MINUTES} minutes, so nothing was kept; "
                "open it again, and close it once you are signed in."
            ) from None


async def _watched(context: BrowserContext, url: str) -> SignInVisit:
    from playwright.async_api import Error

    visit = SignInVisit()
    context.on("request", visit.note)
    # With no listener, Playwright would dismiss the site's dialogs before the user saw them.
    context.on("dialog", lambda _: None)
    page = await context.new_page()
    try:
        await page.goto(url, wait_until="commit")
    except Error:
        raise AlloyError(
            f"{host_of(url)} cannot be reached; give the full address of its sign-in page."
        ) from None
    # The state is read all along, since quitting the browser leaves no time to.
    while context.pages:
        with suppress(Error):
            await _look(context, visit)
        await asyncio.sleep(_LOOK_SECONDS)
    if whole := await sign_ins(context):
        # A last read that the user's closing cut short must not undo the earlier ones.
        visit.state = updated(visit.state, StorageState.model_validate(whole))
    return visit


async def _look(context: BrowserContext, visit: SignInVisit) -> None:
    cookies = StorageState.model_validate({"cookies": await context.cookies()}).cookies
    visit.state = visit.state.but(cookies=cookies)
    if pages := context.pages:
        visit.last_host = host_of(pages[0].url) or visit.last_host
        visit.asks_password = bool(await pages[0].locator("input[type=password]:visible").count())
    in_tabs = visit.state.but(origins=await storage.read_tabs(context))
    visit.state = updated(visit.state, in_tabs)
