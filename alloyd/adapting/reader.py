"""Reads a sentence into edits of a workflow, for `adapt`, `run --ask` and schedules.

It finds every way to account for each word as part of a clause or as filler. A sentence is settled
only if the cheapest of those readings raises no doubt, and no other is as good.
"""

import re
from dataclasses import dataclass
from datetime import date

from alloyd.adapting import costs
from alloyd.adapting.clauses import Clauses, NodeDrop, ValueChange
from alloyd.adapting.edits import SentenceEdits
from alloyd.adapting.following import following
from alloyd.adapting.subjects import Subjects
from alloyd.adapting.tokens import QUOTED, Token
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Workflow
from alloyd.errors import UsageError
from alloyd.parsing import vocabulary as known
from alloyd.remedies import advise

MAX_SENTENCE_LENGTH = 4000
MAX_TOKENS = 250
_MAX_READINGS = 12
"""Kept for each place in the sentence."""
_MEANINGFUL = known.NEGATIONS | known.CONDITIONS | known.VAGUE | {"instead", "rather", "place"}
_HOW = 'Write it as "new value" instead of "old value".'
_OLD = re.compile(
    rf"(?:instead of|rather than|in place of) (?:{QUOTED.pattern}|(.+?)(?=[,;]| and |[.!?]?$))"
)


@dataclass(frozen=True)
class Settled:
    edits: SentenceEdits


@dataclass(frozen=True)
class Unsure:
    likeliest: str
    """The likeliest reading, as a sentence that is settled when it is given back."""

    @property
    def question(self) -> str:
        return (
            "That sentence is not clear, so nothing was done. Is this what you mean? "
            f"Give it as it stands, or correct it: {self.likeliest}"
        )


@dataclass(frozen=True)
class NotUnderstood:
    question: str


ReadResult = Settled | Unsure | NotUnderstood
_Parts = tuple[ValueChange | NodeDrop, ...]


class UnclearSentenceError(UsageError):
    """The sentence has no single reading. The message asks the user what was meant."""

    def __init__(self, result: Unsure | NotUnderstood) -> None:
        super().__init__(result.question)
        self.likeliest = result.likeliest if isinstance(result, Unsure) else None


def read(workflow: Workflow, sentence: str, today: date | None = None) -> ReadResult:
    """The best reading of the sentence.

    With no `today`, a date such as "yesterday" stays a phrase, for a schedule to work out.
    """
    subjects = Subjects(workflow)
    clauses = Clauses(sentence[:MAX_SENTENCE_LENGTH], subjects, today)
    if len(sentence) > MAX_SENTENCE_LENGTH or len(clauses.tokens) > MAX_TOKENS:
        limit = f"{MAX_SENTENCE_LENGTH} characters or {MAX_TOKENS} unquoted words"
        raise UsageError(f"The sentence is longer than {limit}; shorten it.")
    readings = sorted(_readings(clauses).items(), key=lambda each: each[1])
    readings = [(parts, cost) for parts, cost in readings if parts]
    if not readings:
        return NotUnderstood(_why_not(sentence, subjects))
    parts, cost = readings[0]
    if fault := _fault(parts):
        return NotUnderstood(fault)
    is_tied = any(
        more - cost < costs.LOOSE / 2 and _changing(other) != _changing(parts)
        for other, more in readings[1:]
    )
    is_question = clauses.tokens[0].word in known.QUESTION_OPENERS
    if cost < costs.DOUBT and not is_tied and not is_question:
        return _checked(parts, workflow)
    if not _changing(parts):
        return NotUnderstood(_why_not(sentence, subjects))
    return Unsure(", ".join(_in_words(each, workflow) for each in parts))


def edits_in(workflow: Workflow, sentence: str, today: date | None = None) -> SentenceEdits:
    """The edits that the sentence asks for. Raises UnclearSentenceError if it is unclear."""
    result = read(workflow, sentence, today)
    if not isinstance(result, Settled):
        raise UnclearSentenceError(result)
    return result.edits


