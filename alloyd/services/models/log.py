"""Stores each call to a model. Each job has a stream, labelled so that forgetting finds it."""

from collections.abc import Awaitable, Callable, Collection

from alloyd.domain.base import Frozen
from alloyd.domain.consent import host_of
from alloyd.domain.model_calls import ModelCall
from alloyd.domain.text import outline
from alloyd.domain.workflows import Workflow
from alloyd.llm.client import ModelError
from alloyd.remedies import retry
from alloyd.store.store import Store, Stream, StreamQuery

CallSink = Callable[[ModelCall], Awaitable[None]]
"""Takes the records of one job."""


class LoggedCall(Frozen):
    call: ModelCall
    workflow: str | None
    """Its id."""
    run: str | None


class CallLog:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def of_run(self, run_id: str) -> CallSink:
        run = next(iter(await self._store.index.with_id("run", run_id)), None)
        if run is None:
            raise ModelError(retry("The run was forgotten, so nothing more is sent"))
        # Dated as its run, so that forgetting a period takes both or neither.
        label = run.label | {"run": run_id}
        return self._sink(await self._store.create("model", label, created=run.created))

    async def of_workflow(self, id_: str, workflow: Workflow) -> CallSink:
        addresses = [*workflow.sites(), *(outline(node.start) for node in workflow.nodes)]
        label = {"workflow": id_, "sites": " ".join({host_of(each) for each in addresses})}
        return self._sink(await self._store.create("model", label))

    async def of_trial(self) -> CallSink:
        return self._sink(await self._store.create("model", {"sites": ""}))

    async def latest(self, limit: int, run: str | None = None) -> list[LoggedCall]:
        """The latest calls, newest first."""
        found: list[LoggedCall] = []
        async for stream in self._store.index.walk(StreamQuery("model", newest_first=True)):
            if len(found) >= limit:
                break
            if run in (None, stream.label.get("run")):
                found += [
                    LoggedCall(
                        call=event,
                        workflow=stream.label.get("workflow"),
                        run=stream.label.get("run"),
                    )
                    for each in await self._store.read(stream.id)
                    if isinstance(event := each.event, ModelCall)
                ]
        return sorted(found, key=lambda each: -each.call.at)[:limit]

    async def keep_only(self, owners: Callable[[], Collection[str]]) -> None:
        """Forgets the records of every workflow or recording that no longer exists."""
        index = self._store.index
        orphans = (await index.workflows("model")).difference(owners())
        if gone := [e.id for id_ in orphans for e in await index.find(StreamQuery("model", id_))]:
            await self._store.forget(gone)

    def _sink(self, stream: Stream) -> CallSink:
        async def note(call: ModelCall) -> None:
            await self._store.append(stream.id, call)

        return note
