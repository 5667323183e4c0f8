"""A whole workflow as JSON for a model to read, with the ids that its edits refer to."""

import json
from typing import Any

from alloyd.domain.steps import Step
from alloyd.domain.text import outline
from alloyd.domain.wording import flow_words, step_words
from alloyd.domain.workflows import Node, Workflow
from alloyd.editing.loops import shape_of


def outlined(workflow: Workflow) -> str:
    parameters = (
        {"name": p.name, "kind": p.kind, "value": p.default, "description": p.description}
        for p in workflow.parameters
    )
    whole = {
        "name": workflow.name,
        "parameters": [_without_blanks(each) for each in parameters],
        "nodes": [_node(each, workflow) for each in workflow.in_order()],
    }
    return json.dumps(whole, ensure_ascii=False, indent=1)


def _node(node: Node, workflow: Workflow) -> dict[str, Any]:
    replays = node.mode == "replay"
    shape = shape_of(node)
    return _without_blanks(
        {
            "id": node.id,
            "name": node.name,
            "mode": node.mode,
            "after": node.after,
            "runs": flow_words(node, workflow),
            "start": outline(node.start),
            "prompt": None if replays else _without_blanks(node.prompt.model_dump()),
            "steps": {step.id: _step(step) for step in node.steps if replays},
            "can_repeat_from_step": shape and node.steps[shape.start].id,
        }
    )


def _step(step: Step) -> str:
    target = step.aim.target if step.aim else None
    columns = (target.within.columns or ()) if target and target.within else ()
    marks = {
        "changes the site": step.commits,
        "signs in": step.signs_in,
        "if that is not listed, the result at the same rank": step.aim and step.aim.or_rank,
        f"the list's columns: {', '.join(columns)}": columns,
        f"options: {', '.join(target.options if target else ())}": target and target.options,
        f"in full: {outline(step.value)}": step.kind != "navigate"
        and len(outline(step.value)) > 60,
    }
    return step_words(step) + "".join(f" [{mark}]" for mark, holds in marks.items() if holds)


def _without_blanks(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
