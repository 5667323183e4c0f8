"""Builds the workflow that is suggested for a routine, from the capture of its occurrences."""

from collections.abc import Sequence
from typing import NamedTuple

from alloyd.compiler.draft import draft
from alloyd.compiler.tidy import EFFECT_SECONDS
from alloyd.domain.actions import Action
from alloyd.domain.workflows import SUMMARY, Workflow
from alloyd.routines.example import demonstration, plainest_first, signatures_of
from alloyd.routines.masked import with_plain_values
from alloyd.routines.pieces import TaskPiece
from alloyd.routines.search import Occurrence, Routine
from alloyd.routines.variation import with_what_varied

_LATEST = 5
_MAX_NAME_LENGTH = 80


class Proposal(NamedTuple):
    workflow: Workflow
    actions: list[Action]
    """The demonstration that it was drafted from."""


def samples(routine: Routine) -> list[Occurrence]:
    """The sign-ins and occurrences to read. Of several in a row, only the first has the opening."""
    first, *rest = routine.occurrences
    return [*((each,) for each in routine.sign_ins), first, *rest[-_LATEST:]]


def span(pieces: Sequence[TaskPiece]) -> tuple[float, float]:
    """The times between which the capture is needed."""
    since, until = min(each.since for each in pieces), max(each.until for each in pieces)
    return since - EFFECT_SECONDS, until + EFFECT_SECONDS


def proposal(read: Sequence[tuple[Occurrence, Sequence[Action]]]) -> Proposal | None:
    """The workflow for these samples and their capture, or None if that was forgotten."""
    signed = [(pieces[0].outcome, signatures_of(pieces, around)) for pieces, around in read]
    if not all(sigs for _, sigs in signed):
        return None
    shown, *others = plainest_first([sigs for outcome, sigs in signed if outcome != "sign_in"])
    shown = with_plain_values(shown, others)
    actions = demonstration(shown, [sigs for outcome, sigs in signed if outcome == "sign_in"])
    workflow = with_what_varied(draft("Routine", actions), shown, others)
    tasks = [node for node in workflow.nodes if node.id != SUMMARY]
    main = next((node for node in tasks if any(step.commits for step in node.steps)), tasks[-1])
    name = "".join(letter for letter in main.name if letter.isprintable() and letter not in "‹›")
    return Proposal(workflow.but(name=name[:_MAX_NAME_LENGTH]), actions)
