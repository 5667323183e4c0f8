"""What one more event costs whoever follows a run, after 5,000 events against 50.

    python tests/benchmarks/following.py

The services are real and in this process, and a script stands in for the browser. Each round stores
one step, waits for the command's stream to give it, and asks what the studio asks.
"""

import asyncio
import tempfile
import time
from contextlib import aclosing
from pathlib import Path
from statistics import median

import pytest

from alloyd.domain.runs import StepDone
from alloyd.services.runs.plans import RunRequest
from alloyd.services.workflows.repository import Revision
from alloyd.web.routes.runs import detail
from support.history import without_syncing
from support.scheduling import Rig, report

ROUNDS = 40


async def cost(rig: Rig, events: int) -> tuple[float, float]:
    """Milliseconds of processor time for an event, to the command and to the studio."""
    runs, rig.script = rig.services.runs, ["hang"]
    rig.hanging.clear()
    run = await runs.start(RunRequest(name="Report", approved=True))
    await rig.hanging.wait()
    node = rig.services.workflows.find("Report").workflow.nodes[0]
    step = StepDone(node=node.id, step=node.steps[0].id, words="Click “Save”")
    await runs.log.append(run.id, *[step] * events)
    rounds, seen = [], len(await runs.log.read(run.id))
    async with aclosing(runs.follow(run.id)) as stream:
        for _ in range(seen):
            await anext(stream)
        for more in range(ROUNDS):
            await runs.log.append(run.id, step)
            began = time.process_time()
            await anext(stream)
            between = time.process_time()
            await detail.get(rig.services, detail.DetailQuery(id=run.id, rows_after=seen + more))
            await runs.log.recent(run.workflow_id, 1)
            rounds.append((between - began, time.process_time() - between))
    await runs.cancel(run.id)
    command, studio = (1000 * median(each) for each in zip(*rounds, strict=True))
    return command, studio


async def main() -> None:
    without_syncing()
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        rig = Rig(Path(folder, "home"), patch)
        await rig.start()
        await rig.services.workflows.create(Revision(report(), "Recorded"))
        short, long = await cost(rig, 50), await cost(rig, 5000)
        await rig.stop()
    for name, few, many in zip(("command", "studio"), short, long, strict=True):
        print(f"{name:<8}{many:7.2f} ms an event, against {few:.2f} ms: {many / few:.2f}x")


if __name__ == "__main__":
    asyncio.run(main())
