"""File access for the store: owner-only files, one writer thread, and readable disk errors."""

import asyncio
import errno
import os
import sqlite3
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar, TypeVarTuple

from eventsourcing.persistence import PersistenceError

from alloyd.errors import AlloyError
from alloyd.remedies import advise, retry

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class DiskFullError(AlloyError):
    """The disk is full. The write can be tried again once there is room."""


def make_private(path: Path) -> None:
    """Makes the file owner-only. Call before SQLite opens it, as its journals copy the mode."""
    if not path.exists():
        path.touch(0o600)
    path.chmod(0o600)


def overwrite(path: Path, content: bytes, *, durable: bool) -> None:
    """Writes in place, which needs no free space, and is atomic for less than a sector."""
    with open(path, "wb", opener=_open_untruncated) as file:
        file.write(content)
        file.truncate()
        if durable:
            file.flush()
            sync(file.fileno())


def _open_untruncated(path: str, flags: int) -> int:
    return os.open(path, flags & ~os.O_TRUNC, 0o600)


def sync(descriptor: int) -> None:
    """Makes what was written survive a power cut."""
    if sys.platform == "darwin":
        import fcntl

        # There `fsync` leaves the data in the drive's cache. Network disks refuse the full one.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Makes the names of new files survive a power cut. Windows has no such call."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


def prepare(connection: sqlite3.Connection) -> None:
    # By default, one damaged text cell would fail every query that passes over it.
    connection.text_factory = lambda cell: cell.decode(errors="replace")
    # Unlike FULL, this also syncs the removal of a rollback journal, which is the commit.
    connection.execute("PRAGMA synchronous = EXTRA")
    connection.execute("PRAGMA fullfsync = ON")  # macOS: see `sync`


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turns file and database errors into an AlloyError that says what to do."""
    try:
        yield
    except (OSError, sqlite3.Error, PersistenceError) as error:
        raise _explanation(error, folder) from error


def full(error: BaseException, folder: Path) -> DiskFullError | None:
    number = getattr(error, "errno", 0)
    if _code(error) == sqlite3.SQLITE_FULL or number in (errno.ENOSPC, errno.EDQUOT):
        return DiskFullError(
            retry(f"The disk that holds {folder} is full: free some space", " and try again")
        )
    return None


def _code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _explanation(error: BaseException, folder: Path) -> AlloyError:
    if isinstance(error, PersistenceError):
        error = error.__cause__ or error
    if no_room := full(error, folder):
        return no_room
    if _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return AlloyError(
            f"A database in {folder} is damaged: move the folder away and use `alloyd restore`."
        )
    return AlloyError(
        f"Alloy could not use its store in {folder} ({error}): check that the disk has room, "
        "that the folder is yours, and that no other program has it open."
    )


class Writer:
    """The one thread that does the store's work, as SQLite blocks and the chain needs one order."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="store")
        self.stopped = False

    async def do(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        if self.stopped:
            raise AlloyError(advise("Alloy is stopping", "start_alloy"))
        with explained(self._folder):
            return await asyncio.wrap_future(self._thread.submit(work, *arguments))

    def stop(self) -> None:
        """Returns once the queued work is done."""
        self.stopped = True
        self._thread.shutdown()
