"""Asks a model for a draft's goal, node names, purposes and parameter descriptions.

Code makes the graph. Whatever an agent says that the demonstration does not bear out is dropped.
"""

import asyncio
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, Field, create_model

from alloyd.domain.traffic import host
from alloyd.domain.wording import quoted, step_words
from alloyd.domain.workflows import Node, Workflow
from alloyd.llm.client import ModelClient, ModelError
from alloyd.llm.filler import choose
from alloyd.llm.phrases import ADDRESS, is_name, is_plain, tokens
from alloyd.llm.prompts import prompt
from alloyd.parsing.meaning import deed, words

MAX_NODES = 20
MAX_STEPS = 12
MAX_VARIABLES = 12
MAX_NAME_LENGTH = 60
MAX_SENTENCE_LENGTH = 200
CONTINUES = "continues"
_READING = ["search", "read", "download"]
_CHANGING = ["create", "update", "send", "remove"]
_REFERENCE = re.compile("‹(.*?)›")


class Wording(BaseModel):
    name: str
    purpose: str


class _Context(BaseModel):
    goal: str


@dataclass
class AcceptedWording:
    """What has passed the checks so far. A growing draft is asked only about what is new."""

    wordings: dict[str, Wording | None] = field(default_factory=dict)
    """By the brief of a node."""
    descriptions: dict[str, str] = field(default_factory=dict)
    """By parameter."""


def brief(node: Node) -> str:
    """Values appear by name, so that what is said holds for any of them."""
    steps = [step for step in node.steps if step.kind != "navigate"]
    shown = steps if len(steps) <= MAX_STEPS else [*steps[: MAX_STEPS - 3], *steps[-3:]]
    sites = ", ".join(dict.fromkeys(host(step.site) for step in node.steps))
    return "; ".join([f"On {sites}", *map(step_words, shown)])


async def analyse(
    workflow: Workflow, nodes: Sequence[Node], joinable: Collection[str], model: ModelClient
) -> tuple[str, dict[str, str]]:
    """The user's goal, and by node id its kind of work. The two agents run at the same time."""
    tasks = [f"Task {number}: {brief(node)}" for number, node in enumerate(nodes, 1)]
    values = [f"‹{name}› was {quoted(value)}" for name, value in workflow.defaults().items()]
    story = [f"Title: {workflow.name}", *(n.name for n in nodes), *values[:MAX_VARIABLES]]
    options = {
        f"Task {number}": _kinds(node) + [CONTINUES] * (node.id in joinable)
        for number, node in enumerate(nodes, 1)
    }
    context, kinds = await asyncio.gather(
        model.ask("context", prompt("context"), "\n".join(story), _Context, longest=80),
        choose(model, "action", "\n".join(tasks), options),
        return_exceptions=True,
    )
    if isinstance(kinds, BaseException):
        raise kinds
    if isinstance(context, BaseException) and not isinstance(context, ModelError):
        raise context
    goal = context.goal[:MAX_SENTENCE_LENGTH] if isinstance(context, _Context) else workflow.name
    for name, value in workflow.defaults().items():
        goal = goal.replace(value, f"‹{name}›") if len(value) > 2 else goal
    return goal, {node.id: kind for node, kind in zip(nodes, kinds.values(), strict=True)}


async def word(
    workflow: Workflow, node: Node, goal: str, kind: str, model: ModelClient
) -> Wording | None:
    asked = f"Goal: {goal}\nKind: {kind}\nTask: {node.name}. {brief(node)}"
    said = await model.ask("synthesizer", prompt("synthesizer"), asked, Wording, longest=100)
    name, purpose = said.name.strip().rstrip("."), said.purpose.strip()
    name = name[:1].upper() + name[1:]
    facts = f"{node.name} {brief(node)}"
    is_sound = (
        1 < len(name.split()) <= 9
        and len(name) <= MAX_NAME_LENGTH
        and all(is_borne_out(each, facts, workflow) for each in (name, purpose))
        and any(not is_plain(each) for each in set(words(name)) & set(words(facts)))
        and _is_honest(name, node)
        # Its variables tell one run's approval from another's.
        and set(_REFERENCE.findall(node.name)) <= set(_REFERENCE.findall(name + purpose))
    )
    return Wording(name=name, purpose=purpose) if is_sound else None


async def identify(workflow: Workflow, names: Sequence[str], model: ModelClient) -> dict[str, str]:
    """A description for each parameter, or an empty one."""
    uses = {
        ref.name: f"On {host(step.site)}: {step_words(step)}"
        for step in reversed(list(workflow.steps()))
        for ref in step.references()
        if ref.name in names
    }
    asked = "\n".join(uses[name] for name in names if name in uses)
    fields: dict[str, Any] = {
        f"field_{number}": (str, Field(alias=name)) for number, name in enumerate(names)
    }
    form = create_model("Descriptions", **fields)
    said = await model.ask(
        "identifier", prompt("identifier"), asked, form, longest=40 * len(names) + 20
    )
    return {
        name: text.strip() if " " in text.strip() and is_borne_out(text, asked, workflow) else ""
        for name, text in said.model_dump(by_alias=True).items()
    }


def is_borne_out(text: str, facts: str, workflow: Workflow) -> bool:
    """It holds no invented name, number, address or variable, and no value that will change."""
    known = set(words(facts))
    bare = _REFERENCE.sub("x", text)
    names = [each[0] for each in tokens(bare[:1].lower() + bare[1:]) if is_name(each[0])]
    names += ADDRESS.findall(bare) + re.findall(r"[\"“](.*?)[\"”]", bare)
    values = {w for value in workflow.defaults().values() for w in words(value) if not is_plain(w)}
    return (
        0 < len(text) <= MAX_SENTENCE_LENGTH
        and text.isprintable()
        and not set(bare) & set("‹›<>{}")
        and set(_REFERENCE.findall(text)) <= set(_REFERENCE.findall(facts))
        and all(set(words(each)) <= known for each in names)
        and values & set(words(bare)) <= known
    )


def _kinds(node: Node) -> list[str]:
    if any(step.commits for step in node.steps):
        return _CHANGING
    return ["sign in"] if any(step.signs_in for step in node.steps) else _READING


def _is_honest(name: str, node: Node) -> bool:
    """An approval shows the name, so it must neither hide a change nor announce one."""
    commits = [step.aim.target.name for step in node.steps if step.commits and step.aim]
    if not any(step.commits for step in node.steps):
        return deed(name) in (None, deed(node.name))
    return deed(name) is not None and deed(name) in {*map(deed, [node.name, *commits])}
