"""Has a model regroup and reword a draft. Its steps stay as they are."""

from collections.abc import Collection
from dataclasses import dataclass, field

from alloyd.compiler.describe import described
from alloyd.domain.workflows import Node, Workflow
from alloyd.llm.client import ModelClient
from alloyd.llm.synthesis import Synthesis, Wording, analyse, synthesize
from alloyd.services.models.regrouping import movable_steps, regrouped
from alloyd.services.models.wording_checks import brief, is_borne_out, is_sound

MAX_NODES = 50


@dataclass
class AcceptedWording:
    """What has passed the checks so far. A draft with nothing new is not sent again."""

    wordings: dict[str, Wording | None] = field(default_factory=dict)
    """By the brief of a node."""
    descriptions: dict[str, str] = field(default_factory=dict)
    """By parameter."""


async def refined(
    workflow: Workflow,
    ids: Collection[str],
    said: AcceptedWording,
    model: ModelClient,
    *,
    regroups: bool,
) -> Workflow:
    """The workflow with the nodes in `ids` regrouped and reworded. `said` keeps the answers."""
    nodes = _drafted(workflow, ids)
    movable = movable_steps(workflow, nodes) if regroups else set()
    if movable or any(brief(node) not in said.wordings for node in nodes):
        context, actions = await analyse(model, workflow, nodes, movable)
        others = {node.id for node in workflow.nodes} - set(ids)
        workflow = regrouped(workflow, actions, movable)
        ids = {node.id for node in workflow.nodes} - others
        nodes = _drafted(workflow, ids)
        if any(brief(node) not in said.wordings for node in nodes):
            _accept(
                await synthesize(model, workflow, nodes, context, actions), workflow, nodes, said
            )
    return worded(workflow, ids, said)


def _accept(
    answer: Synthesis, workflow: Workflow, nodes: list[Node], said: AcceptedWording
) -> None:
    offered = {each.node: each for each in answer.nodes}
    for node in nodes:
        wording = offered.get(node.id)
        is_kept = wording and is_sound(wording, node, workflow)
        said.wordings[brief(node)] = wording if is_kept else None
    facts = " ".join(map(brief, nodes))
    for each in answer.parameters:
        if is_borne_out(each.description, facts, workflow):
            said.descriptions[each.parameter.strip("‹›")] = each.description


def worded(workflow: Workflow, ids: Collection[str], said: AcceptedWording) -> Workflow:
    drafted = {node.id for node in _drafted(workflow, ids)}
    taken = {node.name.casefold() for node in workflow.nodes}
    nodes = []
    for node in workflow.nodes:
        wording = said.wordings.get(brief(node)) if node.id in drafted else None
        if wording is None or wording.name.casefold() in taken - {node.name.casefold()}:
            nodes.append(node)
        else:
            taken.add(wording.name.casefold())
            nodes.append(
                node.but(name=wording.name, prompt=node.prompt.but(purpose=wording.purpose))
            )
    parameters = (
        each.but(description=each.description or said.descriptions.get(each.name, ""))
        for each in workflow.parameters
    )
    return workflow.but(nodes=tuple(nodes), parameters=tuple(parameters))


def _drafted(workflow: Workflow, ids: Collection[str]) -> list[Node]:
    """Those whose purpose is still the one that code wrote."""
    nodes = [node for node in workflow.nodes if node.id in ids and node.mode == "replay"]
    plain = [node for node in nodes if node.prompt.purpose == described(node).prompt.purpose]
    return plain[:MAX_NODES]
