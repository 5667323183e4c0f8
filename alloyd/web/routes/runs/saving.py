"""Routes for a run's table as a file, and for the folder in which a workflow's files are saved."""

import asyncio
import base64
from datetime import datetime

from alloyd.domain.base import Frozen
from alloyd.domain.destinations import Destination
from alloyd.domain.workflows import Workflow
from alloyd.errors import AlloyError, NotFoundError
from alloyd.services.container import Services
from alloyd.services.files.tables import tables_of
from alloyd.services.files.writing import checked
from alloyd.services.runs.log import Run
from alloyd.services.runs.workflow import workflow_of
from alloyd.sheets.collected import Format
from alloyd.web.route import Named, Route
from alloyd.web.routes.runs.files import FilePart
from alloyd.web.routes.runs.starting import RunId


class SaveSetting(Frozen):
    save_to: Destination | None
    """None: tables and downloads stay with their runs."""


class SetDestination(Named, SaveSetting):
    pass


class SaveRun(RunId):
    save_to: Destination


class SavedFiles(Frozen):
    files: tuple[str, ...]


class TableQuery(RunId):
    format: Format = "csv"
    output: str | None = None
    """The table's name, if there are several. Default: the first."""


async def destination(services: Services, request: Named) -> SaveSetting:
    """Where the workflow's runs save their tables and downloads."""
    id_ = services.workflows.find(request.name).id
    return SaveSetting(save_to=await services.files.destinations.get(id_))


async def set_destination(services: Services, request: SetDestination) -> SaveSetting:
    """Sets or clears where the workflow's runs save their tables and downloads."""
    id_ = services.workflows.find(request.name).id
    if request.save_to:
        await services.files.destinations.put(id_, checked(request.save_to))
    else:
        await services.files.destinations.remove([id_])
    services.feed.publish("status")
    return await destination(services, request)


async def save(services: Services, request: SaveRun) -> SavedFiles:
    """Saves the tables and downloads of a run that has ended."""
    run, workflow = await _run_and_workflow(services, request.id)
    to, moment = checked(request.save_to), datetime.fromtimestamp(run.started).astimezone()
    try:
        files = await services.files.save(run.id, workflow, run.outputs, to, moment)
    except AlloyError as error:
        raise AlloyError(f"{error}; give another file.") from None
    if not files:
        raise NotFoundError("That run has no table and no download; choose another.")
    return SavedFiles(files=files)


async def table(services: Services, request: TableQuery) -> FilePart:
    """The run's table as a whole file."""
    run, workflow = await _run_and_workflow(services, request.id)
    for name, found in tables_of(workflow, run.outputs).items():
        if request.output in (None, name):
            content = await asyncio.to_thread(found.file, request.format)
            return FilePart(content=base64.b64encode(content).decode())
    raise NotFoundError("That run has no such table; choose another.")


async def _run_and_workflow(services: Services, id_: str) -> tuple[Run, Workflow]:
    run = await services.runs.log.find(id_)
    return run, workflow_of(run, await services.runs.log.read(run.id), services.workflows)


ROUTES = (
    Route("GET", "/workflows/{name}/destination", Named, SaveSetting, destination),
    Route("POST", "/workflows/{name}/destination", SetDestination, SaveSetting, set_destination),
    Route("POST", "/runs/{id}/save", SaveRun, SavedFiles, save),
    Route("GET", "/runs/{id}/table", TableQuery, FilePart, table),
)
