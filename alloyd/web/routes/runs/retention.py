"""Routes for how long runs are kept."""

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.services.container import Services
from alloyd.web.route import Nothing, Route
from alloyd.web.routes.capture.preferences import MAX_RETENTION_DAYS


class RunRetentionDays(Frozen):
    detail_days: int = Field(ge=1, le=MAX_RETENTION_DAYS)
    """For steps, rows, tables and the calls to a model."""
    outcome_days: int = Field(ge=1, le=MAX_RETENTION_DAYS)
    """For status, values, short outputs and downloads. No less than `detail_days`."""


class RunRetentionState(RunRetentionDays):
    spares_old_runs: bool
    """There are runs from 0.1.0, which are kept whole until a retention is set."""


async def get(services: Services, _: Nothing) -> RunRetentionState:
    """How long runs are kept."""
    kept = services.choices.current.runs
    return RunRetentionState(
        detail_days=kept.detail_days,
        outcome_days=kept.outcome_days,
        spares_old_runs=await services.retention.spares_old_runs(),
    )


async def choose(services: Services, request: RunRetentionDays) -> RunRetentionState:
    """Sets how long all runs are kept, and forgets what is older."""
    await services.choices.keep_runs_for(request.detail_days, request.outcome_days)
    await services.retention.sweep()
    return await get(services, Nothing())


ROUTES = (
    Route("GET", "/retention/runs", Nothing, RunRetentionState, get),
    Route("POST", "/retention/runs", RunRetentionDays, RunRetentionState, choose),
)
