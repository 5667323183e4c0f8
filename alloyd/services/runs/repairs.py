"""Saves what a successful run learned on a changed site, as one edit."""

import logging
from collections.abc import Collection, Mapping, Sequence

from alloyd.compiler.describe import described
from alloyd.domain.actions import Action, Effects
from alloyd.domain.history import Changed
from alloyd.domain.steps import Aim, Step
from alloyd.domain.wording import step_words
from alloyd.domain.workflows import Node, Workflow
from alloyd.errors import AlloyError
from alloyd.redaction.redactor import Redactor
from alloyd.redaction.scrubber import Scrubber
from alloyd.runner.replacement import Repair, Replacement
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
        self, ran: SavedWorkflow, found: Sequence[Repair], secrets: Collection[str]
    ) -> None:
        """Saves the repaired steps. A failure is only logged: the next run finds them again."""
        if not (latest := self.latest(ran)):
            return
        redactor = self._capture.redactor
        clean = [_redacted(step, redactor) for step in found if not _quotes(step, secrets)]
        if not (steps := worth_saving(clean, ran.workflow, latest)):
            return
        ids = {id_ for each in steps.values() for id_ in _touched(each)}
        summary = _summary([step for step in ran.workflow.steps() if step.id in ids])
        try:
            await self._workflows.save(latest, repaired(latest.workflow, steps), "repair", summary)
        except AlloyError as error:
            log.warning("A repair was not saved: %s", error)


def repaired(workflow: Workflow, repairs: Mapping[str, Repair]) -> Workflow:
    """The workflow with the repairs, which are given by id, made."""
    replacements = {each.before: each for each in repairs.values() if isinstance(each, Replacement)}
    dropped = {id_ for each in replacements.values() for id_ in each.replaced}

    def instead(step: Step) -> list[Step]:
        new = replacements[step.id].steps if step.id in replacements else ()
        return [*new, *(() if step.id in dropped else _steps(repairs.get(step.id, step)))]

    def mended(node: Node) -> Node:
        new = node.but(steps=tuple(each for step in node.steps for each in instead(step)))
        if not any(step.id in replacements for step in node.steps):
            return new
        fresh = described(new)
        return new.but(prompt=node.prompt.but(steps=fresh.prompt.steps), tools=fresh.tools)

    return workflow.but(nodes=tuple(map(mended, workflow.nodes)))


def worth_saving(
    found: Sequence[Repair], ran: Workflow, latest: SavedWorkflow
) -> dict[str, Repair]:
    """The repairs to save, by id. The same repair of a step is saved only once.

    So a rewind stands, and a page that alternates or renews its ids adds no version on every run.
    """
    then = {step.id: step for step in ran.steps()}
    now = {step.id: step for step in latest.workflow.steps()}
    tried = _repaired_appearances(latest.changes)
    unchanged = {id_ for id_, step in now.items() if step == then.get(id_)}
    return {
        each.id: each
        for each in found
        if _touched(each) <= unchanged and each != now.get(each.id)
        if not {*map(_appearance, _steps(each))} <= tried
    }


def _steps(repair: Repair) -> tuple[Step, ...]:
    return repair.steps if isinstance(repair, Replacement) else (repair,)


def _touched(repair: Repair) -> set[str]:
    return {repair.before, *repair.replaced} if isinstance(repair, Replacement) else {repair.id}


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


def _quotes(repair: Repair, secrets: Collection[str]) -> bool:
    text = repr([(s.aim, s.destination, s.value, s.expect) for s in _steps(repair)])
    return Scrubber(secrets)(text) != text


def _redacted(repair: Repair, redactor: Redactor) -> Repair:
    if isinstance(repair, Replacement):
        return repair.but(steps=tuple(_redacted_step(each, redactor) for each in repair.steps))
    return _redacted_step(repair, redactor)


def _redacted_step(step: Step, redactor: Redactor) -> Step:
    """Its targets and effects come straight from a page, so they are treated as in capture."""
    blank = Action(id="", at=0, kind="click", tab=0, url="")

    def aimed(aim: Aim | None) -> Aim | None:
        target = redactor.action(blank.but(target=aim.target if aim else None)).target
        return aim.but(target=target) if aim and target else None

    shown = ("requests", "url", "headings", "messages", "dialogs")
    effects = Effects(**{key: getattr(step.expect, key) for key in shown})
    clean = redactor.action(blank.but(followed=effects)).followed
    expect = step.expect.but(**{key: getattr(clean, key) for key in shown})
    return step.but(aim=aimed(step.aim), destination=aimed(step.destination), expect=expect)


def _summary(steps: Sequence[Step]) -> str:
    more = f", and {len(steps) - 1} more" if len(steps) > 1 else ""
    return f"Repaired for a changed page: {step_words(steps[0])}{more}"
