"""Words the reason why a run stopped: what it had changed by then, and how to go on."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from alloyd.domain.base import Frozen
from alloyd.domain.runs import Outcome, RunFinished, RunStarted, StepDone, commits, demonstrated
from alloyd.remedies import Message, advise, retry
from alloyd.runner.advice import without_retry_advice

MAX_CHANGES_NAMED = 5


def cut_short(
    events: Iterable[Frozen], status: Outcome, cause: str, otherwise: str = ""
) -> RunFinished:
    """The final event of a run that was cancelled or crashed. `cause` is a clause."""
    if commits(events)[1]:
        doubt = f"{cause} while a change was being sent; look at the site"
        return RunFinished(status="unknown", reason=retry(doubt, " before running it again"))
    return RunFinished(status=status, reason=otherwise or retry(cause))


def with_changes_made(
    end: RunFinished, short_id: str, events: Sequence[Frozen], names: Mapping[str, str]
) -> RunFinished:
    """`end`, naming the confirmed changes and leading to Resume, since a new run would double them.

    `names` describes steps by their id. Any other is described in the words of its event.
    """
    made = commits(events)[0]
    if not made or not end.reason:
        return end
    words = {each.step: each.words for each in events if isinstance(each, StepDone)}
    order = [*sorted(made - words.keys()), *(step for step in words if step in made)]
    changes = Counter(
        names.get(step) or words.get(step) or names.get(demonstrated(step)) or "an earlier change"
        for step in order
    )
    listed = [name + f" {times} times" * (times > 1) for name, times in changes.items()]
    if more := listed[MAX_CHANGES_NAMED:]:
        listed[MAX_CHANGES_NAMED:] = [f"and {len(more)} more"]
    is_row = any(isinstance(each, RunStarted) and each.batch for each in events)
    reason = without_retry_advice(Message(end.reason, end))
    said = f"{reason} Already made: {', '.join(listed)}."
    if is_row:
        said += " The row is never sent again, so finish it on the site."
    else:
        said = advise(said, "resume", run=short_id)
    return end.because(Message(said, said, reason))
