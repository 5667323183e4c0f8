"""The paper's story, through the real extension, on the practice site."""

import pytest
from playwright.sync_api import expect

from alloyd.practice.shop import PASSWORD
from support.chromium import until
from support.studio import PANEL, TAB, serious_faults, studio
from support.workflow_page import (
    answer,
    card,
    cards,
    choose,
    press,
    saved,
    sign_in,
    steps,
    tab,
    type_in,
    waits,
    with_extension,
)

NAME = "Onboard a customer"


def read_an_amount(shop, address):
    shop.goto(address)
    shop.locator("tbody td.end").first.click(click_count=3)


def run(page, **values):
    press(page, "Run")
    answer(page, "Continue", **values)
    expect(page.get_by_role("list", name="Changes").last).to_contain_text("Save customer")
    press(page, "Approve and run")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.get_by_role("button", name="Run again")).to_be_visible()
    panel = page.get_by_role("tabpanel")
    assert panel.get_by_role("status").inner_text() == "Succeeded", panel.inner_text()


@pytest.mark.parametrize(
    ("size", "theme"),
    [(TAB, "light"), (PANEL, "dark")],
    ids=["tab", "panel"],
)
def test_a_task_is_shown_reshaped_run_adapted_and_rewound(daemon, tmp_path, size, theme):
    url = daemon.client.get("/status")["practice_url"]
    with with_extension(daemon, tmp_path) as context:
        daemon.client.post("/recording/start", {"name": NAME})
        with studio(context, daemon, "/recording", size, theme) as page:
            shop = context.new_page()
            demonstrate(page, shop, url)
            make_two_parallel(page, daemon)
            record_one_again(page, shop, daemon, url)

            run(page, Company="Kestrel Bay Kayaks", Email="crew@kestrel.example", Password=PASSWORD)
            expect(page.locator('.wf-node[data-status="succeeded"]')).to_have_count(4)
            expect(page.get_by_role("region", name="Result")).to_contain_text("$")
            expect(page.locator(".wf-thumb img").first).to_be_attached()
            assert serious_faults(page) == []

            adapt(page)
            run(page, Company="Otter Creek Maps", Email="hi@otter.example", Password=PASSWORD)
            rewind(page)
            run(page, Company="Pine Marten Tea", Email="hi@marten.example", Password=PASSWORD)

        shop.goto(f"{url}/customers")
        for company, city in {"Kestrel": "Tokyo", "Creek": "Paris", "Marten": "Tokyo"}.items():
            expect(shop.get_by_role("row", name=company)).to_contain_text(city)


def demonstrate(page, shop, url):
    expect(page.get_by_role("heading", name="Do the task in your browser")).to_be_visible()
    assert serious_faults(page) == []
    sign_in(shop, url)
    expect(card(page, "Sign in")).to_be_visible()
    place = card(page, "Sign in").bounding_box()
    shop.get_by_role("link", name="Add customer").click()
    type_in(shop, Company="Juniper Gate Florists", Email="hello@juniper.example", City="Tokyo")
    press(shop, "Save customer")
    expect(shop.get_by_role("status")).to_be_visible()
    expect(card(page, "customer")).to_contain_text("Changes")
    read_an_amount(shop, f"{url}/invoices")
    expect(card(page, "Invoices")).to_contain_text("2 steps")
    assert card(page, "Sign in").bounding_box() == place
    assert serious_faults(page) == []
    press(page, "Finish")
    expect(page.get_by_label("Adapt this workflow")).to_be_visible()
    expect(cards(page)).to_have_count(4)


def make_two_parallel(page, daemon):
    first, second, third, _ = waits(daemon, NAME)
    card(page, third).click()
    page.get_by_role("checkbox", name=first).click()
    expect(page.get_by_role("checkbox", name=first)).to_be_checked()
    page.get_by_role("checkbox", name=second).click()
    expect(page.get_by_role("checkbox", name=second)).not_to_be_checked()
    until(page, lambda: len({card(page, n).bounding_box()["y"] for n in (second, third)}) == 1)
    assert waits(daemon, NAME)[third] == {first}
    assert serious_faults(page) == []


def record_one_again(page, shop, daemon, url):
    before = saved(daemon, NAME)
    choose(page, "Change this node", "Record it again")
    expect(page.get_by_text("The other nodes stay.")).to_be_visible()
    read_an_amount(shop, f"{url}/invoices?page=1")
    tab(page, "Steps")
    expect(steps(page).filter(has_text="page=1")).to_be_attached()
    assert serious_faults(page) == []
    press(page, "Finish")
    expect(page.get_by_label("Adapt this workflow")).to_be_visible()
    after = saved(daemon, NAME)
    assert after["nodes"][:2] == before["nodes"][:2]
    assert after["nodes"][2]["after"] == before["nodes"][2]["after"]
    assert "page=1" in after["words"][after["nodes"][2]["id"]][0]


def adapt(page):
    page.get_by_label("Adapt this workflow").fill("Paris instead of Tokyo")
    page.keyboard.press("Enter")
    expect(page.get_by_role("deletion")).to_contain_text(["Tokyo"])
    expect(page.get_by_role("insertion")).to_contain_text(["Paris"])
    assert serious_faults(page) == []
    press(page, "Apply")
    expect(card(page, "customer")).to_contain_text("Paris")


def rewind(page):
    tab(page, "History")
    page.get_by_role("slider", name="Version").press("ArrowLeft")
    expect(page.get_by_role("button", name="Back to the latest version")).to_be_visible()
    assert serious_faults(page) == []
    expect(card(page, "customer")).to_contain_text("Tokyo")
    press(page, "Rewind to here")
    expect(page.get_by_role("button", name="Back to the latest version")).to_be_hidden()
    expect(card(page, "customer")).to_contain_text("Tokyo")
