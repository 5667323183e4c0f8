"""Builds the detailed view of a run: the status of each node and step, from the run's events."""

from collections.abc import Collection, Sequence
from typing import Literal

from alloyd.domain.base import Frozen
from alloyd.domain.lists import RowsListed
from alloyd.domain.runs import (
    CommitSent,
    NodeFinished,
    NodeStarted,
    Outcome,
    RowFinished,
    StepDone,
    demonstrated,
)
from alloyd.domain.wording import step_words
from alloyd.domain.workflows import Node, Workflow
from alloyd.runner.summary import titled
from alloyd.services.runs.downloads import Download
from alloyd.services.runs.log import Run
from alloyd.sheets.collected import Table
from alloyd.store.store import EventRecord

MAX_ROWS_SHOWN = 200


class StepDetail(Frozen):
    id: str
    status: Literal["waiting", "running", "done", "stopped", "not_reached"]
    words: str
    note: str | None
    commits: bool
    turn: str
    """The id under which its picture is kept. In a loop, it names the row."""
    picture: bool
    """There is one to fetch."""


class TablePreview(Frozen):
    name: str
    columns: list[str]
    rows: list[list[str]]
    """At most the first 200."""
    count: int


class NodeDetail(Frozen):
    id: str
    name: str
    """With the run's values filled in."""
    status: Outcome | Literal["waiting", "running", "not_reached", "skipped"]
    reason: str | None
    outputs: dict[str, str]
    steps: list[StepDetail]
    """In a loop, as for its latest row."""
    rows: list[RowFinished]
    listed: RowsListed | None
    """What its loop found, before it changed anything."""
    found: TablePreview | None
    """The first rows of that list."""
    table: TablePreview | None
    """The table that its loop gave. It is among the outputs too, as CSV."""


class StepLocation(Frozen):
    node: str
    step: str


class RunDetail(Run):
    nodes: list[NodeDetail]
    """Each after those that it waits for."""
    stopped_at: StepLocation | None
    """The step that `reason` is about."""
    downloads: list[Download]
    events: int
    """How many of the run's events this takes in."""


def detail(
    run: Run,
    workflow: Workflow,
    log: Sequence[EventRecord],
    pictured: Collection[tuple[str, str]],
    downloads: list[Download],
) -> RunDetail:
    events: dict[str | None, list[Frozen]] = {}
    for each in log:
        events.setdefault(getattr(each.event, "node", None), []).append(each.event)
    shown = [] if run.condensed else workflow.in_order()
    nodes = [_node(run, node, events.get(node.id, []), pictured) for node in shown]
    stops = (
        StepLocation(node=node.id, step=step.id)
        for node in sorted(nodes, key=lambda node: node.reason != run.reason)
        for step in node.steps
        if step.status == "stopped"
    )
    return RunDetail(
        **dict(run), nodes=nodes, stopped_at=next(stops, None), downloads=downloads, events=len(log)
    )


def _node(
    run: Run, node: Node, events: list[Frozen], pictured: Collection[tuple[str, str]]
) -> NodeDetail:
    began = any(isinstance(each, NodeStarted) for each in events)
    end = next((each for each in events if isinstance(each, NodeFinished)), None)
    done = {demonstrated(each.step): each for each in events if isinstance(each, StepDone)}
    ahead: Literal["waiting", "not_reached"] = "not_reached" if run.finished else "waiting"
    status = end.status if end else run.status if began else ahead
    # A run that was cut gives no step, so it is the first that was not done.
    undone = next((step.id for step in node.steps if step.id not in done), None)
    current = demonstrated(end.step or "") if end else undone if began else None
    current = None if status == "skipped" else current
    steps = []
    for step in node.steps if node.mode == "replay" or not began else ():
        did = done.get(step.id)
        shown = StepDetail(
            id=step.id,
            status="done" if did else "not_reached" if end else ahead,
            words=did.words if did else step_words(step, run.values),
            note=did.note if did else None,
            commits=step.commits,
            turn=did.step if did else step.id,
            picture=(node.id, did.step if did else step.id) in pictured,
        )
        if step.id == current:
            shown = shown.but(status="running" if status == "running" else "stopped")
        steps.append(shown)
    listed = next((each for each in events if isinstance(each, RowsListed)), None)
    name = node.loop.table if node.loop else ""
    return NodeDetail(
        listed=listed,
        found=_preview(name, listed.sample) if listed else None,
        table=_preview(name, end.outputs[name]) if end and name in end.outputs else None,
        id=node.id,
        name=titled(node, run.values),
        status=status,
        reason=end.reason if end else None,
        outputs=end.outputs if end else {},
        steps=_with_agents_steps(steps, node, events, status, pictured),
        rows=[each for each in events if isinstance(each, RowFinished)],
    )


def _preview(name: str, csv: str) -> TablePreview:
    table = Table.from_csv(csv)
    rows = [[row.get(each, "") for each in table.columns] for row in table.rows[:MAX_ROWS_SHOWN]]
    return TablePreview(name=name, columns=table.columns, rows=rows, count=len(table.rows))


def _with_agents_steps(
    steps: list[StepDetail],
    node: Node,
    events: list[Frozen],
    status: str,
    pictured: Collection[tuple[str, str]],
) -> list[StepDetail]:
    """The node's steps and what its agent did, in the order in which they were done."""
    own: dict[str, StepDetail] = {}
    order: dict[str, int] = {}
    for place, event in enumerate(events):
        if not isinstance(event, StepDone | CommitSent):
            continue
        order[event.step] = place
        if not event.step.startswith(f"{node.id}~"):
            continue
        earlier, did = own.get(event.step), event if isinstance(event, StepDone) else None
        own[event.step] = StepDetail(
            id=event.step,
            status="done" if did else "running" if status == "running" else "stopped",
            words=did.words if did else earlier.words if earlier else "Send a change",
            note=did.note if did else None,
            commits=did is None or bool(earlier and earlier.commits),
            turn=event.step,
            picture=(node.id, event.step) in pictured,
        )
    if not own:
        return steps
    # The steps that a successful repair stood in for were not left undone.
    kept = [each for each in steps if each.status == "done" or status != "succeeded"]
    return sorted([*kept, *own.values()], key=lambda each: order.get(each.turn, len(events)))
