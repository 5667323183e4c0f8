"""Routes for the studio's sign-in link, and the list of secrets in its settings."""

from alloyd.domain.base import Frozen
from alloyd.services.container import Services
from alloyd.services.lifecycle import Lifecycle
from alloyd.web.route import Nothing, Route
from alloyd.web.studio import sign_in_path


class StudioLink(Frozen):
    path: str
    """On the daemon's address. It holds a ticket that works once, within two minutes."""


class WantedSecret(Frozen):
    workflow: str
    parameter: str
    site: str
    stored: bool


async def ticket(daemon: Lifecycle, _: Nothing) -> StudioLink:
    """An address that opens the studio, signed in."""
    return StudioLink(path=sign_in_path(daemon.sign_in))


async def secrets(services: Services, _: Nothing) -> list[WantedSecret]:
    """The secrets that workflows can keep, without their values."""
    found: list[WantedSecret] = []
    for saved in services.workflows.all():
        stored = await services.secrets.names(saved)
        found += (
            WantedSecret(
                workflow=saved.workflow.name,
                parameter=each.name,
                site=each.site or "",
                stored=each.name in stored,
            )
            for each in await services.secrets.storable(saved, saved.workflow)
            if not saved.changes[0].template
        )
    return found


ROUTES = (
    Route("POST", "/studio/ticket", Nothing, StudioLink, ticket, while_locked=True),
    Route("GET", "/studio/secrets", Nothing, list[WantedSecret], secrets),
)
