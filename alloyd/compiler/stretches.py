"""Where one task probably ended and the next began, and the actions between two such times."""

from collections.abc import Iterable

from alloyd.compiler.commits import consequences
from alloyd.compiler.tidy import EFFECT_SECONDS, tidy
from alloyd.compiler.values import is_distinctive
from alloyd.domain.actions import Action
from alloyd.domain.meaning import plain
from alloyd.domain.traffic import origin

PAUSE_SECONDS = 120
_FOLLOWING = ("effect", "submit")
_LOOKING = ("navigate", "back", "hover", "unrecordable")
_WORKING = ("enter", "choose", "tick", "select", "drag", "upload")


def stretches(actions: Iterable[Action]) -> list[list[Action]]:
    """Oldest first, and only what the user did, without what followed it."""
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


def does_something(stretch: Iterable[Action]) -> bool:
    return any(action.kind not in _LOOKING for action in stretch)


def within(actions: Iterable[Action], since: float, until: float) -> list[Action]:
    """With what followed the last action of each tab, which is the evidence that it worked."""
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


def _tasks(spell: list[Action]) -> list[list[Action]]:
    """A new address after a change begins a task, unless a value is carried over to it."""
    entries = tidy(spell)
    effects = zip(entries, consequences(entries), strict=True)
    commits = {shown.action.id for shown, consequence in effects if consequence.commits}
    parts: list[list[Action]] = [[]]
    changed = False
    for action in (each for each in spell if each.kind not in _FOLLOWING):
        if changed and action.kind == "navigate":
            parts.append([])
            changed = False
        parts[-1].append(action)
        changed |= action.id in commits
    tasks = parts[:1]
    for part in parts[1:]:
        if _texts(tasks[-1], "select") & _texts(part, "enter"):
            tasks[-1] += part
        else:
            tasks.append(part)
    return [each for task in tasks for each in _apart_from_browsing(task, commits)]


def _apart_from_browsing(task: list[Action], commits: set[str]) -> list[list[Action]]:
    """Reading other sites beforehand is no part of it, unless a link there led to it."""
    worked = {
        origin(action.url)
        for action in task
        if action.kind in _WORKING or action.id in commits or action.followed.download
    }
    first = next((place for place, each in enumerate(task) if _site(each) in worked), 0)
    if not first:
        return [task]
    start, before = task[first], task[:first]
    led = any(start.tab in (each.tab, each.followed.opened_tab) for each in before)
    return [task] if led and start.kind != "navigate" else [before, task[first:]]


def _site(action: Action) -> str:
    return origin((action.value or "") if action.kind == "navigate" else action.url)


def _texts(actions: list[Action], kind: str) -> set[str]:
    texts = (plain(action.value or "") for action in actions if action.kind == kind)
    return set(filter(is_distinctive, texts))
