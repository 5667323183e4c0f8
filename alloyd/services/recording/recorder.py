"""Starts, pauses and stops the one open recording, and saves it as a workflow."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from alloyd.domain.actions import Action
from alloyd.domain.base import Frozen
from alloyd.domain.edits import Edit
from alloyd.domain.history import RecordingEnded, RecordingPaused, RecordingStarted, TabDropped
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import SUMMARY, Workflow
from alloyd.errors import AlloyError, UsageError
from alloyd.remedies import advise
from alloyd.services import names
from alloyd.services.capture.service import Capture
from alloyd.services.feed import Feed
from alloyd.services.recording.drafts import RecordingDraft, draft_of
from alloyd.services.workflows.editor import check_no_secret
from alloyd.services.workflows.repository import Recording, SavedWorkflow, Workflows
from alloyd.store.store import Store


class Recorder:
    def __init__(self, store: Store, capture: Capture, workflows: Workflows, feed: Feed) -> None:
        self.current: Recording | None = None
        self.reworded: Callable[[RecordingDraft], Workflow] = lambda draft: draft.live.workflow
        self.on_ended: list[Callable[[str, SavedWorkflow | None], Awaitable[None]]] = []
        """Given the recording's id, and the workflow if one was saved."""
        self._store = store
        self._capture = capture
        self._workflows = workflows
        self._feed = feed
        self._switching = asyncio.Lock()
        # Of the open recording, so that its draft can be shown without reading the store.
        self._actions: dict[str, Action] = {}
        self._events: list[Frozen] = []

    async def resume(self, recording: Recording | None) -> None:
        if recording:
            self._events = [each.event for each in await self._store.read(recording.id)]
            self._actions = {a.id: a for a in await self._capture.between(recording.since)}
            pauses = [each.paused for each in self._events if isinstance(each, RecordingPaused)]
            await self._switch(recording.but(paused=any(pauses[-1:])))

    async def start(self, name: str, more: bool = False, node: str | None = None) -> Recording:
        async with self._switching:
            if self.current:
                raise AlloyError(
                    advise(f"{quoted(self.current.name)} is being recorded", "end_recording")
                )
            onto = self._workflows.find(name) if more or node is not None else None
            name = onto.workflow.name if onto else self._workflows.unused(name)
            node = _task_called(onto, node) if onto and node is not None else None
            stream = await self._store.create("workflow", {"name": name})
            started = RecordingStarted(since=time.time(), onto=onto.id if onto else None, node=node)
            recording = Recording(id=stream.id, name=name, **dict(started))
            try:
                await self._store.append(stream.id, started)
                await self._switch(recording)
            except AlloyError:
                await self._discard(recording)
                raise
            return recording

    async def draft(self) -> RecordingDraft:
        """The draft to show, with a model's wording, which is saved later as its own version."""
        draft = await self._draft()
        edited = [*draft.live.edited, (self.reworded(draft), "")]
        return replace(draft, live=replace(draft.live, edited=edited))

    async def _draft(self) -> RecordingDraft:
        recording = self._required()
        base = (
            self._workflows.get(recording.onto) if recording.onto else SavedWorkflow(recording.id)
        )
        actions, events = list(self._actions.values()), list(self._events)
        return await asyncio.to_thread(draft_of, recording, base, actions, events)

    async def edit(self, asked: Sequence[Edit]) -> None:
        check_no_secret(asked, self._capture.mask)
        async with self._switching:
            await self._note((await self._draft()).noted(asked))

    async def drop_tab(self, tab: int, dropped: bool) -> None:
        async with self._switching:
            self._required()
            if all(action.tab != tab for action in self._actions.values()):
                raise UsageError("Nothing was recorded in that tab; choose one of the draft's.")
            await self._note(TabDropped(tab=tab, dropped=dropped))

    async def pause(self, paused: bool) -> Recording:
        async with self._switching:
            recording = self._required().but(paused=paused)
            if recording != self.current:
                await self._capture.flush()
                await self._note(RecordingPaused(at=time.time(), paused=paused))
                await self._switch(recording)
            return recording

    async def stop(self) -> SavedWorkflow:
        """Saves the workflow. If that fails, unless for being empty, the recording goes on."""
        async with self._switching:
            recording = self._required()
            await self._capture.flush()
            self._actions = {a.id: a for a in await self._capture.between(recording.since)}
            draft = await self._draft()
            if draft.is_empty:
                await self._discard(recording)
                outcome = "changed" if recording.onto else "made"
                raise AlloyError(
                    advise(f"Nothing was recorded, so no workflow was {outcome}", "record_again")
                )
            if draft.problem:
                raise AlloyError(f"The recording goes on, as it does not fit yet: {draft.problem}")
            ended = RecordingEnded(actions=draft.actions, recording=recording.id)
            saved = await self._workflows.save_all(draft.base, draft.revisions, ended)
            await (self._discard(recording) if recording.onto else self._switch(None))
            for listener in self.on_ended:
                await listener(recording.id, saved)
            return saved

    async def cancel(self) -> Recording:
        async with self._switching:
            recording = self._required()
            await self._discard(recording)
            return recording

    async def on_forgotten(self, workflow_ids: Sequence[str]) -> None:
        """Discards the open recording if it adds to one of these, which are gone."""
        async with self._switching:
            if self.current and self.current.onto in workflow_ids:
                await self._discard(self.current)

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

    def on_actions(self, actions: list[Action]) -> None:
        if recording := self.current:
            self._actions |= {each.id: each for each in actions if each.at >= recording.since}
            self._feed.publish("workflow", recording.id)

    async def _note(self, event: Frozen) -> None:
        recording = self._required()
        await self._store.append(recording.id, event)
        self._events.append(event)
        self._feed.publish("workflow", recording.id)

    async def _action_ids(self, recording: Recording) -> set[str]:
        return {action.id for action in await self._capture.between(recording.since)}

    def _required(self) -> Recording:
        if not self.current:
            raise AlloyError(advise("Nothing is being recorded", "start_recording"))
        return self.current

    async def _discard(self, recording: Recording) -> None:
        await self._store.forget([recording.id])
        await self._switch(None)
        for listener in self.on_ended:
            await listener(recording.id, None)

    async def _switch(self, recording: Recording | None) -> None:
        self.current = recording
        self._workflows.reserve_name(recording)
        if recording is None:
            self._actions, self._events = {}, []
        self._feed.publish("status")
        paused = recording is not None and recording.paused
        await self._capture.set_recording(recording is not None and not paused, paused=paused)


def _task_called(saved: SavedWorkflow, called: str) -> str:
    """The id of the node with this id, name, or number in `alloyd show`."""
    tasks = [node for node in saved.workflow.in_order() if node.id != SUMMARY]
    found = [node for node in tasks if node.id == called] or [
        node
        for number, node in enumerate(tasks, 1)
        if names.folded(called) in (names.folded(node.name), str(number))
    ]
    if len(found) != 1:
        raise UsageError(
            advise(
                f"{quoted(called)} is not one node of {quoted(saved.workflow.name)} that has "
                "or can have steps",
                "name_node",
            )
        )
    return found[0].id
