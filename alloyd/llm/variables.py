"""The identifier's work that code can do: what varies in a workflow, and what follows from it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

from alloyd.domain.meaning import whole
from alloyd.domain.text import references
from alloyd.domain.workflows import Workflow
from alloyd.llm.phrases import Kind, is_name, kind_of, tokens


@dataclass(frozen=True)
class Variable:
    name: str
    value: str
    description: str
    parameters: tuple[str, ...]
    """Those that hold it, as all or part of their value."""

    @property
    def kind(self) -> Kind:
        return kind_of(self.value)

    def set_to(self, new: str, defaults: Mapping[str, str]) -> dict[str, str]:
        return {name: defaults[name].replace(self.value, new, 1) for name in self.parameters}


def variables(workflow: Workflow) -> list[Variable]:
    """Without a parameter that only follows another, as "Paris hotels" follows "Paris"."""
    given = {p.name: p for p in workflow.parameters if p.default and p.kind in ("text", "choice")}
    values = {name: each.default or "" for name, each in given.items()}
    free = _free_texts(workflow)
    own = {
        name: value
        for name, value in values.items()
        if name not in free or not any(_places(other, value) for other in values.values())
    }
    found: list[Variable] = []
    for name, value in own.items():
        if any(name in each.parameters for each in found):
            continue
        shared = (
            (core, holders)
            for core in (_names(value) if name in free else ())
            if len(holders := [n for n in own if n in free and _places(core, own[n])]) > 1
        )
        core, holders = next(shared, (value, [name]))
        found.append(Variable(name, core, given[name].description, tuple(holders)))
    return found


def following(workflow: Workflow, changed: Mapping[str, str]) -> dict[str, str]:
    """New values for the typed texts that mention a value which `changed` replaces."""
    defaults = workflow.defaults()
    found = {}
    for name in _free_texts(workflow) - changed.keys():
        text, edge = defaults[name], len(defaults[name])
        places = [(s, new) for n, new in changed.items() for s in _places(defaults[n], text)]
        for (start, end), new in sorted(places, reverse=True):
            if end <= edge:
                text, edge = text[:start] + new + text[end:], start
        if text != defaults[name]:
            found[name] = text
    return found


def full_name(old: str, new: str, workflow: Workflow) -> str:
    """In "Pixel 9 instead of iPhone", iPhone is short for the "iPhone 17 Pro" that was shown."""
    if not (re.search(r"\D \S*\d", new) and not re.search(r"\d", old)):
        return old
    values = list(workflow.defaults().values())
    longer = {
        name
        for value in values
        for name in _names(value)
        if re.match(rf"{re.escape(old)} \S*\d", name)
    }
    return longer.pop() if len(longer) == 1 and old not in values else old


def _free_texts(workflow: Workflow) -> set[str]:
    """What is typed. Where something is changed, not what also picks out a record."""
    steps = list(workflow.steps())
    typed = {r.name for step in steps if step.kind == "enter" for r in references(step.value)}
    if any(step.commits for step in steps):
        pins = (pin for step in steps if step.aim for pin in step.aim.pins())
        typed -= {ref.name for pin in pins for ref in references(pin.text)}
    return {p.name for p in workflow.parameters if p.kind == "text" and p.default} & typed


def _names(value: str) -> Iterator[str]:
    for named, group in groupby(tokens(value), lambda word: is_name(word[0])):
        if named and (run := list(group)):
            yield value[run[0].start() : run[-1].end()]


def _places(part: str, text: str) -> list[tuple[int, int]]:
    """Where it stands among ordinary words. "York" in "New York" is another thing."""
    if part == text or len(part) < 3 or kind_of(part) == "number" or kind_of(text) != "text":
        return []
    places = []
    for match in whole(part).finditer(text):
        before = re.search(r"(\S*)( ?)$", text[: match.start()][-100:])
        after = re.match(r"([,.!?:;]?)(?:\s+(\S*)|$)", text[match.end() :])
        opens = before and (not before[1] or (before[2] and not is_name(before[1])))
        if opens and after and (after[1] or not is_name(after[2] or "")):
            places.append(match.span())
    return places
