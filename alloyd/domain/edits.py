"""The edits that can be requested, as models. Each applies to the latest version.

`editing/apply.py` carries them out. `node` and `step` are ids; `parameter` is a name.
"""

from secrets import token_hex
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from alloyd.domain.base import Frozen
from alloyd.domain.flow import MAX_ROWS, ColumnName, Conjunction
from alloyd.domain.text import Ref
from alloyd.domain.workflows import Prompt

MAX_TEXT_LENGTH = 20_000

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Words = Annotated[str, StringConstraints(max_length=MAX_TEXT_LENGTH)]
NewId = Annotated[str, StringConstraints(pattern=r"^[\w-]{1,64}$")]
PromptPart = Literal["purpose", "inputs", "outputs", "preconditions", "steps", "contingency"]


def _new_id() -> str:
    return token_hex(8)


class AddNode(Frozen):
    """Adds a node that a model carries out from its prompt, until steps are recorded for it."""

    op: Literal["add_node"]
    name: Name
    mode: Literal["agent", "think"] = "agent"
    after: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    """Nodes that will wait for it."""
    prompt: Prompt = Prompt()
    id: NewId = Field(default_factory=_new_id)


class DeleteNode(Frozen):
    """Deletes a node. Its dependents then wait for its dependencies."""

    op: Literal["delete_node"]
    node: str


class RenameNode(Frozen):
    op: Literal["rename_node"]
    node: str
    name: Name


class SplitNode(Frozen):
    op: Literal["split_node"]
    step: str
    """The first step of the new node."""
    id: NewId = Field(default_factory=_new_id)


class MergeNodes(Frozen):
    """Joins two nodes. The one that runs first keeps its id and name."""

    op: Literal["merge_nodes"]
    node: str
    other: str


class Connect(Frozen):
    """`target` waits for `source`."""

    op: Literal["connect"]
    source: str
    target: str


class Disconnect(Frozen):
    op: Literal["disconnect"]
    source: str
    target: str


class SetPrompt(Frozen):
    """Changes a node's prompt.

    A node that replayed its steps becomes an agent node, so that the new wording counts.
    """

    op: Literal["set_prompt"]
    node: str
    part: PromptPart
    text: Words


class SetTools(Frozen):
    op: Literal["set_tools"]
    node: str
    tools: tuple[str, ...]


class RestoreSteps(Frozen):
    """Makes an agent node replay its steps again, with the prompt that describes them."""

    op: Literal["restore_steps"]
    node: str


class ChangeStep(Frozen):
    """Changes a step. A field that is left out stays as it is."""

    op: Literal["change_step"]
    step: str
    value: Annotated[tuple[Words | Ref, ...], Field(max_length=100)] | None = None
    """The address, text, option or key."""
    target: Name | None = None
    """The exact wording of what is clicked."""
    checked: bool | None = None
    optional: bool | None = None


class MoveStep(Frozen):
    """Moves a step within its node."""

    op: Literal["move_step"]
    step: str
    before: str | None = None
    """Default: to the end."""


class RemoveStep(Frozen):
    op: Literal["remove_step"]
    step: str


class MakeParameter(Frozen):
    op: Literal["make_parameter"]
    step: str
    name: Name
    text: Words | None = None
    """One of the step's `literals`, or a part of one. Default: the first."""


class FixParameter(Frozen):
    """Replaces a parameter by its value in the steps, so that it is no longer asked for."""

    op: Literal["fix_parameter"]
    parameter: str
    value: Words | None = None
    """Default: its default."""


class SetDefault(Frozen):
    op: Literal["set_default"]
    parameter: str
    default: Words | None


class RenameParameter(Frozen):
    op: Literal["rename_parameter"]
    parameter: str
    name: Name


class SetConditions(Frozen):
    op: Literal["set_conditions"]
    node: str
    conditions: Annotated[tuple[Conjunction, ...], Field(max_length=100)]


class SetOptional(Frozen):
    op: Literal["set_optional"]
    node: str
    optional: bool


class SetFallback(Frozen):
    """Makes `node` run only if another has failed. None makes it an ordinary node again."""

    op: Literal["set_fallback"]
    node: str
    instead_of: str | None


class SetLoop(Frozen):
    """Does the node for every row of its list, up to the limit. None: for the shown row alone."""

    op: Literal["set_loop"]
    node: str
    limit: Annotated[int, Field(ge=1, le=MAX_ROWS)] | Literal["same"] | None = "same"
    """`same`: as it is, or for a new loop 200 if it changes something and else 5,000."""
    only_new: bool | None = None
    """None: as it is."""


class RenameColumn(Frozen):
    """Gives a column of a loop's table another name."""

    op: Literal["rename_column"]
    node: str
    column: Annotated[ColumnName, Field(min_length=1)]
    name: ColumnName
    """Empty: the column is dropped."""


Edit = Annotated[
    AddNode
    | DeleteNode
    | RenameNode
    | SplitNode
    | MergeNodes
    | Connect
    | Disconnect
    | SetPrompt
    | SetTools
    | RestoreSteps
    | ChangeStep
    | MoveStep
    | RemoveStep
    | MakeParameter
    | FixParameter
    | SetDefault
    | RenameParameter
    | SetConditions
    | SetOptional
    | SetFallback
    | SetLoop
    | RenameColumn,
    Field(discriminator="op"),
]
