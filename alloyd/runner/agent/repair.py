"""Lets a node's agent take over where replay has lost its way, and notes what can be learned."""

from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import unquote_plus, urlsplit

from alloyd.browser.errors import AmbiguousError, OutOfReachError, PageGoneError, StopError
from alloyd.browser.query import query_for
from alloyd.browser.snapshot import take_snapshot
from alloyd.browser.tab import Tab
from alloyd.domain.step_kinds import TOOL_NAMES, TOOLS
from alloyd.domain.steps import Expect, Step
from alloyd.domain.traffic import origin
from alloyd.domain.wording import quoted, step_words
from alloyd.llm.client import ModelClient, ModelError
from alloyd.parsing.meaning import plain, without, words
from alloyd.remedies import Message
from alloyd.runner.agent.actor import Actor
from alloyd.runner.agent.agent import Agent, Ending
from alloyd.runner.agent.browse import approve_what_follows
from alloyd.runner.agent.learning import learned, opens_fixed_page, unused
from alloyd.runner.agent.sandbox import StepPerformer, approve, sandboxed, sites_of
from alloyd.runner.agent.task import brief, given
from alloyd.runner.agent.tools import HandBack, ToolError
from alloyd.runner.agent.trail import Trail
from alloyd.runner.replacement import Replacement
from alloyd.runner.replay import Replay


async def repair(replay: Replay, step: Step, stop: StopError, do: StepPerformer) -> int:
    """Gives the place of the step from which replay goes on. Raises `stop` if none may be tried."""
    model, tab = replay.scope.inputs.model, await replay.tabs.of(replay.node, step)
    if model is None or not await _may_repair(replay, step, stop, tab):
        raise stop
    sent = len(replay.sent)
    try:
        async with sandboxed(replay, tab, do, releases=True) as sandbox:
            trail = Trail(replay.node, replay.scope, tab)
            trail.has_strayed = True
            return await _Repair(Actor(sandbox, trail), step, stop).run(model)
    except (StopError, ModelError) as error:
        # A plain StopError, so that nobody is asked to help and the node does not begin again.
        status = error.status if isinstance(error, StopError) else "failed"
        changed = ", after it had sent a change" * (len(replay.sent) > sent and status != "unknown")
        cause = f"{stop}; the agent took over and stopped{changed}: {str(error).rstrip('.')}"
        raise StopError(Message(cause, stop, error), status) from None


async def _may_repair(replay: Replay, step: Step, stop: StopError, tab: Tab) -> bool:
    """A record or an option that is missing or in doubt cannot be replaced by another."""
    scope, node = replay.scope, replay.node
    if step.id in replay.sent or isinstance(stop, AmbiguousError):
        return False
    if any(
        each.id in scope.inputs.earlier.commits for each in node.steps[node.steps.index(step) :]
    ):
        return False
    if origin(tab.page.url) not in sites_of(scope.workflow):
        return False
    if isinstance(stop, PageGoneError):
        return opens_fixed_page(step)
    if step.aim is None:
        return False
    if isinstance(stop, OutOfReachError):
        return True
    query = query_for(step, step.aim, scope.values, renamed=scope.renamed)
    if names := [pin.text for pin in query.pins() if pin is not query.label or not pin.fixed]:
        texts = [plain(text) for text in (await take_snapshot(tab.page, str)).texts()]
        if any(name not in texts for name in names):
            return False
    return not await replay.is_on_page(step)


