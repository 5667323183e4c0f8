"""The way into the studio."""

from alloyd.domain.base import Frozen
from alloyd.services.lifecycle import Lifecycle
from alloyd.web.route import Nothing, Route
from alloyd.web.studio import entrance


class Entrance(Frozen):
    path: str
    """On the daemon's address. It holds a ticket that works once, within two minutes."""


async def ticket(daemon: Lifecycle, _: Nothing) -> Entrance:
    """An address that opens the studio, signed in."""
    return Entrance(path=entrance(daemon.sign_in))


ROUTES = (Route("POST", "/studio/ticket", Nothing, Entrance, ticket, while_locked=True),)
