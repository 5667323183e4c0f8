"""The tables of `events.db`, and the migration of a format 1 store, which only adds to them."""

import sqlite3
from contextlib import closing
from pathlib import Path

from alloyd.store import disk, picture_files
from alloyd.store.database import transaction

# The library orders by `rowid`. Declaring it keeps VACUUM from renumbering the events.
_EVENTS = """CREATE TABLE IF NOT EXISTS stored_events (
    rowid INTEGER PRIMARY KEY, originator_id TEXT, originator_version INTEGER, topic TEXT,
    state BLOB, UNIQUE (originator_id, originator_version))"""
# A running total, so that the space in use can be told without reading the log.
_SIZES = (
    "CREATE TABLE topic_sizes (topic TEXT PRIMARY KEY, bytes INTEGER) WITHOUT ROWID",
    """INSERT INTO topic_sizes SELECT topic, total(length(state)) FROM stored_events
        WHERE topic NOT NULL GROUP BY topic""",
    """CREATE TRIGGER event_added AFTER INSERT ON stored_events WHEN new.topic NOT NULL BEGIN
        INSERT INTO topic_sizes VALUES (new.topic, length(new.state))
        ON CONFLICT (topic) DO UPDATE SET bytes = bytes + excluded.bytes; END""",
    """CREATE TRIGGER event_removed AFTER DELETE ON stored_events BEGIN
        UPDATE topic_sizes SET bytes = bytes - ifnull(length(old.state), 0)
        WHERE topic = old.topic; END""",
)


def prepare(path: Path) -> None:
    """Makes the file, or adds what format 1 lacks, in one transaction. No event is touched."""
    disk.make_private(path)
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        if database.execute("PRAGMA table_info(topic_sizes)").fetchall():
            return
        disk.prepare(database)
        # This takes effect in a new file. An older one gets it from its first compaction.
        database.execute("PRAGMA auto_vacuum = INCREMENTAL")
        with transaction(database):
            for statement in (_EVENTS, *picture_files.TABLES, *_SIZES):
                database.execute(statement)
