"""Keeps a tab on given sites, whether it leaves by a link, a script, a redirect or a pop-up."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from playwright.async_api import Error

from alloyd.domain.traffic import origin

if TYPE_CHECKING:
    from playwright.async_api import CDPSession, Page, Route


class OriginGuard:
    """Blocks navigation to other sites. It uses DevTools: Playwright's routes see no redirect."""

    def __init__(self, page: Page, sites: Collection[str]) -> None:
        self.refused: list[str] = []
        """The sites that the tab was kept from."""
        self.popups: list[str] = []
        """The addresses that it tried to open in other tabs, which load nothing."""
        self._page = page
        self._sites = sites
        self._has_opened = False
        self._devtools: CDPSession | None = None
        self._top = ""

    async def install(self) -> None:
        devtools = self._devtools = await self._page.context.new_cdp_session(self._page)
        self._top = (await devtools.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        devtools.on("Fetch.requestPaused", self._judge)
        devtools.on("Page.windowOpen", self._opening)
        await devtools.send("Page.enable")
        await devtools.send("Fetch.enable", {"patterns": [{"resourceType": "Document"}]})
        await self._page.context.route("**/*", self._judge_popup)

    async def remove(self) -> None:
        for page in self._page.context.pages:
            if await page.opener() is self._page and self._has_opened:
                await page.close()
        await self._page.context.unroute("**/*", self._judge_popup)
        if self._devtools:
            await self._devtools.detach()

    def _opening(self, event: dict[str, Any]) -> None:
        self._has_opened = True
        self.popups.append(event["url"])

    async def _judge(self, event: dict[str, Any]) -> None:
        assert self._devtools
        site, request = origin(event["request"]["url"]), {"requestId": event["requestId"]}
        with suppress(Error):
            if event["frameId"] != self._top or site in self._sites:
                await self._devtools.send("Fetch.continueRequest", request)
                return
            self.refused.append(site)
            await self._devtools.send("Fetch.failRequest", request | {"errorReason": "Aborted"})

    async def _judge_popup(self, route: Route) -> None:
        try:
            is_ours = await route.request.frame.page.opener() is self._page
        except Error:
            # A pop-up's first request has no frame yet.
            is_ours = route.request.is_navigation_request()
        with suppress(Error):
            await (route.abort("aborted") if is_ours and self._has_opened else route.fallback())
