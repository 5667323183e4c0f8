"""Keeps the names that Alloy gave to nodes in line with their steps. Other names stay."""

from alloyd.compiler.describe import name_for
from alloyd.domain.workflows import Node, Workflow


def page_title(node: Node, workflow: Workflow) -> str | None:
    """The title with which its steps give its name. None if someone else has named it.

    No title is stored, but a generated name that uses one ends in it.
    """
    if not node.steps:
        return None
    words, defaults = node.name.split(), workflow.defaults()
    endings = (" ".join(words[start:]).strip("“”") for start in range(len(words), -1, -1))
    return next((t for t in endings if name_for(node.steps, t, defaults) == node.name), None)


def renamed(node: Node, workflow: Workflow, title: str | None) -> Node:
    """The node with the name that its steps give it, unless `title` is None."""
    if title is None or not node.steps:
        return node
    name = name_for(node.steps, title, workflow.defaults())
    purpose = node.prompt.purpose.replace(node.name, name)
    return node.but(name=name, prompt=node.prompt.but(purpose=purpose))


def with_fresh_names(old: Workflow, new: Workflow) -> Workflow:
    """`new`, in which each node whose steps have changed has its generated name made again."""
    was = {node.id: node for node in old.nodes}

    def fresh(node: Node) -> Node:
        before = was.get(node.id, node)
        # A loop's steps speak of its row, where the name speaks of what was shown.
        if node.steps == before.steps or node.name != before.name or node.loop:
            return node
        return renamed(node, new, page_title(before, old))

    return new.but(nodes=tuple(map(fresh, new.nodes)))
