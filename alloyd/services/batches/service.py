"""Starts, resumes and stops batches, and sees that no command given twice doubles a row."""

import asyncio
import hashlib
import logging
from collections.abc import AsyncGenerator, Callable, Collection, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from functools import partial

from alloyd.domain.base import Frozen
from alloyd.domain.batches import (
    BatchResumed,
    BatchRowEnded,
    BatchSheetRead,
    BatchStarted,
    BatchStopped,
    SheetRow,
)
from alloyd.domain.wording import quoted
from alloyd.errors import AlloyError, NeedsYouError, NotFoundError, UsageError
from alloyd.services.batches.browsers import checked_addresses
from alloyd.services.batches.log import Batch, BatchLog, BatchState
from alloyd.services.batches.plans import (
    BatchConcurrency,
    BatchOptions,
    BatchPlan,
    BatchRequest,
    plan_batch,
)
from alloyd.services.batches.sent_rows import SentRows, already_sent, loose_digest
from alloyd.services.batches.worker import BatchWorker
from alloyd.services.credentials.secrets import Secrets
from alloyd.services.feed import Feed
from alloyd.services.notices.service import Notice, Notices
from alloyd.services.runs.log import SHORT_ID
from alloyd.services.runs.service import Runs
from alloyd.store.store import Store

