"""Both ways from always-on capture to a workflow, through the real extension."""

from contextlib import closing

import pytest

from alloyd.practice.shop import PASSWORD, USERNAME
from support.capturing import Servers, Site
from support.chromium import paired_chromium

NEWS = "<h1>News</h1><ul><li><a href=/tides>Tides</a><li><a href=/storms>Storms</a></ul>"


@pytest.fixture(scope="module")
def chromium(shared_daemon, tmp_path_factory):
    client, extension = shared_daemon.client, shared_daemon.home / "extension"

    def connected():
        return client.get("/status")["extension_connected"]

    with paired_chromium(extension, tmp_path_factory.mktemp("profile"), connected) as context:
        client.post("/capture", {"on": True})
        yield context


@pytest.fixture(scope="module")
def news():
    with closing(Servers()) as servers:
        site = Site(servers)
        site.pages["/"] = NEWS
        yield site.url(host="news.localhost")


@pytest.fixture
def shop(shared_daemon, chromium):
    chromium.clear_cookies()
    shared_daemon.client.post("/forget", {"since": 0})
    return shared_daemon.client.get("/status")["practice_url"].rstrip("/")


def fill(page, **values):
    for label, value in values.items():
        page.get_by_label(label).click()
        page.keyboard.insert_text(value)


def sign_in(page, shop):
    page.goto(f"{shop}/sign-in")
    fill(page, Username=USERNAME, Password=PASSWORD)
    page.get_by_role("button", name="Sign in").click()


def add_customer(page, company, meanwhile=lambda: None):
    page.get_by_role("link", name="Add customer").click()
    fill(page, Company=company)
    meanwhile()
    page.bring_to_front()
    fill(page, Email=f"mail@{company.split()[0].lower()}.example")
    page.get_by_role("button", name="Save customer").click()
    page.get_by_role("status").wait_for()


def read(page, news, article):
    # A tab in the background draws so seldom that each click takes a second.
    page.bring_to_front()
    page.goto(news)
    page.get_by_role("link", name=article).click()


def test_a_task_done_three_times_is_suggested_once_and_runs_with_a_new_value(
    shared_daemon, chromium, shop, news
):
    client, page, other = shared_daemon.client, chromium.new_page(), chromium.new_page()
    read(page, news, "Tides")
    sign_in(page, shop)
    add_customer(page, "Alder Mill")
    page.get_by_role("link", name="Invoices").click()
    page.get_by_role("link", name="Customers").click()
    add_customer(page, "Birch Yard", meanwhile=lambda: read(other, news, "Storms"))
    read(page, news, "Tides")
    assert client.get("/suggestions") == []
    page.goto(f"{shop}/customers")
    add_customer(page, "Cedar Dock")

    [found] = shared_daemon.json("suggestions")
    assert (found["times"], found["sites"]) == (3, [shop])
    made = shared_daemon.json("suggestions", "accept", found["id"], "--name", "Add one")
    assert [each["name"] for each in made["parameters"]] == [
        "username",
        "password",
        "company",
        "email",
    ]
    assert client.get("/suggestions") == []
    shared_daemon.call("secret", "set", "Add one", "password", stdin=PASSWORD)
    values = ["--set", "company=Damson Quay", "--set", "email=mail@damson.example"]
    assert shared_daemon.json("run", "Add one", *values, "--yes")["status"] == "succeeded"
    page.goto(f"{shop}/customers?q=Damson")
    assert page.get_by_role("cell").all_inner_texts()[:2] == ["Damson Quay", "mail@damson.example"]


def test_hindsight_gives_the_workflow_that_a_recording_gave(shared_daemon, chromium, shop, news):
    client, page, other = shared_daemon.client, chromium.new_page(), chromium.new_page()
    read(page, news, "Tides")
    client.post("/recording/start", {"name": "Recorded"})
    sign_in(page, shop)
    add_customer(page, "Elm Wharf", meanwhile=lambda: read(other, news, "Storms"))
    [stray] = [t["tab"] for t in client.post("/hindsight/draft")["tabs"] if "news" in t["site"]]
    client.post("/recording/drop-tab", {"tab": stray, "dropped": True})
    recorded = client.post("/recording/stop")

    made = shared_daemon.json("hindsight", "Afterwards", "--without", str(stray))
    assert (made["sites"], made["commits"]) == ([shop], True)
    assert (made["nodes"], made["parameters"]) == (recorded["nodes"], recorded["parameters"])
