"""Applies the retention of runs: first a run's detail goes, and later its outcome.

Nothing goes that keeps a change from being made twice, or that the user has yet to settle.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from alloyd.domain.runs import RunCondensed
from alloyd.services.batches.service import Batches
from alloyd.services.capture.forgetting import DAY_SECONDS
from alloyd.services.capture.preferences import CapturePreferences
from alloyd.services.feed import Feed
from alloyd.services.runs.condensed import (
    EXPIRES,
    OUTCOME_OF,
    outcome_events,
    outcome_id,
    run_id_of,
)
from alloyd.services.runs.downloads import Downloads
from alloyd.services.runs.later_runs import mark_superseded_by_any
from alloyd.services.runs.log import Run
from alloyd.services.runs.service import Runs
from alloyd.services.schedules.repository import ScheduleRepository
from alloyd.services.workflows.repository import Workflows
from alloyd.store.store import Store, Stream, StreamKind, StreamQuery

RUNS_AT_ONCE = 2000
"""Each forgetting rewrites the store's files, so runs go in large groups."""
_DETAIL_KINDS: tuple[StreamKind, ...] = ("pictures", "model")


@dataclass(frozen=True)
class RunRetention:
    store: Store
    feed: Feed
    choices: CapturePreferences
    workflows: Workflows
    runs: Runs
    batches: Batches
    schedules: ScheduleRepository
    downloads: Downloads
    forgetting: asyncio.Lock
    """Held by every forgetting, so that no outcome is copied from a run that is about to go."""

    async def spares_old_runs(self) -> bool:
        """Whether there are runs from 0.1.0, which stay until the user chooses a retention."""
        old = StreamQuery("run", lacking=[EXPIRES])
        return not self.choices.current.runs.chosen and bool(await self.store.index.find(old, 1))

    async def sweep(self) -> None:
        if self.choices.is_damaged:
            return  # the event that was lost may have lengthened the retention
        kept = self.choices.current.runs
        covered = StreamQuery("run", having=[] if kept.chosen else [EXPIRES])
        # By whole days, so that the files are rewritten once a day and not each hour.
        today = time.time() // DAY_SECONDS * DAY_SECONDS
        old = replace(covered, until=today - kept.outcome_days * DAY_SECONDS)
        await self._in_groups(old, self._drop_outcomes)
        old = replace(covered, until=today - kept.detail_days * DAY_SECONDS, lacking=[OUTCOME_OF])
        await self._in_groups(old, self._drop_detail)

    async def _in_groups(
        self, query: StreamQuery, drop: Callable[[list[Stream]], Awaitable[None]]
    ) -> None:
        group: list[Stream] = []
        async for stream in self.store.index.walk(query):
            group.append(stream)
            if len(group) == RUNS_AT_ONCE:
                async with self.forgetting:
                    await drop(group)
                group = []
        if group:
            async with self.forgetting:
                await drop(group)

    async def _drop_detail(self, streams: list[Stream]) -> None:
        in_use, gone = await self._in_use(), []
        for stream in streams:
            run = await self.runs.log.summary(stream.id)
            if run and self._may_go(run, in_use):
                await self._keep_outcome(stream, run)
                gone += [stream.id, *await self._detail_of(stream, run)]
        if gone:
            await self.store.forget(gone)
            self.feed.publish("run")

    async def _keep_outcome(self, stream: Stream, run: Run) -> None:
        """A crash may have come after either step, and before the run itself was forgotten."""
        id_ = outcome_id(run.id)
        if not await self.store.index.with_id("run", id_):
            label = stream.label | {OUTCOME_OF: run.id}
            await self.store.create("run", label, created=stream.created, id_=id_)
        if not await self.store.ends(id_):
            facts = RunCondensed(**run.model_dump(include=set(RunCondensed.model_fields)))
            await self.store.append(id_, *outcome_events(await self.store.read(run.id), facts))

    async def _drop_outcomes(self, streams: list[Stream]) -> None:
        in_use = await self._in_use()
        batches = {id_ for each in streams if (id_ := each.label.get("batch"))}
        settled = {each for each in batches if await self.batches.is_settled(each)}
        runs: list[str] = []
        gone = [*settled]
        changers: dict[str, list[Stream]] = {}
        for stream in (each for each in streams if each.label.get("batch") in {None, *settled}):
            id_ = run_id_of(stream)
            run = await self.runs.log.summary(id_)
            # With no summary it is damaged, or a crash left it empty.
            if self._may_go(run, in_use) if run else not self.runs.log.is_damaged(id_):
                runs.append(id_)
                gone += [id_, outcome_id(id_), *(await self._detail_of(stream, run) if run else ())]
                if run and (run.committed != "none" or run.status == "succeeded"):
                    changers.setdefault(run.workflow_id, []).append(stream)
        for workflow, later in changers.items():
            await mark_superseded_by_any(workflow, later, set(runs), self.runs.log)
        for id_ in runs:
            await self.downloads.remove(id_)
        if gone:
            await self.store.forget(gone)
            await self.runs.forgotten(runs)

    def _may_go(self, run: Run, in_use: set[str | None]) -> bool:
        """A run that stopped after sending a change stays until another has taken over its work."""
        is_half_done = run.status != "succeeded" and run.committed != "none"
        is_open = is_half_done and not (run.resumed_by or run.superseded_by)
        is_needed = is_open or run.status == "running" or run.id in in_use
        return not (is_needed or self.runs.log.is_damaged(run.id))

    async def _in_use(self) -> set[str | None]:
        """The runs that vouch for an imported workflow, or that a schedule has yet to read."""
        found = {await self.runs.approvals.first_approved(each) for each in self.workflows.all()}
        for schedule in self.schedules.by_id.values():
            succeeded = [each.run for each in schedule.outcomes if each.status == "succeeded"]
            found.update(succeeded[-1:], [schedule.begun.run] if schedule.begun else [])
        return found

    async def _detail_of(self, stream: Stream, run: Run) -> list[str]:
        """The streams of its pictures and its model's calls, which are dated as it is."""
        dated = partial(self.store.streams, since=stream.created, until=run.started)
        return [
            each.id
            for kind in _DETAIL_KINDS
            for each in await dated(kind)
            if each.label.get("run") == run.id
        ]
