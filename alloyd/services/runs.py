"""Starts runs, stores each thing that they report, and sees that every one gets an end."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from alloyd.browser.launch import Browsers
from alloyd.domain.runs import Progress, RunApproved, RunFinished, RunResumed, RunStarted
from alloyd.errors import AlloyError
from alloyd.services.feed import Feed
from alloyd.services.notices import Notice, Notices
from alloyd.services.occasion import BY_HAND, Occasion
from alloyd.services.plans import Plan, RunRequest, plan
from alloyd.services.run_inputs import RunInputs
from alloyd.services.run_log import Run, RunLog, cut_short, masked
from alloyd.services.secrets import Secrets
from alloyd.services.workflows import Workflows
from alloyd.store.store import Recorded, Store

MAX_RUNS_AT_ONCE = 8
MOST_UNATTENDED = 6
"""Schedules and batches leave room for a run by hand."""

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Active:
    planned: Plan
    occasion: Occasion
    approved: bool
    id: str = ""
    reported: list[Progress] = field(default_factory=list)
    cancelled: bool = False
    work: asyncio.Task[RunFinished] | None = None
    ended: asyncio.Event = field(default_factory=asyncio.Event)

    def notice(self, kind: Literal["failed", "needs_you"], text: str | None) -> Notice:
        return Notice(
            kind=kind,
            text=text or "",
            workflow=self.planned.workflow.name,
            workflow_id=self.planned.saved.id,
            run=self.id,
            schedule=self.occasion.schedule,
        )


class Runs:
    def __init__(
        self,
        store: Store,
        workflows: Workflows,
        secrets: Secrets,
        browsers: Browsers,
        feed: Feed,
        inputs: RunInputs,
        notices: Notices,
    ) -> None:
        self._store = store
        self._workflows = workflows
        self._secrets = secrets
        self._browsers = browsers
        self._feed = feed
        self._inputs = inputs
        self._notices = notices
        self._seated: set[_Active] = set()
        self._room = asyncio.Event()
        self._mask = inputs.mask
        self._active: dict[str, _Active] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False
        self.log = RunLog(store, feed, self._active)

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

    async def start(self, request: RunRequest, occasion: Occasion = BY_HAND) -> Run:
        """Returns as soon as the start is stored."""
        planned = occasion.plan or await self.plan(request)
        saved = planned.saved
        started = RunStarted(
            workflow_id=saved.id,
            workflow=saved.workflow.name,
            version=saved.version,
            values=planned.values,
            ask=request.ask,
            schedule=occasion.schedule,
            batch=occasion.batch,
            rehearsal=occasion.rehearse,
            resumes=occasion.resumes,
        )
        label = {"workflow": saved.id, "sites": planned.hosts(), **occasion.label()}
        active = _Active(planned, occasion, request.approved)
        await self._enter(active)
        try:
            active.id = (await self._store.create("run", label)).id
            self._active[active.id] = active
            self._check_open()
            if occasion.resumes:
                await self.log.append(occasion.resumes.run, RunResumed(by=active.id))
            approval = [RunApproved()] if request.approved else []
            await self.log.append(active.id, masked(started, self._mask), *approval)
            if occasion.on_started:
                await occasion.on_started(active.id)
        except BaseException:
            self._release(active)
            raise
        if not occasion.batch:
            self._notices.settle(saved.id)
        self._feed.publish("status")
        self._keep(asyncio.create_task(self._conduct(active)))
        return await self.log.get(active.id)

    async def ended(self, id_: str) -> Run:
        """Waits for the run's end. Giving up the wait leaves the run going."""
        if active := self._active.get(id_):
            await active.ended.wait()
        return await self.log.get(id_)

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
                    if isinstance(recorded.event, RunFinished):
                        return
                seen = len(events)

    async def cancel(self, id_: str) -> None:
        """Returns once the run has ended."""
        if active := self._active.get(id_):
            if active.work and not active.cancelled:
                active.work.cancel()
            active.cancelled = True
            await active.ended.wait()

    def forgotten(self, ids: list[str]) -> None:
        """Drops what is held in memory of runs whose keys are destroyed."""
        self._notices.forget(ids)
        for id_ in ids:
            self._feed.publish("run", id_)
        self._feed.publish("status")

    async def close(self) -> None:
        self._closed = True
        self._room.set()
        await asyncio.gather(*map(self.cancel, self.running))
        await asyncio.gather(*self._tasks)

    def _check_open(self) -> None:
        if self._closed:
            raise AlloyError("Alloy is stopping; start it again with `alloyd up`.")

    async def _enter(self, active: _Active) -> None:
        self._check_open()
        if active.occasion.browsers:
            return
        while active.occasion.unattended and len(self._seated) >= MOST_UNATTENDED:
            self._room.clear()
            await self._room.wait()
            self._check_open()
        if len(self._seated) >= MAX_RUNS_AT_ONCE:
            raise AlloyError(f"{MAX_RUNS_AT_ONCE} runs are going already; wait for one to end.")
        self._seated.add(active)

    async def _conduct(self, active: _Active) -> None:
        try:
            end = masked(await self._outcome(active), self._mask)
            await self.log.append(active.id, end)
            await self._announce(active, end)
        except AlloyError as error:
            log.error("The end of a run could not be stored: %s", error)
        finally:
            self._release(active)

    async def _announce(self, active: _Active, end: RunFinished) -> None:
        occasion = active.occasion
        if occasion.batch or end.status not in ("failed", "needs_you", "unknown"):
            return
        notice = active.notice("failed" if end.status == "failed" else "needs_you", end.reason)
        if occasion.schedule and occasion.tells:
            await self._notices.tell(notice)
        elif notice.kind == "needs_you":
            self._notices.call(notice)

    async def _outcome(self, active: _Active) -> RunFinished:
        active.work = asyncio.create_task(self._execute(active))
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

    async def _execute(self, active: _Active) -> RunFinished:
        planned, occasion = active.planned, active.occasion
        if obstacle := planned.obstacle(active.approved):
            return RunFinished(status="needs_you", reason=obstacle)
        from alloyd.runner.graph import execute

        async def report(event: Progress) -> None:
            active.reported.append(event)
            await self.log.append(active.id, masked(event, self._mask))

        async with self._inputs.given(await self.log.get(active.id), planned) as given:
            inputs = replace(given, on_picture=given.on_picture if occasion.pictures else None)
            browsers = occasion.browsers or self._browsers
            return await execute(planned.workflow, inputs, browsers, report)

    def _release(self, active: _Active) -> None:
        self._active.pop(active.id, None)
        self._seated.discard(active)
        self._room.set()
        active.ended.set()
        self._feed.publish("run", active.id)
        self._feed.publish("status")

    async def _warm(self) -> None:
        # If there is no browser, the run itself says so.
        with suppress(AlloyError):
            await self._browsers.warm()

    def _keep(self, task: asyncio.Task[None]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
