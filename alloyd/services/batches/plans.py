"""What a batch would do: its sheet read, checked and matched, before any row runs."""

import asyncio
import hashlib
import hmac
import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.domain.batches import BatchSheetRead, SheetRow
from alloyd.domain.commitments import may_change_a_site
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Workflow
from alloyd.errors import UsageError
from alloyd.parsing.dates import DateOrder
from alloyd.redaction.fields import named_kind, words_of
from alloyd.runner.preflight import Preflight
from alloyd.services.batches.browsers import checked_addresses
from alloyd.services.batches.sent_rows import loose_digest
from alloyd.services.credentials.secrets import Secrets
from alloyd.services.runs.parameters import parameter_named, values_and_secrets
from alloyd.services.runs.plans import Plan, RunRequest, plan
from alloyd.services.runs.service import MAX_UNATTENDED, Runs
from alloyd.sheets.grid import MAX_MB
from alloyd.sheets.table import Column, HiddenRows, Table, read_table

MAX_BROWSERS = 32


class BatchConcurrency(Frozen):
    at_once: int | None = Field(default=None, ge=1, le=MAX_UNATTENDED)
    """Rows at a time in each browser. Default: one."""
    browsers: tuple[str, ...] | None = Field(default=None, max_length=MAX_BROWSERS, repr=False)
    """Addresses of remote browsers. They see the logins, secrets and values that they use."""


class BatchRequest(RunRequest, BatchConcurrency):
    sheet: str
    """The path of a CSV or xlsx file on this machine, or of an upload."""
    dates: DateOrder | None = None
    """For dates such as 03/04/2026, where nothing else tells."""
    hidden_rows: HiddenRows | None = None
    """Whether a workbook's hidden or filtered rows count. Without it, such a sheet is refused."""
    allow_empty: bool = False
    """An empty cell enters nothing, instead of being refused."""
    again: bool = False
    """Runs every row, even if a batch has done it. One of these very rows is finished first."""
    only_new: bool = False
    """Rows that an earlier batch of this file has done keep that outcome."""


class BatchOptions(Frozen):
    """All that the rows' runs need. It holds secrets, so it is kept in the vault."""

    common: RunRequest
    workflow: Workflow
    """With `ask` applied once, since a model might read it otherwise for the next row."""
    rows: dict[int, dict[str, str]] = Field(repr=False)
    pace: BatchConcurrency

    async def plan(self, row: int, runs: Runs, secrets: Secrets) -> Plan:
        common = self.common
        saved = (await runs.plan(RunRequest(name=common.name, version=common.version))).saved
        request = common.but(ask=None, values=common.values | self.rows[row])
        request = request.but(my_browser=False) if self.pace.browsers else request
        adapted = await plan(replace(saved, workflow=self.workflow), request, secrets)
        return replace(adapted, saved=saved)


@dataclass(frozen=True)
class BatchPlan:
    first: Plan
    """That of the first row."""
    preflight: Preflight
    name: str
    """Of the file."""
    table: Table = field(repr=False)
    options: BatchOptions = field(repr=False)
    digests: list[str]

    @property
    def may_change(self) -> bool:
        return may_change_a_site(self.first.workflow)

    @property
    def fingerprint(self) -> str:
        """A hash of all rows in order, by which the same sheet is known again."""
        return hashlib.sha256("".join(self.digests).encode()).hexdigest()

    def sheet(self, mask: Callable[[str], str], key: bytes) -> BatchSheetRead:
        """The sheet as it is stored: masked, without secret columns, each row with its hashes."""
        kept = [each for each in self.table.columns if not is_secret(each)]
        names = [each.name for each in self.first.workflow.parameters if each.kind != "secret"]
        rows = []
        for row, digest in zip(self.table.rows, self.digests, strict=True):
            values = self.first.values | self.options.rows[row.number]
            loose = loose_digest(key, self.options.common.ask, (values.get(n, "") for n in names))
            cells = tuple(mask(row.cells[c.place]) for c in kept)
            rows.append(SheetRow(row=row.number, cells=cells, digest=digest, loose_digest=loose))
        return BatchSheetRead(headings=tuple(mask(c.heading) for c in kept), rows=tuple(rows))


def is_secret(column: Column) -> bool:
    """Whether the column holds secrets, by its parameter or else by its heading."""
    if column.parameter:
        return column.parameter.kind == "secret"
    return named_kind(words_of(column.heading)) is not None


async def plan_batch(request: BatchRequest, runs: Runs, secrets: Secrets, key: bytes) -> BatchPlan:
    checked_addresses(request.browsers or ())
    common = RunRequest(**{name: getattr(request, name) for name in RunRequest.model_fields})
    if request.browsers and request.my_browser:
        raise UsageError("A batch runs in your browser or in remote ones; choose one of the two.")
    base = await runs.plan(common.but(my_browser=False) if request.browsers else common)
    common = common.but(name=base.saved.id, version=base.saved.version, my_browser=base.my_browser)
    if not base.workflow.parameters:
        raise UsageError(
            f"{quoted(base.workflow.name)} has no parameters, so its rows could not differ; "
            "add one in the studio."
        )
    table = await asyncio.to_thread(_table, request, base)
    public = {each.name for each in base.workflow.parameters if each.kind != "secret"}
    named = {parameter_named(base.workflow, name).name for name in request.values}
    shared = {name: base.values[name] for name in named & public}

    def digest(values: dict[str, str]) -> str:
        # Not the version: a repair makes a new one, and the row would still be doubled.
        said = [request.ask, shared | {k: v for k, v in values.items() if k in public}]
        return hmac.digest(key, json.dumps(said, sort_keys=True).encode(), "sha256")[:12].hex()

    options = BatchOptions(
        common=common,
        workflow=base.workflow,
        rows={row.number: row.values for row in table.rows},
        pace=BatchConcurrency(at_once=request.at_once, browsers=request.browsers),
    )
    first = await options.plan(table.rows[0].number, runs, secrets)
    digests = [digest(row.values) for row in table.rows]
    return BatchPlan(
        first, await runs.preflight(first), Path(request.sheet).name, table, options, digests
    )


def _table(request: BatchRequest, base: Plan) -> Table:
    path, workflow = Path(request.sheet), base.workflow
    try:
        if not (path.is_absolute() and path.is_file()):
            raise UsageError(f"There is no file {quoted(path.name)}; give the path of a sheet.")
        with path.open("rb") as file:
            content = file.read(MAX_MB * 2**20 + 1)
    except OSError as error:
        raise UsageError(
            f"{quoted(path.name)} cannot be read ({error.strerror}); choose another copy."
        ) from None
    table = read_table(
        content,
        workflow.parameters,
        given={parameter_named(workflow, name).name for name in request.values},
        dates=request.dates,
        allow_empty=request.allow_empty,
        hidden_rows=request.hidden_rows,
    )
    for column in table.columns:
        if column.parameter is None or column.parameter.kind != "file":
            continue
        name, alone = column.parameter.name, workflow.but(parameters=(column.parameter,))
        for row in table.rows:
            try:
                row.values.update(
                    values_and_secrets(alone, {name: row.values[name]}, path.parent)[0]
                )
            except UsageError:
                raise UsageError(
                    f"{column.at(row.number)} names no file; give a full path, or one from the "
                    "sheet's folder."
                ) from None
    return table
