"""Reads numbers. Each function gives every reading that the text allows."""

import re
import unicodedata
from contextlib import suppress
from decimal import Decimal

from alloyd.parsing.meaning import words
from alloyd.parsing.words import IDENTIFYING, NUMBERED

_NUMBER = re.compile(r"\d+(?:[ '’]\d{3}(?!\d))*(?:[.,]\d+)*|[.,]\d+")
_CURRENCY = re.compile(r"\b([A-Z]{3}|kr|zł|Kč|Ft)\b")
_MINUS = re.compile(r"(^|\W|\b(EUR|USD|GBP|CHF))-(\W|[A-Z]{3})?\s?$")
_PLAIN = re.compile(r"-?(?:(?:0|[1-9]\d*)(?:[.,]\d+)?|[.,]\d+)")
_GROUPED = re.compile(
    r"-?[1-9]\d{0,2}(?:(?:,\d\d)+(?=,))?([.,' ’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?"
)


def numbers_in(text: str, language: str = "") -> set[Decimal]:
    """The possible values of the text's only number, else empty. `language` is the page's."""
    text = " ".join(unicodedata.normalize("NFKC", text).split()).replace("\u2212", "-")
    found = list(_NUMBER.finditer(text))
    if len(found) != 1:
        return set()
    before, after = text[: found[0].start()], text[found[0].end() :]
    is_negative = _MINUS.search(before) or re.fullmatch(r"\(\W*\)", before + after)
    readings = number_readings(found[0][0], language, is_money=_is_money(text))
    return {each.copy_negate() if is_negative else each for each in readings.values()}


def is_identifier(name: str, text: str) -> bool:
    """Whether the number in an output of that name identifies something, and measures nothing."""
    if not (found := _NUMBER.search(text)):
        return False
    before, digits = text[: found.start()], found[0]
    last_words = {*[word for word in words(name) if not word.isdigit()][-1:], *words(before)[-1:]}
    is_bare = digits.isdigit() and not _is_money(text)
    is_code = re.search(r"(#\s?|[^\W\d]-)$", before) or re.match(r"0\d", digits)
    is_named = last_words & NUMBERED or before[-1:].isalpha()
    return bool(last_words & IDENTIFYING or is_code or (is_bare and is_named))


def _is_money(text: str) -> bool:
    return bool(_CURRENCY.search(text)) or any(unicodedata.category(each) == "Sc" for each in text)


def is_number(text: str) -> bool:
    """Whether it is a number and nothing else. 007 and 1.2.3 are not."""
    return bool(_PLAIN.fullmatch(text) or _GROUPED.fullmatch(text))


def number_readings(text: str, language: str = "", *, is_money: bool = False) -> dict[str, Decimal]:
    """The value of digits and their marks, by the mark taken as decimal. "": it has no fraction."""
    digits = re.sub(r"[ '’]", "", text)
    return {
        mark: Decimal(re.sub(rf"[^\d{mark}-]", "", digits).replace(",", "."))
        for mark in _decimal_marks(digits.lstrip("-"), language, is_money=is_money)
    }


def decimal_mark(language: str) -> str:
    """The language's decimal separator, or "" for an unknown language."""
    if language:
        from babel import UnknownLocaleError, numbers

        with suppress(UnknownLocaleError, ValueError, TypeError):
            return numbers.get_decimal_symbol(language.replace("-", "_"))
    return ""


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
    if own := decimal_mark(language):
        return [own if own == marks[-1] else ""]
    return ["", marks[-1]]
