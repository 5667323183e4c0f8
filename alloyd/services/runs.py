"""Starts runs, stores each thing that they report, and sees that every one gets an end."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from alloyd.browser.launch import Browsers
from alloyd.domain.runs import Progress, RunFinished, RunStarted
from alloyd.errors import AlloyError
from alloyd.services.feed import Feed
from alloyd.services.plans import Plan, RunRequest, plan
from alloyd.services.run_inputs import RunInputs
from alloyd.services.run_log import Run, RunLog, cut_short, masked
from alloyd.services.secrets import Secrets
from alloyd.services.workflows import Workflows
from alloyd.store.store import Recorded, Store

MAX_RUNS_AT_ONCE = 8

log = logging.getLogger(__name__)


class Call(NamedTuple):
    """A workflow's latest run needs the user."""

    run: str
    reason: str


@dataclass
class _Active:
    reported: list[Progress] = field(default_factory=list)
    cancelled: bool = False
    work: asyncio.Task[RunFinished] | None = None
    ended: asyncio.Event = field(default_factory=asyncio.Event)


class Runs:
    def __init__(
        self,
        store: Store,
        workflows: Workflows,
        secrets: Secrets,
        browsers: Browsers,
        feed: Feed,
        inputs: RunInputs,
    ) -> None:
        self._store = store
        self._workflows = workflows
        self._secrets = secrets
        self._browsers = browsers
        self._feed = feed
        self._inputs = inputs
        self._mask = inputs.mask
        self._active: dict[str, _Active] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False
        self.log = RunLog(store, feed, self._active)
        self.attention: dict[str, Call] = {}
        """By workflow id."""

    @property
    def running(self) -> list[str]:
        return list(self._active)

    def warm(self) -> None:
        """Readies the browser in the background, since a run is likely to follow."""
        if not self._closed:
            self._keep(asyncio.create_task(self._warm()))

    async def plan(self, request: RunRequest) -> Plan:
        saved = self._workflows.find(request.name).at(request.version)
        return await plan(saved, request, self._secrets)

    async def start(self, request: RunRequest) -> Run:
        """Returns as soon as the start is stored."""
        planned = await self.plan(request)
        saved = planned.saved
        started = RunStarted(
            workflow_id=saved.id,
            workflow=saved.workflow.name,
            version=saved.version,
            values=planned.values,
            ask=request.ask,
        )
        self._check_room()
        stream = await self._store.create("run", {"workflow": saved.id, "sites": planned.hosts()})
        self._check_room()
        active = self._active[stream.id] = _Active()
        try:
            await self.log.append(stream.id, masked(started, self._mask))
        except BaseException:
            self._release(stream.id)
            raise
        self.attention.pop(saved.id, None)
        self._feed.publish("status")
        self._keep(asyncio.create_task(self._conduct(stream.id, active, planned, request.approved)))
        return await self.log.get(stream.id)

    async def follow(self, id_: str) -> AsyncGenerator[Recorded]:
        """The run's events from the first, as they are stored, until its end."""
        await self.log.get(id_)
        seen = 0
        async with aclosing(self._feed.listen()) as changes:
            async for change in changes:
                if seen and change.id != id_:
                    continue
                events = await self.log.read(id_)
                if not events:
                    raise AlloyError("The run was forgotten before its end could be shown.")
                for recorded in events[seen:]:
                    yield recorded
                if isinstance(events[-1].event, RunFinished):
                    return
                seen = len(events)

    async def cancel(self, id_: str) -> None:
        """Returns once the run has ended."""
        if active := self._active.get(id_):
            if active.work and not active.cancelled:
                active.work.cancel()
            active.cancelled = True
            await active.ended.wait()

    def clear_attention(self) -> None:
        self.attention.clear()
        self._feed.publish("status")

    def forgotten(self, ids: list[str]) -> None:
        """Drops what is held in memory of runs whose keys are destroyed."""
        self.attention = {key: call for key, call in self.attention.items() if call.run not in ids}
        for id_ in ids:
            self._feed.publish("run", id_)
        self._feed.publish("status")

    async def close(self) -> None:
        self._closed = True
        await asyncio.gather(*map(self.cancel, self.running))
        await asyncio.gather(*self._tasks)

    def _check_room(self) -> None:
        if self._closed:
            raise AlloyError("Alloy is stopping; start it again with `alloyd up`.")
        if len(self._active) >= MAX_RUNS_AT_ONCE:
            raise AlloyError(f"{MAX_RUNS_AT_ONCE} runs are going already; wait for one to end.")

    async def _conduct(self, id_: str, active: _Active, planned: Plan, approved: bool) -> None:
        try:
            if obstacle := planned.obstacle(approved):
                end = RunFinished(status="needs_you", reason=obstacle)
            else:
                end = await self._outcome(id_, active, planned)
            end = masked(end, self._mask)
            if end.status in ("needs_you", "unknown"):
                self.attention[planned.saved.id] = Call(id_, end.reason or "")
            await self.log.append(id_, end)
        except AlloyError as error:
            log.error("The end of a run could not be stored: %s", error)
        finally:
            self._release(id_)

    async def _outcome(self, id_: str, active: _Active, planned: Plan) -> RunFinished:
        active.work = asyncio.create_task(self._execute(id_, active, planned))
        if active.cancelled:
            active.work.cancel()
        try:
            return await active.work
        except asyncio.CancelledError:
            cause = "Alloy was stopped during the run" if self._closed else "The run was cancelled"
            return cut_short(active.reported, "cancelled", cause, "run it again when you like")
        except AlloyError as error:
            cause = str(error).rstrip(".")
            end = cut_short(active.reported, "failed", cause, "")
            return end if end.status == "unknown" else end.but(reason=str(error))
        except Exception:
            log.exception("A run met a fault.")
            cause = "The run met a fault in Alloy"
            return cut_short(active.reported, "failed", cause, "the daemon's log says where")

    async def _execute(self, id_: str, active: _Active, planned: Plan) -> RunFinished:
        from alloyd.runner.graph import execute

        async def report(event: Progress) -> None:
            active.reported.append(event)
            await self.log.append(id_, masked(event, self._mask))

        async with self._inputs.given(await self.log.get(id_), planned) as inputs:
            return await execute(planned.workflow, inputs, self._browsers, report)

    def _release(self, id_: str) -> None:
        self._active.pop(id_).ended.set()
        self._feed.publish("run", id_)
        self._feed.publish("status")

    async def _warm(self) -> None:
        # If there is no browser, the run itself says so.
        with suppress(AlloyError):
            await self._browsers.warm()

    def _keep(self, task: asyncio.Task[None]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
