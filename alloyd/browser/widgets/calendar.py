"""Turns a calendar to a day's month, and finds that day."""

from datetime import date

from alloyd.browser.errors import StopError
from alloyd.browser.widgets.widget import REACH_MS, SETTLE_SECONDS, Act, Widget
from alloyd.domain.steps import Gesture
from alloyd.domain.wording import quoted
from alloyd.parsing.dates import date_order, date_readings

MAX_TURNS = 600
FAR_MONTHS = 24
"""Further off than this, a date is typed if its field allows that."""


def day_meant(text: str, shown: Gesture, language: str) -> date:
    """Reads the text with day and month in the order that the demonstrated click proved."""
    assert shown.target
    clicked = date.fromisoformat(shown.target.day)
    orders = [o for o, day in date_readings(shown.text, today=clicked).items() if day == clicked]
    readings = date_readings(text, language, today=clicked)
    days = {day for order, day in readings.items() if order in orders} or set(readings.values())
    if len(days) > 1 and (order := date_order(language)):
        days = {readings[order]}
    if len(days) != 1:
        raise StopError(f"{quoted(text)} is no clear date; write it as {quoted(shown.text)}")
    return days.pop()


async def picking_day(widget: Widget, day: date, reopen: Act | None, *, may_type: bool) -> Act:
    """The act that clicks the day. Which control turns the month is learnt from what each does."""
    wrong = 0
    way = await _way(widget, day)
    if way is None and reopen:
        await reopen()
        way = await _way(widget, day)
    for _ in range(MAX_TURNS):
        if way is None or (may_type and abs(way["months"]) > FAR_MONTHS):
            break
        if not way["months"]:
            if not way["enabled"]:
                raise StopError("the calendar does not offer that day")
            cell = await widget.offered()
            return lambda: cell.click(timeout=REACH_MS, no_wait_after=True)
        if wrong >= way["controls"]:
            break
        await (await widget.offered(wrong)).click(timeout=REACH_MS)
        before, way = way["months"], await _way(widget, day, way["months"])
        wrong = wrong + 1 if way and abs(way["months"]) >= abs(before) else 0
    raise StopError("the calendar could not be turned to that month")


async def _way(widget: Widget, day: date, before: int | None = None) -> dict[str, int] | None:
    """Waits until a calendar shows, and has moved on if it was that many months away."""
    way = None
    async for moment in widget.tab.moments(SETTLE_SECONDS):
        way = await widget.ask("calendarWay", day.isoformat())
        has_moved = way and way["months"] != before and (way["months"] or moment.quiet)
        if has_moved or (moment.quiet and moment.waited > 1):
            break
    return way
