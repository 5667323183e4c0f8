"""Tells a site that is down or overloaded from one whose pages have changed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from alloyd.domain.traffic import registrable_domain
from alloyd.remedies import Message, advise

if TYPE_CHECKING:
    from alloyd.browser.tab import Tab

_UNAVAILABLE = (502, 503, 504)


def is_outage(status: int) -> bool:
    return status >= 500 or status in (408, 429)


def site_down(cause: str) -> Message:
    return advise(cause, "wait_for_site", end="")


def outage(tab: Tab) -> Message | None:
    """Why the site did not serve what the last step asked for, if it did not."""
    flights = tab.flights()
    page = next((each.request for each in reversed(flights) if each.is_navigation), None)
    if page and is_outage(page.status):
        return site_down(f"the site answered {page.status}")
    if tab.page.url.startswith("chrome-error:") and not (page and page.status):
        return site_down("the site cannot be reached")
    # Only the last try counts, and no 500: working pages often have a request that ends so.
    fetched = {e.request.url: e.request.status for e in flights if e.request.kind == "fetch"}
    site = registrable_domain(tab.page.url)
    for url, status in fetched.items():
        if status in _UNAVAILABLE and registrable_domain(url) == site:
            return site_down(f"the site answered {status}")
    return None
