"""Makes parameters of the rows, links and parts of addresses that differed between occurrences.

What was typed or chosen is a parameter already, as in any recording.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from alloyd.compiler.values import ValueTracer
from alloyd.domain.edits import MakeParameter
from alloyd.domain.literals import literals
from alloyd.domain.steps import Step
from alloyd.domain.workflows import Workflow
from alloyd.editing.apply import edited
from alloyd.errors import UsageError
from alloyd.routines.signatures import ActionSignature
from alloyd.routines.stretches import address_of

_BETWEEN = re.compile(r"[/?&=#]")


def with_what_varied(
    workflow: Workflow, shown: list[ActionSignature], others: Sequence[list[ActionSignature]]
) -> Workflow:
    """`workflow`, the draft of `shown`, with parameters for what differs in `others`."""
    sigs = {id_: sig for sig in shown for id_ in (sig.action.id, f"{sig.action.id}-start")}
    names = ValueTracer()
    for parameter in workflow.parameters:
        names.name_for(parameter.name)
    for step in [step for step in workflow.steps() if step.id in sigs]:
        sig = sigs[step.id]
        if step.kind == "navigate":
            varied = _in_address(sig, others)
        else:
            varied = _in_aim(step, sig, _counterparts(sig, shown, others))
        for text, called in varied:
            now = next(each for each in workflow.steps() if each.id == step.id)
            if not any(text in each for each in literals(now)):
                continue
            name = names.name_for(called, "record")
            # Text that cannot be a parameter, such as one too long, stays as it was shown.
            with suppress(UsageError, ValueError):
                edit = MakeParameter(op="make_parameter", step=step.id, name=name, text=text)
                workflow = edited(workflow, [edit])[0]
    return workflow


def _counterparts(
    sig: ActionSignature, shown: list[ActionSignature], others: Sequence[list[ActionSignature]]
) -> list[ActionSignature]:
    """Counted from the end, where occurrences agree most."""
    turn = sum(each.step_key == sig.step_key and each.action.at >= sig.action.at for each in shown)
    alike = ([each for each in sigs if each.step_key == sig.step_key] for sigs in others)
    return [each[-turn] for each in alike if len(each) >= turn]


def _in_aim(
    step: Step, sig: ActionSignature, counterparts: list[ActionSignature]
) -> Iterator[tuple[str, str]]:
    if step.aim is None:
        return
    aim, target = step.aim, step.aim.target
    theirs = [each.action.target for each in counterparts if each.action.target]
    if target.within and any(
        each.within and each.within.key != target.within.key for each in theirs
    ):
        yield from ((pin.was, target.within.column) for pin in aim.row)
    renamed = [m for m in counterparts if m.action.target and m.action.target.name != target.name]
    if aim.name and renamed:
        yield aim.name.was, target.column
    # "Inbox (3)" and "Inbox (4)" lead to the same page.
    elif not aim.pins() and not sig.outcome and any(m.arrival != sig.arrival for m in renamed):
        yield target.name, target.column


def _in_address(
    sig: ActionSignature, others: Sequence[list[ActionSignature]]
) -> Iterator[tuple[str, str]]:
    """Each part that differed, with the part before it as its name."""
    own = _BETWEEN.split(address_of(sig.action))
    theirs = [
        _BETWEEN.split(address_of(there.action))
        for sigs in others
        for there in [m for m in sigs if (m.site, m.page) == (sig.site, sig.page)][:1]
    ]
    for place, part in enumerate(own):
        if part and any(len(each) == len(own) and each[place] != part for each in theirs):
            yield part, own[place - 1] if own[place - 1].isalpha() else ""
