"""Judges whether a stretch of a sentence is a new value for a subject, by its kind and shape."""

import re
from dataclasses import dataclass
from itertools import pairwise

from alloyd.adapting.costs import DOUBT, HINT
from alloyd.adapting.kinds import cased_like, in_digits, is_name, is_relative_date, kind_of
from alloyd.adapting.subjects import Subject, Subjects, slip_cost
from alloyd.adapting.tokens import Token
from alloyd.parsing import vocabulary as known
from alloyd.parsing.meaning import words

_DESCRIBING = re.compile(r"[a-z]{3,}(?:ly|ed|ing|able|ful|less|ous)")
_SYNTAX = ("instead", "rather", "->", "=>", "→", "=", ";")
_FRAME = known.NEVER_A_VALUE | known.PREPOSITIONS | known.DETERMINERS
_EDGE = Token("", 0, 0, word=".", is_filler=True)


@dataclass(frozen=True)
class TokenSpan:
    """The tokens from `start` up to `end`, in their sentence."""

    sentence: str
    all: list[Token]
    start: int
    end: int

    @property
    def tokens(self) -> list[Token]:
        return self.all[self.start : self.end]

    @property
    def is_quoted(self) -> bool:
        return self.end - self.start == 1 and self.all[self.start].is_quoted

    @property
    def text(self) -> str:
        first, last = self.all[self.start], self.all[self.end - 1]
        return first.text if self.is_quoted else self.sentence[first.start : last.end]

    @property
    def before(self) -> Token:
        return self.all[self.start - 1] if self.start else _EDGE

    @property
    def after(self) -> Token:
        return self.all[self.end] if self.end < len(self.all) else _EDGE


def value_for(
    subject: Subject, span: TokenSpan, subjects: Subjects, *, is_introduced: bool
) -> tuple[str, float] | None:
    """The value and the cost of reading it so, or None if it cannot be one.

    `is_introduced`: a word such as "to" shows where it starts.
    """
    text = span.text
    if option := _option(subject, span):
        return option
    if span.is_quoted:
        return text, 0
    if any(each.is_quoted or each.word in _SYNTAX for each in span.tokens):
        return None
    if span.tokens[0].is_break or span.tokens[-1].is_break:
        return None
    if subject.kind == "number" and kind_of(number := in_digits(text)) == "number":
        is_relative = any(each.word in known.RELATIVE for each in span.all[: span.start])
        return number, DOUBT * (is_relative and span.before.word != "to")
    kind = "date" if subject.kind == "date" and is_relative_date(text) else kind_of(text)
    if kind == subject.kind != "text":
        return text, 0
    if subject.kind != "text":
        return (text, 2 * DOUBT) if is_name(text) and subject.kind != "date" else None
    cost = _text_cost(subject, span, subjects, is_introduced)
    if cost is None:
        return None
    has_digits = [bool(re.search(r"\d", each)) for each in subject.old.split()]
    is_unlike = kind not in ("text", "address") and is_name(subject.old) and not any(has_digits)
    is_unlike |= bool(has_digits) and all(has_digits) and not is_name(text)
    cost += DOUBT * (is_unlike or bool(subject.options))
    cost += HINT * min(abs(len(text.split()) - len(has_digits)), 3)
    return cased_like(text, subject.old), cost


def _option(subject: Subject, span: TokenSpan) -> tuple[str, float] | None:
    if span.text in subject.options:
        return span.text, 0
    text = span.text if span.is_quoted else in_digits(span.text)
    if same := [each for each in subject.options if each.casefold() == text.casefold()]:
        return same[0], 0
    if span.is_quoted or not (said := words(text)) or set(said) <= known.FILLER:
        return None
    close = [each for each in subject.options if slip_cost(text, each) is not None]
    close = close or [each for each in subject.options if words(each)[: len(said)] == said]
    return (close[0], DOUBT) if len(close) == 1 else None


