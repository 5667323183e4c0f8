import asyncio
import stat
from typing import get_args

import pytest
from pydantic import create_model

from alloyd.domain.base import Frozen
from alloyd.domain.runs import NodeStarted
from alloyd.errors import AlloyError, NotFoundError
from alloyd.store import registry
from alloyd.store.store import Store, StreamKind


def events(*names: str) -> list[NodeStarted]:
    return [NodeStarted(node=name) for name in names]


async def test_events_and_labels_survive_a_restart(store, reopen):
    stream = await store.create("run", {"site": "shop.example"})
    written = await store.append(stream.id, *events("a", "b"))
    store = reopen()
    written += await store.append(stream.id, *events("c"))
    assert await store.streams("run") == [stream]
    assert await store.read(stream.id) == written == [each async for each in store.everything()]
    assert [(each.version, each.event.node) for each in written] == [(1, "a"), (2, "b"), (3, "c")]


async def test_streams_are_found_by_kind_and_age(store):
    for kind in get_args(StreamKind):
        made = [await store.create(kind, created=created) for created in (30, 10, 20)]
        assert await store.streams(kind, since=20, until=30) == [made[2], made[0]]


async def test_appends_made_at_once_keep_their_order(store):
    stream = await store.create("run")
    sent = events(*map(str, range(50)))
    await asyncio.gather(*(store.append(stream.id, event) for event in sent))
    assert [each.event for each in await store.read(stream.id)] == sent
    assert (await store.verify()).ok


async def test_ends_are_the_first_and_last_events(store):
    stream = await store.create("run")
    assert await store.ends(stream.id) is None
    [first] = await store.append(stream.id, *events("a"))
    assert await store.ends(stream.id) == (first, first)
    *_, last = await store.append(stream.id, *events("b", "c"))
    assert await store.ends(stream.id) == (first, last)
    await store.forget([stream.id])
    assert await store.ends(stream.id) is None


async def test_a_batch_with_a_bad_event_stores_nothing(store):
    stream = await store.create("run")
    [good] = events("a")
    with pytest.raises(TypeError, match="Frozen is not in"):
        await store.append(stream.id, good, Frozen())
    with pytest.raises(ValueError, match="not valid at node"):
        await store.append(stream.id, good, good.but(node=None))
    with pytest.raises(NotFoundError):
        await store.append("unknown", good)
    assert await store.read(stream.id) == []


async def test_a_lone_surrogate_does_not_lose_the_event(store):
    stream = await store.create("run")
    await store.append(stream.id, events("")[0].but(node="a\ud800é"))
    assert [each.event.node for each in await store.read(stream.id)] == ["a?é"]


def test_two_events_cannot_share_a_name():
    with pytest.raises(TypeError, match="both have an event named NodeStarted"):
        registry.by_name([NodeStarted, create_model("NodeStarted", __base__=Frozen)])


async def test_files_are_owner_only_and_hold_no_plain_text(store, home, on_disk):
    stream = await store.create("run", {"site": "planted.example"})
    await store.append(stream.id, *events("planted"))
    await store.vault.put("planted", "planted", "planted")
    assert b"planted" not in on_disk()
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [home, *home.rglob("*")]} == {0}


async def test_the_environment_cannot_redirect_the_log(reopen, monkeypatch, tmp_path, sql):
    monkeypatch.setenv("SQLITE_DBNAME", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("PERSISTENCE_MODULE", "eventsourcing.popo")
    monkeypatch.setenv("CIPHER_KEY", "nonsense")
    store = reopen()
    await store.append((await store.create("run")).id, *events("a"))
    assert sql("events.db", "SELECT count(*) FROM stored_events") == [(1,)]


def test_a_newer_format_is_refused_untouched(store, reopen, sql, on_disk):
    store.close()
    sql("keys.db", "PRAGMA user_version = 99")
    before = on_disk()
    with pytest.raises(AlloyError, match=r"newer Alloy .* upgrade"):
        reopen()
    assert on_disk() == before


def test_a_second_store_on_one_home_is_refused(store, home):
    with pytest.raises(AlloyError, match="Another Alloy"):
        Store.open(home, None)


async def test_the_vault_replaces_lists_and_deletes(store, reopen):
    for name, value in ("b", "old"), ("b", "new"), ("a", "1"):
        await store.vault.put("scope", name, value)
    vault = reopen().vault
    assert (await vault.names("scope"), await vault.get("scope", "b")) == (["a", "b"], "new")
    await vault.delete("scope", "b")
    assert (await vault.names("scope"), await vault.get("scope", "b")) == (["a"], None)
    await vault.delete("scope")
    assert await vault.names("scope") == []
