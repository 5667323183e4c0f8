"""Routes for workflows as tools: the user's choice of them, and the calls of `alloyd mcp serve`."""

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.services.container import Services
from alloyd.services.runs.workflow import workflow_of
from alloyd.services.tools.models import OfferedTool, ToolResult, result_of
from alloyd.web.route import Named, Nothing, Route
from alloyd.web.routes.runs.starting import RunId


class AllowTool(Named):
    approve_runs: bool = False
    """Calls make their changes without asking."""
    version: int | None = None
    """Default: the latest. Give the one that was shown, so that only that is approved."""


class ToolCall(Frozen):
    tool: str
    values: dict[str, str] = Field(default={}, repr=False)


async def list_tools(services: Services, _: Nothing) -> list[OfferedTool]:
    """The workflows that assistants may run."""
    return await services.tools.all()


async def allow(services: Services, request: AllowTool) -> OfferedTool:
    """Offers a workflow to assistants."""
    saved = services.workflows.find(request.name).at(request.version)
    return await services.tools.allow(saved, request.approve_runs)


async def withdraw(services: Services, request: Named) -> Nothing:
    """Stops offering a workflow."""
    await services.tools.withdraw([services.workflows.find(request.name).id])
    return Nothing()


async def call(services: Services, request: ToolCall) -> RunId:
    """Starts a run for an assistant."""
    return RunId(id=(await services.tools.call(request.tool, request.values)).id)


async def result(services: Services, request: RunId) -> ToolResult:
    """Waits for a run's end, and gives what an assistant may see of it."""
    run = await services.runs.ended(request.id)
    log = await services.runs.log.read(run.id)
    return result_of(run, workflow_of(run, log, services.workflows))


ROUTES = (
    Route("GET", "/mcp/tools", Nothing, list[OfferedTool], list_tools),
    Route("POST", "/workflows/{name}/tool", AllowTool, OfferedTool, allow),
    Route("POST", "/workflows/{name}/tool/remove", Named, Nothing, withdraw),
    Route("POST", "/mcp/calls", ToolCall, RunId, call),
    Route("POST", "/mcp/calls/{id}/result", RunId, ToolResult, result),
)
