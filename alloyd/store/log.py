"""The event log, as an `eventsourcing` application. It blocks: call it on the writer's thread."""

import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from eventsourcing.application import Application
from eventsourcing.persistence import EventStore, InfrastructureFactory, Notification, StoredEvent
from eventsourcing.sqlite import SQLiteFactory
from eventsourcing.utils import Environment, EnvType

from alloyd.domain.base import Frozen
from alloyd.store import registry
from alloyd.store.chain import Chain, is_gap
from alloyd.store.mapper import Envelope, SealingMapper, UnreadableError
from alloyd.store.recorder import ChainedRecorder
from alloyd.store.records import Damage, EventRecord
from alloyd.store.streams import Streams


class Log(Application[str]):
    mapper: SealingMapper
    recorder: ChainedRecorder

    def __init__(
        self, path: Path, streams: Streams, chain: Chain, damaged: dict[Damage, None]
    ) -> None:
        self._streams = streams
        self._chain = chain
        self._damaged = damaged
        super().__init__({"SQLITE_DBNAME": path.absolute().as_uri(), "ORIGINATOR_ID_TYPE": "text"})

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        """The library would let environment variables choose the database and the cipher."""
        return Environment(name, dict(env or {}))

    def construct_factory(self, env: Environment) -> InfrastructureFactory[Any]:
        return SQLiteFactory(env)

    def construct_mapper(self) -> SealingMapper:
        return SealingMapper(self._streams, self._chain)

    def construct_recorder(self) -> ChainedRecorder:
        assert isinstance(self.factory, SQLiteFactory)
        return ChainedRecorder(self.factory.datastore, self._chain, self._streams.unused())

    def construct_event_store(self) -> EventStore[str]:
        readable = self._readable

        class ReadableEvents(EventStore[str]):
            def get(self, originator_id: str, **bounds: Any) -> Iterator[Any]:
                return iter(readable(self.recorder.select_events(originator_id, **bounds)))

        return ReadableEvents(self.mapper, self.recorder)

    def append(self, stream_id: str, events: Sequence[Frozen]) -> list[EventRecord]:
        at, first = time.time(), self.recorder.last_version(stream_id) + 1
        envelopes = [Envelope(stream_id, n, at, event) for n, event in enumerate(events, first)]
        return [
            _recorded(envelope, recording.notification.id)
            for envelope, recording in zip(envelopes, self.save(*envelopes), strict=True)
        ]

    def read(self, stream_id: str, after: int | None = None) -> list[EventRecord]:
        return self._readable(self.recorder.select_events(stream_id, gt=after))

    def ends(self, stream_id: str) -> tuple[EventRecord, EventRecord] | None:
        select = self.recorder.select_events
        found = self._readable(
            [*select(stream_id, limit=1), *select(stream_id, desc=True, limit=1)]
        )
        if len(found) < 2 and self._streams.key(stream_id):
            # The nearest sound event stands in for a damaged end.
            found = self.read(stream_id)
        return (found[0], found[-1]) if found else None

    def page(self, after: int | None, end: int) -> Sequence[Notification]:
        return self.recorder.page(after, end)

    def read_page(self, after: int | None, end: int) -> tuple[list[EventRecord], int | None]:
        """The readable events, and where to go on from if there may be more."""
        rows = self.page(after, end)
        return self._readable(rows), rows[-1].id if rows else None

    def end(self) -> int:
        return self.recorder.max_notification_id() or 0

    def close(self) -> None:
        super().close()
        self.recorder.datastore.close()

    def _readable(self, rows: Iterable[StoredEvent]) -> list[EventRecord]:
        found = []
        for row in rows:
            stream_id, version = str(row.originator_id), row.originator_version
            if is_gap(row) or self._streams.forgotten(stream_id):
                continue
            try:
                envelope = self.mapper.to_domain_event(row)
            except UnreadableError as error:
                number = version if isinstance(version, int) else 0
                self._damaged[Damage(stream=stream_id, version=number, reason=str(error))] = None
            else:
                found.append(_recorded(envelope, envelope.position))
        return found


def _recorded(envelope: Envelope, position: int) -> EventRecord:
    return EventRecord(
        stream=envelope.originator_id,
        version=envelope.originator_version,
        position=position,
        at=envelope.at,
        type=registry.NAMES[type(envelope.event)],
        event=envelope.event,
    )
