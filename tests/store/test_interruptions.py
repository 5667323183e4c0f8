"""Migration, compaction and forgetting lose nothing to `kill -9` or a full disk.

A forked child does the work, and counts ticks: SQL statements, every few steps within one, and
files deleted. It kills itself at a seeded tick, so that each kill lands inside the work.
"""

import asyncio
import itertools
import os
import random
import resource
import shutil
import signal
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest

from alloyd.domain.pictures import PictureStored, PictureTaken
from alloyd.domain.runs import NodeStarted
from alloyd.errors import AlloyError
from alloyd.store import compaction, master
from alloyd.store.database import KeyDatabase
from alloyd.store.store import Store
from support.daemon import PASSPHRASE

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0" / "store"
KILLS = {"migration": 34, "compaction": 33, "forgetting": 33}


def copy_of_the_first_release(home):
    """With a key file in place of its passphrase, which is slow to stretch."""
    shutil.copytree(RELEASED, home / "store")
    with closing(KeyDatabase(home / "store/keys.db")) as keys:
        master.rewrap(keys, home, master.unlock(keys, home, PASSPHRASE).key, None)
        assert keys.format == 1
        assert keys.execute("SELECT 1 FROM forgotten")


async def fill(store):
    """Interleaved streams that share some pictures. Returns the ids of half of them."""
    chance = random.Random(1)
    ids = [(await store.create("pictures")).id for _ in range(6)]
    for stream_id in ids * 3:
        key = await store.put_picture(stream_id, bytes([chance.randrange(12)]) * 2000)
        await store.append(stream_id, PictureStored(node="n", step="s", layers=(key,)))
        await store.append(stream_id, *[NodeStarted(node=chance.randbytes(900).hex())] * 4)
    return ids[::2]


async def prepare(home, work):
    """Makes a store with that work before it. Returns the streams that it is to forget."""
    if work == "migration":
        copy_of_the_first_release(home)
        return []
    with closing(Store.open(home, None)) as store:
        doomed = await fill(store)
        if work == "compaction":
            store._forget(set(doomed))
        return doomed


async def perform(home, work, doomed, begin):
    if work == "migration":
        begin()
    with closing(Store.open(home, None)) as store:
        begin()
        await (store.forget(doomed) if work == "forgetting" else store.compact())


async def contents(home, doomed=None):
    """Every event and picture, once `verify` has passed. With `doomed`, the work is finished."""
    with closing(Store.open(home, None)) as store:
        if doomed is not None:
            await store.forget(doomed)
            await store.compact()
        report = await store.verify()
        events = [each async for each in store.everything()]
        keys = {key for each in events for key in getattr(each.event, "layers", ())}
        assert (report.faults, store.damaged) == ((), [])
        return report.events, events, {key: await store.picture(key) for key in keys}


def in_a_child(home, work, doomed, *, kill_at=None, room=None):
    """Returns how the child ended, and how many ticks the work took if it was finished."""
    read, write = os.pipe()
    if not (child := os.fork()):
        try:
            os.write(write, str(work_and_count(home, work, doomed, kill_at, room)).encode())
        finally:
            os._exit(0)
    os.close(write)
    with os.fdopen(read) as pipe:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), int(pipe.read() or 0)


def work_and_count(home, work, doomed, kill_at, room):
    ticks, begun, connect = itertools.count(), [], sqlite3.connect

    def tick(*_):
        if begun and next(ticks) == kill_at:
            os.kill(os.getpid(), signal.SIGKILL)

    def watched(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA cache_size = 2")  # so that unfinished work reaches the files
        connection.set_trace_callback(tick)
        connection.set_progress_handler(tick, 200)
        return connection

    def begin():
        begun.append(True)
        if room is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    sqlite3.connect = watched
    sys.addaudithook(lambda event, _: event == "os.remove" and tick())
    with suppress(AlloyError):
        asyncio.run(perform(home, work, doomed, begin))
    return next(ticks)


@pytest.fixture(params=KILLS)
def trial(request, tmp_path, monkeypatch):
    """Interrupts the work on a copy of one store, and checks what is left. Gives the ticks too."""
    work, source, copy = request.param, tmp_path / "source", tmp_path / "copy"
    monkeypatch.setattr(compaction, "STEP_PAGES", 4)
    doomed = asyncio.run(prepare(source, work))

    def fresh():
        shutil.rmtree(copy, ignore_errors=True)
        return shutil.copytree(source, copy)

    before = asyncio.run(contents(fresh()))
    _, ticks = in_a_child(fresh(), work, doomed)
    after = asyncio.run(contents(copy))
    assert after[1] == [each for each in before[1] if each.stream not in doomed] != []

    def interrupted(**how):
        status, _ = in_a_child(fresh(), work, doomed, **how)
        assert asyncio.run(contents(copy)) in (before, after)
        assert asyncio.run(contents(copy, doomed)) == after
        assert len(list(copy.glob("store/pictures/*"))) == len(after[2])
        with closing(sqlite3.connect(copy / "store/events.db")) as log:
            checks = "integrity_check", "auto_vacuum", "freelist_count"
            assert [log.execute(f"PRAGMA {each}").fetchone()[0] for each in checks] == ["ok", 2, 0]
        return status

    return interrupted, ticks, KILLS[work]


def test_a_hundred_kills_lose_nothing(trial):
    interrupted, ticks, kills = trial
    chance = random.Random(1)
    for part in range(kills):
        tick = chance.randrange(ticks * part // kills, ticks * (part + 1) // kills)
        assert interrupted(kill_at=tick) == -signal.SIGKILL


def test_a_disk_that_fills_at_any_point_loses_nothing(trial):
    interrupted, _, _ = trial
    for room in 0, 6_000, 20_000, 34_000, 50_000, 80_000, 120_000, 200_000:
        assert interrupted(room=room) == 0


async def test_migration_frees_what_was_forgotten_and_launders_no_damage(home, sql, reopen):
    copy_of_the_first_release(home)
    forgotten = {each for (each,) in sql("keys.db", "SELECT id FROM forgotten")}
    rows = sql("events.db", "SELECT rowid, originator_id FROM stored_events")
    altered, *_, removed = [position for position, stream_id in rows if stream_id in forgotten]
    [(picture,)] = sql("events.db", "SELECT max(rowid) FROM stored_events WHERE topic LIKE 'Pic%'")
    sql("events.db", "UPDATE stored_events SET state = 1 WHERE rowid IN (?, ?)", altered, picture)
    sql("events.db", "DELETE FROM stored_events WHERE rowid = ?", removed)
    expected = {("altered", altered), ("altered", picture), ("removed", removed)}
    store = reopen()
    await store.compact()
    assert sql("keys.db", "PRAGMA user_version") == [(2,)]
    assert {(each.kind, each.first) for each in (await store.verify()).faults} == expected
    assert [each async for each in store.everything() if isinstance(each.event, PictureTaken)]
    size = (home / "store/events.db").stat().st_size
    await store.forget([each.id for each in await store.streams("pictures")])
    assert (home / "store/events.db").stat().st_size < size - 100_000
    assert {(each.kind, each.first) for each in (await store.verify()).faults} == expected
