"""Loads and stores schedules. Each is one stream of events, and all are kept in memory."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial, reduce

from alloyd.domain.base import Frozen
from alloyd.domain.scheduling.schedules import (
    Schedule,
    ScheduleOptions,
    SchedulePaused,
    ScheduleSet,
)
from alloyd.domain.wording import quoted
from alloyd.errors import AlloyError, NotFoundError, UsageError
from alloyd.remedies import advise
from alloyd.services.feed import Feed
from alloyd.services.schedules.options import followed
from alloyd.services.workflows.repository import SavedWorkflow, Workflows
from alloyd.store.store import EventRecord, Store

MAX_SCHEDULES = 200
SHORT_ID = 6
SNAPSHOT_EVERY = 100
"""Events, which is the most that a start has to replay."""
_DAMAGED = "Its record is damaged, so a time might be run twice; remove it and add it again."


class ScheduleRepository:
    def __init__(self, store: Store, workflows: Workflows, feed: Feed) -> None:
        self.by_id: dict[str, Schedule] = {}
        self._store = store
        self._workflows = workflows
        self._feed = feed
        self._approved_versions: dict[str, tuple[ScheduleOptions, int, SavedWorkflow]] = {}
        self._writing = asyncio.Lock()

    async def load(self) -> None:
        if not (streams := await self._store.streams("schedule")):
            return
        readable = {each.id for each in self._workflows.all()}
        stored = {each.id for each in await self._store.streams("workflow")}
        # A crash can come between forgetting a workflow and forgetting its schedules.
        if orphans := [each.id for each in streams if each.label["workflow"] not in stored]:
            await self._store.forget(orphans)
        for stream in streams:
            if stream.label["workflow"] in readable and (
                schedule := await self._replay(stream.id, stream.label["workflow"])
            ):
                if self._store.is_damaged(stream.id):
                    schedule = schedule.but(paused=SchedulePaused(reason=_DAMAGED))
                self.by_id[stream.id] = schedule

    def get(self, id_: str) -> Schedule:
        if id_ not in self.by_id:
            raise NotFoundError(advise("There is no such schedule", "list_schedules"))
        return self.by_id[id_]

    def find(self, which: str) -> Schedule:
        """The schedule with that id or short id, or the only one of the workflow of that name."""
        found = [each for id_, each in self.by_id.items() if which in (id_, id_[:SHORT_ID])]
        if not found:
            try:
                owner = self._workflows.find(which).id
            except NotFoundError:
                return self.get(which)
            found = [each for each in self.by_id.values() if each.workflow_id == owner]
        if len(found) > 1:
            ids = ", ".join(each.id[:SHORT_ID] for each in found)
            raise UsageError(f"{quoted(which)} has several schedules; name one of {ids}.")
        return found[0] if found else self.get(which)

    def workflow_of(self, schedule: Schedule) -> SavedWorkflow:
        """The version of the workflow that its next run uses."""
        latest = self._workflows.get(schedule.workflow_id)
        known = self._approved_versions.get(schedule.id)
        if not known or known[:2] != (schedule.terms, latest.version):
            saved = latest.at(followed(schedule.terms, latest))
            known = self._approved_versions[schedule.id] = schedule.terms, latest.version, saved
        return known[2]

    async def create(self, workflow_id: str, first: ScheduleSet) -> Schedule:
        async with self._writing:
            self._workflows.get(workflow_id)
            if len(self.by_id) >= MAX_SCHEDULES:
                raise AlloyError(f"There are {MAX_SCHEDULES} schedules already; remove one first.")
            for each in self.by_id.values():
                if each.workflow_id == workflow_id and _work(each.terms) == _work(first.terms):
                    raise UsageError(
                        advise(
                            f"Schedule {each.id[:SHORT_ID]} does the same at the same times",
                            "edit_schedule",
                        )
                    )
            stream = await self._store.create("schedule", {"workflow": workflow_id})
            await self._store.append(stream.id, first)
            self.by_id[stream.id] = _new(stream.id, workflow_id, first)
            self._feed.publish("status")
            return self.by_id[stream.id]

    async def record(self, id_: str, decide: Callable[[Schedule], Sequence[Frozen]]) -> Schedule:
        """Stores the events that `decide` returns. Nothing else changes the schedule meanwhile."""
        async with self._writing:
            schedule = self.get(id_)
            if events := decide(schedule):
                if self._store.is_damaged(id_):
                    raise AlloyError(_DAMAGED)
                stored = await self._store.append(id_, *events)
                self.by_id[id_] = reduce(Schedule.after, events, schedule)
                self._feed.publish("status")
                if any(each.version % SNAPSHOT_EVERY == 0 for each in stored):
                    with suppress(AlloyError):  # the events are stored, whatever comes of this
                        await self._replay(id_, schedule.workflow_id, snapshot_after=1)
            return self.by_id[id_]

    async def forget(self, ids: Collection[str]) -> None:
        async with self._writing:
            await self._store.forget(ids)
            for id_ in ids:
                self.by_id.pop(id_, None)
                self._approved_versions.pop(id_, None)
            self._feed.publish("status")

    async def _replay(
        self, id_: str, workflow_id: str, snapshot_after: int | None = None
    ) -> Schedule | None:
        """Reads the events since the schedule's snapshot, and renews that if they are many."""
        projector = partial(_project, id_, workflow_id)
        return await self._store.project(id_, projector, Schedule, snapshot_after)


def _project(
    id_: str, workflow_id: str, state: Schedule | None, log: list[EventRecord]
) -> Schedule | None:
    if not state and log and isinstance(first := log[0].event, ScheduleSet):
        state = _new(id_, workflow_id, first)
    return state and reduce(Schedule.after, (each.event for each in log), state)


def _new(id_: str, workflow_id: str, first: ScheduleSet) -> Schedule:
    return Schedule(
        id=id_, workflow_id=workflow_id, terms=first.terms, since=first.at, reached=first.at
    )


def _work(options: ScheduleOptions) -> object:
    return options.timetable.lines, options.timetable.zone, options.values, options.ask
