import asyncio
import errno
import os
import random
import tracemalloc
from pathlib import Path

import pytest

from alloyd.domain.runs import NodeStarted
from alloyd.errors import AlloyError, UsageError
from alloyd.store import cipher, restore, sealed_file
from alloyd.store.store import DiskFullError, WrongPassphraseError

HEADER = 86
SEALED_CHUNK = sealed_file.CHUNK + cipher.OVERHEAD
LARGE = NodeStarted(node=random.Random(1).randbytes(100_000).hex())


@pytest.fixture
def target(tmp_path: Path) -> Path:
    return tmp_path / "new" / "home"


@pytest.fixture
async def saved(store, tmp_path: Path) -> Path:
    stream = await store.create("run", {"site": "shop.example"})
    await store.append(stream.id, *[LARGE] * 6)
    await store.vault.put("scope", "name", "value")
    await store.backup(path := tmp_path / "saved", "words")
    return path


@pytest.mark.parametrize("source", ["passphrase", "keychain", "file"])
async def test_a_restored_store_is_the_same_store(request, store, saved, reopen, target, source):
    if source == "keychain":
        request.getfixturevalue("keychain")
    passphrase = "new" if source == "passphrase" else None
    events, streams = [each async for each in store.everything()], await store.streams("run")
    restore(saved, "words", target, passphrase)
    assert {path.stat().st_mode & 0o077 for path in [saved, target, *target.rglob("*")]} == {0}
    restored = reopen(passphrase, target)
    assert (restored.key_source, restored.derive("test")) == (source, store.derive("test"))
    assert [each async for each in restored.everything()] == events
    assert await restored.streams("run") == streams
    assert await restored.vault.get("scope", "name") == "value"
    await restored.append(streams[0].id, LARGE)
    assert (await restored.verify()).ok
    assert b"SQLite" not in saved.read_bytes()


async def test_only_the_recovery_key_carries_over(reopen, tmp_path, target):
    store = reopen("old")
    key = await store.new_recovery_key()
    await store.backup(tmp_path / "saved", "words")
    restore(tmp_path / "saved", "words", target, "new")
    with pytest.raises(WrongPassphraseError):
        reopen("old", target)
    assert reopen(key, target).derive("test") == store.derive("test")


async def test_a_backup_of_a_busy_store_is_consistent(store, saved, reopen, tmp_path, target):
    copying = asyncio.create_task(store.backup(tmp_path / "busy", "words"))
    while not copying.done():
        stream = await store.create("capture")
        await store.append(stream.id, NodeStarted(node="a"))
        await store.forget([stream.id])
    await copying
    restore(tmp_path / "busy", "words", target, None)
    report = await reopen(None, target).verify()
    assert report.ok
    assert report.events >= 6


async def test_a_backup_neither_hides_damage_nor_stops_at_it(
    store, saved, sql, reopen, tmp_path, target
):
    sql("events.db", "UPDATE stored_events SET state = 1, topic = x'ff' WHERE rowid = 2")
    sql("events.db", "DELETE FROM stored_events WHERE rowid = 6")
    report = await store.verify()
    await store.backup(tmp_path / "damaged", "words")
    restore(tmp_path / "damaged", "words", target, None)
    assert len(report.faults) == 2
    assert await reopen(None, target).verify() == report


async def test_backup_and_restore_take_flat_memory(store, tmp_path, target):
    await store.append((await store.create("pictures")).id, *[LARGE] * 150)
    tracemalloc.start()
    try:
        await store.backup(tmp_path / "large", "words")
        restore(tmp_path / "large", "words", target, None)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < (tmp_path / "large").stat().st_size / 4


async def test_a_backup_refuses_a_bad_place_or_no_passphrase(store, saved, tmp_path):
    before = saved.read_bytes()
    with pytest.raises(AlloyError, match="already exists"):
        await store.backup(saved, "words")
    with pytest.raises(AlloyError, match="cannot be written"):
        await store.backup(tmp_path / "missing" / "file", "words")
    with pytest.raises(UsageError, match="needs a passphrase"):
        await store.backup(tmp_path / "other", "")
    assert saved.read_bytes() == before


async def test_a_backup_onto_a_full_disk_leaves_no_file(store, tmp_path, monkeypatch):
    def no_room(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_room)
        with pytest.raises(DiskFullError):
            await store.backup(tmp_path / "saved", "words")
    assert not (tmp_path / "saved").exists()


def flipped(content: bytes, at: int) -> bytes:
    return content[:at] + bytes([content[at] ^ 1]) + content[at:][1:]


@pytest.mark.parametrize(
    "harm",
    [
        lambda content: content[:20],
        lambda content: content[:HEADER],
        lambda content: content[: HEADER + 2 * SEALED_CHUNK],
        lambda content: content[:-1],
        lambda content: content + b"\0",
        lambda content: content[:HEADER] + content[HEADER + SEALED_CHUNK :],
        lambda content: flipped(content, 15),
        lambda content: flipped(content, -1),
    ],
)
async def test_a_damaged_or_cut_backup_is_refused_leaving_nothing(saved, target, harm):
    saved.write_bytes(harm(saved.read_bytes()))
    with pytest.raises(AlloyError, match="damaged or cut short"):
        restore(saved, "words", target, None)
    assert not target.parent.exists()


async def test_restore_refuses_the_wrong_passphrase_file_or_home(saved, target, home, on_disk):
    before = on_disk()
    with pytest.raises(WrongPassphraseError):
        restore(saved, "other words", target, None)
    with pytest.raises(AlloyError, match="not an Alloy backup"):
        restore(Path(__file__), "words", target, None)
    with pytest.raises(AlloyError, match="cannot be read"):
        restore(saved.with_name("missing"), "words", target, None)
    with pytest.raises(AlloyError, match="already has a store"):
        restore(saved, "words", home, None)
    assert not target.parent.exists()
    assert on_disk() == before


async def test_a_backup_from_a_newer_alloy_is_refused(store, tmp_path, target, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sealed_file, "FORMAT", 99)
        await store.backup(tmp_path / "newer", "words")
    with pytest.raises(AlloyError, match="newer Alloy"):
        restore(tmp_path / "newer", "words", target, None)


def test_opening_clears_what_a_killed_restore_left(reopen, home):
    (staging := home / "store.restoring-abc").mkdir(parents=True)
    (staging / "keys.db").touch()
    reopen()
    assert not staging.exists()
