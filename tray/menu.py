"""Builds the tray's menu, as data, from the daemon's state."""

import textwrap
from dataclasses import dataclass
from time import localtime, strftime

from alloyd.cli.output import counted, one_line, printable

from . import orders
from .view import FORGET_MINUTES, RecentRun, TrayState

WIDTH = 60
PAUSES = {"For 15 minutes": 15, "For an hour": 60, "For 4 hours": 240}

HEADLINES = {
    "off": "Not watching",
    "paused": "Capture is paused",
    "capturing": "Capturing",
    "recording": "Recording",
    "running": "Running a workflow",
    "needs_you": "A run needs you",
    "locked": "Locked: run “alloyd unlock”",
    "down": "Not running",
}


@dataclass(frozen=True)
class MenuItem:
    """One line of the menu. With neither an order nor items, it only informs."""

    label: str
    order: orders.Order | None = None
    items: tuple["MenuItem", ...] = ()
    checked: bool | None = None


SEPARATOR = MenuItem("")


def headline(view: TrayState) -> str:
    if view.state == "paused":
        return f"{HEADLINES['paused']} until {strftime('%H:%M', localtime(view.paused_until))}"
    if view.state in {"capturing", "recording"} and not view.connected:
        return f"{HEADLINES[view.state]}, but no browser is connected"
    also = view.capture and view.state in {"running", "needs_you"}
    return HEADLINES[view.state] + ("; also capturing" if also else "")


def menu(view: TrayState) -> tuple[MenuItem, ...]:
    if view.state == "down":
        middle: tuple[MenuItem, ...] = (MenuItem("Start Alloy", orders.StartDaemon()), SEPARATOR)
    elif view.state == "locked":
        middle = ()
    else:
        middle = (*_capture(view), SEPARATOR, *_workflows(view), SEPARATOR)
    return (
        MenuItem(headline(view)),
        *_lines(view.notice),
        *_attention(view),
        SEPARATOR,
        *middle,
        MenuItem("Start at login", orders.AtLogin(not view.at_login), checked=view.at_login),
        MenuItem("Quit Alloy", orders.Quit()),
    )


def _capture(view: TrayState) -> tuple[MenuItem, ...]:
    pauses = tuple(
        MenuItem(label, orders.PauseCapture(minutes)) for label, minutes in PAUSES.items()
    )
    paused = view.paused_until is not None
    on = view.capture or paused
    losses = [line for each in view.would_forget for line in _lines(f"Also {each}")]
    forget = MenuItem("Forget it for good", orders.Forget(FORGET_MINUTES))
    return (
        MenuItem("Always-on capture", orders.SwitchCapture(not on), checked=on),
        MenuItem("Resume capture", orders.SwitchCapture(True))
        if paused
        else MenuItem("Pause capture", items=pauses if view.capture else ()),
        MenuItem(f"Forget the last {FORGET_MINUTES} minutes", items=(*losses, forget)),
    )


def _workflows(view: TrayState) -> tuple[MenuItem, ...]:
    captures = view.capture or view.paused_until is not None
    found = MenuItem(
        f"See {counted(view.suggestions, 'suggestion')}", orders.OpenStudio("/activity")
    )
    return (
        MenuItem("Start recording", orders.StartRecording())
        if view.recording is None
        else MenuItem(f"Stop recording “{_short(view.recording)}”", orders.StopRecording()),
        MenuItem("Make a workflow of what I just did", orders.Hindsight() if captures else None),
        MenuItem("Run", items=tuple(map(_run, view.recent))),
        *([found] if view.suggestions else []),
        MenuItem("Open the studio", orders.OpenStudio()),
    )


def _run(workflow: RecentRun) -> MenuItem:
    """Approval is for the version that the menu shows, and for no later one."""
    name, version = workflow.name, workflow.version
    if not (workflow.commits or workflow.imported):
        return MenuItem(_short(name), orders.RunWorkflow(name, version))
    effect = (
        "With its saved values, it changes something on"
        if workflow.commits
        else "It came from a file, and visits"
    )
    warning = _lines(f"{effect} {', '.join(workflow.sites)}")
    approve = MenuItem("Approve and run", orders.RunWorkflow(name, version, approved=True))
    return MenuItem(_short(name), items=(*warning, SEPARATOR, approve))


def _attention(view: TrayState) -> tuple[MenuItem, ...]:
    if not view.needs_you:
        return ()
    reasons = (line for reason in view.needs_you[-3:] for line in (*_lines(reason), SEPARATOR))
    show = MenuItem("Show it in the studio", orders.OpenStudio("/attention"))
    dismiss = MenuItem("Dismiss", orders.Dismiss())
    return (MenuItem("What needs you", items=(*reasons, show, dismiss)),)


def _lines(text: str) -> list[MenuItem]:
    return [MenuItem(line) for line in textwrap.wrap(one_line(printable(text)), WIDTH, max_lines=4)]


def _short(text: str) -> str:
    plain = one_line(printable(text))
    return plain if len(plain) <= WIDTH else plain[: WIDTH - 1] + "…"
