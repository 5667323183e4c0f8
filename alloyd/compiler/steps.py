"""Turns tidied actions into steps, with parameters where the user supplied a value."""

import re
from dataclasses import dataclass, replace

from alloyd.compiler.aims import acting, aim_for
from alloyd.compiler.carries import Sources, carries_of
from alloyd.compiler.commits import Consequence, consequences
from alloyd.compiler.made_up import made_up
from alloyd.compiler.tidy import ShownAction
from alloyd.compiler.values import ValueTracer, callings, edges
from alloyd.domain.actions import Action
from alloyd.domain.step_kinds import STEP_KIND_OF
from alloyd.domain.steps import Expect, Step
from alloyd.domain.targets import Target
from alloyd.domain.text import Ref, Text, references
from alloyd.domain.traffic import origin
from alloyd.domain.workflows import Parameter
from alloyd.parsing.meaning import is_command, whole


@dataclass(frozen=True)
class PlacedStep:
    """A step, and the page on which it was shown."""

    step: Step
    title: str
    address: Text


def steps_of(entries: list[ShownAction], values: ValueTracer) -> list[PlacedStep]:
    effects = consequences(entries)
    placed: list[PlacedStep] = []
    sources: Sources = {}
    pager: Target | None = None
    for place, (shown, consequence) in enumerate(zip(entries, effects, strict=True)):
        action = shown.action
        then = entries[place + 1] if place + 1 < len(entries) else None
        if _pages_to_a_record(entries[place:], consequence):
            pager = pager if _is_backward(shown) else shown.target
            continue
        if action.kind == "highlight" and then and effects[place + 1].commits:
            continue  # the words were still selected when the form was sent
        address = values.in_address(action.url)
        aim = aim_for(
            shown, values, commits=consequence.commits, is_first_of_several=_adds_to_selection(then)
        )
        step = _bare(shown, consequence).but(
            aim=aim and aim.but(pager=pager),
            destination=acting(action.destination, values) if action.destination else None,
        )
        pager = None
        is_credential = _is_credential(entries, effects, place)
        step = _with_value(step, shown, values, is_credential=is_credential)
        step = _with_answer(step, values)
        if _is_key_to_the_page(action):
            step = step.but(aim=None)
        sources |= dict.fromkeys((action.id, action.widget), step)
        if consequence.commits:
            expect = step.expect.but(carries=carries_of(consequence.requests, sources, values))
            step = step.but(expect=expect, made_up=made_up(entries, place, values))
        if consequence.commits or (step.kind == "key" and step.expect.url):
            sources = {}
        values.search = _search_after(step, values, is_credential=is_credential)
        placed.append(
            PlacedStep(step.but(warning=shown.warning or _doubt(step)), action.title, address)
        )
    return [replace(each, step=_with_prefix(each.step, values)) for each in placed]


def _with_value(
    step: Step, shown: ShownAction, values: ValueTracer, *, is_credential: bool
) -> Step:
    action = shown.action
    if action.kind == "enter":
        return _entry(step, action, values, is_credential)
    if action.kind == "select":
        return _reading(step, action, values)
    if not shown.gestures:
        files = "\n".join(action.options) if action.kind == "upload" else ""
        return step.but(value=_value(action, values), shown=files)
    value = action.options[0]
    if not (ref := values.exactly(value)):
        is_listed = any(each.kind == "pick" for each in shown.gestures)
        groups = [
            each.target.group for each in shown.gestures if each.kind == "pick" and each.target
        ]
        name = values.name_for(*callings(action.target), *groups, "choice" if is_listed else "date")
        ref = values.add(
            Parameter(name=name, kind="choice" if is_listed else "text", default=value)
        )
    return step.but(kind="set", value=(ref,), gestures=shown.gestures, shown=value)


def _with_answer(step: Step, values: ValueTracer) -> Step:
    """What was typed into the page's `prompt()` is a value like that of any field."""
    asked = next((each for each in step.expect.dialogs if each.answer), None)
    if asked is None or asked.answer is None or asked.holds_secret():
        return step
    if whole(asked.answer).search(asked.text) and is_command(asked.answer):
        return step  # as in: type DELETE to confirm
    name = values.name_for(asked.text, "answer")
    ref = values.exactly(asked.answer) or values.add(Parameter(name=name, default=asked.answer))
    return step.but(answer=(ref,))


def _pages_to_a_record(rest: list[ShownAction], consequence: Consequence) -> bool:
    """A run turns the pages itself, as far as its own record is."""
    for shown in rest:
        target = shown.target
        if shown.action.kind != "hover" and not (target and target.pages and not shown.submits):
            is_record = target is not None and (target.within is not None or bool(target.column))
            is_used = shown.action.kind in ("click", "tick")
            return (
                is_record
                and is_used
                and shown is not rest[0]
                and rest[0].action.kind == "click"
                and not consequence.commits
            )
    return False


def _is_backward(shown: ShownAction) -> bool:
    return shown.target is not None and bool(
        re.search(r"prev|newer|zurück|\d|[‹«<←]", shown.target.name, re.IGNORECASE)
    )


def _adds_to_selection(then: ShownAction | None) -> bool:
    return then is not None and then.action.kind == "click" and bool(then.action.modifiers)


def _search_after(step: Step, values: ValueTracer, *, is_credential: bool) -> Ref | None:
    """The typed words that may have brought up what the next step acts on."""
    if step.kind in ("key", "hover") or (step.kind == "click" and step.aim and not step.aim.pins()):
        return None if step.commits or step.signs_in else values.search
    ref = step.value[0] if step.kind == "enter" and len(step.value) == 1 else None
    is_typed = (
        isinstance(ref, Ref) and ref.kind == "parameter" and not (is_credential or step.appends)
    )
    return (
        ref
        if isinstance(ref, Ref) and is_typed and values.parameters[ref.name].kind == "text"
        else None
    )


