"""Reads dates. Each function gives every reading that the text allows."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import cache
from typing import Literal

from alloyd.parsing.errors import UnclearError
from alloyd.parsing.relative_dates import period_of

DateOrder = Literal["day-first", "month-first"]
Readings = dict[DateOrder, date]
"""The day that a text names, under each order in which it names one."""

LANGUAGES = ("en", *"de fr es it pt nl sv da nb fi pl cs tr ru".split())
JOINS = {"of", "de", "del", "den", "le", "年", "月", "日"}
_FILLER = {*JOINS, "st", "nd", "rd", "th", "the", "er"}
_WORD = r"[^\W\d_]+"
_NUMERIC = re.compile(r"(\d{1,4})([-/.年]) ?(\d\d?)(?:(?:\2|月) ?(\d{1,4}))?[.日]?")
_MAX_TOKENS = 6
_UNCLEAR_YEARS = range(30, 69)
"""Excel puts these in the 1900s, and most other programs in the 2000s."""


def date_readings(text: str, language: str = "", today: date | None = None) -> Readings:
    """Reads a text that is a date and nothing else.

    `today` supplies a missing year or century. Without it, a date with no year has no reading,
    and one with an unclear century raises UnclearError.
    """
    text = _folded(text)
    for languages in (_own_and_english(language), LANGUAGES):
        if found := _read(text, languages, today):
            return found
    return {}


def dates_in(text: str, today: date, language: str = "") -> set[date]:
    """The days that a page's text may name. Empty unless it holds a day and a month."""
    text = _folded(text)
    if (period := period_of(text, today)) and period.span == "day":
        return {period.first}
    text = re.sub(r"\d\d?(:\d\d)+|\b\d\d? ?[ap]\.?m\b", "|", text)
    tokens = list(re.finditer(rf"\d+(?:\. \d\d?\. \d+|(?:[-/.]\d+)*)|{_WORD}", text))
    spans = [(a, b) for n, a in enumerate(tokens) for b in tokens[n : n + _MAX_TOKENS]]
    # A span with a whole year goes first, so that a number beside the date is not taken for one.
    spans.sort(key=lambda s: (4 not in (len(s[0][0]), len(s[1][0])), s[0].start() - s[1].end()))
    order, taken, days = date_order(language), set[int](), set[date]()
    for first, last in spans:
        places = range(first.start(), last.end())
        if taken.isdisjoint(places):
            found = _read(text[first.start() : last.end()], _own_and_english(language), today)
            taken.update(places if found else ())
            days.update([found[order]] if order and order in found else found.values())
    return days


def resembles_date(text: str) -> bool:
    """Whether it has a digit, and no word but those that dates and times are made of."""
    months, weekdays = _names(LANGUAGES)
    known = {*months, *weekdays, *_FILLER, "t", "z", "at", "am", "pm", "utc"}
    return any(map(str.isdigit, text)) and known.issuperset(re.findall(_WORD, _folded(text)))


@cache
def date_order(language: str) -> DateOrder | None:
    """The order that a language tag implies. Plain "en" is written both ways."""
    from babel import UnknownLocaleError, dates

    if language.lower() not in ("", "en"):
        with suppress(UnknownLocaleError, ValueError, TypeError):
            pattern = dates.get_date_format("short", language.replace("-", "_")).pattern
            if not pattern.startswith("y"):
                return "day-first" if pattern.index("d") < pattern.index("M") else "month-first"
    return None


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _own_and_english(language: str) -> tuple[str, ...]:
    return (language.replace("-", "_") or "en", "en")


def _read(text: str, languages: tuple[str, ...], today: date | None) -> Readings:
    found: Readings = {}
    for order, year, month, day, weekdays in _parts(text, languages):
        with suppress(ValueError):
            date(2000, month, day)  # what is no date in any year has no unclear year either
            read = date(_year(year, today, text), month, day)
            if weekdays is None or read.weekday() in weekdays:
                found[order] = read
    return found


def _parts(
    text: str, languages: tuple[str, ...]
) -> Iterator[tuple[DateOrder, str, int, int, set[int] | None]]:
    """Each way to take the text as an order, year, month, day and named weekday."""
    numbers = re.findall(r"\d+", text)
    if not 0 < len(numbers) <= 3 or max(map(len, numbers)) > 4 or re.search(r"[:|]", text):
        return
    words = [each for each in re.findall(_WORD, text) if each not in _FILLER]
    months, weekdays = _names(languages) if words else ({}, {})
    month = months[words.pop()] if words and words[-1] in months and len(numbers) < 3 else set()
    if len(words) > 1 or len(month) > 1 or (words and words[0] not in weekdays):
        return
    weekday = weekdays[words[0]] if words else None
    both: tuple[DateOrder, ...] = ("day-first", "month-first")
    if month:
        day, year, *_ = *sorted(numbers, key=lambda each: len(each) > 2), ""
        yield from ((order, year, min(month), int(day), weekday) for order in both)
    elif numeric := _NUMERIC.fullmatch(re.sub(r"^\D+" if words else "^", "", text)):
        first, mark, second, last = numeric.groups("")
        if len(first) == 4 and last:
            yield from ((order, first, int(second), int(last), weekday) for order in both)
        elif last or mark == "/":
            yield "day-first", last, int(second), int(first), weekday
            if mark != ".":
                yield "month-first", last, int(first), int(second), weekday


def _year(digits: str, today: date | None, text: str) -> int:
    """Raises ValueError if the digits are no year."""
    if len(digits) == 4:
        return int(digits)
    if today and not digits:
        return today.year
    if len(digits) != 2:
        raise ValueError(digits)
    if today:
        return today.year + (int(digits) - today.year + 50) % 100 - 50
    if int(digits) in _UNCLEAR_YEARS:
        raise UnclearError(text, f"may be in 19{digits} or 20{digits}; write the year in full")
    return int(digits) + (2000 if int(digits) < _UNCLEAR_YEARS.start else 1900)


@cache
def _names(languages: tuple[str, ...]) -> tuple[dict[str, set[int]], dict[str, set[int]]]:
    """The months, and the weekdays, that each word may stand for."""
    from babel import Locale, UnknownLocaleError

    months = defaultdict(set, sept={9})
    weekdays = defaultdict(set, tues={1}, thur={3}, thurs={3})
    for language in languages:
        with suppress(UnknownLocaleError, ValueError, TypeError):
            locale = Locale.parse(language)
            for names, own in ((months, locale.months), (weekdays, locale.days)):
                for context in ("format", "stand-alone"):
                    for width in ("wide", "abbreviated"):
                        for number, name in own[context][width].items():
                            names[_folded(name).rstrip(".")].add(number)
    return dict(months), dict(weekdays)
