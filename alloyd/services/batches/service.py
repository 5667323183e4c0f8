"""Starts, resumes and stops batches, and sees that no command given twice doubles a row."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable, Collection
from contextlib import aclosing
from dataclasses import dataclass, field

from alloyd.domain.batches import BatchResumed, BatchRowEnded, BatchStarted
from alloyd.errors import AlloyError, NeedsYouError, UsageError
from alloyd.remedies import advise
from alloyd.services.batches.active import OPTIONS_KEY, ActiveBatches
from alloyd.services.batches.browsers import checked_addresses
from alloyd.services.batches.log import Batch, BatchState
from alloyd.services.batches.plans import (
    BatchConcurrency,
    BatchOptions,
    BatchPlan,
    BatchRequest,
    plan_batch,
)
from alloyd.services.batches.sent_rows import already_sent
from alloyd.services.credentials.secrets import Secrets
from alloyd.services.feed import Feed
from alloyd.services.notices.service import Notices
from alloyd.services.runs.service import Runs
from alloyd.store.store import Store

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class EarlierBatches:
    """What earlier batches have done of a sheet."""

    same: Batch | None = None
    """The latest with these very rows."""
    done: list[BatchRowEnded] = field(default_factory=list)
    """Otherwise, the rows that any batch of the workflow has sent, by their new numbers."""


class Batches:
    def __init__(
        self,
        store: Store,
        runs: Runs,
        secrets: Secrets,
        notices: Notices,
        feed: Feed,
        mask: Callable[[str], str],
    ) -> None:
        self._store = store
        self._runs = runs
        self._secrets = secrets
        self._feed = feed
        self._mask = mask
        self._starting = asyncio.Lock()
        self._active = ActiveBatches(store, runs, secrets, notices, feed)
        self.log, self._sent = self._active.log, self._active.sent
        self._key = store.derive("batch rows")

    async def load(self) -> None:
        try:
            await self._sent.load()
        except AlloyError as error:
            log.warning("The rows of earlier batches could not be noted yet: %s", error)

    async def plan(self, request: BatchRequest) -> BatchPlan:
        return await plan_batch(request, self._runs, self._secrets, self._key)

    async def earlier_batches(self, planned: BatchPlan, *, again: bool) -> EarlierBatches:
        """What earlier batches did of these rows. `again` ignores only those that finished."""
        streams = await self.log.streams(planned.first.saved.id)
        for stream in streams:
            is_same = stream.label.get("rows") == planned.fingerprint
            if is_same and (same := await self._summary(stream.id)):
                # Reading again doubles nothing, and old readings must not pass for new ones.
                is_past = same.status == "finished" and (again or not planned.may_change)
                return EarlierBatches(None if is_past else same)
        if again or not planned.may_change:
            return EarlierBatches()
        workflow_id = planned.first.saved.id
        rows = (await asyncio.to_thread(planned.sheet, self._mask, self._key)).rows
        self._active.check_not_running(workflow_id, rows)
        return EarlierBatches(done=already_sent(rows, await self._sent.of(workflow_id, rows)))

    async def start(self, request: BatchRequest) -> tuple[Batch, Batch | None]:
        """Starts or resumes a batch. Also returns its earlier summary, if these rows had one."""
        planned = await self.plan(request)
        async with self._starting:
            before = await self.earlier_batches(planned, again=request.again)
            same = before.same
            if same and same.status in ("running", "finished"):
                return same, same
            if obstacle := planned.preflight.obstacle(approved=request.approved):
                raise NeedsYouError(obstacle)
            if before.done and not request.only_new:
                raise NeedsYouError(
                    advise(
                        f"Earlier batches have sent {len(before.done)} of these rows already "
                        f"(the first is row {before.done[0].row}), so nothing was run",
                        "only_new_or_again",
                    )
                )
            self._active.check_room()
            if same is None:
                return await self._begin(planned, before.done), None
            state = await self.log.read(same.id)
            # The same rows may stand elsewhere now, under a title or with empty rows between.
            rows = dict(zip(state.rows, planned.options.rows.values(), strict=True))
            return await self._continue(state, planned.options.but(rows=rows)), same

    async def resume(self, id_: str, pace: BatchConcurrency) -> Batch:
        """Runs the version that was approved, on the same browsers unless others are named."""
        checked_addresses(pace.browsers or ())
        async with self._starting:
            state = await self.state(id_)
            if state.stop is None:
                return state.summary()
            if not (kept := await self._store.vault.get(state.id, OPTIONS_KEY)):
                raise UsageError(
                    advise(
                        "Every row of this batch has succeeded or has sent a change, "
                        "so none is repeated",
                        "repeat_rows",
                    )
                )
            self._active.check_room()
            options = BatchOptions.model_validate_json(kept)
            changed = options.pace.but(**pace.model_dump(exclude_none=True))
            return await self._continue(state, options.but(pace=changed))

    async def cancel(self, id_: str) -> Batch:
        """Returns once the rows under way have ended, so that none is left in doubt."""
        id_ = await self.log.full_id(id_)
        await self._active.cancel(id_)
        return await self.get(id_)

    async def get(self, id_: str) -> Batch:
        return (await self.state(id_)).summary()

    async def state(self, id_: str) -> BatchState:
        id_ = id_ if self._active.state(id_) else await self.log.full_id(id_)
        return self._active.state(id_) or await self.log.read(id_)

    async def recent(self, workflow_id: str | None, limit: int) -> list[Batch]:
        streams = await self.log.streams(workflow_id, limit)
        return [batch for each in streams if (batch := await self._summary(each.id))]

    async def is_settled(self, id_: str) -> bool:
        """Whether the batch is gone, or has no row that could be resumed or is in doubt."""
        try:
            batch = await self._summary(id_)
        except AlloyError:
            return False
        return not batch or not (batch.tally.resumable or batch.tally.unknown or batch.tally.left)

    async def follow(self, id_: str) -> AsyncGenerator[Batch]:
        """Yields the batch's summary, now and at each change, until it stops."""
        id_, shown = await self.log.full_id(id_), None
        async with aclosing(self._feed.listen()) as changes:
            async for change in changes:
                if (shown is None or change.id == id_) and (batch := await self.get(id_)) != shown:
                    yield (shown := batch)
                    if batch.status != "running":
                        return

    async def on_forgotten(self, workflows: Collection[str]) -> None:
        await self._active.forget(workflows)
        await self._sent.forget(workflows)

    async def close(self) -> None:
        await self._active.close()

    async def _summary(self, id_: str) -> Batch | None:
        running = self._active.state(id_)
        return running.summary() if running else await self.log.summary(id_)

    async def _begin(self, planned: BatchPlan, done: list[BatchRowEnded]) -> Batch:
        saved = planned.first.saved
        started = BatchStarted(
            workflow_id=saved.id,
            workflow=saved.workflow.name,
            version=saved.version,
            sheet=self._mask(planned.name),
            total=len(planned.digests),
        )
        sheet = await asyncio.to_thread(planned.sheet, self._mask, self._key)
        label = {"workflow": saved.id, "sites": planned.first.hosts()}
        label |= {"sheet": planned.name, "rows": planned.fingerprint}
        id_ = (await self._store.create("batch", label)).id
        return await self._active.launch(id_, planned.options, started, sheet, *done)

    async def _continue(self, state: BatchState, options: BatchOptions) -> Batch:
        due = [row for row in state.rows.values() if row.may_repeat]
        moved = [now for row in due if (now := await self.log.current_outcome(row)) != row]
        rows = [each for each in state.sheet.rows if state.rows[each.row].may_repeat]
        self._active.check_not_running(state.start.workflow_id, rows)
        # What was sent before this batch began was left out then, or is repeated on purpose.
        own = {row.run for row in state.rows.values()}
        sent = await self._sent.of(state.start.workflow_id, rows)
        since = [each for each in sent if each.at > state.at and each.outcome.run not in own]
        moved += already_sent(rows, since)
        resumed = BatchResumed(version=options.common.version or state.start.version)
        return await self._active.launch(state.id, options, resumed, *moved)
