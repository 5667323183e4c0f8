"""What a run would do, and what it still needs from the user, worked out before it starts."""

import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.domain.consent import host_of
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Parameter, Workflow
from alloyd.errors import NeedsYouError
from alloyd.runner.preflight import Commit as Commit
from alloyd.runner.preflight import commits_of
from alloyd.services.generalization import Reader, read_without_model
from alloyd.services.parameters import values_and_secrets
from alloyd.services.secrets import Secrets
from alloyd.services.workflows import Saved

LONGEST_ASK = 2000


class RunRequest(Frozen):
    name: str
    version: int | None = None
    """Default: the latest. Give that of the plan, so that what runs is what was approved."""
    ask: Annotated[str, Field(max_length=LONGEST_ASK)] | None = None
    """A change for this run only, in words. It applies before `values`."""
    values: dict[str, str] = Field(default={}, repr=False)
    """By parameter. A secret given here is kept in memory only."""
    folder: str | None = None
    """Where files with relative names are."""
    approved: bool = False


@dataclass(frozen=True)
class Plan:
    saved: Saved
    workflow: Workflow
    """With the request's `ask` applied."""
    values: dict[str, str]
    secrets: dict[str, str] = field(repr=False)

    def hosts(self) -> str:
        """As they stand in the label of a stream."""
        return " ".join({host_of(site) for site in self.workflow.sites()})

    def commits(self) -> list[Commit]:
        return commits_of(self.workflow, self.values)

    def missing(self) -> list[Parameter]:
        used = {ref.name for step in self.workflow.steps() for ref in step.references()}
        lacking = used - self.values.keys() - self.secrets.keys()
        return [each for each in self.workflow.parameters if each.name in lacking]

    def obstacle(self, approved: bool) -> str | None:
        """Why it cannot start without the user."""
        if missing := self.missing():
            return self._how_to_give(missing[0])
        if not approved and (commits := self.commits()):
            sites = ", ".join(dict.fromkeys(each.site for each in commits))
            return (
                f"{quoted(self.workflow.name)} changes something on {sites}, and was not "
                "approved; run it again with --yes."
            )
        return None

    def _how_to_give(self, parameter: Parameter) -> str:
        name = parameter.name
        if parameter.kind != "secret":
            what = "PATH" if parameter.kind == "file" else "VALUE"
            return f"{quoted(name)} has no value; give one with --set {shlex.quote(name)}={what}."
        if parameter.secret == "code":
            return (
                f"{quoted(name)} is a one-time code; run this on a terminal to be asked for it, "
                f"or give it with --set {shlex.quote(name)}=CODE."
            )
        command = shlex.join(["alloyd", "secret", "set", self.workflow.name, name])
        return f"The secret {quoted(name)} is not set; store it with `{command}`."


async def plan(
    saved: Saved, request: RunRequest, secrets: Secrets, read: Reader = read_without_model
) -> Plan:
    workflow = saved.workflow
    if request.ask is not None:
        reading = await read(saved, request.ask)
        workflow = reading.applied(workflow)
        has_agent = any(node.mode == "agent" for node in workflow.nodes)
        may_change = has_agent or any(step.commits for step in workflow.steps())
        if reading.assumed and may_change:
            raise NeedsYouError(
                f"{' '.join(reading.assumed)} No site is changed on an assumption; give the "
                "values with --set, or check the change with `alloyd adapt`."
            )
    folder = Path(request.folder) if request.folder else None
    values, given = values_and_secrets(workflow, request.values, folder)
    return Plan(saved, workflow, values, await secrets.stored(saved, workflow) | given)
