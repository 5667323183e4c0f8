"""Uses up the idle connections to a site, so that a change goes out on a new one.

Chromium sends a request again, even a POST, if a connection that had stood idle closes with no
answer. A run's own connections serve one request each. But the user's tabs leave theirs open, and
the user's browser opens spare ones as a form is sent.
"""

import asyncio
import re
from contextlib import suppress

from playwright.async_api import Error, Frame, Response, Route

from alloyd.domain.steps import Step
from alloyd.domain.traffic import origin

_SECONDS = 3
_EVERYTHING = re.compile("^")
"""Also tells this module's routes from any others."""
# Chromium keeps at most six to a host. HTTP/2 has one for all: see `TrackedRequest.was_resent`.
# No script can be started in a page that is being left, so it is told beforehand to do it again.
_USE_UP = """async (origins) => {
  const timings = ["navigation", "resource"].flatMap((kind) => performance.getEntriesByType(kind));
  const multiplexed = timings.filter((each) => /^h[23]/.test(each.nextHopProtocol));
  const older = origins.filter((it) => !multiplexed.some(({ name }) => name.startsWith(`${it}/`)));
  const how = { method: "HEAD", mode: "no-cors", cache: "no-store", credentials: "include" };
  const six = (origin) => Array.from({ length: 6 }, () => fetch(`${origin}/robots.txt`, how));
  const useUp = () => Promise.allSettled(older.flatMap(six));
  const again = ({ formData }) => formData && setTimeout(useUp, 50);
  window.navigation?.addEventListener?.("navigate", again, { once: true });
  return (await useUp()).length;
}"""


async def use_up_idle_connections(frame: Frame, step: Step) -> None:
    """For the sites to which the step sent its change when it was shown."""
    shown = (origin(each.url) for each in step.expect.requests if each.kind != "beacon")
    origins, page = set(filter(None, shown)) or {origin(step.site)}, frame.page
    left, used_up = 0, asyncio.Event()

    def count(response: Response) -> None:
        nonlocal left
        left -= response.request.method == "HEAD"
        if not left:
            used_up.set()
            page.remove_listener("response", count)

    async def hold_form(route: Route) -> None:
        if route.request.is_navigation_request() and route.request.method == "POST":
            with suppress(TimeoutError):
                await asyncio.wait_for(used_up.wait(), _SECONDS)
        with suppress(Error):
            await route.fallback()

    with suppress(Error, TimeoutError):
        await page.unroute(_EVERYTHING)
        if left := await asyncio.wait_for(frame.evaluate(_USE_UP, list(origins)), _SECONDS):
            await page.route(_EVERYTHING, hold_form)
            page.on("response", count)
