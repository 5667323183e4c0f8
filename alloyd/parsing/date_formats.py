"""The formats in which a demonstrated date may have been written, found by writing it again."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import cache, lru_cache
from itertools import product

from pydantic import BaseModel

from alloyd.parsing.dates import JOINS, LANGUAGES

SAMPLE = date(2031, 1, 25)
"""No two of its parts look alike, so how a site writes it tells the format."""
_MAX_LENGTH = 40
_ORDERS = {"dMy", "Mdy", "yMd", "dM", "Md", "My", "yM", "y", "M"}
_NAMES = ("MMMM", "MMM", "LLLL", "EEEE", "EEE")
_CASES: tuple[Callable[[str], str], ...] = (str, str.lower, str.upper, str.capitalize)


class _Stored(BaseModel, frozen=True, extra="forbid", defer_build=True):
    """Schedules store these, so a field may be added with a default, never removed."""


class FormatPart(_Stored, frozen=True):
    field: str = ""
    """A field of a Unicode date pattern, or "th" for the day's English ending."""
    text: str = ""
    """What stands here if there is no field."""
    case: int = 0


class DateFormat(_Stored, frozen=True):
    pieces: tuple[FormatPart, ...]
    language: str = "en"

    def write(self, day: date) -> str:
        return "".join(_written(each, day, self.language) for each in self.pieces)

    def order(self) -> str:
        return _order(self.pieces)


def formats_of(text: str) -> list[DateFormat]:
    """The formats that fit the text: none if it is no date, several for 03/04/2031."""
    return list(_formats_of(text))


@lru_cache(maxsize=16)  # a sheet asks once for each cell
def _formats_of(text: str) -> list[DateFormat]:
    if re.fullmatch(r"(19|20)\d{6}", text):
        tokens = [text[:4], text[4:6], text[6:]]
    else:
        tokens = re.findall(r"\d+|[^\W\d]+|\W+", text)
    if len(text) > _MAX_LENGTH or len(tokens) > 11 or sum(map(str.isdecimal, tokens)) > 3:
        return []
    # Loading every language's names takes a while, and other tokens may rule a date out first.
    if not all(each.isalpha() or _readings(each, "en") for each in tokens):
        return []
    has_names = any(each.isalpha() and each not in JOINS for each in tokens)
    found: dict[tuple[str, ...], DateFormat] = {}
    for language in LANGUAGES if has_names else ["en"]:
        for each in _fitting(tokens, language):
            year = tuple(each.write(SAMPLE.replace(month=month)) for month in range(1, 13))
            found.setdefault(year, each)
        # English shares some months with other languages, but never writes "3. April".
        if found and language == "en" and not re.search(r"\d\. ", text):
            break
    return list(found.values())


def _fitting(tokens: list[str], language: str) -> list[DateFormat]:
    found = []
    for reading in product(*(_readings(token, language) for token in tokens)):
        pieces = _padded([piece for piece, _ in reading], tokens)
        parts = {_part(piece): number for piece, number in reading}
        if not _is_usual(pieces, "".join(tokens)):
            continue
        with suppress(ValueError):
            day = date(parts.get("y", 2032), parts.get("M", 1), parts.get("d", 1))
            fitted = DateFormat(pieces=pieces, language=language)
            if fitted.write(day) == "".join(tokens):
                found.append(fitted)
    return found


def _readings(token: str, language: str) -> list[tuple[FormatPart, int]]:
    if token.isdecimal():
        number = int(token)
        if len(token) > 2:
            return [(FormatPart(field="yyyy"), number)] if 1900 <= number < 2100 else []
        year = [(FormatPart(field="yy"), 2000 + number)] if len(token) == 2 else []
        return [(FormatPart(field="d"), number), (FormatPart(field="M"), number), *year]
    if token in ("st", "nd", "rd", "th"):
        return [(FormatPart(field="th"), 0)]
    if token in JOINS or not token.strip(" ,./-"):
        return [(FormatPart(text=token), 0)]
    found = {}
    for field in _NAMES:
        for number, name in enumerate(_names(field, language), 1):
            cases = [place for place, case in enumerate(_CASES) if case(name) == token]
            if cases:
                found[field] = FormatPart(field=field, case=cases[0]), number
    return list(found.values())


def _padded(pieces: list[FormatPart], tokens: list[str]) -> tuple[FormatPart, ...]:
    """A number above 9 does not show whether smaller ones get a zero, so its neighbour decides."""
    small = [
        token for piece, token in zip(pieces, tokens, strict=True) if piece.field in ("d", "M")
    ]
    has_name = any(each.field in _NAMES for each in pieces)
    usual = any(each[0] == "0" for each in small) or not (has_name or 1 in map(len, small))
    return tuple(
        FormatPart(field=piece.field * 2)
        if piece.field in ("d", "M") and len(token) == 2 and (token[0] == "0" or usual)
        else piece
        for piece, token in zip(pieces, tokens, strict=True)
    )


def _part(piece: FormatPart) -> str:
    return piece.field[:1].replace("L", "M")


def _order(pieces: tuple[FormatPart, ...]) -> str:
    return "".join(part for part in map(_part, pieces) if part in ("d", "M", "y"))


def _is_usual(pieces: tuple[FormatPart, ...], text: str) -> bool:
    order, fields = _order(pieces), {each.field for each in pieces}
    has_name = bool(fields & {"MMMM", "MMM", "LLLL"})
    if order not in _ORDERS or ("LLLL" in fields and "d" in order):
        return False
    if "yy" in fields and (len(order) < 3 or (order[0] == "y" and (has_name or "." in text))):
        return False
    if has_name:
        return True
    if "y" not in order:
        return len(order) == 2 and "/" in text
    return not (order == "Mdy" and "." in text)


def _written(piece: FormatPart, day: date, language: str) -> str:
    if piece.field == "th":
        return "th" if 10 < day.day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    if piece.field in _NAMES:
        place = day.weekday() if piece.field[0] == "E" else day.month - 1
        return _CASES[piece.case](_names(piece.field, language)[place])
    if not piece.field:
        return piece.text
    number = {"d": day.day, "M": day.month, "y": day.year}[piece.field[0]]
    return str(number % 100 if piece.field == "yy" else number).zfill(len(piece.field))


@cache
def _names(field: str, language: str) -> list[str]:
    from babel.dates import format_date

    # 2024 began on a Monday.
    days = (date(2024, 1, n) if field[0] == "E" else date(2024, n, 1) for n in range(1, 13))
    return [format_date(day, field, language).rstrip(".") for day in days]
