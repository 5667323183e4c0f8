"""Keeps which workflows assistants may run, and starts their calls.

A call gives only the values of plain parameters. Whether it is approved is decided here.
"""

from collections.abc import Collection, Mapping

from alloyd.domain.base import Frozen
from alloyd.domain.commitments import Commitment, commitment
from alloyd.domain.wording import quoted
from alloyd.errors import NotFoundError, UsageError
from alloyd.services.feed import Feed
from alloyd.services.records import VaultRecords
from alloyd.services.runs.log import Run
from alloyd.services.runs.plans import RunRequest
from alloyd.services.runs.service import Runs
from alloyd.services.tools.models import OfferedTool, tool_names, tool_of
from alloyd.services.workflows.approvals import newest_approved
from alloyd.services.workflows.repository import SavedWorkflow, Workflows
from alloyd.store.store import Vault


class Offer(Frozen):
    approved_version: int | None = None
    """The version whose changes the user has approved for every call."""
    my_browser: bool = False
    """The browser for which that approval was given."""


class Tools:
    def __init__(self, vault: Vault, workflows: Workflows, runs: Runs, feed: Feed) -> None:
        self._offers = VaultRecords(vault, "tools", Offer)
        self._workflows = workflows
        self._runs = runs
        self._feed = feed

    async def all(self) -> list[OfferedTool]:
        return [tool for tool, _ in await self._offered()]

    async def allow(self, saved: SavedWorkflow, approve_runs: bool) -> OfferedTool:
        """Offers the workflow. An approval is of the version given."""
        mine = self._runs.my_browser.is_chosen(saved.id)
        offer = Offer(approved_version=saved.version if approve_runs else None, my_browser=mine)
        await self._offers.put(saved.id, offer)
        self._feed.publish("status")
        return next(each for each in await self.all() if each.workflow_id == saved.id)

    async def withdraw(self, workflows: Collection[str]) -> None:
        await self._offers.remove(workflows)
        self._feed.publish("status")

    async def on_forgotten(self, workflows: Collection[str]) -> None:
        await self.withdraw(workflows)

    async def call(self, name: str, values: Mapping[str, str]) -> Run:
        """Starts a run of the tool. Only in the user's browser does it wait for a person."""
        found = [each for each in await self._offered() if each[0].name == name]
        if not found:
            raise NotFoundError(f"No tool is named {quoted(name)}; only the user can allow one.")
        [(tool, saved)] = found
        known = [each.name for each in tool.parameters]
        if unknown := values.keys() - known:
            takes = ", ".join(known) or "nothing"
            raise UsageError(f"{quoted(name)} does not take {quoted(min(unknown))}; give {takes}.")
        request = RunRequest(
            name=saved.id, version=saved.version, values=dict(values), approved=tool.approved
        )
        return await self._runs.start(request)

    async def _offered(self) -> list[tuple[OfferedTool, SavedWorkflow]]:
        every = [(each, await self._offers.get(each.id)) for each in self._workflows.all()]
        offered = [(saved, offer) for saved, offer in every if offer]
        tools = []
        for name, (saved, offer) in zip(tool_names([s for s, _ in offered]), offered, strict=True):
            version = offer.approved_version
            covered = version and newest_approved(saved, version, _commitment)
            is_same_browser = offer.my_browser == self._runs.my_browser.is_chosen(saved.id)
            approved = covered == saved.version and is_same_browser
            tools.append((tool_of(name, saved, approved, bool(version) and not approved), saved))
        return tools


def _commitment(saved: SavedWorkflow) -> Commitment:
    # A value that becomes a parameter is the caller's to choose, so that needs a new approval.
    workflow = saved.workflow
    return commitment(workflow, workflow.defaults()), commitment(workflow, {})
