"""One run's browser context, and the tabs in it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from playwright.async_api import Error

from alloyd.browser import probe
from alloyd.browser.errors import PageGoneError, SignedOutError, StopError
from alloyd.browser.launching.calls import in_time
from alloyd.browser.outage import is_outage, site_down
from alloyd.browser.requests import RequestTracker
from alloyd.browser.tab import Tab
from alloyd.domain.traffic import host, origin

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Page

OPEN_MS = 45_000


class Session:
    def __init__(self, context: BrowserContext) -> None:
        self.context = context
        self._requests = RequestTracker(context)
        self._blank = list(context.pages)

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
        page = self._blank.pop() if self._blank else await self.context.new_page()
        return Tab(page, self._requests)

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
