"""The options of one run: who started it, whether it may wait for a person, and its browser."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime

from alloyd.browser.launching.launch import BrowserPool
from alloyd.domain.destinations import Destination
from alloyd.domain.runs import Resumption
from alloyd.runner.session_keeper import SessionKeeper
from alloyd.services.runs.plans import Plan


@dataclass(frozen=True)
class RunOptions:
    schedule: str | None = None
    """The id of the schedule that starts it."""
    batch: str | None = None
    """The id of the batch of which it is a row. No list shows it, and it calls for nobody."""
    plan: Plan | None = None
    """A version and values that are made already, instead of those that the request names."""
    browsers: BrowserPool | None = None
    """Instead of the daemon's. The caller closes them and bounds how many runs they take."""
    keeper: SessionKeeper | None = None
    """Lends it the session of the row before. The caller closes it."""
    pictures: bool = True
    waits: bool = False
    """It may wait for a person. Otherwise it ends at once as `needs_you`."""
    tells: bool = True
    """A schedule's run sends a notice unless it succeeds. Turn this off to send your own."""
    on_started: Callable[[str], Awaitable[None]] | None = None
    """Awaited with the run's id once the start is stored. If it raises, nothing is done."""
    rehearse: bool = False
    visible: bool = False
    """In a window, in which the user can take over."""
    resumes: Resumption | None = None
    save_to: Destination | None = None
    """Where its table and downloads go, instead of where those of the workflow do."""
    due: datetime | None = None
    """The time of a schedule, in its zone, which dates the files."""

    @property
    def unattended(self) -> bool:
        """Such a run waits for room, where any other is refused."""
        return bool(self.schedule or self.batch)

    def label(self) -> dict[str, str]:
        owners = {"schedule": self.schedule, "batch": self.batch}
        return {kind: id_ for kind, id_ in owners.items() if id_}


BY_HAND = RunOptions()
