"""The moments that cron lines name in a time zone. Moments are whole seconds since 1970.

cronsim walks the wall clock, and this module turns its readings into moments: a time that the
clocks skip comes as the gap ends, and one that they repeat comes once. Only a line whose rhythm
the change does not disturb, such as "every 15 minutes", goes by elapsed time instead.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from alloyd.domain.base import Frozen
from alloyd.domain.scheduling.phrases import cron_lines
from alloyd.domain.wording import quoted
from alloyd.errors import UsageError

MAX_WHEN_LENGTH = 200
_DAY = 24 * 3600
_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


class Timetable(Frozen):
    when: str
    """As the user wrote it."""
    lines: tuple[str, ...]
    """As it was understood, so that no later change to the grammar moves a schedule."""
    zone: str

    def words(self) -> str:
        """How often and in which zone, with a cron line put into English."""
        when = self.when
        if self.lines == (_NICKNAMES.get(when.lower(), when),):
            when = CronSim(self.lines[0], datetime(2000, 1, 1, tzinfo=UTC)).explain()
        return f"{when[:1].lower()}{when[1:]}, in the time zone {self.zone}"

    def local(self, moment: float) -> datetime:
        return datetime.fromtimestamp(moment, ZoneInfo(self.zone))

    def next(self, after: float) -> int | None:
        zone = ZoneInfo(self.zone)
        found = (_next(line, zone, math.floor(after)) for line in self.lines)
        return min((each for each in found if each is not None), default=None)

    def since(self, after: float) -> Iterator[int]:
        while (moment := self.next(after)) is not None:
            yield moment
            after = moment

    def latest(self, after: float, until: float) -> int | None:
        """The last due time in the period. Found by bisection, so a long period is as quick."""

        def is_past(moment: int) -> bool:
            return (found := self.next(moment)) is None or found > until

        seconds = range(math.floor(after), math.floor(until) + 1)
        place = bisect_left(seconds, True, key=is_past)
        return seconds[place] if place else None


def timetable(when: str, zone: str) -> Timetable:
    """The timetable for a phrase or a cron line, in the named time zone."""
    when = " ".join(when.split())
    if len(when) > MAX_WHEN_LENGTH:
        raise UsageError(f"A schedule's time is at most {MAX_WHEN_LENGTH} characters; shorten it.")
    line = _NICKNAMES.get(when.lower(), when)
    fields = line.split()
    is_cron = len(fields) > 1 and not "".join(fields[:2]).strip("0123456789*/,-")
    lines = (line,) if is_cron else cron_lines(when)
    for each in lines:
        _check(each, when)
    return Timetable(when=when, lines=lines, zone=zone_named(zone))


@cache
def _zones() -> dict[str, str]:
    return {each.lower(): each for each in available_timezones()}


def zone_named(name: str) -> str:
    known = _zones()
    if found := known.get(name.strip().replace(" ", "_").lower()):
        return found
    city = "/" + name.strip().replace(" ", "_").lower().rpartition("/")[2]
    like = min((each for key, each in known.items() if key.endswith(city)), default="Europe/Paris")
    raise UsageError(f"{quoted(name)} is not a time zone; give a name such as {like}.")


def _check(line: str, when: str) -> None:
    how = "cron takes minute, hour, day of the month, month and weekday"
    if len(line.split()) != 5:
        raise UsageError(f"{quoted(when)} does not have five fields; {how}.")
    try:
        next(CronSim(line, datetime(2000, 1, 1, tzinfo=UTC)))
    except CronSimError as error:
        field = str(error).removeprefix("Bad ").replace("-", " ")
        raise UsageError(f"{quoted(when)} has an impossible {field}; correct it.") from None
    except StopIteration:
        raise UsageError(f"{quoted(when)} never comes; choose a day that exists.") from None


def _next(line: str, zone: ZoneInfo, after: int) -> int | None:
    # Near a change of the clocks, an earlier reading can be a later moment.
    offset = min(_offset(zone, after + shift) for shift in (-_DAY, 0, _DAY))
    walls = CronSim(line, datetime.fromtimestamp(after + offset, UTC))
    coming: list[int] = []
    for wall in walls:
        moments = _moments(wall, zone, walls)
        coming += [each for each in moments if each > after]
        if moments and moments[0] > after:
            break
    return min(coming, default=None)


def _offset(zone: ZoneInfo, moment: int) -> int:
    return int((datetime.fromtimestamp(moment, zone).utcoffset() or timedelta()).total_seconds())


def _moments(wall: datetime, zone: ZoneInfo, cron: CronSim) -> list[int]:
    one, other = (int(wall.replace(tzinfo=zone, fold=fold).timestamp()) for fold in (0, 1))
    if one == other:
        return [one]
    shifted = {(minute + (other - one) // 60) % 60 for minute in cron.minutes}
    keeps_rhythm = len(cron.hours) == 24 and shifted == cron.minutes
    if one < other:
        return [one, other] if keeps_rhythm else [one]
    gap = range(other, one + 1)
    end = gap[bisect_left(gap, _offset(zone, one), key=lambda each: _offset(zone, each))]
    return [] if keeps_rhythm else [end]
