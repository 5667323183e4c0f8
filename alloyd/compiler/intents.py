"""Joins the gestures that set one field into one action: set this field to that value.

No kind of widget is known here. Gestures belong together if the value that the field then shows
follows from them: from the options or days that were clicked, or from steps up and down.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from alloyd.compiler.tidy import ShownAction, merged_effects
from alloyd.domain.actions import Action, WidgetValue
from alloyd.domain.field_values import joined, shows
from alloyd.domain.steps import Gesture
from alloyd.domain.targets import Target
from alloyd.domain.traffic import may_change
from alloyd.parsing.dates import date_readings
from alloyd.parsing.meaning import deed, plain, segments, whole, words
from alloyd.parsing.numbers import numbers_in

MAX_GESTURES = 120
_STEPPING = re.compile(
    r"incr|decr|plus|minus|more|less|fewer|up|down|add|remove|^\W*$", re.IGNORECASE
)
_CLOSING = {"ok", "done", "apply", "close", "select", "choose", "confirm", "set"}
_OPTION_ROLES = ("option", "menuitemradio", "treeitem")


@dataclass(frozen=True)
class Setting:
    value: str
    gestures: tuple[Gesture, ...]


def gathered(entries: list[ShownAction]) -> list[ShownAction]:
    """The entries, with one in place of all the gestures that set a field."""
    entries = [each for each in entries if not _only_crosses(each)]
    kept: list[ShownAction] = []
    place = 0
    while place < len(entries):
        visit = _visit(entries[place : place + MAX_GESTURES])
        stretches = (visit[:end] for end in range(len(visit), 0, -1))
        found = ((each, _set(each, is_left=len(each) == len(visit))) for each in stretches)
        used, one = next(((e, s) for e, s in found if s), ([entries[place]], entries[place]))
        if one.target and one.target.day and one.action.kind == "click":
            one = _set_in_open_calendar(one)
            while kept and _is_calendar_paging(kept[-1], one):
                kept.pop()
        kept.append(_named_by_its_cell(one, kept[-1]) if kept else one)
        place += len(used)
    return kept


def _named_by_its_cell(shown: ShownAction, before: ShownAction) -> ShownAction:
    """An editor that pops up over a cell often has no label but that cell's column."""
    field, cell = shown.target, before.target
    if not (field and cell and cell.column) or before.action.widget not in shown.action.popups:
        return shown
    if field.family not in ("field", "list") or field.name or field.label:
        return shown
    return replace(shown, action=shown.action.but(target=field.but(group=cell.column)))


def _only_crosses(shown: ShownAction) -> bool:
    """The pointer passed over a whole dialog or panel while something in it appeared."""
    target = shown.target
    is_large = target is not None and len(target.parts) > 3 and not target.column
    return shown.action.kind == "hover" and is_large and not shown.action.followed.requests


def _visit(entries: list[ShownAction]) -> list[ShownAction]:
    """The first entry, and those after it that are on its widget or in that widget's popup."""
    widget = entries[0].action.widget
    visit: list[ShownAction] = []
    for shown in entries:
        action = shown.action
        is_ours = widget in (action.widget, *action.popups) or action.kind == "hover"
        if not widget or not is_ours or action.secret or action.tab != entries[0].action.tab:
            break
        visit.append(shown)
        if shown.submits or (action.kind in ("click", "tick") and action.popups and _sends(action)):
            break
    return visit


def _sends(action: Action) -> bool:
    return any(map(may_change, action.followed.requests)) or action.followed.url is not None


def _set(visit: list[ShownAction], *, is_left: bool) -> ShownAction | None:
    actions = [each.action for each in visit if each.action.kind != "hover"]
    widget, last = actions[0].widget, actions[-1]
    states = [s for each in visit for s in each.action.followed.settled if s.widget == widget]
    changes_it = any(each.widget == widget for each in last.followed.settled)
    if not states or not (changes_it or _only_closes(last)) or visit[-1].action is not last:
        return None
    state = states[-1]
    field = state.target or actions[0].target
    setting = (
        _by_calendar(actions, state)
        or _by_options(actions, state)
        or _by_segments(actions, state)
        or _by_steps(actions, state)
    )
    # A button that sends the popup's form is a step of its own.
    if not (setting and field) or (_sends(last) and setting.gestures[-1].kind == "click"):
        return None
    effects = merged_effects(
        *(each.followed.but(requests=()) for each in actions[:-1]), last.followed
    )
    leaving = [Gesture(kind="leave")] if is_left and not _sends(last) else []
    items = [each.text for each in setting.gestures if each.kind in ("pick", "day")]
    return replace(
        visit[-1],
        action=last.but(
            kind="choose",
            target=_unvalued(field, actions[0].target, state),
            value=None,
            options=(setting.value,),
            checked=None,
            modifiers=(),
            appended=False,
            widget=widget,
            popups=actions[0].popups,
            followed=effects.but(settled=(state,), headings=last.followed.headings),
        ),
        gestures=(*setting.gestures, *leaving),
        holds=shows(state.value, state.added, setting.value, items),
    )


