"""The open recording as the workflow that it would make if it stopped now."""

from collections.abc import Sequence
from dataclasses import dataclass

from alloyd.domain.actions import Action
from alloyd.domain.base import Frozen
from alloyd.domain.edits import Edit
from alloyd.domain.history import DraftEdited
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Workflow
from alloyd.editing import merge_draft
from alloyd.editing.check import EMPTY, faults
from alloyd.editing.merge_recorded import appended, rerecorded
from alloyd.services.workflows.repository import Recording, Revision, SavedWorkflow


@dataclass(frozen=True)
class RecordingDraft:
    recording: Recording
    base: SavedWorkflow
    live: merge_draft.LiveDraft

    @property
    def actions(self) -> tuple[Action, ...]:
        return tuple(self.live.actions)

    @property
    def is_empty(self) -> bool:
        return len(self.live.workflow.nodes) < 2 or self.live.workflow == self.base.workflow

    @property
    def problem(self) -> str | None:
        if not self.recording.onto:
            return None
        old = {EMPTY, *faults(self.base.workflow)}
        return next((fault for fault in faults(self.live.workflow) if fault not in old), None)

    @property
    def revisions(self) -> list[Revision]:
        """The versions to save: what was recorded, then each of the user's edits."""
        summary = "Recorded more" if self.recording.onto else "Recorded"
        if self.recording.node in {node.id for node in self.base.workflow.nodes}:
            summary = f"Recorded {quoted(self.base.workflow.node(self.recording.node).name)} again"
        recorded = Revision(self.live.recorded, summary, "demonstration")
        return [recorded, *(Revision(*each) for each in self.live.edited)]

    def noted(self, asked: Sequence[Edit]) -> DraftEdited:
        return merge_draft.noted(self.live, asked)


def draft_of(
    recording: Recording, base: SavedWorkflow, actions: Sequence[Action], events: Sequence[Frozen]
) -> RecordingDraft:
    def join(fresh: Workflow) -> Workflow:
        # If its node was deleted meanwhile, what was shown is still kept, at the end.
        if recording.node in {node.id for node in base.workflow.nodes}:
            return rerecorded(base.workflow, recording.node, fresh)
        return appended(base.workflow, fresh) if recording.onto else fresh

    return RecordingDraft(recording, base, merge_draft.live(recording.name, actions, events, join))
