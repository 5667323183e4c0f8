"""Converts a Chrome Recorder document to a workflow, through the usual compiler."""

from collections.abc import Callable
from typing import Any

from alloyd.compiler.draft import draft
from alloyd.domain.actions import Action
from alloyd.domain.steps import Step
from alloyd.domain.text import references
from alloyd.domain.workflows import Workflow
from alloyd.errors import UsageError
from alloyd.exchange.recorder.actions import ActionReader
from alloyd.exchange.recorder.commits import SENDS, with_commits
from alloyd.exchange.recorder.schema import parsed
from alloyd.exchange.recorder.secrets import withheld
from alloyd.parsing.meaning import plain, says_sign_in, words
from alloyd.redaction import Mask

SecretSink = Callable[[str, str], object]
"""Is given the name and the value of each secret in the file."""

_MAX_NAME_LENGTH = 95
_UNSEEN = (
    "A Recorder file does not show what a step sends, so each that might change something needs "
    "approval, and counts as done only if the site shows it."
)


def recorder_format(document: dict[str, Any], mask: Mask, keep: SecretSink) -> Workflow | None:
    if "steps" not in document and "title" not in document:
        return None
    flow, reading = parsed(document), ActionReader()
    for recorded in flow.steps:
        reading.take(recorded)
    actions, secrets, hide = withheld(reading.actions, mask)
    title = plain(hide(flow.title))[:_MAX_NAME_LENGTH]
    workflow = draft(title if words(title) else "Recording", with_commits(actions))
    if not workflow.nodes:
        raise UsageError("The file has no step on an http(s) page; record it again from its start.")
    workflow = _finished(workflow, actions)
    codes = {each.name for each in workflow.parameters if each.secret == "code"}
    for step in workflow.steps():
        for ref in references(step.value):
            if step.id in secrets and ref.name not in codes:
                keep(ref.name, secrets[step.id])
    warnings = [*map(hide, reading.warnings()), *_cut_addresses(actions)]
    warnings += [_UNSEEN] if any(step.commits for step in workflow.steps()) else []
    return workflow.but(warnings=tuple(warnings))


def _finished(workflow: Workflow, actions: list[Action]) -> Workflow:
    steps = list(workflow.steps())
    by_id = {each.id: each for each in actions}

    def finished(step: Step) -> Step:
        if step.signs_in and not _is_sign_in(by_id[step.id], steps, steps.index(step)):
            expect = step.expect.but(requests=(SENDS,))
            step = step.but(signs_in=False, commits=True, expect=expect)
        aim = step.aim
        return step.but(aim=aim and aim.but(target=aim.target.but(path="")))

    nodes = (node.but(steps=tuple(map(finished, node.steps))) for node in workflow.nodes)
    return workflow.but(nodes=tuple(nodes))


def _is_sign_in(action: Action, steps: list[Step], place: int) -> bool:
    """A password also confirms a deletion. A sign-in says what it is, or opens the task."""
    if says_sign_in(f"{action.url} {action.title} {action.target and action.target.selectors}"):
        return True
    is_first = all(each.kind in ("navigate", "enter") or each.optional for each in steps[:place])
    return is_first and any(each.kind != "read" for each in steps[place + 1 :])


def _cut_addresses(actions: list[Action]) -> list[str]:
    return [
        f"A secret was taken out of the address in step {each.at:.0f} of the file; "
        "change that step if the page needs it."
        for each in actions
        if each.kind == "navigate" and "⟦" in (each.value or "")
    ]
