"""Routes for answering a run's question, and resuming a run that stopped."""

from pydantic import Field

from alloyd.domain.workflows import Parameter
from alloyd.services.container import Services
from alloyd.services.runs.resuming import ResumeRequest
from alloyd.services.runs.unconfirmed import UnconfirmedCommit
from alloyd.web.route import Nothing, Route
from alloyd.web.routes.runs.starting import RunId, RunPreview, StartedRun, run_preview, started_run


class QuestionReply(RunId):
    question: str
    """The id of the run's open question."""
    go_on: bool = True
    code: str = Field(default="", repr=False)
    """It is kept in memory only."""


class ResumePreview(RunPreview):
    doubts: list[UnconfirmedCommit]
    secrets: list[Parameter]
    """Those that have a value, which `values` may replace for this run."""


async def answer(services: Services, request: QuestionReply) -> Nothing:
    """Approves, gives a one-time code, hands the browser back, or declines."""
    services.runs.questions.answer(request.id, request.question, request.go_on, request.code)
    return Nothing()


async def remainder(services: Services, request: ResumeRequest) -> ResumePreview:
    """What is left of a run that stopped, and what resuming it needs. Nothing is started."""
    ready = await services.resuming.prepare(request)
    preflight = await services.runs.preflight(ready.plan, ready.options)
    planned = run_preview(ready.plan, preflight, ready.request)
    planned = planned.but(missing=[*ready.redacted(), *planned.missing])
    secrets = [each for each in ready.plan.workflow.parameters if each.name in ready.plan.secrets]
    return ResumePreview(**dict(planned), doubts=ready.doubts, secrets=secrets)


async def resume(services: Services, request: ResumeRequest) -> StartedRun:
    """Starts a run that goes on where this one stopped. The start of its id is enough."""
    return await started_run(await services.resuming.resume(request), services)


ROUTES = (
    Route("POST", "/runs/{id}/answer", QuestionReply, Nothing, answer),
    Route("POST", "/runs/{id}/remainder", ResumeRequest, ResumePreview, remainder),
    Route("POST", "/runs/{id}/resume", ResumeRequest, StartedRun, resume),
)
