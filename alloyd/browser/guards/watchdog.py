"""Ends a node's work when its browser has died, its page has frozen or its step never ends.

Many of Playwright's calls have no timeout, and the rest are timed by a driver that may be gone.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from playwright.async_api import Error

from alloyd.browser.errors import StopError, StuckError
from alloyd.browser.launching.calls import answers
from alloyd.browser.tab import Tab

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext

FROZEN_SECONDS = 30.0
STEP_SECONDS = 600.0
"""Longer than all of a step's own waits together, so it is met only by what has no other end."""
_CHECK_SECONDS = 1.0
_LOST = "the browser was lost"


class Watchdog:
    """Watches the browser, and the tab that one node is using."""

    def __init__(self, context: BrowserContext, current_tab: Callable[[], Tab | None]) -> None:
        self.trouble: str | None = None
        """Why the node cannot go on, as a clause."""
        self._context = context
        self._current_tab = current_tab
        self._guards: list[asyncio.Timeout] = []

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        """Watches the browser for the length of a node. Raises StuckError."""
        checks = [asyncio.create_task(each()) for each in (self._check_browser, self._check_tab)]
        try:
            async with self.guard():
                yield
        finally:
            for check in checks:
                check.cancel()
            # A frozen page could thaw later, and send what it was in the middle of.
            if self.trouble not in (None, _LOST) and (tab := self._current_tab()):
                await answers(tab.page.close())

    @asynccontextmanager
    async def guard(self, seconds: float | None = None) -> AsyncIterator[None]:
        """Cancels its body at trouble or after that long, and raises StuckError.

        Only the innermost guard is cancelled, since its caller knows best what was under way.
        """
        if self.trouble:
            raise StuckError(self.trouble)
        guard = asyncio.timeout(seconds)
        try:
            async with guard:
                self._guards.append(guard)
                yield
        except TimeoutError:
            if not guard.expired():
                raise
            self.trouble = self.trouble or f"it had not ended after {seconds:.0f} seconds"
            raise StuckError(self.trouble) from None
        except (StopError, Error):
            # A call to a dead browser fails at once, and is easily taken for a fault of the page.
            if not self.trouble and not await answers(self._context.cookies()):
                self.trouble = _LOST
                raise StuckError(_LOST) from None
            raise
        finally:
            self._guards.remove(guard)

    async def _check_browser(self) -> None:
        """It has to ask, since a dead driver is silent."""
        while True:
            await asyncio.sleep(_CHECK_SECONDS)
            if not await answers(self._context.cookies()):
                await self._interrupt(_LOST)

    async def _check_tab(self) -> None:
        while True:
            await asyncio.sleep(_CHECK_SECONDS)
            if (tab := self._current_tab()) and await self._is_frozen(tab):
                await self._interrupt("the page froze")
            if tab and tab.has_crashed:
                await self._interrupt("the page crashed")

    async def _is_frozen(self, tab: Tab) -> bool:
        ping, since = asyncio.create_task(tab.ping()), time.monotonic()
        try:
            while not ping.done() and tab is self._current_tab():
                # The browser holds calls back while a page waits for the next one.
                if tab.is_navigating():
                    since = time.monotonic()
                if time.monotonic() - since > FROZEN_SECONDS:
                    return True
                await asyncio.wait([ping], timeout=_CHECK_SECONDS)
            return False
        finally:
            ping.cancel()

    async def _interrupt(self, trouble: str) -> None:
        """Goes on until the node has ended, since what follows a guard can hang as well."""
        self.trouble = self.trouble or trouble
        while True:
            if self._guards and not self._guards[-1].expired():
                self._guards[-1].reschedule(0)
            await asyncio.sleep(_CHECK_SECONDS * 5)
