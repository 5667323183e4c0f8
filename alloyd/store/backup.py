"""Backup and restore: a whole store as one encrypted file.

Under the encryption are lines of JSON: the master key and the head, `keys.db` in pieces, the events
and the pictures. All are copied as they are, so a restored store verifies exactly as the first did.
"""

import asyncio
import json
import os
import shutil
import sqlite3
import tempfile
from base64 import b64decode, b64encode
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from eventsourcing.persistence import Notification

from alloyd.errors import AlloyError, UsageError
from alloyd.store import disk, master, recorder, schema
from alloyd.store.chain import Chain, Head
from alloyd.store.database import KeyDatabase
from alloyd.store.log import Log
from alloyd.store.picture_files import PictureFiles
from alloyd.store.sealed_file import CHUNK, SealedWriter, read_lines

_STAGING = "store.restoring-"


async def write(
    path: Path,
    passphrase: str,
    folder: Path,
    master_key: bytes,
    log: Log,
    pictures: PictureFiles,
    writer: disk.Writer,
) -> None:
    """Writes a backup. Other work waits only while the keys are copied, but for compaction."""
    if not passphrase:
        raise UsageError("A backup needs a passphrase: give one that is not empty.")

    def copy_keys(out: SealedWriter) -> tuple[int, int]:
        position, signature, lost_from = log.recorder.head
        with _writing(path), (folder / "keys.db").open("rb") as keys:
            out.write(_line("start", _text(master_key), position, _text(signature), lost_from))
            while piece := keys.read(CHUNK):
                out.write(_line("keys", _text(piece)))
        return log.end(), pictures.last_hold()

    with _writing(path), ExitStack() as undo:
        with open(path, "xb", opener=_owner_only) as file:  # noqa: ASYNC230
            undo.callback(path.unlink, missing_ok=True)
            out = await asyncio.to_thread(SealedWriter, file, passphrase)
            (end, last_hold), after = await writer.do(copy_keys, out), None
            while rows := await writer.do(log.page, after, end):
                await asyncio.to_thread(_write_events, out, rows)
                after = rows[-1].id
            await _write_pictures(out, pictures, last_hold, writer)
            await asyncio.to_thread(out.finish)
        await asyncio.to_thread(disk.sync_folder, path.parent)
        undo.pop_all()


def restore(path: Path, backup_passphrase: str, home: Path, passphrase: str | None) -> None:
    """Makes a store from a backup, in a folder that is renamed once it is whole. Blocks."""
    with (
        disk.explained(home),
        ExitStack() as undo,
        closing(_records(path, backup_passphrase)) as records,
    ):
        if (home / "store").exists():
            raise AlloyError(
                f"{home} already has a store: set ALLOY_HOME to a new folder, "
                f"or move {home / 'store'} away first."
            )
        _, encoded_key, position, signature, lost_from = next(records)
        master_key = b64decode(encoded_key)
        for missing in reversed([each for each in (home, *home.parents) if not each.exists()]):
            missing.mkdir(0o700)
            undo.callback(_remove_if_empty, missing)
        staging = Path(tempfile.mkdtemp(prefix=_STAGING, dir=home))
        undo.callback(shutil.rmtree, staging, ignore_errors=True)
        _unpack(records, staging, master_key)
        head = Head(position, b64decode(signature), lost_from)
        Chain(master_key, staging / "head").save_head(head, durable=True)
        if not (home / master.KEY_FILE).exists():
            undo.callback((home / master.KEY_FILE).unlink, missing_ok=True)
        with closing(KeyDatabase(staging / "keys.db")) as keys:
            master.rewrap(keys, home, master_key, passphrase)
        staging.rename(home / "store")
        undo.pop_all()
        disk.sync_folder(home)


def clear_unfinished(home: Path) -> None:
    """Removes what a killed restore left: a copy of the keys, which forgetting would not reach."""
    for staging in home.glob(f"{_STAGING}*"):
        shutil.rmtree(staging, ignore_errors=True)


def _write_events(out: SealedWriter, rows: Iterable[Notification]) -> None:
    for row in rows:
        state = row.state if isinstance(row.state, bytes) else b""  # a damaged cell has any type
        identity = row.originator_id, row.originator_version, row.topic
        out.write(_line("event", row.id, *identity, _text(state)))


async def _write_pictures(
    out: SealedWriter, pictures: PictureFiles, end: int, writer: disk.Writer
) -> None:
    """Writes a line for each hold. Only a file's first hold carries its content."""
    written: set[str] = set()
    after: int | None = 0
    while after is not None:
        holds, after = await writer.do(pictures.holds, after, end)
        lines = []
        for stream_id, name, sealed in holds:
            lines.append(
                _line("picture", stream_id, name, "" if name in written else _text(sealed))
            )
            written.add(name)
        await asyncio.to_thread(out.write, b"".join(lines))


def _records(path: Path, passphrase: str) -> Generator[list[Any], None, None]:
    try:
        with path.open("rb") as file:
            yield from map(json.loads, read_lines(file, passphrase))
    except OSError as error:
        raise AlloyError(f"{path} cannot be read ({error.strerror}): check the path.") from error


def _unpack(records: Iterable[list[Any]], folder: Path, master_key: bytes) -> None:
    schema.prepare(folder / "events.db")
    with (
        open(folder / "keys.db", "xb", opener=_owner_only) as keys,
        closing(sqlite3.connect(folder / "events.db")) as events,
    ):
        disk.prepare(events)
        pictures = PictureFiles(folder, events, master_key)
        for kind, *fields, text in records:
            content = b64decode(text)
            if kind == "keys":
                keys.write(content)
            elif kind == "picture":
                stream_id, name = fields
                name = bytes.fromhex(name).hex()  # it becomes part of a path
                pictures.hold(stream_id, name, len(content))
                if content:
                    pictures.write(name, content)
            else:
                events.execute(recorder.INSERT, (*fields, content))
        events.commit()
        keys.flush()
        disk.sync(keys.fileno())
    for each in [folder, *filter(Path.is_dir, folder.iterdir())]:
        disk.sync_folder(each)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise AlloyError(f"{path} already exists: choose another name for the backup.") from None
    except OSError as error:
        raise disk.full(error, path.parent) or AlloyError(
            f"The backup cannot be written to {path} ({error.strerror}): choose another place."
        ) from error


def _owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _line(*fields: object) -> bytes:
    return json.dumps(fields, default=str).encode() + b"\n"


def _text(content: bytes) -> str:
    return b64encode(content).decode()
