"""Asks a model which of a sentence's phrases is the new value of which parameter."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from alloyd.domain.wording import quoted
from alloyd.llm.client import ModelClient
from alloyd.llm.phrases import ADDRESS, Phrase, kind_of, phrases
from alloyd.llm.prompts import prompt
from alloyd.parsing.meaning import words

MAX_VARIABLES = 25
MAX_PHRASES = 12
FOLLOWS = "(follows)"
NONE = "(none)"


@dataclass(frozen=True)
class Variable:
    name: str
    value: str
    description: str


@dataclass
class Filling:
    values: dict[Variable, str] = field(default_factory=dict)
    assumed: list[str] = field(default_factory=list)
    """What was taken for granted and may be wrong, a sentence each."""


class _Value(BaseModel):
    value: str = Field(min_length=1, max_length=300)


async def fill(sentence: str, variables: Sequence[Variable], model: ModelClient) -> Filling | None:
    """None if the model's choice passes over a value in the sentence, or uses one twice."""
    found, variables = phrases(sentence), variables[:MAX_VARIABLES]
    offers = {v: {_line(p.text): p for p in found if p.kind == kind_of(v.value)} for v in variables}
    if not any(offers.values()) or len(found) > MAX_PHRASES:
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
        filling.values[variable] = phrase.text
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


async def task_meant(clause: str, tasks: Sequence[str], model: ModelClient) -> int | None:
    labels = [f"{number}. {_line(task)}" for number, task in enumerate(tasks, 1)]
    asked = "\n".join([*labels, f"Request: {clause}"])
    label = (await choose(model, "filler_task", asked, {"unwanted": [*labels, NONE]}))["unwanted"]
    return None if label == NONE else labels.index(label)


async def host_of_site(name: str, model: ModelClient) -> str | None:
    said = await model.ask("filler", prompt("filler_site"), name, _Value, longest=40)
    host = re.sub(r"^https?://", "", said.value.strip().lower()).rstrip("/")
    bears_name = "".join(words(name)) in "".join(words(host))
    return host if bears_name and "/" not in host and ADDRESS.fullmatch(host) else None


async def choose(
    model: ModelClient, agent: str, asked: str, options: dict[str, list[str]]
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