@dataclass
class _Repair:
    actor: Actor
    step: Step
    stop: StopError

    def __post_init__(self) -> None:
        self._replay = self.actor.sandbox.replay
        self._scope, self._node = self._replay.scope, self._replay.node
        self._place = self._node.steps.index(self.step)
        self.actor.replaced = [each for each in self._node.steps[self._place :] if each.commits]

    async def run(self, model: ModelClient) -> int:
        node, scope, done = self._node, self._scope, self.actor.done
        # A node that has just the tools of its steps was never restricted by the user.
        is_limited = not {TOOLS[each.kind] for each in node.steps} <= {*node.tools}
        facts = given(node, scope) | self._replay.outputs
        agent = Agent(
            self.actor, model, self.step.tab, node.tools if is_limited else [*TOOL_NAMES], facts
        )
        ending = await agent.work(
            f"{brief(node, scope, facts)}\n\n{self._situation()}", self._check
        )
        resumes = self._resumes(ending)
        replaced = node.steps[self._place : resumes]
        if not await self._is_vouched(resumes):
            await self._approve(resumes)
        steps = learned(done, replaced, self.step, scope)
        # Once saved, a step runs with nothing held back.
        is_safe = ending.repeatable and not self.actor.sandbox.has_held_more
        if steps and is_safe:
            ids = tuple(each.id for each in replaced)
            scope.repairs.append(Replacement(before=self.step.id, replaced=ids, steps=tuple(steps)))
        did = "; ".join(map(self.actor.words, done)) or "nothing was needed"
        scope.notes.append(scope.safe(f"Repaired at {step_words(self.step, scope.values)}: {did}."))
        return resumes

    def _situation(self) -> str:
        lines = ["The recorded steps:"]
        for place, step in enumerate(self._node.steps):
            state = " (done)" * (place < self._place) + " (makes a change)" * step.commits
            lines.append(f"{place + 1}. {step_words(step)}{state}")
        lines.append(f"Replay stopped at step {self._place + 1}: {self.stop}.")
        return self._scope.safe("\n".join(lines))

    def _resumes(self, ending: Ending) -> int:
        return ending.step - 1 if isinstance(ending, HandBack) else len(self._node.steps)

    async def _check(self, ending: Ending, outputs: Collection[str]) -> None:
        steps, resumes = self._node.steps, self._resumes(ending)
        if isinstance(ending, HandBack) and not self._place <= resumes < len(steps):
            raise ToolError(f"give a step from {self._place + 1} to {len(steps)}")
        replaced, left = steps[self._place : resumes], steps[resumes:]
        made, due = len(self.actor.changes()), sum(each.commits for each in replaced)
        if due and not made:
            raise ToolError("that leaves out a change, and the site has confirmed none")
        if made > due and any(each.commits for each in left):
            raise ToolError("the recorded steps would make the change a second time")
        if owed := [each.saves for each in replaced if each.saves and each.saves not in outputs]:
            raise ToolError(f"first read {', '.join(owed)}")
        if any(each.expect.download for each in replaced) and not any(
            name.startswith("download") for name in outputs
        ):
            raise ToolError("that leaves out a download")
        if not (left or self.actor.done):
            raise ToolError("nothing was done")
        if left and left[0].aim and not await self._replay.is_on_page(left[0]):
            raise ToolError(f"the element of step {resumes + 1} is not on this page")

    async def _is_vouched(self, resumes: int) -> bool:
        """Whether the agent only found another way to the page that the demonstration showed."""
        steps = (*self.actor.done, *self._node.steps[self._place : resumes])
        if not resumes or self.actor.sandbox.has_held_more:
            return False
        if any(
            each.commits or each.kind not in ("click", "hover") or [*each.references()]
            for each in steps
        ):
            return False
        if any(each.aim and each.aim.row for each in steps):
            return False
        return await self._shows(self._node.steps[resumes - 1].expect)

    async def _approve(self, resumes: int) -> None:
        commit = next((each for each in self._node.steps[resumes:] if each.commits), None)
        if commit is None or self._scope.inputs.rehearse:
            await approve_what_follows(self.actor)
            return
        done, view = self.actor.done, await self.actor.sandbox.tab.view()
        left_out = unused(done, self._node.steps[self._place : resumes])
        did = [*map(self.actor.words, done), *(f"‹{name}› is not entered" for name in left_out)]
        page = quoted(next(iter(view.headings), view.url))
        await approve(
            self._replay,
            f"it took steps that you did not show ({'; '.join(did) or 'it skipped some'}), and "
            f"from {page} would go on to: {step_words(commit, self._scope.values)}",
        )

    async def _shows(self, expect: Expect) -> bool:
        """Whether the page has the demonstrated address and headings."""
        view, own = await self.actor.sandbox.tab.view(), self._scope.own_words()

        def place(url: str) -> str:
            return without(unquote_plus(urlsplit(url)._replace(scheme="").geturl()), own)

        shown, found = (
            {tuple(words(without(text, own))) for text in headings}
            for headings in (expect.headings, view.headings)
        )
        signs = [place(expect.url) == place(view.url)] if expect.url else []
        signs += [shown <= found] if any(shown) else []
        return bool(signs) and all(signs)
