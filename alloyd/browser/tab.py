"""A run's tab: what it shows, whether it has come to rest, and the dialogs that it raises."""

from __future__ import annotations

import asyncio
import base64
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from playwright.async_api import Error

from alloyd.browser import probe
from alloyd.browser.guards.request_hold import RequestHold
from alloyd.browser.probe import PageState
from alloyd.browser.requests import RequestTracker, TrackedRequest
from alloyd.domain.actions import Dialog, Message
from alloyd.parsing.meaning import is_same_message

if TYPE_CHECKING:
    from playwright import async_api as pw

STILL_MS = 100
RESTLESS_SECONDS = 1.5
"""A page that keeps moving with nothing pending has an animation, and counts as at rest."""
LOOK_AGAIN_MS = 40
_BETWEEN_PAGES_SECONDS = 0.015
_HUNG_SECONDS = 10
_MAX_HEARTBEAT_BYTES = 4
_MAX_FRAMES_KEPT = 20


@dataclass(frozen=True)
class Observation:
    view: PageState
    busy: bool
    """It is loading, or a request that the latest action caused is unanswered."""
    calm_seconds: float
    """For how long no request or short timer has been pending."""
    waited: float

    @property
    def quiet(self) -> bool:
        is_still = self.view.still_ms >= STILL_MS or self.calm_seconds >= RESTLESS_SECONDS
        return is_still and not self.busy and not (self.view.soon and self.waited < 5)


