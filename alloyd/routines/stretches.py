"""Splits captured actions into stretches that are each probably one task."""

from collections.abc import Iterable
from typing import NamedTuple

from alloyd.compiler.commits import consequences
from alloyd.compiler.tidy import EFFECT_SECONDS, tidy
from alloyd.compiler.values import is_distinctive
from alloyd.domain.actions import Action
from alloyd.domain.step_kinds import has
from alloyd.domain.traffic import origin
from alloyd.parsing.meaning import plain

PAUSE_SECONDS = 120
_FOLLOWING = ("effect", "submit")


class Stretch(NamedTuple):
    actions: list[Action]
    """Only what the user did, without what followed it."""
    does_something: bool
    """More than opening pages and following links."""


def stretches(actions: Iterable[Action]) -> list[Stretch]:
    """The likely tasks in these actions, oldest first."""
    spells: list[list[Action]] = []
    last = float("-inf")
    for action in sorted(actions, key=lambda action: action.at):
        if action.kind not in _FOLLOWING:
            if action.at - last > PAUSE_SECONDS:
                spells.append([])
            last = action.at
        if spells:
            spells[-1].append(action)
    return [stretch for spell in spells for stretch in _tasks(spell)]


def address_of(action: Action) -> str:
    """The address that the action opens, or else that of its page."""
    return (action.value or "") if action.kind == "navigate" else action.url


def opens_section(action: Action) -> bool:
    return _follows_link(action) and action.target is not None and action.target.region == "nav"


def within(actions: Iterable[Action], since: float, until: float) -> list[Action]:
    """The actions between two times, and the effects of each tab's last one."""
    kept: list[Action] = []
    waiting: set[int] = set()
    for action in sorted(actions, key=lambda action: action.at):
        if since <= action.at <= until:
            kept.append(action)
            waiting.add(action.tab)
        elif action.kind not in _FOLLOWING:
            waiting.discard(action.tab)
        elif action.tab in waiting and action.at <= until + EFFECT_SECONDS:
            kept.append(action)
    return kept


def _tasks(spell: list[Action]) -> list[Stretch]:
    """After a change or a download, a new address or section begins another task.

    It does not if a value is carried over to it, or if the section was only looked at.
    """
    entries = tidy(spell)
    outcomes = {
        shown.action.id
        for shown, consequence in zip(entries, consequences(entries), strict=True)
        if consequence.commits or shown.action.followed.download
    }
    parts: list[list[Action]] = [[]]
    ended = False
    for action in (each for each in spell if each.kind not in _FOLLOWING):
        if ended and (action.kind == "navigate" or opens_section(action)):
            parts.append([])
            ended = action.kind != "navigate"
        parts[-1].append(action)
        ended |= action.id in outcomes
    tasks = parts[:1]
    for part in parts[1:]:
        is_carried = _texts(tasks[-1], "select") & _texts(part, "enter")
        only_checks = part[0].kind != "navigate" and outcomes.isdisjoint(each.id for each in part)
        if is_carried or only_checks:
            tasks[-1] += part
        else:
            tasks.append(part)
    return [
        Stretch(actions, any(each.id in outcomes or not _only_looks(each) for each in actions))
        for task in tasks
        for actions in _apart_from_browsing(task, outcomes)
    ]


def _apart_from_browsing(task: list[Action], outcomes: set[str]) -> list[list[Action]]:
    """Reading other sites beforehand is no part of it, unless a link there led to it."""
    worked = {
        origin(action.url) for action in task if has(action.kind, "work") or action.id in outcomes
    }
    first = next(
        (place for place, each in enumerate(task) if origin(address_of(each)) in worked), 0
    )
    if not first:
        return [task]
    start, before = task[first], task[:first]
    led = any(start.tab in (each.tab, each.followed.opened_tab) for each in before)
    return [task] if led and start.kind != "navigate" else [before, task[first:]]


def _follows_link(action: Action) -> bool:
    return action.kind == "click" and action.target is not None and action.target.role == "link"


def _only_looks(action: Action) -> bool:
    is_idle = has(action.kind, "passive") and not has(action.kind, "work")
    return is_idle or action.kind == "unrecordable" or _follows_link(action)


def _texts(actions: list[Action], kind: str) -> set[str]:
    texts = (plain(action.value or "") for action in actions if action.kind == kind)
    return set(filter(is_distinctive, texts))
