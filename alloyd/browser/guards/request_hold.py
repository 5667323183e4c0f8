"""Holds each request of a page that could carry data, until a judge lets it go.

It uses DevTools. A route of Playwright's would also hold every style and image, and turn the
browser's cache off.
"""

from __future__ import annotations

import base64
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from playwright.async_api import Error

from alloyd.browser.requests import request_of
from alloyd.domain.actions import Request
from alloyd.domain.traffic import origin

if TYPE_CHECKING:
    from playwright.async_api import CDPSession, Page

Judge = Callable[[Request, bytes, str], bool]
"""Given a request, its body and its content type, says whether it may leave."""
_PATTERNS = [{"resourceType": each} for each in ("Document", "XHR", "Fetch", "Ping", "Other")]


class RequestHold:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._sessions: list[CDPSession] = []

    async def begin(self, judge: Judge) -> None:
        page = self._page
        self._sessions.append(await page.context.new_cdp_session(page))
        for frame in page.frames:
            if frame.parent_frame and origin(frame.url) != origin(frame.parent_frame.url):
                # It has a session of its own only if it runs in another process.
                with suppress(Error):
                    self._sessions.append(await page.context.new_cdp_session(frame))
        for devtools in self._sessions:
            devtools.on("Fetch.requestPaused", partial(_decide, devtools, judge))
            await devtools.send("Fetch.enable", {"patterns": _PATTERNS})

    async def end(self) -> None:
        sessions, self._sessions = self._sessions, []
        for devtools in sessions:
            with suppress(Error):
                await devtools.detach()


async def _decide(devtools: CDPSession, judge: Judge, event: dict[str, Any]) -> None:
    sent, held = event["request"], {"requestId": event["requestId"]}
    # The part that stands for a file has no bytes.
    parts = (each.get("bytes", "") for each in sent.get("postDataEntries", ()))
    body = b"".join(map(base64.b64decode, parts))
    headers = {name.lower(): value for name, value in sent["headers"].items()}
    request = request_of(sent["method"], sent["url"], event["resourceType"].lower(), body)
    with suppress(Error):
        if judge(request, body, headers.get("content-type", "")):
            await devtools.send("Fetch.continueRequest", held)
        else:
            # Failed in any other way, a form would replace its page with an error.
            await devtools.send("Fetch.failRequest", held | {"errorReason": "Aborted"})
