"""The decisions behind logins, repairs and given files."""

from pathlib import Path

import pytest

from alloyd.domain.history import BLANK, difference
from alloyd.domain.logins import Cookie, Login, StorageState, StoredLogin
from alloyd.domain.steps import Aim, Step
from alloyd.domain.targets import Target
from alloyd.domain.workflows import Node, Workflow
from alloyd.errors import UsageError
from alloyd.services.runs.repairs import worth_saving
from alloyd.services.runs.uploads import MAX_FILE_MB, Uploads
from alloyd.services.workflows.repository import SavedWorkflow

LOGIN = Login(host="app.example", chain=("id.example",), source="browser", since=0, refreshed=0)


def flow(*steps):
    return Workflow(name="w", nodes=(Node(id="n", name="n", steps=steps),))


def click(name, site="https://app.example", **more):
    return Step(id="s", kind="click", site=site, aim=Aim(target=Target(tag="a", name=name, **more)))


def jar(**values):
    return StorageState(
        cookies=[Cookie(name=k, value=v, domain="app.example") for k, v in values.items()]
    )


def history(*versions):
    changes, last = [], BLANK
    for author, step in versions:
        changes.append(difference(last, last := flow(step), author, ""))
    return SavedWorkflow("id", last, tuple(changes))


@pytest.mark.parametrize(
    ("steps", "served"),
    [
        ([click("Go")], True),
        ([click("Go", "https://other.example")], False),
        ([click("Go", "https://files.app.example")], False),
        ([click("Go", "https://id.example")], False),
        ([click("Go"), click("In", "https://id.example").but(signs_in=True)], False),
        ([click("Go"), click("In", "https://other.example").but(signs_in=True)], True),
    ],
)
def test_a_login_goes_only_to_a_workflow_that_needs_it(steps, served):
    assert LOGIN.serves(flow(*steps)) is served


@pytest.mark.parametrize(
    ("browser", "kept"),
    [
        (jar(id="old", ad="1"), jar(id="renewed", ad="1", extra="x")),
        (jar(ad="1"), jar(id="renewed", ad="1", extra="x")),
        (jar(id="old", ad="2"), jar(id="renewed", ad="2")),
        (jar(id="other", ad="1"), jar(id="other", ad="1")),
    ],
)
def test_a_renewed_cookie_stays_until_the_browser_changes_it(browser, kept):
    held = StoredLogin(
        login=LOGIN, state=jar(id="renewed", ad="1", extra="x"), taken=jar(id="old", ad="1")
    )
    assert held.after_taking(browser).state.values() == kept.values()
    assert "renewed" not in repr(held)


def test_a_login_keeps_only_the_cookies_that_its_hosts_are_sent():
    domains = [".example", "example", "app.example", ".sub.app.example", "myapp.example"]
    state = StorageState(cookies=[Cookie(name="n", value="v", domain=each) for each in domains])
    assert [each.domain for each in state.only(["app.example"]).cookies] == domains[0:3:2]


@pytest.mark.parametrize(
    ("domain", "under", "kept"),
    [
        ("app.shop.example", "https://shop.example", True),
        ("chat.example", "https://shop.example", True),
        ("mail.shop.example", "https://shop.example", False),
        ("app.shop.example", "https://news.example", False),
    ],
)
def test_a_login_keeps_only_partitioned_cookies_of_its_own_site(domain, under, kept):
    state = StorageState(cookies=[Cookie(name="n", value="v", domain=domain, partitionKey=under)])
    assert bool(state.only(["app.shop.example"])) is kept


OLD, NEW = click("Stock"), click("Stocks")


@pytest.mark.parametrize(
    ("later", "ran", "found", "saved"),
    [
        ([], OLD, NEW, True),
        ([("user", OLD.but(optional=True))], OLD, NEW, False),
        ([("repair", NEW), ("user", OLD)], OLD, NEW, False),
        ([("repair", NEW)], NEW, click("Stocks", attributes={"id": "x81"}), False),
        ([("repair", NEW)], NEW, click("Inventory"), True),
    ],
    ids=["new", "edited since", "rewound", "only its id differs", "changed again"],
)
def test_a_repair_is_saved_only_if_it_is_news(later, ran, found, saved):
    latest = history(("demonstration", OLD), *later)
    assert worth_saving([found], flow(ran), latest) == ({"s": found} if saved else {})


@pytest.mark.parametrize("name", ["", "..", "../a", "a/b", "a\\b", "a\nb", "a\0", "é" * 101])
def test_a_name_that_is_not_one_of_a_file_is_refused(tmp_path, name):
    with pytest.raises(UsageError):
        Uploads(tmp_path / "uploads").add(name, b"x", None, 0)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("offset", "said"), [(MAX_FILE_MB * 2**20, "MB"), (0, "out of turn")])
def test_a_file_that_is_too_large_or_garbled_is_dropped(tmp_path, offset, said):
    uploads = Uploads(tmp_path / "uploads")
    begun = uploads.add("a.txt", b"x", None, 0)
    with pytest.raises(UsageError, match=said):
        uploads.add("a.txt", b"x", begun.id, offset)
    assert not Path(begun.path).exists()


def test_a_file_stays_until_its_last_run_has_ended(tmp_path):
    uploads = Uploads(tmp_path / "uploads")
    path = uploads.add("a.txt", b"x", None, 0).path
    with uploads.used([path]):
        with uploads.used([path]):
            uploads.sweep(0)
        assert Path(path).exists()
    assert not Path(path).exists()
