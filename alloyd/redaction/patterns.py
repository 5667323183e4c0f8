"""Checks a user's own pattern: it runs in every page and in the daemon, so it must suit both."""

import re
import warnings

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
_TOKEN = re.compile(
    r"(\\x..|\\u....|\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?<?.)?|.)(?:([*+?]|\{\d+,?\d*\})\??)?",
    re.DOTALL,
)
"""A character, class or bracket, and the repeat that follows it."""
_LITERAL = re.compile(r"\\\W|[^.^$|()]")
_REPEATS = {"": "1", "?": "0,1", "*": "0,", "+": "1,"}


def check_pattern(pattern: str) -> None:
    """Raises UsageError unless the pattern is safe to run on every text."""
    if len(pattern) > MAX_PATTERN_LENGTH:
        raise UsageError(f"A pattern can have {MAX_PATTERN_LENGTH} characters at most; shorten it.")
    pattern = SHAPES["padding"].sub("", pattern)
    try:
        with warnings.catch_warnings(action="error"):
            re.compile(pattern, re.ASCII)
    except (re.error, ValueError, OverflowError, Warning) as error:
        raise UsageError(f"That is not a regular expression ({error}); correct it.") from error
    if _UNPORTABLE.search(_CLASS.sub("x", _HARMLESS_ESCAPE.sub("x", pattern))):
        raise UsageError(
            "A pattern must mean the same in JavaScript and Python; leave out flags, named groups,"
            " back-references, possessive repeats, \\A and \\Z."
        )
    shortest, ways = _measure(_TOKEN.findall(pattern))
    if shortest == 0:
        raise UsageError("That pattern can match empty text; make it require a character.")
    if re.fullmatch(pattern, " "):
        raise UsageError("That pattern matches a lone space; make it require a letter or a digit.")
    if ways > _MAX_WAYS:
        raise UsageError(
            "That pattern could take very long on some texts; give its repeats a small upper"
            " bound, as in \\d{4,8}, and do not nest them."
        )


def _measure(tokens: list[tuple[str, str]]) -> tuple[int, int]:
    """The length of the shortest match, and a bound on the ways to try it at one place in a text.

    Consumes the tokens up to the end of the current group.
    """
    widths, ways = [0], [1]
    while tokens and tokens[0][0] != ")":
        atom, repeat = tokens.pop(0)
        if atom == "|":
            widths, ways = [*widths, 0], [*ways, 1]
            continue
        width, inner = int(atom not in ("^", "$", r"\b", r"\B")), 1
        if atom[0] == "(":
            width, inner = _measure(tokens)
            width, repeat = 0 if atom[-1] in "=!" else width, tokens.pop(0)[1]
        bounds = _REPEATS.get(repeat, repeat[1:-1]).split(",")
        least = int(bounds[0])
        most = int(bounds[-1] or least + _OPEN_ENDED)
        lengths = 1 if tokens and _stops_at(atom, *tokens[0]) else most - least + 1
        widths[-1] += width * least
        ways[-1] *= min(lengths, _OPEN_ENDED) * inner ** min(most, _OPEN_ENDED)
    return min(widths), min(sum(ways), _MAX_WAYS + 1)


def _stops_at(atom: str, following: str, its_repeat: str) -> bool:
    """Whether a repeat is followed by a character that it cannot match, so only one length fits."""
    if atom[0] == "(" or its_repeat or not _LITERAL.fullmatch(following):
        return False
    return not re.match(atom, following[-1], re.ASCII)
