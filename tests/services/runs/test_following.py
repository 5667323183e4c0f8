from contextlib import aclosing

from alloyd.domain.runs import RowFinished
from alloyd.services.runs.plans import RunRequest
from alloyd.services.workflows.repository import Revision
from alloyd.store.log import Log
from alloyd.web.routes.runs import detail
from support.scheduling import Rig, report


async def test_following_a_run_reads_and_sends_only_what_is_new(tmp_path, monkeypatch):
    rig = Rig(tmp_path / "home", monkeypatch)
    await rig.start()
    services, runs, rig.script = rig.services, rig.services.runs, ["hang"]
    node = (await services.workflows.create(Revision(report(), "Recorded"))).workflow.nodes[0].id
    run = await runs.start(RunRequest(name="Report", approved=True))
    await rig.hanging.wait()
    rows = [RowFinished(node=node, row=f"Row {n}", status="succeeded") for n in range(51)]
    await runs.log.append(run.id, *rows[:50])
    first = await detail.get(services, detail.DetailQuery(id=run.id))
    assert first.nodes[0].rows == rows[:50]

    sizes, read = [], Log.read
    monkeypatch.setattr(Log, "read", lambda *given: sizes.append(len(log := read(*given))) or log)
    async with aclosing(runs.follow(run.id)) as stream:
        for _ in range(first.events):
            await anext(stream)
        await runs.log.append(run.id, rows[50])
        assert (await anext(stream)).event == rows[50]
    more = await detail.get(services, detail.DetailQuery(id=run.id, rows_after=first.events))
    assert (more.nodes[0].rows, more.events) == (rows[50:], first.events + 1)
    assert max(sizes) <= 2
    await rig.stop()
