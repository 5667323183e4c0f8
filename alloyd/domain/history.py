"""A workflow's events. Each `Changed` is one version; folding the first n gives version n."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from alloyd.domain.actions import Action
from alloyd.domain.base import Frozen
from alloyd.domain.edits import Edit
from alloyd.domain.workflows import Node, Parameter, Workflow

Author = Literal["user", "demonstration", "model", "repair"]


class RecordingStarted(Frozen):
    since: float
    onto: str | None = None
    """The id of the workflow that it adds to. The recording has a stream of its own even so."""
    node: str | None = None
    """The node of that workflow which it replaces."""


class RecordingPaused(Frozen):
    at: float
    paused: bool


class TabDropped(Frozen):
    tab: int
    dropped: bool


class DraftEdited(Frozen):
    """Edits of a recording, kept as requests because the draft is recompiled after each action."""

    edits: tuple[Edit, ...]
    seen: tuple[str, ...] = ()
    """The ids of the actions behind the steps that it removes."""
    users: dict[str, str] = {}
    """By parameter, the first step that used it: a draft's parameters can change their names."""


class RecordingEnded(Frozen):
    actions: tuple[Action, ...] = ()
    """A copy of that stretch of capture, so that the workflow outlives it."""
    recording: str | None = None
    """The stream in which it started."""


class Changed(Frozen):
    """A new version: the result of an edit. A field left as None did not change."""

    author: Author
    summary: str
    name: str | None = None
    nodes: tuple[Node, ...] = ()
    """Those that are new or different."""
    order: tuple[str, ...] | None = None
    """The ids of all nodes, when any came, went or moved."""
    parameters: tuple[Parameter, ...] | None = None
    warnings: tuple[str, ...] | None = None
    move: Literal["undo", "redo"] | None = None
    template: bool = False
    """On a first version: the workflow is a template."""
    imported: bool = False
    """On a first version: it came from a file, or is a copy of one that did."""


EVENTS = (RecordingStarted, RecordingPaused, TabDropped, DraftEdited, RecordingEnded, Changed)
BLANK = Workflow(name="")
_WHOLE_FIELDS = ("name", "parameters", "warnings")


def difference(old: Workflow, new: Workflow, author: Author, summary: str) -> Changed:
    """The event that turns `old` into `new`."""
    before = {node.id: node for node in old.nodes}
    order = tuple(node.id for node in new.nodes)
    return Changed(
        author=author,
        summary=summary,
        nodes=tuple(node for node in new.nodes if before.get(node.id) != node),
        order=None if order == tuple(before) else order,
        **{
            key: getattr(new, key)
            for key in _WHOLE_FIELDS
            if getattr(new, key) != getattr(old, key)
        },
    )


def apply(workflow: Workflow, change: Changed) -> Workflow:
    """The workflow after one change."""
    nodes = {node.id: node for node in (*workflow.nodes, *change.nodes)}
    order = nodes if change.order is None else change.order
    return workflow.but(
        nodes=tuple(nodes[node_id] for node_id in order),
        **{key: getattr(change, key) for key in _WHOLE_FIELDS if getattr(change, key) is not None},
    )


def fold(workflow: Workflow, changes: Iterable[Changed]) -> Workflow:
    """The workflow after all the changes, without building the versions between."""
    nodes = {node.id: node for node in workflow.nodes}
    order = tuple(nodes)
    whole = {}
    for change in changes:
        for node in change.nodes:
            nodes[node.id] = node
        order = order if change.order is None else change.order
        for key in _WHOLE_FIELDS:
            if (value := getattr(change, key)) is not None:
                whole[key] = value
    return workflow.but(nodes=tuple(nodes[node_id] for node_id in order), **whole)


def renames(changes: Sequence[Changed], since: int) -> Iterator[tuple[str, str]]:
    """The old and new name of each parameter that was renamed after that version, in order."""
    before: tuple[Parameter, ...] = ()
    for version, change in enumerate(changes, 1):
        after = before if change.parameters is None else change.parameters
        if version > since and len(before) == len(after):
            taken = {each.name for each in before}
            for old, new in zip(before, after, strict=True):
                if new.name not in taken and old.but(name=new.name) == new:
                    yield old.name, new.name
        before = after


def stacks(changes: Sequence[Changed]) -> tuple[list[int], list[int]]:
    """The versions that undo and redo would act on, the next one last."""
    done: list[int] = []
    undone: list[int] = []
    for version, change in enumerate(changes[1:], 2):
        if change.move == "undo":
            undone.append(done.pop())
        elif change.move == "redo":
            done.append(undone.pop())
        else:
            done.append(version)
            undone.clear()
    return done, undone