class Tab:
    def __init__(self, page: pw.Page, requests: RequestTracker, opener: Tab | None = None) -> None:
        self.page = page
        self.opener = opener
        self.before = PageState()
        """What it showed just before the latest action."""
        self.has_socket = False
        self.popups: list[pw.Page] = []
        self.downloads: list[pw.Download] = []
        self.alerts: list[Message] = []
        self.declined: str | None = None
        """A question that the demonstration did not show, and so was answered with no."""
        self.actions = 0
        self.has_sent_frame = False
        self.frames_received: list[str] = []
        """What its sockets have answered, since the latest action sent something over one."""
        self.has_crashed = False
        self.hold = RequestHold(page)
        self._requests = requests
        self._frame = page.main_frame
        self._marked = time.monotonic()
        self._dialogs: list[Dialog] = []
        self._values: Sequence[str] = ()
        self._devtools: pw.CDPSession | None = None
        page.on("websocket", self._listen)
        page.on("crash", self._crashed)
        page.on("popup", self._opened)
        page.on("download", self._downloading)
        page.on("dialog", self._answer)

    async def mark(
        self,
        frame: pw.Frame | None = None,
        dialogs: Sequence[Dialog] = (),
        values: Sequence[str] = (),
    ) -> None:
        """Called just before an action. `values` may stand in its dialogs."""
        self.actions += 1
        self._frame = frame or self.page.main_frame
        self._dialogs, self._values = list(dialogs), values
        self.popups, self.downloads, self.alerts, self.declined = [], [], [], None
        self.has_sent_frame, self.frames_received = False, []
        is_new = self.actions == 1 and self.page.url == "about:blank" and not self.opener
        self.before = PageState() if is_new else await self._view("mark")
        self._marked = time.monotonic()

    def flights(self) -> list[TrackedRequest]:
        return self._requests.since(self.page, self._marked)

    def is_navigating(self) -> bool:
        return self._requests.is_navigating(self.page)

    async def ping(self) -> None:
        """Returns once the page, and the frame last acted in, have run a script or are gone."""
        with suppress(Error):
            for frame in self._watched():
                await frame.evaluate("0")

    async def view(self) -> PageState:
        """That of the page and of the frame last acted in. Not ready while the page is replaced."""
        return await self._view("state")

    async def moments(self, seconds: float) -> AsyncIterator[Observation]:
        """One for each change of the page, for at most that long."""
        began = active = time.monotonic()
        view = await self._next_view(0)
        while True:
            now = time.monotonic()
            busy = not view.ready or self._requests.is_busy(self.page, self._marked)
            active = now if busy or (view.soon and now - began < 5) else active
            yield Observation(view, busy, now - active, now - began)
            if time.monotonic() - began >= seconds:
                return
            view = await self._next_view(LOOK_AGAIN_MS)

    async def rest(self, seconds: float) -> Observation | None:
        """Waits until the page is quiet, or for that long."""
        async for moment in self.moments(seconds):
            if moment.quiet:
                return moment
        return None

    async def picture(self) -> bytes | None:
        """A JPEG. It goes by DevTools, because Playwright's own waits for fonts and restyles."""
        with suppress(Error, TimeoutError):
            async with asyncio.timeout(_HUNG_SECONDS / 5):
                self._devtools = self._devtools or await self.page.context.new_cdp_session(
                    self.page
                )
                options = {"format": "jpeg", "quality": 55, "optimizeForSpeed": True}
                taken = await self._devtools.send("Page.captureScreenshot", options)
                return base64.b64decode(taken["data"])
        return None

    def _listen(self, socket: pw.WebSocket) -> None:
        def sent(frame: str | bytes) -> None:
            self.has_sent_frame |= len(frame) > _MAX_HEARTBEAT_BYTES

        def received(frame: str | bytes) -> None:
            if self.has_sent_frame and len(self.frames_received) < _MAX_FRAMES_KEPT:
                self.frames_received.append(frame if isinstance(frame, str) else "")

        self.has_socket = True
        socket.on("framesent", sent)
        socket.on("framereceived", received)

    def _crashed(self, _: pw.Page) -> None:
        self.has_crashed = True

    def _opened(self, popup: pw.Page) -> None:
        self.popups.append(popup)

    def _downloading(self, download: pw.Download) -> None:
        self.downloads.append(download)

    def _watched(self) -> list[pw.Frame]:
        frames = dict.fromkeys((self.page.main_frame, self._frame))
        return [each for each in frames if not each.is_detached()]

    async def _view(self, function: str, wait: object = None) -> PageState:
        """With `wait`, the frame last acted in answers once it has changed."""
        if self.page.is_closed():
            return (
                await self.opener.view()
                if self.opener
                else PageState(ready=True, still_ms=STILL_MS)
            )
        try:
            async with asyncio.timeout(_HUNG_SECONDS):
                answers = [
                    await probe.ask_json(each, "nextState" if wait and not n else function, wait)
                    for n, each in enumerate(reversed(self._watched()))
                ]
        except (Error, TimeoutError):
            # The browser's own error page runs no scripts.
            failed = self.page.url.startswith("chrome-error:")
            return PageState(ready=failed, still_ms=STILL_MS * failed)
        return _joined([PageState.model_validate_json(each) for each in reversed(answers)])

    async def _next_view(self, max_ms: int) -> PageState:
        """The view once something has happened, the page has come to rest, or after that long."""
        view = PageState()
        if not self.is_navigating():
            view = await self._view("state", {"stillMs": STILL_MS, "maxMs": max_ms})
        if max_ms and (not view.document or self.page.is_closed()):
            # Nothing has waited in the page.
            await asyncio.sleep(_BETWEEN_PAGES_SECONDS)
        return PageState() if self.is_navigating() else view

    async def _answer(self, dialog: pw.Dialog) -> None:
        shown = next((each for each in self._dialogs if each.kind == dialog.type), None)
        with suppress(Error):
            if dialog.type in ("alert", "beforeunload"):
                self.alerts += [Message(text=dialog.message)] if dialog.message else []
                await dialog.accept()
            elif shown and is_same_message(shown.text, dialog.message, self._values):
                self._dialogs.remove(shown)
                await (dialog.accept(shown.answer) if shown.accepted else dialog.dismiss())
            else:
                self.declined = dialog.message
                await dialog.dismiss()


def _joined(views: list[PageState]) -> PageState:
    top, inner = views[0], views[-1]
    if top is inner:
        return top
    return top.but(
        document=top.document + inner.document,
        ready=top.ready and inner.ready,
        still_ms=min(top.still_ms, inner.still_ms),
        **{
            key: getattr(top, key) or getattr(inner, key)
            for key in ("reacted", "pressed", "soon", "later", "password", "captcha", "complaint")
        },
        **{
            key: getattr(top, key) + getattr(inner, key)
            for key in ("headings", "messages", "fresh", "redrawn")
        },
    )
