"""Writes a node's task and inputs as the brief that a model reads, and names its outputs."""

import re
from collections.abc import Collection, Mapping
from datetime import datetime

from alloyd.domain.text import references
from alloyd.domain.workflows import SUMMARY, Node
from alloyd.parsing.meaning import words
from alloyd.runner.agent.sandbox import later_nodes, sites_of
from alloyd.runner.context import RunContext
from alloyd.runner.summary import titled

_NAMED = re.compile(r"‹([^‹›]+)›")


def brief(node: Node, scope: RunContext, facts: Mapping[str, str]) -> str:
    """All that an agent is told before it sees its page."""
    workflow = scope.workflow
    others = [
        title_of(each, scope) for each in workflow.in_order() if each.id not in (node.id, SUMMARY)
    ]
    hidden = [
        f"‹{each.name}›: a {each.kind}" + (f", for {each.site}" if each.site else "")
        for each in workflow.parameters
        if each.kind in ("secret", "file")
    ]
    sections = {
        "Your task": task_of(node, scope),
        "Values": "\n".join([*listed(facts), *hidden]),
        "Outputs that you owe": ", ".join(owed(node, scope)),
        "What the user asked of this run as a whole": scope.inputs.request,
        "The workflow's other tasks, which are not yours": "\n".join(others),
        "Allowed sites": ", ".join(sites_of(workflow)),
    }
    return scope.safe(joined(sections))


def joined(sections: Mapping[str, str]) -> str:
    """The sections that are not empty, under their titles, and today's date."""
    texts = [f"{title}:\n{text}" for title, text in sections.items() if text]
    return "\n\n".join([*texts, f"Today is {datetime.now().astimezone():%A, %Y-%m-%d}."])


def listed(facts: Mapping[str, str]) -> list[str]:
    return [f"‹{name}› =" + ("\n" if "\n" in text else " ") + text for name, text in facts.items()]


def task_of(node: Node, scope: RunContext) -> str:
    """Every part of the prompt, since the user may have reworded any."""
    parts = [(key, text.strip()) for key, text in node.prompt if text.strip() not in ("", "None.")]
    return "\n".join([title_of(node, scope), *(f"{key.title()}: {text}" for key, text in parts)])


def given(node: Node, scope: RunContext) -> dict[str, str]:
    """The run's parameters and the outputs of the node's ancestors. Never a secret or a path."""
    workflow = scope.workflow
    names = [each.name for each in workflow.parameters if each.kind in ("text", "choice")]
    ancestors = workflow.ancestors()[node.id]
    for id_, end in scope.finished.items():
        names += [n for n in end.outputs if id_ in ancestors and not n.startswith("download")]
    return {name: scope.safe(scope.values[name]) for name in names if name in scope.values}


def promised(node: Node) -> list[str]:
    """The outputs that the node's steps or its prompt name."""
    read = [step.saves for step in node.steps if step.saves]
    return list(dict.fromkeys([*read, *node.gives, *_NAMED.findall(node.prompt.outputs)]))


def needed_later(node: Node, scope: RunContext) -> list[str]:
    """The node's outputs that a later node's steps, address or conditions use."""
    used: set[str] = set()
    for each in later_nodes(scope.workflow, node):
        steps = each.steps if each.mode == "replay" else ()
        refs = [*references(each.start), *(ref for step in steps for ref in step.references())]
        used |= {*(ref.name for ref in refs if ref.kind == "output"), *each.subjects()}
    return [name for name in promised(node) if name in used]


def owed(node: Node, scope: RunContext) -> list[str]:
    """The outputs without which an agent cannot finish. A rewording may drop a step's reading."""
    return (
        needed_later(node, scope)
        if node.steps
        else [*dict.fromkeys((*node.gives, *needed_later(node, scope)))]
    )


def output_name(wanted: str, node: Node, scope: RunContext, taken: Collection[str] = ()) -> str:
    """The name under which a model's output is kept: a promised one, or else a free one."""
    workflow, wanted = scope.workflow, wanted.strip("‹› ")
    others = {name for each in workflow.nodes if each.id != node.id for name in each.outputs()}
    others |= {*(each.name for each in workflow.parameters), *taken}
    others |= {name for end in scope.finished.values() for name in end.outputs}
    is_own = wanted in promised(node) and wanted not in others
    return wanted if is_own else free_name(wanted, scope, taken)


def free_name(wanted: str, scope: RunContext, also_taken: Collection[str] = ()) -> str:
    """One that no parameter and no step's output has, so that a model overwrites neither."""
    workflow = scope.workflow
    taken = {*scope.values, *(each.name for each in workflow.parameters), *also_taken}
    taken |= {name for node in workflow.nodes for name in node.outputs()}
    stem = "_".join(words(wanted)[:5]) or "text"
    names = (f"{stem}_{n}" if n > 1 else stem for n in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def title_of(node: Node, scope: RunContext) -> str:
    return scope.safe(titled(node, scope.values))
