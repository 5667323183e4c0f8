"""Answers a site's HTTP authentication, and notes a challenge that is left unanswered."""

from __future__ import annotations

import re
import shlex
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from typing import TYPE_CHECKING

from alloyd.browser.errors import SignedOutError, StopError, StuckError
from alloyd.browser.launching.calls import in_time
from alloyd.domain.steps import Step
from alloyd.domain.traffic import host, origin
from alloyd.remedies import advise

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Response

# The schemes for which a browser asks the user. A site's own script answers any other.
_PASSWORD_SCHEME = re.compile(r"(^|,)\s*(basic|digest|ntlm)\b", re.IGNORECASE | re.MULTILINE)
_NEEDED_TYPES = ("document", "fetch", "xhr")


class HttpAuthError(SignedOutError):
    """A site wants a user name and password. In a window, a person can give them."""

    def __init__(self, site: str, workflow: str, was_given: bool) -> None:
        wish = "refused the" if was_given else "asks for a"
        facts = {"names": shlex.join([workflow, site]), "site": site}
        reason = advise(f"{site} {wish} user name and password", "set_http_secret", "", **facts)
        StopError.__init__(self, reason, "needs_you")
        self.host = host(site)


class HttpAuth:
    """One run's HTTP authentication."""

    def __init__(self, workflow: str, credentials: Mapping[str, tuple[str, str]]) -> None:
        self._workflow = workflow
        self._credentials = credentials
        self._challenged: str | None = None
        self._is_page = False

    @asynccontextmanager
    async def answering(self, context: BrowserContext) -> AsyncIterator[None]:
        """Each password goes only to its own origin, and only when that asks for one."""
        if given := self._credentials.items():
            async with in_time():
                await context.set_http_credentials(
                    [{"origin": site, "username": u, "password": p} for site, (u, p) in given]
                )
        context.on("response", self._note)
        try:
            yield
        finally:
            context.remove_listener("response", self._note)

    @contextmanager
    def checked(self, step: Step) -> Iterator[None]:
        """Gives an unanswered challenge as the reason that a step stops, unless it is in doubt.

        A change stays made whatever page follows it. A script may only be trying whether the site
        wants a password, so its refusal stops no step that worked, except one that reads.
        """
        try:
            yield
        except StopError as stop:
            if stop.status in ("failed", "needs_you") and not isinstance(stop, StuckError):
                self._check()
            raise
        if not step.commits and (self._is_page or step.kind == "read"):
            self._check()

    def _check(self) -> None:
        url, self._challenged = self._challenged, None
        if url:
            raise HttpAuthError(origin(url), self._workflow, origin(url) in self._credentials)

    def _note(self, response: Response) -> None:
        if response.status != 401:
            self._challenged = None if response.url == self._challenged else self._challenged
        elif response.request.resource_type in _NEEDED_TYPES and _PASSWORD_SCHEME.search(
            response.headers.get("www-authenticate", "")
        ):
            self._challenged = response.url
            self._is_page = response.request.resource_type == "document"