MAX_BATCHES_AT_ONCE = 4
_ORDERS = "orders"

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
        self._notices = notices
        self._feed = feed
        self._mask = mask
        self._active: dict[str, tuple[BatchWorker, asyncio.Task[None]]] = {}
        self._starting = asyncio.Lock()
        self._claimed: set[str] = set()
        """Running or about to, so not to be taken for one that a crash cut."""
        self.log = BatchLog(store, feed, runs.log, self._claimed)
        self._sent = SentRows(store, self.log)
        self._key = store.derive("batch rows")

    async def load(self) -> None:
        try:
            await self._sent.load()
        except AlloyError as error:
            log.warning("The rows of earlier batches could not be noted yet: %s", error)

    async def plan(self, request: BatchRequest) -> BatchPlan:
        return await plan_batch(request, self._runs, self._secrets, self._key)

    async def precedent(self, planned: BatchPlan, *, again: bool) -> EarlierBatches:
        """`again` passes over what has finished only, so that it too resumes when given twice."""
        streams = await self.log.streams(planned.first.saved.id)
        for stream in streams:
            is_same = stream.label.get("rows") == _fingerprint(planned)
            if is_same and (same := await self._summary(stream.id)):
                # Reading again doubles nothing, and old readings must not pass for new ones.
                is_past = same.status == "finished" and (again or not planned.may_change)
                return EarlierBatches(None if is_past else same)
        if again or not planned.may_change:
            return EarlierBatches()
        workflow_id = planned.first.saved.id
        rows = (await asyncio.to_thread(self._sheet, planned)).rows
        self._check_not_running(workflow_id, rows)
        return EarlierBatches(done=already_sent(rows, await self._sent.of(workflow_id)))

    async def start(self, request: BatchRequest) -> tuple[Batch, Batch | None]:
        """The batch, and how it stood before if these rows were given before."""
        planned = await self.plan(request)
        async with self._starting:
            before = await self.precedent(planned, again=request.again)
            same = before.same
            if same and same.status in ("running", "finished"):
                return same, same
            if obstacle := planned.preflight.obstacle(approved=request.approved):
                raise NeedsYouError(obstacle)
            if before.done and not request.only_new:
                raise NeedsYouError(
                    f"Earlier batches have sent {len(before.done)} of these rows already (the "
                    f"first is row {before.done[0].row}), so nothing was run; use `alloyd batch "
                    "start` with --only-new for the others, or with --again to repeat them."
                )
            self._check_room()
            if same is None:
                return await self._begin(planned, before.done), None
            ledger = await self.log.read(same.id)
            # The same rows may stand elsewhere now, under a title or with empty rows between.
            rows = dict(zip(ledger.rows, planned.orders.rows.values(), strict=True))
            return await self._go_on(ledger, planned.orders.but(rows=rows)), same

    async def resume(self, id_: str, pace: BatchConcurrency) -> Batch:
        """Runs the version that was approved, on the same browsers unless others are named."""
        checked_addresses(pace.browsers or ())
        async with self._starting:
            ledger = await self.ledger(id_)
            if ledger.stop is None:
                return ledger.summary()
            if not (kept := await self._store.vault.get(ledger.id, _ORDERS)):
                raise UsageError(
                    "Every row of this batch has succeeded or has sent a change, so none is "
                    "repeated; put those that you want again in a sheet, and start it with --again."
                )
            self._check_room()
            orders = BatchOptions.model_validate_json(kept)
            changed = orders.pace.but(**pace.model_dump(exclude_none=True))
            return await self._go_on(ledger, orders.but(pace=changed))

    async def cancel(self, id_: str) -> Batch:
        """Returns once the rows under way have ended, so that none is left in doubt."""
        id_ = await self.log.whole_id(id_)
        if going := self._active.get(id_):
            going[0].halt("cancelled", "The batch was cancelled.")
            await asyncio.wait([going[1]])
        return await self.get(id_)

    async def get(self, id_: str) -> Batch:
        return (await self.ledger(id_)).summary()

    async def ledger(self, id_: str) -> BatchState:
        id_ = id_ if id_ in self._active else await self.log.whole_id(id_)
        going = self._active.get(id_)
        return going[0].ledger if going else await self.log.read(id_)

    async def recent(self, workflow_id: str | None, limit: int) -> list[Batch]:
        streams = (await self.log.streams(workflow_id))[:limit]
        return [batch for each in streams if (batch := await self._summary(each.id))]

    async def follow(self, id_: str) -> AsyncGenerator[Batch]:
        """How it stands, now and whenever that changes, until it stops."""
        id_, shown = await self.log.whole_id(id_), None
        async with aclosing(self._feed.listen()) as changes:
            async for change in changes:
                if (shown is None or change.id == id_) and (batch := await self.get(id_)) != shown:
                    yield (shown := batch)
                    if batch.status != "running":
                        return

    async def on_forgotten(self, workflows: Collection[str]) -> None:
        """A batch that was going may have begun more runs since those to forget were listed."""
        going = [
            each for each in self._active.values() if each[0].ledger.start.workflow_id in workflows
        ]
        for work, task in going:
            work.halt("cancelled", "Its workflow is gone.")
            await asyncio.wait([task])
        if ids := {work.ledger.id for work, _ in going}:
            runs = await self._store.streams("run")
            await self._store.forget([each.id for each in runs if each.label.get("batch") in ids])
        await self._sent.forget(workflows)

    async def close(self) -> None:
        for work, _ in self._active.values():
            work.halt("interrupted", "Alloy was stopped during the batch.")
        await self._runs.close()
        await asyncio.gather(*(task for _, task in self._active.values()))

    async def _summary(self, id_: str) -> Batch | None:
        going = self._active.get(id_)
        return going[0].ledger.summary() if going else await self.log.summary(id_)

    def _sheet(self, planned: BatchPlan) -> BatchSheetRead:
        sheet, first, orders = planned.sheet(self._mask), planned.first, planned.orders
        names = [each.name for each in first.workflow.parameters if each.kind != "secret"]

        def digest(row: int) -> str:
            values = first.values | orders.rows[row]
            return loose_digest(self._key, orders.common.ask, (values.get(n, "") for n in names))

        return sheet.but(rows=tuple(e.but(loose_digest=digest(e.row)) for e in sheet.rows))

    def _check_not_running(self, workflow_id: str, rows: Sequence[SheetRow]) -> None:
        """Refuses rows that a running batch has yet to finish."""
        digests = {digest for row in rows for digest in row.digests}
        for ledger in (work.ledger for work, _ in self._active.values()):
            over = {n for n, e in ledger.rows.items() if not e.may_repeat and e.status != "running"}
            theirs = {key for e in ledger.sheet.rows if e.row not in over for key in e.digests}
            if ledger.start.workflow_id == workflow_id and digests & theirs:
                raise AlloyError(
                    "A running batch has some of these rows; wait for it, or stop it with "
                    f"`alloyd batch cancel {ledger.id[:SHORT_ID]}`."
                )

    def _check_room(self) -> None:
        if len(self._active) >= MAX_BATCHES_AT_ONCE:
            raise AlloyError(f"{MAX_BATCHES_AT_ONCE} batches are going already; wait for one.")

    async def _begin(self, planned: BatchPlan, done: list[BatchRowEnded]) -> Batch:
        saved = planned.first.saved
        started = BatchStarted(
            workflow_id=saved.id,
            workflow=saved.workflow.name,
            version=saved.version,
            sheet=self._mask(planned.name),
            total=len(planned.digests),
        )
        sheet = await asyncio.to_thread(self._sheet, planned)
        label = {"workflow": saved.id, "sites": planned.first.hosts()}
        label |= {"sheet": planned.name, "rows": _fingerprint(planned)}
        id_ = (await self._store.create("batch", label)).id
        return await self._launch(id_, planned.orders, started, sheet, *done)

    async def _go_on(self, ledger: BatchState, orders: BatchOptions) -> Batch:
        due = [row for row in ledger.rows.values() if row.may_repeat]
        moved = [now for row in due if (now := await self.log.as_it_stands(row)) != row]
        rows = [each for each in ledger.sheet.rows if ledger.rows[each.row].may_repeat]
        self._check_not_running(ledger.start.workflow_id, rows)
        # What was sent before this batch began was left out then, or is repeated on purpose.
        own = {row.run for row in ledger.rows.values()}
        sent = await self._sent.of(ledger.start.workflow_id)
        since = [each for each in sent if each.at > ledger.at and each.outcome.run not in own]
        moved += already_sent(rows, since)
        resumed = BatchResumed(version=orders.common.version or ledger.start.version)
        return await self._launch(ledger.id, orders, resumed, *moved)

    async def _launch(self, id_: str, orders: BatchOptions, *events: Frozen) -> Batch:
        self._claimed.add(id_)
        try:
            await self._store.vault.put(id_, _ORDERS, orders.model_dump_json())
            await self.log.append(id_, *events)
            ledger = await self.log.read(id_)
            note_sent = partial(self._sent.note, await self._sent.stream_of(ledger))
            work = BatchWorker(ledger, orders, self._runs, self._secrets, self.log, note_sent)
        except BaseException as error:
            self._claimed.discard(id_)
            if isinstance(error, NotFoundError):
                await self._store.vault.delete(id_, _ORDERS)
            raise
        self._active[id_] = work, asyncio.create_task(self._conduct(work))
        return work.ledger.summary()

    async def _conduct(self, work: BatchWorker) -> None:
        ledger = work.ledger
        try:
            stop = await work.run()
            # A row whose end could not be stored is settled, as after a crash, by the next read.
            if all(row.status != "running" for row in ledger.rows.values()):
                await self.log.append(ledger.id, stop)
                if not stop.tally.resumable:
                    await self._store.vault.delete(ledger.id, _ORDERS)
                await self._announce(ledger, stop)
        except NotFoundError:
            pass  # it was forgotten meanwhile
        except AlloyError as error:
            log.error("The end of a batch could not be stored: %s", error)
        finally:
            del self._active[ledger.id]
            self._claimed.discard(ledger.id)
            self._feed.publish("run", ledger.id)

    async def _announce(self, ledger: BatchState, stop: BatchStopped) -> None:
        if stop.status not in ("finished", "paused"):
            return
        start, counts = ledger.start, stop.tally
        text = f"{counts.succeeded} of {start.total} rows of {quoted(start.sheet)} succeeded."
        notice = Notice(
            kind="done" if counts.succeeded == start.total else "failed",
            text=f"{text} {stop.reason or ''}".strip(),
            workflow=start.workflow,
            workflow_id=start.workflow_id,
            batch=ledger.id,
        )
        await self._notices.tell(notice.but(kind="paused") if stop.status == "paused" else notice)


def _fingerprint(planned: BatchPlan) -> str:
    return hashlib.sha256("".join(planned.digests).encode()).hexdigest()
