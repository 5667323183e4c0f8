"""When a routine is usually done, and the schedule that would do it then."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from alloyd.parsing.words import WEEKDAYS

_ENDINGS = {1: "st", 2: "nd", 3: "rd"}
_FEWEST_DAYS = 3
_USUALLY = 0.7
_MONTH_DAYS = range(26, 36)
_LAST_DAY_OF_EVERY_MONTH = 28


class Habit(NamedTuple):
    usually: str
    schedule: str


def habit_of(times: Sequence[datetime]) -> Habit | None:
    """The rhythm in these local times, or None if they show none."""
    firsts = {each.date(): each for each in sorted(times, reverse=True)}
    days = sorted(firsts)
    if len(days) < _FEWEST_DAYS:
        return None
    minutes = median_low(each.hour * 60 + each.minute for each in firsts.values()) // 15 * 15
    hour, minute = divmod(minutes, 60)
    at = f"at {hour:02}:{minute:02}"
    gap = median_low((later - earlier).days for earlier, later in pairwise(days))
    [(weekday, on_it)] = Counter(day.weekday() for day in days).most_common(1)
    date = median_low(day.day for day in days)
    if gap in _MONTH_DAYS and sum(abs(day.day - date) <= 2 for day in days) >= _USUALLY * len(days):
        date = min(date, _LAST_DAY_OF_EVERY_MONTH)
        ending = "th" if 11 <= date <= 13 else _ENDINGS.get(date % 10, "th")
        return Habit("once a month", f"on the {date}{ending} of every month {at}")
    if gap <= 8 and on_it >= _USUALLY * len(days):
        name = WEEKDAYS[(weekday + 1) % 7].capitalize()
        return Habit(f"on {name}s", f"every {name} {at}")
    span = [days[0] + timedelta(n) for n in range((days[-1] - days[0]).days + 1)]
    if all(day.weekday() < 5 for day in days):
        is_daily = len(days) >= _USUALLY * sum(day.weekday() < 5 for day in span)
        return Habit("on weekdays", f"every weekday {at}") if is_daily else None
    return Habit("every day", f"every day {at}") if len(days) >= _USUALLY * len(span) else None


def summary(times: int, seconds: float, habit: Habit | None) -> str:
    minutes = round(seconds / 60)
    long = f"about {minutes} minutes" if minutes > 1 else "about a minute"
    each = f"Done {times} times, {long if minutes else 'under a minute'} each"
    return f"{each}, usually {habit.usually}" if habit else each
