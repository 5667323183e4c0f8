"""Validates a workflow, whoever made it."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from graphlib import CycleError

from alloyd.domain.step_kinds import has
from alloyd.domain.steps import Step
from alloyd.domain.text import Ref, Text, references, render
from alloyd.domain.traffic import origin
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import SUMMARY, Node, Workflow
from alloyd.editing.flow import flow_faults
from alloyd.errors import UsageError

MAX_NODES = 500
MAX_STEPS = 5000
EMPTY = "A workflow needs a node besides its summary; add one first, or delete the workflow."


def check(workflow: Workflow, tolerated: Collection[str] = ()) -> None:
    """Raises UsageError with the first fault that is not `tolerated`."""
    for fault in faults(workflow):
        if fault not in tolerated:
            raise UsageError(fault)


def faults(workflow: Workflow) -> Iterator[str]:
    """Yields a message for each thing that makes the workflow invalid."""
    if broken := next(_shape(workflow), None):
        yield broken
        return
    ancestors = workflow.ancestors()
    if len(workflow.nodes) == 1:
        yield EMPTY
    if len(ancestors[SUMMARY]) != len(workflow.nodes) - 1:
        yield "The summary does not come after every other node; connect them to it."
    yield from _names(workflow)
    kinds = {each.name: each.kind for each in workflow.parameters}
    givers = {name: node for node in workflow.nodes for name in node.outputs()}
    for node in workflow.nodes:
        yield from _needs(node, kinds, givers, ancestors[node.id])
        yield from _page(node, workflow, ancestors[node.id])
        yield from flow_faults(node, workflow, ancestors[node.id])
        for number, step in enumerate(node.steps, 1):
            if fault := _step(step, kinds):
                yield f"Step {number} of {quoted(node.name)} {fault}."


def site_of(address: Text, workflow: Workflow) -> str:
    """The origin of an address filled with the default values, or "" if it is no web address."""
    blanks = {ref.name: "x" for ref in references(address)}
    return origin(render(address, blanks | workflow.defaults()))


def _shape(workflow: Workflow) -> Iterator[str]:
    nodes = {node.id: node for node in workflow.nodes}
    steps = [step.id for step in workflow.steps()]
    if len(workflow.nodes) > MAX_NODES or len(steps) > MAX_STEPS:
        yield f"A workflow has at most {MAX_NODES} nodes and {MAX_STEPS} steps; make it two."
    for id_ in (*_twice([node.id for node in workflow.nodes]), *_twice(steps)):
        yield f"The id {quoted(id_)} is used twice; give each node and step its own."
    if SUMMARY not in nodes or nodes[SUMMARY].steps or nodes[SUMMARY].mode != "think":
        yield f"A workflow ends in a think node with the id “{SUMMARY}” and no steps; add one."
    for node in workflow.nodes:
        for parent in set(node.after) - nodes.keys():
            yield f"{quoted(node.name)} waits for {quoted(parent)}, which is no node; remove that."
    try:
        workflow.in_order()
    except CycleError as error:
        circle = " → ".join(quoted(nodes[id_].name) for id_ in error.args[1])
        yield f"That makes a cycle, in which no node could start: {circle}; remove an edge first."


def _twice(names: list[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def _names(workflow: Workflow) -> Iterator[str]:
    names = [each.name for each in workflow.parameters]
    names += [name for node in workflow.nodes for name in node.outputs()]
    for name in _twice([name.casefold() for name in names]):
        yield f"The name ‹{name}› is taken by another parameter or output; choose another."
    for name in names:
        if not name.strip() or not name.isprintable() or set(name) & set("=‹›"):
            yield f"{quoted(name)} cannot name a value; use printable text without =, ‹ or ›."
    for each in workflow.parameters:
        if each.kind == "secret" and each.default is not None:
            yield f"The secret ‹{each.name}› cannot have a default; store it as a secret instead."


def _needs(
    node: Node, parameters: Collection[str], givers: dict[str, Node], ancestors: set[str]
) -> Iterator[str]:
    own = {node.loop.item} if node.loop else set()
    uses = [(references(node.start), list[str]())]
    uses += [(list(step.references()), step.outputs()) for step in node.steps]
    for refs, outputs in uses:
        for ref in refs:
            giver = givers.get(ref.name) if ref.kind == "output" else None
            if ref.kind == "parameter" and ref.name in parameters:
                continue
            who = f"{quoted(node.name)} uses ‹{ref.name}›"
            if giver is None:
                yield f"{who}, which nothing would give; change the step that uses it first."
            elif giver is node and ref.name not in own:
                yield f"{who} before the step that gives it; keep that step first."
            elif giver is not node and giver.id not in ancestors:
                yield f"{who} from {quoted(giver.name)}, so it has to wait for it; keep that edge."
        own.update(outputs)


def _page(node: Node, workflow: Workflow, ancestors: set[str]) -> Iterator[str]:
    name = quoted(node.name)
    if node.mode == "replay" and not node.steps:
        yield f"{name} has no steps to replay; record some, or write its prompt."
    goes_on = node.steps and node.steps[0].kind != "navigate" and not node.start
    if goes_on and not any(each.steps for each in workflow.nodes if each.id in ancestors):
        yield f"{name} would have no page to begin on; keep the step or node that opens it."
    addresses = [step.value for step in node.steps if step.kind == "navigate"]
    if not all(site_of(each, workflow) for each in [*addresses, *filter(None, [node.start])]):
        yield f"{name} opens something that is no web address; begin it with http:// or https://."
    secrets = {each.name for each in workflow.parameters if each.kind == "secret"}
    if any(ref.name in secrets for ref in references(node.start)):
        yield f"{name} has a secret in its address; a secret can only be entered in a field."


def _step(step: Step, kinds: Mapping[str, str]) -> str | None:
    only = step.value[0] if len(step.value) == 1 else None
    entered = kinds.get(only.name) if isinstance(only, Ref) else None
    secrets = sum(kinds.get(ref.name) == "secret" for ref in step.references())
    if secrets > (entered == "secret" and has(step.kind, "text")):
        return "misuses a secret; a secret can only be entered in a field, by itself"
    if step.kind == "upload" and entered != "file":
        return "attaches something that is no file parameter; make it one"
    if step.aim is None and has(step.kind, "element"):
        return "has no target; record it again"
    if step.commits and step.optional:
        return "changes the site, so it cannot be optional; remove it instead"
    return None
