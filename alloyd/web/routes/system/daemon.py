"""Routes for the daemon's status, unlocking and stopping. They also answer while it is locked."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.services.feed import Change
from alloyd.services.lifecycle import Lifecycle, Status
from alloyd.services.space import Space, space_used
from alloyd.web.openapi import Json, document
from alloyd.web.route import Nothing, Route


class Unlock(Frozen):
    passphrase: str | None = Field(default=None, repr=False)
    """Or a recovery key. With neither, the keychain or the key file is tried again."""


class Folder(Frozen):
    path: str


async def extension(daemon: Lifecycle, _: Nothing) -> Folder:
    """The folder of the paired extension."""
    return Folder(path=str(daemon.extension))


async def status(daemon: Lifecycle, _: Nothing) -> Status:
    """What the daemon is doing."""
    return daemon.status()


async def space(daemon: Lifecycle, _: Nothing) -> Space:
    """How much space Alloy's home takes, and what takes it. It needs the store to be unlocked."""
    return await space_used(daemon.services.store, Path(daemon.status().home))


async def changes(daemon: Lifecycle, _: Nothing) -> AsyncGenerator[Change]:
    """A line for each change, until the daemon stops. The first is always `status`."""
    async with aclosing(daemon.feed.listen()) as feed:
        async for change in feed:
            yield change


async def unlock(daemon: Lifecycle, request: Unlock) -> Status:
    """Opens the store."""
    await daemon.unlock(request.passphrase)
    return daemon.status()


async def stop(daemon: Lifecycle, _: Nothing) -> Nothing:
    """Cancels any runs and ends the daemon."""
    daemon.stopping.set()
    return Nothing()


async def openapi(_: Lifecycle, __: Nothing) -> Json:
    """This API as an OpenAPI 3.1 document."""
    return await asyncio.to_thread(document)


ROUTES = (
    Route("GET", "/openapi.json", Nothing, Json, openapi, while_locked=True),
    Route("GET", "/status", Nothing, Status, status, while_locked=True),
    Route("GET", "/space", Nothing, Space, space, while_locked=True),
    Route("GET", "/extension", Nothing, Folder, extension, while_locked=True),
    Route("GET", "/changes", Nothing, Change, changes, while_locked=True),
    Route("POST", "/unlock", Unlock, Status, unlock, while_locked=True),
    Route("POST", "/stop", Nothing, Nothing, stop, while_locked=True),
)
