"""Stores the screenshots of runs: one stream a run, found again by the run's start time."""

import asyncio
import base64
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from alloyd.domain.pictures import PictureStored, PictureTaken
from alloyd.errors import AlloyError, NotFoundError
from alloyd.services.runs.log import Run
from alloyd.services.runs.picture_worker import PictureWorker
from alloyd.store.store import EventRecord, Store, Stream

PictureSink = Callable[[str, str, bytes], Awaitable[None]]

BYTES_A_PICTURE = 11_000
SPARE_BYTES = 20_000
"""What a run may use beyond its pictures' shares. With them, ten steps stay under 150 KB."""
MAX_LAYERS = 16


class _Series:
    """One run's pictures, each stored as its change from the one before."""

    def __init__(self, store: Store, worker: PictureWorker) -> None:
        self.stored: list[PictureStored] = []
        self._store = store
        self._worker = worker
        self._last: bytes | None = None
        self._layers: tuple[str, ...] = ()
        self._spare = SPARE_BYTES
        self._turn = asyncio.Lock()

    async def add(self, stream_id: str, node: str, step: str, jpeg: bytes) -> None:
        async with self._turn:
            # On a full disk, or once the run is forgotten, the step goes without.
            with suppress(AlloyError):
                await self._add(stream_id, node, step, jpeg)

    async def _add(self, stream_id: str, node: str, step: str, jpeg: bytes) -> None:
        self._spare += BYTES_A_PICTURE
        if jpeg != self._last:
            before = self._last if len(self._layers) < MAX_LAYERS else None
            # A small change is always worth its best quality.
            allowance = max(self._spare, BYTES_A_PICTURE)
            layer, is_whole = await self._worker.layer(jpeg, before, allowance)
            if layer:
                key = await self._store.put_picture(stream_id, layer)
                self._last, self._layers = jpeg, (key,) if is_whole else (*self._layers, key)
                self._spare -= len(layer)
        picture = PictureStored(node=node, step=step, layers=self._layers)
        await self._store.append(stream_id, picture)
        self.stored.append(picture)


class PictureStore:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._worker = PictureWorker()
        self._going: dict[str, _Series] = {}
        self._storing: dict[asyncio.Task[None], str] = {}

    @contextmanager
    def saving(self, run: Run, sites: str) -> Iterator[PictureSink]:
        """Gives a function that takes pictures until the block ends. Later ones are dropped.

        They are converted and stored in the background, so that the run need not wait.
        """
        label = {"run": run.id, "workflow": run.workflow_id, "sites": sites}
        stream: Stream | None = None
        series = self._going[run.id] = _Series(self._store, self._worker)
        turn = asyncio.Lock()
        is_open = True

        async def keep(node: str, step: str, jpeg: bytes) -> None:
            nonlocal stream
            async with turn:
                if is_open:
                    # Made at once, so that forgetting the run finds it.
                    stream = stream or await self._store.create(
                        "pictures", label, created=run.started
                    )
                    task = asyncio.create_task(series.add(stream.id, node, step, jpeg))
                    self._storing[task] = run.id
                    task.add_done_callback(self._storing.pop)

        try:
            yield keep
        finally:
            is_open = False
            del self._going[run.id]

    async def flush(self, run_id: str | None = None) -> None:
        """Waits until the pictures taken so far are stored: that run's, or else all."""
        if tasks := [task for task, run in self._storing.items() if run_id in (None, run)]:
            await asyncio.wait(tasks)

    async def of(self, run: Run) -> list[PictureStored | PictureTaken]:
        if series := self._going.get(run.id):
            return [*series.stored]
        await self.flush(run.id)
        return [
            each.event
            for stream in await self._store.streams("pictures", run.started, run.started)
            if stream.label.get("run") == run.id
            for each in await self._store.read(stream.id)
            if isinstance(each.event, PictureStored | PictureTaken)
        ]

    async def get(self, run: Run, node: str, step: str) -> PictureTaken:
        for picture in reversed(await self.of(run)):
            if (picture.node, picture.step) == (node, step) and (
                whole := await self._whole(picture)
            ):
                return whole
        raise NotFoundError(
            "That step has no picture, or it has been forgotten; run the workflow again for one."
        )

    async def exported(self, record: EventRecord) -> EventRecord:
        """The event as an export has it: a picture itself, in place of the keys to its files."""
        if isinstance(record.event, PictureStored) and (whole := await self._whole(record.event)):
            return record.but(type=PictureTaken.__name__, event=whole)
        return record

    async def _whole(self, picture: PictureStored | PictureTaken) -> PictureTaken | None:
        if isinstance(picture, PictureTaken):
            return picture
        layers = tuple([await self._store.picture(key) or b"" for key in picture.layers])
        if not all(layers):
            return None
        jpeg = base64.b64encode(await self._worker.jpeg_of(layers)).decode()
        return PictureTaken(node=picture.node, step=picture.step, jpeg=jpeg)
