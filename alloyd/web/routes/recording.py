"""The recording of a demonstration."""

from alloyd.services.container import Services
from alloyd.services.workflows import Recording
from alloyd.web.route import Named, Nothing, Route
from alloyd.web.routes.workflows import Shown, shown


async def start(services: Services, request: Named) -> Recording:
    """Answers once connected extensions are recording."""
    return await services.recorder.start(request.name)


async def stop(services: Services, _: Nothing) -> Shown:
    """Answers once every action is stored and the workflow can run."""
    saved = await services.recorder.stop()
    services.runs.warm()
    return await shown(services, saved)


async def cancel(services: Services, _: Nothing) -> Recording:
    """Ends the recording and makes no workflow."""
    return await services.recorder.cancel()


ROUTES = (
    Route("POST", "/recording/start", Named, Recording, start),
    Route("POST", "/recording/stop", Nothing, Shown, stop),
    Route("POST", "/recording/cancel", Nothing, Recording, cancel),
)
