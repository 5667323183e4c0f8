"""The batches that are running now: a worker for each, from its launch to its stored end."""

import asyncio
import logging
from collections.abc import Collection, Sequence
from functools import partial

from alloyd.domain.base import Frozen
from alloyd.domain.batches import BatchStopped, SheetRow
from alloyd.domain.wording import quoted
from alloyd.errors import AlloyError, NotFoundError
from alloyd.remedies import advise
from alloyd.services.batches.log import WAS_STOPPED, Batch, BatchLog, BatchState
from alloyd.services.batches.plans import BatchOptions
from alloyd.services.batches.sent_rows import SentRows
from alloyd.services.batches.worker import BatchWorker
from alloyd.services.credentials.secrets import Secrets
from alloyd.services.feed import Feed
from alloyd.services.notices.notice import Notice
from alloyd.services.notices.service import Notices
from alloyd.services.runs.log import SHORT_ID
from alloyd.services.runs.service import Runs
from alloyd.store.store import Store

MAX_BATCHES_AT_ONCE = 4
OPTIONS_KEY = "orders"
"""The vault name under which a batch keeps its `BatchOptions`, until no row is left to resume."""

log = logging.getLogger(__name__)


class ActiveBatches:
    def __init__(
        self, store: Store, runs: Runs, secrets: Secrets, notices: Notices, feed: Feed
    ) -> None:
        self._store = store
        self._runs = runs
        self._secrets = secrets
        self._notices = notices
        self._feed = feed
        self._workers: dict[str, tuple[BatchWorker, asyncio.Task[None]]] = {}
        self._claimed: set[str] = set()
        """Running or about to, so not to be taken for one that a crash cut."""
        self.log = BatchLog(store, feed, runs.log, self._claimed)
        self.sent = SentRows(store, self.log)

    def state(self, id_: str) -> BatchState | None:
        return self._workers[id_][0].state if id_ in self._workers else None

    async def cancel(self, id_: str) -> None:
        if going := self._workers.get(id_):
            going[0].halt("cancelled", "The batch was cancelled.")
            await asyncio.wait([going[1]])

    async def forget(self, workflows: Collection[str]) -> None:
        """Stops these workflows' batches and forgets their runs, some of which may be new."""
        going = [
            each for each in self._workers.values() if each[0].state.start.workflow_id in workflows
        ]
        for worker, task in going:
            worker.halt("cancelled", "Its workflow is gone.")
            await asyncio.wait([task])
        if ids := {worker.state.id for worker, _ in going}:
            runs = await self._store.streams("run")
            await self._store.forget([each.id for each in runs if each.label.get("batch") in ids])

    async def close(self) -> None:
        """Halts the batches, then closes all runs: in that order, a batch knows why it stopped."""
        for worker, _ in self._workers.values():
            worker.halt("interrupted", WAS_STOPPED)
        await self._runs.close()
        await asyncio.gather(*(task for _, task in self._workers.values()))

    def check_not_running(self, workflow_id: str, rows: Sequence[SheetRow]) -> None:
        """Refuses rows that a running batch has yet to finish."""
        digests = {digest for row in rows for digest in row.digests}
        for state in (worker.state for worker, _ in self._workers.values()):
            over = {n for n, e in state.rows.items() if not e.may_repeat and e.status != "running"}
            theirs = {key for e in state.sheet.rows if e.row not in over for key in e.digests}
            if state.start.workflow_id == workflow_id and digests & theirs:
                raise AlloyError(
                    advise(
                        "A running batch has some of these rows",
                        "stop_batch",
                        batch=state.id[:SHORT_ID],
                    )
                )

    def check_room(self) -> None:
        if len(self._workers) >= MAX_BATCHES_AT_ONCE:
            raise AlloyError(f"{MAX_BATCHES_AT_ONCE} batches are going already; wait for one.")

    async def launch(self, id_: str, options: BatchOptions, *events: Frozen) -> Batch:
        """Stores the options and the events, then starts the batch's worker in the background."""
        self._claimed.add(id_)
        try:
            await self._store.vault.put(id_, OPTIONS_KEY, options.model_dump_json())
            await self.log.append(id_, *events)
            state = await self.log.read(id_)
            note_sent = partial(self.sent.note, await self.sent.stream_of(state))
            worker = BatchWorker(state, options, self._runs, self._secrets, self.log, note_sent)
        except BaseException as error:
            self._claimed.discard(id_)
            if isinstance(error, NotFoundError):
                await self._store.vault.delete(id_, OPTIONS_KEY)
            raise
        self._workers[id_] = worker, asyncio.create_task(self._run_to_end(worker))
        return worker.state.summary()

    async def _run_to_end(self, worker: BatchWorker) -> None:
        state = worker.state
        try:
            stop = await worker.run()
            # A row whose end could not be stored is settled, as after a crash, by the next read.
            if all(row.status != "running" for row in state.rows.values()):
                await self.log.append(state.id, stop)
                if not stop.tally.resumable:
                    await self._store.vault.delete(state.id, OPTIONS_KEY)
                await self._announce(state, stop)
        except NotFoundError:
            pass  # it was forgotten meanwhile
        except AlloyError as error:
            log.error("The end of a batch could not be stored: %s", error)
        finally:
            del self._workers[state.id]
            self._claimed.discard(state.id)
            self._feed.publish("run", state.id)

    async def _announce(self, state: BatchState, stop: BatchStopped) -> None:
        if stop.status not in ("finished", "paused"):
            return
        start, counts = state.start, stop.tally
        text = f"{counts.succeeded} of {start.total} rows of {quoted(start.sheet)} succeeded."
        notice = Notice(
            kind="done" if counts.succeeded == start.total else "failed",
            text=f"{text} {stop.reason or ''}".strip(),
            workflow=start.workflow,
            workflow_id=start.workflow_id,
            batch=state.id,
        )
        await self._notices.tell(notice.but(kind="paused") if stop.status == "paused" else notice)
