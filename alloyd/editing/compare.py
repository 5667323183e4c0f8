"""The difference between two workflows, in words."""

from collections.abc import Iterator
from typing import Literal

from alloyd.domain.base import Frozen
from alloyd.domain.steps import Step
from alloyd.domain.text import outline
from alloyd.domain.wording import flow_words, quoted, step_words
from alloyd.domain.workflows import Node, Parameter, Workflow

_MODES = {"replay": "replays its steps", "agent": "is done by a model", "think": "only thinks"}


class Difference(Frozen):
    change: Literal["added", "removed", "changed"]
    subject: Literal["workflow", "node", "edge", "prompt", "step", "parameter"]
    words: str
    """What it is about, such as: Step 2 of “Sign in”."""
    before: str | None = None
    after: str | None = None
    node: str | None = None
    """The id of the node that it concerns."""


def differences(old: Workflow, new: Workflow) -> list[Difference]:
    """A line for each difference. Empty only if the workflows are equal."""
    found = [
        *_pair("workflow", "Name", old.name, new.name),
        *_parameters(old, new),
        *_nodes(old, new),
        *_pair("workflow", "Warnings", " ".join(old.warnings), " ".join(new.warnings)),
    ]
    if old != new and not found:
        return [Difference(change="changed", subject="workflow", words="The order of listing")]
    return found


def _pair(
    subject: str, words: str, before: str | None, after: str | None, node: str | None = None
) -> Iterator[Difference]:
    if before != after:
        change = "added" if before is None else "removed" if after is None else "changed"
        fields = {"subject": subject, "words": words, "before": before, "after": after}
        yield Difference.model_validate({"change": change, "node": node} | fields)


def _parameters(old: Workflow, new: Workflow) -> Iterator[Difference]:
    was, now = ({each.name: each for each in side.parameters} for side in (old, new))
    for name in was | now:
        before, after = was.get(name), now.get(name)
        yield from _pair("parameter", f"Parameter ‹{name}›", _value(before), _value(after))
        if before and after:
            about = f"Description of ‹{name}›"
            yield from _pair("parameter", about, before.description, after.description)


def _value(parameter: Parameter | None) -> str | None:
    if parameter is None:
        return None
    if parameter.kind == "secret":
        return f"a secret for {parameter.site}"
    return "no default" if parameter.default is None else parameter.default


def _nodes(old: Workflow, new: Workflow) -> Iterator[Difference]:
    was, now = ({node.id: node for node in side.nodes} for side in (old, new))
    known = was | now
    for id_, node in known.items():
        before, after = was.get(id_), now.get(id_)
        if before == after:
            continue
        called = [side.name if side else None for side in (before, after)]
        yield from _pair("node", "Node", called[0], called[1], id_)
        empty = Node(id=id_, name=node.name)
        yield from _steps(before or empty, after or empty)
        if after and not before and after.mode != "replay":
            yield from _task(after)
        if before and after:
            yield from _settings(before, after)
            flows = [". ".join(flow_words(*side)) or None for side in ((before, old), (after, new))]
            yield from _pair("node", f"When {quoted(node.name)} runs", flows[0], flows[1], id_)
            for parent in dict.fromkeys(before.after + after.after):
                edge = f"{quoted(node.name)} waits for {quoted(known[parent].name)}"
                sides = (edge if parent in side.after else None for side in (before, after))
                yield from _pair("edge", "Order", next(sides), next(sides), id_)


def _task(node: Node) -> Iterator[Difference]:
    """What a new node is told to do, since it has no steps that would show it."""
    name = quoted(node.name)
    yield from _pair("node", name, None, _MODES[node.mode], node.id)
    yield from _pair("node", f"Start of {name}", None, outline(node.start) or None, node.id)
    for part, text in node.prompt:
        yield from _pair("prompt", f"Prompt of {name}: {part}", None, text or None, node.id)


def _settings(old: Node, new: Node) -> Iterator[Difference]:
    name = quoted(new.name)
    yield from _pair("node", name, _MODES[old.mode], _MODES[new.mode], new.id)
    yield from _pair("node", f"Tools of {name}", ", ".join(old.tools), ", ".join(new.tools), new.id)
    yield from _pair("node", f"Start of {name}", outline(old.start), outline(new.start), new.id)
    # The prompt of a node that replays only mirrors its name and steps, which are listed already.
    if new.mode != "replay" or (old.steps, old.name) == (new.steps, new.name):
        for part, text in new.prompt:
            words = f"Prompt of {name}: {part}"
            yield from _pair("prompt", words, getattr(old.prompt, part), text, new.id)


def _steps(old: Node, new: Node) -> Iterator[Difference]:
    was, now = ({step.id: step for step in side.steps} for side in (old, new))
    places = {step.id: n for side in (old, new) for n, step in enumerate(side.steps, 1)}
    for id_ in was | now:
        before, after = _words(was.get(id_)), _words(now.get(id_))
        if before == after and was[id_] != now[id_]:
            after = f"{after} (changed in its details)"
        yield from _pair("step", f"Step {places[id_]} of {quoted(new.name)}", before, after, new.id)
    first, then = (
        "; ".join(step_words(now[id_]) for id_ in side if id_ in was and id_ in now)
        for side in (was, now)
    )
    yield from _pair("step", f"Order of steps in {quoted(new.name)}", first, then, new.id)


def _words(step: Step | None) -> str | None:
    if step is None:
        return None
    marks = {"changes the site": step.commits, "optional": step.optional}
    return step_words(step) + "".join(f" [{mark}]" for mark, holds in marks.items() if holds)
