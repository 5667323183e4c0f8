"""Every workflow with its versions, in memory. Each is one stream of `Changed` events."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

from alloyd.domain import history
from alloyd.domain.base import Frozen
from alloyd.domain.history import Author, Changed, RecordingStarted
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Workflow
from alloyd.errors import AlloyError, NotFoundError, UsageError
from alloyd.services import names
from alloyd.services.feed import Feed
from alloyd.store.store import Recorded, Store


@dataclass(frozen=True)
class Saved:
    """A workflow as of one version."""

    id: str
    workflow: Workflow = history.BLANK
    changes: tuple[Changed, ...] = ()
    times: tuple[float, ...] = ()
    """When each change was made."""

    @property
    def version(self) -> int:
        return len(self.changes)

    def after(self, log: Iterable[Recorded]) -> "Saved":
        made = [(each.event, each.at) for each in log if isinstance(each.event, Changed)]
        changes = tuple(change for change, _ in made)
        workflow = reduce(history.apply, changes, self.workflow)
        times = tuple(at for _, at in made)
        return Saved(self.id, workflow, self.changes + changes, self.times + times)

    def at(self, version: int | None) -> "Saved":
        if version in (None, self.version):
            return self
        if not 1 <= version <= self.version:
            raise UsageError(
                f"{quoted(self.workflow.name)} has no version {version}; "
                f"choose one from 1 to {self.version}."
            )
        changes = self.changes[:version]
        workflow = reduce(history.apply, changes, history.BLANK)
        return Saved(self.id, workflow, changes, self.times[:version])


class Recording(Frozen):
    id: str
    """That of the workflow which it will become, unless it is recorded `onto` one."""
    name: str
    since: float
    paused: bool = False
    onto: str | None = None
    """The id of the workflow that it adds to."""
    node: str | None = None
    """The id of the node that is recorded anew."""


class Workflows:
    def __init__(self, store: Store, feed: Feed) -> None:
        self._store = store
        self._feed = feed
        self._saved: dict[str, Saved] = {}
        self._writing = asyncio.Lock()

    async def load(self) -> Recording | None:
        """Returns the recording that the last daemon left open."""
        recording = None
        for stream in await self._store.streams("workflow"):
            log = await self._store.read(stream.id)
            # What follows a damaged event builds on it, so the last sound version stands.
            sound = [each for place, each in enumerate(log, 1) if each.version == place]
            saved = Saved(stream.id).after(sound)
            if saved.version:
                self._saved[stream.id] = saved
            elif self._is_damaged(stream.id):
                continue
            elif log and isinstance(last := log[-1].event, RecordingStarted):
                recording = Recording(id=stream.id, name=stream.label["name"], since=last.since)
        return recording

    def all(self) -> list[Saved]:
        return sorted(self._saved.values(), key=lambda each: names.folded(each.workflow.name))

    def find(self, name: str) -> Saved:
        if saved := self._named(name):
            return saved
        known = (each.workflow.name for each in self._saved.values())
        way_out = names.suggestion(name, known, "`alloyd list` shows those that exist.")
        raise NotFoundError(f"There is no workflow named {quoted(name)}; {way_out}")

    def unused(self, name: str) -> str:
        """The name, tidied, if a new workflow may have it."""
        name = names.checked(name)
        if taken := self._named(name):
            raise UsageError(
                f"A workflow named {quoted(taken.workflow.name)} exists already; choose another "
                "name, or remove it with `alloyd forget --workflow NAME`."
            )
        return name

    async def save(
        self, base: Saved, workflow: Workflow, author: Author, summary: str, *before: Frozen
    ) -> Saved:
        """Adds the version after `base`. The events in `before` are stored in the same write."""
        async with self._writing:
            if self._saved.get(base.id, Saved(base.id)).version != base.version:
                raise AlloyError("The workflow has changed meanwhile; look at it and try again.")
            if self._is_damaged(base.id):
                raise AlloyError("This workflow's history is damaged; restore it from a backup.")
            if names.folded(workflow.name) != names.folded(base.workflow.name):
                self.unused(workflow.name)
            change = history.difference(base.workflow, workflow, author, summary)
            saved = base.after(await self._store.append(base.id, *before, change))
            self._saved[base.id] = saved
        self._feed.publish("workflow", base.id)
        return saved

    async def forget(self, ids: list[str]) -> None:
        """Their secrets go with them."""
        async with self._writing:
            await self._store.forget(ids)
            for id_ in ids:
                self._saved.pop(id_, None)
                self._feed.publish("workflow", id_)

    def _named(self, name: str) -> Saved | None:
        wanted = names.folded(name)
        return next(
            (each for each in self._saved.values() if names.folded(each.workflow.name) == wanted),
            None,
        )

    def _is_damaged(self, id_: str) -> bool:
        return any(damage.stream == id_ for damage in self._store.damaged)
