"""How much space Alloy's home takes, and what takes it."""

import asyncio
import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from alloyd.domain import batches, history, lists, model_calls, pictures, runs
from alloyd.domain.base import Frozen
from alloyd.domain.capture import events, routines
from alloyd.domain.scheduling import schedules
from alloyd.store import picture_files
from alloyd.store.store import Store


class Space(Frozen):
    """Bytes on disk. The parts add up to `total`."""

    total: int
    pictures: int
    runs: int
    """With batches, schedules and the log of model calls."""
    capture: int
    workflows: int
    downloads: int
    other: int
    """Keys, indexes, the extension, logs and the profile of Alloy's own browser."""


async def space_used(store: Store, home: Path) -> Space:
    """It reads neither the log nor the folder of pictures, so it stays quick as they grow."""
    by_type, picture_bytes = await store.sizes()

    def stored(*types: Iterable[type[Frozen]]) -> int:
        return sum(by_type.get(each.__name__, 0) for group in types for each in group)

    counted_apart = home / "downloads", home / "store" / picture_files.FOLDER
    downloads = await asyncio.to_thread(_folder_size, home / "downloads")
    total = await asyncio.to_thread(_folder_size, home, counted_apart) + downloads + picture_bytes
    parts = {
        "pictures": picture_bytes + stored(pictures.EVENTS),
        "runs": stored(
            runs.EVENTS, lists.EVENTS, batches.EVENTS, schedules.EVENTS, model_calls.EVENTS
        ),
        "capture": stored(events.EVENTS, routines.EVENTS),
        "workflows": stored(history.EVENTS),
        "downloads": downloads,
    }
    other = max(total - sum(parts.values()), 0)
    return Space(total=sum(parts.values()) + other, other=other, **parts)


def _folder_size(folder: Path, skipped: Collection[Path] = ()) -> int:
    size = 0
    for parent, folders, files in os.walk(folder):
        folders[:] = [each for each in folders if Path(parent, each) not in skipped]
        for name in files:
            with suppress(OSError):  # it has just been deleted
                size += Path(parent, name).lstat().st_size
    return size
