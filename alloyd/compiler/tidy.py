"""Turns raw capture into one entry for each thing that the user meant to do."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from alloyd.domain.actions import Action, Effects
from alloyd.domain.steps import Gesture
from alloyd.domain.targets import Target
from alloyd.domain.traffic import origin
from alloyd.parsing.meaning import plain

EFFECT_SECONDS = 30.0
REQUEST_SECONDS = 5.0
"""A request that starts later than this after a click is the page's own doing."""
_SPLIT_CODE_BOXES = 4


@dataclass(frozen=True)
class ShownAction:
    action: Action
    submits: bool = False
    holds: bool = True
    undone: bool = False
    """The field was changed, and then put back."""
    gestures: tuple[Gesture, ...] = ()
    """How a widget was set to the action's one option."""
    warning: str = ""

    @property
    def target(self) -> Target | None:
        return self.action.target


def tidy(actions: Iterable[Action]) -> list[ShownAction]:
    kept: list[ShownAction] = []
    for each in _folded(sorted(actions, key=lambda action: action.at)):
        shown = each
        while kept and (joined := _joined(kept[-1], shown)):
            kept.pop()
            shown = joined
        kept.append(shown)
    return _with_starts(_one_entry_a_code(kept))


def merged_effects(*effects: Effects) -> Effects:
    latest = effects[::-1]
    return Effects(
        requests=tuple(request for each in effects for request in each.requests),
        url=next((each.url for each in latest if each.url), None),
        headings=tuple(dict.fromkeys(text for each in effects for text in each.headings)),
        messages=tuple(dict.fromkeys(said for each in effects for said in each.messages)),
        dialogs=tuple(dialog for each in effects for dialog in each.dialogs),
        opened_tab=next((each.opened_tab for each in latest if each.opened_tab), None),
        download=next((each.download for each in latest if each.download), None),
        settled=tuple({state.widget: state for each in effects for state in each.settled}.values()),
    )


def _folded(actions: list[Action]) -> list[ShownAction]:
    """Each effect and submit joins the latest action in its tab."""
    found: list[ShownAction] = []
    latest: dict[int, int] = {}
    touched: dict[int, float] = {}
    rewritten = {entry for action in actions for entry in action.followed.rewritten}
    for action in actions:
        arrived = found[latest[action.tab]].action.followed.url if action.tab in latest else None
        if action.kind == "back" and arrived == action.value:
            continue  # the page went back by itself, and has said so
        if action.kind not in ("effect", "submit"):
            latest[action.tab], touched[action.tab] = len(found), action.at
            found.append(ShownAction(action, holds=action.id not in rewritten))
            continue
        if action.tab not in latest:
            continue
        cause = found[latest[action.tab]]
        effects = action.followed
        # A dialog holds the page still for as long as the user takes to answer it.
        if effects.dialogs or action.kind == "submit":
            touched[action.tab] = action.at
        delay = 0.0 if cause.action.kind == "enter" else action.at - touched[action.tab]
        if delay > REQUEST_SECONDS:
            effects = effects.but(requests=tuple(r for r in effects.requests if r.kind == "page"))
        if delay <= EFFECT_SECONDS:
            found[latest[action.tab]] = replace(
                cause,
                action=cause.action.but(followed=merged_effects(cause.action.followed, effects)),
                submits=cause.submits or action.kind == "submit",
            )
    return _with_warnings(found)


def _with_warnings(entries: list[ShownAction]) -> list[ShownAction]:
    """What could not be recorded is said beside the step before it."""
    kept: list[ShownAction] = []
    for shown in entries:
        if shown.action.kind != "unrecordable":
            kept.append(shown)
        elif kept:
            warning = f"After this step you used {shown.action.value}, which cannot be recorded."
            kept[-1] = replace(kept[-1], warning=warning)
    return kept


def _same_element(one: Target | None, other: Target | None) -> bool:
    if one is None or other is None or one.frame != other.frame or one.tag != other.tag:
        return False
    is_listed = one.alike > 1 or other.alike > 1
    given = "" if is_listed else one.attributes.get("id")
    return (bool(given) and given == other.attributes.get("id")) or one.path == other.path


def _joined(first: ShownAction, then: ShownAction) -> ShownAction | None:
    """One entry that stands for both, if the first only led up to the second."""
    old, new = first.action, then.action
    if old.tab != new.tab or first.submits:
        return None
    left_page = old.followed.url is not None
    if (
        _same_element(old.target, new.target)
        and not left_page
        and (both := superseding(first, then))
    ):
        return both
    if old.kind == "click" and new.kind == "upload" and not left_page and _opened_picker(old, new):
        return replace(then, action=new.but(target=old.target))
    if old.kind == "hover" and new.target and new.target.role == "option":
        return then
    if old.kind == "click" and new.kind == "select" and _same_element(old.target, new.target):
        return None if left_page or old.followed.requests else then
    if old.kind == new.kind == "select" and plain(old.value or "") in plain(new.value or ""):
        return then if _same_element(old.target, new.target) or new.at - old.at < 1 else None
    if old.kind == new.kind == "navigate" and old.value == new.value:
        return then
    return None


