"""No change is made twice: by a sheet given again, a stale resume, or after a full disk.

The services and the store are real. A script stands in for the browser.
"""

import asyncio
import errno
import shutil
from pathlib import Path

import pytest

from alloyd.browser.errors import BEFORE_REPEATING
from alloyd.domain.runs import CommitSent, RunFinished, StepDone
from alloyd.errors import AlloyError, NeedsYouError
from alloyd.remedies import Message, retry
from alloyd.runner import graph
from alloyd.runner.advice import without_retry_advice
from alloyd.services.batches.plans import BatchConcurrency, BatchRequest
from alloyd.services.capture.forgetting import ForgetScope
from alloyd.services.runs.plans import RunRequest
from alloyd.services.runs.resuming import ResumeRequest
from alloyd.services.workflows.repository import Revision
from alloyd.store.log import Log
from support.scheduling import Rig, report

RELEASED = Path(__file__).parents[2] / "released" / "0.1.0" / "store"


@pytest.fixture
async def rig(tmp_path, monkeypatch):
    rig = Rig(tmp_path / "home", monkeypatch)
    rig.is_full, append = False, Log.append

    def append_if_room(*arguments):
        if rig.is_full:
            raise OSError(errno.ENOSPC, "No space left on device")
        return append(*arguments)

    monkeypatch.setattr(Log, "append", append_if_room)
    rig.set("2031-03-01T00:00")
    await rig.start()
    await rig.services.workflows.create(Revision(report(), "Recorded"))
    yield rig
    await rig.stop()


async def run_sheet(rig, name, *lines, workflow="Report", **options):
    path = rig.home.parent / name
    if lines:
        path.write_text("\n".join(lines))
    request = BatchRequest(name=workflow, sheet=str(path), approved=True, **options)
    batch, _ = await rig.services.batches.start(request)
    return await ended(rig, batch)


async def ended(rig, batch):
    await asyncio.gather(*(task for _, task in rig.services.batches._active._workers.values()))
    return await rig.services.batches.get(batch.id)


async def run(rig, **values):
    runs = rig.services.runs
    started = await runs.start(RunRequest(name="Report", approved=True, values=values))
    return await runs.ended(started.id)


def cities(rig):
    return [each["city"] for each in rig.posts]


@pytest.mark.parametrize("forgets", [False, True])
async def test_a_sent_row_is_known_in_any_file_and_is_repeated_only_on_request(rig, forgets):
    await run_sheet(rig, "may.csv", "city", "Rome", "Oslo", "Oslo", "007")
    if forgets:
        await rig.services.forgetting.forget(ForgetScope(last_minutes=15))
        log = [each.model_dump_json() async for each in rig.services.store.everything()]
        assert not [line for line in log if "Oslo" in line or "may.csv" in line]
        await rig.crash()
    copy = ("note;City", "a;7", "b;Oslo", "c;Lima", "d;Oslo", "e;Oslo", "f;Rome")
    with pytest.raises(NeedsYouError, match="sent 4 of these rows"):
        await run_sheet(rig, "may (1).csv", *copy)
    batch = await run_sheet(rig, "may (1).csv", only_new=True)
    assert (batch.tally.succeeded, cities(rig)[4:]) == (6, ["Lima", "Oslo"])
    await run_sheet(rig, "may.csv", again=True)
    assert cities(rig)[6:] == ["Rome", "Oslo", "Oslo", "007"]


async def test_a_row_that_sent_nothing_is_still_due_after_forgetting(rig):
    rig.script = ["fail", "post and fail"]
    await run_sheet(rig, "may.csv", "city", "Rome", "Oslo")
    await rig.services.forgetting.forget(ForgetScope(last_minutes=15))
    await run_sheet(rig, "may.csv", only_new=True)
    assert cities(rig) == ["Oslo", "Rome"]


async def test_a_resume_leaves_out_what_an_older_batch_has_sent_since(rig):
    rig.script = ["fail"] * 3
    older = await run_sheet(rig, "a.csv", "city", "Rome")
    newer = await run_sheet(rig, "b.csv", "city", "Oslo", "Rome")
    for batch in (older, newer):
        await ended(rig, await rig.services.batches.resume(batch.id, BatchConcurrency()))
    assert cities(rig) == ["Rome", "Oslo"]


async def test_rows_that_a_running_batch_will_send_are_refused(rig):
    rig.script = ["hang"]
    first = asyncio.create_task(run_sheet(rig, "a.csv", "city", "Rome", "Oslo"))
    await rig.hanging.wait()
    with pytest.raises(AlloyError, match="A running batch has some"):
        await run_sheet(rig, "b.csv", "city", "Oslo")
    rig.released.set()
    await first


async def test_the_hashes_go_with_their_workflow(rig):
    await run_sheet(rig, "may.csv", "city", "Rome")
    assert await rig.services.store.streams("sent")
    await rig.services.forgetting.forget(ForgetScope(workflow="Report"))
    assert not await rig.services.store.streams("sent")


