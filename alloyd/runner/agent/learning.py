"""Turns what an agent did in a repair into steps that replay can repeat with other values."""

from collections.abc import Sequence
from itertools import count

from alloyd.compiler.aims import literal
from alloyd.domain.step_kinds import has
from alloyd.domain.steps import Aim, Pin, Step
from alloyd.domain.text import outline
from alloyd.domain.traffic import route
from alloyd.parsing.meaning import is_command, whole
from alloyd.runner.context import RunContext

_SHORTEST_TRACED = 3


class _NotMechanicalError(Exception):
    """The step holds a choice or a value of this run, and would be wrong in another."""


def learned(
    done: Sequence[Step], replaced: Sequence[Step], before: Step, scope: RunContext
) -> list[Step] | None:
    """The steps to save in place of `replaced`, or None if the work was not mechanical."""
    taken = {step.id for step in scope.workflow.steps()}
    ids = (id_ for n in count(1) if (id_ := f"{before.id}.{n}") not in taken)
    following = [*done[1:], None]
    try:
        steps = [
            _general(step, replaced, scope).but(id=next(ids), holds=_stays(then))
            for step, then in zip(done, following, strict=False)
        ]
    except _NotMechanicalError:
        return None
    is_whole = _outputs(steps) == _outputs(replaced) and not unused(steps, replaced)
    return steps if is_whole else None


def unused(done: Sequence[Step], replaced: Sequence[Step]) -> list[str]:
    """The names of the values that the replaced steps used, and these do not."""
    used = {ref.name for step in done for ref in step.references()}
    names = (ref.name for step in replaced for ref in step.references())
    return [name for name in dict.fromkeys(names) if name not in used]


def opens_fixed_page(step: Step) -> bool:
    """Whether the step opens an address that holds no value, query or record's id."""
    address = outline(step.value)
    names_record = "?" in address or "*" in route(address) or [*step.references()]
    return step.kind == "navigate" and not names_record


def _outputs(steps: Sequence[Step]) -> list[str]:
    return sorted(name for step in steps for name in step.outputs())


def _stays(then: Step | None) -> bool:
    """Whether an entry before that step stays as typed. A plain click may pick a suggestion."""
    return then is None or then.commits or has(then.kind, "fills") or bool(then.expect.url)


def _general(step: Step, replaced: Sequence[Step], scope: RunContext) -> Step:
    fixed = " ".join(part for part in step.value if isinstance(part, str))
    if step.kind == "navigate" and ("?" in fixed or "*" in route(fixed)):
        raise _NotMechanicalError
    # An address can hold a value by chance, as /admin/ does a user's name. The shown one did too.
    addresses = " ".join(outline(each.value) for each in replaced if opens_fixed_page(each))
    by_chance = addresses if step.kind == "navigate" else ""
    if step.kind != "key" and _values_in(fixed, scope) - _values_in(by_chance, scope):
        raise _NotMechanicalError
    shown = {outline(pin.text) for each in replaced if each.aim for pin in each.aim.pins()}
    shown |= {e.aim.target.name for e in replaced if e.aim and not (e.aim.pins() or e.saves)}
    if any(
        each.saves == step.saves and any(map(str.strip, each.around))
        for each in replaced
        if step.saves
    ):
        raise _NotMechanicalError
    aim, onto = (each and _aim(each, step, shown, scope) for each in (step.aim, step.destination))
    return step.but(aim=aim, destination=onto)


def _values_in(text: str, scope: RunContext) -> set[str]:
    return {
        value
        for value in filter(None, scope.values.values())
        if text == value
        or (len(value) >= _SHORTEST_TRACED and whole(value.casefold()).search(text.casefold()))
    }


def _aim(aim: Aim, step: Step, shown: set[str], scope: RunContext) -> Aim:
    """Keeps the pins that are this run's values, as references, and the demonstration's own."""
    values = {k: v for k, v in scope.values.items() if k not in step.outputs()}

    def traced(pin: Pin) -> Pin | None:
        names = [name for name, value in values.items() if value == pin.was]
        if len(names) == 1:
            return pin.but(text=(scope.reference(names[0]),))
        return pin if pin.was in shown else None

    row = tuple(filter(None, map(traced, aim.row)))
    name = traced(aim.name) if aim.name and step.kind != "read" else None
    target = aim.target
    is_record = target.rank is not None and target.region != "nav" and not is_command(target.name)
    is_picked = step.kind != "read" and not has(step.kind, "text")
    is_chosen = aim.row or (is_picked and (is_record or _values_in(target.name, scope)))
    if is_chosen and not (name or row):
        raise _NotMechanicalError
    is_term = step.kind == "read" and target.label and target.tag in ("dd", "td") and not row
    return Aim(target=target, name=name, label=literal(target.label) if is_term else None, row=row)
