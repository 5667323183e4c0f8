"""Routes for a workflow's versions. Going back always adds one, so nothing is ever lost."""

from typing import Literal

from alloyd.domain.base import Frozen
from alloyd.domain.history import Author
from alloyd.editing.compare import Difference, differences
from alloyd.services.container import Services
from alloyd.web.route import Named, Route
from alloyd.web.routes.workflows.editing import VersionedRequest
from alloyd.web.routes.workflows.reading import WorkflowDetail, WorkflowQuery, workflow_detail


class Version(Frozen):
    version: int
    at: float
    author: Author
    summary: str


class NodeSummary(Frozen):
    """A node without its steps and prompt."""

    id: str
    name: str
    mode: Literal["replay", "agent", "think"]
    after: tuple[str, ...]
    steps: int
    commits: bool
    changed: bool
    """This version added or changed it."""


class Graph(Frozen):
    version: int
    nodes: list[NodeSummary]


class CompareRequest(Named):
    old: int
    new: int | None = None
    """Default: the latest."""


class RewindRequest(Named):
    version: int


async def history(services: Services, request: Named) -> list[Version]:
    """One entry a version, oldest first."""
    saved = services.workflows.find(request.name)
    return [
        Version(version=number, at=at, author=change.author, summary=change.summary)
        for number, (change, at) in enumerate(zip(saved.changes, saved.times, strict=True), 1)
    ]


async def graph(services: Services, request: WorkflowQuery) -> Graph:
    """The graph alone, as of a version: light enough to ask for while scrubbing."""
    saved = services.workflows.find(request.name).at(request.version)
    changed = {node.id for node in saved.changes[-1].nodes}
    boxes = [
        NodeSummary(
            id=node.id,
            name=node.name,
            mode=node.mode,
            after=node.after,
            steps=len(node.steps),
            commits=any(step.commits for step in node.steps),
            changed=node.id in changed,
        )
        for node in saved.workflow.in_order()
    ]
    return Graph(version=saved.version, nodes=boxes)


async def compare(services: Services, request: CompareRequest) -> list[Difference]:
    """What differs between two versions."""
    saved = services.workflows.find(request.name)
    return differences(saved.at(request.old).workflow, saved.at(request.new).workflow)


async def rewind(services: Services, request: RewindRequest) -> WorkflowDetail:
    """Adds a version equal to that one."""
    return await workflow_detail(
        services, await services.editor.rewind(request.name, request.version)
    )


async def undo(services: Services, request: VersionedRequest) -> WorkflowDetail:
    """Takes back the latest change. Refused if `base` is not the latest version."""
    return await workflow_detail(services, await services.editor.undo(request.name, request.base))


async def redo(services: Services, request: VersionedRequest) -> WorkflowDetail:
    """Makes the change that was last undone again. Refused if `base` is not the latest version."""
    return await workflow_detail(services, await services.editor.redo(request.name, request.base))


ROUTES = (
    Route("GET", "/workflows/{name}/history", Named, list[Version], history),
    Route("GET", "/workflows/{name}/graph", WorkflowQuery, Graph, graph),
    Route("GET", "/workflows/{name}/compare", CompareRequest, list[Difference], compare),
    Route("POST", "/workflows/{name}/rewind", RewindRequest, WorkflowDetail, rewind),
    Route("POST", "/workflows/{name}/undo", VersionedRequest, WorkflowDetail, undo),
    Route("POST", "/workflows/{name}/redo", VersionedRequest, WorkflowDetail, redo),
)
