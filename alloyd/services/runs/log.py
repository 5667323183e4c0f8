"""Reads and writes the stored events of runs. A run is read only when it is asked for."""

import asyncio
import hashlib
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any, Literal, TypeVar

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.domain.reasons import Explained
from alloyd.domain.runs import (
    Committed,
    Outcome,
    QuestionAsked,
    QuestionClosed,
    RunCondensed,
    RunFinished,
    RunResumed,
    RunStarted,
    RunSuperseded,
)
from alloyd.domain.workflows import Workflow
from alloyd.errors import AlloyError, NotFoundError, UsageError
from alloyd.remedies import Remedy, advise
from alloyd.services.feed import Feed
from alloyd.services.runs.condensed import outcome_id, run_id_of
from alloyd.services.runs.endings import cut_short, with_changes_made
from alloyd.services.runs.progress import RunProgress
from alloyd.store.store import EventRecord, Store, StreamQuery

Event = TypeVar("Event", bound=Frozen)

SHORT_ID = 8
_MAX_COUNTS_KEPT = 1000
_PROSE = {"values", "ask", "words", "note", "notes", "outputs", "reason", "result", "row"}
"""The fields of a run's events that can quote a page or the user."""


class Run(Frozen):
    """A run's summary, as the API gives it."""

    id: str
    workflow_id: str
    workflow: str
    version: int
    status: Outcome | Literal["running"]
    reason: str | None = None
    remedies: tuple[Remedy, ...] = ()
    result: str = ""
    """The text of the final node."""
    outputs: dict[str, str] = Field(default_factory=dict)
    notes: tuple[str, ...] = ()
    """What differed from the demonstration."""
    files: tuple[str, ...] = ()
    """Where its tables and downloads were saved."""
    values: dict[str, str]
    ask: str | None = None
    started: float
    finished: float | None = None
    committed: Committed = "none"
    """Counting the runs that it resumes."""
    changes_made: int = 0
    """How many changes the site confirmed, which a new run would make again."""
    model_calls: int = 0
    tokens: int = 0
    """Sent to the model and received from it, known once the run has ended."""
    schedule: str | None = None
    batch: str | None = None
    rehearsal: bool = False
    resumes: str | None = None
    resumed_by: str | None = None
    superseded_by: str | None = None
    """A later run that has taken over its work, so that it cannot be resumed."""
    question: QuestionAsked | None = None
    """What it is waiting for."""
    condensed: bool = False
    """Retention has kept only its outcome: no steps, rows, tables or long outputs."""


def summary(progress: RunProgress) -> Run | None:
    log = progress.latest()
    if not log or not isinstance(start := log[0].event, RunStarted):
        return None
    events = [each.event for each in log]
    made, in_doubt = progress.commits()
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
        changes_made=len(made),
        schedule=start.schedule,
        batch=start.batch,
        rehearsal=start.rehearsal,
        resumes=start.resumes.run if start.resumes else None,
        resumed_by=next((each.by for each in events if isinstance(each, RunResumed)), None),
        superseded_by=next((each.by for each in events if isinstance(each, RunSuperseded)), None),
    )
    ends = ((each.event, each.at) for each in log if isinstance(each.event, RunFinished))
    end, at = next(ends, (None, None))
    if end is None:
        latest = [each for each in events if isinstance(each, QuestionAsked | QuestionClosed)][-1:]
        return run.but(question=next((e for e in latest if isinstance(e, QuestionAsked)), None))
    run = run.but(
        status=end.status,
        reason=end.reason,
        remedies=end.remedies,
        result=end.result,
        outputs=end.outputs,
        notes=end.notes,
        files=end.files,
        finished=at,
        model_calls=end.model_calls,
        tokens=end.tokens,
        committed="in_doubt" if end.status == "unknown" else run.committed,
    )
    facts = next((each for each in events if isinstance(each, RunCondensed)), None)
    return run.but(**dict(facts), condensed=True) if facts else run


def digest(workflow: Workflow) -> str:
    """A hash of what the workflow does, whatever its values."""
    nodes = workflow.model_dump_json(include={"nodes"}, exclude_defaults=True)
    return hashlib.sha256(nodes.encode()).hexdigest()


def masked(event: Event, mask: Callable[[str], str]) -> Event:
    """The event as it may be stored: a run's log keeps no more than capture would."""

    def clean(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: mask(text) for name, text in value.items()}
        return tuple(map(mask, value)) if isinstance(value, tuple) else mask(value)

    if isinstance(event, Explained):
        event = event.rewritten(mask)
    return event.but(**{name: clean(value) for name, value in event if value and name in _PROSE})


