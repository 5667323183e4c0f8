import uuid

import pytest

from support.daemon import entry, eventually


@pytest.fixture
def daemon(shared_daemon):
    yield shared_daemon
    shared_daemon.client.post("/capture", {"on": False})


def is_stored(daemon, site="shop.example"):
    action = entry(site, "Tokyo", id=str(uuid.uuid4()))
    daemon.report(action)
    return action["id"] in daemon.events()


def test_capture_is_off_until_it_is_turned_on(daemon):
    assert not is_stored(daemon)
    assert "alloyd capture on" in daemon.refusal("capture", "pause", "5")
    daemon.call("capture", "on")
    assert daemon.json("status")["state"] == "capturing"
    assert is_stored(daemon)
    daemon.call("capture", "off")
    assert daemon.json("status")["capture"] is False
    assert not is_stored(daemon)


def test_a_pause_shows_in_status_and_ends_by_itself(daemon):
    daemon.call("capture", "on")
    daemon.call("capture", "pause", "60")
    assert "paused until" in daemon.call("status").stdout
    assert not is_stored(daemon)
    daemon.call("capture", "pause", "0.005")
    for _ in daemon.client.stream("/changes"):
        if daemon.client.get("/status")["capture"]:
            break
    eventually(lambda: is_stored(daemon))


def test_an_excluded_host_and_its_subdomains_are_not_stored(daemon):
    daemon.client.post("/capture", {"on": True})
    daemon.call("exclude", "add", "https://Private.example/inbox")
    assert {"private.example", "paypal.com"} <= set(daemon.json("exclude", "list"))
    assert not is_stored(daemon, "mail.private.example")
    assert is_stored(daemon, "notprivate.example")
    assert "did you mean “private.example”" in daemon.refusal("exclude", "remove", "privat.example")
    daemon.call("exclude", "remove", "private.example")
    assert is_stored(daemon, "private.example")


def test_only_the_listed_sites_are_stored(daemon):
    daemon.client.post("/capture", {"on": True})
    daemon.call("only", "add", "work.example")
    assert (is_stored(daemon, "work.example"), is_stored(daemon)) == (True, False)
    assert "every site" in daemon.call("only", "remove", "work.example").stderr
    assert is_stored(daemon)


def test_a_users_pattern_is_redacted(daemon):
    daemon.client.post("/capture", {"on": True})
    daemon.call("pattern", "add", r"EMP-\d{5}")
    daemon.report(entry("shop.example", "Tokyo", title="Payslip of EMP-40213"))
    assert "Payslip of ⟦" in daemon.events()
    assert "EMP-40213" not in daemon.events()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("exclude", "add", "not a host"), "is not a host"),
        (("pattern", "add", "(open"), "pattern"),
        (("pattern", "add", "(a+)+$"), "pattern"),
        (("capture", "pause", "0"), "more than 0"),
        (("capture", "pause", "nan"), "Minutes"),
        (("retention", "0"), "Days"),
        (("retention", "--runs", "30", "--outcomes", "7"), "less than"),
        (("capture", "sideways"), "--help"),
    ],
)
def test_a_bad_choice_is_refused_and_changes_nothing(daemon, words, cause):
    before = daemon.client.get("/preferences")
    assert cause in daemon.refusal(*words, status=2)
    assert daemon.client.get("/preferences") == before
