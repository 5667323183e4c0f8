"""Stores the screenshots of runs: one stream a run, found again by the run's start time."""

import asyncio
import base64
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from alloyd.domain.pictures import PictureTaken
from alloyd.errors import NotFoundError
from alloyd.services.runs.log import Run
from alloyd.store.store import Store, Stream

PictureSink = Callable[[str, str, bytes], Awaitable[None]]


class PictureStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    @contextmanager
    def saving(self, run: Run, sites: str) -> Iterator[PictureSink]:
        """Gives a function that stores pictures until the block ends. Later ones are dropped."""
        label = {"run": run.id, "workflow": run.workflow_id, "sites": sites}
        stream: Stream | None = None
        turn = asyncio.Lock()
        is_open = True

        async def keep(node: str, step: str, jpeg: bytes) -> None:
            nonlocal stream
            picture = PictureTaken(node=node, step=step, jpeg=base64.b64encode(jpeg).decode())
            async with turn:
                if is_open:
                    stream = stream or await self._store.create(
                        "pictures", label, created=run.started
                    )
                    await self._store.append(stream.id, picture)

        try:
            yield keep
        finally:
            is_open = False

    async def of(self, run: Run) -> list[PictureTaken]:
        return [
            each.event
            for stream in await self._store.streams("pictures", run.started, run.started)
            if stream.label.get("run") == run.id
            for each in await self._store.read(stream.id)
            if isinstance(each.event, PictureTaken)
        ]

    async def get(self, run: Run, node: str, step: str) -> PictureTaken:
        for picture in reversed(await self.of(run)):
            if (picture.node, picture.step) == (node, step):
                return picture
        raise NotFoundError(
            "That step has no picture, or it has been forgotten; run the workflow again for one."
        )
