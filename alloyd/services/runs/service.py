"""Starts runs, stores each thing that they report, and sees that every one gets an end."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress

from alloyd.adapting.edits import SentenceEdits
from alloyd.browser.launching.launch import BrowserPool
from alloyd.browser.launching.window import check_desktop
from alloyd.domain.actions import BrowserSettings
from alloyd.domain.runs import RunApproved, RunFinished, RunResumed, RunStarted
from alloyd.domain.workflows import Workflow
from alloyd.errors import AlloyError, NeedsYouError
from alloyd.remedies import advise
from alloyd.runner.preflight import Preflight
from alloyd.services.credentials.secrets import Secrets
from alloyd.services.feed import Feed
from alloyd.services.notices.service import Notices
from alloyd.services.runs.active_run import ActiveRun, RunDependencies
from alloyd.services.runs.approvals import Approvals
from alloyd.services.runs.condensed import EXPIRES
from alloyd.services.runs.inputs import RunInputs
from alloyd.services.runs.later_runs import mark_superseded
from alloyd.services.runs.log import Run, RunLog, digest, masked
from alloyd.services.runs.my_browser import MyBrowser
from alloyd.services.runs.options import BY_HAND, RunOptions
from alloyd.services.runs.plans import Plan, RunRequest, plan
from alloyd.services.runs.questions import Questions
from alloyd.services.runs.warming import load_runner
from alloyd.services.runs.workflow import adaptation_of
from alloyd.services.workflows.generalization import SentenceReader
from alloyd.services.workflows.repository import SavedWorkflow, Workflows
from alloyd.store.store import DiskFullError, EventRecord, Store

MAX_RUNS_AT_ONCE = 8
MAX_UNATTENDED = 6
"""Schedules and batches leave room for a run by hand."""

log = logging.getLogger(__name__)


class Runs:
    def __init__(
        self,
        store: Store,
        workflows: Workflows,
        secrets: Secrets,
        browsers: BrowserPool,
        my_browser: MyBrowser,
        feed: Feed,
        inputs: RunInputs,
        approvals: Approvals,
        notices: Notices,
        read: SentenceReader,
    ) -> None:
        self._store = store
        self._workflows = workflows
        self._secrets = secrets
        self._browsers = browsers
        self._feed = feed
        self._notices = notices
        self._read = read
        self._admitted: set[ActiveRun] = set()
        self._room = asyncio.Event()
        self._mask = inputs.mask
        self._active: dict[str, ActiveRun] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False
        self.on_ending: list[Callable[[ActiveRun, RunFinished], Awaitable[RunFinished]]] = []
        """Each may add to a run's end before that is stored."""
        self.log = RunLog(store, feed, self._active)
        self.questions = Questions(self.log, notices)
        self.approvals = approvals
        self.my_browser = my_browser
        self._dependencies = RunDependencies(
            self.log, inputs, browsers, my_browser, self.approvals, self.questions, self._mask
        )

    @property
    def running(self) -> list[str]:
        return list(self._active)

    def warm(self, workflow: Workflow | None = None) -> None:
        """Readies the browser in the background, since a run of it is likely to follow."""
        if not self._closed:
            self._track(asyncio.create_task(self._warm(workflow.browser() if workflow else None)))

    async def read(self, saved: SavedWorkflow, sentence: str) -> SentenceEdits:
        return await self._read(saved, sentence)

    async def plan(self, request: RunRequest) -> Plan:
        saved = self._workflows.find(request.name).at(request.version)
        if request.my_browser is None:
            request = request.but(my_browser=self.my_browser.is_chosen(saved.id))
        return await plan(saved, request, self._secrets, self._read)

    async def preflight(self, planned: Plan, options: RunOptions = BY_HAND) -> Preflight:
        """What it lacks, and whether it must be approved. Refuses a run that cannot finish."""
        _check_window(planned, options)
        preflight = await self.approvals.preflight(planned, options)
        if blocker := preflight.blocker():
            raise NeedsYouError(blocker)
        return preflight

    async def start(self, request: RunRequest, options: RunOptions = BY_HAND) -> Run:
        """Starts a run in the background, and returns as soon as its start is stored."""
        planned = options.plan or await self.plan(request)
        _check_window(planned, options)
        saved = planned.saved
        started = RunStarted(
            workflow_id=saved.id,
            workflow=saved.workflow.name,
            version=saved.version,
            values=planned.values,
            ask=request.ask,
            adapted=request.ask and digest(planned.workflow),
            adaptation=adaptation_of(planned, self._mask) if request.ask else None,
            edits=planned.reading.proposed,
            schedule=options.schedule,
            batch=options.batch,
            rehearsal=options.rehearse,
            my_browser=planned.my_browser,
            resumes=options.resumes,
        )
        label = {"workflow": saved.id, "sites": planned.hosts(), EXPIRES: "", **options.label()}
        active = ActiveRun(self._dependencies, planned, options, request.approved)
        await self._admit(active)
        try:
            active.id = (await self._store.create("run", label)).id
            self._active[active.id] = active
            self._check_open()
            if options.resumes:
                await self.log.append(options.resumes.run, RunResumed(by=active.id))
            approval = [RunApproved()] if request.approved else []
            await self.log.append(active.id, masked(started, self._mask), *approval)
            if options.on_started:
                await options.on_started(active.id)
        except BaseException as error:
            self._release(active)
            if isinstance(error, DiskFullError) and options.schedule and active.id:
                # A schedule keeps trying, and must not leave an empty run each time.
                await self._store.forget([active.id])
            raise
        if not options.batch:
            self._notices.settle(saved.id)
        self._feed.publish("status")
        self._track(asyncio.create_task(self._run_to_end(active)))
        return await self.log.get(active.id)

    async def ended(self, id_: str) -> Run:
        """Waits for the run's end. Giving up the wait leaves the run going."""
        if active := self._active.get(id_):
            await active.ended.wait()
        return await self.log.get(id_)

    async def follow(self, id_: str) -> AsyncGenerator[EventRecord]:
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
        """Cancels a run, and returns once it has ended."""
        if active := self._active.get(id_):
            active.cancel(
                "Alloy was stopped during the run" if self._closed else "The run was cancelled"
            )
            await active.ended.wait()

    async def forgotten(self, ids: list[str]) -> None:
        """Drops the notices about runs whose keys are destroyed."""
        await self._notices.on_forgotten(ids)
        for id_ in ids:
            self._feed.publish("run", id_)
        self._feed.publish("status")

    async def close(self) -> None:
        self._closed = True
        self._room.set()
        await asyncio.gather(*map(self.cancel, self.running))
        await asyncio.gather(*self._tasks)
        await self.log.flush()

    def _check_open(self) -> None:
        if self._closed:
            raise AlloyError(advise("Alloy is stopping", "start_alloy"))

    async def _admit(self, active: ActiveRun) -> None:
        self._check_open()
        if active.options.browsers:
            return
        while active.options.unattended and len(self._admitted) >= MAX_UNATTENDED:
            self._room.clear()
            await self._room.wait()
            self._check_open()
        if len(self._admitted) >= MAX_RUNS_AT_ONCE:
            raise AlloyError(f"{MAX_RUNS_AT_ONCE} runs are going already; wait for one to end.")
        self._admitted.add(active)

    async def _run_to_end(self, active: ActiveRun) -> None:
        try:
            end = masked(await active.outcome(), self._mask)
            for listener in self.on_ending:
                end = await listener(active, end)
            await self.log.append_or_hold(active.id, end)
            await self._announce(active, end)
            if not active.options.batch:
                await mark_superseded(active.id, self.log)
        except AlloyError as error:
            log.error("The end of a run could not be stored: %s", error)
        finally:
            self._release(active)

    async def _announce(self, active: ActiveRun, end: RunFinished) -> None:
        options = active.options
        if options.batch or end.status not in ("failed", "needs_you", "unknown"):
            return
        if active.was_declined and end.status == "needs_you":
            return
        notice = active.notice(
            "failed" if end.status == "failed" else "needs_you", end.reason or ""
        )
        if options.schedule and options.tells:
            await self._notices.tell(notice)
        elif notice.kind == "needs_you":
            self._notices.call(notice)

    def _release(self, active: ActiveRun) -> None:
        self._active.pop(active.id, None)
        self.log.release(active.id)
        self._admitted.discard(active)
        self._room.set()
        active.ended.set()
        self._feed.publish("run", active.id)
        self._feed.publish("status")

    async def _warm(self, settings: BrowserSettings | None) -> None:
        # If there is no browser, the run itself says so.
        with suppress(AlloyError):
            await self._browsers.warm(settings)
            await load_runner()

    def _track(self, task: asyncio.Task[None]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


def _check_window(planned: Plan, options: RunOptions) -> None:
    if options.visible and not planned.my_browser:
        check_desktop("use_desktop")
