"""Rings when a schedule is due. What is owed is decided from events, never by the ring itself."""

import asyncio
import time
from collections.abc import Callable
from datetime import UTC, datetime

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.base import BaseTrigger

from alloyd.domain.timetable import Timetable

BEAT_SECONDS = 15


class _Trigger(BaseTrigger):  # type: ignore[misc]
    def __init__(self, table: Timetable) -> None:
        self._table = table

    def get_next_fire_time(self, previous: datetime | None, now: datetime) -> datetime | None:
        # Counted from now, so that APScheduler does not list every time of a long sleep.
        moment = self._table.next(now.timestamp())
        return None if moment is None else datetime.fromtimestamp(moment, UTC)


class Alarms:
    def __init__(self, ring: Callable[[], None]) -> None:
        self._ring = ring
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._scheduler.start()
        self._beating = asyncio.create_task(self._beat())

    def set(self, id_: str, table: Timetable | None) -> None:
        if table:
            self._scheduler.add_job(self._rung, _Trigger(table), id=id_, replace_existing=True)
        elif self._scheduler.get_job(id_):
            self._scheduler.remove_job(id_)

    def close(self) -> None:
        self._beating.cancel()
        self._scheduler.shutdown()

    async def _rung(self) -> None:
        self._ring()

    async def _beat(self) -> None:
        """Timers stand still in sleep and know nothing of a clock that is set."""
        while True:
            before = time.time()
            await asyncio.sleep(BEAT_SECONDS)
            if time.time() < before:
                for job in self._scheduler.get_jobs():
                    job.reschedule(job.trigger)
            self._scheduler.wakeup()
            self._ring()
