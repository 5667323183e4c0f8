"""Writes a node's task and inputs as the few lines that a model reads."""

import re
from collections.abc import Mapping

from alloyd.domain.runs import NodeFinished
from alloyd.domain.workflows import Node
from alloyd.parsing.meaning import words
from alloyd.runner.context import RunContext
from alloyd.runner.summary import titled

_NAMED = re.compile(r"‹([^‹›]+)›")
_MAX_FILLED_LENGTH = 80


def task_of(node: Node, scope: RunContext) -> str:
    """Every part of the prompt, since the user may have reworded any."""
    parts = [(key, text.strip()) for key, text in node.prompt if text.strip() not in ("", "None.")]
    text = "\n".join(text if key == "purpose" else f"{key.title()}: {text}" for key, text in parts)
    return filled(text or node.name, scope)


def filled(text: str, scope: RunContext) -> str:
    short = {key: value for key, value in scope.values.items() if len(value) <= _MAX_FILLED_LENGTH}
    return scope.safe(_NAMED.sub(lambda match: short.get(match[1], match[0]), text))


def given(node: Node, scope: RunContext, finished: Mapping[str, NodeFinished]) -> dict[str, str]:
    """The run's parameters and the outputs of the node's ancestors. Never a secret or a path."""
    workflow = scope.workflow
    plain = [each.name for each in workflow.parameters if each.kind in ("text", "choice")]
    ancestors = workflow.ancestors()[node.id]
    found = [
        name
        for each in workflow.nodes
        if each.id in ancestors
        for name in finished[each.id].outputs
    ]
    return {name: scope.safe(scope.values[name]) for name in plain + found if name in scope.values}


def promised(node: Node) -> list[str]:
    """The outputs that other nodes may count on."""
    read = [step.saves for step in node.steps if step.saves]
    return read or list(dict.fromkeys(_NAMED.findall(node.prompt.outputs)))


def free_name(wanted: str, scope: RunContext) -> str:
    """One that no parameter and no step's output has, so that a model overwrites neither."""
    workflow = scope.workflow
    taken = {*scope.values, *(each.name for each in workflow.parameters)}
    taken |= {name for step in workflow.steps() for name in step.outputs()}
    stem = "_".join(words(wanted)[:5]) or "text"
    names = (f"{stem}_{n}" if n > 1 else stem for n in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def title_of(node: Node, scope: RunContext) -> str:
    return scope.safe(titled(node, scope.values))
