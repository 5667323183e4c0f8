"""Encrypted values made from streams, such as an index, which can be made again if they are lost.

They are rows of `keys.db`, so forgetting a stream destroys them in the same transaction as its key.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from alloyd.store import cipher
from alloyd.store.database import KeyDatabase
from alloyd.store.disk import Writer
from alloyd.store.records import StreamKind

_TABLE = """CREATE TABLE IF NOT EXISTS caches (
    kind TEXT, span INTEGER, start REAL, sealed BLOB, PRIMARY KEY (kind, span, start))"""


class CacheRows:
    """The table. A row is about the streams of one kind that were made in `span` seconds from
    `start`, or about all of that kind if both are 0. It blocks: call it on the writer's thread.
    """

    def __init__(self, keys: KeyDatabase, master: bytes) -> None:
        self._keys = keys
        self._key = cipher.subkey(master, "caches")
        has_table = keys.execute("SELECT 1 FROM sqlite_master WHERE name = 'caches'")
        query = "SELECT DISTINCT kind, span FROM caches"
        self.spans: set[tuple[str, int]] = set(keys.execute(query) if has_table else ())
        """Each kind and span that may have rows."""

    def get(self, kind: str, span: int, start: float) -> bytes | None:
        query = "SELECT sealed FROM caches WHERE kind = ? AND span = ? AND start = ?"
        if (kind, span) in self.spans:
            for (sealed,) in self._keys.execute(query, kind, span, start):
                with suppress(cipher.BrokenSealError):
                    return cipher.unseal(self._key, sealed, kind, span, float(start))
        return None

    def put(self, kind: str, span: int, values: Mapping[float, bytes]) -> None:
        with self._keys.transaction():
            self._keys.execute(_TABLE)
            for start, value in values.items():
                sealed = cipher.seal(self._key, value, kind, span, float(start))
                self._keys.execute(
                    "REPLACE INTO caches VALUES (?, ?, ?, ?)", kind, span, start, sealed
                )
        self.spans.add((kind, span))

    def delete(self, kind: str, span: int, start: float) -> None:
        if (kind, span) in self.spans:
            query = "DELETE FROM caches WHERE kind = ? AND span = ? AND start = ?"
            self._keys.execute(query, kind, span, start)


class PeriodCache:
    """One value for each period of time, made from the events of the streams dated in it.

    A value is deleted when one of those streams gets an event or is forgotten.
    """

    def __init__(self, keys: KeyDatabase, rows: CacheRows, writer: Writer) -> None:
        self._keys = keys
        self._rows = rows
        self._writer = writer
        self._builds: dict[object, set[tuple[str, float]]] = {}

    async def latest(
        self, kind: StreamKind, span: int, since: float, before: float, limit: int
    ) -> dict[float, bytes | None]:
        """The periods that have streams, newest first, by their start, each with its value."""
        return await self._writer.do(self._latest, kind, span, since, before, limit)

    @contextmanager
    def building(self) -> Iterator[object]:
        """Gives the token that `put` needs. Enter it before reading what the values are made of."""
        self._builds[token := object()] = set()
        try:
            yield token
        finally:
            del self._builds[token]

    async def put(
        self, token: object, kind: StreamKind, span: int, values: Mapping[float, bytes]
    ) -> None:
        """Keeps the values, except those whose streams have changed since `building`."""
        changed = self._builds[token]

        def put() -> None:
            stale = {created // span * span for each, created in changed if each == kind}
            if fresh := {start: value for start, value in values.items() if start not in stale}:
                self._rows.put(kind, span, fresh)

        await self._writer.do(put)

    def on_changed(self, kind: str, created: float) -> None:
        """Call on the writer's thread, before a stream gets an event or is forgotten."""
        for changed in list(self._builds.values()):
            changed.add((kind, created))
        for each, span in self._rows.spans:
            if each == kind and span:
                self._rows.delete(kind, span, created // span * span)

    def _latest(
        self, kind: StreamKind, span: int, since: float, before: float, limit: int
    ) -> dict[float, bytes | None]:
        found: dict[float, bytes | None] = {}
        query = "SELECT max(created) FROM streams WHERE kind = ? AND created >= ? AND created < ?"
        while len(found) < limit:
            [(created,)] = self._keys.execute(query, kind, since, before)
            if created is None or not math.isfinite(created):
                break
            before = created // span * span
            found[before] = self._rows.get(kind, span, before)
        return found
