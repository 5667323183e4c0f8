"""Routes for schedules: preview, plan, add, list, change, run now and remove."""

import asyncio
from datetime import datetime
from itertools import islice
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.domain.runs import Outcome
from alloyd.domain.scheduling.schedules import MAX_OUTCOMES, DueSettled, Schedule
from alloyd.domain.scheduling.timetable import Timetable
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Workflow
from alloyd.editing.compare import Difference, differences
from alloyd.errors import UsageError
from alloyd.parsing.numbers import is_identifier, numbers_in
from alloyd.runner.preflight import Commit
from alloyd.runner.summary import titled
from alloyd.services.container import Services
from alloyd.services.files.tables import list_tables
from alloyd.services.schedules.options import (
    AmbiguousDateError,
    DateQuestion,
    ScheduleRequest,
    terms_at,
    timetable_in,
    wish_of,
)
from alloyd.web.route import Nothing, Route
from alloyd.web.routes.runs.starting import StartedRun

MAX_PREVIEWED = 1000
_FEW = 3


class TimesQuery(Frozen):
    when: str
    zone: str | None = None
    after: str | None = None
    """An ISO time, local to the zone unless it has an offset. Default: now."""
    count: int = Field(default=5, ge=1, le=MAX_PREVIEWED)


class NewSchedule(ScheduleRequest):
    name: str


class ScheduleId(Frozen):
    id: str
    """Or its first six characters, or the name of a workflow that has no other schedule."""


class ChangedSchedule(ScheduleRequest, ScheduleId):
    pass


class PlanSchedule(NewSchedule):
    replaces: str | None = None
    """The schedule that is being changed."""


class SchedulesQuery(Frozen):
    name: str | None = None


class ShowSchedule(ScheduleId):
    limit: int = Field(default=60, ge=1, le=MAX_OUTCOMES)


class SchedulePlan(Frozen):
    version: int
    question: DateQuestion | None = None
    """Nothing more is known until this is answered."""
    when: str = ""
    """How often it runs and in which zone, in words."""
    coming: list[str] = []
    values: dict[str, str] = Field(default={})
    """Of the first run."""
    commits: list[Commit] = []
    sites: list[str] = []
    my_browser: bool = False
    needs_approval: bool = False
    differences: list[Difference] = []
    """What a model made of `ask`."""


class ScheduleSummary(Frozen):
    id: str
    workflow_id: str
    workflow: str
    wish: ScheduleRequest
    """With the version that it runs. To change the schedule, send this back changed."""
    unapproved: int | None
    """The workflow's latest version, if that would commit something else."""
    my_browser: bool
    """Its runs are in the user's own browser."""
    browser_unapproved: bool
    """The workflow's choice of browser has changed since the schedule was approved."""
    state: Literal["waiting", "running", "retrying", "paused", "needs_browser"]
    reason: str | None
    """Why it paused itself, or waits for the user's browser."""
    coming: list[str]
    """The next few times, in its zone."""
    last: Outcome | Literal["missed"] | None


class DueOutcome(DueSettled):
    outputs: dict[str, str] = Field(default={})
    numbers: dict[str, float] = Field(default={})
    """The outputs that are one number, other than ids."""
    rows: dict[str, int] = Field(default={})
    """For each output that is a table, how many rows it has."""


class ScheduleDetail(ScheduleSummary):
    run: str | None
    """The run that is going, or that will be tried again."""
    outcomes: list[DueOutcome]
    """Newest first."""


async def preview(_: object, request: TimesQuery) -> list[str]:
    """The next times, as ISO strings in the zone."""
    table = timetable_in(request.when, request.zone)
    zone = ZoneInfo(table.zone)
    try:
        after = datetime.fromisoformat(request.after) if request.after else datetime.now(zone)
    except ValueError:
        after = None
    if not (after and 1971 <= after.year < 3000):
        raise UsageError(
            f"{quoted(request.after or '')} is no time from 1971 to 2999; "
            "write one like 2031-03-04T08:30."
        )
    return _coming(table, after.replace(tzinfo=after.tzinfo or zone).timestamp(), request.count)


def _coming(table: Timetable, after: float, count: int = _FEW) -> list[str]:
    return [table.local(each).isoformat() for each in islice(table.since(after), count)]


async def plan(services: Services, request: PlanSchedule) -> SchedulePlan:
    """When it would run, with what, and what needs approval. Nothing is stored."""
    schedules, saved = services.schedules, services.workflows.find(request.name)
    old = schedules.repository.find(request.replaces) if request.replaces else None
    try:
        terms, preflight = await schedules.plan(saved, request, old)
    except AmbiguousDateError as error:
        return SchedulePlan(version=request.version or saved.version, question=error.question)
    before = saved.at(terms.version).workflow
    return SchedulePlan(
        version=terms.version,
        when=terms.timetable.words(),
        coming=_coming(terms.timetable, schedules.clock()),
        values=dict(preflight.values),
        commits=preflight.commits(),
        sites=preflight.workflow.sites(),
        my_browser=terms.my_browser,
        differences=differences(before, preflight.workflow) if terms.edits else [],
        needs_approval=preflight.needs_approval and not (old and schedules.is_approved(old, terms)),
    )