def _text_cost(
    subject: Subject, span: TokenSpan, subjects: Subjects, introduced: bool
) -> float | None:
    tokens = span.tokens
    said = {each.word for each in tokens}
    is_prose = introduced and not is_name(subject.old) and len(subject.old.split()) > 1
    if not is_prose and said & (known.NEGATIONS | known.CONDITIONS):
        return None
    if all(each.is_filler for each in tokens) or tokens[0].word in known.VAGUE - {"next", "old"}:
        return None
    is_name_of_field = any(cost < DOUBT for _, cost in subjects.named(span.text))
    if is_name_of_field and not tokens[0].is_marked:
        return None
    doubts = [
        is_name_of_field,
        _names_another_field(subject, span, subjects),
        tokens[-1].is_closing,
        bool(said & {":", "?", "or"}),
        not tokens[0].is_marked and span.before.word in known.DETERMINERS,
        not tokens[-1].is_marked and _runs_on(span, is_prose),
        _is_description(span, subject),
    ]
    if is_prose:
        orders = known.COMMANDS | known.NEGATIONS | known.CONDITIONS | {"skip", "also", "keep"}
        doubts.append(bool(said & known.CONDITIONS))
        pairs = pairwise(tokens)
        doubts.append(any(one.is_break and two.word in orders | known.VAGUE for one, two in pairs))
    else:
        doubts += _name_doubts(subject, span, introduced)
    return DOUBT * sum(doubts)


def _name_doubts(subject: Subject, span: TokenSpan, introduced: bool) -> list[bool]:
    """Reasons to think that a short value has taken in other words, or lost some of its own."""
    tokens, before = span.tokens, span.before
    first, old_length = tokens[0], len(subject.old.split())
    joiners = known.NAME_JOINERS | ({"to", ","} if introduced or "," in subject.old else set())
    plain = [each for each in tokens if not each.is_marked]
    opens_name = first.is_first and first.word in known.NAME_OPENERS and len(tokens) > 1
    doubts = [
        first.is_filler and not opens_name,
        tokens[-1].is_filler,
        any(each.word in known.VAGUE for each in plain),
    ]
    if first.is_marked and before.is_first and before.is_marked and not before.is_stop:
        doubts.append(before.word not in known.NEVER_A_VALUE - known.NAME_OPENERS)
    if any(each.text != each.text.lower() for each in tokens[first.is_first :]):
        loose = [each for each in plain if each.word not in joiners]
        is_mixed_too = not is_name(subject.old) and first.is_marked
        is_mixed_too &= not any(each.is_filler for each in loose)
        is_cut = not first.is_marked and not (introduced and first.word in joiners)
        doubts.append((bool(loose) or is_cut) and not is_mixed_too)
    elif plain:
        is_firm = tokens[-1].word.rstrip(".") in known.LEGAL_FORMS
        inner = [each for each in tokens[1:-1] if not (is_firm and each.word in joiners)]
        longest = max(old_length, 2) + (introduced or not is_name(subject.old)) + is_firm
        doubts += [
            any(each.is_filler for each in inner),
            len(tokens) > longest,
            # Its first word may be a verb that the reader does not know.
            first.is_marked and first.text.isalpha() and is_name(subject.old),
            not introduced
            and not before.is_stop
            and before.is_filler
            and before.word not in _FRAME
            and not before.is_closing,
        ]
    return doubts


def _names_another_field(subject: Subject, span: TokenSpan, subjects: Subjects) -> bool:
    tokens = span.tokens
    return len(tokens) > 1 and any(
        (other.parameter != subject.parameter or place < len(tokens) - 1) and cost < DOUBT
        for place, token in enumerate(tokens)
        if not token.is_marked or (place and tokens[place - 1].is_break)
        for other, cost in subjects.named(token.text)
    )


def _runs_on(span: TokenSpan, is_prose: bool) -> bool:
    """Whether what looks like filler after a lower-case value may be the rest of it."""
    rest: list[Token] = []
    for token in span.all[span.end :]:
        if token.is_break and (rest or not is_prose):
            break
        rest += [] if token.is_break else [token]
    if is_prose and not span.after.is_break and span.after.word not in ("instead", "please"):
        return True
    return all(each.is_filler for each in rest) and not all(each.is_closing for each in rest)


def _is_description(span: TokenSpan, subject: Subject) -> bool:
    """As in "the city is misspelled" or "Definitely not Tokyo"."""
    plain = [each.word for each in span.tokens if each.word and not each.is_marked]
    if span.tokens[0].is_first and (span.after.word == "not" or len(span.tokens) > 1):
        plain.append(span.tokens[0].word)
    is_predicate = span.before.word in known.COPULAS and not span.tokens[0].is_marked
    if is_predicate and is_name(subject.old) and span.sentence != span.sentence.lower():
        return True
    is_suspect = is_predicate or is_name(subject.old) or span.after.word == "not"
    return is_suspect and any(_DESCRIBING.fullmatch(each) for each in plain)