async def test_a_row_that_the_first_release_sent_is_known_after_forgetting(rig):
    await rig.stop()
    rig.home = rig.home.with_name("old")
    shutil.copytree(RELEASED, rig.home / "store")
    await rig.start()
    (batch,) = await rig.services.batches.recent(None, 5)
    sheet = (await rig.services.batches.state(batch.id)).sheet
    await rig.services.forgetting.forget(ForgetScope(older_than_days=0))
    assert not await rig.services.batches.recent(None, 5)
    lines = ",".join(sheet.headings), ",".join(sheet.rows[0].cells)
    with pytest.raises(NeedsYouError, match="sent 1 of these rows"):
        await run_sheet(rig, "copy.csv", *lines, workflow=batch.workflow)


@pytest.fixture
def saving(rig, monkeypatch):
    """Each run makes the workflow's change, and `rig.after_sending` gives its end."""

    async def execute(workflow, inputs, browsers, tell):
        node, step = next((n.id, s.id) for n in workflow.nodes for s in n.steps if s.commits)
        await tell(CommitSent(node=node, step=step))
        rig.posts.append(dict(inputs.values))
        rig.is_full = rig.fills_disk
        await tell(StepDone(node=node, step=step, words="Click “Save”"))
        if rig.second_change:
            await tell(CommitSent(node=node, step="second"))
        return rig.end

    rig.fills_disk = rig.second_change = False
    rig.end = RunFinished(status="failed", reason=retry("The site is down"))
    monkeypatch.setattr(graph, "execute", execute)


@pytest.mark.usefixtures("saving")
@pytest.mark.parametrize("forgets", [False, True])
async def test_a_half_done_run_leads_to_resume_until_a_later_run_has_done_its_work(rig, forgets):
    first = await run(rig, city="Rome")
    assert first.reason.startswith("The site is down. Already made: Click “Save” in “")
    assert first.reason.endswith(f"`alloyd resume {first.id[:8]}`.")
    await run(rig, city="Rome")
    rig.end = RunFinished(status="succeeded")
    other = await run(rig, city="Oslo")
    await rig.services.resuming.prepare(ResumeRequest(id=first.id))
    later = await run(rig, city="Rome")
    if forgets:
        await rig.services.forgetting.forget(ForgetScope(since=other.finished))
    with pytest.raises(AlloyError, match=f"later run {later.id[:8]} has taken over"):
        await rig.services.resuming.resume(ResumeRequest(id=first.id))


@pytest.mark.usefixtures("saving")
@pytest.mark.parametrize("second_change", [False, True])
async def test_a_disk_that_fills_after_a_change_leaves_the_true_end(rig, second_change):
    rig.fills_disk, rig.second_change = True, second_change
    rig.end = RunFinished(status="succeeded")
    end = await run(rig)
    assert (end.status, end.committed) == ("failed" if second_change else "succeeded", "made")
    if second_change:
        assert "is full: free some space. Already made: Click “Save”" in end.reason
        assert "again" not in end.reason
    followed = [each.event async for each in rig.services.runs.follow(end.id)]
    assert followed[-1].status == end.status
    rig.is_full = False
    await rig.stop()
    await rig.start()
    assert (await rig.services.runs.log.get(end.id)).but(finished=end.finished) == end


@pytest.mark.usefixtures("saving")
async def test_a_batch_on_a_full_disk_stops_and_resumes_with_the_next_row(rig):
    rig.fills_disk, rig.end = True, RunFinished(status="succeeded")
    batch = await run_sheet(rig, "may.csv", "city", "Rome", "Oslo")
    assert (batch.status, batch.tally.succeeded) == ("interrupted", 1)
    assert "resume the batch" in batch.reason
    rig.fills_disk = rig.is_full = False
    await run_sheet(rig, "may.csv")
    assert cities(rig) == ["Rome", "Oslo"]


async def test_a_schedule_tells_once_of_a_full_disk_and_goes_on_when_there_is_room(rig):
    await rig.add("@daily")
    rig.is_full = True
    await rig.at("2031-03-02T00:00", "2031-03-02T00:01")
    ((kind, text),) = rig.told()
    assert (kind, "the disk is full" in text, rig.posts) == ("needs_you", True, [])
    rig.is_full = False
    await rig.at("2031-03-02T00:02")
    assert (rig.outcomes(), len(rig.posts)) == (["02 00:00 succeeded"], 1)
    assert (len(await rig.services.store.streams("run")), [*rig.services.notices.calls]) == (1, [])


@pytest.mark.parametrize(
    ("reason", "kept"),
    [
        (
            retry("Go: it is down (503)", "; run it again when it is up", " (“A”, step 1)."),
            "Go: it is down (503) (“A”, step 1).",
        ),
        (retry("It is slow", "; try again when the site is faster"), "It is slow."),
        (
            Message("It was lost; look at the site before running it again.", *BEFORE_REPEATING),
            "It was lost; look at the site.",
        ),
        (
            retry("The disk is full: free some space", " and try again"),
            "The disk is full: free some space.",
        ),
        (Message("Click “Try again”: it is gone."), "Click “Try again”: it is gone."),
    ],
)
def test_advice_to_repeat_is_taken_out_of_a_reason(reason, kept):
    assert without_retry_advice(reason) == kept
