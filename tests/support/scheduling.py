"""The daemon's services on a clock that the test sets, with a script in place of the browser."""

import asyncio
import shutil
from contextlib import AsyncExitStack
from datetime import datetime
from functools import partial

from alloyd import daemon
from alloyd.config import Config
from alloyd.domain.runs import CommitSent, RunFinished, StepDone
from alloyd.runner import graph
from alloyd.services.feed import Feed
from alloyd.services.schedules.options import ScheduleRequest
from alloyd.services.schedules.service import Schedules
from alloyd.services.workflows.repository import Revision
from support.actions import compiled, enter, go, save, select
from support.daemon import PASSPHRASE


def report(day="2031-03-04"):
    """Reads a price, then posts a day and a city."""
    steps = select("EUR 49.90"), enter("Day", day), enter("City", "Tokyo"), save()
    workflow = compiled(go("/new"), *steps).but(name="Report")
    nodes = tuple(
        node.but(steps=tuple(s.but(saves="price") if s.saves else s for s in node.steps))
        for node in workflow.nodes
    )
    return workflow.but(nodes=nodes)


class Rig:
    """`script` says how the coming runs go: a price, "fail", "post and fail", "hang" or
    "post and hang". When it is empty they succeed."""

    def __init__(self, home, monkeypatch):
        self.home, self.now, self.script, self.posts = home, 0.0, [], []
        self.hanging, self.released = asyncio.Event(), asyncio.Event()
        self._held = AsyncExitStack()
        monkeypatch.setattr(daemon, "Schedules", partial(Schedules, clock=lambda: self.now))
        monkeypatch.setattr(graph, "execute", self._execute)

    async def start(self):
        self.home.mkdir(exist_ok=True)
        opening = daemon._services(Config(self.home, 0), PASSPHRASE, Feed())
        self.services = await self._held.enter_async_context(opening)
        self.schedules = self.services.schedules

    async def stop(self):
        await self.schedules.close()
        await self.services.runs.close()
        await self._held.aclose()

    async def crash(self):
        """Starts again from the files as they are at this instant."""
        frozen = shutil.copytree(self.home, self.home.with_name(f"{self.home.name}+"))
        await self.stop()
        self.home = frozen
        await self.start()

    def set(self, time):
        moment = datetime.fromisoformat(time)
        self.now = (moment if moment.tzinfo else datetime.fromisoformat(f"{time}Z")).timestamp()

    async def at(self, *times):
        for time in times:
            self.set(time)
            await self.schedules.attend()

    async def add(self, when, workflow=None, **wish):
        if not self.services.workflows.all():
            await self.services.workflows.create(Revision(workflow or report(), "Recorded"))
        wish = ScheduleRequest(**{"when": when, "zone": "UTC", "approved": True} | wish)
        self.id = (await self.schedules.add("Report", wish)).id

    @property
    def schedule(self):
        return self.schedules.repository.get(self.id)

    def outcomes(self):
        local = self.schedule.terms.timetable.local
        return [
            f"{local(each.due):%d %H:%M} {each.status}" + f" x{each.times}" * (each.times != 1)
            for each in self.schedule.outcomes
        ]

    def told(self):
        return [(each.kind, each.text) for each in self.services.notices.told]

    async def _execute(self, workflow, inputs, browsers, tell):
        plot = self.script.pop(0) if self.script else "EUR 49.90"
        if plot not in ("fail", "hang"):
            await tell(CommitSent(node="n", step="s"))
            self.posts.append(dict(inputs.values))
        if "hang" in plot:
            self.hanging.set()
            await self.released.wait()
        if "fail" in plot:
            return RunFinished(status="failed", reason="The site is down; try again later.")
        await tell(StepDone(node="n", step="s", words="Click “Save”"))
        return RunFinished(status="succeeded", outputs={"price": plot})
