"""Has a model reword a draft's names and purposes in the background. Nothing waits for it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager

from alloyd.domain.workflows import Workflow
from alloyd.errors import AlloyError, UsageError
from alloyd.llm.client import ModelClient
from alloyd.remedies import advise
from alloyd.services.credentials.secrets import Secrets
from alloyd.services.feed import Feed
from alloyd.services.models.log import CallLog
from alloyd.services.models.refinement_graph import AcceptedWording, refined, worded
from alloyd.services.models.service import Models
from alloyd.services.recording.drafts import RecordingDraft
from alloyd.services.recording.recorder import Recorder
from alloyd.services.workflows.repository import SavedWorkflow, Workflows

PAUSE_SECONDS = 3
"""A draft is sent once it has stood still for this long."""
SUMMARY = "Reworded by the model"

log = logging.getLogger(__name__)


class Refinement:
    def __init__(
        self,
        workflows: Workflows,
        recorder: Recorder,
        models: Models,
        calls: CallLog,
        secrets: Secrets,
        feed: Feed,
    ) -> None:
        self._workflows = workflows
        self._recorder = recorder
        self._models = models
        self._calls = calls
        self._secrets = secrets
        self._feed = feed
        self._jobs: dict[str, asyncio.Task[None]] = {}
        self._said: dict[str, AcceptedWording] = {}

    @property
    def busy(self) -> list[str]:
        """The ids of the workflows that are being refined."""
        return [id_ for id_, job in self._jobs.items() if not job.done()]

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self.on_forgotten([])
        watching = asyncio.create_task(self._watch())
        try:
            yield
        finally:
            for task in (tasks := [watching, *self._jobs.values()]):
                task.cancel()
            await asyncio.wait(tasks)

    def request(self, saved: SavedWorkflow) -> None:
        """Refines a workflow that was made with no model, or whose refinement failed."""
        if not self._models.endpoint:
            raise UsageError(advise("No model is chosen", "choose_model"))
        if saved.id not in self.busy:
            self._start(saved.id, self._refine(saved, {node.id for node in saved.workflow.nodes}))

    async def _watch(self) -> None:
        begun = None
        async for _ in self._feed.listen():
            recording = self._recorder.current
            if recording and not recording.onto and self._models.endpoint and begun != recording.id:
                begun = recording.id
                self._start(recording.id, self._follow(recording.id))

    async def _follow(self, id_: str) -> None:
        """One budget serves the whole recording, and the first fault ends the attempt."""
        said = self._said.setdefault(id_, AcceptedWording())
        model: ModelClient | None = None
        last = done = None
        while True:
            await asyncio.sleep(PAUSE_SECONDS)
            if not (recording := self._recorder.current) or recording.id != id_:
                return
            before, last = last, (await self._recorder.draft()).live.workflow
            if before != last or last == done or not last.nodes:
                continue
            spent, model = model, self._models.for_workflow(id_, last, (), background=True)
            if model is None:
                return
            # A new client each time, since the record is labelled with the sites so far.
            model.tokens, model.seconds = (spent.tokens, spent.seconds) if spent else (0, 0)
            done = last
            await refined(last, {node.id for node in last.nodes}, said, model, regroups=False)
            self._feed.publish("workflow", id_)

    def reworded(self, draft: RecordingDraft) -> Workflow:
        """Without the nodes that the user has renamed or reworded."""
        workflow = draft.live.workflow
        if not (said := self._said.get(draft.recording.id)):
            return workflow
        named = {(node.id, node.name) for node in draft.live.recorded.nodes}
        return worded(workflow, {n.id for n in workflow.nodes if (n.id, n.name) in named}, said)

    async def on_recording_ended(self, recording_id: str, saved: SavedWorkflow | None) -> None:
        if saved is None or saved.id != recording_id:
            await self.on_forgotten([recording_id])
        if saved and self._models.endpoint:
            shown = next(c for c in reversed(saved.changes) if c.author == "demonstration")
            self._start(saved.id, self._refine(saved, {node.id for node in shown.nodes}))

    async def _refine(self, saved: SavedWorkflow, ids: set[str]) -> None:
        said, old = self._said.pop(saved.id, AcceptedWording()), saved.workflow
        secrets = await self._secrets.stored(saved, old)
        if model := self._models.for_workflow(saved.id, old, secrets.values(), background=True):
            new = await refined(old, ids, said, model, regroups=True)
            # Cancelled half way, the store would hold a version that memory does not.
            await asyncio.shield(self._workflows.propose(saved, new, "model", SUMMARY))

    def _start(self, id_: str, work: Coroutine[None, None, None]) -> None:
        def ended(job: asyncio.Task[None]) -> None:
            fault = None if job.cancelled() else job.exception()
            if isinstance(fault, AlloyError):
                log.info("A draft stays as it was recorded; `alloyd model calls` says why.")
            elif fault:
                log.error("Refinement met a fault.", exc_info=fault)
            if self._jobs.get(id_) is job:
                del self._jobs[id_]
            self._feed.publish("status")

        if earlier := self._jobs.get(id_):
            earlier.cancel()
        self._jobs[id_] = asyncio.create_task(work)
        self._jobs[id_].add_done_callback(ended)

    async def on_forgotten(self, ids: list[str]) -> None:
        jobs = [self._jobs[id_] for id_ in ids if id_ in self._jobs]
        for job in jobs:
            job.cancel()
        await asyncio.gather(*jobs, return_exceptions=True)
        self._said = {id_: said for id_, said in self._said.items() if id_ not in ids}
        await self._calls.keep_only(self._owners)

    def _owners(self) -> set[str]:
        recording = self._recorder.current
        return {each.id for each in (*self._workflows.all(), recording) if each}