def _only_closes(action: Action) -> bool:
    if action.kind == "key":
        return action.value == "Escape"
    said = words(action.target.name) if action.target else []
    return action.kind == "click" and bool(action.popups) and len(said) == 1 and said[0] in _CLOSING


def _unvalued(field: Target, first: Target | None, state: WidgetValue) -> Target:
    """The field's description, without the value that it showed."""
    field = first if first and first.path == field.path else field
    is_value = field.family != "field" and any(
        text and text in field.name for text in (state.value, *state.added, *state.removed)
    )
    is_named = re.search(r"[^\W\d]", field.name) and not is_value
    return field.but(name=field.name if is_named else "", parts=(), near="")


def _opening(actions: Sequence[Action], state: WidgetValue) -> list[Gesture]:
    """The click that opened the popup. Only a button beside the field needs to be described."""
    target = actions[0].target
    is_own = target and state.target and target.path == state.target.path
    is_button = target and target.family == "control" and actions[0].kind == "click"
    return [Gesture(kind="open", target=target if is_button and not is_own else None)]


def _others(actions: Sequence[Action]) -> list[Gesture]:
    """Keys, and clicks on a popup's own buttons, which are made again as they were."""
    return [
        Gesture(kind="key", text=each.value or "")
        if each.kind == "key"
        else Gesture(kind="click", target=each.target)
        for each in actions
        if each.kind == "key" or (each.kind == "click" and each.popups and not _is_option(each))
    ]


def _is_option(action: Action) -> bool:
    return action.target is not None and action.target.role in _OPTION_ROLES


def _by_calendar(actions: list[Action], state: WidgetValue) -> Setting | None:
    clicked = [each for each in actions if each.target and each.target.day]
    if not clicked:
        return None
    value = state.value or " ".join(state.added)
    targets = {each.target.day: each.target for each in clicked if each.target}
    days = [Gesture(kind="day", target=t, text=_writing_of(d, value)) for d, t in targets.items()]
    days = [each for each in days if each.text]
    after = actions[actions.index(clicked[-1]) + 1 :]
    if not days:
        last = clicked[-1].target
        value, days = last.day if last else "", [Gesture(kind="day", target=last)]
        days = [days[0].but(text=value)]
    times = [(each, each.target.name) for each in after if each.target and each.kind == "click"]
    picked = [(each, name) for each, name in times if name and whole(name).search(value)]
    picks = [Gesture(kind="pick", target=each.target, text=name) for each, name in picked]
    rest = _others([each for each in after if _only_closes(each)])
    return Setting(value, (*_opening(actions, state), *days, *picks, *rest))


def _writing_of(day: str, value: str) -> str:
    """The longest piece of a field's value that is that day."""
    wanted = date.fromisoformat(day)
    tokens = list(re.finditer(r"[^\W_]+", value))[:30]
    spans = (value[a.start() : b.end()] for n, a in enumerate(tokens) for b in tokens[n : n + 6])
    found = (each for each in spans if wanted in date_readings(each, today=wanted).values())
    return max(found, key=len, default="")


def _by_options(actions: list[Action], state: WidgetValue) -> Setting | None:
    if state.segmented or any(
        each.kind not in ("click", "tick", "enter", "key") for each in actions
    ):
        return None
    gestures, typed = _opening(actions, state), ""
    pending: list[Action] = []
    for action, then in zip(actions, [*actions[1:], None], strict=True):
        is_choice = action.kind in ("click", "tick") and bool(action.popups)
        if action.kind == "enter":
            typed, pending = action.value or "", []
        confirms = action.tabbed or (action.kind == "key" and action.value == "Enter")
        text = ""
        if is_choice and action.target:
            text = _picked_text(action.target, typed, state, is_last=then is None)
        elif confirms:
            text = _completed(typed, state, by_tab=action.tabbed)
        if text and text not in (each.text for each in gestures if each.kind == "pick"):
            keys = [*(e.value or "" for e in pending if e.kind == "key"), action.value or ""]
            gestures += _others([each for each in pending if each.kind != "key"])
            gestures.append(
                Gesture(
                    kind="pick",
                    target=action.target if is_choice else None,
                    text=text,
                    typed=typed,
                    keys=() if is_choice else ("Tab",) if action.tabbed else tuple(keys),
                )
            )
            typed, pending = "", []
        elif action is not actions[0] and action.kind != "enter":
            pending.append(action)
    items = [each.text for each in gestures if each.kind == "pick"]
    if not items or typed:
        return None
    is_one_text = len(items) > 1 and all(whole(each).search(state.value) for each in items)
    closing = _others([each for each in pending if _only_closes(each)])
    if len(closing) < len([each for each in pending if not _is_option(each)]):
        return None
    return Setting(state.value if is_one_text else joined(items), (*gestures, *closing))


