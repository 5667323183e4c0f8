"""The run's answer, put together from what its nodes found and changed."""

from collections.abc import Container, Iterator, Mapping

from alloyd.domain.runs import NodeFinished
from alloyd.domain.step_kinds import has
from alloyd.domain.text import Values, outline
from alloyd.domain.traffic import host
from alloyd.domain.wording import step_words
from alloyd.domain.workflows import Node, Workflow


def plain_summary(workflow: Workflow, finished: Mapping[str, NodeFinished], values: Values) -> str:
    nodes = [node for node in workflow.in_order() if node.id in finished]
    lines = [line for node in nodes for line in _lines(node, finished[node.id], values)]
    return "\n".join(lines) or "Done."


def rehearsal_summary(workflow: Workflow, reached: Container[str | None], values: Values) -> str:
    """What a real run would change. `reached` holds the commits that were made ready."""
    lines = ["Nothing was changed. A real run would:"]
    for node in workflow.in_order():
        for step in node.steps:
            if step.commits or (has(step.kind, "fills") and _changes(node)):
                state = "ready" if step.id in reached else "not tried: it follows a change"
                lines.append(f"  {step_words(step, values)}" + f" ({state})" * step.commits)
    return "\n".join(lines)


def _changes(node: Node) -> bool:
    return any(step.commits for step in node.steps)


def titled(node: Node, values: Values) -> str:
    name = node.name
    for key, value in values.items():
        name = name.replace(f"‹{key}›", value)
    return name


def _lines(node: Node, end: NodeFinished, values: Values) -> Iterator[str]:
    # An agent may have been sent to another site than its steps were shown on.
    start = outline(node.start) if node.mode == "agent" else ""
    addresses = [start] if host(start) else [step.site for step in node.steps if step.site]
    sites = ", ".join(dict.fromkeys(map(host, addresses)))
    title = titled(node, values) + (f" ({sites})" if sites else "")
    if end.status != "succeeded":
        yield end.reason or f"{title}: skipped."
        return
    if _changes(node) and not node.loop:
        yield f"{title}: done."
    elif end.outputs:
        yield f"{title}:"
    for name, value in end.outputs.items():
        is_table = node.loop and name == node.loop.table
        is_written = node.mode != "replay" and "\n" in value
        lines = value.splitlines() if is_table or is_written else []
        yield f"  {name.replace('_', ' ')}: {'' if lines else value}".rstrip()
        yield from (f"    {line}" for line in lines)
