import socket
import stat
from pathlib import Path

import pytest

from support.daemon import PASSPHRASE, entry, free_port


@pytest.mark.parametrize("words", ["status", "run Any", "events", "secret set Any Password"])
def test_with_no_daemon_a_command_says_how_to_start_one(stopped_daemon, words):
    assert "not running; start it with `alloyd up`" in stopped_daemon.refusal(*words.split())


def test_a_run_with_no_daemon_still_prints_json(stopped_daemon):
    assert stopped_daemon.json("run", "Any")["status"] == "failed"


def test_a_port_in_use_is_named_and_no_store_is_made(stopped_daemon):
    with socket.create_server(("127.0.0.1", stopped_daemon.port)):
        said = stopped_daemon.refusal("serve")
    assert f"Port {stopped_daemon.port} cannot be used" in said
    assert "ALLOY_PORT" in said
    assert not (stopped_daemon.home / "store").exists()


def test_a_port_that_is_no_number_is_wrong_usage(stopped_daemon):
    stopped_daemon.env["ALLOY_PORT"] = "eighty"
    assert "from 1 to 65535" in stopped_daemon.refusal("status", status=2)


def test_a_home_that_is_a_file_gets_a_sentence(stopped_daemon):
    stopped_daemon.home.write_text("mine")
    assert "ALLOY_HOME" in stopped_daemon.refusal("serve")
    assert "ALLOY_HOME" in stopped_daemon.refusal("status")
    assert stopped_daemon.home.read_text() == "mine"


def test_a_second_daemon_is_refused_and_leaves_the_first_alone(daemon):
    pairing = daemon.home / "extension" / "pairing.json"
    before = pairing.read_text()
    assert "already running" in daemon.refusal("serve")
    daemon.env["ALLOY_PORT"] = str(free_port())
    assert "already running" in daemon.refusal("serve")
    assert "set ALLOY_PORT to the one it was started with" in daemon.refusal("stop")
    assert daemon.client.get("/status")["pid"] == daemon.process.pid
    assert pairing.read_text() == before


def test_stop_and_sigterm_end_cleanly_and_the_pairing_survives(daemon):
    folder, token = Path(daemon.call("extension").stdout.strip()), daemon.extension_token
    assert (folder / "manifest.json").is_file()
    assert not [p for p in daemon.home.rglob("*") if stat.S_IMODE(p.stat().st_mode) & 0o077]
    assert "has stopped" in daemon.call("stop").stderr
    assert daemon.process.wait(60) == 0
    daemon.start()
    assert (daemon.json("extension")["path"], daemon.extension_token) == (str(folder), token)
    daemon.stop()
    assert daemon.process.returncode == 0
    assert all("is running" in line for line in daemon.log.read_text().splitlines())


def test_a_crash_loses_no_choice_and_no_open_recording(daemon):
    daemon.call("capture", "on")
    daemon.call("exclude", "add", "private.example")
    daemon.call("record", "start", "Trip")
    daemon.report(entry("shop.example", "Tokyo"))
    daemon.kill()
    assert "not running" in daemon.refusal("status")
    assert "was not running" in daemon.call("stop").stderr
    daemon.start()
    status = daemon.json("status")
    assert (status["state"], status["capture"]) == ("recording", True)
    assert "private.example" in daemon.json("exclude", "list")
    assert [each["default"] for each in daemon.json("record", "stop")["parameters"]] == ["Tokyo"]


def test_without_its_key_the_daemon_waits_for_unlock(daemon):
    daemon.record("Trip", "shop.example", "Tokyo")
    daemon.stop()
    daemon.env["ALLOY_PASSPHRASE"] = "a wrong one"
    assert "does not open the store" in daemon.refusal("serve")
    del daemon.env["ALLOY_PASSPHRASE"]
    daemon.start()
    assert daemon.json("status")["state"] == "locked"
    for words in "list", "passphrase", "unlock":
        assert "alloyd unlock" in daemon.refusal(words, status=3)
    assert "already running" in daemon.refusal("serve")
    assert "does not open the store" in daemon.refusal("unlock", stdin="a wrong one")
    status, screen = daemon.on_terminal("unlock", answers={"Passphrase": PASSPHRASE})
    assert (status, PASSPHRASE in screen) == (0, False)
    assert [each["name"] for each in daemon.json("list")] == ["Trip"]
    assert PASSPHRASE.encode() not in daemon.on_disk()
