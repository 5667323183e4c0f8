"""What a run would do, worked out before it starts."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import Field

from alloyd.adapting.edits import SentenceEdits
from alloyd.domain.base import Frozen
from alloyd.domain.consent import host_of
from alloyd.domain.sentence_edits import SentenceEdit
from alloyd.domain.workflows import Workflow
from alloyd.errors import NeedsYouError
from alloyd.remedies import advise
from alloyd.services.credentials.secrets import Secrets
from alloyd.services.runs.parameters import values_and_secrets
from alloyd.services.workflows.generalization import SentenceReader, read_without_model
from alloyd.services.workflows.repository import SavedWorkflow

MAX_ASK_LENGTH = 2000


class RunRequest(Frozen):
    name: str
    version: int | None = None
    """Default: the latest. Give that of the plan, so that what runs is what was approved."""
    ask: Annotated[str, Field(max_length=MAX_ASK_LENGTH)] | None = None
    """A change for this run only, in words. It applies before `values`."""
    values: dict[str, str] = Field(default={}, repr=False)
    """By parameter. A secret given here is kept in memory only."""
    folder: str | None = None
    """Where files with relative names are."""
    approved: bool = False
    my_browser: bool | None = None
    """In the user's own browser. Default: as chosen for the workflow."""


class RepeatedRequest(RunRequest):
    """The request of a schedule or a resume, whose `ask` was read earlier. No model is asked."""

    edits: tuple[SentenceEdit, ...] = ()
    """What a model made of `ask` then, if one read it."""


@dataclass(frozen=True)
class Plan:
    saved: SavedWorkflow
    workflow: Workflow
    """With the request's `ask` applied."""
    values: dict[str, str]
    secrets: dict[str, str] = field(repr=False)
    reading: SentenceEdits = field(default_factory=SentenceEdits)
    """Of the request's `ask`."""
    my_browser: bool = False

    def hosts(self) -> str:
        """The workflow's hosts, separated by spaces, for the label of a stream."""
        return " ".join({host_of(site) for site in self.workflow.sites()})


async def plan(
    saved: SavedWorkflow,
    request: RunRequest,
    secrets: Secrets,
    read: SentenceReader = read_without_model,
) -> Plan:
    workflow, reading = saved.workflow, SentenceEdits()
    if request.ask is not None:
        if not isinstance(request, RepeatedRequest):
            reading = await read(saved, request.ask)
        elif request.edits:
            reading = SentenceEdits(proposed=request.edits)
        else:
            reading = await read_without_model(saved, request.ask)
        workflow = reading.applied(workflow)
        check_not_assumed(reading, workflow)
    folder = Path(request.folder) if request.folder else None
    values, given = values_and_secrets(workflow, request.values, folder)
    known = await secrets.stored(saved, workflow) | given
    return Plan(saved, workflow, values, known, reading, bool(request.my_browser))


def check_not_assumed(reading: SentenceEdits, workflow: Workflow) -> None:
    """Refuses to replay a change on a guess. An agent's changes are approved as they come."""
    if reading.assumed and any(step.commits for step in workflow.steps()):
        guesses = " ".join(reading.assumed)
        raise NeedsYouError(advise(f"{guesses} No site is changed on an assumption", "give_values"))
