"""Routes for uploads and downloads. Files travel in base64 parts, as a body is at most 1 MB."""

import base64
from collections.abc import AsyncGenerator
from contextlib import aclosing

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.errors import UsageError
from alloyd.services.container import Services
from alloyd.services.runs.downloads import Download
from alloyd.services.runs.uploads import Upload
from alloyd.web.route import Nothing, Route
from alloyd.web.routes.runs.starting import RunId


class FilePart(Frozen):
    content: str = Field(repr=False)
    """In base64. A part of 512 KB fits a request."""


class UploadPart(FilePart):
    name: str
    """The file's name, as the site will see it."""
    id: str | None = None
    """For each part after the first: the id that the first was answered with."""
    offset: int = Field(default=0, ge=0)
    """How many bytes were sent before this part."""


class UploadId(Frozen):
    id: str


class DownloadId(RunId):
    name: str


async def upload(services: Services, request: UploadPart) -> Upload:
    """Takes a file of at most 50 MB for a file parameter. It is removed when its run ends."""
    try:
        content = base64.b64decode(request.content, validate=True)
    except ValueError:
        raise UsageError("The content is not base64; encode it.") from None
    return services.uploads.add(request.name, content, request.id, request.offset)


async def remove(services: Services, request: UploadId) -> Nothing:
    """Removes a file that will not be used after all."""
    services.uploads.remove(request.id)
    return Nothing()


async def downloads(services: Services, request: RunId) -> list[Download]:
    """The files that a run downloaded."""
    return services.downloads.of((await services.runs.log.get(request.id)).id)


async def download(services: Services, request: DownloadId) -> AsyncGenerator[FilePart]:
    """One downloaded file, part by part."""
    run = await services.runs.log.get(request.id)
    async with aclosing(services.downloads.parts(run.id, request.name)) as parts:
        async for part in parts:
            yield FilePart(content=base64.b64encode(part).decode())


ROUTES = (
    Route("POST", "/uploads", UploadPart, Upload, upload),
    Route("POST", "/uploads/{id}/remove", UploadId, Nothing, remove),
    Route("GET", "/runs/{id}/downloads", RunId, list[Download], downloads),
    Route("GET", "/runs/{id}/downloads/{name}", DownloadId, FilePart, download),
)
