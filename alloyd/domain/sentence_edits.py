"""The edits that a model may propose for a sentence. Schedules and runs store them.

The docstrings are part of the schema that the model reads. `adapting/proposed.py` applies them.
"""

from typing import Annotated, Literal

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.domain.edits import Name, NewId, Words
from alloyd.domain.flow import MAX_ROWS, Comparison

DEFAULT_ROWS = 1000
ID_FIELDS = {"id", "node", "step", "from_step", "after", "before"}
"""The fields that hold ids, and so no text that a model wrote."""


class TaskOutput(Frozen):
    name: Name
    """In snake_case, and used by no parameter or other output."""
    description: Words


class AgentTask(Frozen):
    name: Name
    """A short title that begins with a verb."""
    purpose: Words
    """What to achieve, with every criterion that the user gave."""
    steps: Words = ""
    """A short numbered strategy."""
    contingency: Words = ""
    """What to do if the page is not as expected."""
    outputs: tuple[TaskOutput, ...] = ()
    start: Words | None = None
    """The address to open first. Null: go on in the page that the steps before it leave."""


class SetValue(Frozen):
    """Gives a parameter a new value."""

    op: Literal["set_value"]
    parameter: str
    """Its name, without ‹›."""
    value: Words


class ReplaceText(Frozen):
    """Replaces a fixed text wherever the steps use it: an address, a row's name, a typed text."""

    op: Literal["replace_text"]
    old: Annotated[Words, Field(min_length=1)]
    new: Words


class EditStep(Frozen):
    """Changes one replayed step. What is null stays."""

    op: Literal["edit_step"]
    step: str
    text: Words | None = None
    """What it types, chooses or opens. It may hold ‹names›."""
    target: Name | None = None
    """The exact wording of what it clicks."""
    checked: bool | None = None


class DropStep(Frozen):
    op: Literal["drop_step"]
    step: str


class DropNode(Frozen):
    op: Literal["drop_node"]
    node: str


class HandToAgent(Frozen):
    """Has an agent do a node's work in place of its steps, or gives an agent node a new task."""

    op: Literal["hand_to_agent"]
    node: str
    from_step: str | None = None
    """The first step that the agent takes over. Earlier ones are still replayed. Null: all."""
    task: AgentTask


class AddTask(Frozen):
    """Adds a node that an agent carries out."""

    op: Literal["add_task"]
    id: NewId
    after: tuple[str, ...] = ()
    """The nodes whose page or outputs it needs."""
    before: tuple[str, ...] = ()
    """The nodes that need its outputs."""
    needs_browser: bool = True
    """False only if it merely writes a text from earlier outputs."""
    task: AgentTask


class Repeat(Frozen):
    """Replays a node for each row of its list, on every page. A null limit ends that."""

    op: Literal["repeat"]
    node: str
    limit: Annotated[int, Field(ge=1, le=MAX_ROWS)] | None = DEFAULT_ROWS


class OnlyIf(Frozen):
    """Runs a node, or each row of a repeated one, only if all the comparisons hold."""

    op: Literal["only_if"]
    node: str
    comparisons: tuple[Comparison, ...]


class SetSummary(Frozen):
    """Says what the run's final answer must tell the user, and in what form."""

    op: Literal["set_summary"]
    request: Words


NodeEdit = DropNode | HandToAgent | AddTask | Repeat | OnlyIf | SetSummary
SentenceEdit = Annotated[
    SetValue | ReplaceText | EditStep | DropStep | NodeEdit, Field(discriminator="op")
]