class RunLog:
    def __init__(self, store: Store, feed: Feed, active: Collection[str]) -> None:
        self.store = store
        self._feed = feed
        self._active = active
        self._lock = asyncio.Lock()
        self._unstored: dict[str, list[tuple[Frozen, float]]] = {}
        """By run, the events that wait for room on the disk, each with its time."""
        self._read: dict[str, RunProgress] = {}
        """What has been read of each run that is going."""
        self._counts: dict[str, tuple[Committed, int]] = {}
        """What ended runs committed, which their first and last events do not say."""

    async def append(self, id_: str, *events: Frozen) -> None:
        """Stores the events, and raises unless they are on disk."""
        async with self._lock:
            await self._write(id_, *events)

    async def append_or_hold(self, id_: str, event: Frozen) -> None:
        """Stores an event, or keeps it in memory while the disk is full."""
        async with self._lock:
            await self._write_or_hold(id_, event)

    async def flush(self) -> None:
        """Stores what is held in memory, if there is room by now."""
        for id_ in list(self._unstored):
            with suppress(AlloyError):
                await self.append(id_)

    def release(self, id_: str) -> None:
        """Frees what was kept in memory while the run was going."""
        self._read.pop(id_, None)

    async def note_visit(self, id_: str, host: str) -> None:
        """Labels the run with a host that it went to, so that forgetting that site finds it."""
        await self.store.extend_label(id_, "sites", host)

    async def read(self, id_: str) -> list[EventRecord]:
        return [*(await self.progress(id_)).log]

    async def progress(self, id_: str) -> RunProgress:
        """The run so far. One that a crash cut gets its end here, not when the daemon starts."""
        await self.flush()
        async with self._lock:
            was_active = id_ in self._active
            progress = await self._with_unstored(id_)
            if not (log := progress.log) or not isinstance(log[0].event, RunStarted):
                return RunProgress()
            if not (was_active or any(isinstance(e.event, RunFinished) for e in reversed(log))):
                await self._write_or_hold(log[0].stream, self._lost_end(log))
                return await self._with_unstored(id_)
            return progress

    async def summary(self, id_: str) -> Run | None:
        """The run for a list. Asked again, it reads only the first and last events if it can."""
        if (counts := self._counts.get(id_)) and id_ not in self._unstored:
            run = summary(RunProgress([*(await self.store.ends(id_) or ())]))
            if run and run.finished:
                return run.but(committed=counts[0], changes_made=counts[1])
        run = summary(await self.progress(id_))
        if run and run.finished and not run.condensed:
            self._counts[id_] = run.committed, run.changes_made
            if len(self._counts) > _MAX_COUNTS_KEPT:
                del self._counts[next(iter(self._counts))]
        return run

    async def get(self, id_: str) -> Run:
        if run := summary(await self.progress(id_)):
            return run
        raise NotFoundError(advise("There is no such run", "list_runs"))

    async def find(self, start: str) -> Run:
        """The run whose id is, or begins with, this text."""
        streams = await self.store.index.with_id("run", start.lower(), limit=3)
        ids = [id_ for id_ in {*map(run_id_of, streams)} if id_.startswith(start.lower())]
        if len(start) < SHORT_ID or len(ids) > 1:
            raise UsageError(advise("That is too little of a run's id", "give_run_id"))
        return await self.get(ids[0] if ids else start.lower())

    def is_damaged(self, id_: str) -> bool:
        return self.store.is_damaged(id_) or self.store.is_damaged(outcome_id(id_))

    async def recent(self, workflow_id: str | None, limit: int) -> list[Run]:
        """The latest runs, newest first, without the rows of batches."""
        query = StreamQuery("run", workflow_id, lacking=["batch"], newest_first=True)
        ids = dict.fromkeys(map(run_id_of, await self.store.index.find(query, limit)))
        return [run for id_ in ids if (run := await self.summary(id_))]

    def _lost_end(self, log: list[EventRecord]) -> RunFinished:
        if self.is_damaged(log[0].stream):
            reason = "The record of this run is damaged; look at the site to see what it did."
            return RunFinished(status="unknown", reason=reason)
        events = [each.event for each in log]
        end = cut_short(events, "failed", "Alloy stopped during the run")
        return with_changes_made(end, log[0].stream[:SHORT_ID], events, {})

    async def _write(self, id_: str, *events: Frozen) -> None:
        # Taken out first, since a cancelled write may still be stored.
        held = self._unstored.pop(id_, [])
        try:
            await self.store.append(id_, *(event for event, _ in held), *events)
        except AlloyError as error:
            if held and not isinstance(error, NotFoundError):
                self._unstored[id_] = held
            raise
        self._feed.publish("run", id_)

    async def _write_or_hold(self, id_: str, event: Frozen) -> None:
        try:
            await self._write(id_, event)
        except NotFoundError:
            raise
        except AlloyError:
            self._unstored.setdefault(id_, []).append((event, time.time()))
            self._feed.publish("run", id_)

    async def _stored(self, id_: str) -> RunProgress:
        """Reads only the new events of a run that is going."""
        known = self._read.pop(id_, None)
        # From the last one known, which shows that the run has not been forgotten.
        if known and (new := await self.store.read(id_, known.log[-1].version - 1)):
            known.log += [each for each in new if each.version > known.log[-1].version]
        else:
            known = RunProgress(
                await self.store.read(id_) or await self.store.read(outcome_id(id_))
            )
        if known.log and id_ in self._active:
            self._read[id_] = known
        return known

    async def _with_unstored(self, id_: str) -> RunProgress:
        stored = await self._stored(id_)
        if not (stored.log and id_ in self._unstored):
            return stored
        log = [*stored.log]
        for event, at in self._unstored[id_]:
            kind, version = type(event).__name__, log[-1].version + 1
            log.append(log[-1].but(version=version, at=at, type=kind, event=event))
        return RunProgress(log)
