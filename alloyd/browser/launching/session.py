"""One run's browser context, and the tabs in it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from playwright.async_api import Error

from alloyd.browser import probe
from alloyd.browser.errors import PageGoneError, SignedOutError, StopError
from alloyd.browser.launching.calls import answers, in_time
from alloyd.browser.outage import is_outage, site_down
from alloyd.browser.requests import RequestTracker
from alloyd.browser.tab import Tab
from alloyd.domain.traffic import host, origin

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Page

OPEN_MS = 45_000
_RUNS_A_TAB = 50
"""Playwright remembers a tab's requests until it closes."""


class Session:
    def __init__(self, context: BrowserContext) -> None:
        self.context = context
        self.runs_served = 0
        """How many runs have used it before this one. See `start_over`."""
        self.landings: dict[str, str] = {}
        """By a sign-in's step, the address that it led to."""
        self._requests = RequestTracker(context)
        self._unused = [Tab(page, self._requests) for page in context.pages]
        self._first: Tab | None = None

    @classmethod
    async def begin(cls, context: BrowserContext, *, may_commit: bool) -> Session:
        async with in_time():
            await context.add_init_script(probe.script())
            if may_commit:
                # Chromium sends a request again, even a POST, if a connection that it had used
                # before closes with no answer. HTTP/2 drops this header: see
                # `TrackedRequest.was_resent`.
                await context.set_extra_http_headers({"Connection": "close"})
        return cls(context)

    async def new_tab(self) -> Tab:
        unused = self._unused.pop() if self._unused else None
        tab = unused or Tab(await self.context.new_page(), self._requests)
        self._first = self._first or tab
        return tab

    async def start_over(self) -> bool:
        """Readies it for another run, in its first tab. False if the browser does not answer."""
        return await answers(self._keep_first_tab())

    async def _keep_first_tab(self) -> None:
        self.runs_served += 1
        first, self._first = self._first, None
        is_kept = first and not first.page.is_closed() and self.runs_served % _RUNS_A_TAB
        self._unused = [first] if first and is_kept else []
        for page in self.context.pages:
            if not any(page is tab.page for tab in self._unused):
                await page.close()
            elif "#" in page.url:
                # An address that differs only in its fragment would not load the page again.
                await page.goto("about:blank")

    def adopt(self, popup: Page, opener: Tab) -> Tab:
        return Tab(popup, self._requests, opener)


async def go_to(tab: Tab, url: str) -> None:
    if not origin(url):
        raise StopError("only an http or https address can be opened")
    try:
        answer = await tab.page.goto(url, wait_until="commit", timeout=OPEN_MS)
    except Error as error:
        if "Download is starting" in error.message:
            return None
        code = re.search(r"net::ERR_(\w+)", error.message)
        if code and code[1] == "HTTP_RESPONSE_CODE_FAILURE":
            return _check(max((f.request.status for f in tab.flights()), default=500), url)
        cause = code[1].lower().replace("_", " ") if code else "no answer in time"
        raise StopError(site_down(f"{origin(url)} cannot be reached ({cause})")) from None
    return _check(answer.status if answer else 200, url)


def _check(status: int, url: str) -> None:
    """A 403 often comes with a sign-in form, which the next step may be for."""
    if status == 401:
        raise SignedOutError(host(url))
    if is_outage(status):
        raise StopError(site_down(f"the site answered {status}"))
    if status >= 400 and status != 403:
        kind = PageGoneError if status in (404, 410) else StopError
        raise kind(f"the site answered {status}; check that the page still exists")
