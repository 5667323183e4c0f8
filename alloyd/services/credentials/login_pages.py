"""Opens a site's sign-in page: to learn which hosts it redirects through, or for the user."""

import asyncio
from ipaddress import ip_address

from alloyd.browser.launching import window
from alloyd.browser.launching.launch import BrowserPool
from alloyd.domain.consent import host_of, is_within
from alloyd.domain.logins import Login
from alloyd.domain.text import references, render
from alloyd.domain.traffic import registrable_domain
from alloyd.errors import AlloyError, NeedsYouError
from alloyd.remedies import advise
from alloyd.services.capture.hosts import parse_host
from alloyd.services.credentials.logins import Logins
from alloyd.services.workflows.repository import Workflows


class LoginPages:
    def __init__(
        self, logins: Logins, workflows: Workflows, browsers: BrowserPool, browser: str | None
    ) -> None:
        self._logins = logins
        self._workflows = workflows
        self._browsers = browsers
        self._browser = browser
        self._open = asyncio.Lock()

    async def chain(self, site: str) -> list[str]:
        """The other hosts that a sign-in passes. Opens only a known address, with no cookie."""
        host, url = parse_host(site), self._known_address(site)
        passed = await window.hosts_behind(self._browsers, url) if url else []
        return [each for each in passed if each != host]

    async def open(self, site: str) -> Login:
        host = parse_host(site)
        if self._open.locked():
            raise AlloyError("A sign-in window is open already; finish there, and close it.")
        scheme = "http" if _is_local(host) else "https"
        url = self._known_address(site) or f"{scheme}://{site.strip().removeprefix('*.')}"
        async with self._open:
            visit = await window.sign_in_window(self._browser, url)
        chain = [each for each in visit.hosts if each != host and visit.state.only([each])]
        state = visit.state.only([host, *chain])
        if visit.asks_password or not state:
            raise NeedsYouError(
                f"The window was closed before {host} had signed you in, so nothing was kept; "
                "open it again, and close it once you are signed in."
            )
        if visit.last_host and _site(visit.last_host) != _site(host):
            cause = f"The window was closed at {visit.last_host}, not {host}, so nothing was kept"
            advice = ". Some sign-ins refuse a window that a program has opened"
            raise NeedsYouError(advise(cause + advice, "sign_in_elsewhere", host=host))
        return await self._logins.keep(host, chain, "window", state)

    def _known_address(self, site: str) -> str | None:
        if "://" in site:
            return site.strip()
        steps = (step for saved in self._workflows.all() for step in saved.workflow.steps())
        for step in steps:
            if step.kind == "navigate" and host_of(step.site) == parse_host(site):
                is_plain = not (step.commits or references(step.value))
                return render(step.value, {}) if is_plain else step.site
        return None


def _site(host: str) -> str:
    return registrable_domain(f"https://{host}")


def _is_local(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return is_within(host, "localhost")
