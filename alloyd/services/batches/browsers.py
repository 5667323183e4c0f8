"""A browser on another machine for a batch's rows, and the check that it still answers."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from alloyd.browser.launching.executable import is_remote
from alloyd.browser.launching.launch import BrowserPool
from alloyd.domain.actions import BrowserSettings
from alloyd.errors import AlloyError, UsageError

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, StorageState

SILENT_SECONDS = 60.0
"""Playwright's timeouts are kept by the server, so one that falls silent would never end a step."""


def checked_addresses(addresses: Sequence[str]) -> list[str]:
    """Returns the addresses' hosts, which are safe to show: the rest may hold a token."""
    try:
        if all(is_remote(each) and urlsplit(each).hostname for each in addresses):
            return [urlsplit(each).netloc.rpartition("@")[2] for each in addresses]
    except ValueError:
        pass
    raise UsageError("A browser's address is like ws://host:3000/ or http://host:9222; correct it.")


class RemoteBrowserPool(BrowserPool):
    def __init__(self, address: str) -> None:
        super().__init__(address)
        [self.host] = checked_addresses([address])
        self.lost = asyncio.Event()

    @asynccontextmanager
    async def context(
        self, storage_state: StorageState | None = None, settings: BrowserSettings | None = None
    ) -> AsyncIterator[BrowserContext]:
        from playwright.async_api import Error

        gone = AlloyError(f"The browser at {self.host} was lost; start it again.")
        async with AsyncExitStack() as held:
            try:
                async with asyncio.timeout(SILENT_SECONDS):
                    context = await held.enter_async_context(
                        super().context(storage_state, settings)
                    )
            except (AlloyError, Error, TimeoutError):
                self.lost.set()
                raise gone from None
            watch = asyncio.create_task(self._watch(context))
            try:
                yield context
            except Error:
                await self._ask(context)
                if self.lost.is_set():
                    raise gone from None
                raise
            else:
                await self._ask(context)
            finally:
                watch.cancel()

    async def close(self) -> None:
        if self.lost.is_set() and self._playwright:
            # A silent server would never answer a goodbye; ending the driver ends the wait.
            with suppress(Exception):
                await self._playwright.stop()
            self._playwright = self._browser = self._spare = None
        with suppress(Exception):
            await asyncio.wait_for(super().close(), SILENT_SECONDS)

    async def _watch(self, context: BrowserContext) -> None:
        while not self.lost.is_set():
            await asyncio.sleep(SILENT_SECONDS / 10)
            await self._ask(context)

    async def _ask(self, context: BrowserContext) -> None:
        """Only a round trip tells: a browser that has just died still looks connected."""
        from playwright.async_api import Error

        try:
            await asyncio.wait_for(context.cookies(), SILENT_SECONDS)
        except (Error, TimeoutError):
            self.lost.set()
