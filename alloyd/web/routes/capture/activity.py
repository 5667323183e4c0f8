"""Routes for browsing captured actions, and forgetting one visit."""

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.services.capture import activity
from alloyd.services.container import Services
from alloyd.web.route import Nothing, Route


class ActivityQuery(Frozen):
    search: str = Field(default="", max_length=200)
    """Words that must all occur in an action, or in its page's title or address."""
    before: float | None = None
    """The `earlier` of the previous page."""


class VisitId(Frozen):
    site: str = Field(max_length=2000)
    since: float = Field(ge=0)


async def browse(services: Services, request: ActivityQuery) -> activity.Activity:
    """A page of captured actions, newest first."""
    return await activity.browse(services.store, services.capture, request.search, request.before)


async def forget(services: Services, request: VisitId) -> Nothing:
    """Forgets the five minutes of one visit, with its subdomains. Workflows and runs stay."""
    await activity.forget_visit(services.capture, services.recorder, request.site, request.since)
    return Nothing()


ROUTES = (
    Route("GET", "/activity", ActivityQuery, activity.Activity, browse),
    Route("POST", "/activity/forget", VisitId, Nothing, forget),
)
