from playwright.sync_api import expect

from support import workflow_page
from support.studio import faults_in_every_look, studio
from support.workflow_page import answer, bring, card, field, press, saved, step

chromium = workflow_page.chromium


def test_a_loop_and_a_condition_are_set_without_code_and_read_in_the_graph(chromium, daemon):
    site = "http://bills.localhost"
    row = {"cells": ["Gas", "$40"], "key": "Gas", "column": "Bill", "shape": "tr."}
    row["columns"] = ["Bill", "Amount"]
    pay = step("pay", "click", site, target={"tag": "button", "name": "Pay", "within": row})
    pay["aim"]["row"] = [{"text": ["Gas"], "was": "Gas"}]
    steps = [step("open", "navigate", site, f"{site}/"), pay | {"commits": True}]
    bring(daemon, "Bills", [{"id": "bill", "name": "Pay a bill", "steps": steps}])
    with studio(chromium, daemon, "/workflows/Bills") as page:
        press(page, "Repeat for every row?")
        press(page, "Do this for every row")
        expect(card(page, "Pay a bill")).to_contain_text("For every row, up to 200")
        for text, shown in (("cheap", "is no condition"), ("amount below 50", "is below “50”")):
            page.get_by_label("Only if", exact=True).fill(text)
            page.keyboard.press("Enter")
            expect(page.get_by_text(shown).first).to_be_visible()
        expect(card(page, "Pay a bill")).to_contain_text("Only if amount is below “50”")
        assert faults_in_every_look(page) == []
        press(page, "Undo")
        expect(card(page, "Pay a bill")).not_to_contain_text("Only if")
        assert saved(daemon, "Bills")["flow"]["bill"] == ["For every row, up to 200"]
        page.get_by_label("Only if", exact=True).fill("cost below 50")
        press(page, "Run")
        expect(page.get_by_role("alert")).to_contain_text("which it does not know")
        expect(page.get_by_role("dialog")).to_be_hidden()
        page.get_by_label("Only if", exact=True).fill("bill is Gas or Water and amount below 50")
        press(page, "Run")
        press(page, "Continue")
        changes = page.get_by_role("list", name="Changes")
        expect(changes).to_contain_text("for every row, up to 200, only if")
        expect(changes).to_contain_text("is “Water”) and amount is below “50”")
    daemon.call("node", "only-if", "Bills", "1", "amount over 10")
    assert "(Only if ‹amount› is above “10”)" in daemon.call("show", "Bills").stdout


def test_only_a_started_run_keeps_its_password_and_its_values_outlive_a_reload(chromium, daemon):
    site = daemon.client.get("/status")["practice_url"]
    user, password = ({"kind": "parameter", "name": name} for name in ("user", "password"))
    steps = [
        step("open", "navigate", site, f"{site}/sign-in"),
        step("user", "enter", site, user, target=field("Username")),
        step("password", "enter", site, password, target=field("Password")),
    ]
    secret = {"name": "password", "kind": "secret", "secret": "password", "site": site}
    parameters = [{"name": "user", "default": "ann"}, secret]
    bring(daemon, "Enter", [{"id": "enter", "name": "Enter", "steps": steps}], parameters)
    with studio(chromium, daemon, "/workflows/Enter") as page:
        for is_approved in (False, True):
            press(page, "Run")
            page.get_by_label("Remember it").check()
            answer(page, "Continue", User="bob", Password="made-Up-4471")
            page.get_by_role("button", name="Approve and run").wait_for()
            assert saved(daemon, "Enter")["secrets_set"] == []
            if not is_approved:
                page.keyboard.press("Escape")
        with page.expect_response("**/secrets"):
            press(page, "Approve and run")
        assert saved(daemon, "Enter")["secrets_set"] == ["password"]
        page.reload()
        press(page, "Run again")
        expect(page.get_by_role("dialog").get_by_label("User")).to_have_value("bob")
