"""Runs a workflow's nodes in one browser context, each as soon as those before it are done."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from alloyd.browser.guards.write_blocker import WriteBlocker
from alloyd.browser.launching.launch import BrowserPool, sign_ins
from alloyd.browser.launching.session import Session
from alloyd.browser.launching.visits import reporting_visits
from alloyd.domain.commitments import may_change_a_site
from alloyd.domain.runs import NodeFinished, NodeStarted, RunFinished
from alloyd.domain.workflows import SUMMARY, Node, Workflow
from alloyd.runner.advice import AdviceFilter
from alloyd.runner.agent.think import written_summary
from alloyd.runner.context import ProgressCallback, RunContext
from alloyd.runner.inputs import Inputs
from alloyd.runner.nodes import run_node
from alloyd.runner.pictures import PictureTaker
from alloyd.runner.replay import Replay
from alloyd.runner.summary import plain_summary, rehearsal_summary
from alloyd.runner.tabs import Tabs

_WORST_FIRST = ("unknown", "needs_you", "failed", "cancelled", "rehearsed")


async def execute(
    workflow: Workflow, inputs: Inputs, browsers: BrowserPool, report: ProgressCallback
) -> RunFinished:
    """Runs a workflow to its end. The caller has the user's approval for the steps that commit."""
    advice = AdviceFilter(report)
    keeper, opening = inputs.keeper, _fresh_session(workflow, inputs, browsers)
    async with keeper.session(opening, workflow, inputs) if keeper else opening as session:
        context = session.context
        pictures, blocker = PictureTaker(inputs.on_picture), WriteBlocker(workflow.steps())
        if inputs.rehearse:
            await blocker.install(context)
        values, secrets = workflow.defaults() | dict(inputs.values), dict(inputs.secrets)
        scope = RunContext(
            workflow, inputs, session, advice.report, pictures, values, secrets, blocker
        )
        with reporting_visits(context, inputs.on_visit):
            async with scope.http_auth.answering(context):
                end = await _Graph(scope).run()
        await pictures.finish()
        if inputs.on_sign_ins and (state := await sign_ins(context)):
            await inputs.on_sign_ins(state)
        if keeper and end.status == "succeeded":
            await keeper.keep(session)
    if end.status == "succeeded" and scope.repairs and inputs.on_repairs:
        await inputs.on_repairs(scope.repairs)
    return advice.filtered(end)


@asynccontextmanager
async def _fresh_session(
    workflow: Workflow, inputs: Inputs, browsers: BrowserPool
) -> AsyncIterator[Session]:
    async with browsers.context(inputs.sign_ins, workflow.browser()) as context:
        yield await Session.begin(context, may_commit=may_change_a_site(workflow))


class _Graph:
    def __init__(self, scope: RunContext) -> None:
        self._scope = scope
        self._tabs = Tabs(scope)
        self._finished = scope.finished
        self._changed: set[str] = set()
        """The nodes that have sent a change."""
        self._blocking: set[str] = set()
        """The nodes that were skipped, and take what waits for them along."""
        self._ended = {node.id: asyncio.Event() for node in scope.workflow.nodes}

    async def run(self) -> RunFinished:
        try:
            async with asyncio.TaskGroup() as group:
                for node in self._scope.workflow.in_order():
                    group.create_task(self._in_turn(node))
        except ExceptionGroup as faults:
            raise faults.exceptions[0] from None
        ends = self._finished.values()
        outputs = {k: v for end in ends if end.node != SUMMARY for k, v in end.outputs.items()}
        held = (f"Held back: {each.method} {each.url}." for each in self._scope.blocker.held)
        notes = (*self._scope.notes, *map(self._scope.safe, dict.fromkeys(held)))
        done = RunFinished(status="succeeded", outputs=outputs, notes=notes)
        stopped = self._stopped()
        if not stopped:
            return done.but(result=self._finished[SUMMARY].outputs["result"])
        worst = min(stopped, key=lambda end: _WORST_FIRST.index(end.status))
        assert worst.status != "skipped"
        if worst.status == "rehearsed":
            return done.but(status="rehearsed", result=self._scope.safe(self._rehearsal()))
        return done.but(status=worst.status, reason=worst.reason, remedies=worst.remedies)

    def _rehearsal(self) -> str:
        reached = {end.step for end in self._finished.values()}
        return rehearsal_summary(self._scope.workflow, reached, self._scope.values)

    def _stopped(self) -> list[NodeFinished]:
        """The nodes whose end is the run's."""
        ends = self._finished.values()
        return [
            e for e in ends if e.status not in ("succeeded", "skipped") and not self._excused(e)
        ]

    def _excused(self, end: NodeFinished) -> bool:
        """It failed with nothing sent, and is optional or has a fallback that has not failed."""
        workflow = self._scope.workflow
        fallbacks = (self._finished.get(n.id) for n in workflow.nodes if n.instead_of == end.node)
        is_covered = any(each is None or each.status != "skipped" for each in fallbacks)
        is_harmless = end.status == "failed" and end.node not in self._changed
        return is_harmless and (workflow.node(end.node).optional or is_covered)

    async def _in_turn(self, node: Node) -> None:
        for parent in node.after:
            await self._ended[parent].wait()
        # Once any node has stopped no other begins, though one under way may finish.
        if not self._stopped():
            self._tabs.begin(node)
            if not (end := self._passed_over(node)):
                await self._scope.report(NodeStarted(node=node.id))
                end = await (self._summary() if node.id == SUMMARY else self._work(node))
            self._finished[node.id] = end
            await self._scope.report(end)
        self._ended[node.id].set()

    def _passed_over(self, node: Node) -> NodeFinished | None:
        skipped = NodeFinished(node=node.id, status="skipped")
        workflow, earlier = self._scope.workflow, self._scope.inputs.earlier
        if node.id != SUMMARY and self._blocking.intersection(node.after):
            self._blocking.add(node.id)
            return skipped
        if node.instead_of and self._finished[node.instead_of].status != "failed":
            return skipped
        for other in (each for each in workflow.nodes if each.instead_of == node.id):
            if other.id in earlier.nodes or earlier.commits & {step.id for step in other.steps}:
                return skipped.but(status="failed", reason="Its fallback has taken its place.")
        return None

    async def _work(self, node: Node) -> NodeFinished:
        scope = self._scope
        replay = Replay(node, scope, self._tabs)
        end = await run_node(replay)
        scope.pictures.take(node.id)
        self._changed.update([node.id] if replay.sent else [])
        if end.status == "succeeded" and node.instead_of:
            # What it read stands in for what the failed node would have.
            names = zip(
                scope.workflow.node(node.instead_of).outputs(), node.outputs(), strict=False
            )
            scope.values.update({a: scope.values[b] for a, b in names if b in scope.values})
        elif end.status == "skipped" and not node.optional:
            self._blocking.add(node.id)
        elif end.status != "succeeded" and any(step.expect.url for step in node.steps):
            self._tabs.leave(node)
        return end

    async def _summary(self) -> NodeFinished:
        scope = self._scope
        result = scope.safe(plain_summary(scope.workflow, self._finished, scope.values))
        result = await written_summary(scope, result)
        return NodeFinished(node=SUMMARY, status="succeeded", outputs={"result": result})
