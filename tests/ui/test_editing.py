import pytest
from playwright.sync_api import expect

from support import workflow_page as stage
from support.chromium import until
from support.studio import faults_in_every_look, studio
from support.workflow_page import answer, card, cards, choose, press, saved, steps, trip, waits

chromium = stage.chromium


@pytest.fixture
def page(chromium, shared_daemon, name):
    with trip(chromium, shared_daemon, name) as opened:
        yield opened


@pytest.fixture
def name(request):
    return request.node.name[5:45]


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*centre(start))
    page.mouse.down()
    page.mouse.move(*centre(end), steps=4)
    page.mouse.up()


def handle(page, node, kind):
    return page.locator(f'.react-flow__node[data-id="{node}"] .{kind}')


def test_edges_are_moved_cut_and_drawn_with_the_mouse(page, shared_daemon, name):
    drag(page, handle(page, "Weather", "source"), handle(page, "Flights", "target"))
    expect(page.locator(".toast.danger")).to_contain_text("“Weather”")
    assert saved(shared_daemon, name)["version"] == 1

    edge = page.locator('.react-flow__edge[data-id="Hotels Weather"]')
    drag(page, edge.locator(".react-flow__edgeupdater-source"), handle(page, "Flights", "source"))
    expect(edge).to_have_count(0)
    assert waits(shared_daemon, name)["Weather"] == {"Flights"}

    page.mouse.click(*centre(page.locator('.react-flow__edge[data-id="Flights Hotels"]')))
    expect(page.get_by_role("button", name="Remove this connection")).to_be_visible()
    assert faults_in_every_look(page) == []
    press(page, "Remove this connection")
    expect(page.locator('.react-flow__edge[data-id="Flights Hotels"]')).to_have_count(0)
    assert waits(shared_daemon, name)["Hotels"] == set()

    drag(page, handle(page, "Weather", "source"), handle(page, "Hotels", "target"))
    until(page, lambda: waits(shared_daemon, name)["Hotels"] == {"Weather"})


def test_the_keyboard_alone_walks_connects_and_deletes(page, shared_daemon, name):
    card(page, "Hotels").focus()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Name of the node")).to_have_value("Flights")
    page.get_by_role("checkbox", name="Weather").press("Space")
    expect(page.get_by_role("alert")).to_contain_text("“Weather”")
    assert faults_in_every_look(page) == []

    card(page, "Flights").press("ArrowDown")
    page.keyboard.press("Delete")
    expect(cards(page)).to_have_text(["Flights", "Weather", "Summarize"])
    expect(card(page, "Flights")).to_be_focused()
    assert waits(shared_daemon, name)["Weather"] == {"Flights"}


def test_nodes_are_renamed_split_merged_and_added(page, shared_daemon, name):
    card(page, "Hotels").click()
    page.get_by_label("Name of the node").fill("<b>Inns</b>")
    page.keyboard.press("Enter")
    expect(cards(page).nth(1)).to_have_text("<b>Inns</b>")
    choose(page, "Change step 3", "Split the node here")
    expect(cards(page)).to_have_count(5)
    choose(page, "Change this node", "Merge with")
    answer(page, "Merge")
    expect(cards(page)).to_have_count(4)
    expect(steps(page)).to_have_count(3)

    press(page, "Add a node (N)")
    assert faults_in_every_look(page) == []
    answer(page, "Add", **{"Name": "Trains", "What it should do": "Find a train."})
    expect(page.get_by_label("Purpose")).to_have_value("Find a train.")
    assert waits(shared_daemon, name)["Trains"] == {"<b>Inns</b>"}


def test_steps_are_changed_moved_removed_and_made_to_vary(page, shared_daemon, name):
    card(page, "Flights").click()
    choose(page, "Change step 2", "Move down")
    expect(steps(page)).to_contain_text(["Open", "May", "Tokyo"])
    choose(page, "Change step 2", "Remove")
    expect(steps(page)).to_contain_text(["Open", "Tokyo"])
    expect(steps(page)).to_have_count(2)
    press(page, "Change step 2")
    page.get_by_role("menuitem", name="Change", exact=True).click()
    answer(page, "Save", Text="‹Lima›")
    expect(steps(page).last).to_contain_text("Lima")
    assert saved(shared_daemon, name)["nodes"][0]["steps"][1]["value"] == ["‹Lima›"]

    choose(page, "Change step 2", "Make a parameter")
    answer(page, "Make it", Name="city")
    expect(steps(page).last).to_contain_text("city")
    press(page, "Close the node")
    page.get_by_label("City", exact=True).fill("Quito")
    page.keyboard.press("Enter")
    expect(card(page, "Flights")).to_contain_text("Quito")
    choose(page, "Change parameter city", "Fix this value")
    expect(page.get_by_label("City", exact=True)).to_have_count(0)
    assert saved(shared_daemon, name)["nodes"][0]["steps"][1]["value"] == ["Quito"]


def test_a_reworded_prompt_takes_over_until_the_steps_are_restored(page, shared_daemon, name):
    card(page, "Flights").click()
    page.get_by_label("Purpose").fill("Find the cheapest flight.")
    page.keyboard.press("Tab")
    expect(card(page, "Flights")).to_contain_text("Done by a model")
    expect(page.get_by_role("checkbox", name="Hover")).to_be_checked()
    assert "browser.hover" in saved(shared_daemon, name)["nodes"][0]["tools"]
    page.get_by_role("checkbox", name="Hover").click()
    expect(page.get_by_role("checkbox", name="Hover")).not_to_be_checked()
    assert "browser.hover" not in saved(shared_daemon, name)["nodes"][0]["tools"]
    press(page, "Use the steps")
    expect(card(page, "Flights")).to_contain_text("3 steps")


def test_what_is_typed_survives_an_edit_from_elsewhere(page, shared_daemon, name):
    card(page, "Flights").click()
    page.get_by_label("Name of the node").fill("Mine")
    theirs = {"op": "rename_node", "node": "Flights", "name": "Theirs"}
    shared_daemon.client.post(f"/workflows/{name}/edits", {"edits": [theirs]})
    expect(cards(page).first).to_have_text("Theirs")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    expect(page.get_by_label("Name of the node")).to_have_value("Mine")
    page.keyboard.press("Enter")
    expect(cards(page).first).to_have_text("Mine")

    shared_daemon.client.post(f"/workflows/{name}/rename", {"to": "Renamed"})
    expect(page.get_by_role("heading", level=1)).to_have_text("Renamed")


def test_an_unknown_workflow_has_a_way_back(chromium, shared_daemon):
    with studio(chromium, shared_daemon, "/workflows/Nothing") as page:
        expect(page.get_by_role("link", name="Go to your workflows")).to_be_visible()
        assert faults_in_every_look(page) == []
