"""The list of streams, with the key of each. Destroying a key is what forgets a stream."""

import json
import math
import secrets
from collections.abc import Iterable
from functools import lru_cache

from alloyd.store import cipher
from alloyd.store.database import KeyDatabase
from alloyd.store.records import Damage, Stream, StreamKind

_CACHED_KEYS = 256


class Streams:
    def __init__(self, keys: KeyDatabase, master: bytes, damaged: dict[Damage, None]) -> None:
        self._keys = keys
        self._wrapper = cipher.subkey(master, "stream keys")
        self._signer = cipher.subkey(master, "forgetting")
        self._damaged = damaged
        self.key = lru_cache(_CACHED_KEYS)(self._key)

    def create(
        self, kind: StreamKind, label: dict[str, str], created: float, id_: str | None = None
    ) -> Stream:
        stream = Stream(id=id_ or secrets.token_hex(16), kind=kind, created=created, label=label)
        key = cipher.new_key()
        self._keys.execute(
            "INSERT INTO streams VALUES (?, ?, ?, ?, ?)",
            stream.id,
            stream.kind,
            stream.created,
            cipher.seal(self._wrapper, key, stream.id, stream.kind, stream.created),
            cipher.seal(key, json.dumps(label).encode(), "label", stream.id),
        )
        return stream

    def extend_label(self, stream_id: str, name: str, word: str) -> None:
        if (key := self.key(stream_id)) is None:
            return
        [(sealed,)] = self._keys.execute("SELECT label FROM streams WHERE id = ?", stream_id)
        label = json.loads(cipher.unseal(key, sealed, "label", stream_id))
        label[name] = " ".join(dict.fromkeys([*label.get(name, "").split(), word]))
        sealed = cipher.seal(key, json.dumps(label).encode(), "label", stream_id)
        self._keys.execute("UPDATE streams SET label = ? WHERE id = ?", sealed, stream_id)

    def between(self, kind: StreamKind, since: float | None, until: float | None) -> list[Stream]:
        rows = self._keys.execute(
            "SELECT id, created, key, label FROM streams"
            " WHERE kind = ? AND created BETWEEN ? AND ? ORDER BY created, rowid",
            kind,
            -math.inf if since is None else since,
            math.inf if until is None else until,
        )
        found = []
        for stream_id, created, wrapped, sealed in rows:
            try:
                key = cipher.unseal(self._wrapper, wrapped, stream_id, kind, created)
                label = json.loads(cipher.unseal(key, sealed, "label", stream_id))
            except cipher.BrokenSealError:
                self._lost(stream_id)
            else:
                found.append(Stream(id=stream_id, kind=kind, created=created, label=label))
        return found

    def dated(self, stream_ids: Iterable[str]) -> set[tuple[StreamKind, float]]:
        """The kind and creation time of each that exists."""
        query = "SELECT kind, created FROM streams WHERE id = ? AND typeof(created) = 'real'"
        return {row for each in stream_ids for row in self._keys.execute(query, each)}

    def forget(self, stream_ids: Iterable[str]) -> None:
        """Deletes the streams' keys and labels. Call within `KeyDatabase.destroying`."""
        self.key.cache_clear()
        for stream_id in stream_ids:
            if self._keys.execute("SELECT 1 FROM streams WHERE id = ?", stream_id):
                self._keys.execute("DELETE FROM streams WHERE id = ?", stream_id)
                signature = cipher.sign(self._signer, stream_id)
                self._keys.execute("REPLACE INTO forgotten VALUES (?, ?)", stream_id, signature)

    def forgotten(self, stream_id: str) -> bool:
        """Whether the stream was forgotten on purpose, as opposed to having lost its key."""
        if self.key(stream_id) is not None:
            return False
        rows = self._keys.execute("SELECT signature FROM forgotten WHERE id = ?", stream_id)
        return rows == [(cipher.sign(self._signer, stream_id),)]

    def all_forgotten(self) -> list[str]:
        """The forgotten streams that compaction has yet to clear."""
        return [str(stream_id) for (stream_id,) in self._keys.execute("SELECT id FROM forgotten")]

    def drop_forgotten(self, stream_ids: Iterable[str]) -> None:
        """Drops the record of forgotten streams that have left nothing behind."""
        with self._keys.transaction():
            for stream_id in stream_ids:
                self._keys.execute("DELETE FROM forgotten WHERE id = ?", stream_id)

    def unused(self) -> bool:
        return not self._keys.execute(
            "SELECT 1 FROM streams UNION ALL SELECT 1 FROM forgotten LIMIT 1"
        )

    def _key(self, stream_id: str) -> bytes | None:
        rows = self._keys.execute("SELECT kind, created, key FROM streams WHERE id = ?", stream_id)
        for kind, created, wrapped in rows:
            try:
                return cipher.unseal(self._wrapper, wrapped, stream_id, kind, created)
            except cipher.BrokenSealError:
                self._lost(stream_id)
        return None

    def _lost(self, stream_id: str) -> None:
        reason = "Its key or its label is damaged."
        self._damaged[Damage(stream=str(stream_id), version=None, reason=reason)] = None
