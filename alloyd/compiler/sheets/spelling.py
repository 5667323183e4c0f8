"""Writes a column's cells as the demonstration wrote its value. It never guesses."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache, partial
from typing import Literal

from alloyd.compiler.sheets.grid import Cell
from alloyd.domain.date_formats import DateFormat, formats_of
from alloyd.domain.quantities import dates_in, numbers_in
from alloyd.domain.wording import quoted

DateOrder = Literal["day-first", "month-first"]
Speller = Callable[[Cell], str]

_ORDER_OPTION = "`alloyd batch start --dates day-first` or `month-first`"
_ORDERS: dict[str, DateOrder] = {"dMy": "day-first", "Mdy": "month-first"}
_TIMED = re.compile(r"(.*?)([ T]?)(?<!\d)(\d\d?):\d\d(:\d\d)?( ?[AP]M)?")
_DATE_WORD = re.compile(
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}"
    r"|st|nd|rd|th|of"
)
_MIDNIGHT = re.compile(r"[ T](0?0:00(:00(\.0+)?)?Z?|12:00(:00)? AM)$")
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:([.,])(\d+))?")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:([.,' ’\xa0\u202f])\d{3})(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_DECORATED = re.compile(r"[$€£¥] ?-?[\d.,' ]+|-?[\d.,' ]+\s?[$€£¥%]|\([\d.,]+\)|[\d.,]+-")
_EXPONENT = re.compile(r"-?\d([.,]\d+)?[Ee][+-]\d\d?")
_NO_NUMBER = re.compile(r"n/?a|nan|-?inf(inity)?|null|none", re.IGNORECASE)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f]")
_ERROR = re.compile(r"#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|##+)")


class UnclearError(Exception):
    """Its message goes on from the place of the cell, and ends with the way out."""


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


def speller(shown: str, column: Sequence[Cell], order: DateOrder | None) -> Speller:
    """The whole column is the evidence: one 25/03/2026 tells what 04/03/2026 means."""
    texts = {as_text(cell) for cell in column if isinstance(cell, str)}
    forms = [form for form in formats_of(shown) if len(form.order()) == 3]
    # Eight digits may be a date or somebody's number, and only date cells tell which.
    if forms and (not shown.isdigit() or any(isinstance(cell, date) for cell in column)):
        spell = _days(shown, forms, texts, order)
    elif number := _NUMBER.fullmatch(shown):
        spell = _numbers(number[1], texts, column)
    else:
        spell = _texts(shown)

    def checked(cell: Cell) -> str:
        text = as_text(cell)
        if _ERROR.fullmatch(text):
            raise UnclearError(f"holds the spreadsheet's error {text}; correct it")
        if _CONTROL.search(text):
            raise UnclearError("holds a control character, which cannot be typed; remove it")
        if (_NUMBER.fullmatch(shown) or shown.lstrip("+").isdigit()) and _EXPONENT.fullmatch(text):
            raise UnclearError(f"holds {text}, which may have lost digits; write it out in full")
        return spell(text if isinstance(cell, str) else cell)

    return checked


def _order_of(form: DateFormat) -> DateOrder | None:
    return _ORDERS.get(form.order())


def _readings(text: str, language: str) -> dict[DateOrder, date]:
    """The day that the text names under each order in which it names one."""
    text = _MIDNIGHT.sub("", text)
    words = re.findall(r"[^\W\d_]+", text.casefold())
    if len(text) > 40 or ":" in text or text.isdigit():
        return {}
    if all(map(_DATE_WORD.fullmatch, words)):
        language = ""
    elif language not in {form.language for form in formats_of(text)}:
        return {}
    if parts := re.fullmatch(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d\d|\d{4})", text):
        first, mark, second, year = parts.groups()
        found: dict[DateOrder, date] = {}
        form = "%d %m %Y" if len(year) == 4 else "%d %m %y"
        with suppress(ValueError):
            found["day-first"] = datetime.strptime(f"{first} {second} {year}", form).date()  # noqa: DTZ007
        with suppress(ValueError):
            if mark != ".":
                found["month-first"] = datetime.strptime(f"{second} {first} {year}", form).date()  # noqa: DTZ007
        return found
    if not words and not re.fullmatch(r"\d{4}[-/.]\d\d?[-/.]\d\d?", text):
        return {}
    # Two years for "today", to tell a year that is written from one that is filled in.
    days = dates_in(text, date(2000, 1, 1), language) & dates_in(text, date(2004, 1, 1), language)
    return dict.fromkeys(("day-first", "month-first"), days.pop()) if len(days) == 1 else {}


def _days(shown: str, forms: list[DateFormat], texts: set[str], order: DateOrder | None) -> Speller:
    readings = cache(partial(_readings, language=forms[0].language))
    if len({_order_of(form) for form in forms}) > 1:
        forms = [form for form in forms if order in (None, _order_of(form))]
    site = {_order_of(form) for form in forms}
    proven = {next(iter(readings(t))) for t in texts if len(readings(t)) == 1 and "." not in t}

    def is_like_shown(text: str) -> bool:
        return re.sub(r"\d+", "0", text) == re.sub(r"\d+", "0", shown)

    def day_in(text: str) -> date:
        found = readings(text)
        if len(set(found.values())) == 1:
            return next(iter(found.values()))
        if not found:
            raise UnclearError(f"holds {quoted(text)}, which is not a date; write it like {shown}")
        told = {order} if order else proven or (site if is_like_shown(text) else set())
        if len(told) == 1 and (chosen := next(iter(told))):
            return found[chosen]
        raise UnclearError(
            f"holds {text}, where the day or the month may come first; write it like "
            f"{found['day-first']}, or say which with {_ORDER_OPTION}"
        )

    def spell(cell: Cell) -> str:
        text = as_text(cell)
        if len(site) > 1 and is_like_shown(text) and readings(text) and len(proven) < 2:
            return text
        day = day_in(text)
        if len(site) > 1 and day.day != day.month:
            raise UnclearError(
                f"holds {text}, but the demonstrated {shown} does not tell whether the site "
                f"takes the day first; say so with {_ORDER_OPTION}"
            )
        return forms[0].write(day)

    return spell


def _numbers(mark: str | None, texts: set[str], column: Sequence[Cell]) -> Speller:
    """`mark` stood before the demonstrated number's fraction."""
    sure = (text for text in texts if _is_number(text) and len(numbers_in(text)) == 1)
    marks = (re.findall("[.,]", text) for text in sure)
    proven = {each[-1] for each in marks if each and each.count(each[-1]) == 1}

    # A house number may be 12a, and a version 1.2.3, but a word among amounts is a slip.
    is_amount = mark and 2 * sum(_is_number(as_text(cell)) for cell in column) > len(column)

    def spell(cell: Cell) -> str:
        text = unicodedata.normalize("NFKC", as_text(cell)).replace("\u2212", "-")
        if isinstance(cell, Decimal):
            return text.replace(".", mark or ".")
        if not _is_number(text):
            is_slip = is_amount or _DECORATED.fullmatch(text) or _NO_NUMBER.fullmatch(text)
            if is_slip or not isinstance(cell, str):
                raise UnclearError(f"holds {quoted(text)}, not a plain number; write digits alone")
            return cell
        if mark is None:
            text = re.sub(r"[.,]00?$", "", text)
        found = numbers_in(text)
        if len(found) > 1 and len(proven) == 1:
            found = numbers_in(text, "en" if "." in proven else "de")
        if len(found) != 1:
            either = " or ".join(f"{each:f}" for each in sorted(found, key=abs, reverse=True))
            raise UnclearError(
                f"holds {text}, which may be {either}; write it without a mark for thousands, "
                "or with a fourth decimal"
            )
        own = re.search(r"([.,])\d+$", text)
        return f"{found.pop():f}".replace(".", mark or (own[1] if own else "."))

    return spell


def _is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text) or _GROUPED.fullmatch(text))


def _texts(shown: str) -> Speller:
    """Text passes. A workbook's date or time needs a demonstrated one, such as a month."""
    timed = _TIMED.fullmatch(shown)
    day, joint, hour, seconds, half = timed.groups("") if timed else (shown, "", "", "", "")
    forms = [form for form in formats_of(day) if len(form.order()) > 1]

    def clock(moment: time) -> str:
        own = str(moment.hour % 12 or 12) if half else str(moment.hour).zfill(len(hour))
        return own + moment.strftime(f":%M{seconds and ':%S'}{half and half[:-2] + '%p'}")

    def spell(cell: Cell) -> str:
        if isinstance(cell, str | Decimal):
            return as_text(cell)
        if isinstance(cell, time) and timed and not day:
            return clock(cell)
        if isinstance(cell, datetime) and len(days := {form.write(cell) for form in forms}) == 1:
            return days.pop() + (joint + clock(cell.time()) if timed else "")
        raise UnclearError(
            f"is a date or time, and {quoted(shown)} does not tell how to write it; "
            "format the column as text"
        )

    return spell
