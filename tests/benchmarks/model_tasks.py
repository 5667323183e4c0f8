"""The paper's three tasks with and without a model, and one repair, judged by outcome.

Run from the repository, with ALLOY_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY set:
PYTHONPATH=tests .venv/bin/python tests/benchmarks/model_tasks.py [WORD OF A TASK'S NAME ...]

Values and agent nodes are given as a user would set them, so no sentence is interpreted. Every
question is approved, so a wrong pick shows as a wrong write.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from model_tasks_sites import AFTER, BEFORE, TASKS, invoicing

from alloyd.domain.model_calls import DEFAULT_URL, Endpoint
from alloyd.llm.client import ModelClient
from alloyd.services.runs.repairs import repaired
from support.stage import staged


async def approving(question):
    print(f"    asked: {question.text}")
    return ""


async def printing(call):
    print(f"    {call.purpose}, {call.prompt_tokens} tokens: {' '.join(call.answer.split())}")


def new_model():
    url = os.environ.get("OPENAI_BASE_URL", DEFAULT_URL)
    endpoint = Endpoint(model=os.environ["ALLOY_MODEL"], url=url)
    return ModelClient(endpoint, os.environ.get("OPENAI_API_KEY", ""), on_call=printing)


def judged(stage, name, holds, model, **more):
    stage.site.posts.clear()
    began = time.monotonic()
    end = stage.run(model=model, **more)
    if end.status == "succeeded":
        outcome = "done" if holds(end, stage.site.posts) else f"WRONG {end.outputs}"
    else:
        outcome = f"stopped after {len(stage.site.posts)} writes: {end.reason}"
    cost = f"{model.calls} calls, {model.tokens} tokens" if model else "no model"
    print(f"{name} ({cost}, {time.monotonic() - began:.0f} s): {outcome}", flush=True)


def repair(stage):
    async def keep(steps):
        stage.workflow = repaired(stage.workflow, {step.id: step for step in steps})

    def holds(_, posts):
        return posts == [{"customer": "Ann Lee"}]

    stage.show(BEFORE, invoicing)
    judged(stage, "repair", holds, None, pages=AFTER)
    judged(stage, "repair", holds, new_model(), on_repairs=keep)
    judged(stage, "repair, next run", holds, new_model())


def main(wanted):
    with tempfile.TemporaryDirectory() as folder, staged(Path(folder)) as stage:
        if not wanted or "repair" in wanted:
            repair(stage)
        for name, task in TASKS.items():
            if wanted and not any(word in name for word in wanted):
                continue
            shown = stage.show(task.pages, task.show)
            stage.workflow = task.edit(shown, stage.site)
            defaults = stage.workflow.defaults().items()
            values = {key: task.values.get(was, was) for key, was in defaults}
            for model in (None, new_model()):
                judged(stage, name, task.holds, model, values=values, person=approving)


if __name__ == "__main__":
    main(sys.argv[1:])
