"""Routes for making a workflow afterwards, from a stretch of always-on capture."""

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.editing.merge_draft import LiveDraft
from alloyd.errors import UsageError
from alloyd.services.container import Services
from alloyd.services.recording import hindsight
from alloyd.web.route import Route
from alloyd.web.routes.capture.recording import DraftTab
from alloyd.web.routes.workflows.reading import (
    WorkflowDetail,
    WorkflowGraph,
    workflow_detail,
    workflow_graph,
)


class StretchesBefore(Frozen):
    before: float | None = Field(default=None, ge=0)
    """Default: now."""


class StretchSelection(Frozen):
    since: float | None = Field(default=None, ge=0)
    """With `until`. Given neither, the latest stretch in which something was done."""
    until: float | None = Field(default=None, ge=0)
    without: tuple[int, ...] = Field(default=(), max_length=hindsight.MAX_ACTIONS)
    """The tabs to leave out."""


class NamedStretch(StretchSelection):
    name: str


class StretchDraft(WorkflowGraph):
    tabs: list[DraftTab]


async def stretches(services: Services, request: StretchesBefore) -> list[hindsight.StretchSummary]:
    """The last hour of capture, cut where a task seems to end, newest first."""
    return await hindsight.suggested(services.store, services.capture, request.before)


async def draft(services: Services, request: StretchSelection) -> StretchDraft:
    """The workflow that the stretch would make. Nothing is stored."""
    live = await _live_draft(services, "Draft", request)
    tabs = [DraftTab(**each._asdict()) for each in live.tabs]
    return StretchDraft(**dict(workflow_graph(live.workflow)), tabs=tabs)


async def make(services: Services, request: NamedStretch) -> WorkflowDetail:
    """Makes the workflow that a recording of the stretch would have made."""
    saved = await hindsight.keep(
        services.workflows, await _live_draft(services, request.name, request)
    )
    if services.models.endpoint:
        services.refinement.request(saved)
    services.runs.warm(saved.workflow)
    return await workflow_detail(services, saved)


async def _live_draft(services: Services, name: str, which: StretchSelection) -> LiveDraft:
    since, until = which.since, which.until
    if since is None and until is None:
        latest = await hindsight.latest(services.store, services.capture)
        since, until = latest.since, latest.until
    if since is None or until is None:
        raise UsageError("A stretch has two ends; give both `since` and `until`, or neither.")
    return await hindsight.drafted(services.capture, name, since, until, which.without)


ROUTES = (
    Route("GET", "/hindsight", StretchesBefore, list[hindsight.StretchSummary], stretches),
    Route("POST", "/hindsight/draft", StretchSelection, StretchDraft, draft),
    Route("POST", "/hindsight", NamedStretch, WorkflowDetail, make),
)
