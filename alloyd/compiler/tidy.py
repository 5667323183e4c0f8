"""Turns raw capture into one entry for each thing that the user meant to do."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from alloyd.domain.actions import Action, Effects
from alloyd.domain.step_kinds import has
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


def _merge(first: Effects, then: Effects) -> Effects:
    return Effects(
        requests=first.requests + then.requests,
        url=then.url or first.url,
        headings=tuple(dict.fromkeys(first.headings + then.headings)),
        messages=tuple(dict.fromkeys(first.messages + then.messages)),
        dialogs=first.dialogs + then.dialogs,
        opened_tab=then.opened_tab or first.opened_tab,
        download=then.download or first.download,
    )


def _folded(actions: list[Action]) -> list[ShownAction]:
    """Each effect and submit joins the latest action in its tab."""
    found: list[ShownAction] = []
    latest: dict[int, int] = {}
    touched: dict[int, float] = {}
    rewritten = {entry for action in actions for entry in action.followed.rewritten}
    for action in actions:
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
                action=cause.action.but(followed=_merge(cause.action.followed, effects)),
                submits=cause.submits or action.kind == "submit",
            )
    return [each for each in found if each.action.kind != "unrecordable"]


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
    if _same_element(old.target, new.target) and not left_page and _is_replaced(old, new):
        if old.kind == new.kind == "enter" and new.appended:
            new = new.but(value=(old.value or "") + (new.value or ""), appended=old.appended)
        return replace(then, action=new.but(followed=_merge(old.followed, new.followed)))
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


def _is_replaced(old: Action, new: Action) -> bool:
    if old.kind == new.kind and has(old.kind, "fills"):
        return True
    if old.kind == "click" and new.kind == "click":
        return new.value == "double" and old.value is None
    is_field = old.target is not None and old.target.family == "field"
    return is_field and old.kind == "click" and new.kind in ("enter", "select")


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
