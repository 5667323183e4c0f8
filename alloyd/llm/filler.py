"""The filler: gives variables their values from a sentence. Code goes first, then the model."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from alloyd.domain.meaning import words
from alloyd.domain.wording import quoted
from alloyd.llm.client import Model
from alloyd.llm.phrases import ADDRESS, Phrase, is_name, is_plain, phrases, tokens
from alloyd.llm.prompts import prompt
from alloyd.llm.variables import Variable

MOST_VARIABLES = 25
MOST_PHRASES = 12
FOLLOWS = "(follows)"
NONE = "(none)"
_LINKS = ("is", "are", "be", "to", "of", "the", "as")
_DATE_FORMS = ("%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%Y", "%d %B %Y", "%B %d, %Y", "%d %b %Y")


@dataclass
class Filling:
    values: dict[Variable, str] = field(default_factory=dict)
    assumed: list[str] = field(default_factory=list)
    """What was taken for granted and may be wrong, a sentence each."""

    def put(self, variable: Variable, phrase: Phrase) -> None:
        value = phrase.text
        if variable.kind == "date":
            value = _as_date(value, variable.value)
            if not re.search(r"\d{4}", phrase.text):
                self.assumed.append(f"Assumed that {quoted(phrase.text)} is {quoted(value)}.")
        self.values[variable] = value


class _Value(BaseModel):
    value: str = Field(min_length=1, max_length=300)


def fill_in_code(
    sentence: str, variables: Sequence[Variable], *, only_named: bool = False
) -> Filling | None:
    """Only if each value fits one variable, and no other word of the sentence says anything."""
    found, filling = phrases(sentence), Filling()
    marked = [each for each in found if each.marked]
    for phrase in marked:
        fits = [each for each in variables if _fits(phrase, each)]
        named = _named(phrase, sentence, fits)
        fits = named or ([] if only_named else fits)
        if len(fits) != 1 or fits[0] in filling.values:
            return None
        filling.put(fits[0], phrase)
    known = {_stem(word) for each in filling.values for word in words(each.name)}
    left = [
        word
        for word in tokens(sentence)
        if not (is_plain(word[0]) or _stem(word[0].lower()) in known)
        if not any(each.start <= word.start() < each.end for each in marked)
    ]
    if marked and not left:
        return filling
    texts = [each for each in variables if each.kind == "text"]
    if marked or only_named or len(texts) != 1 or not found:
        return None
    bare = found[0]
    is_alike = not all(is_name(word[0]) for word in tokens(texts[0].value))
    if is_alike and len(left) > 1 and all(bare.start <= word.start() < bare.end for word in left):
        return Filling({texts[0]: bare.text}, [_took(bare, texts[0])])
    return None


async def fill(sentence: str, variables: Sequence[Variable], model: Model) -> Filling | None:
    """None if the model's choice passes over a value in the sentence, or uses one twice."""
    found, variables = phrases(sentence), variables[:MOST_VARIABLES]
    offers = {v: {_line(p.text): p for p in found if _fits(p, v)} for v in variables}
    if not any(offers.values()) or len(found) > MOST_PHRASES:
        return None
    now = {each.name: _line(each.value) for each in variables}
    about = "".join(f"{each.name}: {each.description}\n" for each in variables if each.description)
    asked = f"{about}Form: {json.dumps(now, ensure_ascii=False)}\nRequest: {sentence}"
    options = {each.name: [now[each.name], *offers[each], FOLLOWS] for each in variables}
    chosen = await choose(model, "filler", asked, options)
    picked = {
        each: offers[each][text]
        for each in variables
        if (text := chosen[each.name]) not in (now[each.name], FOLLOWS)
    }
    used = list(picked.values())
    unused = [p for p in found if p.marked and _line(p.text) not in chosen.values()]
    if not used or any(sum(one.overlaps(other) for other in used) > 1 for one in used):
        return None
    if any(not any(each.overlaps(other) for other in used) for each in unused):
        return None
    filling = Filling()
    for variable, phrase in picked.items():
        filling.put(variable, phrase)
        if _named(phrase, sentence, variables) != [variable]:
            filling.assumed.append(_took(phrase, variable))
    for variable in (each for each in variables if chosen[each.name] == FOLLOWS):
        question = f"{asked}\nField: {variable.name}"
        said = await model.ask("filler", prompt("filler_value"), question, _Value, longest=100)
        if (value := said.value.strip()) and value != variable.value:
            filling.values[variable] = value
            filling.assumed.append(
                f"Assumed {quoted(value)} for ‹{variable.name}›; the sentence does not say so."
            )
    return filling


