"""Routes for notices, and the webhook that gets them. No route gives its address back."""

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.services.container import Services
from alloyd.services.notices.service import Notice
from alloyd.web.route import Nothing, Route


class NoticeList(Frozen):
    notices: list[Notice]
    """The latest since Alloy started, newest first."""
    webhook: str | None
    """Its host."""
    problem: str | None
    """Why the latest notice did not reach it."""


class WebhookAddress(Frozen):
    address: str = Field(repr=False)


async def list_notices(services: Services, _: Nothing) -> NoticeList:
    """The latest notices, and where they go."""
    notices, webhook = services.notices, services.notices.webhook
    latest = list(reversed(notices.told))
    return NoticeList(notices=latest, webhook=await webhook.host(), problem=webhook.problem)


async def put(services: Services, request: WebhookAddress) -> NoticeList:
    """Stores the webhook's address in the vault."""
    await services.notices.webhook.put(request.address)
    services.feed.publish("status")
    return await list_notices(services, Nothing())


async def remove(services: Services, _: Nothing) -> NoticeList:
    """Destroys the webhook's address."""
    await services.notices.webhook.remove()
    services.feed.publish("status")
    return await list_notices(services, Nothing())


async def test(services: Services, _: Nothing) -> NoticeList:
    """Sends a notice, and fails if the webhook does not take it."""
    notice = services.notices.show(Notice(kind="test", text="This is a test of Alloy's notices."))
    await services.notices.send(notice)
    return await list_notices(services, Nothing())


ROUTES = (
    Route("GET", "/notices", Nothing, NoticeList, list_notices),
    Route("POST", "/notices/webhook", WebhookAddress, NoticeList, put),
    Route("POST", "/notices/webhook/remove", Nothing, NoticeList, remove),
    Route("POST", "/notices/test", Nothing, NoticeList, test),
)
