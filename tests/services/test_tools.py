"""What an assistant may run, and when its calls are approved."""

import pytest

from alloyd.domain.workflows import Parameter
from alloyd.errors import NotFoundError, UsageError
from alloyd.services.tools.models import result_of
from alloyd.services.workflows.repository import Revision
from support.collecting import listing, script_rows
from support.scheduling import Rig, report


@pytest.fixture
async def rig(tmp_path, monkeypatch):
    rig = Rig(tmp_path / "home", monkeypatch)
    await rig.start()
    yield rig
    await rig.stop()


async def offer(rig, workflow, approve_runs=False):
    saved = await rig.services.workflows.create(Revision(workflow, "Recorded"))
    await rig.services.tools.allow(saved, approve_runs)
    return saved


async def called(rig, name="Report", **values):
    return await rig.services.runs.ended((await rig.services.tools.call(name, values)).id)


async def test_an_approval_outlasts_a_restart_and_a_new_name_but_not_another_change(rig):
    saved = await offer(rig, report(), approve_runs=True)
    await rig.crash()
    workflows = rig.services.workflows
    saved = await workflows.save(saved, saved.workflow.but(name="Daily report"), "user", "Renamed")
    assert (await called(rig, "Daily_report", city="Oslo")).status == "succeeded"
    await workflows.save(saved, report("2032-01-01").but(name="Report"), "user", "Edited")
    assert (await called(rig, city="Rome")).status == "needs_you"
    assert [each["city"] for each in rig.posts] == ["Oslo"]
    assert [(each.approved, each.lapsed) for each in await rig.services.tools.all()] == [
        (False, True)
    ]


@pytest.mark.parametrize("kind", ["secret", "file"])
async def test_a_caller_gives_no_secret_and_names_no_file(rig, kind):
    workflow = report()
    await offer(
        rig, workflow.but(parameters=(*workflow.parameters, Parameter(name="x", kind=kind)))
    )
    [tool] = await rig.services.tools.all()
    assert "x" not in [each.name for each in tool.parameters]
    with pytest.raises(UsageError, match="does not take"):
        await called(rig, x=__file__)


async def test_names_are_distinct_and_go_with_their_workflows(rig):
    ids = [(await offer(rig, report().but(name=name))).id for name in ("a b", "a+b", "請求")]
    names = [each.name for each in await rig.services.tools.all()]
    assert names == [f"a_b_{ids[0][:6]}", f"a_b_{ids[1][:6]}", f"workflow_{ids[2][:6]}"]
    await rig.services.workflows.forget(ids)
    with pytest.raises(NotFoundError):
        await called(rig, names[0])


async def test_a_long_table_says_how_much_is_left_out(rig, monkeypatch):
    script_rows(monkeypatch, map(str, range(1002)))
    await offer(rig, listing())
    result = result_of(await called(rig), listing())
    assert (len(result.table), result.rows_left_out, result.outputs) == (1000, 2, {})
