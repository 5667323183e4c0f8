"""Adds, changes and removes schedules, and keeps each at its duty while the store is open."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import TYPE_CHECKING

from alloyd.domain.base import Frozen
from alloyd.domain.schedules import (
    Schedule,
    ScheduleOptions,
    SchedulePaused,
    ScheduleResumed,
    ScheduleSet,
)
from alloyd.domain.wording import quoted
from alloyd.errors import AlloyError, NeedsYouError, NotFoundError
from alloyd.remedies import advise
from alloyd.runner.preflight import Preflight
from alloyd.services.notices.service import Notices
from alloyd.services.runs.service import Runs
from alloyd.services.schedules.options import ScheduleRequest, request_of, terms_at, terms_of
from alloyd.services.schedules.repository import SHORT_ID, ScheduleRepository
from alloyd.services.schedules.worker import ScheduleWorker
from alloyd.services.workflows.repository import SavedWorkflow, Workflows

if TYPE_CHECKING:
    from alloyd.services.schedules.alarms import Alarms

log = logging.getLogger(__name__)


class Schedules:
    def __init__(
        self,
        book: ScheduleRepository,
        workflows: Workflows,
        runs: Runs,
        notices: Notices,
        mask: Callable[[str], str],
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.book = book
        self.clock = clock
        self._workflows = workflows
        self._runs = runs
        self._notices = notices
        self._mask = mask
        self._alarms: Alarms | None = None
        self._duties: dict[str, ScheduleWorker] = {}
        self._working: dict[str, asyncio.Task[object]] = {}
        self._asked: dict[str, int] = {}
        self._closed = False

    async def start(self) -> None:
        await self.book.load()
        for schedule in self.book.by_id.values():
            self._arm(schedule)
        self._ring()

    async def close(self) -> None:
        """Call before the runs are closed, so that one cut by the stop is taken up again."""
        self._closed = True
        if self._alarms:
            self._alarms.close()
            self._alarms = None
        await self._halt(list(self._working))

    async def attend(self) -> None:
        """Looks at the clock, and returns once all that it found to do is done."""
        await asyncio.gather(*self._working.values())
        self._ring()
        await asyncio.gather(*self._working.values())

    async def plan(
        self, saved: SavedWorkflow, wish: ScheduleRequest
    ) -> tuple[ScheduleOptions, Preflight]:
        """With the preflight of its first run."""
        saved = saved.at(wish.version)
        terms = terms_of(wish, saved, self._mask)
        first = terms.timetable.next(self.clock()) or self.clock()
        planned = await self._runs.plan(request_of(terms, saved, first))
        return terms, await self._runs.preflight(planned)

    async def add(self, name: str, wish: ScheduleRequest) -> Schedule:
        saved = self._workflows.find(name)
        first = ScheduleSet(terms=await self._approved(saved, wish), at=self.clock())
        return self._arm(await self.book.create(saved.id, first))

    def stands_approved(self, schedule: Schedule, terms: ScheduleOptions) -> bool:
        """Whether the approval that it has covers those terms as well."""
        old = terms_at(schedule.terms, self.book.runs(schedule))
        same = ("version", "values", "dates", "ask", "swaps")
        return old.approved and all(getattr(old, each) == getattr(terms, each) for each in same)

    async def edit(self, schedule: Schedule, wish: ScheduleRequest) -> Schedule:
        saved = self._workflows.get(schedule.workflow_id)
        if self.stands_approved(schedule, (await self.plan(saved, wish))[0]):
            wish = wish.but(approved=True)
        terms = await self._approved(saved, wish)

        def decide(old: Schedule) -> list[Frozen]:
            now, moved = self.clock(), old.terms.timetable != terms.timetable
            missed = old.missed(now, "The schedule was changed first.") if moved else []
            return [*missed, ScheduleSet(terms=terms, at=now)]

        schedule = await self.book.record(schedule.id, decide)
        if not (self.unapproved(schedule) or schedule.paused):
            self._notices.withdraw_schedule(schedule.id)
        return self._arm(schedule)

    async def pause(self, id_: str) -> Schedule:
        def decide(old: Schedule) -> list[Frozen]:
            missed = old.missed(self.clock(), "The schedule was paused first.")
            return [] if old.paused else [*missed, SchedulePaused()]

        return self._arm(await self.book.record(id_, decide))

    async def resume(self, id_: str) -> Schedule:
        """The times that passed during the pause were not due."""
        resumed = ScheduleResumed(at=self.clock())
        schedule = await self.book.record(id_, lambda old: [resumed] if old.paused else [])
        self._notices.withdraw_schedule(id_)
        return self._arm(schedule)

    async def run_now(self, id_: str) -> str:
        """Gives the run's id. It takes the place of no due time."""
        while task := self._working.get(id_):
            if (begun := self.book.get(id_).begun) and begun.run in self._runs.running:
                break
            await asyncio.wait([task], timeout=0.1)
        if self.book.get(id_).begun:
            raise AlloyError("Its last run is not over, or will be tried again; wait for its end.")
        starting = asyncio.create_task(self._duties[id_].begin(int(self.clock()), by_hand=True))
        self._hold(id_, starting)
        starting.add_done_callback(lambda _: self._ring())
        return await asyncio.shield(starting)

    async def remove(self, ids: Collection[str]) -> None:
        """A run that is going goes on to its end."""
        for id_ in ids:
            self._duties.pop(id_, None)
            self._notices.withdraw_schedule(id_)
            if self._alarms:
                self._alarms.set(id_, None)
        await self._halt(ids)
        await self.book.forget(ids)

    def unapproved(self, schedule: Schedule) -> int | None:
        """The workflow's latest version, if the schedule may not run it."""
        latest = self._workflows.get(schedule.workflow_id).version
        return None if self.book.runs(schedule).version == latest else latest

    async def _approved(self, saved: SavedWorkflow, wish: ScheduleRequest) -> ScheduleOptions:
        terms, preflight = await self.plan(saved, wish)
        if any(each.secret == "code" for each in preflight.missing()):
            raise NeedsYouError(
                advise(
                    f"{quoted(saved.workflow.name)} needs a one-time code, which nobody is there "
                    "to give",
                    "share_login",
                )
            )
        if obstacle := preflight.obstacle(approved=terms.approved, when=terms.timetable.words()):
            raise NeedsYouError(obstacle)
        return terms

    def _arm(self, schedule: Schedule) -> Schedule:
        if not self._closed:
            from alloyd.services.schedules.alarms import Alarms

            self._alarms = self._alarms or Alarms(self._ring)
            self._alarms.set(schedule.id, None if schedule.paused else schedule.terms.timetable)
            duty = ScheduleWorker(schedule.id, self.book, self._runs, self._notices, self.clock)
            self._duties.setdefault(schedule.id, duty)
        return schedule

    def _ring(self) -> None:
        for id_, duty in self._duties.items():
            if id_ not in self._working and not self._closed:
                self._hold(id_, asyncio.create_task(self._work(id_, duty)))

    def _hold(self, id_: str, task: asyncio.Task[object]) -> None:
        self._working[id_] = task
        task.add_done_callback(lambda _: self._working.pop(id_))

    async def _work(self, id_: str, duty: ScheduleWorker) -> None:
        try:
            with suppress(NotFoundError):  # its workflow is being forgotten
                await duty.catch_up()
                await self._ask_again(self.book.get(id_), duty)
        except AlloyError as error:
            log.warning("A schedule has to wait: %s", error)

    async def _ask_again(self, schedule: Schedule, duty: ScheduleWorker) -> None:
        saved = self.book.runs(schedule)
        is_asked = self._asked.get(schedule.id) == saved.version
        if self.unapproved(schedule) and not (schedule.paused or is_asked):
            self._asked[schedule.id] = saved.version
            await duty.tell(
                "needs_you",
                f"The schedule of {quoted(saved.workflow.name)} keeps to version {saved.version} "
                "until you approve the latest edit, on its page or with "
                f"`alloyd schedule approve {schedule.id[:SHORT_ID]}`.",
            )

    async def _halt(self, ids: Collection[str]) -> None:
        tasks = [self._working[id_] for id_ in ids if id_ in self._working]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def on_forgotten(self, workflows: list[str]) -> None:
        if ids := [id_ for id_, each in self.book.by_id.items() if each.workflow_id in workflows]:
            await self.remove(ids)
