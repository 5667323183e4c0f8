"""Saves the targets that a successful run found in a changed page, as one edit."""

import logging
from collections.abc import Collection, Mapping, Sequence

from alloyd.domain.actions import Action
from alloyd.domain.history import Changed
from alloyd.domain.steps import Step
from alloyd.domain.wording import step_words
from alloyd.domain.workflows import Workflow
from alloyd.errors import AlloyError
from alloyd.redaction.redactor import Redactor
from alloyd.redaction.scrubber import Scrubber
from alloyd.runner.inputs import DETOUR
from alloyd.services.capture.service import Capture
from alloyd.services.workflows.repository import SavedWorkflow, Workflows

log = logging.getLogger(__name__)


class Repairs:
    def __init__(self, workflows: Workflows, capture: Capture) -> None:
        self._workflows = workflows
        self._capture = capture

    def latest(self, ran: SavedWorkflow) -> SavedWorkflow | None:
        return next((each for each in self._workflows.all() if each.id == ran.id), None)

    async def save(
        self, ran: SavedWorkflow, found: Sequence[Step], secrets: Collection[str]
    ) -> None:
        """Saves the repaired steps. A failure is only logged: the next run finds them again."""
        if not (latest := self.latest(ran)):
            return
        redactor = self._capture.redactor
        clean = [_redacted(step, redactor) for step in found if not _quotes(step, secrets)]
        if not (steps := worth_saving(clean, ran.workflow, latest)):
            return
        summary = _summary([s for s in ran.workflow.steps() if {s.id, DETOUR + s.id} & {*steps}])
        try:
            await self._workflows.save(latest, repaired(latest.workflow, steps), "repair", summary)
        except AlloyError as error:
            log.warning("A repair was not saved: %s", error)


def repaired(workflow: Workflow, steps: Mapping[str, Step]) -> Workflow:
    def instead(step: Step) -> list[Step]:
        return [*filter(None, [steps.get(DETOUR + step.id)]), steps.get(step.id, step)]

    nodes = (
        node.but(steps=tuple(new for step in node.steps for new in instead(step)))
        for node in workflow.nodes
    )
    return workflow.but(nodes=tuple(nodes))


def worth_saving(found: Sequence[Step], ran: Workflow, latest: SavedWorkflow) -> dict[str, Step]:
    """The repaired steps to save, by id. The same repair of a step is saved only once.

    So a rewind stands, and a page that alternates or renews its ids adds no version on every run.
    """
    then = {step.id: step for step in ran.steps()}
    now = {step.id: step for step in latest.workflow.steps()}
    tried = _repaired_appearances(latest.changes)
    unchanged = {id_ for id_, step in now.items() if step == then.get(id_)}
    open_to_repair = unchanged | ({DETOUR + id_ for id_ in unchanged} - now.keys())
    return {
        step.id: step
        for step in found
        if step.id in open_to_repair and step != now.get(step.id) and _appearance(step) not in tried
    }


def _appearance(step: Step) -> tuple[str, ...]:
    """What the step's element is called, without digits, which are mostly counts and dates."""
    target = step.aim.target if step.aim else None
    # The name of what is read is the text that it held on that run.
    name = target.name if target and step.kind != "read" else ""
    words = (target.tag, target.role, target.label, name) if target else ()
    return step.id, *("".join(c for c in word if not c.isdigit()) for word in words)


def _repaired_appearances(changes: Sequence[Changed]) -> set[tuple[str, ...]]:
    appearances = set()
    last: dict[str, Step] = {}
    for change in changes:
        for step in (step for node in change.nodes for step in node.steps):
            if change.author == "repair" and last.get(step.id) != step:
                appearances.add(_appearance(step))
            last[step.id] = step
    return appearances


def _quotes(step: Step, secrets: Collection[str]) -> bool:
    text = repr((step.aim, step.expect.url))
    return Scrubber(secrets)(text) != text


def _redacted(step: Step, redactor: Redactor) -> Step:
    """The target comes straight from a page, so it is treated as capture would treat it."""
    assert step.aim
    seen = Action(id="", at=0, kind="click", tab=0, url="", target=step.aim.target)
    expect = step.expect.but(url=step.expect.url and redactor.text(step.expect.url))
    target = redactor.action(seen).target
    assert target
    return step.but(aim=step.aim.but(target=target), expect=expect)


def _summary(steps: Sequence[Step]) -> str:
    more = f", and {len(steps) - 1} more" if len(steps) > 1 else ""
    return f"Repaired for a changed page: {step_words(steps[0])}{more}"
