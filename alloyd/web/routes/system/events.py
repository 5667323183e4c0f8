"""Routes for exporting the event log."""

from collections.abc import AsyncGenerator

from alloyd.services.container import Services
from alloyd.store.store import EventRecord
from alloyd.web.route import Nothing, Route


async def events(services: Services, _: Nothing) -> AsyncGenerator[EventRecord]:
    """Every event that is not forgotten, decrypted, oldest first."""
    await services.pictures.flush()
    async for recorded in services.store.everything():
        yield await services.pictures.exported(recorded)


ROUTES = (Route("GET", "/events", Nothing, EventRecord, events),)
