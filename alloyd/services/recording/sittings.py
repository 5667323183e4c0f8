"""Caches the routine search's reading of capture by sitting: a spell of work with no long break.

Nothing is read until it is asked for, and nothing is kept but times, ids and keyed hashes.
"""

import asyncio
from collections.abc import Iterator

from alloyd.domain.actions import Action
from alloyd.routines.pieces import PieceChain, chains_in
from alloyd.services.capture.service import Capture
from alloyd.services.capture.timeline import STREAM_KIND, last_instant, period_of
from alloyd.store.store import Store, Stream

BREAK_SECONDS = 3600
MAX_SECONDS = 12 * 3600


class Sittings:
    def __init__(self, store: Store, capture: Capture, key: bytes) -> None:
        self._store = store
        self._capture = capture
        self._key = key
        self._reading = asyncio.Lock()
        # By the ids of its streams, so that forgetting any of them makes it another sitting.
        self._chains: dict[tuple[str, ...], list[PieceChain]] = {}
        self._grown: set[float] = set()

    @property
    def holds_any(self) -> bool:
        return bool(self._chains) or self._reading.locked()

    async def chains(self) -> list[PieceChain]:
        async with self._reading:
            sittings = list(_sittings(await self._store.streams(STREAM_KIND)))
            grown, self._grown = self._grown, set()
            unchanged = (_ids(s) for s in sittings if not any(each.created in grown for each in s))
            self._chains = {ids: self._chains[ids] for ids in unchanged if ids in self._chains}
            for streams in sittings:
                if (ids := _ids(streams)) not in self._chains:
                    until = last_instant(streams[-1].created)
                    actions = await self._capture.between(streams[0].created, until)
                    self._chains[ids] = await asyncio.to_thread(chains_in, actions, self._key)
            return [chain for chains in self._chains.values() for chain in chains]

    def on_actions(self, actions: list[Action]) -> None:
        if self.holds_any:
            self._grown |= {period_of(each.at) for each in actions}


def _ids(streams: list[Stream]) -> tuple[str, ...]:
    return tuple(stream.id for stream in streams)


def _sittings(streams: list[Stream]) -> Iterator[list[Stream]]:
    sitting: list[Stream] = []
    for stream in streams:
        if sitting and (
            stream.created - sitting[-1].created > BREAK_SECONDS
            or stream.created - sitting[0].created >= MAX_SECONDS
        ):
            yield sitting
            sitting = []
        sitting.append(stream)
    if sitting:
        yield sitting