async def task_meant(clause: str, tasks: Sequence[str], model: Model) -> int | None:
    labels = [f"{number}. {_line(task)}" for number, task in enumerate(tasks, 1)]
    asked = "\n".join([*labels, f"Request: {clause}"])
    label = (await choose(model, "filler_task", asked, {"unwanted": [*labels, NONE]}))["unwanted"]
    return None if label == NONE else labels.index(label)


async def host_of_site(name: str, model: Model) -> str | None:
    said = await model.ask("filler", prompt("filler_site"), name, _Value, longest=40)
    host = re.sub(r"^https?://", "", said.value.strip().lower()).rstrip("/")
    bears_name = "".join(words(name)) in "".join(words(host))
    return host if bears_name and "/" not in host and ADDRESS.fullmatch(host) else None


async def choose(
    model: Model, agent: str, asked: str, options: dict[str, list[str]]
) -> dict[str, str]:
    """One closed question for each key."""
    literal: Any = Literal
    fields: dict[str, Any] = {
        f"field_{number}": (literal[tuple(choices)], Field(alias=name))
        for number, (name, choices) in enumerate(options.items())
    }
    form = create_model("Choices", **fields)
    purpose, longest = agent.partition("_")[0], 60 * (len(options) + 1)
    said = await model.ask(purpose, prompt(agent), asked, form, longest=longest)
    return dict(said.model_dump(by_alias=True))


def _took(phrase: Phrase, variable: Variable) -> str:
    return f"Assumed that {quoted(phrase.text)} is the new ‹{variable.name}›."


def _line(text: str) -> str:
    return quoted(text.replace('"', "'"), 100)[1:-1]


def _stem(word: str) -> str:
    return word.removesuffix("s")


def _fits(phrase: Phrase, variable: Variable) -> bool:
    return phrase.kind == variable.kind


def _named(phrase: Phrase, sentence: str, variables: Sequence[Variable]) -> list[Variable]:
    """Those whose name stands right before it, or after it as in "3 guests"."""
    before = [*map(_stem, words(re.split(r"[,;]", sentence[: phrase.start])[-1]))]
    after = [*map(_stem, words(re.split(r"[,;]", sentence[phrase.end :])[0]))]
    shorter = before[:-1] if before[-1:] and before[-1] in map(_stem, _LINKS) else before
    named = []
    for each in variables:
        name = [*map(_stem, words(each.name))]
        follows = after[: len(name)] == name and not is_plain(each.name)
        if name and (follows or name in (before[-len(name) :], shorter[-len(name) :])):
            named.append(each)
    return named


def _as_date(text: str, shown: str) -> str:
    """In the form of the demonstrated date, where that form is beyond doubt."""
    from dateutil.parser import parse

    forms = {}
    for form in _DATE_FORMS:
        with suppress(ValueError):
            forms[form] = datetime.strptime(shown, form).replace(tzinfo=UTC)
    is_doubtful = re.fullmatch(r"\d\d?[./]\d\d?[./]\d{4}", text) or sum("/" in f for f in forms) > 1
    if forms and not is_doubtful:
        form, old = next(iter(forms.items()))
        with suppress(ValueError):
            return parse(text, default=old).strftime(form)
    return text
