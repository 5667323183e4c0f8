"""A run's events in memory, with what its views need worked out once for each new event."""

from dataclasses import dataclass, field

from alloyd.domain.runs import (
    CommitSent,
    CommitStopped,
    RowFinished,
    StepDone,
    commits,
    demonstrated,
)
from alloyd.store.store import EventRecord


@dataclass
class RunProgress:
    log: list[EventRecord] = field(default_factory=list)
    """It is only ever added to."""
    _folded: int = 0
    _latest: dict[object, EventRecord] = field(default_factory=dict)
    _made: set[str] = field(default_factory=set)
    _in_doubt: list[CommitSent] = field(default_factory=list)

    def latest(self) -> list[EventRecord]:
        """The events without the rows of loops, and with only the latest turn of each step."""
        self._fold()
        return list(self._latest.values())

    def commits(self) -> tuple[set[str], list[CommitSent]]:
        """The steps whose change was confirmed, and those that were only sent."""
        self._fold()
        return self._made, self._in_doubt

    def rows(self, after: int) -> list[EventRecord]:
        """The rows that were finished after that many events."""
        return [each for each in self.log[after:] if isinstance(each.event, RowFinished)]

    def _fold(self) -> None:
        new, self._folded = self.log[self._folded :], len(self.log)
        made, self._in_doubt = commits([*self._in_doubt, *(each.event for each in new)])
        self._made |= made
        for record in new:
            key: object = record.version
            if isinstance(event := record.event, StepDone | CommitSent | CommitStopped):
                is_agents = event.step.startswith(f"{event.node}~")
                key = record.type, event.node, event.step if is_agents else demonstrated(event.step)
            if not isinstance(event, RowFinished):
                self._latest.pop(key, None)
                self._latest[key] = record
