"""`Store`: what services call to keep, read and forget events. See `docs/storage.md`."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from alloyd.domain.base import Frozen
from alloyd.errors import AlloyError, NotFoundError
from alloyd.store import backup, cipher, disk, master, schema
from alloyd.store.audit import Audit
from alloyd.store.caches import CacheRows, PeriodCache
from alloyd.store.chain import Chain
from alloyd.store.compaction import Compactor
from alloyd.store.database import KeyDatabase
from alloyd.store.disk import DiskFullError
from alloyd.store.index import StreamIndex, StreamQuery
from alloyd.store.log import Log
from alloyd.store.master import LockedError, WrongPassphraseError
from alloyd.store.picture_files import PictureFiles
from alloyd.store.projections import Projector, State, project
from alloyd.store.records import (
    AuditReport,
    Damage,
    EventRecord,
    Fault,
    KeySource,
    Stream,
    StreamKind,
)
from alloyd.store.streams import Streams
from alloyd.store.vault import Vault

__all__ = [
    "AuditReport",
    "Damage",
    "DiskFullError",
    "EventRecord",
    "Fault",
    "KeySource",
    "LockedError",
    "Store",
    "Stream",
    "StreamKind",
    "StreamQuery",
    "Vault",
    "WrongPassphraseError",
]


class Store:
    """The open store. Calls take effect in order, and a cancelled write may still be stored."""

    @classmethod
    def open(cls, home: Path, passphrase: str | None) -> Self:
        """Opens the store, or makes it if there is none. The recovery key also opens it. Blocks."""
        folder = home / "store"
        with disk.explained(folder), ExitStack() as held:
            home.mkdir(0o700, parents=True, exist_ok=True)
            folder.mkdir(0o700, exist_ok=True)
            folder.chmod(0o700)
            held.callback(_lock(folder).release)
            backup.clear_unfinished(home)
            keys = held.enter_context(closing(KeyDatabase(folder / "keys.db")))
            if keys.format:
                opened = master.unlock(keys, home, passphrase)
            elif (folder / "events.db").exists():
                raise AlloyError(
                    f"The keys to the store in {folder} are gone: move the folder away, "
                    "then use `alloyd restore` or start afresh."
                )
            else:
                opened = master.create(keys, home, passphrase)
            schema.prepare(folder / "events.db")
            keys.upgrade()
            # A full disk must not lock the user out; the next forgetting or start tries again.
            with suppress(DiskFullError), disk.explained(folder):
                keys.finish_destroying()
            return cls(folder, keys, opened, held)

    def __init__(
        self, folder: Path, keys: KeyDatabase, opened: master.MasterKey, held: ExitStack
    ) -> None:
        self.key_source: KeySource = opened.source
        self._folder = folder
        self._master = opened.key
        self._keys = keys
        self._damaged: dict[Damage, None] = {}
        self._streams = Streams(keys, opened.key, self._damaged)
        self._chain = Chain(opened.key, folder / "head")
        self._log = Log(folder / "events.db", self._streams, self._chain, self._damaged)
        self._pictures = PictureFiles(folder, self._log.recorder.connection, opened.key)
        self._compactor = Compactor(
            folder, self._log.recorder, self._chain, self._streams, self._pictures
        )
        self._walks: set[asyncio.Event] = set()
        self._writer = disk.Writer(folder)
        self.vault = Vault(keys, opened.key, self._writer)
        rows = CacheRows(keys, opened.key)
        self.index = StreamIndex(keys, self._streams, rows, self._writer)
        self.periods = PeriodCache(keys, rows, self._writer)
        held.callback(self._log.close)
        self._held = held.pop_all()

    def close(self) -> None:
        """Blocks until the writes already asked for are done."""
        if not self._writer.stopped:
            self._writer.stop()
            with self._held, suppress(OSError):  # a head that lags behind the log is allowed
                self._log.recorder.save_head()

    @property
    def damaged(self) -> list[Damage]:
        """What reads have had to skip since the store was opened."""
        return list(self._damaged)

    def is_damaged(self, stream_id: str) -> bool:
        """Whether a read has had to skip any of that stream."""
        return any(damage.stream == stream_id for damage in self.damaged)

    def derive(self, purpose: str) -> bytes:
        """32 bytes that stay the same for this store and purpose, and open nothing in it."""
        return cipher.subkey(self._master, f"derived:{purpose}")

    async def create(
        self,
        kind: StreamKind,
        label: dict[str, str] | None = None,
        *,
        created: float | None = None,
        id_: str | None = None,
    ) -> Stream:
        """Makes an empty stream. `created` (default: now) dates one whose contents arrive late."""
        created = time.time() if created is None else created
        return await self._writer.do(self._create, kind, dict(label or {}), created, id_)

    async def extend_label(self, stream_id: str, name: str, word: str) -> None:
        """Adds a word to the label's list of that name, unless the stream is forgotten."""
        await self._writer.do(self._streams.extend_label, stream_id, name, word)

    async def streams(
        self, kind: StreamKind, since: float | None = None, until: float | None = None
    ) -> list[Stream]:
        """The streams of that kind created from `since` to `until` inclusive, oldest first."""
        return await self._writer.do(self._streams.between, kind, since, until)

    async def append(self, stream_id: str, *events: Frozen) -> list[EventRecord]:
        """Stores all the events durably, or none. Raises NotFoundError for a forgotten stream."""
        return await self._writer.do(self._append, stream_id, events) if events else []

    async def read(self, stream_id: str, after: int | None = None) -> list[EventRecord]:
        """The stream's readable events, or those after a version. A forgotten stream has none."""
        return await self._writer.do(self._log.read, stream_id, after)

    async def project(
        self,
        stream_id: str,
        projector: Projector[State],
        snapshot_as: type[Frozen] | None = None,
        snapshot_after: int | None = None,
    ) -> State:
        """The stream's state, as `projector` makes it. Name its model to have snapshots of it."""
        return await self._writer.do(
            lambda: project(
                self._log,
                self._streams.key(stream_id),
                stream_id,
                projector,
                snapshot_as,
                snapshot_after,
            )
        )

    async def ends(self, stream_id: str) -> tuple[EventRecord, EventRecord] | None:
        """The first and last of what `read` would give, without reading those between."""
        return await self._writer.do(self._log.ends, stream_id)

    async def everything(self) -> AsyncIterator[EventRecord]:
        """Yields every readable event that is stored when the iteration starts, oldest first."""
        end = await self._writer.do(self._log.end)
        after: int | None = None
        while True:
            page, after = await self._writer.do(self._log.read_page, after, end)
            if after is None:
                return
            for recorded in page:
                yield recorded

    async def put_picture(self, stream_id: str, content: bytes) -> str:
        """Keeps it in a file while the stream lives. Returns a key, to store in that stream."""
        return await self._writer.do(self._put_picture, stream_id, content)

    async def picture(self, key: str) -> bytes | None:
        """What `put_picture` kept, or None if it is gone or altered."""
        return await self._writer.do(self._pictures.get, key)

    async def sizes(self) -> tuple[dict[str, int], int]:
        """The bytes that each type of event takes, and those of the pictures' files."""
        return await self._writer.do(lambda: (self._log.recorder.sizes(), self._pictures.size()))

    async def forget(self, stream_ids: Iterable[str]) -> None:
        """Destroys their keys, labels and vault scopes, and frees their space.

        It rewrites `keys.db`, so batch them.
        """
        if isinstance(stream_ids, str):
            raise TypeError("forget takes a collection of ids, not one id.")
        ids = list(dict.fromkeys(stream_ids))
        await self._writer.do(self._forget, set(ids))
        # They are forgotten now. What a full disk or a backup holds up is left to `compact`.
        steps = self._compactor.steps(ids)
        with suppress(AlloyError):
            while not self._walks and await self._writer.do(next, steps, False):
                pass

    async def compact(self) -> None:
        """Frees what forgotten streams still take. It waits for any backup or `verify`."""
        steps, more = self._compactor.steps(None), True
        while more:
            while self._walks:
                await next(iter(self._walks)).wait()
            more = await self._writer.do(next, steps, False)

    async def verify(self) -> AuditReport:
        with self._walking():
            parts = self._log, self._chain, self._streams, self._pictures
            audit = await self._writer.do(Audit, *parts)
            while await self._writer.do(audit.step):
                pass
        return audit.report()

    async def backup(self, path: Path, passphrase: str) -> None:
        """Writes a backup of this moment to a new file. The store stays in use meanwhile."""
        parts = self._folder, self._master, self._log, self._pictures, self._writer
        with self._walking():
            await backup.write(path, passphrase, *parts)

    async def new_recovery_key(self) -> str:
        """A new recovery key, which ends the earlier one. It cannot be shown again."""
        return await self._writer.do(master.new_recovery_key, self._keys, self._master)

    async def change_passphrase(self, new: str) -> None:
        """Sets a passphrase in place of the old one, keychain entry or key file."""
        await self._writer.do(self._change_passphrase, new)

    @contextmanager
    def _walking(self) -> Iterator[None]:
        """Holds off compaction, for work that needs each row of the log to stay where it is."""
        self._walks.add(ended := asyncio.Event())
        try:
            yield
        finally:
            self._walks.remove(ended)
            ended.set()

    def _put_picture(self, stream_id: str, content: bytes) -> str:
        if self._streams.key(stream_id) is None:
            raise NotFoundError("That run was forgotten, so it takes no picture.")
        return self._pictures.put(stream_id, content)

    def _change_passphrase(self, new: str) -> None:
        master.change_passphrase(self._keys, self._folder.parent, self._master, new)
        self.key_source = "passphrase"

    def _create(
        self, kind: StreamKind, label: dict[str, str], created: float, id_: str | None
    ) -> Stream:
        stream = self._streams.create(kind, label, created, id_)
        self.index.on_created(stream)
        return stream

    def _append(self, stream_id: str, events: tuple[Frozen, ...]) -> list[EventRecord]:
        for kind, created in self._streams.dated([stream_id]):
            self.periods.on_changed(kind, created)
        return self._log.append(stream_id, events)

    def _forget(self, stream_ids: set[str]) -> None:
        with self._keys.destroying():
            for kind, created in self._streams.dated(stream_ids):
                self.periods.on_changed(kind, created)
                self.index.on_forgetting(kind, created)
            self._streams.forget(stream_ids)
            for stream_id in stream_ids:
                self.vault.remove(stream_id)
        for damage in self.damaged:
            if damage.stream in stream_ids:
                del self._damaged[damage]


def _lock(folder: Path) -> FileLock:
    """Takes the store's lock file, as a second writer would fork the hash chain."""
    lock = FileLock(folder / "lock", mode=0o600, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise AlloyError(
            f"Another Alloy is already using {folder.parent}: stop it with `alloyd stop`."
        ) from None
    return lock
