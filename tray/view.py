"""Fetches the part of the daemon's state that the tray's icon and menu show."""

from dataclasses import dataclass

from alloyd.cli.output import batches_and_schedules
from alloyd.client import Client, NotRunningError
from alloyd.errors import AlloyError

MAX_RECENT = 8
FORGET_MINUTES = 15
_NEWS = {
    "failed": "failed",
    "needs_you": "needs you",
    "paused": "is no longer run on its schedule",
    "output": "has news",
    "done": "is done",
}


@dataclass(frozen=True)
class RecentRun:
    name: str
    version: int
    commits: bool = False
    sites: tuple[str, ...] = ()
    imported: bool = False


@dataclass(frozen=True)
class TrayState:
    """The daemon's state, as far as the icon and the menu show it."""

    state: str = "down"
    capture: bool = False
    connected: bool = True
    paused_until: float | None = None
    recording: str | None = None
    needs_you: tuple[str, ...] = ()
    recent: tuple[RecentRun, ...] = ()
    suggestions: int = 0
    would_forget: tuple[str, ...] = ()
    """The batches and schedules that forgetting the last minutes would destroy."""
    told: tuple[tuple[str, str], ...] = ()
    """The id of each notice, and its words for the desktop."""
    at_login: bool = False
    notice: str = ""
    """The outcome of the user's last order."""


def fetch_state(client: Client) -> TrayState:
    """Asks the daemon for its state. Raises AlloyError if it is there but does not answer."""
    try:
        status = client.get("/status")
    except NotRunningError:
        return TrayState()
    if status["state"] == "locked":
        return TrayState("locked")
    paused = status["state"] == "off" and status["paused_until"]
    return TrayState(
        state="paused" if paused else status["state"],
        capture=status["capture"],
        connected=status["extension_connected"],
        paused_until=status["paused_until"],
        recording=status["recording"] and status["recording"]["name"],
        needs_you=tuple(status["needs_you"]),
        recent=_recent(client),
        suggestions=status["suggestions"],
        would_forget=_would_forget(client),
        told=tuple((each["id"], _headline(each)) for each in status["notices"]),
    )


def _headline(notice: dict[str, str]) -> str:
    """A notice without its text, which may quote a page and would show on a locked screen."""
    news = _NEWS.get(notice["kind"])
    return f"“{notice['workflow']}” {news}. The studio has the details." if news else notice["text"]


def _recent(client: Client) -> tuple[RecentRun, ...]:
    """The workflows that were last run or changed. Without them the rest of the menu works."""
    try:
        workflows, runs = client.get("/workflows"), client.get("/runs")
    except AlloyError:
        return ()
    ran = {run["workflow_id"]: run["started"] for run in reversed(runs)}
    workflows.sort(key=lambda each: max(each["changed"], ran.get(each["id"], 0)), reverse=True)
    return tuple(
        RecentRun(
            each["name"], each["version"], each["commits"], tuple(each["sites"]), each["imported"]
        )
        for each in workflows[:MAX_RECENT]
    )


def _would_forget(client: Client) -> tuple[str, ...]:
    try:
        loss = client.post("/forget/plan", {"last_minutes": FORGET_MINUTES})
    except AlloyError:
        return ("any batch of that time, with its results",)
    return tuple(batches_and_schedules(loss))
