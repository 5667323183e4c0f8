"""Finds streams by their workflow, without decrypting the labels of all the others.

For each workflow it keeps the times at which its streams were made. That is saved as one encrypted
value, so the files do not show which streams belong together.
"""

import heapq
import json
import math
import sqlite3
import zlib
from array import array
from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import AsyncIterator, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, groupby

from alloyd.store.caches import CacheRows
from alloyd.store.database import KeyDatabase
from alloyd.store.disk import Writer
from alloyd.store.records import Stream, StreamKind
from alloyd.store.streams import Streams

SAVE_AFTER_CHANGES = 100
_MAX_PAGE = 256

_Group = tuple[str, ...]
"""A label's workflow, then the names that the label has."""


@dataclass(frozen=True)
class StreamQuery:
    kind: StreamKind
    workflow: str | None = None
    """The `workflow` of its label. None: any."""
    having: Collection[str] = ()
    """Names that its label has, since it was made."""
    lacking: Collection[str] = ()
    since: float = -math.inf
    until: float = math.inf
    newest_first: bool = False

    def takes(self, group: _Group) -> bool:
        names = set(group[1:])
        has_names = names.issuperset(self.having) and names.isdisjoint(self.lacking)
        return has_names and self.workflow in (None, group[0])


@dataclass
class _KindIndex:
    times: dict[_Group, "array[float]"] = field(default_factory=dict)
    unread: set[float] = field(default_factory=set)
    """The times at which streams have come or gone since their labels were read."""
    unsaved: int = 0

    def reread(self, created: float) -> None:
        self.unread.add(created)
        for times in self.times.values():
            del times[bisect_left(times, created) : bisect_right(times, created)]


class StreamIndex:
    def __init__(
        self, keys: KeyDatabase, streams: Streams, rows: CacheRows, writer: Writer
    ) -> None:
        self._keys = keys
        self._streams = streams
        self._rows = rows
        self._writer = writer
        self._kinds: dict[str, _KindIndex] = {}

    async def walk(self, query: StreamQuery, page: int = 1) -> AsyncIterator[Stream]:
        """Yields the streams that match, reading `page` labels at first and more each time."""
        since, until = query.since, query.until
        while found := await self._writer.do(self._page, query, since, until, page):
            for stream in found:
                yield stream
            if query.newest_first:
                until = math.nextafter(found[-1].created, -math.inf)
            else:
                since = math.nextafter(found[-1].created, math.inf)
            page = min(page * 4, _MAX_PAGE)

    async def find(self, query: StreamQuery, limit: int | None = None) -> list[Stream]:
        """The first `limit` streams that match, or all of them."""
        if limit is None:
            return [each async for each in self.walk(query, _MAX_PAGE)]
        return (await self._writer.do(self._page, query, query.since, query.until, limit))[:limit]

    async def workflows(self, kind: StreamKind) -> set[str]:
        """The workflows that the labels of that kind name."""
        return await self._writer.do(
            lambda: {group[0] for group, times in self._current(kind).items() if times} - {""}
        )

    async def with_id(self, kind: StreamKind, start: str, limit: int = 1) -> list[Stream]:
        """The streams whose id is, or begins with, this text."""
        return await self._writer.do(self._with_id, kind, start, limit)

    def on_created(self, stream: Stream) -> None:
        if index := self._kinds.get(stream.kind):
            index.reread(stream.created)

    def on_forgetting(self, kind: StreamKind, created: float) -> None:
        """Call before the stream is deleted, within `KeyDatabase.destroying`."""
        if kind in self._kinds or (kind, 0) in self._rows.spans:
            index = self._loaded(kind)
            index.reread(created)
            index.unsaved = sum(map(len, index.times.values()))
            self._rows.delete(kind, 0, 0)

    def _page(self, query: StreamQuery, since: float, until: float, limit: int) -> list[Stream]:
        """Streams made at the same time are never split, so it may give more than `limit`."""
        step = -1 if query.newest_first else 1
        parts = [
            map(
                times.__getitem__,
                range(bisect_left(times, since), bisect_right(times, until))[::step],
            )
            for group, times in self._current(query.kind).items()
            if query.takes(group)
        ]
        found: list[Stream] = []
        for created, _ in groupby(heapq.merge(*parts, reverse=query.newest_first)):
            streams = self._streams.between(query.kind, created, created)[::step]
            found += [each for each in streams if query.takes(_group_of(each))]
            if len(found) >= limit:
                break
        return found

    def _with_id(self, kind: StreamKind, start: str, limit: int) -> list[Stream]:
        if not start.isascii():
            return []
        # The plus keeps SQLite from walking all streams of the kind by their other index.
        query = "SELECT id, created FROM streams WHERE id BETWEEN ? AND ? AND +kind = ? LIMIT ?"
        return [
            stream
            for id_, created in self._keys.execute(query, start, f"{start}~", kind, limit)
            for stream in self._streams.between(kind, created, created)
            if stream.id == id_
        ]

    def _current(self, kind: StreamKind) -> dict[_Group, "array[float]"]:
        index = self._loaded(kind)
        for created in sorted(index.unread):
            for stream in self._streams.between(kind, created, created):
                insort(index.times.setdefault(_group_of(stream), array("d")), created)
                index.unsaved += 1
            index.unread.remove(created)
        if index.unsaved >= SAVE_AFTER_CHANGES:
            index.unsaved = 0
            groups = [(group, list(times)) for group, times in index.times.items() if times]
            with suppress(sqlite3.Error):  # a full disk must not stop a read
                self._rows.put(kind, 0, {0: zlib.compress(json.dumps(groups).encode(), level=1)})
        return index.times

    def _loaded(self, kind: StreamKind) -> _KindIndex:
        """What was saved, with each time to be read again at which it differs from the store."""
        if kind not in self._kinds:
            saved = self._rows.get(kind, 0, 0)
            groups = json.loads(zlib.decompress(saved)) if saved else []
            index = _KindIndex({tuple(group): array("d", times) for group, times in groups})
            query = "SELECT created FROM streams WHERE kind = ? AND typeof(created) = 'real'"
            counts = Counter(created for (created,) in self._keys.execute(query, kind))
            counts.subtract(chain.from_iterable(index.times.values()))
            for created in (created for created, count in counts.items() if count):
                index.reread(created)
            self._kinds[kind] = index
        return self._kinds[kind]


def _group_of(stream: Stream) -> _Group:
    return stream.label.get("workflow", ""), *sorted(stream.label)
