"""The types that the store returns: streams, stored events, and reports of damage."""

from typing import Literal

from pydantic import Field, SerializeAsAny

from alloyd.domain.base import Frozen

StreamKind = Literal[
    "capture",
    "workflow",
    "run",
    "pictures",
    "schedule",
    "batch",
    "sent",
    "rows",
    "preferences",
    "model",
    "routines",
]
KeySource = Literal["passphrase", "keychain", "file"]


class Stream(Frozen):
    """A sequence of events about one thing, such as a run, encrypted with a key of its own."""

    id: str
    kind: StreamKind
    created: float
    label: dict[str, str] = Field(default_factory=dict)
    """Small facts to find it by, such as its site. They are destroyed with its key."""


class EventRecord(Frozen):
    stream: str
    version: int
    """Its place in its stream, from 1."""
    position: int
    """Its place in the whole log, from 1."""
    at: float
    type: str
    event: SerializeAsAny[Frozen]


class Damage(Frozen):
    """Something that a read had to skip."""

    stream: str
    version: int | None
    """None: the whole stream."""
    reason: str


FaultKind = Literal[
    "altered", "removed", "reordered", "cut", "head_lost", "key_lost", "picture_lost"
]
_FAULT_WORDS: dict[FaultKind, str] = {
    "altered": "{events} {were} altered.",
    "removed": "{events} {were} removed.",
    "reordered": "{events} {were} put out of order.",
    "cut": "{events} {were} cut from the end of the log.",
    "head_lost": "The record of the log's end was lost, so events from {first} on may be missing.",
    "key_lost": "{events} cannot be read: a key is damaged or missing, and was never forgotten.",
    "picture_lost": "{events} cannot be shown: a picture's file is altered or missing.",
}


class Fault(Frozen):
    """Something wrong with the events at positions `first` to `last`, both included."""

    kind: FaultKind
    first: int
    last: int

    def __str__(self) -> str:
        one = self.first == self.last
        return _FAULT_WORDS[self.kind].format(
            events=f"Event {self.first}" if one else f"Events {self.first} to {self.last}",
            were="was" if one else "were",
            first=self.first,
        )


class AuditReport(Frozen):
    events: int
    """How many were checked, forgotten ones included."""
    faults: tuple[Fault, ...] = ()

    @property
    def ok(self) -> bool:
        return not self.faults
