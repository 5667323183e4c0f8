"""Waiting, rehearsing and resuming through the command, judged by what the site received."""

import json

import pytest
from playwright.sync_api import expect

from alloyd.errors import AlloyError
from support.chromium import browser
from support.daemon import eventually
from support.office import PASSWORD, Office, begin, waiting
from support.studio import faults_in_every_look, studio

CITY, TAG = {"city": "Tokyo"}, {"tag": "calls"}
CARD = "4539 1488 0343 6467"


@pytest.fixture(scope="module")
def taught(shared_daemon, tmp_path_factory):
    office = Office()
    office.teach(shared_daemon, tmp_path_factory.mktemp("profile"))
    yield office
    office.close()


@pytest.fixture
def site(taught):
    taught.reset()
    return taught


@pytest.fixture
def daemon(shared_daemon, site):
    return shared_daemon


def test_a_rehearsal_needs_no_approval_and_changes_nothing(daemon, site):
    ended = json.loads(daemon.call("run", "File", "--rehearse", "--json").stdout)
    assert (ended["status"], ended["committed"], site.posts) == ("rehearsed", "none", [])
    assert "Click “Save City” (ready)" in ended["result"]
    assert "rehearsal" in daemon.refusal("resume", ended["id"], "--yes")


def test_a_chain_of_resumes_makes_each_change_once(daemon, site):
    site.down = "tag"
    first = daemon.json("run", "File", "--ask", "Lima instead of Tokyo", "--yes")
    assert (first["status"], first["committed"]) == ("failed", "made")
    assert "keeps its values" in daemon.refusal("resume", first["id"], "--set", "tag=x", status=2)
    second = daemon.json("resume", first["id"][:8])
    assert (second["status"], second["resumes"]) == ("failed", first["id"])
    site.down = None
    assert second["id"][:8] in daemon.refusal("resume", first["id"])
    rivals = [begin(daemon, "resume", second["id"]) for _ in range(2)]
    loser, winner = sorted((end() for end in rivals), key=lambda end: end["status"])
    assert (winner["status"], "resumed already" in loser["reason"]) == ("succeeded", True)
    assert site.posts == [{"city": "Lima"}, TAG]
    assert "Saved Lima" in winner["result"]


@pytest.mark.parametrize(("word", "again"), [("--made", []), ("--not-made", [CITY])])
def test_a_change_in_doubt_waits_for_the_users_word(daemon, site, word, again):
    site.stalls = "city"
    end = begin(daemon, "run", "File", "--yes")
    eventually(lambda: site.posts)
    daemon.kill()
    run = end()["id"]
    site.reset()
    daemon.start()
    assert "Click “Save City”" in daemon.refusal("resume", run, status=3)
    ended = daemon.json("resume", run, word)
    assert (ended["status"], site.posts) == ("succeeded", [*again, TAG])
    assert any("on your word" in note for note in ended["notes"]) == (word == "--made")


def test_a_redacted_value_is_asked_for_again_and_never_sent_as_stored(daemon, site):
    site.down = "city"
    run = daemon.json("run", "File", "--set", f"city={CARD}", "--yes")["id"]
    site.down = None
    assert "redacted" in daemon.refusal("resume", run, status=3)
    daemon.call("resume", run, "--set", f"city={CARD}")
    assert site.posts == [{"city": CARD}, TAG]


def test_an_approval_is_waited_for_and_holds_only_for_its_question(daemon, site):
    end = begin(daemon, "run", "File", "--wait")
    run = waiting(daemon)
    assert "Save Tag" in daemon.refusal("answer", status=3)
    assert daemon.client.get("/status")["state"] == "needs_you"
    with pytest.raises(AlloyError, match="no longer open"):
        daemon.client.post(f"/runs/{run['id']}/answer", {"question": "an earlier one"})
    daemon.call("answer", "--no")
    assert (end()["status"], site.posts) == ("needs_you", [])
    end = begin(daemon, "resume", run["id"], "--wait")
    daemon.call("answer", waiting(daemon)["id"][:8], "--yes")
    assert (end()["status"], site.posts) == ("succeeded", [CITY, TAG])
    assert daemon.client.get("/status")["needs_you"] == []


def test_a_code_is_asked_for_when_the_site_wants_it_and_is_not_stored(daemon, site):
    assert "one-time code" in daemon.refusal("run", "Enter", status=3)
    end = begin(daemon, "run", "Enter", "--wait")
    assert waiting(daemon)["question"]["kind"] == "code"
    assert site.posts == [{"user": "kim", "password": PASSWORD}]
    assert "one line" in daemon.refusal("answer", stdin=" ", status=2)
    daemon.call("answer", stdin="246801\n")
    assert (end()["status"], site.posts[1]) == ("succeeded", {"code": "246801"})
    status, screen = daemon.on_terminal("run", "Enter", answers={"Code:": "975310"})
    assert (status, site.posts[3]) == (0, {"code": "975310"}), screen
    assert not any(f'"{code}' in daemon.events() + screen for code in ("246801", "975310"))


