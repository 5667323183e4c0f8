"""The pictures of runs, as encrypted files that are deleted with the last stream that holds them.

A file's key is a keyed hash of its content, so the same content is one file. The key is stored
only in events, which means that forgetting their streams destroys it. Two tables of `events.db`
say when a file can go, and neither shows in clear which streams share one.
"""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from alloyd.store import cipher, disk
from alloyd.store.database import transaction

FOLDER = "pictures"
TABLES = (
    """CREATE TABLE IF NOT EXISTS picture_files (
        name TEXT PRIMARY KEY, size INTEGER, holders BLOB) WITHOUT ROWID""",
    "CREATE TABLE IF NOT EXISTS picture_holds (rowid INTEGER PRIMARY KEY, stream TEXT, name BLOB)",
    "CREATE INDEX IF NOT EXISTS picture_holds_by_stream ON picture_holds (stream)",
)
# Sizes are rounded up, so that a file's length says little about what changed on a page.
_BLOCK = 1024
_PAGE_FILES = 20


class PictureFiles:
    """It blocks: call it on the writer's thread, so that no file is deleted while it is open."""

    def __init__(self, store_folder: Path, database: sqlite3.Connection, master: bytes) -> None:
        self._folder = store_folder / FOLDER
        self._database = database
        self._hasher = cipher.subkey(master, "picture keys")
        self._index_key = cipher.subkey(master, "picture index")

    def put(self, stream_id: str, content: bytes) -> str:
        """Keeps the content, durably, for as long as the stream lives. Returns its key."""
        key = cipher.sign(self._hasher, content)
        name, plain = _name(key), len(content).to_bytes(4) + content
        plain += bytes(-(len(plain) + cipher.OVERHEAD) % _BLOCK)
        # The hold comes first, so that no crash leaves a file that nothing would ever delete.
        with transaction(self._database):
            self.hold(stream_id, name, len(plain) + cipher.OVERHEAD)
        if self.get(key.hex()) is None:
            self.write(name, cipher.seal(key, plain, "picture"))
            disk.sync_folder(self._folder)
        return key.hex()

    def get(self, key: str) -> bytes | None:
        """The content, or None if its file is gone or altered."""
        secret = bytes.fromhex(key)
        try:
            plain = cipher.unseal(secret, self.read(_name(secret)), "picture")
        except cipher.BrokenSealError:
            return None
        return plain[4 : 4 + int.from_bytes(plain[:4])]

    def release(self, stream_ids: Iterable[str]) -> None:
        """Deletes the files that only these streams held. It can be repeated after a crash."""
        query = "SELECT rowid, stream, name FROM picture_holds WHERE stream = ?"
        holds = [row for each in stream_ids for row in self._database.execute(query, (each,))]
        if not holds:
            return
        with transaction(self._database):
            for number, stream_id, sealed in holds:
                self._database.execute("DELETE FROM picture_holds WHERE rowid = ?", (number,))
                with suppress(cipher.BrokenSealError):
                    self._let_go(cipher.unseal(self._index_key, sealed, stream_id).hex())
            with suppress(FileNotFoundError):
                disk.sync_folder(self._folder)

    def size(self) -> int:
        return int(self._database.execute("SELECT total(size) FROM picture_files").fetchone()[0])

    def hold(self, stream_id: str, name: str, size: int) -> None:
        """Notes that the stream needs that file. Call within a transaction."""
        sealed = cipher.seal(self._index_key, bytes.fromhex(name), stream_id)
        self._database.execute("INSERT INTO picture_holds VALUES (NULL, ?, ?)", (stream_id, sealed))
        self._database.execute(
            "INSERT OR IGNORE INTO picture_files VALUES (?, ?, ?)",
            (name, size, self._sealed_count(name, 0)),
        )
        with suppress(cipher.BrokenSealError):
            self._count(name, 1)

    def last_hold(self) -> int:
        return int(
            self._database.execute("SELECT max(rowid) FROM picture_holds").fetchone()[0] or 0
        )

    def holds(self, after: int, end: int) -> tuple[list[tuple[str, str, bytes]], int | None]:
        """A page of (stream, name, file) for a backup, and where to go on from."""
        rows = self._database.execute(
            "SELECT rowid, stream, name FROM picture_holds WHERE rowid > ? AND rowid <= ?"
            " ORDER BY rowid LIMIT ?",
            (after, end, _PAGE_FILES),
        ).fetchall()
        found = []
        for _, stream_id, sealed in rows:
            with suppress(cipher.BrokenSealError):
                name = cipher.unseal(self._index_key, sealed, stream_id).hex()
                found.append((stream_id, name, self.read(name)))
        return found, rows[-1][0] if rows else None

    def read(self, name: str) -> bytes:
        """The file as it is on disk. Empty if it is gone."""
        try:
            return (self._folder / name).read_bytes()
        except FileNotFoundError:
            return b""

    def write(self, name: str, sealed: bytes) -> None:
        """Writes in place: half a file does not open, and the next `put` writes it again."""
        if not self._folder.exists():
            self._folder.mkdir(0o700)
            disk.sync_folder(self._folder.parent)
        disk.overwrite(self._folder / name, sealed, durable=True)

    def _let_go(self, name: str) -> None:
        if self._count(name, -1) == 0:
            (self._folder / name).unlink(missing_ok=True)
            self._database.execute("DELETE FROM picture_files WHERE name = ?", (name,))

    def _count(self, name: str, change: int) -> int:
        """Changes the number of holds on a file. A damaged count raises, so its file stays."""
        query = "SELECT holders FROM picture_files WHERE name = ?"
        (sealed,) = self._database.execute(query, (name,)).fetchone() or (b"",)
        count = int.from_bytes(cipher.unseal(self._index_key, sealed, "holders", name)) + change
        self._database.execute(
            "UPDATE picture_files SET holders = ? WHERE name = ?",
            (self._sealed_count(name, count), name),
        )
        return count

    def _sealed_count(self, name: str, count: int) -> bytes:
        return cipher.seal(self._index_key, count.to_bytes(4), "holders", name)


def _name(key: bytes) -> str:
    return cipher.sign(key, "name")[:16].hex()
