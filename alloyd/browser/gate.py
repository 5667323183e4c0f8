"""Holds back every request that might change something, except demonstrated reads and sign-ins."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from playwright.async_api import Error

from alloyd.browser.requests import described
from alloyd.domain.actions import Request
from alloyd.domain.steps import Step
from alloyd.domain.traffic import kind_of, only_asks, only_measures, only_reads

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Page, Route


class Gate:
    def __init__(self, steps: Iterable[Step]) -> None:
        self.held: list[Request] = []
        self.signing_in = 0
        """How many sign-ins are under way. One goes through hosts that no step names."""
        self.approved = False
        """An approved change is under way."""
        self._allowed = {kind_of(each) for step in steps for each in step.expect.reads}

    async def close(self, where: BrowserContext | Page) -> None:
        await where.route("**/*", self._judge)

    async def open(self, where: BrowserContext | Page) -> None:
        await where.unroute("**/*", self._judge)

    async def _judge(self, route: Route) -> None:
        request = described(route.request)
        is_read = only_reads(request) or only_asks(request) or kind_of(request) in self._allowed
        with suppress(Error):
            if is_read or self.signing_in or self.approved:
                await route.fallback()
                return
            self.held += [] if only_measures(request) else [request]
            # Aborted in any other way, a form would replace its page with an error.
            await route.abort("aborted")
