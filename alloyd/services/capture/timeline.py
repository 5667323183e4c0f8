"""Captured actions in the store: each one once, in a stream for its sites and a few minutes.

A stream is dated by the period in which its actions happened, however late they arrived. Its label
has the tab's `site`, and `also` the other hosts that its actions name, so forgetting finds both.
"""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from alloyd.domain.actions import Action
from alloyd.domain.capture.events import Captured
from alloyd.domain.consent import host_of, is_within, places_of
from alloyd.services.capture.tombstones import Tombstones
from alloyd.store.store import Store, Stream, StreamKind

STREAM_KIND: StreamKind = "capture"
STREAM_SECONDS = 5 * 60
# How far an action's time may be from its arrival.
AHEAD_SECONDS = 60
BEHIND_SECONDS = 7 * 24 * 3600
_REMEMBERED_PERIODS = 3

Hosts = tuple[str, ...]
"""The tab's host, then the others in order."""


@dataclass
class _Period:
    streams: dict[Hosts, str] = field(default_factory=dict)
    action_ids: set[str] = field(default_factory=set)


class Timeline:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._writing = asyncio.Lock()
        self._tombstones = Tombstones(store, BEHIND_SECONDS)
        # Read only when an action of that period arrives, so that starting reads nothing.
        self._periods: dict[float, _Period] = {}

    async def add(self, actions: Sequence[Action]) -> list[Action]:
        """Stores the actions that are new and not forgotten, and returns them."""
        async with self._writing:
            await self._tombstones.load()
            groups: dict[tuple[float, Hosts], dict[str, Action]] = defaultdict(dict)
            for action in actions:
                hosts = _hosts_of(action)
                if not self._tombstones.cover(hosts, action.at):
                    groups[period_of(action.at), hosts][action.id] = action
            stored = []
            try:
                for (start, hosts), group in groups.items():
                    stored += await self._append(start, hosts, list(group.values()))
            except BaseException:
                # The write may have landed, or its stream be gone: only the store knows now.
                self._periods.clear()
                raise
            return sorted(stored, key=lambda action: action.at)

    async def between(self, since: float, until: float | None = None) -> list[Action]:
        end = math.inf if until is None else until
        actions = [
            action
            for stream in await self._overlapping(since, until)
            for action in await self._read(stream)
            if since <= action.at <= end
        ]
        return sorted(actions, key=lambda action: action.at)

    async def has_host(self, host: str) -> bool:
        return any(host in _labelled(each) for each in await self._store.streams(STREAM_KIND))

    async def forget(self, site: str | None, since: float | None, until: float | None) -> int:
        """Returns how many streams it destroyed."""
        async with self._writing:
            doomed = [
                stream.id
                for stream in await self._overlapping(since, until)
                if site is None or any(is_within(host, site) for host in _labelled(stream))
            ]
            self._periods.clear()
            if doomed:
                await self._store.forget(doomed)
            now = time.time()
            end = math.inf if until is None else period_of(min(until, now)) + STREAM_SECONDS
            await self._tombstones.add(site, period_of(max(since or 0, 0)), min(end, now))
            return len(doomed)

    async def _append(self, start: float, hosts: Hosts, actions: list[Action]) -> list[Action]:
        period = await self._period(start)
        new = [action for action in actions if action.id not in period.action_ids]
        if not new:
            return []
        if hosts not in period.streams:
            label = {"site": hosts[0], "also": " ".join(hosts[1:])}
            period.streams[hosts] = (await self._store.create(STREAM_KIND, label, created=start)).id
        await self._store.append(period.streams[hosts], Captured(actions=tuple(new)))
        period.action_ids.update(action.id for action in new)
        return new

    async def _period(self, start: float) -> _Period:
        if start not in self._periods:
            period = _Period()
            for stream in await self._store.streams(STREAM_KIND, start, start):
                period.streams[_labelled(stream)] = stream.id
                period.action_ids.update(action.id for action in await self._read(stream))
            if len(self._periods) == _REMEMBERED_PERIODS:
                del self._periods[min(self._periods)]
            self._periods[start] = period
        return self._periods[start]

    async def _overlapping(self, since: float | None, until: float | None) -> list[Stream]:
        first = None if since is None else period_of(max(since, 0))
        return await self._store.streams(STREAM_KIND, first, until)

    async def _read(self, stream: Stream) -> list[Action]:
        return [
            action
            for recorded in await self._store.read(stream.id)
            if isinstance(recorded.event, Captured)
            for action in recorded.event.actions
        ]


def is_timely(action: Action) -> bool:
    return -AHEAD_SECONDS < time.time() - action.at < BEHIND_SECONDS


def site_of(action: Action) -> str:
    """The host of the action's page, or "" for a page with none, such as a blank pop-up."""
    return host_of(action.url)


def period_of(at: float) -> float:
    return at // STREAM_SECONDS * STREAM_SECONDS


def last_instant(start: float) -> float:
    """The last time in the period that begins at `start`."""
    return start + STREAM_SECONDS - 1e-6


def _hosts_of(action: Action) -> Hosts:
    site = site_of(action)
    return site, *sorted({host_of(url) for url in {*_named_by(action)} - {action.url}} - {site, ""})


def _named_by(action: Action) -> Iterator[str]:
    yield from places_of(action)
    yield from (request.url for request in action.followed.requests)
    if action.followed.url:
        yield action.followed.url


def _labelled(stream: Stream) -> Hosts:
    return stream.label.get("site", ""), *stream.label.get("also", "").split()
