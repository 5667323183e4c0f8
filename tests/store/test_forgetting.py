import random

import pytest

from alloyd.domain.runs import NodeStarted
from alloyd.errors import NotFoundError


async def test_forgetting_leaves_no_trace_of_the_keys_in_any_file(store, reopen, sql, on_disk):
    chance = random.Random(1)
    kept = []
    for _ in range(3):
        # Labels of mixed sizes make rows move between pages as their neighbours go.
        for _ in range(100):
            stream = await store.create("capture", {"site": "x" * chance.randrange(900)})
            await store.append(stream.id, NodeStarted(node="a"))
            kept.append(stream.id)
        chance.shuffle(kept)
        gone, kept = kept[:70], kept[70:]
        await store.vault.put(gone[0], "password", "secret")
        rows = sql("keys.db", "SELECT id, key, label FROM streams")
        traces = [cell for stream_id, *cells in rows if stream_id in gone for cell in cells]
        traces += [sealed for (sealed,) in sql("keys.db", "SELECT sealed FROM vault")]
        before = on_disk()
        assert all(trace[:24] in before for trace in traces)
        traces += [store._streams.key(stream_id) for stream_id in gone]
        await store.forget(gone)
        after = on_disk()
        assert not [trace for trace in traces if trace[:24] in after or trace[-16:] in after]
    store = reopen()
    assert {each.stream async for each in store.everything()} == set(kept)
    assert (await store.verify()).ok
    assert store.damaged == []


async def test_a_forgotten_stream_is_empty_and_takes_no_more(store):
    stream = await store.create("capture")
    await store.append(stream.id, NodeStarted(node="a"))
    await store.forget([stream.id, "unknown"])
    assert await store.read(stream.id) == await store.streams("capture") == []
    with pytest.raises(NotFoundError):
        await store.append(stream.id, NodeStarted(node="b"))
