"""A run's events."""

from typing import Literal

from alloyd.domain.base import Frozen

Outcome = Literal["succeeded", "failed", "needs_you", "unknown", "cancelled", "rehearsed"]
"""`unknown`: a change was sent, and nothing shows whether the site made it.
`rehearsed`: it got as far as its first change, and did not make it."""


class Question(Frozen):
    """What only a person can give a run."""

    kind: Literal["approval", "sign_in", "code", "captcha"]
    node: str
    text: str


class RunStarted(Frozen):
    workflow_id: str
    workflow: str
    version: int
    values: dict[str, str] = {}
    """Never a secret."""
    ask: str | None = None


class NodeStarted(Frozen):
    node: str


class CommitSent(Frozen):
    """Stored before the step is performed, so that no crash can lead to a second try."""

    node: str
    step: str


class StepDone(Frozen):
    node: str
    step: str
    words: str
    note: str | None = None
    """What differed from the demonstration: a skipped step, a healed target, a ranked result."""


class RowFinished(Frozen):
    """One turn of a loop."""

    node: str
    row: str
    status: Outcome | Literal["skipped"]
    reason: str | None = None


class NodeFinished(Frozen):
    node: str
    status: Outcome | Literal["skipped"]
    outputs: dict[str, str] = {}
    reason: str | None = None
    step: str | None = None
    """The step at which it stopped."""


class RunFinished(Frozen):
    status: Outcome
    reason: str | None = None
    result: str = ""
    outputs: dict[str, str] = {}
    notes: tuple[str, ...] = ()
    """What differed from the demonstration."""


Progress = NodeStarted | CommitSent | StepDone | RowFinished | NodeFinished
EVENTS = (RunStarted, NodeStarted, CommitSent, StepDone, RowFinished, NodeFinished, RunFinished)
