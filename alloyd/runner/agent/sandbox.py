"""Limits an agent to the workflow's sites and approved changes, whatever its model says."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from playwright.async_api import Error

from alloyd.browser.errors import StopError, StuckError
from alloyd.browser.guards.origin_guard import OriginGuard
from alloyd.browser.guards.write_blocker import WriteBlocker
from alloyd.browser.launching.calls import answers
from alloyd.browser.tab import Tab
from alloyd.domain.actions import Request
from alloyd.domain.runs import Question
from alloyd.domain.steps import Step
from alloyd.domain.traffic import origin
from alloyd.domain.workflows import Node, Workflow
from alloyd.editing.check import site_of
from alloyd.remedies import retry
from alloyd.runner.replay import Replay

REST_SECONDS = 10

StepPerformer = Callable[[Replay, Step], Awaitable[None]]


def sites_of(workflow: Workflow) -> list[str]:
    starts = (site_of(node.start, workflow) for node in workflow.nodes if node.start)
    return list(dict.fromkeys((*workflow.sites(), *filter(None, starts))))


def later_nodes(workflow: Workflow, node: Node) -> list[Node]:
    ancestors = workflow.ancestors()
    return [each for each in workflow.nodes if node.id in ancestors[each.id]]


async def approve(replay: Replay, what: str) -> None:
    """Raises StopError unless a person agrees. `what` is a clause."""
    scope = replay.scope
    text = scope.safe(f"{what[0].upper()}{what[1:]}. Allow it?")
    if scope.inputs.person is None:
        raise StopError(f"{what}; run it where you can be asked to approve that", "needs_you")
    if await scope.inputs.person(Question(kind="approval", node=replay.node.id, text=text)) is None:
        raise StopError(f"{what}, and that was not approved", "needs_you")


@dataclass
class AgentSandbox:
    """A tab that stays on the workflow's sites, and sends no change but an approved one."""

    replay: Replay
    tab: Tab
    blocker: WriteBlocker
    origin_guard: OriginGuard
    perform: StepPerformer
    has_held_more: bool = False
    """A step that led to a new page also tried to send a change, which stays held."""

    async def do(self, step: Step, *, hold_reads: bool = False) -> list[Request]:
        """Performs the step, and gives the requests of its own that were held back."""
        replay, blocker = self.replay, self.blocker
        held, node = len(blocker.held), replay.node
        self.origin_guard.refused.clear()
        blocker.approved, blocker.holds_reads = step.commits or step.signs_in, hold_reads
        # As its node's last step it is never skipped.
        replay.node = node.but(steps=(*node.steps, step))
        try:
            await self.perform(replay, step)
            await self.tab.rest(REST_SECONDS)
        except StopError:
            was_stopped = self.origin_guard.refused or len(blocker.held) > held
            if step.id in replay.sent or not was_stopped:
                raise
        finally:
            blocker.approved = blocker.holds_reads = False
            replay.node = node
            replay.tabs.use(node, step.tab, self.tab)
            replay.scope.repairs[:] = [each for each in replay.scope.repairs if each.id != step.id]
        if self.origin_guard.refused and step.id not in replay.sent:
            raise self.off_site(self.origin_guard.refused[0])
        if self.tab.page.is_closed():
            raise StuckError("its tab has closed")
        # What a page sends as it loads is not the step's doing.
        if (await self.tab.view()).document != self.tab.before.document:
            self.has_held_more |= len(blocker.held) > held
            return []
        own, blocker.held[held:] = blocker.held[held:], []
        return own

    def off_site(self, url: str) -> StopError:
        return StopError(f"that leads to {origin(url) or 'no site'}, outside the workflow's sites")


@asynccontextmanager
async def sandboxed(
    replay: Replay, tab: Tab, do: StepPerformer, *, releases: bool
) -> AsyncIterator[AgentSandbox]:
    """Unless it `releases` the tab, or after a stop, no timer of the page can send a change."""
    workflow = replay.scope.workflow
    blocker, origin_guard = (
        WriteBlocker(workflow.steps()),
        OriginGuard(tab.page, sites_of(workflow)),
    )
    try:
        await blocker.install(tab.page)
        await blocker.install_for_workers(tab.page.context, replay.scope.blocker.under_way)
        await origin_guard.install()
    except Error:
        raise StopError(retry("the browser or its page was lost", end="")) from None
    try:
        yield AgentSandbox(replay, tab, blocker, origin_guard, do)
        if releases:
            await answers(blocker.remove(tab.page))
            await answers(blocker.remove_for_workers(tab.page.context))
    finally:
        replay.scope.blocker.held += blocker.held
        await answers(origin_guard.remove())
