"""Routes for runs: plan, start, follow, cancel and list."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.domain.destinations import Destination
from alloyd.domain.workflows import Parameter
from alloyd.editing.compare import Difference, differences
from alloyd.runner.preflight import Commit, Preflight
from alloyd.runner.summary import titled
from alloyd.services.container import Services
from alloyd.services.files.writing import checked
from alloyd.services.runs.log import Run
from alloyd.services.runs.options import RunOptions
from alloyd.services.runs.plans import Plan, RunRequest
from alloyd.services.runs.workflow import workflow_of
from alloyd.store.store import EventRecord
from alloyd.web.route import Nothing, Route

MAX_RUNS_LISTED = 1000


class StartRun(RunRequest):
    rehearse: bool = False
    """It stops before each change, and says what it would do."""
    waits: bool = False
    """It may wait for an approval or a one-time code."""
    visible: bool = False
    """In a window, where it also waits for a sign-in or a captcha."""
    save_to: Destination | None = None
    """Where its table and downloads go, instead of where those of the workflow do."""

    def options(self) -> RunOptions:
        waits = self.waits or self.visible
        save_to = self.save_to and checked(self.save_to)
        return RunOptions(
            waits=waits, rehearse=self.rehearse, visible=self.visible, save_to=save_to
        )


class RunPreview(Frozen):
    name: str
    version: int
    values: dict[str, str]
    commits: list[Commit]
    """What the user is asked to approve."""
    missing: list[Parameter]
    """Those that still need a value."""
    needs_approval: bool
    strange: bool
    """It came from a file, and no run of it has been approved."""
    sites: list[str]
    my_browser: bool
    differences: list[Difference] = []
    """What a model made of `ask`."""
    notes: list[str] = []
    """How `ask` was read, and what was assumed."""


class StartedRun(Run):
    nodes: dict[str, str]
    """The names of the nodes, by id, with the run's values filled in."""


class RunId(Frozen):
    id: str


class RecentRunsQuery(Frozen):
    name: str | None = None
    """Only runs of this workflow."""
    limit: int = Field(default=20, ge=1, le=MAX_RUNS_LISTED)


def run_preview(plan: Plan, preflight: Preflight, request: RunRequest) -> RunPreview:
    return RunPreview(
        name=plan.workflow.name,
        version=plan.saved.version,
        values=plan.values,
        commits=preflight.commits(),
        missing=preflight.missing(),
        needs_approval=preflight.needs_approval and not request.approved,
        strange=preflight.is_untrusted,
        sites=preflight.workflow.sites(),
        my_browser=plan.my_browser,
        differences=differences(plan.saved.workflow, plan.workflow)
        if plan.reading.proposed
        else [],
        notes=plan.reading.notes + plan.reading.assumed,
    )


async def started_run(run: Run, services: Services) -> StartedRun:
    nodes = workflow_of(run, await services.runs.log.read(run.id), services.workflows).nodes
    return StartedRun(**dict(run), nodes={node.id: titled(node, run.values) for node in nodes})


async def plan(services: Services, request: StartRun) -> RunPreview:
    """What a run would change and what it lacks. Nothing is started."""
    planned = await services.runs.plan(request)
    preflight = await services.runs.preflight(planned, request.options())
    services.runs.warm(planned.workflow)
    return run_preview(planned, preflight, request)


async def start(services: Services, request: StartRun) -> StartedRun:
    """Starts a run. One that lacks a value, or approval and may not wait, ends as `needs_you`."""
    return await started_run(await services.runs.start(request, request.options()), services)


async def recent(services: Services, request: RecentRunsQuery) -> list[Run]:
    """The latest runs, newest first."""
    workflow_id = None if request.name is None else services.workflows.find(request.name).id
    return await services.runs.log.recent(workflow_id, request.limit)


async def get(services: Services, request: RunId) -> Run:
    """One run as it stands."""
    return await services.runs.log.get(request.id)


async def follow(services: Services, request: RunId) -> AsyncGenerator[EventRecord]:
    """The run's events from the first, as they happen, until `RunFinished`."""
    async with aclosing(services.runs.follow(request.id)) as events:
        async for recorded in events:
            yield recorded


async def cancel(services: Services, request: RunId) -> Run:
    """Cancels a run, and answers once it has ended."""
    await services.runs.cancel(request.id)
    return await services.runs.log.get(request.id)


async def clear_attention(services: Services, _: Nothing) -> Nothing:
    """Clears the list of what needs the user."""
    services.notices.clear()
    return Nothing()


ROUTES = (
    Route("POST", "/workflows/{name}/plan", StartRun, RunPreview, plan),
    Route("POST", "/workflows/{name}/runs", StartRun, StartedRun, start),
    Route("GET", "/runs", RecentRunsQuery, list[Run], recent),
    Route("GET", "/runs/{id}", RunId, Run, get),
    Route("GET", "/runs/{id}/events", RunId, EventRecord, follow),
    Route("POST", "/runs/{id}/cancel", RunId, Run, cancel),
    Route("POST", "/attention/clear", Nothing, Nothing, clear_attention),
)
