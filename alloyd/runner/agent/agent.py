"""The agent's loop: the model answers with tool calls, and code carries them out and reports."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from playwright.async_api import Error

from alloyd.browser.errors import ElementNotFoundError, StopError
from alloyd.browser.guards.masking import masked_picture
from alloyd.browser.snapshot import scroll_to
from alloyd.domain.step_kinds import has
from alloyd.domain.wording import quoted
from alloyd.llm.client import ModelClient
from alloyd.llm.messages import ToolCall
from alloyd.llm.prompts import prompt
from alloyd.runner.agent import tools
from alloyd.runner.agent.actor import Actor
from alloyd.runner.agent.conversation import Conversation
from alloyd.runner.agent.grounding import ungrounded
from alloyd.runner.agent.steps import PlannedStep, StepMaker
from alloyd.runner.agent.task import output_name
from alloyd.runner.agent.tools import ToolError
from alloyd.runner.agent.viewer import MAX_PART_LENGTH, Viewer

MAX_ANSWERS = 40
MAX_STEPS = 300
_MAX_PAGES_AN_ANSWER = 4
_PAGES_GO = "After your next answer these pages leave the history. Use remember for what you need."

Ending = tools.Finish | tools.HandBack
EndCheck = Callable[[Ending, Collection[str]], Awaitable[None]]
"""Given the ending and the names of the outputs. Raises ToolError if the task is not done."""


@dataclass
class _Call:
    raw: ToolCall
    tool: tools.Tool | ToolError
    steps: list[PlannedStep]


class Agent:
    def __init__(
        self,
        actor: Actor,
        model: ModelClient,
        tab_number: int,
        allowed: Collection[str],
        facts: Mapping[str, str],
    ) -> None:
        self.actor = actor
        self._sandbox, self._replay = actor.sandbox, actor.sandbox.replay
        node, scope, page = self._replay.node, self._replay.scope, self._sandbox.tab.page
        self._maker = StepMaker(node, scope, page, tab_number, allowed, facts.keys())
        self._viewer = Viewer(self._sandbox, min(MAX_PART_LENGTH, model.endpoint.context))
        self._pages_left = model.endpoint.context // MAX_PART_LENGTH
        repairing = node.mode == "replay"
        system = prompt("node_agent") + f"\n\n{prompt('node_agent_repair')}" * repairing
        offered = tools.offered(allowed, repairing=repairing)
        self._chat = Conversation(model, system, offered, "repair" if repairing else "agent")

    async def open(self, address: str) -> None:
        await self.actor.do(PlannedStep(self._maker.opening(address)))

    async def work(self, brief: str, check: EndCheck) -> Ending:
        """Goes on until an ending passes the check. Raises StopError."""
        self._viewer.seen.append(brief)
        self._chat.tell(brief, f"{await self._viewer.view()}\n{_PAGES_GO}")
        for _ in range(MAX_ANSWERS):
            # Every reference is resolved first, while the page is the one that the model saw.
            calls = [await self._plan(each) for each in await self._chat.next_calls()]
            _mark_held_entries(calls)
            if len(self.actor.done) + sum(len(each.steps) for each in calls) > MAX_STEPS:
                raise StopError(f"it would take over {MAX_STEPS} actions; split the task")
            if ending := await self._carry_out(calls, check):
                return ending
        raise StopError(f"it was not done after {MAX_ANSWERS} answers; split the task")

    async def _plan(self, raw: ToolCall) -> _Call:
        try:
            tool = tools.read_call(raw, self._chat.tools)
            return _Call(raw, tool, await self._maker.steps(tool))
        except (ToolError, ElementNotFoundError) as error:
            return _Call(raw, ToolError(str(error)), [])

    async def _carry_out(self, calls: Sequence[_Call], check: EndCheck) -> Ending | None:
        """Does the calls in order, up to the first that fails. The last result has the page."""
        has_failed, part, pages = False, 1, min(self._pages_left, _MAX_PAGES_AN_ANSWER)
        for place, call in enumerate(calls, 1):
            said: list[str] = []
            later = [step for each in calls[place:] for step in each.steps]
            try:
                if has_failed:
                    raise ToolError("an earlier call failed")
                if isinstance(call.tool, Ending):
                    await self._end(call.tool, check)
                    return call.tool
                await self._do(call, later, said)
            except ToolError as error:
                has_failed = True
                said.append(f"Not done: {error}.")
            part = call.tool.part if isinstance(call.tool, tools.Look) else part
            page = ""
            if place == len(calls):
                page = f"{await self._viewer.view(part)}\n{_PAGES_GO}"
            elif pages and not has_failed and _is_left_unseen(call, calls[place:]):
                pages -= 1
                page = await self._viewer.view(part, refs=False)
            self._chat.tell(self._replay.scope.safe("\n".join(said)) or "Done.", page, call.raw)
        return None

    async def _do(self, call: _Call, later: list[PlannedStep], said: list[str]) -> None:
        tab, scope = self._sandbox.tab, self._replay.scope
        match call.tool:
            case ToolError():
                raise call.tool
            case tools.GiveUp(reason=reason):
                raise StopError(f"the model gave up: {quoted(reason, 500)}")
            case tools.Look(scroll_to=str(ref)):
                with suppress(Error, ElementNotFoundError):
                    await tab.mark()
                    await scroll_to(tab.page, ref)
            case tools.Screenshot():
                if (picture := await masked_picture(tab, scope.safe)) is None:
                    raise ToolError("no picture could be taken")
                self._chat.show(picture)
        for place, planned in enumerate(call.steps, 1):
            step = await self.actor.do(planned, [*call.steps[place:], *later])
            said.append(f"{self.actor.words(step)}: done.")
            said += ["The site confirmed the change."] if step.commits else []
            said += (
                [f"It is {quoted(self._replay.outputs[step.saves], 300)}."] if step.saves else []
            )
            popups, self._sandbox.origin_guard.popups = self._sandbox.origin_guard.popups, []
            if popups and not step.commits:
                await self.open(popups[0])

    async def _end(self, ending: Ending, check: EndCheck) -> None:
        replay, scope = self._replay, self._replay.scope
        outputs: dict[str, str] = {}
        if isinstance(ending, tools.Finish):
            for each in (each for each in ending.outputs if each.value.strip()):
                name = output_name(each.name, replay.node, scope, outputs)
                outputs[name] = scope.safe(each.value.strip())
            if self.actor.changes():
                await self._viewer.view()
            sources = "\n".join([*self._viewer.seen, *self.actor.made])
            if missing := ungrounded("\n".join(outputs.values()), sources, ending.calculations):
                raise ToolError(
                    f"no page that you saw has {', '.join(missing[:20])}. Copy figures and "
                    "quotations exactly, and give the calculation for a figure that you worked out"
                )
        await check(ending, {*replay.outputs, *outputs})
        replay.outputs.update(outputs)
        scope.values.update(outputs)


def _mark_held_entries(calls: Sequence[_Call]) -> None:
    """An entry is read back only if the change comes right after it.

    Otherwise the agent sees the field itself, and may yet pick a suggestion that rewrites it.
    """
    is_sent_next = False
    for call in reversed(calls):
        if call.steps and has(call.steps[0].step.kind, "fills"):
            call.steps = [replace(e, step=e.step.but(holds=is_sent_next)) for e in call.steps]
        elif call.steps:
            is_sent_next = call.steps[0].is_change


def _is_left_unseen(call: _Call, later: Sequence[_Call]) -> bool:
    """Whether the call shows a page that a later call of the same answer replaces."""
    showing = (tools.Open, tools.Look)
    is_replaced = any(each.steps or isinstance(each.tool, showing) for each in later)
    return isinstance(call.tool, showing) and is_replaced
