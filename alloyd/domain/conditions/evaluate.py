"""Evaluates a condition on a value, as text, number or date."""

import operator
import re
from collections.abc import Callable
from datetime import date
from itertools import product
from typing import Any

from alloyd.domain.flow import Condition, ConditionTest
from alloyd.domain.wording import quoted
from alloyd.errors import UsageError
from alloyd.parsing.dates import dates_in
from alloyd.parsing.meaning import plain, whole
from alloyd.parsing.numbers import numbers_in

_ORDERS: dict[ConditionTest, Callable[[Any, Any], bool]] = {
    "is below": operator.lt,
    "is at most": operator.le,
    "is above": operator.gt,
    "is at least": operator.ge,
    "is before": operator.lt,
    "is after": operator.gt,
}


class UndecidedError(UsageError):
    """The text can be read in ways that give different answers, or in none."""


def is_met(condition: Condition, text: str, today: date, language: str = "") -> bool:
    """Whether the text meets the condition. Raises UndecidedError if that is ambiguous."""
    test, (found, wanted) = condition.test, (plain(t).casefold() for t in (text, condition.value))
    if test in ("contains", "does not contain"):
        # Whole words, so that "paid" is not found in "unpaid".
        return bool(whole(wanted).search(found)) == (test == "contains")
    if test in ("is", "is not"):
        is_amount = re.fullmatch(r"-?[1-9][\d.]*|0(\.\d+)?", wanted) and not re.search(
            r"\w-", found
        )
        is_same = found == wanted or bool(is_amount and _is_same_amount(text, wanted, language))
        return is_same == (test == "is")
    is_date = test in ("is before", "is after")
    sides: list[set[Any]] = [
        dates_in(each, today, code) if is_date else numbers_in(each, code)
        for each, code in ((text, language), (condition.value, "" if is_date else "en"))
    ]
    answers = {_ORDERS[test](*pair) for pair in product(*sides)}
    if len(answers) != 1:
        unread = condition.value if sides[0] and len(sides[1]) != 1 else text
        kind = "date" if is_date else "number"
        how = "can be read in two ways" if answers else f"is not one {kind}"
        raise UndecidedError(f"it is not known whether {condition.words()}: {quoted(unread)} {how}")
    return answers.pop()


def _is_same_amount(text: str, wanted: str, language: str) -> bool:
    has_no_words = not re.search(r"[^\W\d]{4}|[^\W\d]\d", text)
    return has_no_words and set() != numbers_in(text, language) == numbers_in(wanted, "en")
