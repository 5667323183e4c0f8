"""Keeps a small store, a backup, an export and a script, for every later release to open.

    PYTHONPATH=tests python tests/released/keep.py NAME

Run it, with a new NAME, for a release that changes what is stored. Never remake an old folder.
"""

import gzip
import json
import shutil
import sys
import tempfile
from pathlib import Path

from alloyd.practice import PASSWORD
from support.daemon import PASSPHRASE, Daemon, eventually
from support.model import ModelServer
from support.workflow_page import press, sign_in, type_in, with_extension

NAME = "Add a customer"


def demonstrate(daemon, folder):
    url = daemon.json("status")["practice_url"]
    with with_extension(daemon, folder) as context:
        page = context.pages[0]
        daemon.call("record", "start", NAME)
        sign_in(page, url)
        page.get_by_role("link", name="Add customer").click()
        type_in(page, Company="Juniper Gate", Email="hello@juniper.example", City="Tokyo")
        press(page, "Save customer")
        page.get_by_role("status").click(click_count=3, position={"x": 30, "y": 20})
        daemon.call("record", "stop")
        daemon.call("login", "share", url)


def use(daemon, folder):
    daemon.call("secret", "set", NAME, "password", stdin=PASSWORD)
    daemon.call("adapt", NAME, "Paris instead of Tokyo", "--yes")
    daemon.call("node", "only-if", NAME, "2", "city is not Atlantis")
    (folder / "new.csv").write_text("company,email\nOtter Creek,hi@otter.example\n")
    daemon.call("run", NAME, "--each", folder / "new.csv", "--out", folder / "out.csv", "--yes")
    values = ("--set", "company=Kestrel Bay", "--set", "email=crew@kestrel.example")
    daemon.call("schedule", "add", NAME, "every Monday at 9am", "--zone", "UTC", *values, "--yes")
    daemon.call("schedule", "run", NAME)
    eventually(lambda: '"DueSettled"' in daemon.events())
    daemon.call("schedule", "pause", NAME)
    daemon.record("Forgotten", "gone.example", "Lima")
    daemon.call("forget", "--site", "gone.example", "--yes")
    with ModelServer() as server:
        daemon.call("model", "set", "scripted", "--url", server.url)
        daemon.call("model", "refine", NAME, check=False)
        eventually(lambda: not daemon.client.get("/model")["refining"])
        daemon.call("model", "unset")


def keep(folder, kept):
    daemon = Daemon(folder)
    daemon.start()
    try:
        daemon.call("retention", "3650", "--runs", "3650", "--outcomes", "3650")
        daemon.call("exclude", "add", "bank.example")
        demonstrate(daemon, folder)
        use(daemon, folder)
        kept.mkdir()
        (kept / "export.json").write_text(daemon.call("export", NAME).stdout)
        (kept / "script.py").write_text(daemon.call("export", NAME, "--python").stdout)
        daemon.call("backup", kept / "alloy.backup", stdin=PASSPHRASE)
        events = list(daemon.client.stream("/events"))
        (kept / "events.json.gz").write_bytes(gzip.compress(json.dumps(events).encode()))
    finally:
        daemon.stop()
    shutil.copytree(daemon.home / "store", kept / "store", ignore=shutil.ignore_patterns("lock"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        keep(Path(scratch), Path(__file__).with_name(sys.argv[1]).absolute())
