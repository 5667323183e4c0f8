"""Old runs lose their detail and then their outcome, unless something still depends on them."""

import asyncio
import time

import pytest

from alloyd.errors import AlloyError, NeedsYouError, NotFoundError, UsageError
from alloyd.services import retention
from alloyd.services.batches.log import BatchLog
from alloyd.services.batches.plans import BatchConcurrency, BatchRequest
from alloyd.services.capture.forgetting import ForgetScope
from alloyd.services.runs import later_runs
from alloyd.services.runs.options import BY_HAND
from alloyd.services.runs.plans import RunRequest
from alloyd.services.runs.resuming import ResumeRequest
from alloyd.services.schedules import repository
from alloyd.services.workflows.repository import Revision
from alloyd.store.mapper import SealingMapper
from alloyd.store.store import Store
from alloyd.web.routes.runs import detail, schedules
from support.history import DAY, add_run
from support.scheduling import Rig, report


@pytest.fixture
async def rig(tmp_path, monkeypatch):
    rig = Rig(tmp_path / "home", monkeypatch)
    rig.set("2031-03-01T00:00")
    await rig.start()
    rig.saved = await rig.services.workflows.create(Revision(report(), "Recorded"))

    async def after(days):
        with monkeypatch.context() as patch:
            patch.setattr(
                retention, "time", type("", (), {"time": lambda: time.time() + days * DAY})
            )
            await rig.services.retention.sweep()

    rig.after = after
    yield rig
    await rig.stop()


@pytest.fixture
def decrypted(monkeypatch):
    """Grows by the type of each event that the store reads."""
    seen, read = [], SealingMapper.to_domain_event
    monkeypatch.setattr(
        SealingMapper,
        "to_domain_event",
        lambda self, row: seen.append(row.topic) or read(self, row),
    )
    return seen


async def run(rig, plot="EUR 49.90", name="Report", **values):
    runs, rig.script = rig.services.runs, [plot]
    return await runs.ended(
        (await runs.start(RunRequest(name=name, approved=True, values=values))).id
    )


async def batch(rig, *cities):
    (path := rig.home.parent / "rows.csv").write_text("\n".join(["city", *cities]))
    request = BatchRequest(name="Report", sheet=str(path), approved=True)
    return await ended(rig, (await rig.services.batches.start(request))[0])


async def ended(rig, started):
    await asyncio.gather(*(task for _, task in rig.services.batches._active._workers.values()))
    return await rig.services.batches.get(started.id)


async def log_text(rig):
    return "".join([each.model_dump_json() async for each in rig.services.store.everything()])


async def test_detail_goes_first_and_the_outcome_with_the_downloads_later(rig):
    short, long = await run(rig, city="Oslo"), await run(rig, "row of a table " * 100)
    (folder := rig.services.downloads.folder(short.id)).mkdir(parents=True)
    await rig.services.models.log.of_run(short.id)
    await rig.after(89)
    assert await rig.services.runs.log.recent(None, 9) == [long, short]
    await rig.after(91)
    await rig.crash()
    log = rig.services.runs.log
    kept = [long.but(condensed=True, outputs={}), short.but(condensed=True)]
    assert await log.recent(None, 9) == kept
    assert [await log.find(short.id[:8]), await log.find(short.id)] == kept[1:] * 2
    shown = await detail.get(rig.services, detail.DetailQuery(id=short.id))
    assert (shown.nodes, shown.changes_made, shown.outputs) == ([], 1, {"price": "EUR 49.90"})
    assert "StepDone" not in await log_text(rig)
    assert not await rig.services.store.streams("model")
    assert (folder := rig.services.downloads.folder(short.id)).exists()
    await rig.after(731)
    assert (await log.recent(None, 9), folder.exists()) == ([], False)
    assert "Oslo" not in await log_text(rig)
    assert (await rig.services.store.verify()).ok


async def test_a_crash_before_the_run_is_forgotten_leaves_one_run(rig, monkeypatch):
    done = await run(rig)
    with monkeypatch.context() as patch:
        patch.setattr(Store, "forget", None)
        with pytest.raises(TypeError):
            await rig.after(91)
    await rig.crash()
    assert await rig.services.runs.log.recent(None, 9) == [done]
    await rig.after(91)
    assert await rig.services.runs.log.recent(None, 9) == [done.but(condensed=True)]


@pytest.mark.parametrize(
    "scope", [{"workflow": "Report"}, {"last_minutes": 5}, {"site": "far.example"}]
)
async def test_forgetting_reaches_a_kept_outcome(rig, scope):
    done = await run(rig, "planted-heron")
    await rig.services.runs.log.note_visit(done.id, "far.example")
    (folder := rig.services.downloads.folder(done.id)).mkdir(parents=True)
    await rig.after(91)
    assert "planted-heron" in await log_text(rig)
    assert not any(
        b"planted" in each.read_bytes() for each in rig.home.rglob("*") if each.is_file()
    )
    assert (await rig.services.forgetting.forget(ForgetScope(**scope))).runs == 1
    assert "planted-heron" not in await log_text(rig)
    assert (await rig.services.runs.log.recent(None, 9), folder.exists()) == ([], False)


