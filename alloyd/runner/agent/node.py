"""Runs an agent or think node, and says in a sentence why it stopped."""

from alloyd.browser.errors import StopError, StopStatus
from alloyd.domain.runs import NodeFinished
from alloyd.domain.wording import quoted
from alloyd.llm.client import ModelError
from alloyd.remedies import Message
from alloyd.runner.agent.browse import browse
from alloyd.runner.agent.sandbox import StepPerformer
from alloyd.runner.agent.task import given, title_of
from alloyd.runner.agent.think import thought
from alloyd.runner.replay import Replay


async def by_model(replay: Replay, do: StepPerformer) -> NodeFinished:
    node, scope, model = replay.node, replay.scope, replay.scope.inputs.model
    if model is None:
        reason = f"{quoted(node.name)} needs a model; choose one, or record its steps."
        return NodeFinished(node=node.id, status="failed", reason=reason)
    facts = given(node, scope)
    status: StopStatus
    try:
        if node.mode == "think":
            await thought(replay, model, facts)
        else:
            await browse(replay, model, facts, do)
    except StopError as stop:
        status, cause = stop.status, str(stop)
    except ModelError as error:
        status, cause = "failed", Message(str(error).rstrip("."), error)
    else:
        return NodeFinished(node=node.id, status="succeeded", outputs=replay.outputs)
    sent = " It had sent a change by then." if replay.sent and status != "unknown" else ""
    reason = Message(f"{quoted(title_of(node, scope))} stopped: {cause}.{sent}", cause)
    end = NodeFinished(node=node.id, status=status, outputs=replay.outputs, reason=reason)
    return end.rewritten(scope.safe)
