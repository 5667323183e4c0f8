"""Numbers and dates as sites write them. Each function gives every reading that the text allows."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal

from alloyd.domain.meaning import plain

_NUMBER = re.compile(r"\d+(?:[ '’]\d{3}(?!\d))*(?:[.,]\d+)*|[.,]\d+")
_CURRENCY = re.compile(r"\b([A-Z]{3}|kr|zł|Kč|Ft)\b")
_MINUS = re.compile(r"(^|\W|\b(EUR|USD|GBP|CHF))-(\W|[A-Z]{3})?\s?$")
_RELATIVE_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}


def numbers_in(text: str, language: str = "") -> set[Decimal]:
    """Empty unless the text holds exactly one number. `language` is the page's."""
    text = plain(text).replace("\u2212", "-")
    found = list(_NUMBER.finditer(text))
    if len(found) != 1:
        return set()
    before, after = text[: found[0].start()], text[found[0].end() :]
    is_negative = _MINUS.search(before) or re.fullmatch(r"\(\W*\)", before + after)
    is_money = _CURRENCY.search(text) or any(unicodedata.category(each) == "Sc" for each in text)
    digits = re.sub(r"[ '’]", "", found[0][0])
    marks = _decimal_marks(digits, language, is_money=bool(is_money))
    readings = (re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".") for mark in marks)
    return {-Decimal(each) if is_negative else Decimal(each) for each in readings}


def _decimal_marks(digits: str, language: str, *, is_money: bool) -> list[str]:
    """Each mark that might stand before the fraction. "": there is no fraction."""
    marks = re.findall(r"[.,]", digits)
    if not marks:
        return [""]
    head, _, tail = digits.rpartition(marks[-1])
    if marks.count(marks[-1]) > 1:
        return [""] if len(tail) == 3 else []
    if len(marks) > 1 or len(tail) != 3 or not 0 < len(head) <= 3 or head[0] == "0":
        return [marks[-1]]
    # 1,099 or 1.099: a price has no three decimals, and otherwise only the language can tell.
    if is_money:
        return [""]
    from babel import UnknownLocaleError, numbers

    with suppress(UnknownLocaleError, ValueError, TypeError):
        own = numbers.get_decimal_symbol(language.replace("-", "_") or "unknown")
        return [own if own == marks[-1] else ""]
    return ["", marks[-1]]


def dates_in(text: str, today: date, language: str = "") -> set[date]:
    """Empty unless the text holds a day and a month."""
    from dateutil import parser

    text = plain(text).casefold()
    if text in _RELATIVE_DAYS:
        return {today + timedelta(_RELATIVE_DAYS[text])}
    if iso := re.search(r"(?<!\d)(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)", text):
        with suppress(ValueError):
            return {date(*map(int, iso.groups()))}
        return set()
    text = _with_english_months(text, language)
    found = set()
    for is_day_first in _orders(text, language):
        # Two defaults, to tell what the text says from what the parser fills in.
        with suppress(ValueError, OverflowError):
            one, other = (
                parser.parse(text, dayfirst=is_day_first, fuzzy=True, ignoretz=True, default=each)
                for each in (datetime(today.year, n, n) for n in (1, 3))  # noqa: DTZ001
            )
            found |= {one.date()} if one == other else set()
    return found


def _orders(text: str, language: str) -> list[bool]:
    """Whether the day comes first. Plain "en" is written on both sides of the Atlantic."""
    if language.lower() in ("", "en") and not re.search(r"\d\.\d+\.", text):
        return [True, False]
    return [language.lower() != "en-us"]


def _with_english_months(text: str, language: str) -> str:
    from babel import UnknownLocaleError, dates

    with suppress(UnknownLocaleError, ValueError, TypeError):
        english = dates.get_month_names("wide", locale="en")
        for width in ("wide", "abbreviated"):
            names = dates.get_month_names(width, locale=language.replace("-", "_") or "en")
            for number, name in names.items():
                own = re.escape(name.casefold().rstrip("."))
                text = re.sub(rf"\b{own}\b\.?", english[number], text)
    return text
