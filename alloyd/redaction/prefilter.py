"""Picks the rules that could match a text, from the words that each rule requires.

Python tries a rule at every position of a text, which costs far more than looking for a word.
The words are worked out from the expressions themselves, so they cannot fall behind them.
"""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby
from re import _parser  # type: ignore[attr-defined]
from typing import Any

Words = frozenset[str]
"""A text that matches holds at least one of these, in some letter case. Empty: none is known."""


class Prefilter:
    def __init__(self, rules: Mapping[str, re.Pattern[str]]) -> None:
        parsed = {name: _parser.parse(rule.pattern, rule.flags) for name, rule in rules.items()}
        self._rules = [
            (name, rules[name], parts.getwidth()[0], _required(parts))
            for name, parts in parsed.items()
        ]
        self._wordless = [each for each in self._rules if not each[3]]
        self._any_word = re.compile(_any_of({word for each in self._rules for word in each[3]}))

    def rules_for(self, text: str) -> dict[str, re.Pattern[str]]:
        """The rules, in their order, less those that cannot match the text."""
        folded = text.casefold()
        return {
            name: rule
            for name, rule, shortest, words in (
                self._rules if self._any_word.search(folded) else self._wordless
            )
            if len(text) >= shortest and (not words or any(map(folded.__contains__, words)))
        }


def _required(parts: Iterable[tuple[Any, Any]]) -> Words:
    """The most telling words that a parsed sequence requires."""
    options, run = [Words()], ""
    for code, argument in (*parts, (None, None)):
        if letter := _letter(str(code), argument):
            run += letter
            continue
        options += [Words([run] if run else []), _required_by(str(code), argument)]
        run = ""
    return max(options, key=lambda words: min(map(len, words), default=0))


def _required_by(code: str, argument: Any) -> Words:
    is_repeat = code in ("MAX_REPEAT", "MIN_REPEAT") and argument[0] > 0
    if is_repeat or code in ("SUBPATTERN", "ASSERT"):
        return _required(argument[-1])
    branches = list(map(_required, argument[1])) if code == "BRANCH" else []
    return Words().union(*branches) if all(branches) else Words()


def _letter(code: str, argument: Any) -> str:
    """The one letter that a part stands for, as `p` or `[Pp]` does, or ""."""
    members = argument if code == "IN" else [(code, argument)]
    letters = {chr(each).casefold() if str(kind) == "LITERAL" else "" for kind, each in members}
    return letters.pop() if len(letters) == 1 else ""


def _any_of(words: set[str]) -> str:
    """An expression for any of the words, grouped by first letter, which Python runs faster."""
    groups = (
        f"{re.escape(first)}(?:{'|'.join(re.escape(word[1:]) for word in alike)})"
        for first, alike in groupby(sorted(words), key=lambda word: word[0])
    )
    return "|".join(groups)
