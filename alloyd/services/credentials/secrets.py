"""The secrets of workflows. They live in the vault, never in the log, and are never given out."""

from alloyd.domain.http_auth import http_secret, is_http_secret, user_and_password
from alloyd.domain.traffic import origin
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Parameter, Workflow
from alloyd.errors import UsageError
from alloyd.remedies import advise
from alloyd.services.feed import Feed
from alloyd.services.runs.parameters import parameter_named
from alloyd.services.workflows.repository import SavedWorkflow
from alloyd.store.store import Vault


class Secrets:
    def __init__(self, vault: Vault, feed: Feed) -> None:
        self._vault = vault
        self._feed = feed

    async def put(self, saved: SavedWorkflow, name: str, value: str) -> Parameter:
        parameter = _storable(saved, name)
        if not value:
            raise UsageError("The secret is empty; give its value.")
        if parameter.name == parameter.site:
            user_and_password(value)
        await self._vault.put(saved.id, _key(parameter), value)
        self._feed.publish("workflow", saved.id)
        return parameter

    async def remove(self, saved: SavedWorkflow, name: str) -> Parameter:
        parameter = _storable(saved, name)
        await self._vault.delete(saved.id, _key(parameter))
        self._feed.publish("workflow", saved.id)
        return parameter

    async def stored(self, saved: SavedWorkflow, adapted: Workflow) -> dict[str, str]:
        return {
            each.name: value
            for each in await self.storable(saved, adapted)
            if (value := await self._vault.get(saved.id, _key(each))) is not None
        }

    async def names(self, saved: SavedWorkflow) -> list[str]:
        keys = await self._vault.names(saved.id)
        return [e.name for e in await self.storable(saved, saved.workflow) if _key(e) in keys]

    async def storable(self, saved: SavedWorkflow, workflow: Workflow) -> list[Parameter]:
        """Its secrets, with those for HTTP authentication that were stored after a run asked."""
        own = {each.name: each for each in workflow.parameters}
        keys = await self._vault.names(saved.id)
        sites = {key.rpartition(" at ")[2] for key in keys} - own.keys()
        later = (http_secret(site) for site in sorted(sites) if origin(site))
        return [
            *(each for each in own.values() if each.kind == "secret" and each.secret != "code"),
            *(each for each in later if _key(each) in keys),
        ]


def _key(parameter: Parameter) -> str:
    """The secret's vault name. It has the site, so that no edit can send the secret elsewhere."""
    return f"{parameter.name} at {parameter.site}"


def _storable(saved: SavedWorkflow, name: str) -> Parameter:
    if is_http_secret(origin(name), saved.workflow):
        return http_secret(origin(name))
    parameter = parameter_named(saved.workflow, name)
    if parameter.kind != "secret":
        raise UsageError(advise(f"{quoted(parameter.name)} is not a secret", "give_to_run"))
    if parameter.secret == "code":
        raise UsageError(
            advise(
                f"{quoted(parameter.name)} is a one-time code, which is never stored",
                "give_when_asked",
            )
        )
    return parameter