def _with_prefix(step: Step, values: ValueTracer) -> Step:
    """An entry of a few letters, whose parameter has become the whole name that they found."""
    typed = next((values.prefixes.get(ref.name) for ref in references(step.value)), None)
    return (
        step.but(leads=True, shown=typed, holds=False) if typed and step.kind == "enter" else step
    )


def _doubt(step: Step) -> str:
    """Why a run may not manage the step, on the page as it was."""
    if any(each.holds_secret() for each in step.expect.dialogs):
        return "The page asked for a secret in a box of the browser's own; a run stops here."
    target = step.aim.target if step.aim and not step.aim.pins() and not step.optional else None
    if target is None or target.alike == 1 or target.family in ("field", "list", "file"):
        return ""
    if (
        target.section
        or target.attributes.keys() & {"id", "href"}
        or (target.name and target.alike == 2)
    ):
        return ""
    return f"{target.alike} elements look like this one, and nothing names it; a run may stop here."


def _is_key_to_the_page(action: Action) -> bool:
    """Pressed with nothing in focus, so there is no element to find."""
    target = action.target
    return action.kind == "key" and target is not None and target.tag == "body" and not target.frame


def _bare(shown: ShownAction, consequence: Consequence) -> Step:
    action, target, followed = shown.action, shown.target, shown.action.followed
    only_focuses = action.kind == "click" and target is not None and target.family == "field"
    in_banner = action.kind in ("click", "tick") and target is not None and target.banner
    return Step(
        id=action.id,
        kind=STEP_KIND_OF[action.kind],
        tab=action.tab,
        site=origin(action.value or "" if action.kind == "navigate" else action.url),
        checked=action.checked,
        appends=action.appended,
        holds=shown.holds,
        around=action.around,
        line=action.line,
        replaces=action.replaces,
        paragraphs=action.paragraphs,
        tabbed=action.tabbed,
        modifiers=action.modifiers,
        expect=Expect(
            requests=tuple(each.but(carries=()) for each in consequence.requests),
            reads=tuple(each.but(carries=()) for each in consequence.reads),
            url=followed.url,
            headings=followed.headings,
            messages=followed.messages,
            dialogs=followed.dialogs,
            opened_tab=followed.opened_tab,
            download=followed.download is not None,
        ),
        commits=consequence.commits,
        signs_in=consequence.signs_in,
        optional=(action.kind == "hover" or only_focuses or in_banner) and not consequence.commits,
    )


def _is_credential(entries: list[ShownAction], effects: list[Consequence], place: int) -> bool:
    """A user name comes back all over a site, and is never the reason why."""
    for shown, consequence in zip(entries[place:], effects[place:], strict=True):
        if consequence.signs_in or consequence.commits or shown.action.followed.url:
            return consequence.signs_in
    return False


def _entry(step: Step, action: Action, values: ValueTracer, is_credential: bool) -> Step:
    typed = action.value or ""
    if action.secret:
        return step.but(value=(_secret(action, values),))
    if not typed.strip():
        return step.but(value=(typed,) if typed else ())
    start, end = edges(typed)
    same = values.exactly(typed, short=True)
    if same and (same.kind == "output" or values.exactly(typed)):
        return step.but(value=values.spaced((start, same, end)))
    if references(carried := values.within(typed, "output")):
        return step.but(value=values.spaced(carried))
    # The space, comma or line break that sets added text off is no part of it.
    start = typed.removesuffix(typed.lstrip(" \t\n,;")) if action.appended else ""
    end = end if action.appended else ""
    if action.target and f'"{typed}"' in action.target.name.replace("“", '"').replace("”", '"'):
        return step.but(value=(typed,))  # as in: type "DELETE" to confirm
    name = values.name_for(*callings(action.target), "text")
    default = typed.removeprefix(start).removesuffix(end)
    ref = values.add(Parameter(name=name, default=default), linked=not is_credential)
    return step.but(value=tuple(part for part in (start, ref, end) if part))


def _secret(action: Action, values: ValueTracer) -> Ref:
    target = action.target
    site = origin(target.frame.url if target and target.frame else "") or origin(action.url)
    name = values.name_for(*callings(target)[:1], action.secret or "")
    return values.add(Parameter(name=name, kind="secret", secret=action.secret, site=site))


def _reading(step: Step, action: Action, values: ValueTracer) -> Step:
    target = action.target
    label = (target.column or target.label) if target else ""
    is_label = bool(step.aim and (step.aim.label or step.aim.row)) or label.endswith(":")
    name = values.name_for(label if is_label else "", action.around[0], "selection")
    values.add_output(name, action.value or "")
    return step.but(saves=name)


def _value(action: Action, values: ValueTracer) -> Text:
    if action.kind == "navigate":
        return values.in_address(action.value or "")
    if action.kind == "choose" and action.secret:
        return (_secret(action, values),)
    if action.kind == "choose":
        chosen = "\n".join(action.options)
        same = values.exactly(chosen)
        if same and (same.kind == "output" or values.parameters[same.name].kind == "text"):
            return (same,)
        name = values.name_for(*callings(action.target), "choice")
        return (values.add(Parameter(name=name, kind="choice", default=chosen)),)
    if action.kind == "highlight":
        return values.within(action.value or "")
    if action.kind == "upload":
        about = f"A file such as {action.options[0]}" if action.options else "A file"
        return (
            values.add(Parameter(name=values.name_for("file"), kind="file", description=about)),
        )
    return (action.value,) if action.value and action.kind in ("click", "key") else ()
