"""The files that runs downloaded: one folder a run."""

import asyncio
import shutil
from collections.abc import AsyncGenerator
from pathlib import Path

from alloyd.domain.base import Frozen
from alloyd.domain.wording import quoted
from alloyd.errors import NotFoundError

_PART_BYTES = 3 * 2**17


class Download(Frozen):
    name: str
    size: int


class Downloads:
    """The download folders. A run's id is part of a path, so it must come from the store."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def folder(self, run: str) -> Path:
        return self._folder / run

    def of(self, run: str) -> list[Download]:
        files = sorted(each for each in self.folder(run).glob("*") if each.is_file())
        return [Download(name=each.name, size=each.stat().st_size) for each in files]

    async def parts(self, run: str, name: str) -> AsyncGenerator[bytes]:
        """Yields the file in chunks: at least one, even if it is empty."""
        if name not in {each.name for each in self.of(run)}:
            raise NotFoundError(f"That run has no download {quoted(name)}; run it again for one.")
        with (self.folder(run) / name).open("rb") as file:
            yield await asyncio.to_thread(file.read, _PART_BYTES)
            while part := await asyncio.to_thread(file.read, _PART_BYTES):
                yield part

    async def remove(self, run: str) -> None:
        if self.folder(run).exists():
            await asyncio.to_thread(shutil.rmtree, self.folder(run))
