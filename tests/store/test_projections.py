import pytest

from alloyd.domain.base import Frozen
from alloyd.domain.capture.preferences import RetentionSet
from alloyd.store import projections


class Total(Frozen):
    days: int


async def total(store, stream_id):
    """The sum of the events' days, and how many events were read for it."""
    read = []

    def projector(state, log):
        read.extend(log)
        return Total(days=(state.days if state else 0) + sum(each.event.days for each in log))

    return (await store.project(stream_id, projector, Total)).days, len(read)


@pytest.fixture
async def stream_id(store, monkeypatch):
    monkeypatch.setattr(projections, "SNAPSHOT_AFTER_EVENTS", 3)
    stream = await store.create("preferences")
    await store.append(stream.id, *(RetentionSet(days=days) for days in (1, 2, 4, 8)))
    return stream.id


async def test_only_events_after_the_snapshot_are_read(store, stream_id, reopen, sql):
    assert await total(store, stream_id) == (15, 4)
    await store.append(stream_id, RetentionSet(days=16))
    store = reopen()
    assert await total(store, stream_id) == (31, 1)
    await store.append(stream_id, RetentionSet(days=32), RetentionSet(days=64))
    assert [await total(store, stream_id) for _ in range(2)] == [(127, 3), (127, 0)]
    assert sql("events.db", "SELECT originator_version FROM snapshots") == [(7,)]
    report = await store.verify()
    assert (report.ok, report.events) == (True, 7)


@pytest.mark.parametrize(
    ("harm", "expected"),
    [
        ("DROP TABLE snapshots", (15, 4)),
        ("UPDATE snapshots SET state = NULL", (15, 4)),
        ("UPDATE snapshots SET originator_version = 2", (15, 4)),
        ("UPDATE snapshots SET originator_version = 'x'", (15, 4)),
        ("DELETE FROM stored_events WHERE rowid = 4", (7, 3)),
    ],
)
async def test_a_snapshot_that_does_not_fit_the_log_is_ignored(
    store, stream_id, sql, harm, expected
):
    await total(store, stream_id)
    sql("events.db", harm)
    assert await total(store, stream_id) == expected


async def test_no_snapshot_is_taken_over_a_damaged_event(store, stream_id, sql, reopen):
    sql("events.db", "UPDATE stored_events SET state = NULL WHERE rowid = 2")
    await total(store, stream_id)
    store = reopen()
    assert await total(store, stream_id) == (13, 3)
    assert store.is_damaged(stream_id)


async def test_forgetting_a_stream_makes_its_snapshot_unreadable(store, stream_id):
    await total(store, stream_id)
    await store.forget([stream_id])
    assert await total(store, stream_id) == (0, 0)
