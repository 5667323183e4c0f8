"""The kind of a value, told from its shape, and a new value written like the old one."""

import re
from contextlib import suppress
from datetime import date
from typing import Literal

from alloyd.errors import AlloyError
from alloyd.parsing.date_formats import SAMPLE, formats_of
from alloyd.parsing.dates import date_readings
from alloyd.parsing.hints import Hints
from alloyd.parsing.relative_dates import period_of
from alloyd.parsing.spelling import respell
from alloyd.parsing.vocabulary import NAME_JOINERS
from alloyd.parsing.words import MONTHS, NUMBERS

ValueKind = Literal["email", "address", "date", "time", "number", "text"]

_MONTH = f"(?:{'|'.join(f'{name}|{name[:3]}' for name in MONTHS)}|sept)"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
SHAPES: dict[ValueKind, re.Pattern[str]] = {
    "email": re.compile(r"[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+"),
    "address": re.compile(
        r"https?://\S*[^\s,;.!?]|(?:[a-z0-9-]{1,63}\.){1,9}[a-z]{2,24}\b(?:/\S*\w)?"
    ),
    "date": re.compile(
        r"\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d{4}|\d\d)"
        rf"|(?:{_DAY}[ -](?:of )?{_MONTH}|{_MONTH} {_DAY})(?:,?[ -]\d{{4}})?",
        re.IGNORECASE,
    ),
    "time": re.compile(r"\d\d?:\d\d(?: ?[ap]m)?|\d\d? ?[ap]m", re.IGNORECASE),
    "number": re.compile(r"-?[$€£¥]?\d+(?:[.,]\d+)*(?: ?[€%])?"),
}


def kind_of(value: str) -> ValueKind:
    return next((kind for kind, shape in SHAPES.items() if shape.fullmatch(value)), "text")


def in_digits(text: str) -> str:
    """A number word in digits, and any other text as it is."""
    return str(NUMBERS.get(text.lower().replace("-", " "), text))


def is_relative_date(text: str) -> bool:
    period = period_of(text, SAMPLE)
    return period is not None and period.span == "day"


def written_like(new: str, shown: str, today: date | None) -> str:
    """A date or number as the site writes it. With no `today`, "yesterday" stays a phrase.

    Raises AlloyError if it can be read in several ways.
    """
    if formats_of(shown) and period_of(new, SAMPLE):
        if today is None:
            return new
        if is_relative_date(new) and (period := period_of(new, today)):
            new = period.first.isoformat()
    return respell(new, shown, Hints(today=today))


def is_spelling_of(said: str, shown: str) -> bool:
    """Whether it may be the same date or number, as 10/11/2011 may be 2011-10-11."""
    said, kind = in_digits(said), kind_of(shown)
    if kind not in ("date", "number") or kind_of(said) != kind:
        return False
    for reading in numeric_dates(said).values() or [said]:
        with suppress(AlloyError):
            if respell(reading, shown) == shown:
                return True
    return False


def numeric_dates(text: str) -> dict[str, str]:
    """The ISO dates that one such as 10/11/2011 may stand for, by the part that comes first."""
    is_numeric = re.fullmatch(r"\d\d?[-/.]\d\d?[-/.]\d{4}", text)
    readings = date_readings(text) if is_numeric else {}
    return {order: day.isoformat() for order, day in readings.items()}


def cased_like(new: str, shown: str) -> str:
    """A value typed all in lower case takes the capitals of the old one."""
    if not new.islower() or kind_of(new) != "text":
        return new
    if shown.isupper():
        return new.upper()
    if not (is_name(shown) and shown[0].isupper()):
        return new
    parts = (each if each in NAME_JOINERS else each.capitalize() for each in new.split())
    text = " ".join(parts)
    return text[0].upper() + text[1:]


def is_name(text: str) -> bool:
    """Whether each word has a capital or a digit, apart from such words as "of"."""
    return bool(text) and all(
        each != each.lower() or re.search(r"\d", each) or each in NAME_JOINERS
        for each in text.split()
    )
