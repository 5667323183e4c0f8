"""The reason of a run that stopped: what it had changed by then, and how to go on."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from alloyd.domain.base import Frozen
from alloyd.domain.runs import Outcome, RunFinished, RunStarted, StepDone, commits, demonstrated

MAX_CHANGES_NAMED = 5
# Whatever stops a run words its own advice, and cannot know what the run did before.
_ADVICE_TO_REPEAT = re.compile(
    r"(?:[;,]| and) (?:then )?(?:try|run it) again\b[^;.(]*?(?=[;.]| \(|$)"
    r"| before running (?:it|this) again"
)


def without_retry_advice(reason: str) -> str:
    return _ADVICE_TO_REPEAT.sub("", reason)


def cut_short(events: Iterable[Frozen], status: Outcome, cause: str, way_out: str) -> RunFinished:
    """The end of a run that could not give its own. `cause` is a clause."""
    if commits(events)[1]:
        reason = f"{cause} while a change was being sent; look at the site before running it again."
        return RunFinished(status="unknown", reason=reason)
    return RunFinished(status=status, reason=f"{cause}; {way_out}.")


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
    way_on = (
        "The row is never sent again, so finish it on the site."
        if is_row
        else f"To do only the rest, resume it with `alloyd resume {short_id}`."
    )
    reason = without_retry_advice(end.reason)
    return end.but(reason=f"{reason} Already made: {', '.join(listed)}. {way_on}")