def test_a_captcha_names_the_command_that_takes_over(daemon, site):
    site.captcha = True
    ended = daemon.json("run", "File", "--yes", "--wait")
    assert f"`alloyd resume {ended['id'][:8]} --visible`" in ended["reason"]
    assert (ended["status"], site.posts) == ("needs_you", [])


def test_a_file_needs_approval_once_even_if_it_only_reads(daemon, site):
    document = json.loads(daemon.call("export", "File").stdout)
    step = {"id": "s", "kind": "navigate", "site": site.url, "value": [f"{site.url}/city"]}
    nodes = [{"id": "n", "name": "Look", "steps": [step]}]
    nodes += [{"id": "summary", "name": "End", "mode": "think", "after": ["n"]}]
    document["workflow"] = {"name": "Gift", "nodes": nodes}
    daemon.client.post("/library/import", {"text": json.dumps(document)})
    for more in ((), ("--rehearse",)):
        said = daemon.refusal("run", "Gift", *more, status=3)
        assert f"came from a file, visits {site.url}" in said
    status, screen = daemon.on_terminal("run", "Gift", answers={"Go ahead?": "y"})
    assert (status, site.url in screen) == (0, True)
    assert daemon.json("run", "Gift")["status"] == "succeeded"


def test_the_webhook_gets_a_notice_and_keeps_its_address_secret(daemon, site):
    assert "no web address" in daemon.refusal("notify", "webhook", stdin="hooks", status=2)
    daemon.call("notify", "webhook", stdin=f"{site.url}/hook?status=307&key=hush-9931")
    assert "redirects" in daemon.refusal("notify", "test")
    assert site.posts == []
    daemon.call("notify", "webhook", stdin=f"{site.url}/hook?status=200&key=hush-9931")
    end = begin(daemon, "run", "File", "--set", f"city={CARD}", "--wait")
    eventually(lambda: len(site.hooked) == 2)
    daemon.call("answer", "--no")
    told = daemon.json("notify", "list")
    assert (site.hooked[1], site.hooked[1]["run"]) == (told["notices"][0], end()["id"])
    assert CARD not in json.dumps(site.hooked)
    assert "hush-9931" not in json.dumps(told) + daemon.events()
    assert b"hush-9931" not in daemon.on_disk()
    daemon.call("notify", "webhook", "--remove")
    daemon.call("notify", "test")
    assert len(site.hooked) == 2


def test_the_studio_takes_a_code_and_resumes_with_a_value_that_was_redacted(daemon, site):
    site.down = "tag"
    run = daemon.json("run", "File", "--set", f"city={CARD}", "--yes")["id"]
    site.down = None
    with browser() as chromium, studio(chromium, daemon, "/workflows/File") as page:
        outcome = page.get_by_role("tabpanel").get_by_role("status")
        page.get_by_role("tab", name="Runs").click()
        page.get_by_role("list", name="Runs").get_by_role("button").first.click()
        page.get_by_role("button", name="Resume").click()
        expect(page.get_by_role("list", name="Changes").get_by_role("listitem")).to_have_count(1)
        page.get_by_role("dialog").get_by_label("City").fill(CARD)
        assert faults_in_every_look(page) == []
        page.get_by_role("button", name="Approve and resume").click()
        expect(outcome).to_have_text("Succeeded")
        assert (site.posts, daemon.json("runs")[0]["resumes"]) == ([{"city": CARD}, TAG], run)

        page.evaluate("location.hash = '/workflows/Enter?run'")
        page.get_by_role("dialog").get_by_role("button", name="Run", exact=True).click()
        page.get_by_role("form", name="needs you").get_by_label("Code").fill("864200")
        assert faults_in_every_look(page) == []
        page.get_by_role("button", name="Send the code").click()
        expect(outcome).to_have_text("Succeeded")
        assert site.posts[-1] == {"code": "864200"}


def test_the_studio_leads_to_resume_until_a_later_run_has_done_the_rest(daemon, site):
    site.down = "tag"
    refusal = daemon.json("run", "File", "--set", "city=Quito", "--yes")["reason"]
    assert ("Already made: Click “Save City”" in refusal, "again" in refusal) == (True, False)
    site.down = None
    with browser() as chromium, studio(chromium, daemon, "/workflows/File") as page:
        panel = page.get_by_role("tabpanel")
        page.get_by_role("tab", name="Runs").click()
        page.get_by_role("list", name="Runs").get_by_role("button").first.click()
        expect(panel).to_contain_text("To do only the rest, resume it.")
        expect(panel.get_by_role("button", name="Run again")).to_be_hidden()
        daemon.call("run", "File", "--set", "city=Quito", "--yes")
        expect(panel).to_contain_text("A later run has taken over")
        expect(panel.get_by_role("button", name="Resume")).to_be_hidden()


def test_a_machine_with_no_desktop_says_why_it_cannot_hand_over(stopped_daemon):
    stopped_daemon.env |= {"DISPLAY": "", "WAYLAND_DISPLAY": ""}
    stopped_daemon.start()
    stopped_daemon.record("Trip", "shop.localhost", "Tokyo")
    assert "no desktop" in stopped_daemon.refusal("run", "Trip", "--visible")
    assert stopped_daemon.json("runs") == []
