"""Asks a model for a draft's names and purposes, and applies them. Its steps stay as they are."""

from collections.abc import Collection

from alloyd.compiler.describe import described
from alloyd.domain.edits import MergeNodes
from alloyd.domain.workflows import SUMMARY, Node, Workflow
from alloyd.editing.apply import edited
from alloyd.llm import synthesis
from alloyd.llm.client import ModelClient
from alloyd.llm.synthesis import AcceptedWording, brief


async def refined(
    workflow: Workflow,
    ids: Collection[str],
    said: AcceptedWording,
    model: ModelClient,
    *,
    regroups: bool,
) -> Workflow:
    """The workflow with the nodes in `ids` reworded. `said` caches the answers, also on a fault."""
    joinable = _joinable(workflow, ids) if regroups else {}
    nodes = _drafted(workflow, ids)
    if joinable or any(brief(node) not in said.wordings for node in nodes):
        goal, kinds = await synthesis.analyse(workflow, nodes, joinable, model)
        for id_, before in reversed(joinable.items()):
            if kinds[id_] == synthesis.CONTINUES:
                workflow, _ = edited(
                    workflow, [MergeNodes(op="merge_nodes", node=before, other=id_)]
                )
        for node in _drafted(workflow, ids):
            if brief(node) not in said.wordings:
                wording = await synthesis.word(workflow, node, goal, kinds[node.id], model)
                said.wordings[brief(node)] = wording
    bare = [p.name for p in workflow.parameters if p.default and not p.description]
    if new := [name for name in bare[: synthesis.MAX_VARIABLES] if name not in said.descriptions]:
        said.descriptions |= await synthesis.identify(workflow, new, model)
    return worded(workflow, ids, said)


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
    return plain[: synthesis.MAX_NODES]


def _joinable(workflow: Workflow, ids: Collection[str]) -> dict[str, str]:
    """A node that only reads, to the one right before it on the same site.

    They ran one after the other already, so joining them puts nothing in parallel. No task may
    wait for it, since a standing approval covers all that leads up to a change.
    """
    nodes = {node.id: node for node in _drafted(workflow, ids)}
    awaited = {id_ for node in workflow.nodes if node.id != SUMMARY for id_ in node.after}
    found = {}
    for node in (each for each in nodes.values() if each.id not in awaited):
        before = nodes.get(node.after[0]) if len(node.after) == 1 else None
        if before and sum(before.id in each.after for each in workflow.nodes) == 1:
            both = (*before.steps, *node.steps)
            is_apart = any(s.signs_in for s in both) or any(s.commits for s in node.steps)
            is_apart |= any(n.when or n.optional or n.instead_of or n.loop for n in (before, node))
            if not is_apart and len({step.site for step in both}) == 1:
                found[node.id] = before.id
    return found
