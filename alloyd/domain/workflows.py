"""A workflow: a graph of task-level nodes with parameters, ending in one summary node."""

from collections.abc import Iterator
from graphlib import TopologicalSorter
from typing import Literal

from alloyd.domain.actions import BrowserSettings, SecretKind
from alloyd.domain.base import Frozen
from alloyd.domain.flow import Condition, Loop
from alloyd.domain.steps import Step
from alloyd.domain.text import Text
from alloyd.domain.traffic import origin

SUMMARY = "summary"
"""The id of the node that every workflow ends in."""


class Parameter(Frozen):
    name: str
    kind: Literal["text", "choice", "secret", "file"] = "text"
    default: str | None = None
    """The demonstrated value, as the user saw it. A secret has none."""
    description: str = ""
    secret: SecretKind | None = None
    site: str | None = None
    """The only origin on which a secret is ever filled."""


class Prompt(Frozen):
    purpose: str = ""
    inputs: str = ""
    outputs: str = ""
    preconditions: str = ""
    steps: str = ""
    contingency: str = ""


class Node(Frozen):
    id: str
    name: str
    mode: Literal["replay", "agent", "think"] = "replay"
    after: tuple[str, ...] = ()
    prompt: Prompt = Prompt()
    tools: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    start: Text = ()
    """Where to open a tab when the node cannot continue in that of a node before it."""
    when: tuple[Condition, ...] = ()
    """Unless all hold it is skipped, and so is what waits for it. In a loop, the row is."""
    optional: bool = False
    """The run goes on if it is skipped, or fails before it has sent a change."""
    instead_of: str | None = None
    """It runs only if that node has failed before sending a change."""
    loop: Loop | None = None
    gives: tuple[str, ...] = ()
    """The outputs that the model owes while the node has no steps."""
    browser: BrowserSettings | None = None
    """That in which it was shown."""

    def outputs(self) -> list[str]:
        if not self.steps and not self.loop:
            return list(self.gives)
        looped = [self.loop.item, self.loop.table] if self.loop else []
        return [*(name for step in self.steps for name in step.outputs()), *looped]

    def subjects(self) -> list[str]:
        """The names of the values and columns that its conditions test."""
        return [c.subject for each in self.when for c in each.comparisons() if c.subject]

    def body(self) -> tuple[Step, ...]:
        """The steps that its loop repeats."""
        for place, step in enumerate(self.steps):
            if self.loop and step.aim and any(r.name == self.loop.item for r in step.references()):
                return self.steps[place:]
        return ()


class Workflow(Frozen):
    name: str
    nodes: tuple[Node, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    warnings: tuple[str, ...] = ()
    """What the demonstration used that cannot be replayed."""

    def node(self, node_id: str) -> Node:
        return next(node for node in self.nodes if node.id == node_id)

    def steps(self) -> Iterator[Step]:
        return (step for node in self.nodes for step in node.steps)

    def defaults(self) -> dict[str, str]:
        return {each.name: each.default for each in self.parameters if each.default is not None}

    def browser(self) -> BrowserSettings | None:
        """What a run's browser takes on. The settings in which a change was shown go first."""
        nodes = sorted(self.nodes, key=lambda node: not any(step.commits for step in node.steps))
        shown = [node.browser for node in nodes if node.browser]
        if permitted := {site for each in shown for site in each.local_network}:
            return shown[0].but(local_network=tuple(filter(permitted.__contains__, self.sites())))
        return next(iter(shown), None)

    def sites(self) -> list[str]:
        starts = (node.start[0] for node in self.nodes if node.start and not node.steps)
        opened = (origin(each) for each in starts if isinstance(each, str))
        return list(filter(None, dict.fromkeys((*(step.site for step in self.steps()), *opened))))

    def in_order(self) -> list[Node]:
        """Each node after all that it waits for. Raises graphlib.CycleError."""
        by_id = {node.id: node for node in self.nodes}
        order = TopologicalSorter({node.id: node.after for node in self.nodes}).static_order()
        return [by_id[node_id] for node_id in order]

    def ancestors(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for node in self.in_order():
            found[node.id] = set(node.after).union(*(found[parent] for parent in node.after))
        return found
