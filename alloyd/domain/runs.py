"""A run's events."""

from collections.abc import Iterable
from typing import Literal

from alloyd.domain.base import Frozen
from alloyd.domain.lists import RowsListed
from alloyd.domain.reasons import Explained
from alloyd.domain.sentence_edits import SentenceEdit
from alloyd.domain.workflows import Node

Outcome = Literal["succeeded", "failed", "needs_you", "unknown", "cancelled", "rehearsed"]
"""`unknown`: a change was sent, and nothing shows whether the site made it.
`rehearsed`: it got as far as its first change, and did not make it."""


class Question(Frozen):
    """A request for something that only a person can give a run."""

    kind: Literal["approval", "sign_in", "code", "captcha"]
    node: str
    text: str
    watched: bool = False
    """The run sees for itself when the person is through, so it needs no answer."""


Committed = Literal["none", "made", "in_doubt"]
"""`in_doubt`: at least one change was sent and not confirmed."""


class Resumption(Frozen):
    """The progress that a resumed run takes over, so that it needs no earlier run's record."""

    run: str
    nodes: dict[str, dict[str, str]] = {}
    """The outputs of each node that succeeded."""
    commits: tuple[str, ...] = ()
    """The steps whose change the site has made."""
    notes: tuple[str, ...] = ()


class Adaptation(Frozen):
    """How the workflow that a run performed differs from its saved version."""

    dropped: tuple[str, ...] = ()
    nodes: tuple[Node, ...] = ()
    """Those that were changed or added."""


class RunStarted(Frozen):
    workflow_id: str
    workflow: str
    version: int
    values: dict[str, str] = {}
    """Never a secret."""
    ask: str | None = None
    adapted: str | None = None
    """A digest of what `ask` made of the workflow, since a model may read it otherwise later."""
    adaptation: Adaptation | None = None
    edits: tuple[SentenceEdit, ...] = ()
    """What a model made of `ask`, so that a resume need not ask it again."""
    schedule: str | None = None
    batch: str | None = None
    rehearsal: bool = False
    my_browser: bool = False
    resumes: Resumption | None = None


class RunApproved(Frozen):
    """The user has agreed to this run, in advance or when asked."""


class QuestionAsked(Question):
    id: str
    until: float
    """When the run stops waiting."""


class QuestionClosed(Frozen):
    id: str
    outcome: Literal["answered", "declined", "unanswered"]


class NodeStarted(Frozen):
    node: str


class CommitSent(Frozen):
    """A step that changes the site is about to be performed.

    Stored before the step is performed, so that no crash can lead to a second try.
    """

    node: str
    step: str


class CommitStopped(Frozen):
    """The step's request was stopped in the browser, so nothing was sent after all."""

    node: str
    step: str


class StepDone(Frozen):
    node: str
    step: str
    words: str
    note: str | None = None
    """What differed from the demonstration: a skipped step, a healed target, a ranked result."""


class RowFinished(Frozen):
    """A loop has finished one row."""

    node: str
    row: str
    status: Outcome | Literal["skipped"]
    reason: str | None = None


class NodeFinished(Explained):
    node: str
    status: Outcome | Literal["skipped"]
    outputs: dict[str, str] = {}
    step: str | None = None
    """The step at which it stopped."""


class RunFinished(Explained):
    status: Outcome
    result: str = ""
    outputs: dict[str, str] = {}
    notes: tuple[str, ...] = ()
    """What differed from the demonstration."""
    files: tuple[str, ...] = ()
    """Where its tables and downloads were saved."""
    model_calls: int = 0
    tokens: int = 0


class RunResumed(Frozen):
    """The ended run is being resumed. Stored before the next run begins."""

    by: str


class RunSuperseded(Frozen):
    """A later run has done this ended run's work. That holds if the later one is forgotten."""

    by: str


class RunCondensed(Frozen):
    """Marks a stream that keeps only a run's outcome, and says what its other events cannot."""

    id: str
    started: float
    finished: float
    committed: Committed
    changes_made: int


def demonstrated(step: str) -> str:
    """The id of a step, less the row for which a loop did it."""
    return step.partition("@")[0]


def commits(events: Iterable[Frozen]) -> tuple[set[str], list[CommitSent]]:
    """The steps whose change was confirmed, and those that were only sent."""
    made: set[str] = set()
    sent: dict[tuple[str, str], CommitSent] = {}
    for event in events:
        if isinstance(event, RunStarted) and event.resumes:
            made.update(event.resumes.commits)
        elif isinstance(event, CommitSent):
            sent[event.node, event.step] = event
        elif isinstance(event, CommitStopped):
            sent.pop((event.node, event.step), None)
        elif isinstance(event, StepDone) and (event.node, event.step) in sent:
            del sent[event.node, event.step]
            made.add(event.step)
    return made, list(sent.values())


Progress = (
    NodeStarted | CommitSent | CommitStopped | StepDone | RowsListed | RowFinished | NodeFinished
)
EVENTS = (
    RunStarted,
    NodeStarted,
    CommitSent,
    CommitStopped,
    StepDone,
    RowFinished,
    NodeFinished,
    RunFinished,
    RunApproved,
    RunResumed,
    RunSuperseded,
    RunCondensed,
    QuestionAsked,
    QuestionClosed,
)
