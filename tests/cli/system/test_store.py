import sqlite3
from contextlib import closing

from support.daemon import Daemon


def test_a_backup_restores_workflows_and_secrets_to_a_new_home(daemon, tmp_path):
    file = str(tmp_path / "alloy.backup")
    daemon.record("Trip", "shop.example", "Tokyo")
    daemon.call("secret", "set", "Trip", "Password", stdin="plum-Orchard-41")
    assert "needs a passphrase" in daemon.refusal("backup", file, status=2)
    daemon.call("backup", file, stdin="for the backup\n")
    assert "already exists" in daemon.refusal("backup", file, stdin="another")
    assert "already has a store" in daemon.refusal("restore", file, stdin="for the backup")

    (tmp_path / "new").mkdir()
    new = Daemon(tmp_path / "new")
    assert "passphrase" in new.refusal("restore", file, stdin="a wrong one")
    assert not new.home.exists()
    new.call("restore", file, stdin="for the backup")
    try:
        new.start()
        assert new.json("show", "Trip") == daemon.json("show", "Trip")
        assert new.json("verify") == daemon.json("verify")
    finally:
        new.stop()


def test_a_key_file_is_disclosed_then_replaced_by_a_passphrase_with_recovery(stopped_daemon):
    daemon = stopped_daemon
    del daemon.env["ALLOY_PASSPHRASE"]
    daemon.start()
    assert "a file beside the store" in daemon.call("status").stdout
    assert daemon.call("recovery-key", check=False).returncode == 3
    key = daemon.call("recovery-key", "--yes").stdout.strip()
    assert "is empty" in daemon.refusal("passphrase", status=2)
    daemon.call("passphrase", stdin="a new passphrase\n")
    assert daemon.json("status")["key_source"] == "passphrase"
    assert not (daemon.home / "store.key").exists()
    for way_in in "a new passphrase", key.lower():
        daemon.stop()
        daemon.start()
        assert daemon.client.get("/status")["state"] == "locked"
        daemon.call("unlock", stdin=way_in)
        assert daemon.client.get("/status")["state"] == "off"
    assert key.encode() not in daemon.on_disk()


def test_status_says_what_takes_the_space_and_forgetting_gives_it_back(daemon):
    daemon.record("Kept", "shop.example", "Tokyo")
    space = daemon.json("status")["space"]
    assert space["total"] == sum(size for name, size in space.items() if name != "total")
    assert (space["workflows"] > 0, space["capture"] > 0, space["pictures"]) == (True, True, 0)
    assert " KB, workflows " in daemon.call("status").stdout
    daemon.call("forget", "--workflow", "Kept", "--yes")
    left = daemon.json("status")["space"]
    assert (left["workflows"], left["total"] < space["total"]) == (0, True)


def test_a_damaged_event_is_reported_and_stops_nothing_else(daemon):
    daemon.record("Kept", "shop.example", "Tokyo")
    daemon.record("Harmed", "shop.example", "Lima")
    assert "The log is sound" in daemon.call("verify").stdout
    daemon.stop()
    with closing(sqlite3.connect(daemon.home / "store" / "events.db")) as log, log:
        log.execute(
            "UPDATE stored_events SET state = substr(state, 1, length(state) - 1) "
            "WHERE rowid = (SELECT max(rowid) FROM stored_events)"
        )
    daemon.start()
    verdict = daemon.call("verify", check=False)
    assert (verdict.returncode, "altered" in verdict.stdout) == (1, True)
    assert "1 event; run `alloyd verify`" in daemon.call("status").stdout
    assert [each["name"] for each in daemon.json("list")] == ["Kept"]
