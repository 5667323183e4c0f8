"""The alerts that a scheduled run's outputs raise, compared with those of the run before."""

from collections.abc import Iterator, Mapping
from datetime import date

from alloyd.domain.conditions.evaluate import UndecidedError, is_met
from alloyd.domain.flow import Condition
from alloyd.domain.scheduling.schedules import ScheduleOptions
from alloyd.domain.wording import quoted
from alloyd.parsing.meaning import plain

DatedOutputs = tuple[Mapping[str, str], date]
"""A run's outputs, and the day that it was due."""


def alerts(
    options: ScheduleOptions, now: DatedOutputs, before: DatedOutputs | None
) -> Iterator[str]:
    """Yields a message for each watched output that changed, and each limit that was crossed.

    A limit is told when it is crossed, not on every run that stays beyond it.
    """
    new, old = now[0], before[0] if before else {}
    for name in options.watched:
        if name in old and name in new and plain(old[name]) != plain(new[name]):
            yield f"{quoted(name)} changed from {quoted(old[name])} to {quoted(new[name])}."
    for limit in options.limits:
        name, verdict = limit.subject or "", _verdict(limit, now)
        if verdict is False or (before and verdict == _verdict(limit, before)):
            continue
        words = f"{quoted(name)} {limit.test} {limit.value}"
        if verdict:
            yield f"{words}: it is {quoted(new[name])}."
        else:
            yield f"It is not known whether {words}: the run read {quoted(new.get(name, ''))}."


def _verdict(limit: Condition, reading: DatedOutputs) -> bool | None:
    outputs, day = reading
    try:
        return is_met(limit, outputs[limit.subject or ""], day)
    except (UndecidedError, KeyError):
        return None
