"""A schedule: its options, its events, and the due times that have not run yet."""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Literal

from alloyd.domain.base import Frozen
from alloyd.domain.destinations import Destination
from alloyd.domain.flow import Condition
from alloyd.domain.reasons import Explained
from alloyd.domain.runs import Outcome
from alloyd.domain.scheduling.timetable import Timetable
from alloyd.domain.sentence_edits import SentenceEdit
from alloyd.parsing.date_formats import DateFormat

MAX_COUNTED = 1000
"""Of the times missed in one go. Beyond that, only the first and the last are known."""
MAX_OUTCOMES = 500
"""In memory. The log keeps all."""
_CORRECTION_SECONDS = 3 * 3600
"""A clock that goes back further was wrong before, as cron also holds."""


class RelativeDate(Frozen):
    """A date that is worked out anew for each due time."""

    phrase: str
    format: DateFormat


class ScheduleOptions(Frozen):
    """What the user has asked for and approved."""

    timetable: Timetable
    version: int
    approved: bool = False
    """Its runs may change something."""
    my_browser: bool = False
    """The workflow's choice of browser when that was approved."""
    values: dict[str, str] = {}
    """Never a secret."""
    dates: dict[str, RelativeDate] = {}
    """By parameter. Each takes the place of its phrase in `values`."""
    ask: str | None = None
    edits: tuple[SentenceEdit, ...] = ()
    """What a model made of `ask`. Each run applies these, and asks no model."""
    swaps: tuple[tuple[str, str | RelativeDate], ...] = ()
    """The old and new texts of an `ask` that holds a relative date."""
    skips: tuple[str, ...] = ()
    """The names of the nodes that such an `ask` drops."""
    catch_up: bool = True
    watched: tuple[str, ...] = ()
    """Outputs whose change is announced."""
    limits: tuple[Condition, ...] = ()
    save_to: Destination | None = None
    """Where its table and downloads go, instead of where those of the workflow do."""


class ScheduleSet(Frozen):
    terms: ScheduleOptions
    at: float


class SchedulePaused(Frozen):
    reason: str | None = None
    """None: by the user."""


class ScheduleResumed(Frozen):
    at: float


class DueBegan(Frozen):
    """The run for a due time is starting.

    Stored before the run does anything, so that no crash can lead to a second one.
    """

    due: int
    run: str
    by_hand: bool = False


class DueSettled(Explained):
    """The one outcome of a due time, or of all those that were missed from `due` to `last`.

    What a run saw stays in the run's own stream, so that it is forgotten with it.
    """

    due: int
    status: Outcome | Literal["missed"]
    run: str | None = None
    by_hand: bool = False
    tries: int = 0
    last: int | None = None
    times: int | None = 1
    """None: too many to count."""


class ClockSetBack(Frozen):
    to: float


EVENTS = (ScheduleSet, SchedulePaused, ScheduleResumed, DueBegan, DueSettled, ClockSetBack)


class Schedule(Frozen):
    id: str
    workflow_id: str
    terms: ScheduleOptions
    since: float
    """No time before this is ever due, whatever the clock says."""
    reached: float
    """Every due time up to this has begun or has its outcome."""
    paused: SchedulePaused | None = None
    begun: DueBegan | None = None
    tries: int = 0
    failures: int = 0
    """Due times in a row that did not succeed."""
    outcomes: tuple[DueSettled, ...] = ()

    def after(self, event: Frozen) -> "Schedule":
        match event:
            case ScheduleSet(terms=terms) if terms.timetable == self.terms.timetable:
                return self.but(terms=terms)
            case ScheduleSet(terms=terms, at=at):
                return self.but(terms=terms, since=at, reached=max(self.reached, at))
            case SchedulePaused():
                return self.but(paused=event)
            case ScheduleResumed(at=at):
                return self.but(paused=None, failures=0, since=at, reached=max(self.reached, at))
            case DueBegan(due=due, by_hand=by_hand):
                reached = self.reached if by_hand else max(self.reached, due)
                return self.but(begun=event, tries=self.tries + 1, reached=reached)
            case DueSettled():
                return self._settled(event)
            case ClockSetBack(to=to):
                return self._set_back(to)
        return self

    def coming(self) -> Iterator[int]:
        """The due times that have no outcome yet, past ones included."""
        ran = {each.due for each in self.outcomes if each.status != "missed" and not each.by_hand}
        times = self.terms.timetable.since(self.reached)
        return iter(()) if self.paused else (each for each in times if each not in ran)

    def owed(self, now: float) -> int | None:
        """The latest due time that has passed and has not been run, if any."""
        if next(self.coming(), now + 1) > now:
            return None
        return self.terms.timetable.latest(self.reached, now)

    def owes(self, due: int) -> bool:
        return due > self.reached and next(self.but(reached=due - 1).coming(), None) == due

    def missed(self, until: float, reason: str) -> list[DueSettled]:
        """The events that mark the unrun due times up to `until` as missed."""
        times = list(islice(takewhile(lambda due: due <= until, self.coming()), MAX_COUNTED + 1))
        if not times:
            return []
        missed = DueSettled(due=times[0], status="missed", reason=reason)
        if len(times) <= MAX_COUNTED:
            return [missed.but(last=times[-1], times=len(times))]
        return [missed.but(last=self.terms.timetable.latest(self.reached, until), times=None)]

    def correction(self, now: float) -> list[ClockSetBack]:
        """The events that make up for a clock that was set back.

        A clock that was once far ahead must not silence the schedule until that date.
        """
        to = max(now, self.since)
        is_far_back = to < self.reached - _CORRECTION_SECONDS
        return [ClockSetBack(to=to)] if is_far_back and not self.begun else []

    def _settled(self, outcome: DueSettled) -> "Schedule":
        changed = self.but(outcomes=(*self.outcomes, outcome)[-MAX_OUTCOMES:])
        if len(self.outcomes) == MAX_OUTCOMES:
            changed = changed.but(since=max(self.since, min(self.outcomes[0].due, self.reached)))
        if not outcome.by_hand:
            changed = changed.but(reached=max(self.reached, outcome.last or outcome.due))
        if outcome.status == "missed":
            return changed
        counts = not outcome.by_hand and outcome.status != "cancelled"
        failures = 0 if outcome.status == "succeeded" else self.failures + counts
        return changed.but(begun=None, tries=0, failures=failures)

    def _set_back(self, to: float) -> "Schedule":
        """Times that only seemed to be missed are owed again. One that ran never is."""
        kept = []
        for each in self.outcomes:
            if each.status == "missed" and (each.last or each.due) > to:
                kept += self.but(reached=each.due - 1, paused=None).missed(to, each.reason or "")
            else:
                kept.append(each)
        return self.but(reached=to, outcomes=tuple(kept))
