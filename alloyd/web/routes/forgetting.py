"""Forgetting."""

from alloyd.services.container import Services
from alloyd.services.forgetting import Loss, Scope
from alloyd.web.route import Route


async def plan(services: Services, scope: Scope) -> Loss:
    """What forgetting would destroy besides capture. Nothing is changed."""
    return await services.forgetting.plan(scope)


async def forget(services: Services, scope: Scope) -> Loss:
    """Makes it unreadable for good. A range of time is rounded outwards."""
    return await services.forgetting.forget(scope)


ROUTES = (
    Route("POST", "/forget/plan", Scope, Loss, plan),
    Route("POST", "/forget", Scope, Loss, forget),
)
