"""Resumes a run that stopped, from its stored events, without making any change twice."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.domain.runs import (
    NodeFinished,
    Resumption,
    RunApproved,
    RunStarted,
    commits,
    demonstrated,
)
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Node, Parameter, Workflow
from alloyd.errors import AlloyError, NeedsYouError, UsageError
from alloyd.remedies import advise
from alloyd.runner.summary import titled
from alloyd.services.runs.later_runs import superseded_by
from alloyd.services.runs.log import SHORT_ID, Run, digest
from alloyd.services.runs.options import RunOptions
from alloyd.services.runs.plans import Plan, RepeatedRequest, RunRequest
from alloyd.services.runs.service import Runs
from alloyd.services.runs.unconfirmed import UnconfirmedCommit, unconfirmed, unsettled

_REDACTED = "⟦"


class ResumeRequest(Frozen):
    id: str
    made: dict[str, bool] = {}
    """For each change in doubt, by its step: whether the site has it."""
    values: dict[str, str] = Field(default={}, repr=False)
    """Those that the run's record lacks: secrets, files that are gone, and what was redacted."""
    folder: str | None = None
    approved: bool = False
    """An approval of the run that stopped still holds."""
    waits: bool = False
    visible: bool = False
    my_browser: bool = False
    """In the user's own browser, also if neither the run nor its workflow was."""


@dataclass(frozen=True)
class ResumePlan:
    request: RunRequest
    plan: Plan
    options: RunOptions
    doubts: list[UnconfirmedCommit]
    """Those that the user has not settled."""

    def redacted(self) -> list[Parameter]:
        values = self.plan.values
        return [e for e in self.plan.workflow.parameters if _REDACTED in values.get(e.name, "")]


class Resumer:
    def __init__(self, runs: Runs, mask: Callable[[str], str]) -> None:
        self._runs = runs
        self._mask = mask
        self._starting = asyncio.Lock()

    async def prepare(self, asked: ResumeRequest) -> ResumePlan:
        run = await self._runs.log.find(asked.id)
        self._check(run)
        if later := await superseded_by(run, self._runs.log):
            raise AlloyError(
                advise(
                    f"The later run {later[:SHORT_ID]} has taken over that work, and a resume "
                    "would double it",
                    "see_later_run",
                )
            )
        events = [each.event for each in await self._runs.log.read(run.id)]
        was_mine = any(isinstance(each, RunStarted) and each.my_browser for each in events)
        request = RepeatedRequest(
            name=run.workflow_id,
            version=run.version,
            ask=run.ask,
            edits=next((each.edits for each in events if isinstance(each, RunStarted)), ()),
            values=run.values | asked.values,
            folder=asked.folder,
            my_browser=asked.my_browser or was_mine or None,
        )
        plan = await self._runs.plan(request)
        if any(
            isinstance(e, RunStarted) and e.adapted not in (None, digest(plan.workflow))
            for e in events
        ):
            raise AlloyError(
                "That run's request now reads differently; look at the site, and start a new run."
            )
        self._check_values(run, plan)
        was_approved = any(isinstance(each, RunApproved) for each in events)
        request = request.but(approved=asked.approved or was_approved)
        options = RunOptions(
            plan=plan,
            waits=asked.waits or asked.visible,
            visible=asked.visible,
            resumes=resumption_of(run, plan.workflow, events, asked.made),
        )
        doubts = [each for each in unconfirmed(plan, events) if each.step not in asked.made]
        return ResumePlan(request, plan, options, doubts)

    async def resume(self, asked: ResumeRequest) -> Run:
        async with self._starting:
            ready = await self.prepare(asked)
            if ready.doubts:
                raise NeedsYouError(unsettled(ready.doubts))
            for each in ready.redacted():
                raise NeedsYouError(
                    advise(f"{quoted(each.name)} was redacted when it was stored", "give_again")
                )
            preflight = await self._runs.preflight(ready.plan, ready.options)
            # A run is resumed only once, so none is spent on a start that cannot get anywhere.
            may_go = ready.request.approved or ready.options.waits
            if obstacle := preflight.obstacle(approved=may_go):
                raise NeedsYouError(obstacle)
            return await self._runs.start(ready.request, ready.options)

    def _check(self, run: Run) -> None:
        if run.resumed_by:
            later = run.resumed_by[:SHORT_ID]
            raise AlloyError(advise("That run was resumed already", "resume_later", run=later))
        if run.status == "running":
            raise AlloyError("That run is still going; wait for its end, or cancel it.")
        if run.status == "succeeded" or run.rehearsal:
            what = "was a rehearsal" if run.rehearsal else "succeeded"
            raise AlloyError(f"That run {what}, so nothing is left of it; start a new run.")
        if run.condensed:
            raise AlloyError("Only the outcome of that run is still kept; start a new run.")
        if run.batch:
            raise AlloyError("That run is a row of a batch; resume the batch instead.")
        if self._runs.log.is_damaged(run.id):
            raise AlloyError("That run's record is damaged; look at the site, and start a new run.")
        if _REDACTED in (run.ask or ""):
            raise AlloyError("That run's request was redacted when stored; start a new run.")

    def _check_values(self, run: Run, plan: Plan) -> None:
        files = {each.name for each in plan.workflow.parameters if each.kind == "file"}
        for name, stored in run.values.items():
            value = plan.values.get(name, "")
            if name not in files and stored not in (value, self._mask(value)):
                raise UsageError(
                    f"A resumed run keeps its values; start a new run to change {quoted(name)}."
                )


