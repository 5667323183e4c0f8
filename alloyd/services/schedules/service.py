"""Adds, changes and removes schedules, and wakes their workers when they are due."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import TYPE_CHECKING

from alloyd.adapting import reader
from alloyd.adapting.edits import SentenceEdits
from alloyd.domain.base import Frozen
from alloyd.domain.scheduling.schedules import (
    Schedule,
    ScheduleOptions,
    SchedulePaused,
    ScheduleResumed,
    ScheduleSet,
)
from alloyd.domain.sentence_edits import SentenceEdit
from alloyd.domain.wording import quoted
from alloyd.errors import AlloyError, NeedsYouError, NotFoundError, UsageError
from alloyd.remedies import advise
from alloyd.runner.preflight import Preflight
from alloyd.services.notices.service import Notices
from alloyd.services.runs.plans import check_not_assumed
from alloyd.services.runs.service import Runs
from alloyd.services.schedules.options import ScheduleRequest, request_of, terms_at, terms_of
from alloyd.services.schedules.repository import SHORT_ID, ScheduleRepository
from alloyd.services.schedules.worker import RECHECK_SECONDS, ScheduleWorker
from alloyd.services.workflows.repository import SavedWorkflow, Workflows

if TYPE_CHECKING:
    from alloyd.services.schedules.alarms import Alarms

log = logging.getLogger(__name__)


class Schedules:
    def __init__(
        self,
        repository: ScheduleRepository,
        workflows: Workflows,
        runs: Runs,
        notices: Notices,
        mask: Callable[[str], str],
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.repository = repository
        self.clock = clock
        self._workflows = workflows
        self._runs = runs
        self._notices = notices
        self._mask = mask
        self._alarms: Alarms | None = None
        self._workers: dict[str, ScheduleWorker] = {}
        self._working: dict[str, asyncio.Task[object]] = {}
        self._asked: dict[str, int] = {}
        self._asked_about_browser: set[str] = set()
        self._closed = False

    async def start(self) -> None:
        await self.repository.load()
        for schedule in self.repository.by_id.values():
            self._set_alarm(schedule)
        self._wake()

    async def close(self) -> None:
        """Stops the workers. Call before closing the runs, so that a run cut short is retried."""
        self._closed = True
        if self._alarms:
            self._alarms.close()
            self._alarms = None
        await self._cancel(list(self._working))

    async def attend(self) -> None:
        """Wakes every worker, and returns once all that was due is done."""
        await asyncio.gather(*self._working.values())
        self._wake()
        await asyncio.gather(*self._working.values())

    async def plan(
        self, saved: SavedWorkflow, request: ScheduleRequest, old: Schedule | None = None
    ) -> tuple[ScheduleOptions, Preflight]:
        """The options that a request would store, and the preflight of its first run.

        `old` is the schedule that is being changed.
        """
        saved = saved.at(request.version)
        options = terms_of(request, saved, self._mask, await self._proposed(saved, request, old))
        options = options.but(my_browser=self._runs.my_browser.is_chosen(saved.id))
        first = options.timetable.next(self.clock()) or self.clock()
        planned = await self._runs.plan(request_of(options, saved, first))
        return options, await self._runs.preflight(planned)

    async def add(self, name: str, request: ScheduleRequest) -> Schedule:
        saved = self._workflows.find(name)
        first = ScheduleSet(terms=await self._approved(saved, request), at=self.clock())
        return self._set_alarm(await self.repository.create(saved.id, first))

    def is_approved(self, schedule: Schedule, options: ScheduleOptions) -> bool:
        """Whether the schedule's existing approval covers these options too."""
        old = terms_at(schedule.terms, self.repository.workflow_of(schedule))
        same = ("version", "values", "dates", "ask", "edits", "swaps", "my_browser")
        return old.approved and all(getattr(old, each) == getattr(options, each) for each in same)

    async def edit(self, schedule: Schedule, request: ScheduleRequest) -> Schedule:
        saved = self._workflows.get(schedule.workflow_id)
        if self.is_approved(schedule, (await self.plan(saved, request, schedule))[0]):
            request = request.but(approved=True)
        options = await self._approved(saved, request, schedule)

        def decide(old: Schedule) -> list[Frozen]:
            now, moved = self.clock(), old.terms.timetable != options.timetable
            missed = old.missed(now, "The schedule was changed first.") if moved else []
            return [*missed, ScheduleSet(terms=options, at=now)]

        schedule = await self.repository.record(schedule.id, decide)
        if not (self.unapproved(schedule) or schedule.paused):
            self._notices.withdraw_schedule(schedule.id)
        return self._set_alarm(schedule)

    async def pause(self, id_: str) -> Schedule:
        def decide(old: Schedule) -> list[Frozen]:
            missed = old.missed(self.clock(), "The schedule was paused first.")
            return [] if old.paused else [*missed, SchedulePaused()]

        return self._set_alarm(await self.repository.record(id_, decide))

    async def resume(self, id_: str) -> Schedule:
        """Ends a pause. The times that passed during it were not due."""
        resumed = ScheduleResumed(at=self.clock())
        schedule = await self.repository.record(id_, lambda old: [resumed] if old.paused else [])
        self._notices.withdraw_schedule(id_)
        return self._set_alarm(schedule)

    async def run_now(self, id_: str) -> str:
        """Starts an extra run, which replaces no due time, and returns its id."""
        while task := self._working.get(id_):
            if (begun := self.repository.get(id_).begun) and begun.run in self._runs.running:
                break
            await asyncio.wait([task], timeout=0.1)
        if self.repository.get(id_).begun:
            raise AlloyError("Its last run is not over, or will be tried again; wait for its end.")
        starting = asyncio.create_task(self._workers[id_].begin(int(self.clock()), by_hand=True))
        self._track(id_, starting)
        starting.add_done_callback(lambda _: self._wake(id_))
        return await asyncio.shield(starting)

    async def remove(self, ids: Collection[str]) -> None:
        """Removes the schedules. A run in progress goes on to its end."""
        for id_ in ids:
            self._workers.pop(id_, None)
            self._notices.withdraw_schedule(id_)
            if self._alarms:
                self._alarms.set(id_, None)
        await self._cancel(ids)
        await self.repository.forget(ids)

    def worker(self, schedule: Schedule) -> ScheduleWorker:
        new = ScheduleWorker(schedule.id, self.repository, self._runs, self._notices, self.clock)
        return self._workers.setdefault(schedule.id, new)

    def unapproved(self, schedule: Schedule) -> int | None:
        """The workflow's latest version, if the schedule may not run it."""
        latest = self._workflows.get(schedule.workflow_id).version
        return None if self.repository.workflow_of(schedule).version == latest else latest

    async def _proposed(
        self, saved: SavedWorkflow, request: ScheduleRequest, old: Schedule | None
    ) -> tuple[SentenceEdit, ...]:
        """A model's edits for the sentence. Those that the user approved stay while they apply."""
        if request.ask is None:
            return ()
        if old and old.terms.edits and old.terms.ask == request.ask:
            with suppress(UsageError):
                SentenceEdits(proposed=old.terms.edits).applied(saved.workflow)
                return old.terms.edits
        # With no day given, the reader leaves a date such as "yesterday" to each run.
        if isinstance(reader.read(saved.workflow, request.ask), reader.Settled):
            return ()
        reading = await self._runs.read(saved, request.ask)
        check_not_assumed(reading, reading.applied(saved.workflow))
        return reading.proposed

    async def _approved(
        self, saved: SavedWorkflow, request: ScheduleRequest, old: Schedule | None = None
    ) -> ScheduleOptions:
        options, preflight = await self.plan(saved, request, old)
        if any(each.secret == "code" for each in preflight.missing()):
            raise NeedsYouError(
                advise(
                    f"{quoted(saved.workflow.name)} needs a one-time code, which nobody is there "
                    "to give",
                    "share_login",
                )
            )
        if obstacle := preflight.obstacle(
            approved=options.approved, when=options.timetable.words()
        ):
            raise NeedsYouError(obstacle)
        return options

    def _set_alarm(self, schedule: Schedule) -> Schedule:
        if not self._closed:
            from alloyd.services.schedules.alarms import Alarms

            self._alarms = self._alarms or Alarms(self._wake)
            self._alarms.set(schedule.id, None if schedule.paused else schedule.terms.timetable)
            self.worker(schedule)
            self._wake_in(schedule.id, RECHECK_SECONDS)
        return schedule

    def _wake(self, *ids: str) -> None:
        """Sets those schedules' workers going, or all of them."""
        for id_ in ids or self._workers:
            if id_ in self._working:
                # It may already be past its last look at the clock.
                self._wake_in(id_, RECHECK_SECONDS)
            elif id_ in self._workers and not self._closed:
                self._track(id_, asyncio.create_task(self._work(id_, self._workers[id_])))

    def _wake_in(self, id_: str, seconds: float | None) -> None:
        if self._alarms and seconds:
            self._alarms.once(id_, seconds)

    def _track(self, id_: str, task: asyncio.Task[object]) -> None:
        self._working[id_] = task
        task.add_done_callback(lambda _: self._working.pop(id_))

    async def _work(self, id_: str, worker: ScheduleWorker) -> None:
        wait: float | None = RECHECK_SECONDS
        try:
            with suppress(NotFoundError):  # its workflow is being forgotten
                left = await worker.catch_up()
                await self._ask_for_approval(self.repository.get(id_), worker)
                wait = left
        except AlloyError as error:
            log.warning("A schedule has to wait: %s", error)
        finally:
            self._wake_in(id_, wait)

    async def _ask_for_approval(self, schedule: Schedule, worker: ScheduleWorker) -> None:
        saved = self.repository.workflow_of(schedule)
        if worker.is_browser_approved:
            self._asked_about_browser.discard(schedule.id)
        elif not (schedule.paused or schedule.id in self._asked_about_browser):
            self._asked_about_browser.add(schedule.id)
            await worker.tell("needs_you", worker.browser_request())
        is_asked = self._asked.get(schedule.id) == saved.version
        if self.unapproved(schedule) and not (schedule.paused or is_asked):
            self._asked[schedule.id] = saved.version
            await worker.tell(
                "needs_you",
                advise(
                    f"The schedule of {quoted(saved.workflow.name)} keeps to version "
                    f"{saved.version} until you approve the latest edit",
                    "approve_schedule",
                    schedule=schedule.id[:SHORT_ID],
                ),
            )

    async def _cancel(self, ids: Collection[str]) -> None:
        tasks = [self._working[id_] for id_ in ids if id_ in self._working]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def on_workflow_changed(self, workflow_id: str) -> None:
        """The new version may need approval, which its schedules then ask for."""
        for id_, each in self.repository.by_id.items():
            if each.workflow_id == workflow_id:
                self._wake_in(id_, RECHECK_SECONDS)

    async def on_forgotten(self, workflows: list[str]) -> None:
        if ids := [
            id_ for id_, each in self.repository.by_id.items() if each.workflow_id in workflows
        ]:
            await self.remove(ids)
