"""What the tests of the workflow page share: workflows to open, and ways to work the page."""

import json
from contextlib import contextmanager
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from alloyd.practice.shop import PASSWORD, USERNAME
from support.chromium import browser, paired_chromium
from support.studio import studio

CITIES = {"Flights": "Tokyo", "Hotels": "Kyoto", "Weather": "Osaka"}


@pytest.fixture(scope="module")
def chromium():
    with browser() as launched:
        yield launched


@contextmanager
def with_extension(daemon, folder):
    def connected():
        return daemon.client.get("/status")["extension_connected"]

    with paired_chromium(daemon.home / "extension", folder / "profile", connected) as context:
        yield context


def bring(daemon, name, nodes, parameters=()):
    """Saves the nodes, each after the one before, and gives the workflow's id."""
    ids = [node["id"] for node in nodes]
    chained = [node | {"after": ids[:place][-1:]} for place, node in enumerate(nodes)]
    summary = {"id": "summary", "name": "Summarize", "mode": "think", "after": ids[-1:]}
    workflow = {"name": name, "nodes": [*chained, summary], "parameters": parameters}
    text = json.dumps({"format": "alloy-workflow", "version": 1, "workflow": workflow})
    return daemon.client.post("/library/import", {"text": text})["id"]


def step(id_, kind, site, *value, target=None):
    aim = {"aim": {"target": target}} if target else {}
    return {"id": id_, "kind": kind, "site": site, "value": value} | aim


def field(label, family="field"):
    return {"tag": "input", "family": family, "role": "textbox", "name": label, "label": label}


@contextmanager
def trip(chromium, daemon, name, **look):
    """The page of a new workflow that enters a city on each of three sites, in turn."""
    nodes = []
    for task, city in CITIES.items():
        site = f"http://{task.lower()}.localhost"
        steps = [
            step(f"{task}-1", "navigate", site, f"{site}/"),
            step(f"{task}-2", "enter", site, city, target=field("City")),
            step(f"{task}-3", "enter", site, "May", target=field("Month")),
        ]
        nodes.append({"id": task, "name": task, "steps": steps})
    bring(daemon, name, nodes)
    with studio(chromium, daemon, f"/workflows/{name}", **look) as page:
        expect(cards(page)).to_have_text([*CITIES, "Summarize"])
        yield page


def saved(daemon, name):
    return daemon.client.get(f"/workflows/{quote(name)}")


def waits(daemon, name):
    """By the name of each node, the names of those that it waits for."""
    nodes = saved(daemon, name)["nodes"]
    names = {node["id"]: node["name"] for node in nodes}
    return {node["name"]: {names[each] for each in node["after"]} for node in nodes}


def cards(page):
    return page.locator(".wf-node strong")


def card(page, name):
    return page.locator(".wf-node").filter(has=page.locator("strong", has_text=name))


def steps(page):
    return page.locator(".wf-step > p")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose(page, menu, item):
    press(page, menu)
    page.get_by_role("menuitem", name=item).click()


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def answer(page, button, **fields):
    dialog = page.get_by_role("dialog")
    for label, value in fields.items():
        dialog.get_by_label(label, exact=True).fill(value)
    dialog.get_by_role("button", name=button, exact=True).click()


def type_in(page, **values):
    for label, value in values.items():
        page.get_by_label(label).press_sequentially(value)
        page.keyboard.press("Tab")


def sign_in(shop, url):
    shop.goto(f"{url}/sign-in")
    type_in(shop, Username=USERNAME, Password=PASSWORD)
    press(shop, "Sign in")
    expect(shop.get_by_role("link", name="Add customer")).to_be_visible()
