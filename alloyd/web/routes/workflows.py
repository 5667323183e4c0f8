"""Workflows, to read."""

from alloyd.domain.base import Frozen
from alloyd.domain.wording import step_words
from alloyd.domain.workflows import Workflow
from alloyd.services.container import Services
from alloyd.services.workflows import Saved
from alloyd.web.route import Named, Nothing, Route


class Listed(Frozen):
    id: str
    name: str
    version: int
    changed: float
    sites: list[str]
    commits: bool
    """A run of it changes something, and so needs approval."""


class Shown(Workflow, Listed):
    """Its nodes are in an order in which they can run."""

    words: dict[str, list[str]]
    """By node id, its steps in plain words."""
    secrets_set: list[str]


class Show(Named):
    version: int | None = None


def listed(saved: Saved) -> Listed:
    return Listed(
        id=saved.id,
        name=saved.workflow.name,
        version=saved.version,
        changed=saved.times[-1],
        sites=saved.workflow.sites(),
        commits=any(step.commits for step in saved.workflow.steps()),
    )


async def shown(services: Services, saved: Saved) -> Shown:
    workflow = saved.workflow.but(nodes=tuple(saved.workflow.in_order()))
    return Shown(
        **dict(workflow) | dict(listed(saved)),
        words={node.id: [step_words(step) for step in node.steps] for node in workflow.nodes},
        secrets_set=await services.secrets.names(saved),
    )


async def list_workflows(services: Services, _: Nothing) -> list[Listed]:
    """Every workflow, by name."""
    return [listed(saved) for saved in services.workflows.all()]


async def show(services: Services, request: Show) -> Shown:
    """One workflow's graph and parameters."""
    saved = services.workflows.find(request.name).at(request.version)
    services.runs.warm()
    return await shown(services, saved)


ROUTES = (
    Route("GET", "/workflows", Nothing, list[Listed], list_workflows),
    Route("GET", "/workflows/{name}", Show, Shown, show),
)
