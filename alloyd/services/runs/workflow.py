"""Stores and restores the one-off changes that `run --ask` made to a run's workflow."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from alloyd.adapting.reader import adapt
from alloyd.domain.runs import Adaptation, RunStarted
from alloyd.domain.text import texts_in
from alloyd.domain.workflows import Workflow
from alloyd.errors import AlloyError
from alloyd.services.runs.log import Run
from alloyd.services.runs.plans import Plan
from alloyd.services.workflows.repository import Workflows
from alloyd.store.store import EventRecord


def adaptation_of(plan: Plan, mask: Callable[[str], str]) -> Adaptation:
    """What to store with the run. Text that came from the sentence is masked, as that is."""
    old, new = plan.saved.workflow, plan.workflow
    ids = {node.id for node in new.nodes}
    known = {*texts_in(old.model_dump()), *ids}

    def clean(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: clean(each) for key, each in value.items()}
        if isinstance(value, tuple):
            return tuple(map(clean, value))
        return mask(value) if isinstance(value, str) and value not in known else value

    nodes = tuple(clean(node.model_dump()) for node in new.nodes if node not in old.nodes)
    return Adaptation(dropped=tuple(n.id for n in old.nodes if n.id not in ids), nodes=nodes)


def workflow_of(run: Run, log: Sequence[EventRecord], workflows: Workflows) -> Workflow:
    saved = next((each for each in workflows.all() if each.id == run.workflow_id), None)
    if saved is None:
        return Workflow(name=run.workflow)
    workflow, start = saved.at(run.version).workflow, log[0].event if log else None
    if isinstance(start, RunStarted) and (change := start.adaptation):
        nodes = {node.id: node for node in (*workflow.nodes, *change.nodes)}
        return workflow.but(nodes=tuple(n for n in nodes.values() if n.id not in change.dropped))
    # A run of 0.1.0 stored only its sentence, and that redacted, so it may no longer apply.
    with suppress(AlloyError):
        return adapt(workflow, run.ask) if run.ask else workflow
    return workflow
