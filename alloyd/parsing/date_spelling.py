"""Writes a new date or time in the format of a demonstrated one."""

import re
from datetime import date, time

from alloyd.parsing.date_formats import DateFormat, formats_of
from alloyd.parsing.dates import DateOrder, date_order, date_readings, resembles_date
from alloyd.parsing.errors import UnclearError, UnclearOrderError
from alloyd.parsing.hints import Hints
from alloyd.parsing.relative_dates import period_of
from alloyd.parsing.times import Clock, split_time

_ORDERS: dict[str, DateOrder] = {"dMy": "day-first", "Mdy": "month-first"}
_MAY_BE_A_CODE = re.compile(r"\d{8}|\d\d?([-.])\d\d?\1\d\d")
"""A customer's number, a version or a sort code can look like a date."""
_UTC_MIDNIGHT = re.compile(r"(?<=T00:00:00)(\.0+)?Z$")
_SURE_YEARS = range(1969, 2069)
"""Those that two digits commonly stand for."""
_LEAP_YEAR = date(2000, 1, 1)


def respell_date(text: str, shown: str, hints: Hints) -> str | None:
    """`text` in the format of `shown`, or None unless both are dates or times."""
    shown_day, shown_clock = split_time(shown)
    day, clock = split_time(_UTC_MIDNIGHT.sub("", text))
    if shown_clock and shown_clock.mark and not shown_day:
        return _time(text, clock, shown_clock) if clock and not day else None
    forms = _formats(shown_day, hints)
    if not forms:
        return None
    if len(forms[0].order()) == 2:
        return None if shown_clock else _part_of_date(day, forms, hints)
    may_be_code = _MAY_BE_A_CODE.fullmatch(shown)
    if may_be_code and (_shape(text) == _shape(shown) or not date_readings(day)):
        return None
    written = _whole_date(day, shown_day, forms, hints)
    if written is None and (hints.strict or resembles_date(text)):
        raise UnclearError(text, f"is not a date with a day, month and year; write it like {shown}")
    if written and shown_clock:
        if clock is None:
            raise UnclearError(text, f"has no time of day; write it like {shown}")
        return written + shown_clock.joint + _time(text, clock, shown_clock)
    if written and clock and clock.value != time():
        raise UnclearError(text, f"is not a date alone, and would lose its time; write {written}")
    return written


def _formats(shown: str, hints: Hints) -> list[DateFormat]:
    """The formats that the demonstrated date may have, narrowed by the hints."""
    if not re.search(r"\d", shown):
        return []
    forms = [form for form in formats_of(shown) if len(form.order()) > 1]
    order = hints.site_order or date_order(hints.language)
    forms = [form for form in forms if order and _ORDERS.get(form.order()) == order] or forms
    forms = [form for form in forms if form.language == hints.language[:2]] or forms
    # 10/11/12 may begin with its year, but hardly any site writes that.
    return [form for form in forms if form.order() != "yMd"] or forms


def _time(text: str, clock: Clock, shown: Clock) -> str:
    if shown.half and not clock.half and not clock.unit and re.fullmatch("[1-9]", clock.hour):
        raise UnclearError(text, "may be before or after noon; add am or pm")
    return shown.write(clock.value)


def _whole_date(text: str, shown: str, forms: list[DateFormat], hints: Hints) -> str | None:
    is_alike = _shape(text) == _shape(shown)
    has_short_year = any(piece.field == "yy" for piece in forms[0].pieces)
    # Where the site is given no century, none has to be known.
    stays_short = has_short_year and re.fullmatch(r"(?!.*\d{4})\D*\d+\W.+\W\d\d", text)
    found = date_readings(text, forms[0].language, _LEAP_YEAR if stays_short else None)
    if hints.today and (period := period_of(text, hints.today)):
        if period.span != "day":
            raise UnclearError(text, f"is longer than a day; write “first day of {text}”")
        found = {"day-first": period.first}
    if not found:
        return None
    site = {_ORDERS.get(form.order()): form for form in reversed(forms)}
    if is_alike and len(site) > 1:
        return next((site[each].write(found[each]) for each in found if each in site), None)
    order = hints.order or (next(iter(site)) if is_alike else None)
    days = {found[order]} if order and order in found else set(found.values())
    if len(days) > 1:
        raise UnclearOrderError(
            text, f"may have the day or the month first; write {min(days)} or {max(days)}"
        )
    day = days.pop()
    if has_short_year and not stays_short and day.year not in _SURE_YEARS:
        raise UnclearError(text, f"would lose its century; write it like {shown}")
    if len(ways := sorted({form.write(day) for form in site.values()})) > 1:
        raise UnclearOrderError(
            text,
            f"cannot be written for the site, since the demonstrated {shown} does not show "
            f"whether the day comes first; write it as the site does, {' or '.join(ways)}",
        )
    return text if any(form.write(day) == text for form in forms) else ways[0]


def _part_of_date(text: str, forms: list[DateFormat], hints: Hints) -> str | None:
    """For a month and its year, or a day and its month. Anything unclear may be other text."""
    language, has_name = forms[0].language, any(map(str.isalpha, text))
    if "y" not in forms[0].order():
        has_no_year = has_name and len(re.findall(r"\d+", text)) == 1
        has_weekday = any(piece.field.startswith("E") for piece in forms[0].pieces)
        found = date_readings(text, language, _LEAP_YEAR) if has_no_year and not has_weekday else {}
    elif month := re.fullmatch(r"(\d{4})[-/.](\d\d?)|(\d\d?)[-/.](\d{4})", text):
        found = date_readings(f"{month[1] or month[4]}-{month[2] or month[3]}-1")
    elif hints.today and (period := period_of(text, hints.today)) and period.span == "month":
        found = {"day-first": period.first}
    elif re.search(r"\d{4}", text):
        found = date_readings(f"1 {text}" if has_name else "", language) or date_readings(text)
        if any(each.day != 1 for each in found.values()):
            raise UnclearError(text, "would lose its day; write the month and the year alone")
    else:
        return None
    ways = [form.write(day) for day in found.values() for form in forms]
    if not ways or text in ways or len({form.order() for form in forms}) > 1:
        return None
    return ways[0]


def _shape(text: str) -> str:
    """The same for texts that differ only in their digits. A leading year is another shape."""
    return re.sub(r"\d+", "0", re.sub(r"^\d{4}(?=\D)", "y", text))
