"""Runs think nodes and writes the run's summary, with a model and no browser."""

from collections.abc import Mapping

from pydantic import BaseModel, Field

from alloyd.browser.errors import StopError
from alloyd.compiler.describe import summary_node
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import SUMMARY
from alloyd.llm.client import ModelClient, ModelError
from alloyd.llm.prompts import prompt
from alloyd.runner.agent.grounding import ungrounded
from alloyd.runner.agent.task import given, joined, listed, output_name, promised, task_of, title_of
from alloyd.runner.context import RunContext
from alloyd.runner.replay import Replay

_READ_AT_A_GLANCE = 200


class _Answer(BaseModel):
    calculations: list[str] = Field(
        default=[], description="The arithmetic behind each figure that you work out, as 120 + 35.5"
    )
    answer: str


class _Thought(_Answer):
    problem: str = Field(default="", description="Empty, unless the task cannot be done: then why.")


async def thought(replay: Replay, model: ModelClient, facts: Mapping[str, str]) -> None:
    node, scope = replay.node, replay.scope
    asked = joined({"Your task": task_of(node, scope), "Values": "\n".join(listed(facts))})
    said = await model.structured(prompt("think"), scope.safe(asked), _Thought, purpose="think")
    answer, title = scope.safe(said.answer.strip()), title_of(node, scope)
    if said.problem.strip() or not answer:
        raise StopError(f"the model gave up: {quoted(said.problem or 'no answer', 500)}")
    if missing := ungrounded(answer, asked, said.calculations):
        scope.notes.append(f"{quoted(title)}: no input holds {', '.join(missing)}; check it.")
    name = output_name(next(iter(promised(node)), title), node, scope)
    scope.values[name] = replay.outputs[name] = answer


async def written_summary(scope: RunContext, plain: str) -> str:
    """The model's answer to the user, followed by the plain summary as its sources."""
    model, workflow = scope.inputs.model, scope.workflow
    if model is None or not _is_worth_writing(scope):
        return plain
    summary = workflow.node(SUMMARY)
    parameters = {each.name for each in workflow.parameters}
    values = {name: text for name, text in given(summary, scope).items() if name in parameters}
    tasks = (f"{title_of(n, scope)}: {n.prompt.purpose}" for n in workflow.nodes if n != summary)
    sections = {
        "Workflow": workflow.name,
        "What the user asked of this run": scope.inputs.request,
        "How to sum up": task_of(summary, scope),
        "The tasks": "\n".join(tasks),
        "Values": "\n".join(listed(values)),
        "Findings": plain,
    }
    asked = scope.safe(joined(sections))

    def check(said: _Answer) -> None:
        if missing := ungrounded(said.answer, asked, said.calculations):
            raise ValueError(f"No finding or calculation gives {', '.join(missing[:20])}.")

    try:
        said = await model.structured(
            prompt("summary"), asked, _Answer, purpose="summary", check=check
        )
    except ModelError as error:
        scope.notes.append(scope.safe(f"The summary is the plain one. {error}"))
        return plain
    answer = scope.safe(said.answer.strip())
    return f"{answer}\n\nSources:\n{plain}" if answer else plain


def _is_worth_writing(scope: RunContext) -> bool:
    """A run that only replayed changes needs no model, nor does one short finding."""
    nodes = scope.workflow.nodes
    readers = [n for n in nodes if n.mode != "replay" or not any(step.commits for step in n.steps)]
    ends = (scope.finished[n.id] for n in readers if n.id in scope.finished)
    found = [text for end in ends for text in end.outputs.values()]
    usual, own = summary_node((), ()).prompt, scope.workflow.node(SUMMARY).prompt
    is_asked = bool(scope.inputs.request) or own.but(inputs="") != usual.but(inputs="")
    return len(found) > 1 or any(is_asked or len(text) > _READ_AT_A_GLANCE for text in found)
