import math
import random

import pytest

from alloyd.domain.capture.preferences import RetentionSet
from alloyd.store import index
from alloyd.store.store import StreamQuery
from alloyd.store.streams import Streams


@pytest.fixture(autouse=True)
def saved_often(monkeypatch):
    monkeypatch.setattr(index, "SAVE_AFTER_CHANGES", 3)


async def test_the_index_agrees_with_the_labels_through_forgetting_and_restarts(reopen):
    store, dice = reopen(), random.Random(16)
    for _ in range(150):
        streams, roll = await store.streams("run"), dice.random()
        if roll < 0.6:
            label = {"workflow": dice.choice("abc")} | dice.choice([{}, {"batch": "x"}])
            await store.create("run", label, created=dice.randrange(25))
        elif roll < 0.7:
            await store.forget([each.id for each in streams if dice.random() < 0.15])
        elif roll < 0.8:
            store = reopen()
        else:
            wanted = [
                each
                for each in streams
                if each.label == {"workflow": "a"} and 3 <= each.created <= 20
            ]
            fields = {"lacking": ["batch"], "since": 3, "until": 20}
            assert await store.index.find(StreamQuery("run", "a", **fields)) == wanted
            backwards = StreamQuery("run", "a", newest_first=True, **fields)
            assert [each async for each in store.index.walk(backwards)] == wanted[::-1]
            assert await store.index.find(backwards, 2) == wanted[::-1][:2]
            assert await store.index.workflows("run") == {e.label["workflow"] for e in streams}


async def test_after_a_restart_only_the_labels_asked_for_are_read(store, reopen, monkeypatch):
    made = [await store.create("run", {"workflow": f"w{n % 2}"}, created=n) for n in range(20)]
    await store.index.workflows("run")
    store, read, between = reopen(), [], Streams.between
    monkeypatch.setattr(Streams, "between", lambda *given: read.append(given) or between(*given))
    assert await store.index.find(StreamQuery("run", "w0", newest_first=True), 1) == [made[18]]
    assert await store.index.with_id("run", made[3].id[:8]) == [made[3]]
    assert len(read) == 2


@pytest.mark.parametrize("harm", ["DROP TABLE caches", "UPDATE caches SET sealed = 7"])
async def test_a_lost_index_is_made_again(store, reopen, sql, harm):
    made = [await store.create("run", {"workflow": "w"}) for _ in range(4)]
    await store.index.workflows("run")
    store.close()
    sql("keys.db", harm)
    assert await reopen().index.find(StreamQuery("run", "w")) == made


async def test_caches_are_encrypted_and_go_with_a_stream(store, reopen, sql, on_disk):
    made = [await store.create("run", {"workflow": "planted-owl"}, created=5) for _ in range(4)]
    await store.index.workflows("run")
    with store.periods.building() as token:
        await store.periods.put(token, "run", 10, {0: b"planted-word"})
    sealed = [each for (each,) in sql("keys.db", "SELECT sealed FROM caches")]
    assert len(sealed) == 2
    assert b"planted" not in on_disk()
    await reopen().forget([made[0].id])
    assert not any(each in on_disk() for each in sealed)


async def test_a_periods_value_goes_when_its_streams_change_even_while_it_is_made(store):
    streams = [await store.create("capture", created=each) for each in (5, 15, 25, 26, 45)]
    with store.periods.building() as token:
        await store.append(streams[0].id, RetentionSet(days=1))
        await store.forget([streams[2].id])
        await store.periods.put(token, "capture", 10, dict.fromkeys((0, 10, 20, 40), b"x"))
    await store.append(streams[1].id, RetentionSet(days=1))
    found = await store.periods.latest("capture", 10, -math.inf, math.inf, 9)
    assert list(found.items()) == [(40, b"x"), (20, None), (10, None), (0, None)]
