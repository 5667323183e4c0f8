from collections.abc import Iterator

import pytest

from alloyd.tray import orders
from alloyd.tray.menu import HEADLINES, WIDTH, MenuItem, headline, menu
from alloyd.tray.view import RecentRun, TrayState


def flat(items: tuple[MenuItem, ...]) -> Iterator[MenuItem]:
    for item in items:
        yield item
        yield from flat(item.items)


def offered(view: TrayState) -> list[orders.Order]:
    return [item.order for item in flat(menu(view)) if item.order]


def named(view: TrayState, label: str) -> MenuItem:
    return next(item for item in flat(menu(view)) if item.label == label)


@pytest.mark.parametrize("state", HEADLINES)
def test_every_state_is_named_first_and_can_be_quit(state: str) -> None:
    assert menu(TrayState(state))[0].label.startswith(HEADLINES[state])
    assert orders.Quit() in offered(TrayState(state))


def test_a_daemon_that_is_down_or_locked_is_offered_no_work() -> None:
    always = [orders.AtLogin(True), orders.Quit()]
    assert offered(TrayState("locked")) == always
    assert offered(TrayState("down")) == [orders.StartDaemon(), *always]


def test_capture_can_be_paused_only_while_it_is_on() -> None:
    assert orders.PauseCapture(15) in offered(TrayState("capturing", capture=True))
    assert orders.PauseCapture(15) not in offered(TrayState("off"))


def test_a_pause_can_be_ended_either_way() -> None:
    paused = TrayState("paused", paused_until=2e9)
    assert named(paused, "Resume capture").order == orders.SwitchCapture(True)
    assert named(paused, "Always-on capture").order == orders.SwitchCapture(False)


def test_a_run_does_not_hide_that_capture_is_on() -> None:
    assert "capturing" in headline(TrayState("running", capture=True))


@pytest.mark.parametrize("state", ["capturing", "recording"])
def test_watching_with_no_browser_says_so(state: str) -> None:
    assert "no browser" in headline(TrayState(state, connected=False))
    assert "no browser" not in headline(TrayState(state, connected=True))


def test_a_workflow_that_only_reads_runs_at_once_without_approval() -> None:
    view = TrayState("off", recent=(RecentRun("Prices", 2),))
    assert named(view, "Prices").order == orders.RunWorkflow("Prices", 2, approved=False)


def test_a_change_is_approved_in_a_submenu_that_names_the_site() -> None:
    item = named(
        TrayState("off", recent=(RecentRun("Pay", 3, True, ("https://bank.example",)),)), "Pay"
    )
    assert item.order is None
    assert any("https://bank.example" in line.label for line in item.items)
    assert item.items[-1] == MenuItem(
        "Approve and run", orders.RunWorkflow("Pay", 3, approved=True)
    )


def test_text_from_pages_stays_short_and_on_its_line() -> None:
    odd = "a\n\u202eb\x00 " * 500
    view = TrayState(
        "recording", recording=odd, needs_you=(odd,), notice=odd, recent=(RecentRun(odd, 1),)
    )
    labels = [item.label for item in flat(menu(view))]
    assert all(label.isprintable() and len(label) < WIDTH + 20 for label in labels)
    assert len(labels) < 30


def test_forgetting_names_the_batches_that_would_go() -> None:
    view = TrayState("off", would_forget=("the batch “may.csv” for “Pay”",))
    labels = [item.label for item in named(view, "Forget the last 15 minutes").items]
    assert labels == ["Also the batch “may.csv” for “Pay”", "Forget it for good"]
