import random
import subprocess
import sys
import time

import pytest

from alloyd.domain.runs import NodeStarted
from alloyd.errors import AlloyError
from alloyd.store.store import DiskFullError, Store

SET = "UPDATE stored_events SET"
HARM = {
    "state": (f"{SET} state = randomblob(length(state)) WHERE rowid = 3", [("altered", 3, 3)]),
    "null": (f"{SET} state = NULL WHERE rowid = 6", [("altered", 6, 6)]),
    "text": (f"{SET} state = CAST(state AS TEXT) WHERE rowid = 3", [("altered", 3, 3)]),
    "type": (f"{SET} topic = 'os:system' WHERE rowid = 3", [("altered", 3, 3)]),
    "stream": (f"{SET} originator_id = x'ff' WHERE rowid = 3", [("altered", 3, 3)]),
    "version": (f"{SET} originator_version = 9 WHERE rowid = 3", [("altered", 3, 3)]),
    "first": ("DELETE FROM stored_events WHERE rowid = 1", [("removed", 1, 1)]),
    "middle": ("DELETE FROM stored_events WHERE rowid IN (3, 4)", [("removed", 3, 4)]),
    "tail": ("DELETE FROM stored_events WHERE rowid > 4", [("cut", 5, 6)]),
    "all": ("DELETE FROM stored_events", [("cut", 1, 6)]),
    "swap": (
        f"{SET} rowid = -rowid WHERE rowid IN (3, 4); {SET} rowid = rowid + 7 WHERE rowid < 0",
        [("reordered", 3, 4)],
    ),
}


@pytest.fixture
async def stream_id(store) -> str:
    stream = await store.create("run")
    await store.append(stream.id, *(NodeStarted(node=name) for name in "abcdef"))
    return stream.id


async def faults(store: Store) -> list[tuple[str, int, int]]:
    return [(each.kind, each.first, each.last) for each in (await store.verify()).faults]


@pytest.mark.parametrize("forgotten", [False, True])
@pytest.mark.parametrize("harm", HARM)
async def test_verify_says_what_happened_and_where(store, stream_id, reopen, sql, harm, forgotten):
    assert await faults(store) == []
    store.close()
    statements, expected = HARM[harm]
    for statement in statements.split(";"):
        sql("events.db", statement)
    store = reopen()
    await store.forget([stream_id] * forgotten)
    assert await faults(store) == expected
    await store.append((await store.create("run")).id, NodeStarted(node="later"))
    assert [fault[1:] for fault in await faults(reopen())] == [fault[1:] for fault in expected]


async def test_removing_the_head_does_not_hide_a_cut(store, stream_id, reopen, sql, home):
    store.close()
    sql("events.db", HARM["tail"][0])
    (home / "store/head").unlink()
    reopen()
    assert await faults(reopen()) == [("head_lost", 5, 5)]


async def test_a_missing_key_does_not_pass_for_forgetting(store, stream_id, sql):
    sql("keys.db", "DELETE FROM streams")
    sql("keys.db", "INSERT INTO forgotten VALUES (?, x'00')", stream_id)
    assert await faults(store) == [("key_lost", 1, 6)]


async def test_a_damaged_event_is_skipped_and_reported(store, stream_id, reopen, sql):
    store.close()
    sql("events.db", HARM["null"][0])
    store = reopen()
    read = await store.read(stream_id)
    assert [each.event.node for each in read] == list("abcde")
    assert await store.ends(stream_id) == (read[0], read[-1])
    assert [(each.stream, each.version) for each in store.damaged] == [(stream_id, 6)]
    assert [str(fault) for fault in (await store.verify()).faults] == ["Event 6 was altered."]


@pytest.mark.parametrize("name", ["keys.db", "events.db"])
def test_a_ruined_database_gets_a_sentence(store, reopen, home, name):
    store.close()
    (home / "store" / name).write_bytes(b"junk" * 2000)
    with pytest.raises(AlloyError, match=r"is damaged: .* `alloyd restore`"):
        reopen()


async def test_a_full_disk_gets_a_sentence_and_loses_nothing(store, stream_id):
    def allow(pages: int) -> None:
        """SQLite fails at this limit exactly as it does on a full disk."""
        store._keys.execute(f"PRAGMA max_page_count = {pages}")
        with store._log.recorder.datastore.transaction(commit=True) as cursor:
            cursor.execute(f"PRAGMA max_page_count = {pages}")

    large = random.Random(1).randbytes(50_000).hex()
    allow(1)
    with pytest.raises(DiskFullError, match="is full: free some space"):
        await store.append(stream_id, NodeStarted(node="g"), NodeStarted(node=large))
    with pytest.raises(DiskFullError):
        await store.vault.put("scope", "name", large)
    assert len(await store.read(stream_id)) == 6
    allow(10_000)
    [recorded] = await store.append(stream_id, NodeStarted(node=large))
    assert (recorded.version, await faults(store)) == (7, [])


BUSY = """
import asyncio, itertools, pathlib, sys
from alloyd.domain.runs import NodeStarted
from alloyd.store.store import Store

async def main():
    store = Store.open(pathlib.Path(sys.argv[1]), None)
    for number in itertools.count():
        kept, passing = await store.create("run"), await store.create("capture")
        for stream in passing, kept:
            await store.append(stream.id, *[NodeStarted(node=str(number))] * 20)
        print(kept.id, flush=True)
        await store.forget([passing.id])

asyncio.run(main())
"""


async def test_a_store_killed_at_random_moments_verifies_and_keeps_what_it_acknowledged(
    store, reopen, home
):
    chance, acknowledged = random.Random(1), []
    for _ in range(8):
        store.close()
        command = [sys.executable, "-c", BUSY, home]
        acknowledged += killed(command, chance.uniform(0, 0.1))
        store = reopen()
        assert await faults(store) == []
    sizes = {each.id: len(await store.read(each.id)) for each in await store.streams("run")}
    assert {sizes[stream_id] for stream_id in acknowledged} == {20}
    assert set(sizes.values()) <= {0, 20}


def killed(command: list, delay: float) -> list[str]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        first = process.stdout.readline()
        time.sleep(delay)
        process.kill()
        assert first
        return (first + process.stdout.read()).split()
