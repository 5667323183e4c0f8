"""Captured actions in the store: each one once, in a stream for its site and a few minutes."""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import urlsplit

from alloyd.domain.actions import Action
from alloyd.domain.capture import Captured
from alloyd.store.store import Store, Stream

STREAM_KIND = "capture"
STREAM_SECONDS = 5 * 60
# How far an action's time may be from its arrival. This bounds which streams can hold it.
AHEAD_SECONDS = 60
BEHIND_SECONDS = 7 * 24 * 3600


class Timeline:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._writing = asyncio.Lock()
        self._open: dict[str, Stream] = {}
        # The time of every stored action from `_known_since` on, by id. Earlier ones are looked
        # up only when an action that old arrives, so that starting reads nothing.
        self._known: dict[str, float] = {}
        self._known_since = math.inf
        self._tidied = time.time()

    async def add(self, actions: Sequence[Action]) -> list[Action]:
        """Stores the actions that are new, and returns them."""
        if not actions:
            return []
        async with self._writing:
            self._tidy()
            await self._recall(min(action.at for action in actions))
            new = {action.id: action for action in actions if action.id not in self._known}
            by_site = defaultdict(list)
            for action in new.values():
                by_site[site_of(action)].append(action)
            try:
                for site, batch in by_site.items():
                    stream = await self._stream_for(site)
                    await self._store.append(stream.id, Captured(actions=tuple(batch)))
            except BaseException:
                # The write may have landed, or its stream be gone: only the store knows now.
                self._known_since = math.inf
                self._open.clear()
                raise
            self._known.update((action.id, action.at) for action in new.values())
            return list(new.values())

    async def between(self, since: float, until: float | None = None) -> list[Action]:
        end = math.inf if until is None else until
        streams = await self._store.streams(
            STREAM_KIND,
            since - AHEAD_SECONDS - STREAM_SECONDS,
            None if until is None else until + BEHIND_SECONDS + AHEAD_SECONDS,
        )
        actions = [
            action
            for stream in streams
            for recorded in await self._store.read(stream.id)
            if isinstance(recorded.event, Captured)
            for action in recorded.event.actions
            if since <= action.at <= end
        ]
        return sorted(actions, key=lambda action: action.at)

    async def _recall(self, since: float) -> None:
        if since < self._known_since:
            # A little extra, because actions arrive slightly out of order.
            since -= AHEAD_SECONDS
            self._known.update((action.id, action.at) for action in await self.between(since))
            self._known_since = since

    async def _stream_for(self, site: str) -> Stream:
        stream = self._open.get(site)
        if stream is None or not 0 <= time.time() - stream.created < STREAM_SECONDS:
            stream = self._open[site] = await self._store.create(STREAM_KIND, {"site": site})
        return stream

    def _tidy(self) -> None:
        horizon = time.time() - STREAM_SECONDS
        if self._tidied > horizon:
            return
        self._tidied = time.time()
        self._known_since = max(self._known_since, horizon)
        self._known = {id_: at for id_, at in self._known.items() if at >= horizon}
        self._open = {site: s for site, s in self._open.items() if s.created >= horizon}


def is_timely(action: Action) -> bool:
    """Whether `between` could find the action again, were it stored now."""
    return -AHEAD_SECONDS < time.time() - action.at < BEHIND_SECONDS


def site_of(action: Action) -> str:
    """Empty for a page with no host, such as a blank pop-up."""
    try:
        return urlsplit(action.url).hostname or ""
    except ValueError:
        return ""
