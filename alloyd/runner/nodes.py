"""Runs one node, and puts the way that it stopped into a sentence."""

from playwright.async_api import Error

from alloyd.browser.stop import StopError
from alloyd.domain.runs import NodeFinished
from alloyd.domain.steps import Step
from alloyd.domain.wording import quoted, step_words
from alloyd.domain.workflows import Node
from alloyd.runner.replay import Replay
from alloyd.runner.scope import Scope
from alloyd.runner.summary import titled
from alloyd.runner.tabs import Tabs


async def run_node(node: Node, scope: Scope, tabs: Tabs) -> NodeFinished:
    if node.mode != "replay":
        reason = f"{quoted(node.name)} needs a model; choose one, or record its steps."
        return NodeFinished(node=node.id, status="failed", reason=reason)
    replay = Replay(node, scope, tabs)
    for step in node.steps:
        try:
            await _guarded(replay, step)
        except StopError as stop:
            return _stopped(replay, step, stop)
    return NodeFinished(node=node.id, status="succeeded", outputs=replay.outputs)


async def _guarded(replay: Replay, step: Step) -> None:
    known = replay.scope.values.keys() | replay.scope.inputs.secrets.keys()
    if lacking := next((ref.name for ref in step.references() if ref.name not in known), None):
        raise StopError(f"no earlier step gave ‹{lacking}›")
    try:
        await replay.do(step)
    except Error:
        # Playwright's message can quote what was typed, so it is never passed on.
        if step.id in replay.sent:
            reason = "the browser was lost; look at the site before running it again"
            raise StopError(reason, "unknown") from None
        raise StopError("the browser or its page was lost; run it again") from None


def _stopped(replay: Replay, step: Step, stop: StopError) -> NodeFinished:
    node, scope = replay.node, replay.scope
    where = f"{quoted(titled(node, scope.values))}, step {node.steps.index(step) + 1}"
    return NodeFinished(
        node=node.id,
        status=stop.status,
        outputs=replay.outputs,
        reason=scope.safe(f"{step_words(step, scope.values)}: {stop} ({where})."),
        step=step.id,
    )
