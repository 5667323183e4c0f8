"""Turns tidied actions into steps, with parameters where the user supplied a value."""

from dataclasses import dataclass

from alloyd.compiler.aims import acting, aim_for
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
from alloyd.parsing.meaning import is_command, plain, segments


@dataclass(frozen=True)
class PlacedStep:
    """A step, and the page on which it was shown."""

    step: Step
    title: str
    address: Text


def steps_of(entries: list[ShownAction], values: ValueTracer) -> list[PlacedStep]:
    effects = consequences(entries)
    placed: list[PlacedStep] = []
    suggested: Ref | None = None
    for place, (shown, consequence) in enumerate(zip(entries, effects, strict=True)):
        action = shown.action
        address = values.in_address(action.url)
        step = _bare(shown, consequence).but(
            aim=aim_for(shown, values, commits=consequence.commits, suggested=suggested),
            destination=acting(action.destination, values) if action.destination else None,
        )
        suggested = None
        if action.kind == "enter":
            option = _suggestion(action, entries[place + 1] if place + 1 < len(entries) else None)
            step = _entry(step, action, option, values, _is_credential(entries, effects, place))
            only = step.value[0] if option and len(step.value) == 1 else None
            suggested = only if isinstance(only, Ref) and only.kind == "parameter" else None
        elif action.kind == "select":
            step = _reading(step, action, values)
        else:
            step = step.but(value=_value(action, values))
        if _is_key_to_the_page(action):
            step = step.but(aim=None)
        if consequence.commits:
            step = step.but(made_up=made_up(entries, place, values))
        target = action.target
        # A choice is complete, so the next field is no search box of its list.
        opens = target and target.role == "combobox" and action.kind != "choose"
        values.last_opened = target.label if target and opens else ""
        placed.append(PlacedStep(step, action.title, address))
    return placed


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
        expect=Expect(
            requests=consequence.requests,
            reads=consequence.reads,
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


def _suggestion(entry: Action, then: ShownAction | None) -> Target | None:
    """The suggestion that was picked right after typing."""
    option = then.target if then and then.action.kind == "click" else None
    typed = plain(entry.value or "").casefold()
    if then is None or option is None or not typed or typed not in option.name.casefold():
        return None
    stays = option.rank is not None and not then.action.followed.url and not is_command(option.name)
    return option if option.role == "option" or (stays and option.within is None) else None


def _entry(
    step: Step, action: Action, option: Target | None, values: ValueTracer, is_credential: bool
) -> Step:
    typed = action.value or ""
    if action.secret:
        return step.but(value=(_secret(action, values),))
    if not typed.strip():
        return step.but(value=(typed,) if typed else ())
    same = values.exactly(typed, short=True)
    if same and (same.kind == "output" or values.exactly(typed)):
        start, end = edges(typed)
        value = values.spaced((start, same, end))
        return step.but(value=value, holds=step.holds and option is None)
    if references(carried := values.within(typed, "output")):
        return step.but(value=values.spaced(carried))
    default = _suggested_value(typed, option) if option else typed
    name = values.name_for(values.last_opened, *callings(action.target), "text")
    ref = values.add(Parameter(name=name, default=default), linked=not is_credential)
    leads = default.casefold() != typed.casefold()
    return step.but(value=(ref,), leads=leads, holds=step.holds and option is None)


def _suggested_value(typed: str, option: Target) -> str:
    """The smallest whole piece of the option that holds what was typed."""
    pieces = (option.name, *option.parts, *segments(option.name))
    wanted = plain(typed).casefold()
    exact = [piece for piece in pieces if piece.casefold() == wanted]
    held = [piece for piece in (*option.parts, option.name) if wanted in piece.casefold()]
    return (exact or held)[0]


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
    if action.kind == "upload":
        about = f"A file such as {action.options[0]}" if action.options else "A file"
        return (
            values.add(Parameter(name=values.name_for("file"), kind="file", description=about)),
        )
    return (action.value,) if action.value and action.kind in ("click", "key") else ()
