"""Guesses which imported actions change a site, since the file has no requests or messages.

Each that may is given a request without an address, which makes it a commit in the draft and
tells `browser/verdict.py` that nobody saw how the site answers.
"""

from itertools import takewhile

from alloyd.domain.actions import Action, Request
from alloyd.parsing.meaning import deed, says_sign_in, words
from alloyd.parsing.words import AGREEING, SEARCHING

SENDS = Request(method="POST", url="", kind="page")
"""The site has to show that it made a change."""
MAY_SEND = Request(method="", url="", kind="page")
"""It may only tick a box or open a dialog, so a run goes on if it sends nothing."""

_MOVING_KEYS = {"Tab", "Shift+Tab", "Escape", "PageUp", "PageDown", "ArrowUp", "ArrowDown"}
_MAX_BEFORE_SIGN_IN = 2


def with_commits(actions: list[Action]) -> list[Action]:
    doubted = [_may_commit(actions, place) for place in range(len(actions))]
    kept = list(actions)
    for place, action in enumerate(actions):
        if doubted[place]:
            later = zip(actions[place + 1 :], doubted[place + 1 :], strict=True)
            rest = takewhile(lambda pair: pair[0].kind != "navigate", later)
            then = next((each for each, may in rest if may), None)
            request = MAY_SEND if then and _leads_to(actions, place, then) else SENDS
            kept[place] = action.but(followed=action.followed.but(requests=(request,)))
    return kept


def _name(action: Action) -> str:
    return action.target.name if action.target else ""


def _may_commit(actions: list[Action], place: int) -> bool:
    action, target = actions[place], actions[place].target
    if target is None or action.kind == "hover" or _searches(action):
        return False
    if action.kind == "enter":
        # With nothing pressed after it, the field may save itself.
        rest = takewhile(lambda each: each.kind != "navigate", actions[place + 1 :])
        return bool(action.followed.url) or not any(map(_presses, rest))
    if not _presses(action):
        return False
    if action.kind == "key" or deed(target.name):
        return True
    if target.role == "link" and (action.followed.url or action.followed.opened_tab):
        return False
    is_harmless = target.role == "tab" or says_sign_in(target.name)
    return not (is_harmless or _is_within_sign_in(actions, place))


def _presses(action: Action) -> bool:
    if action.kind == "key":
        return action.value not in _MOVING_KEYS
    return action.kind == "click" and action.target is not None and action.target.family != "field"


def _searches(action: Action) -> bool:
    target = action.target
    assert target
    if target.family != "field":
        return len(words(target.name)) == 1 and words(target.name)[0] in SEARCHING
    called = target.name or target.attributes.get("name") or target.attributes.get("id", "")
    is_box = target.role == "searchbox" or target.attributes.get("type") == "search"
    is_box = is_box or bool(SEARCHING.intersection(words(called)[:1]))
    return is_box and (action.kind != "key" or action.value == "Enter")


def _is_within_sign_in(actions: list[Action], place: int) -> bool:
    """As "Remember me" is: after the password, and before the button that sends it."""
    before, then = actions[max(place - _MAX_BEFORE_SIGN_IN, 0) : place], actions[place + 1 :][:1]
    return (
        any(each.secret == "password" for each in before)
        and not any(each.followed.url for each in (*before, actions[place]))
        and not any(says_sign_in(_name(each)) for each in before)
        and any(says_sign_in(_name(each)) for each in then)
    )


def _leads_to(actions: list[Action], place: int, then: Action) -> bool:
    """Whether it may be only a step on the way to the next that may commit."""
    action = actions[place]
    if announced := deed(_name(action)):
        agrees = deed(_name(then)) == announced or AGREEING.intersection(words(_name(then)))
        return then is actions[place + 1] and bool(agrees)
    # The last press on a page that was filled in is what sends it.
    is_filled = any(each.kind == "enter" and each.url == action.url for each in actions[:place])
    return not is_filled or (then.url == action.url and action.value != "Enter")
