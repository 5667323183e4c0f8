import re

from playwright.sync_api import expect

from support import workflow_page as stage
from support.studio import faults_in_every_look
from support.workflow_page import answer, cards, choose, press, saved, tab, trip

chromium = stage.chromium


def rename(page, daemon, workflow, *names):
    for name in names:
        edit = {"op": "rename_node", "node": "Flights", "name": name}
        daemon.client.post(f"/workflows/{workflow}/edits", {"edits": [edit]})
    expect(cards(page).first).to_have_text(names[-1])


def test_quick_presses_undo_and_redo_one_change_each(chromium, shared_daemon):
    with trip(chromium, shared_daemon, "Undone") as page:
        expect(page.get_by_role("button", name="Undo")).to_be_disabled()
        rename(page, shared_daemon, "Undone", "Planes", "Jets")
        for keys in ("Control+z", "Control+z", "Control+z", "Control+Shift+z"):
            page.keyboard.press(keys)
        tab(page, "History")
        expect(page.get_by_text("6 of 6")).to_be_visible()
        expect(cards(page).first).to_have_text("Planes")
        expect(page.locator(".toast.danger")).to_have_count(0)


def test_versions_are_played_compared_and_forked(chromium, shared_daemon):
    with trip(chromium, shared_daemon, "Played") as page:
        rename(page, shared_daemon, "Played", "Planes", "Jets")
        tab(page, "History")
        versions = page.get_by_role("list", name="Versions").get_by_role("button")
        expect(versions.first).to_contain_text("You")
        page.evaluate("""() => {
            window.seen = new Set();
            const note = () => seen.add(document.querySelector(".wf-node strong").textContent);
            const all = { subtree: true, childList: true, characterData: true };
            new MutationObserver(note).observe(document.querySelector(".react-flow__nodes"), all);
        }""")
        press(page, "Play the history")
        page.wait_for_function("() => seen.has('Planes')")
        expect(page.get_by_text("3 of 3")).to_be_visible()
        assert page.evaluate("[...seen].filter((name) => name != 'Jets')") == ["Flights", "Planes"]

        versions.nth(1).click()
        expect(cards(page).first).to_have_text("Planes")
        press(page, "Compare")
        expect(page.get_by_role("deletion").first).to_have_text("Planes")
        expect(page.get_by_role("insertion").first).to_have_text("Jets")
        assert faults_in_every_look(page) == []
        press(page, "Close")

        choose(page, "More for this version", "Fork from here")
        answer(page, "Fork", **{"Name of the new workflow": "Forked"})
        expect(page.get_by_role("heading", level=1)).to_have_text("Forked")
        assert saved(shared_daemon, "Forked")["nodes"][0]["name"] == "Planes"
        assert saved(shared_daemon, "Played")["version"] == 3


def test_a_sentence_that_changes_nothing_says_so_and_is_kept(chromium, shared_daemon):
    with trip(chromium, shared_daemon, "Unadapted") as page:
        page.keyboard.press("/")
        page.keyboard.type("Rome instead of Oslo\n")
        expect(page.get_by_role("alert")).to_have_text(re.compile("^“Oslo”[^`]*$"))
        expect(page.get_by_label("Adapt this workflow")).to_have_value("Rome instead of Oslo")
        assert faults_in_every_look(page) == []
        assert saved(shared_daemon, "Unadapted")["version"] == 1
