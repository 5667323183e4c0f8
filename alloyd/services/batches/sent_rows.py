"""Which rows a workflow's batches have sent, known by keyed hashes of their values.

Each batch has a `sent` stream beside its own. It holds no value, file name or site, so it
outlives the forgetting of a period, and goes only with its workflow.
"""

import hmac
import json
import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from alloyd.domain.base import Frozen
from alloyd.domain.batches import BatchRowEnded, BatchSheetRead, RowNoted, SheetRow
from alloyd.errors import AlloyError
from alloyd.services.batches.log import BatchLog, BatchState
from alloyd.store.store import EventRecord, Store, StreamQuery

_NUMBER = re.compile(r"[+-]?\d{1,15}(\.\d{1,9})?")
_RECORD_GONE = "An earlier batch sent this row; the rest of its record was forgotten."


@dataclass(frozen=True)
class SentRow:
    digests: tuple[str, ...]
    outcome: BatchRowEnded
    at: float


class _Digests(Frozen):
    text: str
    """The hashes of a batch's rows, with spaces between."""


def loose_digest(key: bytes, ask: str | None, values: Iterable[str]) -> str:
    """A keyed hash that survives renaming a parameter, and a spreadsheet's respelling of numbers.

    `values` are all that the row's run gets, in the order of the parameters.
    """
    plain = [str(Decimal(each).normalize()) if _NUMBER.fullmatch(each) else each for each in values]
    return hmac.digest(key, json.dumps([ask, plain]).encode(), "sha256")[:12].hex()


def already_sent(rows: Iterable[SheetRow], sent: Iterable[SentRow]) -> list[BatchRowEnded]:
    """The earlier outcome of each of `rows` that was sent. One sending accounts for one row."""
    by_digest: dict[str, deque[BatchRowEnded]] = defaultdict(deque)
    for each in sent:
        for digest in each.digests:
            by_digest[digest].append(each.outcome)
    found: dict[int, BatchRowEnded] = {}
    used: set[str | None] = set()
    # Exact matches go first, so that a look-alike does not take the place of the row itself.
    wanted = [(place, row.row, key) for row in rows for place, key in enumerate(row.digests)]
    for _, number, digest in sorted(wanted):
        while number not in found and by_digest[digest]:
            if (outcome := by_digest[digest].pop()).run not in used:
                used.add(outcome.run)
                found[number] = outcome.but(row=number)
    return [found[number] for number in sorted(found)]


class SentRows:
    def __init__(self, store: Store, batches: BatchLog) -> None:
        self._store = store
        self._batches = batches

    async def load(self) -> None:
        """Notes the rows of batches that have no `sent` stream, and drops streams left behind."""
        workflows = {each.id for each in await self._store.streams("workflow")}
        streams = await self._store.streams("sent")
        await self.forget({each.label["workflow"] for each in streams} - workflows)
        noted = {each.label["of"] for each in streams}
        for batch in await self._batches.streams():
            if batch.id not in noted and (state := await self._readable(batch.id)):
                await self.stream_of(state)

    async def stream_of(self, state: BatchState) -> str:
        """The id of a batch's `sent` stream. A new one starts with what the batch has sent."""
        for each in await self._store.index.find(StreamQuery("sent", state.start.workflow_id)):
            if each.label["of"] == state.id:
                return each.id
        label = {"workflow": state.start.workflow_id, "of": state.id}
        stream = (await self._store.create("sent", label)).id
        notes = (_note(each.digests, each.outcome) for each in _sent_by(state))
        await self._store.append(stream, *notes)
        return stream

    async def note(self, stream: str, row: SheetRow, outcome: BatchRowEnded) -> None:
        await self._store.append(stream, _note(row.digests, outcome))

    async def of(self, workflow_id: str, rows: Iterable[SheetRow]) -> list[SentRow]:
        """The rows sent by the workflow's batches that have any of `rows`.

        Each batch is read from its own log, or else from its notes.
        """
        wanted = {digest for row in rows for digest in row.digests}
        sent: list[SentRow] = []
        read = set()
        for batch in await self._batches.streams(workflow_id):
            if not await self._may_have(batch.id, wanted):
                read.add(batch.id)
            elif state := await self._readable(batch.id):
                sent += _sent_by(state)
                read.add(batch.id)
        for stream in await self._store.index.find(StreamQuery("sent", workflow_id)):
            if stream.label["of"] not in read and await self._may_have(stream.id, wanted):
                sent += await self._noted(stream.id)
        return sorted(sent, key=lambda each: each.at)

    async def forget(self, workflows: Collection[str]) -> None:
        streams = await self._store.streams("sent")
        if ids := [each.id for each in streams if each.label["workflow"] in workflows]:
            await self._store.forget(ids)

    async def _may_have(self, stream: str, digests: set[str]) -> bool:
        """Reads only a snapshot of the stream's hashes, unless it has new events."""
        known = await self._store.project(stream, _digests_in, _Digests, snapshot_after=1)
        is_unclear = not known.text or self._store.is_damaged(stream)
        return is_unclear or not digests.isdisjoint(known.text.split())

    async def _readable(self, batch: str) -> BatchState | None:
        try:
            return await self._batches.read(batch)
        except AlloyError:
            return None

    async def _noted(self, stream: str) -> list[SentRow]:
        latest = {}
        for each in await self._store.read(stream):
            if isinstance(note := each.event, RowNoted):
                status = "unknown" if note.status == "running" else note.status
                outcome = BatchRowEnded(
                    row=note.row, status=status, run=note.run, sent=note.sent, reason=_RECORD_GONE
                )
                latest[note.row] = SentRow(note.digests, outcome, each.at)
        return [each for each in latest.values() if not each.outcome.may_repeat]


def _digests_in(known: _Digests | None, log: list[EventRecord]) -> _Digests:
    found: set[str] = set()
    for event in (each.event for each in log):
        if isinstance(event, BatchSheetRead):
            found.update(digest for row in event.rows for digest in row.digests)
        elif isinstance(event, RowNoted):
            found.update(event.digests)
    return _Digests(text=" ".join([*found, *([known.text] if known and known.text else [])]))


def _sent_by(state: BatchState) -> Iterator[SentRow]:
    for each in state.sheet.rows:
        if not (outcome := state.rows[each.row]).may_repeat:
            yield SentRow(each.digests, outcome, state.begun.get(outcome.run, 0))


def _note(digests: tuple[str, ...], row: BatchRowEnded) -> RowNoted:
    return RowNoted(row=row.row, digests=digests, run=row.run, status=row.status, sent=row.sent)
