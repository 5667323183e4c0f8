"""Suggests the routines found in capture, and remembers which were accepted or dismissed."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from statistics import median

from alloyd.domain.actions import Action
from alloyd.domain.capture.routines import RoutineSettled
from alloyd.domain.consent import host_of
from alloyd.domain.history import RecordingEnded
from alloyd.errors import NotFoundError
from alloyd.remedies import advise
from alloyd.routines.habit import Habit, habit_of
from alloyd.routines.pieces import chains_in
from alloyd.routines.proposal import Proposal, proposal, samples, span
from alloyd.routines.search import Routine, hash_of, routines_in
from alloyd.services.capture.service import Capture
from alloyd.services.feed import Feed
from alloyd.services.recording.sittings import Sittings
from alloyd.services.workflows.repository import Revision, SavedWorkflow, Workflows
from alloyd.store.store import Store

MAX_SUGGESTED = 50
ID_LENGTH = 10
RECOUNT_SECONDS = 180
"""How long new capture gathers before it is searched unasked."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FoundRoutine:
    routine: Routine
    proposal: Proposal

    @property
    def id(self) -> str:
        return self.routine.hashes[0][:ID_LENGTH]

    @property
    def seconds(self) -> float:
        done = self.routine.occurrences
        return median(each[-1].until - min(piece.since for piece in each) for each in done)

    @property
    def habit(self) -> Habit | None:
        times = (each[0].since for each in self.routine.occurrences)
        return habit_of([datetime.fromtimestamp(each, UTC).astimezone() for each in times])


class Routines:
    def __init__(self, store: Store, capture: Capture, workflows: Workflows, feed: Feed) -> None:
        self.count = 0
        """How many were open at the last search."""
        self._store = store
        self._capture = capture
        self._workflows = workflows
        self._feed = feed
        self._key = store.derive("routines")
        self._sittings = Sittings(store, capture, self._key)
        self._searching = asyncio.Lock()
        self._settling = asyncio.Lock()
        self._demonstrated: dict[tuple[str, int], set[str]] = {}
        self._stale = asyncio.Event()
        self._urgent = asyncio.Event()

    async def keep_count(self) -> None:
        """Keeps `count` up to date as capture is added or forgotten, until it is cancelled."""
        if self._capture.on:
            self._stale.set()
        while await self._stale.wait():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._urgent.wait(), RECOUNT_SECONDS)
            self._stale.clear()
            self._urgent.clear()
            try:
                # With no flush, which would end the entry that the user is typing.
                await self._search()
            except Exception:
                log.exception("The search for routines failed, and waits for more capture.")

    async def suggested(self) -> list[FoundRoutine]:
        found = [await self._found(each) for each in (await self.open())[:MAX_SUGGESTED]]
        return [each for each in found if each]

    async def open(self) -> list[Routine]:
        """The routines that were neither accepted nor dismissed, and that no workflow does."""
        await self._capture.flush()
        return await self._search()

    async def find(self, id_: str) -> FoundRoutine:
        for routine in await self.open():
            is_it = any(each[:ID_LENGTH] == id_ for each in routine.hashes)
            if is_it and (found := await self._found(routine)):
                return found
        raise NotFoundError(advise("There is no such suggestion now", "list_suggestions"))

    async def accept(self, id_: str, name: str | None) -> SavedWorkflow:
        async with self._settling:
            found = await self.find(id_)
            workflow, actions = found.proposal
            workflow = workflow if name is None else workflow.but(name=name)
            summary = f"Found as a routine, done {len(found.routine.occurrences)} times"
            first = Revision(workflow, summary, "demonstration")
            saved = await self._workflows.create(first, RecordingEnded(actions=tuple(actions)))
            await self._settle(found)
            return saved

    async def dismiss(self, id_: str) -> None:
        async with self._settling:
            await self._settle(await self.find(id_))

    def on_actions(self, actions: list[Action]) -> None:
        self._sittings.on_actions(actions)
        if self._capture.on:
            self._stale.set()

    def on_forgotten(self) -> None:
        """What was derived from it goes at once."""
        if self._sittings.holds_any:
            self._stale.set()
            self._urgent.set()

    async def _search(self) -> list[Routine]:
        async with self._searching:
            chains = await self._sittings.chains()
            routines = await asyncio.to_thread(routines_in, chains, self._key)
            known = await self._settled() | await self._in_workflows() if routines else set()
            found = [each for each in routines if known.isdisjoint(each.hashes)]
            if (count := min(len(found), MAX_SUGGESTED)) != self.count:
                self.count = count
                self._feed.publish("status")
            return found

    async def _found(self, routine: Routine) -> FoundRoutine | None:
        read = [(each, await self._capture.between(*span(each))) for each in samples(routine)]
        proposed = await asyncio.to_thread(proposal, read)
        return FoundRoutine(routine, proposed) if proposed else None

    async def _settle(self, found: FoundRoutine) -> None:
        """Each has a stream of its own, labelled so that forgetting any of its sites finds it."""
        workflow, actions = found.proposal
        hosts = {host_of(url) for url in (*workflow.sites(), *(each.url for each in actions))}
        stream = await self._store.create("routines", {"sites": " ".join(hosts)})
        await self._store.append(stream.id, RoutineSettled(hashes=found.routine.hashes))
        await self._search()

    async def _settled(self) -> set[str]:
        return {
            each
            for stream in await self._store.streams("routines")
            for recorded in await self._store.read(stream.id)
            if isinstance(recorded.event, RoutineSettled)
            for each in recorded.event.hashes
        }

    async def _in_workflows(self) -> set[str]:
        known: dict[tuple[str, int], set[str]] = {}
        for saved in self._workflows.all():
            key = saved.id, sum(change.author == "demonstration" for change in saved.changes)
            read = self._demonstrated.get(key)
            known[key] = await self._hashes_in(saved) if read is None else read
        self._demonstrated = known
        return set().union(*known.values())

    async def _hashes_in(self, saved: SavedWorkflow) -> set[str]:
        return {
            hash_of(chain, self._key)
            for recorded in await self._store.read(saved.id)
            if isinstance(recorded.event, RecordingEnded)
            for chain in await asyncio.to_thread(chains_in, recorded.event.actions, self._key)
        }