def resumption_of(
    run: Run, workflow: Workflow, events: Sequence[Frozen], said: Mapping[str, bool]
) -> Resumption:
    """What a resumed run skips: the changes made, and the nodes that led up to them."""
    confirmed, in_doubt = commits(events)
    vouched = {each.step for each in in_doubt if said.get(each.step)}
    made = confirmed | vouched
    start = events[0]
    before = start.resumes if isinstance(start, RunStarted) else None
    ends = {each.node: each for each in events if isinstance(each, NodeFinished)}
    done = dict(before.nodes if before else {})
    done |= {id_: end.outputs for id_, end in ends.items() if end.status == "succeeded"}
    notes = list(before.notes if before else ())
    changed = {_owner(workflow, step).id for step in made}
    for node in map(workflow.node, sorted(changed - done.keys())):
        if (left := _left_to_read(node, made)) == 0 or (left and vouched & _ids(node)):
            done[node.id] = ends[node.id].outputs if node.id in ends else {}
            notes += [_unverified_note(node, run, left)] if vouched & _ids(node) else []
    for node in map(workflow.node, changed):
        if node.instead_of and node.id not in done:
            raise AlloyError(
                f"{quoted(node.name)} stopped half way through standing in for another node; "
                "finish it on the site."
            )
        # The node that it stood in for would make the same change in its own way.
        done |= {node.instead_of: done[node.id]} if node.instead_of else {}
    ancestors = workflow.ancestors()
    kept = changed.union(*(ancestors[id_] for id_ in changed))
    kept |= {workflow.node(id_).instead_of or id_ for id_ in changed}
    nodes = {id_: outputs for id_, outputs in done.items() if id_ in kept}
    return Resumption(run=run.id, nodes=nodes, commits=tuple(sorted(made)), notes=tuple(notes))


def _ids(node: Node) -> set[str]:
    return {step.id for step in node.steps}


def _owner(workflow: Workflow, step: str) -> Node:
    """An agent's steps are named after its node."""
    for node in workflow.nodes:
        if demonstrated(step) in _ids(node) or step.startswith(f"{node.id}~"):
            return node
    raise AlloyError("That run made a change that its workflow no longer shows; look at the site.")


def _left_to_read(node: Node, made: set[str]) -> int | None:
    """How many steps follow its last change. None if any of them does more than read."""
    places = [place for place, step in enumerate(node.steps) if step.id in made]
    if node.loop or node.mode != "replay" or not places:
        return None
    rest = node.steps[places[-1] + 1 :]
    return len(rest) if all(step.kind == "read" for step in rest) else None


def _unverified_note(node: Node, run: Run, unread: int | None) -> str:
    lost = ", and the page after it was not read" if unread else ""
    return f"{quoted(titled(node, run.values))} counts as done on your word{lost}."
