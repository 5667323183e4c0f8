"""Routes for which model is used, and what was sent to it. No route gives its key back."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from alloyd.domain.base import Frozen
from alloyd.domain.model_calls import DEFAULT_CONTEXT, Endpoint
from alloyd.domain.validation import must_be
from alloyd.errors import NeedsYouError
from alloyd.llm.errors import ModelError
from alloyd.services.container import Services
from alloyd.services.models.log import LoggedCall
from alloyd.web.route import Named, Nothing, Route


class ModelState(Frozen):
    endpoint: Endpoint | None
    source: Literal["environment", "settings"] | None
    has_key: bool
    leaves: str | None
    """What leaves the machine, if the model is not on it."""
    refining: list[str]
    """The ids of the workflows that it is working on."""


class ModelChoice(Frozen):
    model: Annotated[
        str,
        StringConstraints(strip_whitespace=True, pattern=r"^[!-~]{1,200}$"),
        must_be("the name as its server lists it, with no spaces, in at most 200 characters"),
    ]
    url: Annotated[str, Field(max_length=2000)] | None = None
    """Default: OPENAI_BASE_URL, or else OpenAI's own."""
    key: Annotated[str, Field(max_length=8000)] | None = Field(default=None, repr=False)
    """Default: the stored one, if the address stays the same."""
    context: int = Field(default=DEFAULT_CONTEXT, ge=1024, le=10_000_000)
    agreed: bool = False
    """The user has read what will leave the machine."""


class ModelNotice(Frozen):
    leaves: str | None


class ModelTrial(Frozen):
    answers: bool
    calls_tools: bool
    words: str
    """The outcome as a sentence, with the server's own words for a fault."""


class LatestCalls(Frozen):
    limit: int = Field(default=20, ge=1, le=1000)
    run: str | None = None


async def show(services: Services, _: Nothing) -> ModelState:
    """The model in use, if any."""
    models = services.models
    return ModelState(
        endpoint=models.endpoint,
        source=models.source,
        has_key=bool(models.key),
        leaves=models.endpoint.leaves if models.endpoint else None,
        refining=services.refinement.busy,
    )


async def preview(services: Services, request: ModelChoice) -> ModelNotice:
    """What would leave the machine with this choice. Nothing is stored or sent."""
    endpoint = services.models.checked(request.model, request.url, request.context)
    return ModelNotice(leaves=endpoint.leaves)


async def choose(services: Services, request: ModelChoice) -> ModelState:
    """Chooses the model, and stores its key as a secret. A remote one must be `agreed`."""
    endpoint = services.models.checked(request.model, request.url, request.context)
    if endpoint.leaves and not request.agreed:
        raise NeedsYouError(f"{endpoint.leaves} Agree to that first.")
    await services.models.choose(endpoint, request.key)
    return await show(services, Nothing())


async def try_out(services: Services, _: Nothing) -> ModelTrial:
    """Sends the model one fixed request, to see whether it answers and can call tools."""
    try:
        if await services.models.calls_tools():
            return ModelTrial(answers=True, calls_tools=True, words="It answers, and calls tools.")
    except ModelError as error:
        return ModelTrial(answers=False, calls_tools=False, words=str(error))
    words = (
        "It answers, but cannot call tools. It can word drafts; "
        "sentences, agent nodes and repair need another model."
    )
    return ModelTrial(answers=True, calls_tools=False, words=words)


async def unset(services: Services, _: Nothing) -> ModelState:
    """No model is called from now on. Its key is destroyed."""
    await services.models.unset()
    return await show(services, Nothing())


async def calls(services: Services, request: LatestCalls) -> list[LoggedCall]:
    """What was sent, to whom, and the tokens. Newest first."""
    return await services.models.log.latest(request.limit, request.run)


async def refine(services: Services, request: Named) -> Nothing:
    """Has the model reword a workflow, in the background."""
    services.refinement.request(services.workflows.find(request.name))
    return Nothing()


ROUTES = (
    Route("GET", "/model", Nothing, ModelState, show),
    Route("POST", "/model/preview", ModelChoice, ModelNotice, preview),
    Route("POST", "/model", ModelChoice, ModelState, choose),
    Route("POST", "/model/trial", Nothing, ModelTrial, try_out),
    Route("POST", "/model/unset", Nothing, ModelState, unset),
    Route("GET", "/model/calls", LatestCalls, list[LoggedCall], calls),
    Route("POST", "/workflows/{name}/refine", Named, Nothing, refine),
)
