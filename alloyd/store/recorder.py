"""`events.db`: the library's SQLite recorder, with each event linked into the chain."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from eventsourcing.persistence import Notification, StoredEvent
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteDatastore

from alloyd.store import disk
from alloyd.store.chain import Chain, Head

INSERT = "INSERT INTO stored_events VALUES (?, ?, ?, ?, ?)"
_PAGE_EVENTS = 200
_PAGE_BYTES = 2**20


class ChainedRecorder(SQLiteApplicationRecorder):
    def __init__(self, datastore: SQLiteDatastore, chain: Chain, unused: bool) -> None:
        """`unused`: no stream was ever made, so a missing head hides nothing."""
        super().__init__(datastore)
        # With one thread the pool only ever makes this one connection.
        with datastore.get_connection(commit=False) as connection:
            self.connection = connection.cursor().sqlite_cursor.connection
        disk.prepare(self.connection)
        # The log holds only ciphertext, so blanking each freed page would be wasted work.
        self.connection.execute("PRAGMA secure_delete = FAST")
        self._chain = chain
        saved = chain.load_head()
        self.head = saved or Head()
        self._catch_up()
        if saved is None:
            self.head = self.head._replace(lost_from=0 if unused else self.head.position + 1)
            self.save_head()

    def insert_events(self, stored_events: Sequence[StoredEvent], **_: Any) -> list[int]:
        self._catch_up()
        head, rows = self.head, []
        for event in stored_events:
            head, new = self._chain.extend(head, event)
            rows.append(
                (head.position, new.originator_id, new.originator_version, new.topic, new.state)
            )
        with self.datastore.transaction(commit=True) as cursor:
            cursor.executemany(INSERT, rows)
        self.head = head
        # The events are safe, and a head that lags behind them is allowed.
        with suppress(OSError):
            self._chain.save_head(head, durable=False)
        return [row[0] for row in rows]

    def page(self, after: int | None, end: int) -> list[Notification]:
        """The next rows of the log, limited in bytes too, since an event may be large."""
        rows, size = [], 0
        with self.datastore.transaction(commit=False) as cursor:
            cursor.execute(
                "SELECT rowid, originator_id, originator_version, topic, state, length(state)"
                " FROM stored_events WHERE rowid > ? AND rowid <= ? ORDER BY rowid LIMIT ?",
                (-(2**63) if after is None else after, end, _PAGE_EVENTS),
            )
            while size < _PAGE_BYTES and (row := cursor.fetchone()):
                position, stream_id, version, topic, state, length = row
                rows.append(Notification(stream_id, version, topic, state, id=position))
                size += length or 0
        return rows

    def last_version(self, stream_id: str) -> int:
        with self.datastore.transaction(commit=False) as cursor:
            cursor.execute(
                "SELECT originator_version FROM stored_events"
                " WHERE originator_id = ? AND typeof(originator_version) = 'integer'"
                " ORDER BY originator_version DESC LIMIT 1",
                (stream_id,),
            )
            return int(row[0]) if (row := cursor.fetchone()) else 0

    def sizes(self) -> dict[str, int]:
        """The bytes of the stored events, by their type."""
        query = "SELECT topic, bytes FROM topic_sizes WHERE bytes > 0"
        return dict(self.connection.execute(query).fetchall())

    def save_head(self) -> None:
        self._chain.save_head(self.head, durable=True)

    def _catch_up(self) -> None:
        """Moves the head past unacknowledged commits. It never moves back, so a cut shows."""
        end = self.max_notification_id() or 0
        if end > self.head.position:
            [last] = self.select_notifications(end, 1)
            link = self._chain.link(last)
            self.head = self.head._replace(position=end, hash=link.hash if link else self.head.hash)