def _listed(services: Services, schedule: Schedule) -> ScheduleSummary:
    schedules, begun, table = services.schedules, schedule.begun, schedule.terms.timetable
    going = begun and begun.run in services.runs.running
    worker = schedules.worker(schedule)
    idle: Literal["waiting", "retrying", "needs_browser"] = "retrying" if begun else "waiting"
    idle = "needs_browser" if worker.browser_wait else idle
    terms = terms_at(schedule.terms, schedules.repository.workflow_of(schedule))
    return ScheduleSummary(
        id=schedule.id,
        workflow_id=schedule.workflow_id,
        workflow=services.workflows.get(schedule.workflow_id).workflow.name,
        wish=wish_of(terms).but(version=terms.version),
        unapproved=schedules.unapproved(schedule),
        my_browser=worker.uses_my_browser,
        browser_unapproved=not worker.is_browser_approved,
        state="running" if going else "paused" if schedule.paused else idle,
        reason=schedule.paused.reason if schedule.paused else worker.browser_wait,
        coming=[table.local(each).isoformat() for each in islice(schedule.coming(), _FEW)],
        last=schedule.outcomes[-1].status if schedule.outcomes else None,
    )


async def add(services: Services, request: NewSchedule) -> ScheduleSummary:
    """Adds a schedule. One whose runs change something must be `approved`."""
    return _listed(services, await services.schedules.add(request.name, request))


async def list_schedules(services: Services, request: SchedulesQuery) -> list[ScheduleSummary]:
    """Every schedule, or those of one workflow, by the workflow's name."""
    owners = [services.workflows.find(request.name)] if request.name else services.workflows.all()
    schedules = services.schedules.repository.by_id.values()
    return [_listed(services, s) for each in owners for s in schedules if s.workflow_id == each.id]


async def show(services: Services, request: ShowSchedule) -> ScheduleDetail:
    """A schedule with its latest outcomes."""
    schedule = services.schedules.repository.find(request.id)
    workflow = services.schedules.repository.workflow_of(schedule).workflow
    latest = schedule.outcomes[::-1][: request.limit]
    return ScheduleDetail(
        **dict(_listed(services, schedule)),
        run=schedule.begun.run if schedule.begun else None,
        outcomes=[await _due_outcome(services, workflow, each) for each in latest],
    )


async def _due_outcome(services: Services, workflow: Workflow, settled: DueSettled) -> DueOutcome:
    outcome = DueOutcome(**dict(settled))
    if not settled.run:
        return outcome
    if run := await services.runs.log.summary(settled.run):
        tables = await asyncio.to_thread(list_tables, workflow, run.outputs)
        rows = {name: len(table.rows) for name, table in tables.items()}
        short = {name: t for name, t in run.outputs.items() if len(t) < 100 and name not in rows}
        read = {name: numbers_in(t) for name, t in short.items() if not is_identifier(name, t)}
        numbers = {name: float(min(each)) for name, each in read.items() if len(each) == 1}
        return outcome.but(
            reason=run.reason,
            remedies=run.remedies,
            outputs=run.outputs,
            numbers=numbers,
            rows=rows,
        )
    return outcome.but(run=None, reason="Its run was forgotten.")


async def edit(services: Services, request: ChangedSchedule) -> ScheduleSummary:
    """Replaces its terms. Other values, or a version that commits otherwise, need approval."""
    schedule = services.schedules.repository.find(request.id)
    return _listed(services, await services.schedules.edit(schedule, request))


async def pause(services: Services, request: ScheduleId) -> ScheduleSummary:
    """Pauses a schedule. A run that is going goes on to its end."""
    id_ = services.schedules.repository.find(request.id).id
    return _listed(services, await services.schedules.pause(id_))


async def resume(services: Services, request: ScheduleId) -> ScheduleSummary:
    """Ends a pause. The times that passed during the pause are not caught up."""
    id_ = services.schedules.repository.find(request.id).id
    return _listed(services, await services.schedules.resume(id_))


async def run_now(services: Services, request: ScheduleId) -> StartedRun:
    """Starts one extra run, also of a paused schedule."""
    id_ = services.schedules.repository.find(request.id).id
    run = await services.runs.log.get(await services.schedules.run_now(id_))
    nodes = services.workflows.get(run.workflow_id).at(run.version).workflow.nodes
    return StartedRun(**dict(run), nodes={node.id: titled(node, run.values) for node in nodes})


async def remove(services: Services, request: ScheduleId) -> Nothing:
    """Destroys it with its values and outcomes. Its runs stay."""
    await services.schedules.remove([services.schedules.repository.find(request.id).id])
    return Nothing()


ROUTES = (
    Route("GET", "/schedule-preview", TimesQuery, list[str], preview, while_locked=True),
    Route("POST", "/workflows/{name}/schedules/plan", PlanSchedule, SchedulePlan, plan),
    Route("POST", "/workflows/{name}/schedules", NewSchedule, ScheduleSummary, add),
    Route("GET", "/schedules", SchedulesQuery, list[ScheduleSummary], list_schedules),
    Route("GET", "/schedules/{id}", ShowSchedule, ScheduleDetail, show),
    Route("POST", "/schedules/{id}/edit", ChangedSchedule, ScheduleSummary, edit),
    Route("POST", "/schedules/{id}/pause", ScheduleId, ScheduleSummary, pause),
    Route("POST", "/schedules/{id}/resume", ScheduleId, ScheduleSummary, resume),
    Route("POST", "/schedules/{id}/run", ScheduleId, StartedRun, run_now),
    Route("POST", "/schedules/{id}/remove", ScheduleId, Nothing, remove),
)
