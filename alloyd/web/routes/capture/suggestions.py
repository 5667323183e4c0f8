"""Routes for the routines found in always-on capture."""

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.routines.habit import summary
from alloyd.services.container import Services
from alloyd.services.recording.routines import FoundRoutine
from alloyd.web.route import Nothing, Route
from alloyd.web.routes.workflows.reading import (
    WorkflowDetail,
    WorkflowGraph,
    workflow_detail,
    workflow_graph,
)


class Suggestion(Frozen):
    id: str
    """It stays the same as the routine is done more often, and over a restart."""
    name: str
    sites: list[str]
    times: int
    seconds: float
    """How long it usually takes."""
    last: float
    summary: str
    schedule: str | None
    """When it could run by itself, if it was done to a rhythm."""
    preview: WorkflowGraph


class SuggestionId(Frozen):
    id: str = Field(max_length=100)


class AcceptSuggestion(SuggestionId):
    name: str | None = None
    """Default: the suggested one."""


def _suggestion(found: FoundRoutine) -> Suggestion:
    workflow, done, habit = found.proposal.workflow, found.routine.occurrences, found.habit
    return Suggestion(
        id=found.id,
        name=workflow.name,
        sites=workflow.sites(),
        times=len(done),
        seconds=found.seconds,
        last=done[-1][-1].until,
        summary=summary(len(done), found.seconds, habit),
        schedule=habit.schedule if habit else None,
        preview=workflow_graph(workflow),
    )


async def suggestions(services: Services, _: Nothing) -> list[Suggestion]:
    """Tasks done three times or more, up to this moment, the most frequent first."""
    return [_suggestion(each) for each in await services.routines.suggested()]


async def accept(services: Services, request: AcceptSuggestion) -> WorkflowDetail:
    """Makes a workflow of it. A schedule is added like any other, with its own approval."""
    saved = await services.routines.accept(request.id, request.name)
    services.runs.warm(saved.workflow)
    return await workflow_detail(services, saved)


async def dismiss(services: Services, request: SuggestionId) -> Nothing:
    """Dismisses a routine, which is never suggested again. Only keyed hashes of it are stored."""
    await services.routines.dismiss(request.id)
    return Nothing()


ROUTES = (
    Route("GET", "/suggestions", Nothing, list[Suggestion], suggestions),
    Route("POST", "/suggestions/{id}/accept", AcceptSuggestion, WorkflowDetail, accept),
    Route("POST", "/suggestions/{id}/dismiss", SuggestionId, Nothing, dismiss),
)
