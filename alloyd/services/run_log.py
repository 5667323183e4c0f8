"""Runs as they are stored. One is read only when it is asked for."""

import asyncio
import hashlib
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, Literal, TypeVar

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.domain.runs import (
    CommitSent,
    Committed,
    Outcome,
    QuestionAsked,
    QuestionClosed,
    RunFinished,
    RunResumed,
    RunStarted,
    StepDone,
)
from alloyd.domain.workflows import Workflow
from alloyd.errors import NotFoundError, UsageError
from alloyd.services.feed import Feed
from alloyd.store.store import Recorded, Store

Event = TypeVar("Event", bound=Frozen)

SHORT_ID = 8
_PROSE = {"values", "ask", "words", "note", "notes", "outputs", "reason", "result", "row"}
"""The fields of a run's events that can quote a page or the user."""


class Run(Frozen):
    id: str
    workflow_id: str
    workflow: str
    version: int
    status: Outcome | Literal["running"]
    reason: str | None = None
    result: str = ""
    """The text of the final node."""
    outputs: dict[str, str] = Field(default_factory=dict)
    notes: tuple[str, ...] = ()
    """What differed from the demonstration."""
    values: dict[str, str]
    ask: str | None = None
    started: float
    finished: float | None = None
    committed: Committed = "none"
    """Counting the runs that it resumes."""
    schedule: str | None = None
    batch: str | None = None
    rehearsal: bool = False
    resumes: str | None = None
    resumed_by: str | None = None
    question: QuestionAsked | None = None
    """What it is waiting for."""


def summary(log: Sequence[Recorded]) -> Run | None:
    if not log or not isinstance(start := log[0].event, RunStarted):
        return None
    events = [each.event for each in log]
    made, in_doubt = commits(events)
    run = Run(
        id=log[0].stream,
        workflow_id=start.workflow_id,
        workflow=start.workflow,
        version=start.version,
        status="running",
        values=start.values,
        ask=start.ask,
        started=log[0].at,
        committed="in_doubt" if in_doubt else "made" if made else "none",
        schedule=start.schedule,
        batch=start.batch,
        rehearsal=start.rehearsal,
        resumes=start.resumes.run if start.resumes else None,
        resumed_by=next((each.by for each in events if isinstance(each, RunResumed)), None),
    )
    ends = ((each.event, each.at) for each in log if isinstance(each.event, RunFinished))
    end, at = next(ends, (None, None))
    if end is None:
        latest = [each for each in events if isinstance(each, QuestionAsked | QuestionClosed)][-1:]
        return run.but(question=next((e for e in latest if isinstance(e, QuestionAsked)), None))
    return run.but(
        status=end.status,
        reason=end.reason,
        result=end.result,
        outputs=end.outputs,
        notes=end.notes,
        finished=at,
        committed="in_doubt" if end.status == "unknown" else run.committed,
    )


def digest(workflow: Workflow) -> str:
    """Of what it does, whatever its values."""
    nodes = workflow.model_dump_json(include={"nodes"}, exclude_defaults=True)
    return hashlib.sha256(nodes.encode()).hexdigest()


def demonstrated(step: str) -> str:
    """The id of a step, less the row for which a loop did it."""
    return step.partition("@")[0]


def commits(events: Iterable[Frozen]) -> tuple[set[str], list[CommitSent]]:
    """The steps whose change was confirmed, and those that were only sent."""
    made: set[str] = set()
    sent: dict[tuple[str, str], CommitSent] = {}
    for event in events:
        if isinstance(event, RunStarted) and event.resumes:
            made.update(event.resumes.commits)
        elif isinstance(event, CommitSent):
            sent[event.node, event.step] = event
        elif isinstance(event, StepDone) and (event.node, event.step) in sent:
            del sent[event.node, event.step]
            made.add(event.step)
    return made, list(sent.values())


def masked(event: Event, mask: Callable[[str], str]) -> Event:
    """The event as it may be stored: a run's log keeps no more than capture would."""

    def clean(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: mask(text) for name, text in value.items()}
        return tuple(map(mask, value)) if isinstance(value, tuple) else mask(value)

    return event.but(**{name: clean(value) for name, value in event if value and name in _PROSE})


def cut_short(events: Iterable[Frozen], status: Outcome, cause: str, way_out: str) -> RunFinished:
    """The honest end of a run that could not give its own. `cause` is a clause."""
    made, in_doubt = commits(events)
    if in_doubt:
        reason = f"{cause} while a change was being sent; look at the site before running it again."
        return RunFinished(status="unknown", reason=reason)
    if made:
        reason = f"{cause} after it had made a change; look at the site before running it again."
        return RunFinished(status=status, reason=reason)
    return RunFinished(status=status, reason=f"{cause}; {way_out}.")


class RunLog:
    def __init__(self, store: Store, feed: Feed, active: Collection[str]) -> None:
        self._store = store
        self._feed = feed
        self._active = active
        self._settling = asyncio.Lock()

    async def append(self, id_: str, *events: Frozen) -> list[Recorded]:
        recorded = await self._store.append(id_, *events)
        self._feed.publish("run", id_)
        return recorded

    async def read(self, id_: str) -> list[Recorded]:
        """A run that a crash cut gets its end here, so that starting need not read any run."""
        async with self._settling:
            was_active = id_ in self._active
            log = await self._store.read(id_)
            run = summary(log)
            if run is None:
                return []
            if run.status == "running" and not was_active:
                log += await self.append(id_, self._lost_end(log))
            return log

    async def get(self, id_: str) -> Run:
        if run := summary(await self.read(id_)):
            return run
        raise NotFoundError("There is no such run; `alloyd runs` lists those that exist.")

    async def find(self, start: str) -> Run:
        """By its id, or the start of it."""
        ids = [each.id for each in await self._store.streams("run")]
        ids = [id_ for id_ in ids if id_.startswith(start.lower())]
        if len(start) < SHORT_ID or len(ids) > 1:
            raise UsageError("That is too little of a run's id; give it as `alloyd runs` shows it.")
        return await self.get(ids[0] if ids else start)

    def is_damaged(self, id_: str) -> bool:
        return any(damage.stream == id_ for damage in self._store.damaged)

    async def recent(self, workflow_id: str | None, limit: int) -> list[Run]:
        """Newest first. The rows of a batch are left to the batch."""
        streams = [each for each in await self._store.streams("run") if "batch" not in each.label]
        ids = [each.id for each in streams if workflow_id in (None, each.label.get("workflow"))]
        return [run for id_ in ids[::-1][:limit] if (run := summary(await self.read(id_)))]

    def _lost_end(self, log: list[Recorded]) -> RunFinished:
        if self.is_damaged(log[0].stream):
            reason = "The record of this run is damaged; look at the site to see what it did."
            return RunFinished(status="unknown", reason=reason)
        events = (each.event for each in log)
        return cut_short(events, "failed", "Alloy stopped during the run", "run it again")
