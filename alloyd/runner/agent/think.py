"""Runs think nodes and writes the run's summary, with a model and no browser."""

from collections.abc import Mapping

from alloyd.browser.errors import StopError
from alloyd.compiler.describe import summary_node
from alloyd.domain.runs import NodeFinished
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import SUMMARY
from alloyd.llm import think
from alloyd.llm.client import ModelClient, ModelError
from alloyd.runner.agent.task import filled, free_name, promised, task_of, title_of
from alloyd.runner.context import RunContext
from alloyd.runner.replay import Replay

_READ_AT_A_GLANCE = 200


async def thought(replay: Replay, model: ModelClient, facts: Mapping[str, str]) -> None:
    node, scope = replay.node, replay.scope
    task = task_of(node, scope)
    listed = "\n".join(f"{name}: {value}" for name, value in facts.items())
    answer = scope.safe(await think.think(model, task, listed))
    if not answer:
        raise StopError("the model's answer was empty; reword the prompt")
    if made_up := think.invented_numbers(answer, f"{task}\n{listed}"):
        title = quoted(title_of(node, scope))
        scope.notes.append(f"{title}: the model worked out {', '.join(made_up)} itself; check it.")
    name = free_name(next(iter(promised(node)), title_of(node, scope)), scope)
    scope.values[name] = replay.outputs[name] = answer


async def written_summary(
    scope: RunContext, finished: Mapping[str, NodeFinished], plain: str
) -> str:
    """The plain summary always stays in it. One short finding needs no model."""
    model, wish = scope.inputs.model, _wish(scope)
    readers = [n for n in scope.workflow.nodes if not any(step.commits for step in n.steps)]
    found = [text for n in readers if n.id in finished for text in finished[n.id].outputs.values()]
    is_worth_it = len(found) > 1 or any(len(text) > _READ_AT_A_GLANCE for text in found)
    if model is None or not (wish or is_worth_it):
        return plain
    try:
        answer = scope.safe(await think.summarize(model, wish, plain))
    except ModelError as error:
        scope.notes.append(scope.safe(f"The summary is the plain one. {error}"))
        return plain
    if made_up := think.invented_numbers(answer, plain):
        scope.notes.append(f"The model's summary was dropped: no output holds {made_up[0]}.")
    return f"{answer}\n\nSources:\n{plain}" if answer and not made_up else plain


def _wish(scope: RunContext) -> str:
    """What the user has written into the summary's prompt."""
    usual, own = summary_node((), ()).prompt, scope.workflow.node(SUMMARY).prompt
    parts = [text for key, text in own if key != "inputs" and text != getattr(usual, key)]
    return filled(" ".join(parts).strip(), scope)
