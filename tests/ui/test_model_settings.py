from playwright.sync_api import expect

from support.chromium import browser
from support.daemon import eventually
from support.model import ModelServer, said
from support.studio import faults_in_every_look, studio


def test_the_studio_chooses_a_model_shows_its_calls_and_asks_before_a_remote_one(daemon):
    def choose(url):
        page.get_by_role("button", name="Choose a model").click()
        page.get_by_label("Model name").fill("scripted")
        page.get_by_label("Server").fill(url)
        page.get_by_role("button", name="Choose", exact=True).click()

    daemon.record("Trip", "travel.example", "Tokyo")
    with (
        ModelServer() as server,
        browser() as chromium,
        studio(chromium, daemon, "/settings") as page,
    ):
        server.script(said("ready"))
        choose(server.url)
        expect(page.get_by_text("cannot call tools")).to_be_visible()
        expect(page.get_by_text("Its server is on this machine.")).to_be_visible()
        daemon.client.post("/workflows/Trip/refine")
        eventually(lambda: not daemon.client.get("/model")["refining"])
        page.get_by_text("· context ·").click()
        expect(page.locator("details[open]").get_by_text('"city": "Tokyo"')).to_be_visible()
        assert faults_in_every_look(page) == []

        choose("https://models.example/v1")
        expect(page.get_by_text("These are sent to models.example")).to_be_visible()
        assert daemon.client.get("/model")["endpoint"]["url"] == server.url
