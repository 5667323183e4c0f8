"""Turns each match of the grammar in a sentence into the changes that it may ask for."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from alloyd.adapting.costs import DOUBT, LIMIT, LOOSE
from alloyd.adapting.following import full_name
from alloyd.adapting.grammar import LONGEST, ClauseAction, Slots, matches
from alloyd.adapting.kinds import is_name, is_relative_date, kind_of, numeric_dates, written_like
from alloyd.adapting.subjects import Match, Subject, Subjects
from alloyd.adapting.tokens import tokens_of
from alloyd.adapting.values import TokenSpan, value_for
from alloyd.errors import AlloyError
from alloyd.parsing import vocabulary as known


@dataclass(frozen=True)
class ValueChange:
    old: str
    new: str
    parameter: str | None = None
    """The parameter whose whole value `old` is."""
    is_everywhere: bool = field(default=False, compare=False)
    """It was asked for by its old text, so it applies wherever that stands."""
    fault: str = field(default="", compare=False)
    """Why `new` cannot be written as the site writes it."""


@dataclass(frozen=True)
class NodeDrop:
    node: str


Clause = tuple[tuple[ValueChange | NodeDrop, ...], float]
"""With its cost."""


class Clauses:
    def __init__(self, sentence: str, subjects: Subjects, today: date | None) -> None:
        self.tokens = tokens_of(sentence)
        self._sentence = sentence
        self._subjects = subjects
        self._today = today
        self._ends: dict[tuple[str, int], list[int]] = {}
        self._matches: dict[tuple[str, int, int], list[Match]] = {}

    def starting_at(self, start: int) -> Iterator[tuple[Clause, int]]:
        """Each clause that may start there, with its end."""
        for act, slots, end in matches(self.tokens, start, self._ends_of):
            for clause in self._meanings(act, slots, self._span(start, end)):
                yield clause, end

    def _span(self, start: int, end: int) -> TokenSpan:
        return TokenSpan(self._sentence, self.tokens, start, end)

    def _ends_of(self, slot: str, start: int) -> list[int]:
        if (slot, start) not in self._ends:
            ends = []
            for end, token in enumerate(self.tokens[start : start + LONGEST[slot]], start + 1):
                is_past = token.is_quoted or token.word == "instead"
                if end > start + 1 and (is_past or self.tokens[start].is_quoted):
                    break
                if slot in ("NEW", "TASK") or self._found(slot, start, end):
                    ends.append(end)
            self._ends[slot, start] = ends
        return self._ends[slot, start]

    def _found(self, slot: str, start: int, end: int) -> list[Match]:
        if (key := (slot, start, end)) not in self._matches:
            span = self._span(start, end)
            if slot == "OLD":
                is_cut = span.tokens[0].is_stop
                found = (
                    [] if is_cut else self._subjects.holding(span.text, is_quoted=span.is_quoted)
                )
            else:
                is_words = all(each.text[:1].isalnum() for each in span.tokens)
                found = self._subjects.named(span.text) if is_words else []
            self._matches[key] = found
        return self._matches[key]

    def _meanings(self, act: ClauseAction, slots: Slots, clause: TokenSpan) -> Iterator[Clause]:
        if act == "drop":
            nodes = self._subjects.nodes_called(self._span(*slots["TASK"]).text)
            is_whole = clause.after.is_break or clause.after.is_closing
            if nodes and is_whole and not any(each.is_break for each in clause.tokens):
                yield tuple(NodeDrop(node.id) for node in nodes), 0
        elif act == "exchange":
            first, second = (self._found(slot.rstrip("2"), *at) for slot, at in slots.items())
            for one, cost in first:
                for other, more in second:
                    if one != other:
                        changes = (
                            ValueChange(a.old, b.old, a.parameter, "OLD" in slots)
                            for a, b in ((one, other), (other, one))
                        )
                        yield tuple(changes), cost + more
        elif act == "set":
            yield from self._settings(slots, clause)
        else:
            for subject, cost in self._meant(slots):
                new = subject.old if act == "keep" else ""
                yield (ValueChange(subject.old, new, subject.parameter),), cost

    def _meant(self, slots: Slots) -> list[Match]:
        """The subjects on which all the names and the old value in a clause agree."""
        groups = [
            dict(self._found(slot.rstrip("23"), *at)) for slot, at in slots.items() if slot != "NEW"
        ]
        common = (each for each in groups[0] if all(each in group for group in groups))
        return [(each, sum(group[each] for group in groups)) for each in common]

    def _settings(self, slots: Slots, clause: TokenSpan) -> Iterator[Clause]:
        new = self._span(*slots["NEW"])
        if len(slots) == 1:
            yield from self._unnamed(new)
            return
        old = self._span(*slots["OLD"]) if "OLD" in slots else None
        names = [self._span(*at) for slot, at in slots.items() if slot.startswith("NAME")]
        is_introduced = new.start > clause.start and (
            old is None or new.before.word not in known.NEVER_A_VALUE - {"with", "is", "be"}
        )
        meant = self._meant(slots)
        for subject, cost in meant:
            if not (value := value_for(subject, new, self._subjects, is_introduced=is_introduced)):
                continue
            cost += sum(self._name_cost(name, new, subject) for name in names)  # noqa: PLW2901
            if old and not old.is_quoted and not subject.parameter and old.text != subject.old:
                # "The country" is more likely a field that is not there than a link's text.
                cost += DOUBT * (old.before.word == "the")  # noqa: PLW2901
            is_everywhere = old is not None and not names and not self._is_its_name(old, subject)
            change = self._change(subject, value[0], old, is_everywhere)
            if old and old.is_quoted and is_everywhere:
                others = (self._change(each, value[0], old, True) for each, _ in meant)
                yield tuple(others), cost + value[1]
                return
            yield (change,), cost + value[1]

    def _is_its_name(self, old: TokenSpan, subject: Subject) -> bool:
        is_value = old.text.casefold() == subject.old.casefold()
        return not is_value and any(each == subject for each, _ in self._subjects.named(old.text))

    def _name_cost(self, name: TokenSpan, new: TokenSpan, subject: Subject) -> float:
        """What speaks against these words being a name at this place."""
        first = name.tokens[0]
        if first.word in known.PREPOSITIONS | {"from"} and name.end - name.start == 1:
            # "Change it to Rome" does not name the field "To", but "fly to Rome" does.
            clause = self.tokens[max(name.start - 4, 0) : name.start]
            is_change = any(each.word in known.CHANGING | {"swap"} for each in clause)
            is_noun = name.before.word == "the" or name.end < new.start
            return 2 * DOUBT * (name.start >= new.end or (is_change and not is_noun))
        if name.end == new.start and new.tokens[0].is_filler and not subject.options:
            return LIMIT
        if new.is_quoted or subject.kind != "text" or subject.options:
            return 0
        if name.start == new.end:
            return 0 if subject.is_choice and is_name(new.text) else 2 * DOUBT
        # With no word between them, lower-case words may only go on about the field.
        is_made = any(each.word == "make" for each in self.tokens[: name.start][-2:])
        is_remark = name.before.word in known.DETERMINERS and not is_made
        is_joined = name.end == new.start and not new.tokens[0].is_marked
        return DOUBT * (is_joined and (is_remark or first.is_marked))

    def _unnamed(self, new: TokenSpan) -> Iterator[Clause]:
        """A value that stands alone belongs to the one parameter that it fits."""
        if not (new.before.is_filler and new.after.is_filler) or new.text.lower() == "one":
            return
        fits = []
        texts = [each for each in self._subjects.independent if each.kind == "text"]
        texts = [each for each in texts if not each.options]
        for subject in self._subjects.independent:
            if not (found := value_for(subject, new, self._subjects, is_introduced=False)):
                continue
            value, cost = found
            if subject in texts:
                is_marked = new.is_quoted or any(
                    each.is_marked and not each.is_first for each in new.tokens
                )
                is_place = new.before.word in ("to", "on", "at", "in")
                is_sure = is_marked and len(texts) == 1 and not is_place
                if is_marked or new.tokens[0].is_marked or len(texts) == 1:
                    fits.append((subject, value, cost + (2 * LOOSE if is_sure else DOUBT)))
            elif self._is_of_its_kind(subject, value, new):
                fits.append((subject, value, cost + LOOSE + DOUBT * _may_mean_more(subject, new)))
        is_shared = sum(subject not in texts for subject, _, _ in fits) > 1
        for subject, value, cost in fits:
            yield (self._change(subject, value, None, False),), cost + DOUBT * is_shared

    def _is_of_its_kind(self, subject: Subject, value: str, new: TokenSpan) -> bool:
        if subject.options:
            return value in subject.options and not new.tokens[0].is_filler
        return kind_of(value) == subject.kind or (
            subject.kind == "date" and is_relative_date(value)
        )

    def _change(
        self, subject: Subject, new: str, said: TokenSpan | None, everywhere: bool
    ) -> ValueChange:
        old = subject.old
        if said and not said.is_quoted and not subject.parameter:
            old = full_name(old, new, self._subjects.workflow)
        # The way in which the user wrote the old date shows how to read the new one.
        if said and said.text != old:
            orders = [order for order, day in numeric_dates(said.text).items() if day == old]
            new = numeric_dates(new).get(orders[0], new) if len(orders) == 1 else new
        try:
            new = new if subject.is_choice else written_like(new, old, self._today)
        except AlloyError as error:
            return ValueChange(
                old, new, subject.parameter, everywhere, f"That is not clear: {error}."
            )
        return ValueChange(old, new, subject.parameter, everywhere)


def _may_mean_more(subject: Subject, new: TokenSpan) -> bool:
    """As in "at 5", "run it tomorrow" or "no", where the value may not be for the field."""
    if subject.kind == "number":
        is_far = abs(len(new.text) - len(subject.old)) > 2 and new.text[-1:].isdigit()
        return is_far or new.before.word in ("at", "on", "in", "about")
    if subject.kind == "date":
        return is_relative_date(new.text) and new.before.word not in ("for", "use", "with")
    return new.tokens[0].word in known.NEGATIONS | known.VAGUE
