"""Starts one schedule's runs, one at a time, retries them, and stores each due time's outcome."""

from collections.abc import Callable
from typing import Literal

from alloyd.browser.my_browser.pool import UnavailableError
from alloyd.domain.base import Frozen
from alloyd.domain.commitments import commitment
from alloyd.domain.scheduling.alerts import DatedOutputs, alerts
from alloyd.domain.scheduling.schedules import (
    DueBegan,
    DueSettled,
    Schedule,
    ScheduleOptions,
    SchedulePaused,
)
from alloyd.domain.wording import quoted
from alloyd.errors import AlloyError, NeedsYouError, NotFoundError, UsageError
from alloyd.remedies import Message, advise
from alloyd.services.notices.new_rows import new_rows
from alloyd.services.notices.notice import Notice
from alloyd.services.notices.service import Notices
from alloyd.services.runs.log import Run
from alloyd.services.runs.options import RunOptions
from alloyd.services.runs.service import Runs
from alloyd.services.schedules.options import request_of
from alloyd.services.schedules.repository import SHORT_ID, ScheduleRepository
from alloyd.store.store import DiskFullError

RETRY_SECONDS = (60, 300)
RECHECK_SECONDS = 15
"""How soon a schedule is looked at again after an edit, or after an obstacle."""
MAX_FAILURES = 3
CONNECT_SECONDS = 3
ON_TIME_SECONDS = 300
"""A schedule that does not catch up still runs this late."""
_AWAY = "Alloy was asleep, stopped or locked."
_DISK_FULL = "The disk was full."
_NO_BROWSER = "Your browser was not available."
_BUSY = "The run before was still going."
_FORGOTTEN = "Its run was forgotten before its end was noted; look at the site."


class _ScheduleChangedError(AlloyError):
    """The schedule was changed while its run waited for room."""


