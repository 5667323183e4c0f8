"""Loads and stores workflows and their versions. Each is one stream, and all are kept in memory."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from alloyd.domain import history
from alloyd.domain.base import Frozen
from alloyd.domain.history import Author, Changed, RecordingEnded, RecordingStarted
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Workflow
from alloyd.editing.merge import merged, user_marks
from alloyd.errors import AlloyError, NotFoundError, UsageError
from alloyd.remedies import advise
from alloyd.services import names
from alloyd.services.feed import Feed
from alloyd.store.store import EventRecord, Store


@dataclass(frozen=True)
class SavedWorkflow:
    """A workflow as of one version."""

    id: str
    workflow: Workflow = history.BLANK
    changes: tuple[Changed, ...] = ()
    times: tuple[float, ...] = ()
    """When each change was made."""

    @property
    def version(self) -> int:
        return len(self.changes)

    def after(self, log: Iterable[EventRecord]) -> "SavedWorkflow":
        made = [(each.event, each.at) for each in log if isinstance(each.event, Changed)]
        changes = tuple(change for change, _ in made)
        workflow = history.fold(self.workflow, changes)
        times = tuple(at for _, at in made)
        return SavedWorkflow(self.id, workflow, self.changes + changes, self.times + times)

    def at(self, version: int | None) -> "SavedWorkflow":
        if version in (None, self.version):
            return self
        if not 1 <= version <= self.version:
            raise UsageError(
                f"{quoted(self.workflow.name)} has no version {version}; "
                f"choose one from 1 to {self.version}."
            )
        changes = self.changes[:version]
        workflow = history.fold(history.BLANK, changes)
        return SavedWorkflow(self.id, workflow, changes, self.times[:version])


class Recording(Frozen):
    id: str
    """Also the id of the workflow that it becomes, unless it is recorded `onto` one."""
    name: str
    since: float
    paused: bool = False
    onto: str | None = None
    """The id of the workflow that it adds to."""
    node: str | None = None
    """The id of the node that is recorded anew."""


@dataclass(frozen=True)
class Revision:
    """A version that is yet to be stored."""

    workflow: Workflow
    summary: str
    author: Author = "user"
    move: Literal["undo", "redo"] | None = None
    template: bool = False
    imported: bool = False

    def after(self, old: Workflow) -> Changed:
        change = history.difference(old, self.workflow, self.author, self.summary)
        return change.but(move=self.move, template=self.template, imported=self.imported)


class Workflows:
    def __init__(self, store: Store, feed: Feed) -> None:
        self._recording: Recording | None = None
        self.on_changed: list[Callable[[str], None]] = []
        self.on_forgotten: list[Callable[[list[str]], Awaitable[None]]] = []
        self._store = store
        self._feed = feed
        self._saved: dict[str, SavedWorkflow] = {}
        self._writing = asyncio.Lock()

    async def load(self) -> Recording | None:
        """Reads every workflow. Returns the recording that the last daemon left open, if any."""
        begun: list[Recording] = []
        ended: set[str | None] = set()
        for stream in await self._store.streams("workflow"):
            saved, started, done = await self._store.project(
                stream.id, partial(_project, stream.id)
            )
            ended |= done
            if saved.version:
                self._saved[stream.id] = saved
            elif started and not self._store.is_damaged(stream.id):
                begun.append(Recording(id=stream.id, name=stream.label["name"], **dict(started)))
        # A crash can come between saving what was recorded onto a workflow and clearing up.
        spent = [e.id for e in begun if e.id in ended or e.onto not in (None, *self._saved)]
        if spent:
            await self._store.forget(spent)
        return next((each for each in reversed(begun) if each.id not in spent), None)

    def all(self) -> list[SavedWorkflow]:
        return sorted(self._saved.values(), key=lambda each: names.folded(each.workflow.name))

    def find(self, name: str) -> SavedWorkflow:
        """The workflow with that id or name."""
        if saved := self._saved.get(name) or self._named(name):
            return saved
        known = (each.workflow.name for each in self._saved.values())
        cause = f"There is no workflow named {quoted(name)}"
        raise NotFoundError(names.suggestion(cause, name, known, "list_workflows"))

    def get(self, id_: str) -> SavedWorkflow:
        if id_ not in self._saved:
            raise NotFoundError(advise("That workflow was deleted", "list_workflows"))
        return self._saved[id_]

    def reserve_name(self, recording: Recording | None) -> None:
        """Keeps the open recording's name from other workflows. None frees it."""
        self._recording = recording

    def is_taken(self, name: str, by_other_than: str | None = None) -> bool:
        holders = [saved.id] if (saved := self._named(name)) else []
        begun = self._recording
        if begun and not begun.onto and names.folded(begun.name) == names.folded(name):
            holders.append(begun.id)
        return any(id_ != by_other_than for id_ in holders)

    def unused(self, name: str, by_other_than: str | None = None) -> str:
        """The name, tidied, if a new workflow may have it."""
        name = names.checked(name)
        if self.is_taken(name, by_other_than):
            raise UsageError(advise(f"A workflow named {quoted(name)} exists already", "rename"))
        return name

    async def create(self, first: Revision, *before: Frozen) -> SavedWorkflow:
        async with self._writing:
            name = self.unused(first.workflow.name)
            stream = await self._store.create("workflow", {"name": name})
            first = replace(first, workflow=first.workflow.but(name=name))
            return await self._write(SavedWorkflow(stream.id), [first], before)

    async def save(
        self, base: SavedWorkflow, workflow: Workflow, author: Author, summary: str, *before: Frozen
    ) -> SavedWorkflow:
        return await self.save_all(base, [Revision(workflow, summary, author)], *before)

    async def save_all(
        self, base: SavedWorkflow, revisions: Sequence[Revision], *before: Frozen
    ) -> SavedWorkflow:
        """Adds the versions after `base`. The events in `before` are stored in the same write."""
        async with self._writing:
            if self._saved.get(base.id, SavedWorkflow(base.id)).version != base.version:
                raise AlloyError("The workflow has changed meanwhile; look at it and try again.")
            return await self._write(base, revisions, before)

    async def change(
        self, id_: str, revise: Callable[[SavedWorkflow], Revision], *, always: bool = False
    ) -> SavedWorkflow:
        """Stores a revision of the latest version. Unless `always`, not if it changes nothing."""
        async with self._writing:
            latest = self.get(id_)
            revision = revise(latest)
            if revision.workflow == latest.workflow and not always:
                return latest
            return await self._write(latest, [revision], ())

    async def propose(
        self,
        base: SavedWorkflow,
        proposal: Workflow,
        author: Literal["model", "repair"],
        summary: str,
    ) -> SavedWorkflow:
        """Takes what `proposal` changes in `base`, except what the user has ever edited.

        `base` may be an older version. If nothing is left, no version is added.
        """

        def revise(latest: SavedWorkflow) -> Revision:
            marks = user_marks(latest.changes)
            return Revision(
                merged(base.workflow, proposal, latest.workflow, marks), summary, author
            )

        return await self.change(base.id, revise)

    async def forget(self, ids: list[str]) -> None:
        """Destroys the workflows with their secrets, then calls `on_forgotten`."""
        async with self._writing:
            await self._store.forget(ids)
            for id_ in ids:
                self._saved.pop(id_, None)
                self._feed.publish("workflow", id_)
        for listener in self.on_forgotten:
            await listener(ids)

    async def _write(
        self, base: SavedWorkflow, revisions: Sequence[Revision], before: Sequence[Frozen]
    ) -> SavedWorkflow:
        if self._store.is_damaged(base.id):
            raise AlloyError("This workflow's history is damaged; restore it from a backup.")
        if (name := revisions[-1].workflow.name) != base.workflow.name:
            self.unused(name, base.id)
        olds = [base.workflow, *(each.workflow for each in revisions)]
        changes = [each.after(old) for each, old in zip(revisions, olds, strict=False)]
        saved = base.after(await self._store.append(base.id, *before, *changes))
        self._saved[base.id] = saved
        self._feed.publish("workflow", base.id)
        for listener in self.on_changed:
            listener(base.id)
        return saved

    def _named(self, name: str) -> SavedWorkflow | None:
        wanted = names.folded(name)
        return next(
            (each for each in self._saved.values() if names.folded(each.workflow.name) == wanted),
            None,
        )


def _project(
    id_: str, _: object, log: list[EventRecord]
) -> tuple[SavedWorkflow, RecordingStarted | None, set[str | None]]:
    """A stream's workflow, the recording that began it, and the ids of those saved into it."""
    # What follows a damaged event builds on it, so the last sound version stands.
    sound = [each for place, each in enumerate(log, 1) if each.version == place]
    started = next((e.event for e in log[:1] if isinstance(e.event, RecordingStarted)), None)
    ended = {e.event.recording for e in log if isinstance(e.event, RecordingEnded)}
    return SavedWorkflow(id_).after(sound), started, ended
