"""Which rows of a list a workflow's runs have done, known by keyed hashes.

Each loop has a `rows` stream. It holds no text of a page, so it outlives the forgetting of a
period, and goes with its workflow or a reset.
"""

import hmac
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from alloyd.domain.base import Frozen
from alloyd.domain.lists import RowsNoted, RowState
from alloyd.services.runs.log import Run
from alloyd.store.store import EventRecord, Store


class _NotedRows(Frozen):
    done: frozenset[str] = frozenset()
    sent: dict[str, str] = {}
    """The rows whose change is in doubt, each with the run that sent it."""


class DoneRows:
    def __init__(self, store: Store) -> None:
        self._store = store

    def for_run(self, run: Run) -> "StoredRowMemory":
        return StoredRowMemory(self._store, run, self._store.derive("done rows"))

    async def reset(self, workflow: str, loop: str) -> None:
        """Makes every row of that loop new again. A loop is known by the name of its table."""
        await self._store.forget(await _streams(self._store, workflow, loop))

    async def on_forgotten(self, workflows: Collection[str]) -> None:
        streams = await self._store.streams("rows")
        if ids := [each.id for each in streams if each.label["workflow"] in workflows]:
            await self._store.forget(ids)


@dataclass(frozen=True)
class StoredRowMemory:
    """The runner's `RowMemory`, for one run."""

    store: Store
    run: Run
    key: bytes
    _read: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def digest(self, text: str) -> str:
        return hmac.digest(self.key, text.encode(), "sha256")[:9].hex()

    async def recall(self, loop: str) -> set[str]:
        done: set[str] = set()
        for stream in await _streams(self.store, self.run.workflow_id, loop):
            known = await self.store.project(stream, _project, _NotedRows)
            # A resumed run knows better what became of the changes that it takes over.
            done.update(known.done, (e for e, run in known.sent.items() if run != self.run.resumes))
        return done

    async def note(self, loop: str, digests: Iterable[str], state: RowState) -> None:
        if self.run.rehearsal or not (noted := tuple(digests)):
            return
        if state == "read":
            self._read[loop] = noted
            return
        label = {"workflow": self.run.workflow_id, "loop": loop}
        streams = await _streams(self.store, self.run.workflow_id, loop)
        stream = streams[-1] if streams else (await self.store.create("rows", label)).id
        await self.store.append(stream, RowsNoted(run=self.run.id, state=state, digests=noted))

    async def confirm(self) -> None:
        for loop, digests in self._read.items():
            await self.note(loop, digests, "done")


def _project(known: _NotedRows | None, log: list[EventRecord]) -> _NotedRows:
    known = known or _NotedRows()
    done, sent = set(known.done), dict(known.sent)
    for note in (each.event for each in log if isinstance(each.event, RowsNoted)):
        for digest in note.digests:
            sent.pop(digest, None)
        if note.state == "done":
            done.update(note.digests)
        elif note.state == "sent":
            sent |= dict.fromkeys(note.digests, note.run)
    return _NotedRows(done=frozenset(done), sent=sent)


async def _streams(store: Store, workflow: str, loop: str) -> list[str]:
    label = {"workflow": workflow, "loop": loop}
    return [each.id for each in await store.streams("rows") if each.label == label]
