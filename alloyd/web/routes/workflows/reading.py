"""Routes for listing and reading workflows, and the views of one that other routes answer with."""

from alloyd.domain import history
from alloyd.domain.base import Frozen
from alloyd.domain.literals import literals
from alloyd.domain.step_kinds import STEP_KINDS
from alloyd.domain.wording import flow_words, step_words
from alloyd.domain.workflows import Node, Parameter, Workflow
from alloyd.editing.loops import shape_of
from alloyd.runner.preflight import Commit, commits_of
from alloyd.services.container import Services
from alloyd.services.workflows.repository import SavedWorkflow
from alloyd.web.route import Named, Nothing, Route


class WorkflowSummary(Frozen):
    id: str
    name: str
    version: int
    changed: float
    sites: list[str]
    commits: bool
    """A run of it changes something, and so needs approval."""
    template: bool
    imported: bool
    """It came from a file, so its sites and changing steps are shown before its first run."""


class WorkflowGraph(Frozen):
    """Its nodes are in an order in which they can run."""

    name: str
    nodes: tuple[Node, ...]
    parameters: tuple[Parameter, ...]
    warnings: tuple[str, ...]
    words: dict[str, list[str]]
    """By node id, its steps in plain words."""
    value_labels: dict[str, str | None]
    """By step kind, what its value is called. None if that cannot be edited."""
    literals: dict[str, list[str]]
    """By step id, its fixed texts that can be made a parameter."""
    changing: list[Commit]
    flow: dict[str, list[str]]
    """By node id, when it runs and how often, in plain words."""
    loopable: list[str]
    """The nodes that were shown on a row of a list, and could be done for every row."""


class WorkflowDetail(WorkflowGraph, WorkflowSummary):
    secrets_set: list[str]
    undo: str | None
    """The summary of the change that undo would take back."""
    redo: str | None


class WorkflowQuery(Named):
    version: int | None = None


def workflow_summary(saved: SavedWorkflow) -> WorkflowSummary:
    return WorkflowSummary(
        id=saved.id,
        name=saved.workflow.name,
        version=saved.version,
        changed=saved.times[-1],
        sites=saved.workflow.sites(),
        commits=any(step.commits for step in saved.workflow.steps()),
        template=saved.changes[0].template,
        imported=saved.changes[0].imported,
    )


def workflow_graph(workflow: Workflow) -> WorkflowGraph:
    nodes = tuple(workflow.in_order())
    return WorkflowGraph(
        name=workflow.name,
        nodes=nodes,
        parameters=workflow.parameters,
        warnings=workflow.warnings,
        words={node.id: [step_words(step) for step in node.steps] for node in nodes},
        value_labels={kind: info.value_label for kind, info in STEP_KINDS.items()},
        literals={step.id: literals(step) for step in workflow.steps()},
        flow={node.id: flow_words(node, workflow) for node in nodes},
        loopable=[node.id for node in nodes if shape_of(node)],
        changing=commits_of(workflow, {}),
    )


async def workflow_detail(services: Services, saved: SavedWorkflow) -> WorkflowDetail:
    done, undone = history.stacks(saved.changes)
    return WorkflowDetail(
        **dict(workflow_graph(saved.workflow)) | dict(workflow_summary(saved)),
        undo=saved.changes[done[-1] - 1].summary if done else None,
        redo=saved.changes[undone[-1] - 1].summary if undone else None,
        secrets_set=await services.secrets.names(saved),
    )


async def list_workflows(services: Services, _: Nothing) -> list[WorkflowSummary]:
    """Every workflow, by name."""
    return [workflow_summary(saved) for saved in services.workflows.all()]


async def show(services: Services, request: WorkflowQuery) -> WorkflowDetail:
    """One workflow's graph and parameters. In every route, its id serves as its name too."""
    saved = services.workflows.find(request.name).at(request.version)
    services.runs.warm(saved.workflow)
    return await workflow_detail(services, saved)


ROUTES = (
    Route("GET", "/workflows", Nothing, list[WorkflowSummary], list_workflows),
    Route("GET", "/workflows/{name}", WorkflowQuery, WorkflowDetail, show),
)
