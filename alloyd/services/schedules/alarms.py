"""APScheduler's timers, which wake a schedule's worker at its due times.

An alarm only wakes the worker. The worker decides what to run, from the schedule's events.
"""

import asyncio
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.base import BaseTrigger

from alloyd.domain.scheduling.timetable import Timetable

CLOCK_CHECK_SECONDS = 15
_MAX_DRIFT_SECONDS = 1


class _Trigger(BaseTrigger):  # type: ignore[misc]
    def __init__(self, table: Timetable) -> None:
        self._table = table

    def get_next_fire_time(self, previous: datetime | None, now: datetime) -> datetime | None:
        # Counted from now, so that APScheduler does not list every time of a long sleep.
        moment = self._table.next(now.timestamp())
        return None if moment is None else datetime.fromtimestamp(moment, UTC)


class Alarms:
    """Calls `wake` with a schedule's id when it is due, and with no id when the clock jumps."""

    def __init__(self, wake: Callable[..., None]) -> None:
        self._wake = wake
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._scheduler.start()
        self._watching = asyncio.create_task(self._watch_clock())

    def set(self, id_: str, table: Timetable | None) -> None:
        """Rings at each time of the timetable. None ends that."""
        if table:
            trigger = _Trigger(table)
            self._scheduler.add_job(self._ring, trigger, [id_], id=id_, replace_existing=True)
        elif self._scheduler.get_job(id_):
            self._scheduler.remove_job(id_)

    def once(self, id_: str, seconds: float) -> None:
        """Rings one extra time, that much later, unless an extra ring is to come sooner."""
        at, name = datetime.now(UTC) + timedelta(seconds=seconds), f"{id_} once"
        if not (job := self._scheduler.get_job(name)) or at < job.next_run_time:
            self._scheduler.add_job(
                self._ring, "date", [id_], id=name, replace_existing=True, run_date=at
            )

    def close(self) -> None:
        self._watching.cancel()
        self._scheduler.shutdown()

    async def _ring(self, id_: str) -> None:
        self._wake(id_)

    async def _watch_clock(self) -> None:
        """Sets the timers anew after a sleep or a change of the clock, which they do not notice."""
        offset = _clock_offset()
        while True:
            await asyncio.sleep(CLOCK_CHECK_SECONDS)
            if abs(_clock_offset() - offset) > _MAX_DRIFT_SECONDS:
                offset = _clock_offset()
                for job in self._scheduler.get_jobs():
                    job.reschedule(job.trigger)
                self._wake()


def _clock_offset() -> float:
    return time.time() - time.monotonic()
