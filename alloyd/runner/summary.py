"""The run's answer, put together from what its nodes found and changed."""

from collections.abc import Iterator, Mapping

from alloyd.domain.runs import NodeFinished
from alloyd.domain.text import Values
from alloyd.domain.traffic import host
from alloyd.domain.workflows import Node, Workflow


def plain_summary(workflow: Workflow, finished: Mapping[str, NodeFinished], values: Values) -> str:
    nodes = [node for node in workflow.in_order() if node.id in finished]
    lines = [line for node in nodes for line in _lines(node, finished[node.id], values)]
    return "\n".join(lines) or "Done."


def titled(node: Node, values: Values) -> str:
    name = node.name
    for key, value in values.items():
        name = name.replace(f"‹{key}›", value)
    return name


def _lines(node: Node, end: NodeFinished, values: Values) -> Iterator[str]:
    sites = ", ".join(dict.fromkeys(host(step.site) for step in node.steps if step.site))
    title = titled(node, values) + (f" ({sites})" if sites else "")
    if any(step.commits for step in node.steps):
        yield f"{title}: done."
    elif end.outputs:
        yield f"{title}:"
    for name, value in end.outputs.items():
        yield f"  {name.replace('_', ' ')}: {value}"
