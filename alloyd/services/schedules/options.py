"""Turns what the user asks of a schedule into its terms, and its terms into a run's request."""

import shlex
from collections.abc import Callable, Iterable
from datetime import date
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import Field

from alloyd.adapting.edits import SentenceEdits
from alloyd.adapting.reader import adapt, edits_in
from alloyd.domain.base import Frozen
from alloyd.domain.commitments import Commitment, commitment
from alloyd.domain.conditions.evaluate import is_met
from alloyd.domain.conditions.reader import condition_in, written
from alloyd.domain.destinations import Destination
from alloyd.domain.flow import Condition
from alloyd.domain.history import renames
from alloyd.domain.scheduling.schedules import RelativeDate, ScheduleOptions
from alloyd.domain.scheduling.timetable import Timetable, timetable
from alloyd.domain.sentence_edits import SentenceEdit, SetValue
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Parameter, Workflow
from alloyd.editing.given_values import as_site_writes
from alloyd.errors import NeedsYouError, UsageError
from alloyd.parsing.date_formats import SAMPLE, formats_of
from alloyd.parsing.dates import resembles_date
from alloyd.parsing.relative_dates import period_of
from alloyd.remedies import advise
from alloyd.services import names
from alloyd.services.files.writing import checked
from alloyd.services.runs.parameters import parameter_named, values_and_secrets
from alloyd.services.runs.plans import MAX_ASK_LENGTH, RepeatedRequest
from alloyd.services.workflows.approvals import newest_approved
from alloyd.services.workflows.repository import SavedWorkflow

_Few = Annotated[tuple[str, ...], Field(max_length=20)]


class ScheduleRequest(Frozen):
    when: str
    """Five-field cron, or plain English."""
    zone: str | None = None
    """Default: this machine's."""
    values: dict[str, str] = Field(default={}, repr=False)
    """By parameter. A date may be relative to the due time, as "yesterday" is."""
    ask: Annotated[str, Field(max_length=MAX_ASK_LENGTH)] | None = None
    folder: str | None = None
    """Where files with relative names are."""
    dates_like: _Few = ()
    """25 January 2031 as the site writes it, where the demonstration leaves that open."""
    catch_up: bool = True
    """The latest missed time is run late."""
    watched: _Few = ()
    """Outputs whose change is announced."""
    limits: _Few = ()
    """Conditions such as "price below 900", each announced when it comes to hold."""
    save_to: Destination | None = None
    """Where its table and downloads go, instead of where those of the workflow do."""
    version: int | None = None
    """Default: the latest. Give that of the plan, so that what runs is what was approved."""
    approved: bool = False


class DateQuestion(Frozen):
    text: str
    options: list[str]
    """Add one to `dates_like`."""


class AmbiguousDateError(NeedsYouError):
    def __init__(self, shown: str, options: list[str]) -> None:
        text = f"{quoted(shown)} does not show how the site writes 25 January 2031"
        self.question = DateQuestion(text=text, options=options)
        ways = " or ".join(map(shlex.quote, options))
        super().__init__(advise(text, "show_date_format", options=ways))


def timetable_in(when: str, zone: str | None) -> Timetable:
    from tzlocal import get_localzone_name

    return timetable(when, zone or get_localzone_name() or "UTC")


def terms_of(
    wish: ScheduleRequest,
    saved: SavedWorkflow,
    mask: Callable[[str], str],
    proposed: tuple[SentenceEdit, ...] = (),
) -> ScheduleOptions:
    """`proposed` is what a model made of the request's sentence, if it took one."""
    workflow = saved.workflow
    table = timetable_in(wish.when, wish.zone)
    folder = Path(wish.folder) if wish.folder else None
    values, dates = {}, {}
    for name, value in wish.values.items():
        parameter = parameter_named(workflow, name)
        if parameter.kind == "secret":
            names = shlex.join([workflow.name, parameter.name])
            raise UsageError(advise("A schedule holds no secret", "set_secret", names=names))
        if parameter.kind == "file":
            alone = workflow.but(parameters=(parameter,))
            value = values_and_secrets(alone, {name: value}, folder)[0][parameter.name]  # noqa: PLW2901
        elif dated := _dated(value, parameter.default or "", wish.dates_like):
            dates[parameter.name] = dated
        else:
            value = _fixed(value, parameter)  # noqa: PLW2901
        values[parameter.name] = value
    if any(mask(text) != text for text in (*values.values(), wish.ask or "")):
        raise UsageError(
            advise("A value looks like a secret, which a schedule does not hold", "make_secret")
        )
    edits = SentenceEdits() if wish.ask is None or proposed else edits_in(workflow, wish.ask)
    for edit in (e for e in proposed if isinstance(e, SetValue) and e.parameter not in values):
        if dated := _dated(
            edit.value, workflow.defaults().get(edit.parameter, ""), wish.dates_like
        ):
            dates[edit.parameter] = dated
    swaps = _swaps(edits, workflow, wish.dates_like)
    return ScheduleOptions(
        timetable=table,
        version=saved.version,
        approved=wish.approved,
        values=values,
        dates=dates,
        ask=wish.ask,
        edits=proposed,
        swaps=swaps,
        skips=tuple(node.name for node in edits.drops if swaps),
        catch_up=wish.catch_up,
        watched=tuple(dict.fromkeys(_output(workflow, each) for each in wish.watched)),
        limits=tuple(_limit(workflow, each) for each in wish.limits),
        save_to=wish.save_to and checked(wish.save_to),
    )


