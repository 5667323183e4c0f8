"""The draft of a recording in progress: its actions compiled, and the user's edits reapplied."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from alloyd.compiler.draft import draft
from alloyd.domain import edits
from alloyd.domain.actions import Action
from alloyd.domain.base import Frozen
from alloyd.domain.edits import Edit
from alloyd.domain.history import DraftEdited, RecordingPaused, TabDropped
from alloyd.domain.traffic import host
from alloyd.domain.workflows import Workflow
from alloyd.editing.apply import edited
from alloyd.editing.check import EMPTY
from alloyd.editing.nodes import task_in
from alloyd.errors import UsageError

_FOLDED = ("effect", "submit", "unrecordable")
_OF_PARAMETERS = (edits.SetDefault, edits.FixParameter, edits.RenameParameter)


class RecordedTab(NamedTuple):
    tab: int
    title: str
    site: str
    dropped: bool


@dataclass(frozen=True)
class LiveDraft:
    actions: list[Action]
    """Those that count."""
    tabs: list[RecordedTab]
    recorded: Workflow
    """Before any edit."""
    edited: list[tuple[Workflow, str]]
    latest: dict[str, str]
    """By step id, the id of the last action that went into it."""

    @property
    def workflow(self) -> Workflow:
        return self.edited[-1][0] if self.edited else self.recorded


def live(
    name: str,
    actions: Sequence[Action],
    events: Sequence[Frozen],
    join: Callable[[Workflow], Workflow],
) -> LiveDraft:
    """The current draft.

    `events` are those of the recording. `join` puts what was shown into its workflow.
    """
    shown = _unpaused(sorted(actions, key=lambda action: action.at), events)
    dropped = {event.tab: event.dropped for event in events if isinstance(event, TabDropped)}
    tabs = {
        a.tab: RecordedTab(a.tab, a.title, host(a.url), dropped.get(a.tab, False)) for a in shown
    }
    kept = [action for action in shown if not dropped.get(action.tab)]
    fresh, latest = _with_stable_ids(draft(name, kept), kept)
    workflow = recorded = join(fresh)
    versions = []
    for event in (each for each in events if isinstance(each, DraftEdited)):
        try:
            if workflow.nodes and (asked := _as_of_now(event, workflow, latest)):
                workflow, summary = edited(workflow, asked, [EMPTY])
                versions.append((workflow, summary))
        except UsageError as error:
            warning = f"An edit made while recording no longer fits: {error}"
            workflow = workflow.but(warnings=(*workflow.warnings, warning))
            versions.append((workflow, "Noted an edit that no longer fits"))
    return LiveDraft(kept, list(tabs.values()), recorded, versions, latest)


def noted(state: LiveDraft, asked: Sequence[Edit]) -> DraftEdited:
    """The event that keeps these edits. Raises UsageError if they cannot be made now."""
    workflow = state.workflow
    edited(workflow, asked, [EMPTY])
    spelled = [each for edit in asked for each in _spelled_out(edit, state)]
    removed = [edit.step for edit in spelled if isinstance(edit, edits.RemoveStep)]
    named = {edit.parameter for edit in asked if isinstance(edit, _OF_PARAMETERS)}
    uses = [(ref.name, step.id) for step in workflow.steps() for ref in step.references()]
    return DraftEdited(
        edits=tuple(spelled),
        seen=tuple(state.latest.get(id_, id_) for id_ in removed),
        users={name: id_ for name, id_ in reversed(uses) if name in named},
    )


def _spelled_out(edit: Edit, state: LiveDraft) -> list[Edit]:
    """Deleting the node that is still growing must not swallow what is shown next."""
    if isinstance(edit, edits.DeleteNode):
        node = task_in(state.workflow, edit.node)
        if node.mode == "replay":
            return [edits.RemoveStep(op="remove_step", step=step.id) for step in node.steps]
    return [edit]


def _as_of_now(event: DraftEdited, workflow: Workflow, latest: dict[str, str]) -> list[Edit]:
    steps = {step.id: step for step in workflow.steps()}
    asked: list[Edit] = []
    for edit in event.edits:
        if isinstance(edit, edits.RemoveStep):
            # A field that is filled after a stray click on it was dropped is something new.
            if edit.step in steps and latest.get(edit.step, edit.step) in event.seen:
                asked.append(edit)
        elif isinstance(edit, _OF_PARAMETERS) and edit.parameter in event.users:
            user = steps.get(event.users[edit.parameter])
            names = [ref.name for ref in user.references()] if user else []
            if names:
                asked.append(edit if edit.parameter in names else edit.but(parameter=names[0]))
        else:
            asked.append(edit)
    return asked


def _unpaused(actions: list[Action], events: Sequence[Frozen]) -> list[Action]:
    """A tab that moved during a pause gets a step that opens the page where it went on."""
    switches = [event for event in events if isinstance(event, RecordingPaused)]
    kept: list[Action] = []
    left: dict[int, tuple[int, str]] = {}
    for action in actions:
        passed = [each for each in switches if each.at <= action.at]
        if passed and passed[-1].paused:
            continue
        turn, address = left.get(action.tab, (len(passed), action.url))
        if turn != len(passed):
            if action.kind in _FOLDED:
                continue
            if action.kind != "navigate" and action.url != address:
                opening = {"kind": "navigate", "value": action.url, "id": f"{action.id}-resume"}
                kept.append(Action.model_validate(_place(action) | opening))
        kept.append(action)
        stays = action.kind in _FOLDED and action.tab in left
        left[action.tab] = len(passed), action.followed.url or (address if stays else action.url)
    return kept


def _place(action: Action) -> dict[str, object]:
    return {"at": action.at, "tab": action.tab, "url": action.url, "title": action.title}


def _with_stable_ids(fresh: Workflow, actions: list[Action]) -> tuple[Workflow, dict[str, str]]:
    """A click on a field and the typing that follows are one step, under the id of the click."""
    steps = {step.id for step in fresh.steps()}
    firsts: dict[str, str] = {}
    pending: dict[int, str] = {}
    for action in (each for each in actions if each.kind not in _FOLDED):
        if host(action.value or "" if action.kind == "navigate" else action.url):
            pending.setdefault(action.tab, action.id)
        if action.id in steps or f"{action.id}-start" in steps:
            firsts[action.id] = pending.pop(action.tab, action.id)

    def stable(id_: str) -> str:
        stem, dash, mark = id_.rpartition("-")
        return firsts.get(id_) or (stable(stem) + dash + mark if mark in ("start", "text") else id_)

    nodes = tuple(
        node.but(
            id=stable(node.id),
            after=tuple(map(stable, node.after)),
            steps=tuple(step.but(id=stable(step.id)) for step in node.steps),
        )
        for node in fresh.nodes
    )
    return fresh.but(nodes=nodes), {stable(id_): id_ for id_ in steps}