async def test_runs_of_0_1_0_stay_whole_until_the_user_chooses(rig):
    services = rig.services
    old = await add_run(services.store, rig.saved, time.time() - 1000 * DAY)
    await rig.after(0)
    assert not (await services.runs.log.get(old)).condensed
    assert await services.retention.spares_old_runs()
    with pytest.raises(UsageError, match="at least as long"):
        await services.choices.keep_runs_for(30, 7)
    await services.choices.keep_runs_for(30, 2000)
    await rig.after(0)
    assert (await services.runs.log.get(old)).condensed
    assert not await services.retention.spares_old_runs()


async def test_a_change_in_doubt_stays_and_a_clean_failure_is_not_resumed(rig):
    doubt, clean = await run(rig, "post and fail", city="Oslo"), await run(rig, "fail")
    await rig.after(91)
    with pytest.raises(AlloyError, match="Only the outcome"):
        await rig.services.resuming.prepare(ResumeRequest(id=clean.id))
    await rig.after(4000)
    assert await rig.services.runs.log.recent(None, 9) == [doubt]


async def test_a_run_knows_that_it_was_taken_over_after_the_later_one_has_gone(rig, monkeypatch):
    monkeypatch.setattr(later_runs, "MAX_RUNS_LOOKED_BACK", 0)
    stopped, later = await run(rig, "post and fail"), await run(rig)
    for days in (91, 731):
        await rig.after(days)
        with pytest.raises(AlloyError, match=f"{later.id[:8]} has taken over|Only the outcome"):
            await rig.services.resuming.prepare(ResumeRequest(id=stopped.id))
    assert (await rig.services.runs.log.get(stopped.id)).superseded_by == later.id


async def test_sent_rows_and_a_resumable_batch_outlive_retention(rig):
    finished = await batch(rig, "Rome")
    rig.script = ["EUR 1", "fail"]
    stopped = await batch(rig, "Oslo", "Lima")
    await rig.after(4000)
    with pytest.raises(NotFoundError):
        await rig.services.batches.get(finished.id)
    with pytest.raises(NeedsYouError, match="sent 1 of these rows"):
        await batch(rig, "Rome")
    await ended(rig, await rig.services.batches.resume(stopped.id, BatchConcurrency()))
    assert [each["city"] for each in rig.posts] == ["Rome", "Oslo", "Lima"]


async def test_an_imported_workflow_stays_trusted(rig):
    await rig.services.workflows.create(Revision(report().but(name="Got"), "", imported=True))
    await run(rig, name="Got")
    await rig.after(4000)
    await rig.crash()
    runs = rig.services.runs
    planned = await runs.plan(RunRequest(name="Got"))
    assert not (await runs.approvals.preflight(planned, BY_HAND)).is_untrusted


async def test_a_chart_outlives_the_detail_and_the_last_reading_outlives_both(rig):
    await rig.add("0 8 * * *")
    rig.script = ["EUR 1", "EUR 2"]
    await rig.at("2031-03-01T08:00", "2031-03-02T08:00")
    for days, expected in ((91, [2, 1]), (731, [2, None])):
        await rig.after(days)
        shown = await schedules.show(rig.services, schedules.ShowSchedule(id=rig.id))
        assert [each.numbers.get("price") for each in shown.outcomes] == expected


async def test_a_start_replays_only_what_follows_the_last_snapshot(rig, decrypted, monkeypatch):
    monkeypatch.setattr(repository, "SNAPSHOT_EVERY", 4)
    await rig.add("0 8 * * *")
    await rig.at(*(f"2031-03-0{day}T08:00" for day in range(1, 5)))
    before = rig.schedule
    decrypted.clear()
    await rig.crash()
    assert rig.schedule == before
    assert [each for each in decrypted if each.startswith(("Due", "Schedule"))] == ["DueSettled"]


async def test_planning_reads_only_the_batches_that_share_a_row(rig, monkeypatch):
    _, shares = await batch(rig, "Rome"), await batch(rig, "Oslo")
    opened, read = [], BatchLog.read
    monkeypatch.setattr(BatchLog, "read", lambda self, id_: opened.append(id_) or read(self, id_))
    with pytest.raises(NeedsYouError, match="sent 1 of these rows"):
        await batch(rig, "Lima", "Oslo")
    assert opened == [shares.id]


async def test_done_rows_outlive_retention_and_are_read_from_a_snapshot(rig, decrypted):
    first = await run(rig)
    memory = rig.services.done_rows.for_run(first)
    await memory.note("table", ["doubt", "undone"], "sent")
    await memory.note("table", ["undone"], "undone")
    for number in range(100):
        await memory.note("table", [f"row {number % 2}"], "done")
    await rig.after(4000)
    assert await memory.recall("table") == {"doubt", "row 0", "row 1"}
    decrypted.clear()
    resumed = rig.services.done_rows.for_run(first.but(resumes=first.id))
    assert (await resumed.recall("table"), decrypted) == ({"row 0", "row 1"}, [])
