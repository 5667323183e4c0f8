"""The steps of the studio's guide and of docs/getting-started.md, followed as they are written."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from alloyd.practice.shop import PASSWORD
from support.studio import PANEL, TAB, faults_in_every_look, serious_faults, studio
from support.workflow_page import answer, card, press, sign_in, type_in, with_extension

MANUAL = (Path(__file__).parents[2] / "docs" / "getting-started.md").read_text()


@pytest.fixture(scope="module")
def context(shared_daemon, tmp_path_factory):
    with with_extension(shared_daemon, tmp_path_factory.mktemp("first")) as opened:
        yield opened


def add_a_customer(shop):
    shop.get_by_role("link", name="Add customer").click()
    type_in(shop, Company="Juniper Gate Florists", Email="hello@juniper.example", City="Montevideo")
    press(shop, "Save customer")
    expect(shop.get_by_role("status")).to_be_visible()


def run_to_success(page, **values):
    answer(page, "Continue", **values)
    press(page, "Approve and run")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.get_by_role("button", name="Run again")).to_be_visible()
    panel = page.get_by_role("tabpanel")
    assert panel.get_by_role("status").inner_text() == "Succeeded", panel.inner_text()


def test_each_step_of_the_guide_succeeds_as_written(context, shared_daemon):
    steps = MANUAL.split("## A first workflow")[1].split("\n## ")[0]
    record, start, finish, try_, remember, go_on, approve, again, schedule, save = (
        " ".join(each.split()) for each in re.findall(r"\*\*([^*]+)\*\*", steps)
    )
    with studio(context, shared_daemon, "/", PANEL) as page:
        press(page, record)
        with context.expect_page() as opened:
            answer(page, start)
        shop = opened.value
        shop.wait_for_url("**/sign-in")
        username, password = shop.locator(".hint code").all_inner_texts()
        type_in(shop, Username=username, Password=password)
        press(shop, "Sign in")
        add_a_customer(shop)
        expect(card(page, "customer")).to_contain_text("Changes")
        press(page, finish)

        example = page.get_by_label("Adapt this workflow")
        expect(example).to_have_attribute("placeholder", re.compile("instead of “Montevideo”"))
        expect(page.get_by_role("button", name=try_)).to_be_visible()
        expect(page.get_by_role("button", name="Share my login")).to_be_hidden()
        assert serious_faults(page) == []
        press(page, try_)
        page.get_by_label(remember).check()
        assert (go_on, approve) == ("Continue", "Approve and run")
        run_to_success(page, Password=PASSWORD)

        page.get_by_role("navigation").get_by_role("link", name="Workflows").click()
        expect(page.get_by_role("heading", name="Change a value")).to_be_visible()
        page.get_by_role("link", name="Run “Add a customer”").click()
        run_to_success(page, City="Paris")
        press(page, again)
        run_to_success(page, City="Quito")
        expect(page.get_by_role("tabpanel")).to_be_focused()
        assert faults_in_every_look(page) == []

        press(page, schedule)
        answer(page, go_on, When="29 February at 9am")
        press(page, save)
        expect(page.get_by_role("region", name="Terms")).to_contain_text("29 February")
        page.get_by_role("navigation").get_by_role("link", name="Workflows").click()
        expect(page.get_by_role("list", name="Workflows")).to_contain_text("Next run")
        expect(page.get_by_role("region", name="Get started")).to_be_hidden()
        shop.get_by_role("link", name="Customers").first.click()
        rows = shop.get_by_role("row", name="Juniper")
        expect(rows).to_have_count(4)
        expect(rows.filter(has_text="Paris")).to_have_count(1)
        shop.close()


def test_a_recording_that_began_signed_in_leads_to_sharing_the_login(context, shared_daemon):
    shop = context.new_page()
    sign_in(shop, shared_daemon.client.get("/status")["practice_url"])
    shared_daemon.client.post("/recording/start", {"name": "Signed in"})
    with studio(context, shared_daemon, "/recording", TAB) as page:
        add_a_customer(shop)
        expect(card(page, "customer")).to_contain_text("Changes")
        press(page, "Finish")
        press(page, "Share my login")
        answer(page, "Share")
        expect(page.get_by_role("button", name="Share my login")).to_be_hidden()
        press(page, "Try other values")
        run_to_success(page, City="Lima")
        press(page, "Hide what to do next")
        page.reload()
        expect(page.get_by_role("button", name="Run again")).to_be_visible()
        expect(page.get_by_role("region", name="What next")).to_be_hidden()
