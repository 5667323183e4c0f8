"""Works out which of a commit's request fields carried which parameter."""

from collections.abc import Sequence

from alloyd.compiler.values import ValueTracer, is_distinctive
from alloyd.domain.actions import Carried, Request
from alloyd.domain.steps import Carry, Step
from alloyd.domain.text import Text, references, render
from alloyd.domain.traffic import kind_of

Sources = dict[str, Step]
"""The steps since the last commit, by the id of their action and of their widget."""


def carries_of(
    requests: Sequence[Request], sources: Sources, values: ValueTracer
) -> tuple[Carry, ...]:
    found: dict[tuple[object, ...], Carry] = {}
    for place, request in enumerate(requests):
        turn = sum(kind_of(each) == kind_of(request) for each in requests[:place])
        for carried in request.carries:
            if carry := _carry(request, carried, sources, values):
                key = (kind_of(request), turn, carry.value, carry.spelling)
                fields = (*found[key].fields, *carry.fields) if key in found else carry.fields
                found[key] = carry.but(fields=tuple(dict.fromkeys(fields)), turn=turn)
    return tuple(found.values())


def _carry(
    request: Request, carried: Carried, sources: Sources, values: ValueTracer
) -> Carry | None:
    step = sources.get(carried.source)
    text: Text = step.value if step and step.kind in ("enter", "choose", "set") else ()
    if carried.text:
        aims = (each for each in (step.aim, step.destination) if each) if step else ()
        text = next((p.text for aim in aims for p in aim.pins() if p.was == carried.text), ())
    shown = {each.ref.name: each.exact for each in values.known}
    if not (step and references(text)) or any(ref.name not in shown for ref in references(text)):
        return None
    # What was typed into one box of several is only a part of the value.
    if carried.source == step.id and any(each.kind == "segments" for each in step.gestures):
        return None
    was = render(text, shown)
    is_picked = (
        bool(carried.text) or step.kind == "choose" or any(g.kind == "pick" for g in step.gestures)
    )
    # A short code, such as "1", is in many fields by chance.
    if is_picked and not is_distinctive(was):
        return None
    method, route = kind_of(request)
    return Carry(
        method=method,
        route=route,
        fields=(carried.field,),
        value=text,
        was=was,
        spelling=carried.spelling,
        typed=not is_picked,
    )
