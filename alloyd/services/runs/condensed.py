"""What is kept of a run once its detail is too old: its outcome, in a small stream of its own.

That stream has the run's date and label, so whatever would have forgotten the run forgets it.
"""

from collections.abc import Sequence

from alloyd.domain.base import Frozen
from alloyd.domain.runs import (
    Resumption,
    RunApproved,
    RunCondensed,
    RunFinished,
    RunResumed,
    RunStarted,
    RunSuperseded,
)
from alloyd.store.store import EventRecord, Stream

OUTCOME_OF = "run"
"""The name in an outcome's label that holds the id of its run."""
EXPIRES = "expires"
"""A name in the label of each run that the default retention covers. Those of 0.1.0 lack it."""
MAX_TEXT_LENGTH = 1000
MAX_NOTES = 10
_LAST_DIGIT = str.maketrans("0123456789abcdef", "123456789abcdef0")


def outcome_id(run_id: str) -> str:
    """The id of the stream that keeps the run's outcome. It differs only in its last digit."""
    return run_id[:-1] + run_id[-1:].translate(_LAST_DIGIT)


def run_id_of(stream: Stream) -> str:
    """The id of the run, whether the stream has all of it or only its outcome."""
    return stream.label.get(OUTCOME_OF, stream.id)


def outcome_events(log: Sequence[EventRecord], facts: RunCondensed) -> list[Frozen]:
    """The run's start and end, and what became of it, without steps, rows or long outputs."""
    kept: list[Frozen] = []
    for event in (each.event for each in log):
        match event:
            case RunStarted(resumes=resumes):
                earlier = Resumption(run=resumes.run) if resumes else None
                kept += [event.but(adaptation=None, edits=(), resumes=earlier), facts]
            case RunFinished(outputs=outputs, result=result, notes=notes):
                short = {name: e for name, e in outputs.items() if len(e) <= MAX_TEXT_LENGTH}
                text = result[:MAX_TEXT_LENGTH] + "…" * (len(result) > MAX_TEXT_LENGTH)
                kept.append(event.but(outputs=short, result=text, notes=notes[:MAX_NOTES]))
            case RunApproved() | RunResumed() | RunSuperseded():
                kept.append(event)
    return kept
