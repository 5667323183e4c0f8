"""A batch is one run for each row of a sheet. Its events, and each row's outcome."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from alloyd.domain.base import Frozen
from alloyd.domain.reasons import Explained
from alloyd.domain.runs import Outcome

RowStatus = Outcome | Literal["waiting", "running"]
BatchEnding = Literal["finished", "paused", "cancelled", "interrupted"]
"""`finished`: every row was tried. `paused`: going on would only have failed more rows."""


class SheetRow(Frozen):
    row: int
    """Its number in the sheet."""
    cells: tuple[str, ...]
    """Redacted, and without the secret columns."""
    digest: str
    """Keyed, of its values other than secrets. It finds the row again in an edited sheet."""
    loose_digest: str | None = None
    """The same, but blind to the parameters' names and to how a number is spelt."""

    @property
    def digests(self) -> tuple[str, ...]:
        return (self.digest, self.loose_digest) if self.loose_digest else (self.digest,)


class BatchStarted(Frozen):
    workflow_id: str
    workflow: str
    version: int
    sheet: str
    """The file's name."""
    total: int


class BatchSheetRead(Frozen):
    headings: tuple[str, ...]
    rows: tuple[SheetRow, ...]


class BatchRowBegun(Frozen):
    """A row's run is about to start.

    Stored before the run does anything, so that after a crash the run's own log can tell.
    """

    row: int
    run: str


class BatchRowEnded(Explained):
    row: int
    status: RowStatus
    """`waiting`: it was cut short before it sent anything, and has its turn again."""
    run: str | None = None
    result: str = ""
    outputs: dict[str, str] = {}
    sent: bool = False
    """It sent a change to the site, whatever came of that."""

    @property
    def may_repeat(self) -> bool:
        return not self.sent and self.status not in ("succeeded", "unknown", "running")


class RowNoted(Frozen):
    """A row's outcome without its values, kept when its batch is forgotten."""

    row: int
    digests: tuple[str, ...]
    run: str | None
    status: RowStatus
    sent: bool


class BatchBrowserLost(Frozen):
    host: str


class BatchResumed(Frozen):
    version: int


class Tally(Frozen):
    succeeded: int = 0
    failed: int = 0
    unknown: int = 0
    """In doubt: only the site can tell."""
    left: int = 0
    """Waiting or running."""
    resumable: int = 0
    """Rows that a resume would run: those waiting, and those that failed having sent nothing."""


class BatchStopped(Explained):
    status: BatchEnding
    tally: Tally


def outcomes(events: Iterable[Frozen]) -> dict[int, BatchRowEnded]:
    """Each row's latest outcome by its number, in the order of the sheet."""
    rows: dict[int, BatchRowEnded] = {}
    for event in events:
        if isinstance(event, BatchSheetRead):
            rows = {each.row: BatchRowEnded(row=each.row, status="waiting") for each in event.rows}
        elif isinstance(event, BatchRowBegun):
            rows[event.row] = BatchRowEnded(row=event.row, status="running", run=event.run)
        elif isinstance(event, BatchRowEnded):
            rows[event.row] = event
    return rows


def tally(rows: Iterable[BatchRowEnded]) -> Tally:
    """How many rows have each outcome."""
    kinds = {"succeeded": "succeeded", "unknown": "unknown", "waiting": "left", "running": "left"}
    counts: Counter[str] = Counter()
    for row in rows:
        counts[kinds.get(row.status, "failed")] += 1
        counts["resumable"] += row.may_repeat
    return Tally(**counts)


EVENTS = (
    BatchStarted,
    BatchSheetRead,
    BatchRowBegun,
    BatchRowEnded,
    BatchBrowserLost,
    BatchResumed,
    BatchStopped,
    RowNoted,
)
