"""Gathers what the preflight of a run needs from the store and the settings."""

from collections.abc import Callable

from alloyd.domain.runs import Resumption, RunApproved
from alloyd.domain.workflows import Workflow
from alloyd.runner.preflight import Preflight
from alloyd.services.runs.condensed import run_id_of
from alloyd.services.runs.options import RunOptions
from alloyd.services.runs.plans import Plan
from alloyd.services.workflows.repository import SavedWorkflow
from alloyd.store.store import Store, StreamQuery


class Approvals:
    def __init__(self, store: Store, has_model: Callable[[], bool]) -> None:
        self._store = store
        self._has_model = has_model
        self._known: set[str] = set()

    async def preflight(self, plan: Plan, options: RunOptions) -> Preflight:
        earlier = options.resumes
        return Preflight(
            _left_to_do(plan.workflow, earlier) if earlier else plan.workflow,
            plan.values,
            set(plan.secrets),
            has_model=self._has_model(),
            asks_for_codes=options.waits,
            rehearse=options.rehearse,
            my_browser=plan.my_browser,
            is_untrusted=await self._is_untrusted(plan.saved),
        )

    async def first_approved(self, saved: SavedWorkflow) -> str | None:
        """The id of the run from which an imported workflow has been trusted."""
        if saved.changes[0].imported:
            async for stream in self._store.index.walk(StreamQuery("run", saved.id)):
                if any(isinstance(e.event, RunApproved) for e in await self._store.read(stream.id)):
                    return run_id_of(stream)
        return None

    async def _is_untrusted(self, saved: SavedWorkflow) -> bool:
        if saved.id not in self._known and await self.first_approved(saved):
            self._known.add(saved.id)
        return saved.changes[0].imported and saved.id not in self._known


def _left_to_do(workflow: Workflow, earlier: Resumption) -> Workflow:
    """The workflow less what the runs before this one have done."""
    nodes = (
        node.but(steps=tuple(s for s in node.steps if s.id not in earlier.commits))
        if node.id not in earlier.nodes or any(step.signs_in for step in node.steps)
        else node.but(steps=(), mode="replay", when=())
        for node in workflow.nodes
    )
    return workflow.but(nodes=tuple(nodes))
