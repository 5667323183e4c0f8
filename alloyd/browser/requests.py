"""The requests of a run's pages: what is still under way, and how each change was answered."""

from __future__ import annotations

import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from playwright.async_api import Error

from alloyd.browser.graphql import is_graphql_query
from alloyd.domain.actions import Request
from alloyd.domain.traffic import kind_of, only_measures, origin

if TYPE_CHECKING:
    from playwright import async_api as pw

LINGER_SECONDS = 10.0
"""A fetch that only reads and takes longer than this is a long poll."""
SCRIPT_SECONDS = 1.5
"""The browser never reports the end of a worker's script."""
_RESENT_AFTER_MS = 10
"""A request that needs a new HTTP/2 connection from the start begins to open it sooner."""
_MAX_KEPT = 2000
_KINDS: dict[str, Literal["page", "fetch", "beacon"]] = {
    "document": "page",
    "xhr": "fetch",
    "fetch": "fetch",
    "script": "fetch",
    "ping": "beacon",
}


@dataclass
class TrackedRequest:
    request: Request
    page: pw.Page | None
    began: float
    response: pw.Response | None = None
    is_over: bool = False
    is_navigation: bool = False
    is_script: bool = False
    said: str | None = None
    is_first_contact: bool = False
    """Its origin had answered nothing before, so there was no connection to use again."""

    async def was_resent(self) -> bool:
        """Whether the browser seems to have sent it again, after an HTTP/2 connection broke.

        No event says so. But its timing is that of the last try, which opened a connection late.
        """
        if self.response is None or self.is_first_contact:
            return False
        request = self.response.request
        timing = request.timing
        opening = [at for at in (timing["domainLookupStart"], timing["connectStart"]) if at >= 0]
        is_late = min(opening, default=0) > _RESENT_AFTER_MS
        # Over HTTP/1.1 a late start only means that it waited for its turn.
        return is_late and ":method" in await request.all_headers()

    async def complaint(self) -> str | None:
        """The site's words, if a JSON answer says that the change was not made."""
        if self.response is None or "json" not in self.response.headers.get("content-type", ""):
            return None
        # The browser drops a body when its page is left.
        with suppress(Error, ValueError):
            self.said = complaint_in(await self.response.json(), self.request.status >= 400)
        return self.said


def complaint_in(body: object, is_refusal: bool) -> str | None:
    if not isinstance(body, dict):
        return None
    said_no = body.get("ok") is False or body.get("success") is False
    said_no |= str(body.get("status")).lower() in ("error", "fail", "failed", "failure")
    problem = body.get("errors") or body.get("error")
    if not (problem or said_no or is_refusal):
        return None
    said = problem or body.get("message") or body.get("detail") or body.get("reason") or ""
    said = said[0] if isinstance(said, list) else said
    return str(said.get("message", said) if isinstance(said, dict) else said)


def described(request: pw.Request) -> Request:
    body = request.post_data_buffer or b""
    return request_of(request.method, request.url, request.resource_type, body)


def request_of(method: str, url: str, resource_type: str, body: bytes) -> Request:
    kind = _KINDS.get(resource_type, "fetch")
    return Request(
        method=method, url=url.partition("?")[0], kind=kind, query=is_graphql_query(body)
    )


class RequestTracker:
    def __init__(self, context: pw.BrowserContext) -> None:
        self._flights: deque[TrackedRequest] = deque(maxlen=_MAX_KEPT)
        self._open: dict[pw.Request, TrackedRequest] = {}
        self._lingering: set[tuple[str, str]] = set()
        self._contacted: set[str] = set()
        context.on("request", self._began)
        context.on("response", self._answered)
        context.on("requestfinished", self._ended)
        context.on("requestfailed", self._ended)

    def since(self, page: pw.Page, moment: float) -> list[TrackedRequest]:
        return [f for f in self._flights if f.began >= moment and f.page in (page, None)]

    def is_navigating(self, page: pw.Page) -> bool:
        return any(f.is_navigation and f.page is page for f in self._open.values())

    def is_busy(self, page: pw.Page, since: float) -> bool:
        now = time.monotonic()
        waiting = [f for f in self._open.values() if f.page is page and f.began >= since]
        waiting = [f for f in waiting if not f.is_script or now - f.began < SCRIPT_SECONDS]
        fetches = [f for f in waiting if not f.is_navigation]
        self._lingering.update(
            kind_of(f.request) for f in fetches if now - f.began > LINGER_SECONDS
        )
        return any(
            kind_of(f.request) not in self._lingering and not only_measures(f.request)
            for f in waiting
        )

    def _began(self, request: pw.Request) -> None:
        if request.resource_type not in _KINDS:
            return
        flight = TrackedRequest(described(request), None, time.monotonic())
        flight.is_script = request.resource_type == "script"
        flight.is_first_contact = origin(request.url) not in self._contacted
        # A service worker's request has no frame, nor has the first of a new tab.
        with suppress(Error):
            flight.page = request.frame.page
            flight.is_navigation = (
                request.is_navigation_request() and request.frame.parent_frame is None
            )
        if flight.is_navigation:
            self._left(flight.page)
        self._flights.append(flight)
        self._open[request] = flight

    def _left(self, page: pw.Page | None) -> None:
        """The browser reports no end for what a page was fetching when it was left."""
        for request, flight in list(self._open.items()):
            if flight.page is page and flight.request.method == "GET":
                self._ended(request)

    def _answered(self, response: pw.Response) -> None:
        self._contacted.add(origin(response.url))
        if flight := self._open.get(response.request):
            flight.response = response
            flight.request = flight.request.but(status=response.status)
            if flight.request.kind == "beacon" or response.status in (204, 205):
                self._ended(response.request)

    def _ended(self, request: pw.Request) -> None:
        if flight := self._open.pop(request, None):
            flight.is_over = True
