"""The commands of docs/recipes.md, run as they are written, on the practice site."""

import csv
import re
import shlex
from pathlib import Path

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from alloyd.practice.shop import FIRST_INVOICE_NUMBERS, PASSWORD
from support.studio import studio
from support.workflow_page import press, sign_in, type_in, with_extension

PAGE = (Path(__file__).parents[2] / "docs" / "recipes.md").read_text("utf-8")


def block(recipe, language):
    section = PAGE.split(f"\n## {recipe}\n")[1]
    return re.search(f"```{language}\n(.*?)```", section, re.DOTALL)[1]


def add_customer(shop, company, email, city):
    shop.get_by_role("link", name="Add customer").click()
    type_in(shop, Company=company, Email=email, City=city)
    press(shop, "Save customer")
    expect(shop.get_by_role("status")).to_be_visible()


def select_amount(shop):
    shop.get_by_role("link", name="Invoices").click()
    shop.get_by_role("cell", name="$").first.click(click_count=3)


@pytest.fixture(scope="module")
def shop(shared_daemon, tmp_path_factory):
    with with_extension(shared_daemon, tmp_path_factory.mktemp("recipes")) as context:
        yield context.pages[0]


@pytest.fixture
def follow(shared_daemon, shop, tmp_path, monkeypatch):
    """Runs a recipe's commands, and gives what the last printed. `~` is the test's folder."""
    monkeypatch.chdir(tmp_path)
    url = shared_daemon.client.get("/status")["practice_url"]
    by_hand = {
        "sign in": lambda: sign_in(shop, url),
        "open Invoices, and select an amount": lambda: select_amount(shop),
        "and add a customer": lambda: add_customer(shop, "Juniper", "hi@juniper.example", "Tokyo"),
        "select a customer's city": lambda: shop.get_by_text("Lisbon").click(click_count=3),
        "to have some news": lambda: add_customer(
            shop, "Heron Point Sails", "hello@heronpoint.example", "Oslo"
        ),
    }

    def follow(recipe):
        for line in block(recipe, "sh").splitlines():
            if line.startswith("#"):
                for words, act in by_hand.items():
                    if words in line:
                        act()
            else:
                words = [word.replace("~", str(tmp_path)) for word in shlex.split(line)[1:]]
                printed = shared_daemon.call(*words, stdin=PASSWORD).stdout
        return printed

    return follow


def test_a_weekly_report_is_saved_to_a_folder(follow, tmp_path):
    follow("Save a weekly report to a folder")
    [report] = (tmp_path / "Reports").iterdir()
    assert re.fullmatch(r"Invoices \d{4}-\d\d-\d\d\.xlsx", report.name)
    headings, *rows = load_workbook(report).active.values
    assert headings[:4] == ("Invoice", "Customer", "Amount", "Status")
    assert [row[0] for row in rows] == [f"INV-{number}" for number in FIRST_INVOICE_NUMBERS]


def test_a_sheet_is_entered_into_a_form_and_never_twice(follow, shared_daemon, shop, tmp_path):
    recipe = "Enter a sheet into a web form"
    (tmp_path / "customers.csv").write_text(block(recipe, "csv"), "utf-8")
    follow(recipe)
    shared_daemon.call(*shlex.split(block(recipe, "sh").splitlines()[-1])[1:])
    results = list(csv.DictReader((tmp_path / "results.csv").read_text("utf-8-sig").splitlines()))
    assert [row["status"] for row in results] == ["succeeded"] * 3
    shop.get_by_role("link", name="Customers").first.click()
    for row in results:
        cells = shop.get_by_role("row", name=row["Company"]).get_by_role("cell")
        expect(cells).to_have_text([row["Company"], row["Email"], row["City"], "Starter"])


def test_a_notice_names_the_new_row_and_a_run_with_none_is_quiet(follow, shared_daemon, shop):
    recipe = "Be told about new rows"
    notices = follow(recipe)
    assert block(recipe, "text").strip() in notices
    shared_daemon.call("schedule", "run", "Customers")
    assert shared_daemon.call("notify", "list").stdout.count("new row") == 1
    shown = shared_daemon.call("schedule", "show", "Customers").stdout
    assert re.findall(r"table = (\d+ rows?)", shown) == ["0 rows", "1 row"]
    schedule = shared_daemon.json("schedule", "show", "Customers")["id"]
    with studio(shop.context, shared_daemon, f"/schedules/{schedule}") as page:
        expect(page.get_by_text("Table: 1 row")).to_be_visible()
