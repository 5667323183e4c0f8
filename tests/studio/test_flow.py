from playwright.sync_api import expect

from support import workflow_page
from support.studio import faults_in_every_look, studio
from support.workflow_page import bring, card, press, saved, step

chromium = workflow_page.chromium


def test_a_loop_and_a_condition_are_set_without_code_and_read_in_the_graph(chromium, daemon):
    site = "http://bills.localhost"
    row = {"cells": ["Gas", "$40"], "key": "Gas", "column": "Bill", "shape": "tr."}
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
    daemon.call("node", "only-if", "Bills", "1", "amount over 10")
    assert "(Only if ‹amount› is above “10”)" in daemon.call("show", "Bills").stdout