class ScheduleWorker:
    def __init__(
        self,
        id_: str,
        repository: ScheduleRepository,
        runs: Runs,
        notices: Notices,
        clock: Callable[[], float],
    ) -> None:
        self._id = id_
        self._repository = repository
        self._runs = runs
        self._notices = notices
        self._clock = clock
        self._started: str | None = None
        """The last run that this daemon started for it."""
        self._failed_at: float | None = None
        self._hold: tuple[str, Notice] | None = None
        """What holds the schedule up, and what the user was told of it."""

    @property
    def browser_wait(self) -> str | None:
        """Why a due run waits for the user's browser, if one does."""
        return self._hold[1].text if self._hold and self._hold[0] == _NO_BROWSER else None

    @property
    def is_browser_approved(self) -> bool:
        """Whether it may follow its workflow's choice of browser. One that only reads may."""
        schedule = self._schedule
        is_same = schedule.terms.my_browser == self._runs.my_browser.is_chosen(schedule.workflow_id)
        return is_same or not commitment(self._repository.workflow_of(schedule).workflow, {})

    @property
    def uses_my_browser(self) -> bool:
        is_chosen = self._runs.my_browser.is_chosen(self._schedule.workflow_id)
        return is_chosen and self.is_browser_approved

    def browser_request(self) -> str:
        """Asks the user to approve the workflow's new choice of browser."""
        meanwhile = "keeps to Alloy's browser"
        if self._schedule.terms.my_browser:
            meanwhile = "does not run"
        return advise(
            f"The schedule of {self._name} {meanwhile} until you approve the change of browser",
            "approve_schedule",
            schedule=self._id[:SHORT_ID],
        )

    @property
    def _schedule(self) -> Schedule:
        return self._repository.get(self._id)

    @property
    def _name(self) -> str:
        return quoted(self._repository.workflow_of(self._schedule).workflow.name)

    async def catch_up(self) -> float | None:
        """Does all that is due. If it must wait, returns the seconds until the next call."""
        try:
            wait = await self._catch_up()
        except DiskFullError:
            return await self._held_up(
                _DISK_FULL,
                f"The schedule of {self._name} is held "
                "up because the disk is full; free some space, and it goes on by itself.",
            )
        except UnavailableError as error:
            text = f"The scheduled run of {self._name} waits for your browser. {error}"
            return await self._held_up(_NO_BROWSER, Message(text, error))
        self._end_hold()
        return wait

    async def _held_up(self, why: str, text: str) -> float:
        if not self._hold or self._hold[0] != why:
            self._end_hold()
            self._hold = why, await self.tell("needs_you", text)
        return RECHECK_SECONDS

    def _end_hold(self) -> None:
        if self._hold:
            self._notices.withdraw(self._hold[1])
        self._hold = None

    async def _catch_up(self) -> float | None:
        await self._repository.record(self._id, lambda each: each.correction(self._clock()))
        why = self._hold[0] if self._hold else _AWAY
        while True:
            if begun := self._schedule.begun:
                why = _BUSY if begun.run in self._runs.running else why
                if wait := await self._finish(begun):
                    return wait
            elif not await self._begin_latest(why):
                return None

    async def begin(self, due: int, by_hand: bool = False) -> str:
        schedule = self._schedule

        def claim(now: Schedule, run: str) -> list[Frozen]:
            is_owed = by_hand or (not now.paused and (now.begun or now.owes(due)))
            if not is_owed or now.terms != schedule.terms or now.begun != schedule.begun:
                raise _ScheduleChangedError("The schedule has changed meanwhile; try again.")
            return [DueBegan(due=due, run=run, by_hand=by_hand)]

        async def on_started(run: str) -> None:
            await self._repository.record(self._id, lambda now: claim(now, run))
            self._started, self._failed_at = run, None
            self._end_hold()

        if schedule.terms.my_browser and not self.is_browser_approved:
            raise NeedsYouError(self.browser_request())
        request = request_of(schedule.terms, self._repository.workflow_of(schedule), due)
        request = request.but(my_browser=self.uses_my_browser)
        run_options = RunOptions(
            schedule=self._id,
            tells=False,
            on_started=on_started,
            save_to=schedule.terms.save_to,
            due=schedule.terms.timetable.local(due),
        )
        return (await self._runs.start(request, run_options)).id

    async def tell(
        self,
        kind: Literal["failed", "needs_you", "paused", "output"],
        text: str,
        run: str | None = None,
    ) -> Notice:
        saved = self._repository.workflow_of(self._schedule)
        notice = Notice(kind=kind, text=text, run=run).but(
            workflow=saved.workflow.name, workflow_id=saved.id, schedule=self._id
        )
        await self._notices.tell(notice)
        return notice

    async def _begin_latest(self, why: str) -> bool:
        now = self._clock()
        if (due := self._schedule.owed(now)) is None:
            return False

        def pass_over(schedule: Schedule) -> list[DueSettled]:
            may_run = schedule.terms.catch_up or now - due <= ON_TIME_SECONDS
            return schedule.missed(due - 1 if may_run else due, why)

        if (await self._repository.record(self._id, pass_over)).owes(due):
            await self._try(due)
        return True

    async def _try(self, due: int) -> None:
        if self.uses_my_browser:
            await self._runs.my_browser.pool().connect(CONNECT_SECONDS, by_hand=False)
        try:
            await self.begin(due)
        except _ScheduleChangedError:
            return
        except (UsageError, NeedsYouError) as error:
            # Its values no longer fit, as when a file is gone, so there is no run to ask.
            outcome = DueSettled(due=due, status="failed", reason=str(error))
            await self._settle(outcome.but(tries=self._schedule.tries), None)

    async def _finish(self, begun: DueBegan) -> float:
        """Awaits the run, then stores its outcome or retries. Returns the seconds left to wait."""
        outcome = DueSettled(**dict(begun), status="unknown", tries=self._schedule.tries)
        try:
            run = await self._runs.ended(begun.run)
        except NotFoundError:
            await self._settle(outcome.but(run=None, reason=_FORGOTTEN), None)
            return 0
        assert run.status != "running"
        if not self._may_retry(begun, run):
            await self._settle(outcome.but(status=run.status), run)
            return 0
        now = self._clock()
        self._failed_at = self._failed_at or now
        wait = RETRY_SECONDS[self._schedule.tries - 1] if run.id == self._started else 0
        if 0 <= now - self._failed_at < wait:
            return self._failed_at + wait - now
        await self._try(begun.due)
        return 0

    def _may_retry(self, begun: DueBegan, run: Run) -> bool:
        schedule, now = self._schedule, self._clock()
        # A run that was still open when this daemon started was cancelled by the last one's stop.
        was_cut = run.status == "cancelled" and run.id != self._started
        in_time = schedule.terms.catch_up or now - begun.due <= ON_TIME_SECONDS + sum(RETRY_SECONDS)
        return (
            (run.status == "failed" or was_cut)
            and run.committed == "none"
            and not (run.resumed_by or begun.by_hand or schedule.paused)
            and schedule.tries <= len(RETRY_SECONDS)
            and schedule.owed(now) is None
            and in_time
        )

    async def _settle(self, outcome: DueSettled, run: Run | None) -> None:
        before = self._schedule
        pause = SchedulePaused(
            reason=f"The schedule of {self._name} was paused "
            f"after {MAX_FAILURES} times in a row without success; mend the cause, then resume it."
        )

        def decide(schedule: Schedule) -> list[Frozen]:
            if not schedule.begun and not schedule.owes(outcome.due):
                return []
            after = schedule.after(outcome)
            if after.paused or after.failures < MAX_FAILURES:
                return [outcome]
            return [outcome, *after.missed(self._clock(), _BUSY), pause]

        after = await self._repository.record(self._id, decide)
        if run and run.status == "succeeded":
            now = _outputs(before.terms, run, outcome.due)
            raised = alerts(before.terms, now, await self._last_outputs(before))
            found = new_rows(self._repository.workflow_of(before).workflow, run.outputs)
            for text in (*found, *raised):
                await self.tell("output", text, run.id)
        elif outcome.status != "cancelled":
            reason = (run.reason if run else outcome.reason) or "The scheduled run did not succeed."
            is_failure = outcome.status == "failed"
            await self.tell("failed" if is_failure else "needs_you", reason, outcome.run)
        if after.paused is pause:
            await self.tell("paused", pause.reason or "")

    async def _last_outputs(self, schedule: Schedule) -> DatedOutputs | None:
        last = next((each for each in schedule.outcomes[::-1] if each.status == "succeeded"), None)
        if not (last and last.run):
            return None
        try:
            return _outputs(schedule.terms, await self._runs.ended(last.run), last.due)
        except NotFoundError:
            return None


def _outputs(options: ScheduleOptions, run: Run, due: int) -> DatedOutputs:
    return run.outputs, options.timetable.local(due).date()
