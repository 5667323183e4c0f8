"""The changes that a stopped run sent and the site did not confirm, in words for the user."""

from collections.abc import Iterator, Sequence

from alloyd.domain.base import Frozen
from alloyd.domain.runs import CommitSent, NodeFinished, RowFinished, commits, demonstrated
from alloyd.domain.wording import quoted, step_words
from alloyd.remedies import WORDS, advise
from alloyd.runner.summary import titled
from alloyd.services.runs.plans import Plan


class UnconfirmedCommit(Frozen):
    """A change that was sent and not confirmed."""

    step: str
    words: str
    refused: bool
    """The site plainly said no to it."""


def unconfirmed(plan: Plan, events: Sequence[Frozen]) -> Iterator[UnconfirmedCommit]:
    for sent in commits(events)[1]:
        node = plan.workflow.node(sent.node)
        step = next((each for each in node.steps if each.id == demonstrated(sent.step)), None)
        words = step_words(step, plan.values) if step else "A change by its agent"
        row = _row(sent, events) if node.loop else ""
        yield UnconfirmedCommit(
            step=sent.step,
            words=f"{words}{row} ({quoted(titled(node, plan.values))})",
            refused=_was_refused(sent, events),
        )


def unsettled(changes: Sequence[UnconfirmedCommit]) -> str:
    """Why a run cannot be resumed until the user has said what became of these."""
    refused = "; ".join(each.words for each in changes if each.refused)
    doubted = "; ".join(each.words for each in changes if not each.refused)
    if not doubted:
        return advise(f"The site refused this: {refused}", "resend_refused")
    also = f"The site refused this: {refused}. " if refused else ""
    return advise(f"{also}This was sent and not confirmed: {doubted}", "settle_doubt")


def _was_refused(sent: CommitSent, events: Sequence[Frozen]) -> bool:
    """Whether its row or node ended in a refusal, before it sent anything else."""
    later = (
        each
        for each in events[events.index(sent) + 1 :]
        if isinstance(each, CommitSent | RowFinished | NodeFinished) and each.node == sent.node
    )
    end = next(later, sent)
    if isinstance(end, CommitSent) or end.status != "failed":
        return False
    # By its words, since a row keeps no codes.
    return WORDS["correct_refused"]["command"] in (end.reason or "")


def _row(sent: CommitSent, events: Sequence[Frozen]) -> str:
    place = events.index(sent)

    def rows(among: Sequence[Frozen]) -> list[str]:
        return [e.row for e in among if isinstance(e, RowFinished) and e.node == sent.node]

    if own := rows(events[place:]):
        return f", for {quoted(own[0])}"
    last = rows(events[:place])
    return f", for the row after {quoted(last[-1])}" if last else ", for the first row"
