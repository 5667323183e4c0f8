"""A workflow's events. Each `Changed` is one version; folding the first n gives version n."""

from typing import Literal

from alloyd.domain.actions import Action
from alloyd.domain.base import Frozen
from alloyd.domain.workflows import Node, Parameter, Workflow

Author = Literal["user", "demonstration", "model", "repair"]


class RecordingStarted(Frozen):
    since: float


class RecordingEnded(Frozen):
    actions: tuple[Action, ...] = ()
    """A copy of that stretch of capture, so that the workflow outlives it."""


class Changed(Frozen):
    """The result of an edit, not the request. A field left as None did not change."""

    author: Author
    summary: str
    name: str | None = None
    nodes: tuple[Node, ...] = ()
    """Those that are new or different."""
    order: tuple[str, ...] | None = None
    """The ids of all nodes, when any came, went or moved."""
    parameters: tuple[Parameter, ...] | None = None
    warnings: tuple[str, ...] | None = None


EVENTS = (RecordingStarted, RecordingEnded, Changed)
BLANK = Workflow(name="")
_WHOLE_FIELDS = ("name", "parameters", "warnings")


def difference(old: Workflow, new: Workflow, author: Author, summary: str) -> Changed:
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
    nodes = {node.id: node for node in (*workflow.nodes, *change.nodes)}
    order = nodes if change.order is None else change.order
    return workflow.but(
        nodes=tuple(nodes[node_id] for node_id in order),
        **{key: getattr(change, key) for key in _WHOLE_FIELDS if getattr(change, key) is not None},
    )
