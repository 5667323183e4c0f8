"""Blocks requests that might change something, during a rehearsal or while an agent explores."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from playwright.async_api import Error

from alloyd.browser.guards import worker_messages
from alloyd.browser.launching.calls import in_time
from alloyd.browser.requests import described
from alloyd.domain.actions import Request
from alloyd.domain.steps import Step
from alloyd.domain.traffic import kind_of, only_asks, only_measures, only_reads, origin

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Page, Route


class WriteBlocker:
    def __init__(self, steps: Iterable[Step]) -> None:
        self.held: list[Request] = []
        self.signing_in = 0
        """How many sign-ins are under way. One goes through hosts that no step names."""
        self.approved = False
        """An approved change is under way."""
        self.holds_reads = False
        """A step that announces a change is being tried, and a GET may be what makes it."""
        self.under_way: list[Step] = []
        """The commits and sign-ins that the run's nodes are performing."""
        self._allowed = {kind_of(each) for step in steps for each in step.expect.reads}

    async def install(self, where: BrowserContext | Page) -> None:
        async with in_time():
            await where.route("**/*", self._judge)
            await worker_messages.hold(where, self._lets_message_go)

    async def remove(self, where: BrowserContext | Page) -> None:
        worker_messages.release(where, self._lets_message_go)
        await where.unroute("**/*", self._judge)

    async def install_for_workers(self, context: BrowserContext, under_way: list[Step]) -> None:
        """Also blocks the writes of service workers, which a page's routes never see.

        It serves other nodes too: what they have `under_way` is let through.
        """
        self.under_way = under_way
        async with in_time():
            await context.route("**/*", self._judge_worker)

    async def remove_for_workers(self, context: BrowserContext) -> None:
        await context.unroute("**/*", self._judge_worker)

    def _lets_message_go(self, worker_url: str) -> bool:
        if self.signing_in or self.approved:
            return True
        if worker_url:
            self.held.append(Request(method="POST", url=worker_url.partition("?")[0], kind="fetch"))
        return False

    async def _judge_worker(self, route: Route) -> None:
        worker, request = route.request.service_worker, described(route.request)
        if worker and not any(_sends(step, request, worker.url) for step in self.under_way):
            await self._judge(route)
        else:
            with suppress(Error):
                await route.fallback()

    async def _judge(self, route: Route) -> None:
        request = described(route.request)
        is_read = only_reads(request) or only_asks(request) or kind_of(request) in self._allowed
        if self.holds_reads and route.request.resource_type in ("document", "fetch", "xhr"):
            is_read = False
        with suppress(Error):
            if is_read or self.signing_in or self.approved:
                await route.fallback()
                return
            self.held += [] if only_measures(request) else [request]
            # Aborted in any other way, a form would replace its page with an error.
            await route.abort("aborted")


def _sends(step: Step, request: Request, worker_url: str) -> bool:
    """Whether a service worker's request can be that of the step."""
    if shown := {kind_of(each) for each in step.expect.requests if each.url}:
        return kind_of(request) in shown
    return origin(worker_url) == origin(step.site)
