"""Routes for a workflow's secrets. No route gives one back."""

from pydantic import Field

from alloyd.domain.workflows import Parameter
from alloyd.services.container import Services
from alloyd.web.route import Named, Route


class SecretName(Named):
    parameter: str


class Secret(SecretName):
    value: str = Field(repr=False)


async def put(services: Services, request: Secret) -> Parameter:
    """Stores a secret in the vault."""
    saved = services.workflows.find(request.name)
    return await services.secrets.put(saved, request.parameter, request.value)


async def remove(services: Services, request: SecretName) -> Parameter:
    """Destroys a stored secret."""
    return await services.secrets.remove(services.workflows.find(request.name), request.parameter)


ROUTES = (
    Route("POST", "/workflows/{name}/secrets", Secret, Parameter, put),
    Route("POST", "/workflows/{name}/secrets/remove", SecretName, Parameter, remove),
)
