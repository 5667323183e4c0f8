"""Routes for notices, and the webhook that gets them. No route gives its address back."""

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.services.container import Services
from alloyd.services.notices.notice import Notice
from alloyd.web.route import Nothing, Route


class NoticeList(Frozen):
    notices: list[Notice]
    """The latest, newest first."""
    webhook: str | None
    """Its host, or the kind of an Apprise address."""
    problem: str | None
    """Why the latest notice did not reach it."""
    unsent: list[str]
    """The ids of the notices that are still being tried."""
    undelivered: list[str]
    """The ids of those that were given up."""


class WebhookAddress(Frozen):
    address: str = Field(repr=False)


async def list_notices(services: Services, _: Nothing) -> NoticeList:
    """The latest notices, and where they go."""
    notices, webhook = services.notices, services.notices.webhook
    return NoticeList(
        notices=list(reversed(notices.told)),
        webhook=await webhook.host(),
        problem=webhook.problem,
        unsent=[each.id for each in notices.unsent],
        undelivered=[each.id for each in notices.undelivered],
    )


async def put(services: Services, request: WebhookAddress) -> NoticeList:
    """Stores the webhook's address in the vault."""
    await services.notices.set_address(request.address)
    return await list_notices(services, Nothing())


async def remove(services: Services, _: Nothing) -> NoticeList:
    """Destroys the webhook's address."""
    await services.notices.set_address(None)
    return await list_notices(services, Nothing())


async def test(services: Services, _: Nothing) -> NoticeList:
    """Sends a notice, and fails if the webhook does not take it."""
    await services.notices.test()
    return await list_notices(services, Nothing())


ROUTES = (
    Route("GET", "/notices", Nothing, NoticeList, list_notices),
    Route("POST", "/notices/webhook", WebhookAddress, NoticeList, put),
    Route("POST", "/notices/webhook/remove", Nothing, NoticeList, remove),
    Route("POST", "/notices/test", Nothing, NoticeList, test),
)
