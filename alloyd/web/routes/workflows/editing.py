"""Routes for changing a workflow. Each answers with the changed workflow."""

from typing import Annotated

from pydantic import Field

from alloyd.adapting.reader import UnclearSentenceError
from alloyd.domain.base import Frozen
from alloyd.domain.conditions.reader import condition_in
from alloyd.domain.edits import Edit
from alloyd.domain.flow import Conjunction
from alloyd.domain.step_kinds import TOOL_NAMES
from alloyd.editing.compare import Difference, differences
from alloyd.services.container import Services
from alloyd.services.runs.plans import MAX_ASK_LENGTH
from alloyd.web.route import Named, Nothing, Route
from alloyd.web.routes.workflows.reading import WorkflowDetail, workflow_detail

Edits = Annotated[tuple[Edit, ...], Field(min_length=1, max_length=100)]


class VersionedRequest(Named):
    base: int | None = None
    """The version that the user was looking at."""


class EditRequest(VersionedRequest):
    edits: Edits
    """Together they make one version, as when an edge is moved."""


class AdaptRequest(VersionedRequest):
    text: Annotated[str, Field(max_length=MAX_ASK_LENGTH)]


class SentenceRequest(Frozen):
    text: str


class AdaptPreview(Frozen):
    base: int
    """Send it with the request that applies this."""
    differences: list[Difference]
    notes: list[str]
    """How the sentence was read, and what was assumed."""
    likeliest: str | None = None
    """The sentence was not clear. Preview this one in its place if the user accepts it."""


async def edit(services: Services, request: EditRequest) -> WorkflowDetail:
    """Applies edits to the latest version. Refused if the same text has changed since `base`."""
    return await workflow_detail(
        services, await services.editor.edit(request.name, request.edits, request.base)
    )


async def preview(services: Services, request: AdaptRequest) -> AdaptPreview:
    """What the sentence would change. Refused if that is nothing."""
    saved = services.workflows.find(request.name)
    try:
        reading = await services.editor.reading(saved, request.text)
    except UnclearSentenceError as error:
        if error.likeliest is None:
            raise
        notes = [str(error)]
        return AdaptPreview(
            base=saved.version, differences=[], notes=notes, likeliest=error.likeliest
        )
    found = differences(saved.workflow, services.editor.adapted(saved, reading))
    return AdaptPreview(
        base=saved.version, differences=found, notes=reading.notes + reading.assumed
    )


async def adapt(services: Services, request: AdaptRequest) -> WorkflowDetail:
    """Changes the workflow as the sentence asks, as a new version."""
    saved = await services.editor.adapt(request.name, request.text, request.base)
    return await workflow_detail(services, saved)


async def condition(_: Services, request: SentenceRequest) -> Conjunction:
    """Reads a condition such as "price below 900 and stock above 0", for use in an edit."""
    return condition_in(request.text)


async def tools(_: Services, __: Nothing) -> list[str]:
    """The tools that a node can be given."""
    return list(TOOL_NAMES)


ROUTES = (
    Route("POST", "/workflows/{name}/edits", EditRequest, WorkflowDetail, edit),
    Route("POST", "/workflows/{name}/adapt/preview", AdaptRequest, AdaptPreview, preview),
    Route("POST", "/workflows/{name}/adapt", AdaptRequest, WorkflowDetail, adapt),
    Route("POST", "/conditions", SentenceRequest, Conjunction, condition),
    Route("GET", "/tools", Nothing, list[str], tools),
)
