"""Lists captured actions in plain words for the Activity page, by site and five-minute period."""

import math
from collections import defaultdict
from collections.abc import Iterator

from alloyd.domain.actions import Action, ActionKind
from alloyd.domain.base import Frozen
from alloyd.domain.step_kinds import STEP_KIND_OF, STEP_KINDS
from alloyd.domain.targets import Target
from alloyd.domain.wording import quoted
from alloyd.services.capture.service import Capture
from alloyd.services.capture.timeline import STREAM_SECONDS, last_instant, site_of
from alloyd.services.capture.word_index import WordIndex
from alloyd.services.recording.recorder import Recorder
from alloyd.store.store import Store

PAGE_ACTIONS = 200
MAX_SEARCHED = 20_000
"""Actions decrypted for one answer. A search goes on from `earlier`."""
_MAX_VALUE_LENGTH = 300


class ActivityEntry(Frozen):
    id: str
    at: float
    kind: ActionKind
    tab: int
    words: str
    title: str
    url: str


class Visit(Frozen):
    """What was done on one site in five minutes."""

    site: str
    since: float
    until: float
    deeds: list[ActivityEntry]


class Activity(Frozen):
    visits: list[Visit]
    earlier: float | None
    """The `before` that gives the next page, if there is one."""


def word_index(store: Store, capture: Capture) -> WordIndex:
    return WordIndex(store, capture, _searched_text)


async def browse(store: Store, capture: Capture, search: str, before: float | None) -> Activity:
    index, sought = word_index(store, capture), search.casefold()
    wanted = sought.split()
    visits: list[Visit] = []
    found = searched = 0

    async def page_to(start: float) -> Activity:
        return Activity(visits=visits, earlier=start if await index.has_earlier(start) else None)

    async for day in index.days(sought, math.inf if before is None else before):
        for start in day.periods:
            actions = await capture.between(start, last_instant(start))
            for visit in _visits(start, actions, wanted):
                visits.append(visit)
                found += len(visit.deeds)
            searched += len(actions)
            if found >= PAGE_ACTIONS or searched >= MAX_SEARCHED:
                return await page_to(start)
        searched += day.actions_read
        if searched >= MAX_SEARCHED:
            return await page_to(day.start)
    return Activity(visits=visits, earlier=None)


async def forget_visit(capture: Capture, recorder: Recorder, site: str, since: float) -> None:
    async with recorder.kept_whole():
        await capture.forget(site=site, since=since, until=since)


def _visits(start: float, actions: list[Action], wanted: list[str]) -> Iterator[Visit]:
    by_site: dict[str, list[ActivityEntry]] = defaultdict(list)
    for action in reversed(actions):
        text = _searched_text(action) if wanted else ""
        if action.kind != "effect" and all(word in text for word in wanted):
            by_site[site_of(action)].append(activity_entry(action))
    for site, deeds in by_site.items():
        yield Visit(site=site, since=start, until=start + STREAM_SECONDS, deeds=deeds)


def _searched_text(action: Action) -> str:
    if action.kind == "effect":
        return ""
    return " ".join([_words(action), action.value or "", action.title, action.url]).casefold()


def activity_entry(action: Action) -> ActivityEntry:
    shared = action.model_dump(include={"id", "at", "kind", "tab", "title", "url"})
    return ActivityEntry(**shared, words=_words(action))


def _called(target: Target | None) -> str:
    name = target and (target.name or target.label)
    return quoted(name) if name else "the page"


def _words(action: Action) -> str:
    if action.kind not in STEP_KIND_OF:
        return (
            "Sent a form" if action.kind == "submit" else "Used something that cannot be recorded"
        )
    value = quoted(action.value or ", ".join(action.options), _MAX_VALUE_LENGTH)
    is_set = action.checked if action.kind == "tick" else action.value or action.secret
    phrase = STEP_KINDS[STEP_KIND_OF[action.kind]].past[0 if is_set else -1]
    return phrase.format(
        it=_called(action.target),
        onto=_called(action.destination),
        quoted="a secret (not kept)" if action.secret else value,
    )
