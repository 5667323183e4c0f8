"""Routes for forgetting a site, a workflow or a range of time."""

from alloyd.services.capture.forgetting import ForgetPreview, ForgetScope
from alloyd.services.container import Services
from alloyd.web.route import Route


async def plan(services: Services, scope: ForgetScope) -> ForgetPreview:
    """What forgetting would destroy besides capture. Nothing is changed."""
    return await services.forgetting.plan(scope)


async def forget(services: Services, scope: ForgetScope) -> ForgetPreview:
    """Makes all that is in the scope unreadable for good. A range of time is rounded outwards."""
    return await services.forgetting.forget(scope)


ROUTES = (
    Route("POST", "/forget/plan", ForgetScope, ForgetPreview, plan),
    Route("POST", "/forget", ForgetScope, ForgetPreview, forget),
)
