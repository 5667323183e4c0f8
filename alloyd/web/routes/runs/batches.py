"""Routes for batches: plan, start, follow, resume, cancel, and fetch the output."""

import asyncio
import base64
from collections.abc import AsyncGenerator
from contextlib import aclosing

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.domain.batches import BatchRowEnded
from alloyd.domain.workflows import Parameter
from alloyd.runner.preflight import Commit
from alloyd.services.batches.browsers import checked_addresses
from alloyd.services.batches.log import Batch
from alloyd.services.batches.output import Format, output
from alloyd.services.batches.plans import BatchConcurrency, BatchRequest, is_secret
from alloyd.services.container import Services
from alloyd.web.route import Route
from alloyd.web.routes.runs.files import FilePart
from alloyd.web.routes.runs.starting import RecentRunsQuery

_PART_BYTES = 512 * 1024


class ColumnMatch(Frozen):
    heading: str
    parameter: str | None
    """None: no run uses it."""
    example: str | None
    """Its value in the first row, as the site will get it. None for a secret."""


class BatchPreview(Frozen):
    name: str
    version: int
    total: int
    columns: list[ColumnMatch]
    fixed: dict[str, str]
    """The parameters that no column fills, with the value that every row gets."""
    commits: list[Commit]
    """What the user is asked to approve, in the words of the first row."""
    missing: list[Parameter]
    browsers: list[str]
    """The hosts of the remote browsers."""
    my_browser: bool
    same: Batch | None
    """An earlier batch of these very rows. Starting goes on with it."""
    done: int
    """How many of the rows earlier batches of the workflow have sent already."""


class BatchStartResult(Frozen):
    batch: Batch
    before: Batch | None
    """How it stood, if these rows were given before."""


class BatchId(Frozen):
    id: str
    """Its first letters are enough."""


class BatchResumption(BatchId, BatchConcurrency):
    """What is left out stays as it was."""


class BatchRowsQuery(BatchId):
    offset: int = Field(default=0, ge=0)
    limit: int = Field(default=100, ge=1, le=1000)
    troubled: bool = False
    """Only rows that ended otherwise than in success."""


class BatchRow(BatchRowEnded):
    cells: tuple[str, ...]


class BatchRows(Frozen):
    batch: Batch
    lost: list[str]
    """The hosts of the browsers that were lost."""
    matching: int
    rows: list[BatchRow]


class BatchOutputQuery(BatchId):
    format: Format = "csv"


async def plan(services: Services, request: BatchRequest) -> BatchPreview:
    """Reads the sheet and says what a batch would do. Nothing is started."""
    planned = await services.batches.plan(request)
    first, row = planned.first, planned.table.rows[0]
    before = await services.batches.earlier_batches(planned, again=request.again)
    columns = []
    for each in planned.table.columns:
        name = each.parameter.name if each.parameter else None
        example = None if is_secret(each) else row.values[name] if name else row.cells[each.place]
        columns.append(ColumnMatch(heading=each.heading, parameter=name, example=example))
    return BatchPreview(
        name=first.workflow.name,
        version=first.saved.version,
        total=len(planned.table.rows),
        columns=columns,
        fixed={name: value for name, value in first.values.items() if name not in row.values},
        commits=planned.preflight.commits(),
        missing=planned.preflight.missing(),
        browsers=checked_addresses(request.browsers or ()),
        my_browser=first.my_browser,
        same=before.same,
        done=len(before.done),
    )


async def start(services: Services, request: BatchRequest) -> BatchStartResult:
    """Starts a batch. If these rows were given before, it resumes or only returns that batch."""
    batch, before = await services.batches.start(request)
    return BatchStartResult(batch=batch, before=before)


async def recent(services: Services, request: RecentRunsQuery) -> list[Batch]:
    """The latest batches, newest first."""
    workflow_id = None if request.name is None else services.workflows.find(request.name).id
    return await services.batches.recent(workflow_id, request.limit)


async def rows(services: Services, request: BatchRowsQuery) -> BatchRows:
    """One batch as it stands, with a page of its rows."""
    state = await services.batches.state(request.id)
    hidden = ("succeeded", "waiting", "running") if request.troubled else ()
    found = [each for each in state.sheet.rows if state.rows[each.row].status not in hidden]
    page = found[request.offset : request.offset + request.limit]
    return BatchRows(
        batch=state.summary(),
        lost=state.lost,
        matching=len(found),
        rows=[BatchRow(**dict(state.rows[each.row]), cells=each.cells) for each in page],
    )


async def follow(services: Services, request: BatchId) -> AsyncGenerator[Batch]:
    """How the batch stands, now and after each row, until it stops."""
    async with aclosing(services.batches.follow(request.id)) as states:
        async for batch in states:
            yield batch


async def resume(services: Services, request: BatchResumption) -> Batch:
    """Runs the rows that are waiting, then those that failed having sent nothing."""
    pace = BatchConcurrency(at_once=request.at_once, browsers=request.browsers)
    return await services.batches.resume(request.id, pace)


async def cancel(services: Services, request: BatchId) -> Batch:
    """Begins no more rows, and answers once those under way have ended."""
    return await services.batches.cancel(request.id)


async def download(services: Services, request: BatchOutputQuery) -> AsyncGenerator[FilePart]:
    """The sheet with each row's status, reason and outputs, part by part."""
    state = await services.batches.state(request.id)
    content = await asyncio.to_thread(output, state, request.format)
    for offset in range(0, len(content), _PART_BYTES):
        yield FilePart(content=base64.b64encode(content[offset : offset + _PART_BYTES]).decode())


ROUTES = (
    Route("POST", "/workflows/{name}/batches/plan", BatchRequest, BatchPreview, plan),
    Route("POST", "/workflows/{name}/batches", BatchRequest, BatchStartResult, start),
    Route("GET", "/batches", RecentRunsQuery, list[Batch], recent),
    Route("GET", "/batches/{id}", BatchRowsQuery, BatchRows, rows),
    Route("GET", "/batches/{id}/progress", BatchId, Batch, follow),
    Route("POST", "/batches/{id}/resume", BatchResumption, Batch, resume),
    Route("POST", "/batches/{id}/cancel", BatchId, Batch, cancel),
    Route("GET", "/batches/{id}/output", BatchOutputQuery, FilePart, download),
)
