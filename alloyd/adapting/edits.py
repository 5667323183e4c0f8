"""The edits that a sentence asks for, and the workflow that results."""

from dataclasses import dataclass, field
from datetime import datetime

from alloyd.adapting import proposed
from alloyd.adapting.literals import swapped
from alloyd.domain.sentence_edits import SentenceEdit
from alloyd.domain.workflows import Node, Workflow
from alloyd.editing.apply import settled
from alloyd.editing.check import check, faults
from alloyd.editing.names import with_fresh_names
from alloyd.editing.nodes import task_in, without
from alloyd.errors import UsageError


@dataclass
class SentenceEdits:
    pairs: dict[str, str] = field(default_factory=dict)
    """Old text to new."""
    values: dict[str, str] = field(default_factory=dict)
    """By parameter."""
    drops: list[Node] = field(default_factory=list)
    proposed: tuple[SentenceEdit, ...] = ()
    """A model's edits, which stand in place of the three kinds above."""
    notes: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    """What may be wrong, a sentence each."""

    def applied(self, old: Workflow) -> Workflow:
        """The workflow with these edits made. Raises UsageError if it would be invalid."""
        if self.proposed:
            return proposed.applied(old, self.proposed, datetime.now().astimezone().date())
        new = with_fresh_names(old, swapped(old, self.pairs))
        parameters = (p.but(default=self.values.get(p.name, p.default)) for p in new.parameters)
        new = valued = new.but(parameters=tuple(parameters))
        for node in {each.id: each for each in self.drops}.values():
            # Since it was read, a model may have joined another node to this one.
            if len(task_in(new, node.id).steps) != len(node.steps):
                raise UsageError("The workflow has changed meanwhile; look at it and try again.")
            new = without(new, new.node(node.id))
        if new is not valued:
            check(new := settled(valued, new), list(faults(old)))
        return new