def adapt(workflow: Workflow, sentence: str, today: date | None = None) -> Workflow:
    """The workflow as the sentence changes it. Raises UnclearSentenceError if it is unclear."""
    return edits_in(workflow, sentence, today).applied(workflow)


def _add_followers(edits: SentenceEdits, workflow: Workflow) -> None:
    """Extends the edits to the typed texts that mention a value which they change."""
    old, new = workflow.defaults(), edits.applied(workflow).defaults()
    changed = {name: value for name, value in new.items() if value != old[name]}
    for name, value in following(workflow, changed).items():
        if name in new and name not in edits.values:
            edits.values[name] = value
            edits.notes.append(f"‹{name}› follows, and becomes {quoted(value)}.")


def _readings(clauses: Clauses) -> dict[_Parts, float]:
    """The cheapest ways to account for all tokens, found from left to right."""
    tokens = clauses.tokens
    chart: list[dict[_Parts, float]] = [{(): 0}, *({} for _ in tokens)]
    for start, token in enumerate(tokens):
        if not (so_far := sorted(chart[start].items(), key=lambda each: each[1])[:_MAX_READINGS]):
            continue
        for (parts, cost), end in [
            (((), _skipping(token)), start + 1),
            *clauses.starting_at(start),
        ]:
            for before, spent in so_far:
                joined = (*before, *(each for each in parts if each not in before))
                if spent + cost < chart[end].get(joined, costs.LIMIT):
                    chart[end][joined] = spent + cost
    return chart[-1]


def _skipping(token: Token) -> float:
    if token.is_filler or token.word == ":":
        return 0
    if token.word in _MEANINGFUL or token.is_quoted:
        return costs.LIMIT
    return costs.UNKNOWN_WORD * (1 if token.word else 2)


def _changing(parts: _Parts) -> set[ValueChange | NodeDrop]:
    return {each for each in parts if isinstance(each, NodeDrop) or each.new != each.old}


def _fault(parts: _Parts) -> str | None:
    news: dict[tuple[str | None, str], str] = {}
    for change in (each for each in parts if isinstance(each, ValueChange)):
        if change.fault:
            return change.fault
        if news.setdefault((change.parameter, change.old), change.new) != change.new:
            return f"It is not clear which is meant: {quoted(change.old)} has two replacements."
    return None


def _checked(parts: _Parts, workflow: Workflow) -> Settled | NotUnderstood:
    edits = SentenceEdits()
    for part in parts:
        if isinstance(part, NodeDrop):
            edits.drops.append(workflow.node(part.node))
        elif part.parameter and not part.is_everywhere:
            edits.values[part.parameter] = part.new
        else:
            edits.pairs[part.old] = part.new
    for old, new in edits.pairs.items():
        if old != new and SentenceEdits(pairs={old: new}).applied(workflow) == workflow:
            return NotUnderstood(f"Replacing {quoted(old)} would change nothing that is done.")
    _add_followers(edits, workflow)
    return Settled(edits)


def _in_words(part: ValueChange | NodeDrop, workflow: Workflow) -> str:
    if isinstance(part, NodeDrop):
        return f"skip {_in_quotes(workflow.node(part.node).name)}"
    if part.parameter:
        return f"{part.parameter} = {_in_quotes(part.new)}"
    return f"{_in_quotes(part.new)} instead of {_in_quotes(part.old)}"


def _in_quotes(text: str) -> str:
    return f"“{text}”" if '"' in text else f'"{text}"'


def _why_not(sentence: str, subjects: Subjects) -> str:
    for match in _OLD.finditer(sentence):
        old = match[match.lastindex or 0]
        if not old.strip():
            return f"The value to replace is empty. {_HOW}"
        if not subjects.holding(old, is_quoted=True):
            name = quoted(subjects.workflow.name)
            return advise(f"{quoted(old)} does not occur in {name}", "list_values")
    names = " or ".join(f"‹{each.parameter}›" for each in subjects.independent[:6])
    asked = f"Should {names} change, and to what? " if names else ""
    return f"It is not clear what {quoted(sentence)} changes. {asked}{_HOW}"