def _picked_text(option: Target, typed: str, state: WidgetValue, *, is_last: bool) -> str:
    """The option's text, as far as it names what the field now holds. Empty if it does not."""
    if option.role == "button" and deed(option.name):
        return ""
    shown = [text for text in (state.value, *state.added) if text]
    pieces = [option.name, *option.parts, *segments(option.name)]
    worded = [each for each in pieces if re.search(r"[^\W\d]", each) or each == option.name]
    for piece in worded:
        # Marking the letters that matched may have split the option's words.
        if same := [text for text in shown if _squeezed(text) == _squeezed(piece)]:
            return same[0]
    if named := [each for each in pieces if typed and _squeezed(each) == _squeezed(typed)]:
        return named[0] if state.value != typed or state.added else ""
    for piece in (option.name, *option.parts):
        if piece and any(whole(piece).search(text) for text in shown):
            return piece
    # The field may hold the option's code in place of its words.
    is_answer = option.role in _OPTION_ROLES or (
        typed and _squeezed(typed) in _squeezed(option.name)
    )
    has_code = is_last and is_answer and state.value not in ("", typed, state.before)
    return next(iter(option.parts), option.name) if has_code else ""


def _completed(typed: str, state: WidgetValue, *, by_tab: bool) -> str:
    """What a key made of the typed letters: a suggestion, or a chip."""
    longer = [state.value] if len(state.value) > len(typed) else []
    is_worded = re.search(r"[^\W\d]", typed)
    chips = state.added if not (by_tab and state.value == typed) else ()
    found = (each for each in (*longer, *chips) if typed.casefold() in each.casefold())
    return next(found, "") if is_worded else ""


def _squeezed(text: str) -> str:
    return plain(text).replace(" ", "").casefold()


def _by_segments(actions: list[Action], state: WidgetValue) -> Setting | None:
    is_typed = any(each.kind in ("enter", "key") for each in actions)
    if not (state.segmented and is_typed) or any(each.widget != state.widget for each in actions):
        return None
    return Setting(state.value, (Gesture(kind="segments"),))


def _by_steps(actions: list[Action], state: WidgetValue) -> Setting | None:
    def steps(action: Action) -> bool:
        target = action.target
        if action.kind == "click" and target:
            return target.family != "field" and bool(_STEPPING.search(target.name))
        return action.kind == "drag" or (action.value or "").startswith(("Arrow", "Page"))

    moves = [each for each in actions if steps(each)]
    is_counter = numbers_in(state.value) and (numbers_in(state.before) or not state.before)
    if not (moves and is_counter) or state.value == state.before or len(state.value) > 20:
        return None
    if any(each.widget != state.widget for each in actions) or any(map(_sends, actions[:-1])):
        return None
    if _sends(actions[-1]) and actions[-1].kind != "drag":
        return None
    move = moves[-1]
    is_slider = move.kind == "drag" or (state.target is not None and _is_slider(state.target))
    return Setting(
        state.value, (Gesture(kind="slide" if is_slider else "step", target=move.target),)
    )


def _is_slider(field: Target) -> bool:
    return field.role == "slider" or field.attributes.get("type") == "range"


def _set_in_open_calendar(click: ShownAction) -> ShownAction:
    """A day that was clicked in a calendar which belongs to no field."""
    assert click.target
    day = click.target.day
    action = click.action.but(kind="choose", target=None, options=(day,), value=None)
    gesture = Gesture(kind="day", target=click.target, text=day)
    return replace(click, action=action, gestures=(gesture,), holds=False)


def _is_calendar_paging(shown: ShownAction, day: ShownAction) -> bool:
    target, cell = shown.target, day.gestures[0].target
    if not (target and cell) or shown.action.kind != "click" or _sends(shown.action):
        return False
    is_above = 0 < cell.box[1] - target.box[1] < 400 and abs(cell.box[0] - target.box[0]) < 400
    marks = f"{target.name} {' '.join(target.classes)} {target.attributes.get('icon', '')}"
    return is_above and bool(re.search(r"next|prev|right|left|[‹›«»<>]", marks, re.IGNORECASE))
