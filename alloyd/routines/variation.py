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
from alloyd.routines.marks import ActionSignature

_BETWEEN = re.compile(r"[/?&=#]")


def with_what_varied(
    workflow: Workflow, shown: list[ActionSignature], others: Sequence[list[ActionSignature]]
) -> Workflow:
    """`workflow` is the draft of `shown`."""
    marks = {id_: mark for mark in shown for id_ in (mark.action.id, f"{mark.action.id}-start")}
    names = ValueTracer()
    for parameter in workflow.parameters:
        names.name_for(parameter.name)
    for step in [step for step in workflow.steps() if step.id in marks]:
        mark = marks[step.id]
        if step.kind == "navigate":
            varied = _in_address(mark, others)
        else:
            varied = _in_aim(step, mark, _counterparts(mark, shown, others))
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
    mark: ActionSignature, shown: list[ActionSignature], others: Sequence[list[ActionSignature]]
) -> list[ActionSignature]:
    """Counted from the end, where occurrences agree most."""
    turn = sum(each.gist == mark.gist and each.action.at >= mark.action.at for each in shown)
    alike = ([each for each in marks if each.gist == mark.gist] for marks in others)
    return [each[-turn] for each in alike if len(each) >= turn]


def _in_aim(
    step: Step, mark: ActionSignature, counterparts: list[ActionSignature]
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
    elif not aim.pins() and not mark.outcome and any(m.arrival != mark.arrival for m in renamed):
        yield target.name, target.column


def _address(mark: ActionSignature) -> str:
    return (mark.action.value or "") if mark.action.kind == "navigate" else mark.action.url


def _in_address(
    mark: ActionSignature, others: Sequence[list[ActionSignature]]
) -> Iterator[tuple[str, str]]:
    """Each part that differed, with the part before it as its name."""
    own = _BETWEEN.split(_address(mark))
    theirs = [
        _BETWEEN.split(_address(there))
        for marks in others
        for there in [m for m in marks if (m.site, m.page) == (mark.site, mark.page)][:1]
    ]
    for place, part in enumerate(own):
        if part and any(len(each) == len(own) and each[place] != part for each in theirs):
            yield part, own[place - 1] if own[place - 1].isalpha() else ""
