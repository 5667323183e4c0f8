"""The fixed texts of a step, and rewriting every text of a workflow at once."""

import re
from collections.abc import Callable, Mapping

from alloyd.domain.step_kinds import has
from alloyd.domain.steps import Aim, Pin, Step
from alloyd.domain.targets import Target
from alloyd.domain.text import Ref, Text
from alloyd.domain.workflows import Node
from alloyd.parsing.meaning import is_command


def literals(step: Step) -> list[str]:
    """The step's fixed texts that can be made a parameter."""
    texts = [step.value] if has(step.kind, "varies") else []
    aim = pinned(step).aim
    texts += [pin.text for pin in aim.pins()] if aim else []
    return list(dict.fromkeys(part for text in texts for part in text if isinstance(part, str)))


def pinned(step: Step) -> Step:
    """The step with the wording of what it clicks as a pin, if nothing else names that."""
    aim = step.aim
    if step.kind not in ("click", "tick") or aim is None or aim.pins() or not aim.target.name:
        return step
    return step.but(aim=aim.but(name=Pin(text=(aim.target.name,), was=aim.target.name)))


def is_action_button(target: Target) -> bool:
    """Whether its wording says what it does, as "Approve" does, and so names no record."""
    return is_command(target.name) or (target.role == "button" and target.rank is None)


def rewritten(step: Step, change: Callable[[Text], Text]) -> Step:
    def pin(old: Pin | None) -> Pin | None:
        return old and old.but(text=change(old.text))

    def aim(old: Aim | None) -> Aim | None:
        row = tuple(each.but(text=change(each.text)) for each in old.row) if old else ()
        return old and old.but(name=pin(old.name), label=pin(old.label), row=row)

    carries = tuple(each.but(value=change(each.value)) for each in step.expect.carries)
    step = step.but(expect=step.expect.but(carries=carries), answer=change(step.answer))
    return step.but(value=change(step.value), aim=aim(step.aim), destination=aim(step.destination))


def relinked(node: Node, refs: Mapping[str, Ref]) -> Node:
    """The node with those names replaced, wherever they are used, saved, tested or mentioned."""

    def change(text: Text) -> Text:
        return tuple(refs.get(p.name, p) if isinstance(p, Ref) else p for p in text)

    def name(old: str) -> str:
        return refs[old].name if old in refs else old

    steps = tuple(
        rewritten(step, change).but(
            saves=step.saves and name(step.saves),
            made_up=tuple(each.but(name=name(each.name)) for each in step.made_up),
        )
        for step in node.steps
    )
    node = reworded(node, {old: f"‹{ref.name}›" for old, ref in refs.items()})
    when = tuple(each.with_subjects(name) for each in node.when)
    return node.but(steps=steps, start=change(node.start), when=when)


def reworded(node: Node, texts: Mapping[str, str]) -> Node:
    """The node with each of those ‹names› replaced by its text, in its name and prompt."""

    def change(text: str) -> str:
        return re.sub(r"‹([^‹›]*)›", lambda found: texts.get(found[1], found[0]), text)

    prompt = node.prompt.but(**{part: change(text) for part, text in node.prompt})
    return node.but(name=change(node.name), prompt=prompt)