def is_same_field(one: ShownAction, other: ShownAction) -> bool:
    """Also on a form that the site has drawn again. The radio buttons of a group are one field."""
    ours, theirs = one.target, other.target
    if not (ours and theirs) or one.action.tab != other.action.tab:
        return False
    name = ours.attributes.get("name")
    if name and name == theirs.attributes.get("name") and ours.frame == theirs.frame:
        is_alone = ours.alike == theirs.alike == 1 and ours.name == theirs.name
        if is_alone or ours.role == theirs.role == "radio":
            return True
    return _same_element(ours, theirs)


def superseding(first: ShownAction, then: ShownAction) -> ShownAction | None:
    """One entry for two on the same element, if the second made the first needless."""
    old, new = first.action, then.action
    undone = False
    if old.kind == new.kind == "enter" and new.appended:
        if (text := _edited(old, new)) is None:
            return None
        new = old.but(id=new.id, value=text, tabbed=new.tabbed, followed=new.followed)
        new = new.but(paragraphs=old.paragraphs or then.action.paragraphs)
    elif old.kind == new.kind == "tick":
        undone = old.checked != new.checked and not first.undone
    elif old.kind == new.kind and old.kind in ("enter", "choose"):
        # Chips that are picked one after another all stay.
        if first.gestures and not _takes_the_place_of(new, old):
            return None
        undone = new.restores
    elif not _only_led_to(old, new):
        return None
    effects = merged_effects(old.followed, new.followed)
    return replace(then, action=new.but(followed=effects), undone=undone)


def _takes_the_place_of(new: Action, old: Action) -> bool:
    states = new.followed.settled
    return any(old.options[0] in (state.before, *state.removed) for state in states)


def _edited(old: Action, new: Action) -> str | None:
    """What the user had typed, after their own later addition or correction."""
    text, (before, after) = old.value or "", new.around
    if old.secret:
        return None
    if (
        not new.replaces
        and after == old.around[1]
        and (not before or text.endswith(before) or before.endswith(text))
    ):
        return text + (new.value or "")
    context = before + new.replaces + after
    if text.count(context) == 1:
        return text.replace(context, before + (new.value or "") + after)
    is_own = new.replaces and text.count(new.replaces) == 1
    return text.replace(new.replaces, new.value or "") if is_own else None


def _only_led_to(old: Action, new: Action) -> bool:
    if old.kind == new.kind == "click":
        return new.value == "double" and old.value is None
    is_field = old.target is not None and old.target.family == "field"
    return is_field and old.kind == "click" and new.kind in ("enter", "select", "highlight")


def _opened_picker(click: Action, upload: Action) -> bool:
    """The file input is out of sight, so the click before it is how it was opened."""
    hidden = upload.target is not None and min(upload.target.box[2:]) <= 1
    return hidden and not click.followed.headings and not click.followed.requests


def _one_entry_a_code(entries: list[ShownAction]) -> list[ShownAction]:
    """A code with a box for each digit is typed into the first, which passes the focus on."""
    kept: list[ShownAction] = []
    run: list[ShownAction] = []
    for shown in (*entries, None):
        if shown and shown.action.kind == "enter" and shown.action.secret == "code":
            run.append(shown)
            continue
        if len(run) >= _SPLIT_CODE_BOXES:
            action = run[0].action.but(followed=run[-1].action.followed)
            run = [ShownAction(action, run[-1].submits, holds=False)]
        kept += [*run, shown] if shown else run
        run = []
    return kept


def _with_starts(entries: list[ShownAction]) -> list[ShownAction]:
    """A tab that was already open gets a first step that opens its page."""
    kept: list[ShownAction] = []
    known: set[int] = set()
    for shown in entries:
        action = shown.action
        if not origin(action.value or "" if action.kind == "navigate" else action.url):
            continue
        if action.tab not in known and action.kind != "navigate":
            start = Action(
                id=f"{action.id}-start",
                at=action.at,
                kind="navigate",
                tab=action.tab,
                url=action.url,
                title=action.title,
                value=action.value if action.kind == "back" else action.url,
            )
            kept.append(ShownAction(start))
        if action.tab in known or action.kind != "back":
            kept.append(shown)
        known |= {action.tab, action.followed.opened_tab or action.tab}
    return kept
