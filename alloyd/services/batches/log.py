"""Reads and writes the stored events of batches. A batch is read only when it is asked for."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

from alloyd.domain.base import Frozen
from alloyd.domain.batches import (
    BatchBrowserLost,
    BatchEnding,
    BatchResumed,
    BatchRowBegun,
    BatchRowEnded,
    BatchSheetRead,
    BatchStarted,
    BatchStopped,
    Tally,
    outcomes,
    tally,
)
from alloyd.errors import AlloyError, NotFoundError
from alloyd.remedies import Remedy, advise
from alloyd.services.feed import Feed
from alloyd.services.runs.log import Run, RunLog
from alloyd.store.store import DiskFullError, EventRecord, Store, Stream, StreamQuery

NO_ROOM = "The disk is full; free some space, then resume the batch."
WAS_STOPPED = "Alloy was stopped during the batch."
_NO_SUCH = advise("There is no such batch", "list_batches")


class Batch(Frozen):
    """A batch's summary, as the API lists it."""

    id: str
    workflow_id: str
    workflow: str
    sheet: str
    total: int
    status: BatchEnding | Literal["running"]
    reason: str | None = None
    remedies: tuple[Remedy, ...] = ()
    tally: Tally
    started: float


@dataclass
class BatchState:
    """One batch in full."""

    id: str
    start: BatchStarted
    at: float
    sheet: BatchSheetRead
    rows: dict[int, BatchRowEnded]
    lost: list[str]
    """The hosts of the browsers that were lost since it was last started."""
    stop: BatchStopped | None = None
    begun: dict[str | None, float] = field(default_factory=dict)
    """When each of its runs began."""

    def summary(self) -> Batch:
        return _summary(self.id, self.start, self.at, self.stop, tally(self.rows.values()))


def row_of(number: int, run: Run, *, was_cut: bool = False) -> BatchRowEnded:
    """A row's outcome, from its run. A run that was cut before any change leaves it waiting."""
    sent = run.committed != "none"
    row = BatchRowEnded(
        row=number,
        status=run.status,
        run=run.id,
        reason=run.reason,
        remedies=run.remedies,
        result=run.result,
        outputs=run.outputs,
        sent=sent,
    )
    if not was_cut or run.status == "succeeded":
        return row
    return row.but(status="unknown") if sent else row.but(status="waiting").because(None)


class BatchLog:
    def __init__(self, store: Store, feed: Feed, runs: RunLog, active: Collection[str]) -> None:
        self._store = store
        self._feed = feed
        self._runs = runs
        self._active = active
        self._settling = asyncio.Lock()

    async def append(self, id_: str, *events: Frozen) -> None:
        await self._store.append(id_, *events)
        self._feed.publish("run", id_)

    async def streams(
        self, workflow_id: str | None = None, limit: int | None = None
    ) -> list[Stream]:
        """The batches' streams, newest first."""
        query = StreamQuery("batch", workflow_id, newest_first=True)
        return await self._store.index.find(query, limit)

    async def full_id(self, start: str) -> str:
        streams = await self._store.index.with_id("batch", start, limit=2) if start else []
        found = [each.id for each in streams]
        if len(found) != 1:
            raise NotFoundError(_NO_SUCH)
        return found[0]

    async def summary(self, id_: str) -> Batch | None:
        """The summary of a batch that is not running, or None if a crash left it empty."""
        if not (ends := await self._store.ends(id_)):
            return None
        start, stop = ends[0].event, ends[1].event
        if isinstance(start, BatchStarted) and isinstance(stop, BatchStopped):
            return _summary(id_, start, ends[0].at, stop, stop.tally)
        return (await self.read(id_)).summary()

    async def read(self, id_: str) -> BatchState:
        """The batch's full state. One that a crash cut gets its end here, from its runs' logs."""
        async with self._settling:
            was_active = id_ in self._active
            state = await self._read_state(id_)
            if state.stop is None and not was_active:
                cut = [row for row in state.rows.values() if row.status == "running"]
                ends = [await self.current_outcome(row, was_cut=True) for row in cut]
                state.rows |= {row.row: row for row in ends}
                state.stop = BatchStopped(
                    status="interrupted",
                    reason="Alloy stopped during the batch.",
                    tally=tally(state.rows.values()),
                )
                try:
                    await self.append(id_, *ends, state.stop)
                except DiskFullError:
                    state.stop = state.stop.but(reason=NO_ROOM)
            return state

    async def current_outcome(self, row: BatchRowEnded, *, was_cut: bool = False) -> BatchRowEnded:
        """The row's outcome by its run's own log, since the user may have resumed that run."""
        if row.run is None:
            return row
        try:
            run = await self._runs.get(row.run)
            if not (was_cut or run.resumed_by):
                return row
            while run.resumed_by:
                run = await self._runs.get(run.resumed_by)
        except NotFoundError:
            reason = "The record of its run is gone; look at the site to see what it did."
            return row.but(status="unknown", reason=reason) if was_cut else row
        if run.status == "running":
            raise AlloyError(f"The run of row {row.row} is going by itself; wait for its end.")
        return row_of(row.row, run, was_cut=was_cut)

    async def _read_state(self, id_: str) -> BatchState:
        state = await self._store.project(id_, _project)
        if self._store.is_damaged(id_):
            raise AlloyError(
                "The record of this batch is damaged; look at the site to see which rows it did."
            )
        if state is None:
            raise NotFoundError(_NO_SUCH)
        return state


def _project(_: object, log: list[EventRecord]) -> BatchState | None:
    match events := [each.event for each in log]:
        case [BatchStarted() as start, BatchSheetRead() as sheet, *_]:
            state = BatchState(log[0].stream, start, log[0].at, sheet, outcomes(events), [])
        case _:
            return None
    for each in log:
        match each.event:
            case BatchResumed():
                state.lost.clear()
            case BatchBrowserLost(host=host):
                state.lost.append(host)
            case BatchRowBegun(run=run):
                state.begun[run] = each.at
    state.stop = events[-1] if isinstance(events[-1], BatchStopped) else None
    return state


def _summary(
    id_: str, start: BatchStarted, at: float, stop: BatchStopped | None, counts: Tally
) -> Batch:
    # Release 0.1.0 stored this refusal, which is no longer true by the time that it is read.
    if stop and (stop.reason or "").startswith("Alloy is stopping"):
        stop = stop.because(WAS_STOPPED)
    return Batch(
        id=id_,
        workflow_id=start.workflow_id,
        workflow=start.workflow,
        sheet=start.sheet,
        total=start.total,
        status=stop.status if stop else "running",
        reason=stop.reason if stop else None,
        remedies=stop.remedies if stop else (),
        tally=counts,
        started=at,
    )
