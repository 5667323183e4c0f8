"""Batches in a real daemon and browser, judged by what the site received."""

import json
import signal

import pytest
from openpyxl import Workbook

from alloyd.tray.view import fetch_state
from support.daemon import Daemon

from .browser_server import BrowserServer
from .desk import PASSWORD, Desk, written


@pytest.fixture(scope="module")
def recorded(shared_daemon, tmp_path_factory):
    desk = Desk()
    desk.demonstrate(shared_daemon, tmp_path_factory.mktemp("profile"))
    yield desk
    desk.servers.close()


@pytest.fixture
def desk(recorded):
    recorded.reset()
    yield recorded
    recorded.release()


@pytest.fixture
def daemon(shared_daemon, desk) -> Daemon:
    return shared_daemon


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.csv"


@pytest.fixture
def sheet(tmp_path):
    def write(*lines):
        path = tmp_path / f"{tmp_path.name}.csv"
        path.write_text("\n".join(lines))
        return str(path)

    return write


def statuses(out):
    return [row["status"] for row in written(out)]


def test_each_row_runs_once_and_a_bad_one_does_not_end_the_batch(daemon, desk, sheet, out):
    rows = ["Trips", "CITY;Status;Password", "007;new;hunter-22", "Atlantis;;", "=1+1;;"]
    words = ["run", "Book", "--each", sheet(*rows), "--out", str(out)]
    assert daemon.json(*words)["status"] == "needs_you"
    ended = daemon.json(*words, "--yes")
    assert (ended["status"], desk.cities) == ("failed", ["007", "=1+1"])
    first, bad, formula = written(out)
    assert (first["CITY"], first["Status 2"], first["status"]) == ("007", "new", "succeeded")
    assert "Saved a trip to 007" in first["result"]
    assert (bad["status"], "no such city" in bad["reason"]) == ("failed", True)
    assert formula["CITY"] == "'=1+1"
    assert "hunter-22" not in out.read_text() + daemon.events()

    assert "already run" in daemon.call(*words, "--yes", check=False).stderr
    assert "none is repeated" in daemon.refusal("batch", "resume", ended["batch"]["id"], status=2)

    corrected = sheet("city", "007", "Athens", "=1+1")
    refused = daemon.json("batch", "start", "Book", corrected, "--yes")
    assert "sent 2 of these rows" in refused["reason"]
    assert refused["status"] == "needs_you"
    daemon.call("batch", "start", "Book", corrected, "--only-new", "--yes")
    assert desk.cities == ["007", "=1+1", "Athens"]


def test_nothing_runs_if_a_cell_is_unclear_or_the_output_is_the_input(daemon, desk, sheet):
    path = sheet("city,note", "Rome,", ",late")
    start = ("batch", "start", "Book", path, "--yes")
    assert "Row 3, column A (“city”) is empty" in daemon.refusal(*start, status=2)
    assert "overwrite" in daemon.refusal(*start, "--out", path, status=2)
    assert "ws://" in daemon.refusal(*start, "--browser", "/bin/true", status=2)
    assert desk.cities == []


@pytest.mark.parametrize(
    ("method", "second"),
    [("POST", "unknown"), ("GET", "succeeded")],
)
def test_the_same_command_resumes_after_a_kill(daemon, desk, sheet, out, method, second):
    cities = [f"{each} {method}" for each in ("Bern", "Cork", "Doha")]
    words = ["run", "Book", "--each", sheet("city", *cities), "--out", str(out), "--yes"]
    desk.hold(method, after=1)
    command = desk.until_held(daemon, *words)
    daemon.kill()
    assert b"same command" in command.communicate()[1]
    daemon.start()
    assert daemon.client.get("/batches")[0]["status"] == "interrupted"
    assert "Resuming" in daemon.call(*words, check=False).stderr
    assert (desk.cities, statuses(out)) == (cities, ["succeeded", second, "succeeded"])


def test_a_batch_that_a_restart_cut_says_so_and_not_that_alloy_is_stopping(daemon, desk, sheet):
    desk.hold("GET", after=0)
    command = desk.until_held(daemon, "batch", "start", "Book", sheet("city", "Riga"), "--yes")
    daemon.call("stop")
    command.communicate()
    desk.release()
    daemon.start()
    assert daemon.client.get("/batches")[0]["reason"] == "Alloy was stopped during the batch."


def test_interrupting_lets_the_row_under_way_end(daemon, desk, sheet, out):
    desk.hold("POST", after=0)
    words = ["batch", "start", "Book", sheet("city", "Faro", "Graz"), "--out", str(out)]
    command = desk.until_held(daemon, *words, "--yes", "--json")
    command.send_signal(signal.SIGINT)
    while b"Stopping" not in command.stderr.readline():
        assert command.poll() is None
    daemon.call("status")
    desk.release()
    batch = json.loads(command.communicate()[0])["batch"]
    assert (batch["status"], statuses(out)) == ("cancelled", ["succeeded", "waiting"])
    daemon.call("batch", "resume", batch["id"][:8])
    assert desk.cities == ["Faro", "Graz"]


