"""`keys.db`: everything that must be destroyable, and so cannot live in the log.

Deleted rows linger in a write-ahead log, so this database uses a rollback journal.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alloyd.errors import AlloyError
from alloyd.store import disk

FORMAT = 2
"""The version of the whole stored format, which `docs/storage.md` describes."""

_SCHEMA = (
    "CREATE TABLE wrappings (source TEXT, settings TEXT, sealed BLOB)",
    "CREATE TABLE streams (id TEXT PRIMARY KEY, kind TEXT, created REAL, key BLOB, label BLOB)",
    "CREATE INDEX streams_by_age ON streams (kind, created)",
    "CREATE TABLE forgotten (id TEXT PRIMARY KEY, signature BLOB) WITHOUT ROWID",
    "CREATE TABLE vault (scope BLOB, name BLOB, sealed BLOB, PRIMARY KEY (scope, name))",
    "CREATE TABLE vacuum_due (due INTEGER)",
)


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


class KeyDatabase:
    def __init__(self, path: Path) -> None:
        disk.make_private(path)
        self._connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        try:
            [(self.format,)] = self.execute("PRAGMA user_version")
            if self.format > FORMAT:
                raise AlloyError(
                    f"The store in {path.parent} was written by a newer Alloy (format "
                    f"{self.format}; this one reads {FORMAT}): upgrade Alloy to open it."
                )
            disk.prepare(self._connection)
            for setting in ("journal_mode = DELETE", "secure_delete = ON", "temp_store = MEMORY"):
                self.execute(f"PRAGMA {setting}")
        except BaseException:
            self.close()
            raise

    def execute(self, statement: str, *values: object) -> list[Any]:
        return self._connection.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with transaction(self._connection):
            yield

    def upgrade(self) -> None:
        """Marks the store as of this format, so that an older Alloy refuses it."""
        if 0 < self.format < FORMAT:
            self.execute(f"PRAGMA user_version = {FORMAT}")

    @contextmanager
    def creating(self) -> Iterator[None]:
        """One transaction for the tables and their first rows, so no store is ever half made."""
        with self.transaction():
            for statement in _SCHEMA:
                self.execute(statement)
            self.execute(f"PRAGMA user_version = {FORMAT}")
            yield

    @contextmanager
    def destroying(self) -> Iterator[None]:
        """A transaction whose deleted rows leave no trace in the file."""
        with self.transaction():
            before = self._connection.total_changes
            yield
            if self._connection.total_changes > before:
                self.execute("INSERT INTO vacuum_due VALUES (1)")
        self.finish_destroying()

    def finish_destroying(self) -> None:
        """Rewrites the file if that is due: `secure_delete` misses copies of rows that moved."""
        if self.execute("SELECT 1 FROM vacuum_due"):
            self.execute("VACUUM")
            self.execute("DELETE FROM vacuum_due")

    def close(self) -> None:
        self._connection.close()
