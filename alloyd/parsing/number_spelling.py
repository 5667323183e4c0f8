"""Writes a new number in the format of a demonstrated one. No digit is dropped or rounded."""

import re
from decimal import Decimal

from alloyd.parsing.errors import UnclearError
from alloyd.parsing.hints import Hints
from alloyd.parsing.numbers import decimal_mark, is_number, number_readings

_UNIT = "[$€£¥₹%]|EUR|USD|GBP|CHF"
_WITH_UNIT = re.compile(rf"(-?)((?:{_UNIT}) ?)?(-?[\d.,'’ ]*\d)( ?(?:{_UNIT}))?")
_SHORTEST_CODE = 5
"""A whole number of this many digits may be a postcode or a phone number."""


def respell_number(text: str, shown: str, hints: Hints) -> str | None:
    """`text` in the format of `shown`, or None unless both are numbers."""
    if not ((old := _split(shown)) and (new := _split(text))):
        return None
    (before, model, after), digits = old, new[1]
    unit, new_unit = (before + after).strip(), (new[0] + new[2]).strip()
    if new_unit not in ("", unit) and (unit or new_unit == "%" or hints.strict):
        raise UnclearError(text, f"is not a plain number; write it like {shown}")
    if model.isdigit() and len(model) >= _SHORTEST_CODE and " " in digits and not unit:
        return None
    marks = set(number_readings(model, hints.language, is_money=unit not in ("", "%")))
    group = "".join(set(re.findall(r"[^\d-]", model)) - marks)
    if len(marks) > 1:
        if digits.lstrip("-").isdigit() or set(re.findall("[.,]", digits)) <= set(model):
            return None
        raise UnclearError(
            text,
            f"cannot be written for the site, since the demonstrated {shown} does not show its "
            "decimal mark; give the parameter a default with two decimals",
        )
    has_fraction = marks != {""}
    mark = marks.pop() or {",": ".", ".": ","}.get(group) or decimal_mark(hints.language)
    # Digits in threes, with no fraction or unit, may be a phone number.
    group = group if has_fraction or unit or group == "," else ""
    if hints.strict and not mark:
        digits = re.sub(r"[.,]00?$", "", digits)
    found = number_readings(digits, is_money=new_unit not in ("", "%"))
    if len(found) > 1 and hints.decimal_mark:
        found = {m: n for m, n in found.items() if bool(m) == (hints.decimal_mark in digits)}
    ways = [_written(number, mark or own, group) for own, number in found.items()]
    is_alike = re.sub(r"\d+", "0", digits) == re.sub(r"\d+", "0", model)
    if (mark and digits in ways and not hints.strict) or (is_alike and len(found) == 1):
        ways = [digits]
    if len(ways) > 1:
        either = " or ".join(f"{each:f}" for each in sorted(found.values(), key=abs, reverse=True))
        raise UnclearError(
            text,
            f"may be {either}; write it with no mark for thousands, or with a fourth decimal",
        )
    # A fourth decimal keeps the result from being taken for thousands when it is read again.
    written = ways[0] + "0" * (not mark and len(number_readings(ways[0])) > 1)
    return "-" * written.startswith("-") + before + written.lstrip("-") + after


def _split(text: str) -> tuple[str, str, str] | None:
    """A number with its sign, between the units before and after it."""
    if found := _WITH_UNIT.fullmatch(text):
        sign, before, digits, after = found.groups("")
        if is_number(sign + digits):
            return before, sign + digits, after
    return None


def _written(number: Decimal, mark: str, group: str) -> str:
    return f"{number:,f}".translate({ord(","): group, ord("."): mark})
