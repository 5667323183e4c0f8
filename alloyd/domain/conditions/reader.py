"""Reads conditions written in words, such as: payee is not "Ash and Yew" and amount above 1500."""

import re

from alloyd.domain.flow import Comparison, Condition, ConditionTest, Conjunction
from alloyd.domain.wording import quoted
from alloyd.errors import UsageError

MAX_LENGTH = 500
_SPELLINGS: dict[ConditionTest, str] = {
    "is at most": "at most|no more than|not (?:above|over|more than)|<=",
    "is at least": "at least|no less than|not (?:below|under|less than)|>=",
    "is below": "below|under|less than|<",
    "is above": "above|over|more than|greater than|>",
    "is before": "before|earlier than",
    "is after": "after|later than",
    "does not contain": "(?:does not|doesn['’]t) (?:contain|show|say)|lacks",
    "contains": "contains|shows|says",
    "is not": "is not|isn['’]t|is neither|(?:does not|doesn['’]t) equal|not|!=|<>|≠",
    "is": "is either|is|equals|==?",
}
_TESTS = {
    test: re.compile(rf"(?i)(?:(?<!\S)(?:is\s+)?|(?=[<>=!≠]))(?:{spellings})(?:\s+|(?<=[<>=≠]))")
    for test, spellings in _SPELLINGS.items()
}
_NEGATIVE = ("is not", "does not contain")
_QUOTED = re.compile(r"""(?<![^\s(=<>,])(?:"[^"]*"|“[^”]*”|‹[^›]*›|['‘].*?['’](?![^\s),.]))""")
_JOINER = re.compile(r"(?i),?\s+(and|or|nor|but|&&|\|\|)(?:\s+|$)")
_BRACKETS = re.compile(r"\([^()]*\)")
_OR = ("or", "nor", "||")
_USE_QUOTES = "or put the value in quotes if those words are part of it"


def condition_in(sentence: str) -> Conjunction:
    """The conditions that the sentence states. Raises UsageError if it can be read in two ways."""
    if len(sentence) > MAX_LENGTH:
        raise UsageError(f"A condition is at most {MAX_LENGTH} characters; shorten it.")
    if re.search(r'(?<!\d)"|[“”]', _hidden(sentence, _QUOTED)):
        raise UsageError(f"{quoted(sentence)} has a quote that is not closed; add the other one.")
    first, *others = _conditions(re.sub(r"(?i)^(only\s+)?if\s+", "", sentence.strip()))
    return Conjunction(**dict(first), also=tuple(others))


def written(comparison: Condition) -> str:
    """One comparison as text that `condition_in` reads back."""
    value = comparison.value
    needs_quotes = not value or _JOINER.search(value) or _test_in(value)
    return f"{comparison.subject} {comparison.test} " + (f"“{value}”" if needs_quotes else value)


def is_unparsed(condition: Condition) -> bool:
    """Whether it may be several conditions, which 0.1.0 stored as the value of the first."""
    if condition.is_literal:
        return False
    _, *rest = _JOINER.split(condition.value)
    return any(
        condition.test in _NEGATIVE or joiner.lower() in _OR or _test_in(piece)
        for joiner, piece in zip(rest[::2], rest[1::2], strict=True)
    )


def _hidden(text: str, pattern: re.Pattern[str]) -> str:
    """The text with each match blanked, at the same length, so that positions carry over."""
    return pattern.sub(lambda found: "_" * len(found[0]), text)


def _conditions(text: str) -> list[Condition]:
    terms: list[list[Condition]] = []
    joined_by_or: set[bool] = set()
    for is_or, piece in _pieces(text):
        last = terms[-1][-1] if terms else None
        if _BRACKETS.fullmatch(_hidden(piece, _QUOTED)):
            terms.append(_conditions(piece[1:-1].strip()))
        elif comparison := _comparison(piece, last):
            terms.append([comparison])
        elif last and piece and is_or:
            terms[-1][-1:] = _with_value(last, _value(piece))
            continue
        else:
            advice = f", {_USE_QUOTES}" if last else ""
            raise UsageError(
                f"{quoted(piece or text)} is no condition; write one like: price below 900{advice}."
            )
        if last:
            joined_by_or.add(is_or)
    conditions = [each for term in terms for each in term]
    if True not in joined_by_or:
        return conditions
    if False in joined_by_or or len(conditions) > len(terms):
        raise UsageError(
            f"{quoted(text)} mixes “and” with “or”; put each group of “or” in brackets, "
            "as in: (city is Rome or price below 900) and stock above 0."
        )
    return [_any_of(conditions)]


def _pieces(text: str) -> list[tuple[bool, str]]:
    """The text cut at its joining words, each piece with whether an "or" came before it."""
    pieces, start, is_or = [], 0, False
    for joiner in _JOINER.finditer(_hidden(_hidden(text, _QUOTED), _BRACKETS)):
        pieces.append((is_or, text[start : joiner.start()]))
        start, is_or = joiner.end(), joiner[1].lower() in _OR
    return [*pieces, (is_or, text[start:])]


def _test_in(text: str) -> tuple[re.Match[str], ConditionTest] | None:
    """The first test that is named outside quotes, in its longest spelling."""
    bare = _hidden(text, _QUOTED)
    found = [(match, test) for test, each in _TESTS.items() if (match := each.search(bare))]
    return min(found, key=lambda each: (each[0].start(), -each[0].end()), default=None)


def _comparison(text: str, last: Condition | None) -> Condition | None:
    """With no subject of its own, as in "above 5 and below 9", it takes that of the last."""
    if not (found := _test_in(text)):
        return None
    match, test = found
    subject: str | None = _unquoted(re.sub(r"(?i)^the\s+", "", text[: match.start()].strip()))
    if not subject:
        if last is None:
            return None
        subject = last.comparisons()[-1].subject
    elif subject.lower() == "page":
        subject = None
    value = text[match.end() :]
    # Hardly anything equals a value with a second test in it, so this would hold for every row.
    if test == "is not" and _test_in(value):
        raise _not_one_value(value)
    return Condition(subject=subject, test=test, value=_value(value), is_literal=True)


def _value(text: str) -> str:
    text = text.strip()
    bare = _hidden(text, _QUOTED)
    after_mark = re.split(r"[,;&]\s", bare)[1:]
    if (bare != text and not _QUOTED.fullmatch(text)) or any(map(_test_in, after_mark)):
        raise _not_one_value(text)
    return _unquoted(text)


def _not_one_value(text: str) -> UsageError:
    return UsageError(
        f"{quoted(text)} is not one value; join conditions with “and” or “or”, {_USE_QUOTES}."
    )


def _unquoted(text: str) -> str:
    return text[1:-1] if _QUOTED.fullmatch(text) else text


def _with_value(last: Condition, value: str) -> list[Condition]:
    """For a further value after "or": "is A or B" takes either, and "is not A or B" neither."""
    before = last.comparisons()[-1]
    if before.test not in ("is", "contains", *_NEGATIVE) or "," in before.value:
        raise UsageError(
            f"“or {value}” can be read in two ways here; write each condition in full, "
            f"{_USE_QUOTES}."
        )
    further = before.but(value=value)
    return [last, further] if before.test in _NEGATIVE else [_any_of([last, further])]


def _any_of(conditions: list[Condition]) -> Condition:
    first, *others = (each for condition in conditions for each in condition.comparisons())
    alternatives = (Comparison(subject=c.subject, test=c.test, value=c.value) for c in others)
    return first.but(alternatives=tuple(alternatives))
