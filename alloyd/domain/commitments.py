"""What a workflow would change on its sites, in a form that tells whether an edit altered it."""

from alloyd.domain.steps import Aim, Step
from alloyd.domain.text import Text, Values
from alloyd.domain.workflows import Node, Workflow

Commitment = tuple[object, ...]


def commitment(workflow: Workflow, values: Values) -> Commitment:
    """Every change and all that leads to one. Names, descriptions and later steps play no part."""
    ancestors = workflow.ancestors()
    changing = {node.id for node in workflow.nodes if _may_change(node)}
    leading = {parent for id_ in changing for parent in ancestors[id_]}
    # Whether a fallback runs depends on the node that it stands in for.
    leading |= {node.instead_of or "" for node in workflow.nodes if node.id in changing | leading}
    kept = {
        node.id: node.steps if node.id in leading or node.loop else _until_last_change(node)
        for node in workflow.nodes
        if node.id in changing | leading
    }
    nodes = sorted((workflow.node(id_) for id_ in kept), key=lambda node: node.id)
    used = {ref.name for steps in kept.values() for step in steps for ref in step.references()}
    used |= {name for node in nodes for name in node.subjects()}
    is_free = any(node.mode != "replay" for node in nodes)
    return tuple(
        (
            sorted(node.after),
            _filled(node.start, values),
            (node.when, [values.get(name) for name in node.subjects()]),
            (node.loop, node.optional, node.instead_of),
            None if node.mode == "replay" else (node.mode, node.prompt, node.tools, dict(values)),
            [
                _step(step, values)
                for step in kept[node.id]
                if step.kind != "read" or step.saves in used or is_free
            ],
        )
        for node in nodes
    )


def may_change_a_site(workflow: Workflow) -> bool:
    """Whether it has a step that commits, or an agent, which may decide to."""
    return any(map(_may_change, workflow.nodes))


def _may_change(node: Node) -> bool:
    return node.mode == "agent" or any(step.commits for step in node.steps)


def _until_last_change(node: Node) -> tuple[Step, ...]:
    places = [place for place, step in enumerate(node.steps, 1) if step.commits]
    return node.steps[: max(places, default=len(node.steps))]


def _step(step: Step, values: Values) -> Commitment:
    aims = [_aim(aim, values) for aim in (step.aim, step.destination) if aim]
    manner: Commitment = (
        step.kind,
        step.site,
        step.checked,
        step.appends,
        step.commits,
        step.optional,
    )
    manner += step.modifiers, step.replaces, step.line
    manner += (_filled(step.answer, values),) if step.answer else ()
    return manner, step.around, step.saves, _filled(step.value, values), aims


def _aim(aim: Aim, values: Values) -> Commitment:
    return aim.target, aim.or_rank, [_filled(pin.text, values) for pin in aim.pins()]


def _filled(text: Text, values: Values) -> str:
    return "".join(
        part if isinstance(part, str) else values.get(part.name, f"\0{part.name}\0")
        for part in text
    )
