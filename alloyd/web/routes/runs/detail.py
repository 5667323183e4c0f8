"""Routes for one run in detail, with its pictures."""

from pydantic import Field

from alloyd.domain.pictures import PictureTaken
from alloyd.services.container import Services
from alloyd.services.runs.detail import RunDetail, StepLocation, detail
from alloyd.services.runs.later_runs import superseded_by
from alloyd.services.runs.workflow import workflow_of
from alloyd.web.route import Route
from alloyd.web.routes.runs.starting import RunId


class DetailQuery(RunId):
    rows_after: int = Field(default=0, ge=0)
    """The `events` of an earlier answer. The rows that it had are left out."""


class PictureId(RunId):
    node: str
    step: str


async def get(services: Services, request: DetailQuery) -> RunDetail:
    """How far each node and step got, also while the run is going."""
    run = await services.runs.log.get(request.id)
    progress = await services.runs.log.progress(run.id)
    log, events = [*progress.latest(), *progress.rows(request.rows_after)], len(progress.log)
    pictured = {(each.node, each.step) for each in await services.pictures.of(run)}
    workflow = workflow_of(run, log, services.workflows)
    run = run.but(superseded_by=await superseded_by(run, services.runs.log))
    return detail(run, workflow, log, pictured, services.downloads.of(run.id)).but(events=events)


async def pictures(services: Services, request: RunId) -> list[StepLocation]:
    """The steps that have a picture, in the order in which they were taken."""
    taken = await services.pictures.of(await services.runs.log.get(request.id))
    return [StepLocation(node=each.node, step=each.step) for each in taken]


async def picture(services: Services, request: PictureId) -> PictureTaken:
    """The page after one step, with secret fields masked."""
    run = await services.runs.log.get(request.id)
    return await services.pictures.get(run, request.node, request.step)


ROUTES = (
    Route("GET", "/runs/{id}/detail", DetailQuery, RunDetail, get),
    Route("GET", "/runs/{id}/pictures", RunId, list[StepLocation], pictures),
    Route("GET", "/runs/{id}/pictures/{node}/{step}", PictureId, PictureTaken, picture),
)
