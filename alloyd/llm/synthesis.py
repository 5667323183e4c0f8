"""The context, action and synthesizer agents, which group and word a draft that code has made."""

import asyncio
import json
from collections.abc import Collection, Sequence

from pydantic import BaseModel

from alloyd.domain.wording import quoted, step_words
from alloyd.domain.workflows import Node, Workflow
from alloyd.llm.client import ModelClient
from alloyd.llm.prompts import prompt


class Context(BaseModel):
    goal: str
    interests: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()


class NodeWork(BaseModel):
    node: str
    achieves: str


class Actions(BaseModel):
    work: tuple[NodeWork, ...]
    join: tuple[str, ...] = ()
    split: tuple[str, ...] = ()


class Wording(BaseModel):
    node: str
    name: str
    purpose: str


class ParameterWording(BaseModel):
    parameter: str
    description: str


class Synthesis(BaseModel):
    nodes: tuple[Wording, ...]
    parameters: tuple[ParameterWording, ...] = ()


async def analyse(
    model: ModelClient, workflow: Workflow, nodes: Sequence[Node], movable: Collection[str]
) -> tuple[Context, Actions]:
    """Asks both analysts at once. `movable` holds the steps at which nodes may part or join."""
    context, actions = await asyncio.gather(
        model.structured(prompt("context"), _draft(workflow, nodes), Context, purpose="context"),
        model.structured(
            prompt("action"), _draft(workflow, nodes, movable), Actions, purpose="action"
        ),
        # Neither call is left running when the other fails.
        return_exceptions=True,
    )
    if isinstance(context, BaseException):
        raise context
    if isinstance(actions, BaseException):
        raise actions
    return context, actions


async def synthesize(
    model: ModelClient,
    workflow: Workflow,
    nodes: Sequence[Node],
    context: Context,
    actions: Actions,
) -> Synthesis:
    user = (
        f"The goal:\n{context.model_dump_json()}\n\n"
        f"The work:\n{actions.model_dump_json(include={'work'})}\n\n"
        f"The workflow:\n{_draft(workflow, nodes)}"
    )
    return await model.structured(prompt("synthesizer"), user, Synthesis, purpose="synthesizer")


def _draft(workflow: Workflow, nodes: Sequence[Node], movable: Collection[str] = ()) -> str:
    def shown(node: Node) -> dict[str, object]:
        fields = {
            "id": node.id,
            "name": node.name,
            "after": node.after,
            "sites": list(dict.fromkeys(step.site for step in node.steps)),
            "steps": {s.id: step_words(s) + " [changes the site]" * s.commits for s in node.steps},
            "may_join": node.steps[0].id in movable,
            "may_split_at": [step.id for step in node.steps[1:] if step.id in movable],
        }
        return {name: value for name, value in fields.items() if value}

    values = {name: quoted(value, 200)[1:-1] for name, value in workflow.defaults().items()}
    draft = {"title": workflow.name, "parameters": values, "nodes": [*map(shown, nodes)]}
    return json.dumps(draft, ensure_ascii=False, indent=1)