def test_rows_that_an_edited_sheet_has_sent_are_left_out_of_a_resume(daemon, desk, sheet):
    nowhere = f"ws://127.0.0.1:{desk.port}/no-browser"
    start = ("batch", "start", "Book")
    paused = daemon.json(*start, sheet("city", "Riga", "Riga"), "--browser", nowhere, "--yes")
    assert (paused["status"], "No browser answers" in paused["reason"]) == ("needs_you", True)
    daemon.call(*start, sheet("city", "Riga"), "--yes")
    daemon.call("batch", "resume", paused["batch"]["id"], "--here")
    assert desk.cities == ["Riga", "Riga"]


def test_a_wrong_password_is_tried_once_and_a_secret_column_is_kept_out(daemon, desk, sheet, out):
    def run(password):
        path = sheet("city,password", f"Hue,{password}", f"Ica,{password}", f"Jos,{password}")
        options = ["--out", str(out), "--at-once", "3", "--yes"]
        return daemon.json("batch", "start", "Sign in and book", path, *options)

    paused = run("pear-Meadow-17")
    assert (paused["batch"]["status"], desk.passwords) == ("paused", ["pear-Meadow-17"])
    ended = run(PASSWORD)
    assert (ended["status"], ended["batch"]["id"]) == ("succeeded", paused["batch"]["id"])
    assert sorted(desk.cities) == ["Hue", "Ica", "Jos"]
    everything = out.read_text() + daemon.events() + daemon.on_disk().decode("latin-1")
    assert (PASSWORD in everything, "pear-Meadow-17" in everything) == (False, False)

    daemon.call("forget", "--workflow", "Sign in and book", "--yes")
    assert '"Hue"' not in daemon.events()
    assert "no such batch" in daemon.refusal("batch", "show", ended["batch"]["id"])


def test_forgetting_its_workflow_ends_a_running_batch(daemon, desk, sheet):
    daemon.client.post("/workflows/Book/duplicate", {"to": "Copy"})
    desk.hold("GET", after=1)
    path = sheet("city", "Suva", "Turku", "Ulm")
    command = desk.until_held(daemon, "batch", "start", "Copy", path, "--yes")
    daemon.call("delete", "Copy", "--yes")
    command.communicate()
    assert (command.returncode, desk.cities) == (1, ["Suva"])
    assert not [city for city in ("Suva", "Turku", "Ulm") if f'"{city}"' in daemon.events()]


def test_two_playwright_servers_survive_the_loss_of_one(daemon, desk, sheet, out):
    cities = ["Kos", "Leh", "Mao", "Nice"]
    with BrowserServer() as first, BrowserServer() as second:
        words = ["batch", "start", "Book", sheet("city", *cities), "--out", str(out), "--yes"]
        words += ["--browser", first.address, "--browser", second.address]
        # The first row goes alone, to the first browser.
        desk.hold("GET", after=0)
        command = desk.until_held(daemon, *words)
        first.kill()
        said = command.communicate()[1].decode()
    assert (desk.cities, statuses(out)) == (cities, ["succeeded"] * 4), said
    assert f"The browser at {first.host} was lost" in said
    assert "see every login, secret and value" in said
    assert "launch-options" not in daemon.events()


def test_a_change_that_a_lost_server_had_sent_is_not_repeated(daemon, desk, sheet, out):
    with BrowserServer() as only:
        words = ["batch", "start", "Book", sheet("city", "Oslo", "Pau"), "--out", str(out)]
        desk.hold("POST", after=0)
        command = desk.until_held(daemon, *words, "--browser", only.address, "--yes", "--json")
        only.kill()
        batch = json.loads(command.communicate()[0])["batch"]
    assert (batch["status"], statuses(out)) == ("paused", ["unknown", "waiting"])
    daemon.call("batch", "resume", batch["id"], "--here", "--out", str(out), check=False)
    assert (desk.cities, statuses(out)) == (["Oslo", "Pau"], ["unknown", "succeeded"])


def test_hidden_rows_run_only_as_the_command_says(daemon, desk, tmp_path):
    book, path = Workbook(), tmp_path / "filtered.xlsx"
    for city in "city", "Quito", "Riga":
        book.active.append([city])
    book.active.row_dimensions[3].hidden = True
    book.save(path)
    words = ["batch", "start", "Book", str(path), "--yes"]
    assert "--hidden-rows" in daemon.refusal(*words, status=2)
    daemon.call(*words, "--hidden-rows", "skip")
    assert desk.cities == ["Quito"]
    assert any("filtered.xlsx" in each for each in fetch_state(daemon.client).would_forget)