def wish_of(terms: ScheduleOptions) -> ScheduleRequest:
    dated = [
        *terms.dates.values(),
        *(new for _, new in terms.swaps if isinstance(new, RelativeDate)),
    ]
    return ScheduleRequest(
        when=terms.timetable.when,
        zone=terms.timetable.zone,
        values=terms.values,
        ask=terms.ask,
        dates_like=tuple(dict.fromkeys(each.format.write(SAMPLE) for each in dated)),
        catch_up=terms.catch_up,
        watched=terms.watched,
        limits=tuple(map(written, terms.limits)),
        save_to=terms.save_to,
    )


def terms_at(terms: ScheduleOptions, saved: SavedWorkflow) -> ScheduleOptions:
    """The terms for a later version of the workflow, under the names that its parameters have."""
    for old, new in renames(saved.changes, since=terms.version):
        terms = terms.but(
            values={new if name == old else name: each for name, each in terms.values.items()},
            dates={new if name == old else name: each for name, each in terms.dates.items()},
        )
    return terms.but(version=saved.version)


def request_of(terms: ScheduleOptions, saved: SavedWorkflow, due: float) -> RepeatedRequest:
    terms = terms_at(terms, saved)
    day = terms.timetable.local(due).date()
    swaps = (f"“{_written(new, day)}” instead of “{old}”" for old, new in terms.swaps)
    return RepeatedRequest(
        name=saved.id,
        version=saved.version,
        ask=", ".join((*swaps, *(f"skip “{name}”" for name in terms.skips))) or terms.ask,
        edits=terms.edits,
        values=terms.values | {name: _written(each, day) for name, each in terms.dates.items()},
        approved=terms.approved,
    )


def followed(terms: ScheduleOptions, latest: SavedWorkflow) -> int:
    """The newest version that commits what was approved, counting repairs of it as the same."""
    return newest_approved(latest, terms.version, partial(_commitment, terms))


def _commitment(terms: ScheduleOptions, saved: SavedWorkflow) -> Commitment | None:
    """None if the schedule's values do not fit that version."""
    request = request_of(terms, saved, 2e9)
    try:
        workflow = SentenceEdits(proposed=request.edits).applied(saved.workflow)
        if request.ask and not request.edits:
            workflow = adapt(workflow, request.ask)
    except UsageError:
        return None
    if request.values.keys() - {each.name for each in workflow.parameters}:
        return None
    return commitment(workflow, workflow.defaults() | request.values)


def _written(value: str | RelativeDate, day: date) -> str:
    if isinstance(value, str):
        return value
    period = period_of(value.phrase, day)
    assert period
    return value.format.write(period.first)


def _fixed(value: str, parameter: Parameter) -> str:
    """The value as the site writes it. One that depends on the day would go stale."""
    written = as_site_writes(value, parameter)
    if written != as_site_writes(value, parameter, SAMPLE):
        raise UsageError(
            f"A schedule cannot count {quoted(value)} anew for each run; give a fixed date."
        )
    return written


def _dated(phrase: str, shown: str, dates_like: Iterable[str]) -> RelativeDate | None:
    """Where the demonstration had no date, "today" is only a word."""
    formats = formats_of(shown.strip())
    if not formats:
        return None
    period, has_day = period_of(phrase, SAMPLE), "d" in formats[0].order()
    if period is None:
        is_whole_date = len(formats[0].order()) == 3
        if is_whole_date and any(map(str.isalpha, phrase)) and not resembles_date(phrase):
            raise UsageError(
                f"{quoted(phrase)} is not understood as a date; write one like “yesterday”, "
                "“3 days ago” or “first day of last month”."
            )
        return None
    too_long = ("week", "month", "quarter", "year") if has_day else ("quarter", "year")
    if period.span in too_long and formats[0].order() != "y":
        raise UsageError(
            f"{quoted(phrase)} is longer than the date {quoted(shown)}; write "
            f"“first day of {phrase}” or “last day of {phrase}”."
        )
    chosen = [each for each in formats if each.write(SAMPLE) in dates_like]
    if len(formats) > 1 and not chosen:
        raise AmbiguousDateError(shown, list(dict.fromkeys(f.write(SAMPLE) for f in formats)))
    order = list(dates_like)
    latest_answer = max(chosen, key=lambda f: order.index(f.write(SAMPLE)), default=formats[0])
    return RelativeDate(phrase=phrase, format=latest_answer)


def _swaps(
    edits: SentenceEdits, workflow: Workflow, dates_like: Iterable[str]
) -> tuple[tuple[str, str | RelativeDate], ...]:
    """Each old text or parameter with its new value, if one of them depends on the day."""
    defaults = workflow.defaults()
    asked = [(old, old, new) for old, new in edits.pairs.items()]
    asked += [(name, defaults.get(name, ""), new) for name, new in edits.values.items()]
    swaps = [(key, _dated(new, shown, dates_like) or new) for key, shown, new in asked]
    return tuple(swaps) if any(isinstance(new, RelativeDate) for _, new in swaps) else ()


def _output(workflow: Workflow, name: str) -> str:
    known = {names.folded(each): each for node in workflow.nodes for each in node.outputs()}
    if found := known.get(names.folded(name)) or known.get(names.folded(name).replace(" ", "_")):
        return found
    has = f"choose from {', '.join(map(quoted, known.values()))}" if known else "it reads none"
    raise UsageError(f"{quoted(workflow.name)} has no output {quoted(name)}; {has}.")


def _limit(workflow: Workflow, sentence: str) -> Condition:
    limit, *others = condition_in(sentence).conditions()
    if others or limit.alternatives:
        raise UsageError(f"{quoted(sentence)} is several conditions; give each as its own alert.")
    is_met(limit, limit.value, SAMPLE, "en")  # refuses a limit that is no number or date
    return limit.but(subject=_output(workflow, limit.subject or "page"))
