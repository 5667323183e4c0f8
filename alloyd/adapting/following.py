"""Updates typed texts that mention a changed value, as "hotels in Paris" mentions "Paris"."""

import re
from collections.abc import Mapping

from alloyd.adapting.kinds import kind_of
from alloyd.domain.text import references
from alloyd.domain.workflows import Workflow
from alloyd.parsing.meaning import whole

_NAME = re.compile(r"\b(?:\w*[A-Z\d]\S*\b ?)+")


def followers(workflow: Workflow) -> set[str]:
    """The parameters whose text mentions the value of another."""
    defaults = workflow.defaults()
    return {
        name
        for name in _free_texts(workflow)
        if any(_places(other, defaults[name]) for other in defaults.values())
    }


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
    """The whole value that `old` is short for: "iPhone 17 Pro" in "Pixel 9 instead of iPhone"."""
    if not (re.search(r"\D \S*\d", new) and not re.search(r"\d", old)):
        return old
    values = list(workflow.defaults().values())
    longer = {
        name
        for value in values
        for name in map(str.strip, _NAME.findall(value))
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


def _places(part: str, text: str) -> list[tuple[int, int]]:
    """Where it stands among ordinary words. "York" in "New York" is another thing."""
    if part == text or len(part) < 3 or kind_of(part) == "number" or kind_of(text) != "text":
        return []
    places = []
    for match in whole(part).finditer(text):
        before = re.search(r"(\S*)( ?)$", text[: match.start()][-100:])
        after = re.match(r"([,.!?:;]?)(?:\s+(\S*)|$)", text[match.end() :])
        opens = before and (not before[1] or (before[2] and not _NAME.search(before[1])))
        if opens and after and (after[1] or not _NAME.match(after[2] or "")):
            places.append(match.span())
    return places
