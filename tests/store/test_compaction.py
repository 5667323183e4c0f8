import asyncio
import random

import pytest

from alloyd.domain.pictures import PictureStored
from alloyd.domain.runs import NodeStarted
from alloyd.errors import NotFoundError
from alloyd.store import restore

CHANCE = random.Random(1)


def noise(count):
    return [
        NodeStarted(node=CHANCE.randbytes(CHANCE.randint(300, 900)).hex()) for _ in range(count)
    ]


async def faults(store):
    return [(each.kind, each.first, each.last) for each in (await store.verify()).faults]


async def pictured(store, content):
    stream = await store.create("pictures")
    key = await store.put_picture(stream.id, content)
    await store.append(stream.id, PictureStored(node="n", step="s", layers=(key,)))
    return stream.id, key


async def test_forgetting_gives_the_space_back_while_the_store_is_open(store, on_disk):
    kept = await store.create("workflow")
    await store.compact()
    before, gone = len(on_disk()), []
    for _ in range(10):
        stream = await store.create("capture")
        await store.append(stream.id, *noise(100))
        await store.append(kept.id, NodeStarted(node="kept"))
        gone += [stream.id, (await pictured(store, CHANCE.randbytes(5000)))[0]]
    await store.compact()
    added, events = len(on_disk()) - before, await store.read(kept.id)
    await store.forget(gone)
    assert len(on_disk()) - before < added / 20
    assert [each async for each in store.everything()] == events
    report, (by_type, picture_bytes) = await store.verify(), await store.sizes()
    assert (report.ok, report.events, store.damaged) == (True, 1020, [])
    assert (list(by_type), picture_bytes) == (["NodeStarted"], 0)
    assert by_type["NodeStarted"] < 2000


async def test_any_order_of_appending_and_forgetting_verifies(store, reopen, sql):
    chance, held = random.Random(2), {}
    for _ in range(8):
        held |= {(await store.create("run")).id: [] for _ in range(3)}
        for stream_id in chance.choices(list(held), k=10):
            held[stream_id] += await store.append(stream_id, *noise(chance.choice([1, 2, 60])))
        for stream_id in chance.sample(list(held), 2):
            await store.forget([stream_id])
            del held[stream_id]
        store = reopen()
        assert await faults(store) == []
        assert {each: await store.read(each) for each in held} == held
    assert sql("keys.db", "SELECT * FROM forgotten") == []


async def test_appends_go_on_during_a_long_compaction(store):
    old, new = await store.create("capture"), await store.create("run")
    await store.append(old.id, *[NodeStarted(node="a")] * 2000)
    forgetting = asyncio.create_task(store.forget([old.id]))
    while not forgetting.done():
        await store.append(new.id, NodeStarted(node="b"))
    assert len(await store.read(new.id)) >= 10
    assert await faults(store) == []


async def test_compaction_waits_for_a_verify_and_is_made_up_for(store, sql):
    stream = await store.create("capture")
    await store.append(stream.id, *[NodeStarted(node="a")] * 1000)
    report, _ = await asyncio.gather(store.verify(), store.forget([stream.id]))
    assert (report.ok, report.events) == (True, 1000)
    report, _ = await asyncio.gather(store.verify(), store.compact())
    assert (report.ok, report.events) == (True, 1000)
    assert sql("events.db", "SELECT count(*) FROM stored_events") == [(1,)]


GAP = "originator_id IS NULL"


@pytest.mark.parametrize(
    ("harm", "expected"),
    [
        (f"DELETE FROM stored_events WHERE {GAP}", [("removed", 2, 4)]),
        ("DELETE FROM stored_events WHERE rowid = 1", [("removed", 1, 1)]),
        ("DELETE FROM stored_events WHERE rowid = 5", [("removed", 5, 5)]),
        (
            f"UPDATE stored_events SET state = zeroblob(length(state)) WHERE {GAP}",
            [("removed", 2, 3), ("altered", 4, 4)],
        ),
        (
            f"UPDATE OR REPLACE stored_events SET rowid = 5 WHERE {GAP}",
            [("removed", 2, 4), ("reordered", 5, 5)],
        ),
        ("UPDATE stored_events SET originator_id = NULL WHERE rowid = 5", [("altered", 5, 5)]),
    ],
)
async def test_a_gap_excuses_only_what_was_forgotten(store, sql, harm, expected):
    kept, gone = await store.create("run"), await store.create("capture")
    for stream, count in (kept, 1), (gone, 3), (kept, 2):
        await store.append(stream.id, *noise(count))
    await store.forget([gone.id])
    sql("events.db", harm)
    assert await faults(store) == expected


async def test_an_unsigned_forgetting_removes_nothing(store, sql):
    stream = await store.create("run")
    events = await store.append(stream.id, *noise(2))
    sql("keys.db", "INSERT INTO forgotten VALUES (?, x'00')", stream.id)
    await store.compact()
    assert await store.read(stream.id) == events


async def test_a_picture_is_one_file_until_its_last_stream_goes(store, home, on_disk):
    content = b"planted" * 500
    (first, key), (second, same) = await pictured(store, content), await pictured(store, content)
    (file,) = (home / "store/pictures").iterdir()
    assert (same, file.stat().st_size, file.stat().st_mode & 0o077) == (key, 4096, 0)
    assert not [
        each for each in (b"planted", key.encode(), bytes.fromhex(key)) if each in on_disk()
    ]
    await store.forget([first])
    assert await store.picture(key) == content
    await store.forget([second])
    assert not file.exists()
    with pytest.raises(NotFoundError):
        await store.put_picture(second, content)


async def test_another_store_names_the_same_picture_otherwise(reopen, tmp_path):
    for name in "ab":
        await pictured(reopen(None, tmp_path / name), b"same")
    assert len({each.name for each in tmp_path.glob("*/store/pictures/*")}) == 2


@pytest.mark.parametrize("harm", [lambda file: file.unlink(), lambda file: file.write_text("x")])
async def test_verify_finds_a_harmed_picture_until_it_is_taken_again(store, home, harm):
    _, key = await pictured(store, b"page")
    harm(next((home / "store/pictures").iterdir()))
    assert (await store.picture(key), await faults(store)) == (None, [("picture_lost", 1, 1)])
    await pictured(store, b"page")
    assert await faults(store) == []


async def test_a_backup_holds_pictures_and_gaps(store, reopen, tmp_path):
    (first, key), (second, _) = await pictured(store, b"page"), await pictured(store, b"page")
    await store.forget([(await pictured(store, b"gone"))[0]])
    sizes = await store.sizes()
    await store.backup(tmp_path / "saved", "words")
    restore(tmp_path / "saved", "words", tmp_path / "new", None)
    restored = reopen(None, tmp_path / "new")
    assert (await faults(restored), await restored.sizes()) == ([], sizes)
    await restored.forget([first])
    assert await restored.picture(key) == b"page"
    await restored.forget([second])
    assert not list((tmp_path / "new/store/pictures").iterdir())
