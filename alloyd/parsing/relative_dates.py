"""Dates such as "yesterday" or "first day of last month", counted from a given day."""

import re
from datetime import date, timedelta
from typing import Literal, NamedTuple, cast

from dateutil.relativedelta import relativedelta

from alloyd.parsing.words import NUMBERS, WEEKDAYS

PeriodUnit = Literal["day", "week", "month", "quarter", "year"]
_SPAN = "(day|week|month|quarter|year)"
_WHICH = "(last|previous|this|current|next)"
_STEPS = {"last": -1, "previous": -1, "this": 0, "current": 0, "next": 1}
_DAYS = {
    "today": 0,
    "yesterday": -1,
    "tomorrow": 1,
    "day before yesterday": -2,
    "day after tomorrow": 2,
}
_COUNTS = {**NUMBERS, "a": 1}


class Period(NamedTuple):
    first: date
    span: PeriodUnit = "day"


def period_of(phrase: str, today: date) -> Period | None:
    """The period that a phrase names, or None if it is no relative date. Weeks begin on Monday."""
    text = " ".join(word for word in phrase.lower().split() if word != "the")
    if text in _DAYS:
        return Period(today + timedelta(_DAYS[text]))
    if found := re.fullmatch(
        rf"(in )?(\d{{1,3}}|[a-z]+) {_SPAN}s?( ago| from (?:now|today))?", text
    ):
        count = int(found[2]) if found[2].isdigit() else _COUNTS.get(found[2])
        if count is not None and bool(found[1]) != bool(found[4]):
            return Period(today + _length(found[3]) * (-count if found[4] == " ago" else count))
    if found := re.fullmatch(rf"{_WHICH} {_SPAN}", text):
        span = cast(PeriodUnit, found[2])
        return Period(_start(today, span) + _length(span) * _STEPS[found[1]], span)
    ends = "(?:(first day|start|beginning)|last day|end)"
    if found := re.fullmatch(rf"{ends} of (?:{_WHICH} )?{_SPAN}", text):
        steps = _STEPS[found[2] or "this"] + (not found[1])
        start = _start(today, found[3]) + _length(found[3]) * steps
        return Period(start if found[1] else start - timedelta(1))
    if found := re.fullmatch(
        rf"{_WHICH} ({'|'.join(WEEKDAYS)}|(?:week|working |business )day)", text
    ):
        return _weekday(today, found[2], _STEPS[found[1]])
    return None


def _length(span: str) -> relativedelta:
    months = {"month": 1, "quarter": 3, "year": 12}.get(span, 0)
    return relativedelta(months=months, days={"day": 1, "week": 7}.get(span, 0))


def _start(day: date, span: str) -> date:
    if months := {"month": 1, "quarter": 3, "year": 12}.get(span):
        return day.replace(month=day.month - (day.month - 1) % months, day=1)
    return day - timedelta(day.weekday() if span == "week" else 0)


def _weekday(today: date, name: str, step: int) -> Period | None:
    wanted = [(WEEKDAYS.index(name) - 1) % 7] if name in WEEKDAYS else [0, 1, 2, 3, 4]
    if not step:
        return Period(_start(today, "week") + timedelta(wanted[0])) if name in WEEKDAYS else None
    days = (today + timedelta(step * count) for count in range(1, 8))
    return Period(next(day for day in days if day.weekday() in wanted))
