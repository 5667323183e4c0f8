"""Reports the hosts that a run's pages really visit, so that forgetting a site finds the run."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from alloyd.domain.consent import host_of

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Request


@contextmanager
def reporting_visits(
    context: BrowserContext, on_visit: Callable[[str], Awaitable[None]] | None
) -> Iterator[None]:
    """Calls `on_visit` once for each host of a tab, pop-up or frame, redirects included."""
    reported = {""}

    async def note(request: Request) -> None:
        is_page = request.is_navigation_request()
        if on_visit and is_page and (host := host_of(request.url)) not in reported:
            reported.add(host)
            await on_visit(host)

    context.on("request", note)
    try:
        yield
    finally:
        context.remove_listener("request", note)
