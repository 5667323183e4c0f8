"""One demonstration: marks a stretch of capture, and turns it into a workflow."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from alloyd.domain.history import RecordingEnded, RecordingStarted
from alloyd.domain.wording import quoted
from alloyd.errors import AlloyError
from alloyd.services.capture import Capture
from alloyd.services.feed import Feed
from alloyd.services.workflows import Recording, Saved, Workflows
from alloyd.store.store import Store


class Recorder:
    def __init__(self, store: Store, capture: Capture, workflows: Workflows, feed: Feed) -> None:
        self.current: Recording | None = None
        self._store = store
        self._capture = capture
        self._workflows = workflows
        self._feed = feed
        self._switching = asyncio.Lock()

    async def resume(self, recording: Recording | None) -> None:
        if recording:
            await self._switch(recording)

    async def start(self, name: str, more: bool, node: str | None) -> Recording:
        async with self._switching:
            if self.current:
                raise AlloyError(
                    f"{quoted(self.current.name)} is being recorded; "
                    "end it with `alloyd record stop` or `alloyd record cancel`."
                )
            name = self._workflows.unused(name)
            stream = await self._store.create("workflow", {"name": name})
            recording = Recording(id=stream.id, name=name, since=time.time())
            try:
                await self._store.append(stream.id, RecordingStarted(since=recording.since))
                await self._switch(recording)
            except AlloyError:
                await self._discard(recording)
                raise
            return recording

    async def stop(self) -> Saved:
        """If it fails, other than for being empty, the recording goes on and nothing is lost."""
        from alloyd.compiler.draft import draft

        async with self._switching:
            recording = self._required()
            await self._capture.flush()
            actions = await self._capture.between(recording.since)
            workflow = await asyncio.to_thread(draft, recording.name, actions)
            if not workflow.nodes:
                await self._discard(recording)
                raise AlloyError(
                    "Nothing was recorded, so no workflow was made; record again, "
                    "and do the task in the browser that `alloyd up` opens."
                )
            ended = RecordingEnded(actions=tuple(actions))
            saved = await self._workflows.save(
                Saved(recording.id), workflow, "demonstration", "Recorded", ended
            )
            await self._switch(None)
            return saved

    async def cancel(self) -> Recording:
        async with self._switching:
            recording = self._required()
            await self._discard(recording)
            return recording

    @asynccontextmanager
    async def kept_whole(self) -> AsyncIterator[None]:
        """Discards the open recording if the block forgets part of it: the rest is another task."""
        async with self._switching:
            if not (recording := self.current):
                yield
                return
            await self._capture.flush()
            before = await self._action_ids(recording)
            yield
            if before - await self._action_ids(recording):
                await self._discard(recording)

    async def _action_ids(self, recording: Recording) -> set[str]:
        return {action.id for action in await self._capture.between(recording.since)}

    def _required(self) -> Recording:
        if not self.current:
            raise AlloyError("Nothing is being recorded; begin with `alloyd record start NAME`.")
        return self.current

    async def _discard(self, recording: Recording) -> None:
        await self._store.forget([recording.id])
        await self._switch(None)

    async def _switch(self, recording: Recording | None) -> None:
        self.current = recording
        self._feed.publish("status")
        await self._capture.set_recording(recording is not None)
