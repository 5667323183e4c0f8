"""The edits that a sentence asks for, and the workflow that results."""

from dataclasses import dataclass, field

from alloyd.adapting.literals import swapped
from alloyd.domain.step_kinds import TOOLS
from alloyd.domain.traffic import host
from alloyd.domain.wording import step_words
from alloyd.domain.workflows import SUMMARY, Node, Prompt, Workflow
from alloyd.editing.apply import settled
from alloyd.editing.check import check, faults
from alloyd.editing.nodes import replaced, task_in, without
from alloyd.errors import UsageError


@dataclass
class SentenceEdits:
    pairs: dict[str, str] = field(default_factory=dict)
    """Old text to new."""
    values: dict[str, str] = field(default_factory=dict)
    """By parameter."""
    drops: list[Node] = field(default_factory=list)
    moves: dict[str, str] = field(default_factory=dict)
    """A host, to the address at which its tasks are done instead."""
    adds: list[Node] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    """What may be wrong, a sentence each."""

    def applied(self, old: Workflow) -> Workflow:
        """The workflow with these edits made. Raises UsageError if it would be invalid."""
        new = swapped(old, self.pairs)
        parameters = (p.but(default=self.values.get(p.name, p.default)) for p in new.parameters)
        new = valued = new.but(parameters=tuple(parameters))
        for node in {each.id: each for each in self.drops}.values():
            # Since it was read, a model may have joined another node to this one.
            if len(task_in(new, node.id).steps) != len(node.steps):
                raise UsageError("The workflow has changed meanwhile; look at it and try again.")
            new = without(new, new.node(node.id))
        for site, address in self.moves.items():
            new = _moved(new, site, address)
        for node in self.adds:
            tasks = [each for each in new.nodes if each.id != SUMMARY]
            awaited = {parent for each in tasks for parent in each.after}
            last = tuple(each.id for each in tasks if each.id not in awaited)
            new = new.but(nodes=(*tasks, node.but(after=last), new.node(SUMMARY)))
        if new is not valued:
            check(new := settled(valued, new), list(faults(old)))
        return new


def _moved(workflow: Workflow, site: str, address: str) -> Workflow:
    """The steps were shown on another site, so only the intention carries over. No secret does."""
    secrets = {each.name for each in workflow.parameters if each.kind == "secret"}
    for id_ in [n.id for n in workflow.nodes if any(host(s.site) == site for s in n.steps)]:
        node = workflow.node(id_)
        if any(step.signs_in for step in node.steps) and not any(s.commits for s in node.steps):
            workflow = without(workflow, node)
            continue
        steps = [
            step
            for step in node.steps
            if step.kind != "navigate" and not secrets & {ref.name for ref in step.references()}
        ]
        names = dict.fromkeys(f"‹{ref.name}›" for step in steps for ref in step.references())
        there = host(address)
        prompt = Prompt(
            purpose=f"Do on {there} what this did on {site}: {node.name}.",
            inputs=", ".join(names) or "None.",
            outputs=node.prompt.outputs,
            preconditions=f"{there} is up.",
            steps="\n".join(f"{n}. {step_words(step)}" for n, step in enumerate(steps, 1)),
            contingency="The controls are named differently here; use what does the same job. "
            "If a sign-in is asked for, stop and say so. Never send a change twice.",
        )
        name = f"{node.name.rpartition(' on ')[0] or node.name} on {there}"[:100]
        agent = node.but(name=name, mode="agent", prompt=prompt, steps=())
        workflow = replaced(workflow, id_, agent.but(start=(address,), tools=(*TOOLS.values(),)))
    return workflow
