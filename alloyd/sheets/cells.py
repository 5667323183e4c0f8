"""Converts a column's cells to text in the format of the demonstrated value."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from alloyd.parsing.date_formats import formats_of
from alloyd.parsing.dates import DateOrder, date_readings
from alloyd.parsing.errors import UnclearError, UnclearOrderError
from alloyd.parsing.hints import Hints
from alloyd.parsing.numbers import is_number, number_readings
from alloyd.parsing.spelling import respell
from alloyd.parsing.times import split_time
from alloyd.sheets.grid import Cell

_ACCOUNTING = re.compile(r"\([\d.,]+\)|[\d.,]+-")
_EXPONENT = re.compile(r"-?\d([.,]\d+)?[Ee][+-]\d\d?")
_NO_NUMBER = re.compile(r"n/?a|nan|-?inf(inity)?|null|none", re.IGNORECASE)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f]")
_ERROR = re.compile(r"#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|##+)")
_MAX_QUOTED = 40


def as_text(cell: Cell) -> str:
    if isinstance(cell, str):
        text = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", cell))
        text = text.replace("\xa0", " ").strip()
        # How exporters keep a spreadsheet from dropping zeros.
        kept = re.fullmatch(r'="([^"]*)"', text)
        return kept[1] if kept else text
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return f"{cell:f}" if isinstance(cell, Decimal) else str(cell)


def speller(shown: str, column: Sequence[Cell], order: DateOrder | None) -> Callable[[Cell], str]:
    """A function that gives a cell's value for the site, or raises UnclearError.

    The whole column is the evidence: one 25/03/2026 tells what 04/03/2026 means.
    """
    texts = {_digits(cell) for cell in column if isinstance(cell, str)}
    shown_day = split_time(shown)[0]
    orders = {order} if order else _proven_orders(texts) if formats_of(shown_day) else set()
    hints = Hints(
        site_order=order,
        order=min(orders) if len(orders) == 1 else None,
        decimal_mark=_proven_mark(texts),
        strict=True,
    )
    # A house number may be 12a, and a version 1.2.3, but a word among amounts is a slip.
    numbers = sum(is_number(_digits(cell)) for cell in column)
    is_amount = is_number(shown) and not shown.isdigit() and 2 * numbers > len(column)

    def spell(cell: Cell) -> str:
        text = as_text(cell)
        _check(text, shown, is_amount)
        if isinstance(cell, Decimal):
            return respell(text, shown, replace(hints, decimal_mark="."))
        if not isinstance(cell, str):
            return _moment(cell, shown, hints)
        if len(orders) > 1 and (days := set(date_readings(text).values())):
            if len(days) > 1:
                raise UnclearOrderError(
                    text, f"may have the day or the month first; write {min(days)} or {max(days)}"
                )
            text = days.pop().isoformat()
        return respell(text, shown, hints)

    return spell


def _digits(cell: Cell) -> str:
    return unicodedata.normalize("NFKC", as_text(cell)).replace("\u2212", "-")


def _proven_orders(texts: set[str]) -> set[DateOrder]:
    orders: set[DateOrder] = set()
    for text in texts:
        with suppress(UnclearError):
            day = split_time(text[:_MAX_QUOTED])[0]
            if "." not in day and len(found := date_readings(day)) == 1:
                orders.update(found)
    return orders


def _proven_mark(texts: set[str]) -> str:
    readings = (number_readings(text) for text in texts if is_number(text))
    marks = {mark for each in readings if len(each) == 1 for mark in each if mark}
    return marks.pop() if len(marks) == 1 else ""


def _check(text: str, shown: str, is_amount: bool) -> None:
    cause = None
    if _ERROR.fullmatch(text):
        cause = "is a spreadsheet's error; correct it"
    elif _CONTROL.search(text):
        cause = "holds a control character, which cannot be typed; remove it"
    elif (is_number(shown) or shown.lstrip("+").isdigit()) and _EXPONENT.fullmatch(text):
        cause = "may have lost digits; write it out in full"
    elif is_number(shown) and not is_number(_digits(text)):
        is_slip = is_amount or _ACCOUNTING.fullmatch(text) or _NO_NUMBER.fullmatch(text)
        cause = "is not a plain number; write digits alone" if is_slip else None
    if cause:
        raise UnclearError(" ".join(_CONTROL.sub("\ufffd", text[:_MAX_QUOTED]).split()), cause)


def _moment(cell: date | time | timedelta, shown: str, hints: Hints) -> str:
    """A workbook's date or time has no spelling of its own, so it needs a demonstrated one."""
    day, clock = split_time(shown)
    forms = [form for form in formats_of(day) if len(form.order()) > 1]
    if isinstance(cell, time) and clock and not day:
        return clock.write(cell)
    if isinstance(cell, date) and forms:
        if len(forms[0].order()) == 3:
            return respell(str(cell) if clock else as_text(cell), shown, hints)
        if len(ways := {form.write(cell) for form in forms}) == 1 and not clock:
            return ways.pop()
    raise UnclearError(
        as_text(cell),
        f"is a date or time, and “{shown[:_MAX_QUOTED]}” does not tell how to write it; "
        "format the column as text",
    )
