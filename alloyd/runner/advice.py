"""Takes the advice to run again out of a reason, once a new run would double a change."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeVar

from alloyd.domain.runs import NodeFinished, Progress, RunFinished, commits
from alloyd.remedies import Message

End = TypeVar("End", NodeFinished, RunFinished)


def without_retry_advice(reason: Message) -> Message:
    """The reason less its advice to repeat the run. What stopped the run knew of no change."""
    text = str(reason)
    for remedy in reason.remedies:
        if remedy.code in ("retry", "approve"):
            text = text.replace(remedy.text, "")
    return Message(text, reason)


@dataclass
class AdviceFilter:
    """Passes a run's progress on, without that advice after a confirmed change."""

    listener: Callable[[Progress], Awaitable[None]]
    _events: list[Progress] = field(default_factory=list)

    async def report(self, event: Progress) -> None:
        self._events.append(event)
        await self.listener(self.filtered(event) if isinstance(event, NodeFinished) else event)

    def filtered(self, end: End) -> End:
        if end.reason and commits(self._events)[0]:
            return end.because(without_retry_advice(Message(end.reason, end)))
        return end
