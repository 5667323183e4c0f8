"""Users' own patterns run in every page and in the daemon, so each must be portable and quick."""

import re
import warnings
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from alloyd.errors import UsageError
from alloyd.redaction.rules import SHAPES

MAX_PATTERN_LENGTH = 200
_OPEN_ENDED = 100
"""The number of lengths that `+` or `*` is taken to try."""
_MAX_WAYS = 2000
_UNPORTABLE = re.compile(
    r"\\[AZzNUa0-9]|\(\?(?![:=!]|<[=!])|[*+?}]\+|\{,|\[\^?\]|\(\?<[=!][^()]*\)[*+?{]"
)
_HARMLESS_ESCAPE = re.compile(r"\\[^AZzNUa0-9]")
_CLASS = re.compile(r"\[\^?[^\]\\^][^\]\\]*\]")
_CATEGORIES = {"DIGIT": r"\d", "WORD": r"\w", "SPACE": r"\s"}


def check_pattern(pattern: str) -> None:
    """Raises UsageError unless the pattern is safe to run on every text."""
    if len(pattern) > MAX_PATTERN_LENGTH:
        raise UsageError(f"A pattern can have {MAX_PATTERN_LENGTH} characters at most; shorten it.")
    pattern = SHAPES["padding"].sub("", pattern)
    try:
        with warnings.catch_warnings(action="error"):
            tree = _parser.parse(pattern, re.ASCII)
            re.compile(pattern, re.ASCII)
    except (re.error, ValueError, OverflowError, Warning) as error:
        raise UsageError(f"That is not a regular expression ({error}); correct it.") from error
    if _UNPORTABLE.search(_CLASS.sub("x", _HARMLESS_ESCAPE.sub("x", pattern))):
        raise UsageError(
            "A pattern must mean the same in JavaScript and Python; leave out flags, named groups,"
            " back-references, possessive repeats, \\A and \\Z."
        )
    if tree.getwidth()[0] == 0:
        raise UsageError("That pattern can match empty text; make it require a character.")
    if re.fullmatch(pattern, " "):
        raise UsageError("That pattern matches a lone space; make it require a letter or a digit.")
    if _ways(list(tree)) > _MAX_WAYS:
        raise UsageError(
            "That pattern could take very long on some texts; give its repeats a small upper"
            " bound, as in \\d{4,8}, and do not nest them."
        )


def _ways(items: list[Any]) -> int:
    """An upper bound on the ways in which a sequence can be tried at one place in a text."""
    total = 1
    for (operator, argument), following in zip(items, [*items[1:], None], strict=False):
        if operator.name in ("MAX_REPEAT", "MIN_REPEAT"):
            least, most, body = argument
            lengths = 1 if _stops_at(list(body), following) else min(most - least + 1, _OPEN_ENDED)
            total *= lengths * _ways(list(body)) ** min(most, _OPEN_ENDED)
        elif operator.name == "BRANCH":
            total *= sum(_ways(list(each)) for each in argument[1])
        elif operator.name in ("SUBPATTERN", "ASSERT", "ASSERT_NOT"):
            total *= _ways(list(argument[-1]))
    return min(total, _MAX_WAYS + 1)


def _stops_at(body: list[Any], following: Any) -> bool:
    """Whether a repeated class is followed by a character outside it, so only one length fits."""
    if len(body) != 1 or body[0][0].name != "IN" or not following:
        return False
    return following[0].name == "LITERAL" and not any(
        _may_hold(operator.name, argument, following[1]) for operator, argument in body[0][1]
    )


def _may_hold(operator: str, argument: Any, character: int) -> bool:
    if operator == "LITERAL":
        return bool(argument == character)
    if operator == "RANGE":
        return bool(argument[0] <= character <= argument[1])
    category = operator == "CATEGORY" and _CATEGORIES.get(argument.name.removeprefix("CATEGORY_"))
    return not category or re.match(category, chr(character)) is not None
