"""Rebuilds a stream's state from its events, starting at a snapshot if there is a usable one.

The `eventsourcing` repository does the reading. A snapshot is only a cache: it is outside the hash
chain and backups, and one that does not open is ignored.
"""

import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from eventsourcing.application import Repository
from eventsourcing.persistence import (
    EventStore,
    JSONTranscoder,
    Mapper,
    PersistenceError,
    StoredEvent,
)
from eventsourcing.sqlite import SQLiteAggregateRecorder

from alloyd.domain.base import Frozen
from alloyd.store import cipher
from alloyd.store.log import Log
from alloyd.store.records import EventRecord

State = TypeVar("State")
Projector = Callable[[State | None, list[EventRecord]], State]
"""A pure function: the state so far (None at the start) and later events give the next state."""

SNAPSHOT_AFTER_EVENTS = 100
SNAPSHOT_REVISION = 1
"""Raise it when a projector comes to give another state for the same events."""

_TABLE = """CREATE TABLE IF NOT EXISTS snapshots (
    originator_id TEXT PRIMARY KEY ON CONFLICT REPLACE, originator_version INTEGER, topic TEXT,
    state BLOB)"""


class _Snapshot(NamedTuple):
    originator_id: str
    originator_version: int
    state: Any


def project(
    log: Log,
    key: bytes | None,
    stream_id: str,
    projector: Projector[State],
    model: type[Frozen] | None,
    snapshot_after: int | None = None,
) -> State:
    """The stream's state. With a `model` for that state, snapshots are used and taken. Blocks.

    One is taken once `snapshot_after` events have been replayed.
    """
    enough = snapshot_after or SNAPSHOT_AFTER_EVENTS
    recorder = SQLiteAggregateRecorder(log.recorder.datastore, "snapshots")
    recorder.create_table_statements = [_TABLE]
    snapshots = _Snapshots(_SnapshotMapper(log, key, model), recorder) if key and model else None

    def fold(_: Any, items: Iterable[Any]) -> Any:
        events = list(items)
        has_snapshot = events and isinstance(events[0], _Snapshot)
        _, start, state = events.pop(0) if has_snapshot else (stream_id, 0, None)
        state = projector(state, events)
        # A snapshot over a gap would hide from later reads that an event is damaged.
        is_whole = events and events[-1].version == start + len(events)
        if snapshots and state and is_whole and len(events) >= enough:
            with suppress(PersistenceError):  # a full disk must not stop a read
                recorder.create_table()
                snapshots.put([_Snapshot(stream_id, events[-1].version, state)])
        return [state]  # the repository takes a bare None for an unknown stream

    found: Any = Repository(log.events, snapshot_store=snapshots).get(
        stream_id, projector_func=fold
    )
    state: State = found[0]
    return state


class _Snapshots(EventStore[str]):
    def get(self, originator_id: str, **bounds: Any) -> Iterator[Any]:
        with suppress(PersistenceError, cipher.BrokenSealError, ValueError):
            yield from super().get(originator_id, **bounds)


class _SnapshotMapper(Mapper[str]):
    """Encrypts snapshots with their stream's key, so that forgetting the stream destroys them."""

    def __init__(self, log: Log, key: bytes, model: type[Frozen]) -> None:
        super().__init__(JSONTranscoder())
        self._log, self._key, self._model = log, key, model

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        stream_id, version, state = domain_event
        plain = zlib.compress(state.model_dump_json().encode(), level=1)
        sealed = cipher.seal(self._key, plain, *self._place(stream_id, version))
        return StoredEvent(stream_id, version, "snapshot", sealed)

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        stream_id, version = str(stored_event.originator_id), stored_event.originator_version
        plain = cipher.unseal(self._key, stored_event.state, *self._place(stream_id, version))
        return _Snapshot(
            stream_id, version, self._model.model_validate_json(zlib.decompress(plain))
        )

    def _place(self, stream_id: str, version: int) -> tuple[object, ...]:
        """Names its last event and the model's fields, so it opens only while they are the same."""
        last = self._log.recorder.select_events(stream_id, lte=version, desc=True, limit=1)
        fields = list(self._model.model_fields)
        return "snapshot", SNAPSHOT_REVISION, fields, version, *(each.state for each in last)
