"""Starts, resumes and stops batches, and sees that no command given twice doubles a row."""

import asyncio
import hashlib
import logging
from collections.abc import AsyncGenerator, Callable, Collection
from contextlib import aclosing
from dataclasses import dataclass, field

from alloyd.domain.base import Frozen
from alloyd.domain.batches import BatchResumed, BatchRowEnded, BatchStarted, BatchStopped
from alloyd.domain.wording import quoted
from alloyd.errors import AlloyError, NeedsYouError, NotFoundError, UsageError
from alloyd.services.batch_browsers import checked_addresses
from alloyd.services.batch_log import Batch, BatchLog, Ledger, sent_by
from alloyd.services.batch_plans import BatchPlan, BatchRequest, Orders, Pace, plan_batch
from alloyd.services.batch_work import Work
from alloyd.services.feed import Feed
from alloyd.services.notices import Notice, Notices
from alloyd.services.run_log import SHORT_ID
from alloyd.services.runs import Runs
from alloyd.services.secrets import Secrets
from alloyd.store.store import Store, Stream

MAX_BATCHES_AT_ONCE = 4
_ORDERS = "orders"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Precedent:
    """What earlier batches have done of a sheet."""

    same: Batch | None = None
    """The latest with these very rows."""
    done: list[BatchRowEnded] = field(default_factory=list)
    """Otherwise, the rows that batches of a file with this name have sent, by their new numbers."""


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
        self._active: dict[str, tuple[Work, asyncio.Task[None]]] = {}
        self._starting = asyncio.Lock()
        self._claimed: set[str] = set()
        """Running or about to, so not to be taken for one that a crash cut."""
        self.log = BatchLog(store, feed, runs.log, self._claimed)

    async def plan(self, request: BatchRequest) -> BatchPlan:
        return await plan_batch(
            request, self._runs, self._secrets, self._store.derive("batch rows")
        )

    async def precedent(self, planned: BatchPlan, *, again: bool) -> Precedent:
        """`again` passes over what has finished only, so that it too resumes when given twice."""
        streams = await self.log.streams(planned.first.saved.id)
        for stream in streams:
            is_same = stream.label.get("rows") == _fingerprint(planned)
            if is_same and (same := await self._summary(stream.id)):
                # Reading again doubles nothing, and old readings must not pass for new ones.
                is_past = same.status == "finished" and (again or not planned.may_change)
                return Precedent(None if is_past else same)
        if again or not planned.may_change:
            return Precedent()
        digests = dict(zip(planned.orders.rows, planned.digests, strict=True))
        return Precedent(done=sent_by(await self._namesakes(streams, planned.name), digests))

    async def start(self, request: BatchRequest) -> tuple[Batch, Batch | None]:
        """The batch, and how it stood before if these rows were given before."""
        planned = await self.plan(request)
        async with self._starting:
            before = await self.precedent(planned, again=request.again)
            same = before.same
            if same and same.status in ("running", "finished"):
                return same, same
            if obstacle := planned.first.obstacle(request.approved):
                raise NeedsYouError(obstacle)
            if before.done and not request.only_new:
                raise NeedsYouError(
                    f"An earlier batch of {quoted(planned.name)} has sent {len(before.done)} of "
                    f"these rows already (the first is row {before.done[0].row}); use "
                    "`alloyd batch start` with --only-new, or with --again to repeat them."
                )
            self._check_room()
            if same is None:
                return await self._begin(planned, before.done), None
            ledger = await self.log.read(same.id)
            # The same rows may stand elsewhere now, under a title or with empty rows between.
            rows = dict(zip(ledger.rows, planned.orders.rows.values(), strict=True))
            return await self._go_on(ledger, planned.orders.but(rows=rows)), same

    async def resume(self, id_: str, pace: Pace) -> Batch:
        """Runs the version that was approved, on the same browsers unless others are named."""
        checked_addresses(pace.browsers or ())
        async with self._starting:
            ledger = await self.ledger(id_)
            if ledger.stop is None:
                return ledger.summary()
            if not (kept := await self._store.vault.get(ledger.id, _ORDERS)):
                raise UsageError(
                    "Every row of this batch has succeeded or has sent a change, so none is "
                    "repeated; put those that you want again in a new sheet."
                )
            self._check_room()
            orders = Orders.model_validate_json(kept)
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

    async def ledger(self, id_: str) -> Ledger:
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

    async def close(self) -> None:
        for work, _ in self._active.values():
            work.halt("interrupted", "Alloy was stopped during the batch.")
        await self._runs.close()
        await asyncio.gather(*(task for _, task in self._active.values()))

    async def _summary(self, id_: str) -> Batch | None:
        going = self._active.get(id_)
        return going[0].ledger.summary() if going else await self.log.summary(id_)

    async def _namesakes(self, streams: list[Stream], name: str | None) -> list[Ledger]:
        """The batches of files with that name, which may be one sheet as it was edited."""
        ids = [each.id for each in streams if each.label.get("sheet") == name]
        if going := next((id_ for id_ in ids if id_ in self._active), None):
            raise AlloyError(
                "Another batch of that file is running; wait for it, or stop it with "
                f"`alloyd batch cancel {going[:SHORT_ID]}`."
            )
        return [await self.log.read(id_) for id_ in ids if await self.log.summary(id_)]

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
        sheet = await asyncio.to_thread(planned.sheet, self._mask)
        label = {"workflow": saved.id, "sites": planned.first.hosts()}
        label |= {"sheet": planned.name, "rows": _fingerprint(planned)}
        id_ = (await self._store.create("batch", label)).id
        return await self._launch(id_, planned.orders, started, sheet, *done)

    async def _go_on(self, ledger: Ledger, orders: Orders) -> Batch:
        due = [row for row in ledger.rows.values() if row.may_repeat]
        moved = [now for row in due if (now := await self.log.as_it_stands(row)) != row]
        streams = await self.log.streams(ledger.start.workflow_id)
        place = [each.id for each in streams].index(ledger.id)
        later = await self._namesakes(streams[:place], streams[place].label.get("sheet"))
        digests = {e.row: e.digest for e in ledger.sheet.rows if ledger.rows[e.row].may_repeat}
        moved += sent_by(later, digests, but={row.run for row in ledger.rows.values()})
        resumed = BatchResumed(version=orders.common.version or ledger.start.version)
        return await self._launch(ledger.id, orders, resumed, *moved)

    async def _launch(self, id_: str, orders: Orders, *events: Frozen) -> Batch:
        self._claimed.add(id_)
        try:
            await self._store.vault.put(id_, _ORDERS, orders.model_dump_json())
            await self.log.append(id_, *events)
            work = Work(await self.log.read(id_), orders, self._runs, self._secrets, self.log)
        except BaseException as error:
            self._claimed.discard(id_)
            if isinstance(error, NotFoundError):
                await self._store.vault.delete(id_, _ORDERS)
            raise
        self._active[id_] = work, asyncio.create_task(self._conduct(work))
        return work.ledger.summary()

    async def _conduct(self, work: Work) -> None:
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

    async def _announce(self, ledger: Ledger, stop: BatchStopped) -> None:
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
