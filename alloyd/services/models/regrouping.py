"""Where a model may join or split a draft's nodes, and doing so with every step kept in order."""

from collections.abc import Collection, Sequence

from alloyd.domain.edits import Edit, MergeNodes, SplitNode
from alloyd.domain.workflows import SUMMARY, Node, Workflow
from alloyd.editing.apply import edited
from alloyd.editing.loops import shape_of
from alloyd.errors import UsageError
from alloyd.llm.synthesis import Actions


def movable_steps(workflow: Workflow, nodes: Sequence[Node]) -> set[str]:
    """The steps at which a boundary between `nodes` may be made or removed.

    Only reading that no other task waits for is regrouped, since a standing approval covers each
    change and all that leads up to it.
    """
    plain = {
        node.id: node
        for node in nodes
        if not (node.when or node.optional or node.instead_of or node.loop)
        and not any(step.signs_in for step in node.steps)
    }
    awaited = {id_ for node in workflow.nodes if node.id != SUMMARY for id_ in node.after}
    found = set()
    for node in (each for each in plain.values() if each.id not in awaited):
        steps, shape = node.steps, shape_of(node)
        before = plain.get(node.after[0]) if len(node.after) == 1 else None
        is_chained = before and sum(before.id in each.after for each in workflow.nodes) == 1
        for place, step in enumerate(steps):
            # The steps on a row stay together, so that the node can still repeat for every row.
            if any(each.commits for each in steps[place:]) or (shape and place > shape.start):
                continue
            if place:
                is_movable = place > 1 and bool(
                    step.kind == "navigate" or steps[place - 1].expect.url
                )
            else:
                sites = {each.site for each in (*steps, *(before.steps if before else ()))}
                is_movable = bool(is_chained) and len(sites) == 1
            found |= {step.id} if is_movable else set()
    return found


def regrouped(workflow: Workflow, actions: Actions, movable: Collection[str]) -> Workflow:
    """The workflow with the allowed joins and splits made, or as it was if a step would suffer."""
    firsts = {node.steps[0].id: node for node in workflow.nodes if node.steps}
    splits = [id_ for id_ in dict.fromkeys(actions.split) if id_ in movable and id_ not in firsts]
    joins = [n for id_, n in firsts.items() if id_ in movable and n.id in actions.join]
    edits: list[Edit] = [
        *(SplitNode(op="split_node", step=id_) for id_ in splits),
        *(MergeNodes(op="merge_nodes", node=node.after[0], other=node.id) for node in joins),
    ]
    try:
        new, _ = edited(workflow, edits) if edits else (workflow, "")
    except UsageError:
        return workflow
    return new if list(new.steps()) == list(workflow.steps()) else workflow
