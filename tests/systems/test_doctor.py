import json
import shutil
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from alloyd import operating_system
from alloyd.browser.launching import launch, sandbox
from alloyd.cli import alloyd
from alloyd.client import Client
from alloyd.errors import AlloyError
from alloyd.tray import toolkit

RUNNING = {
    "state": "off",
    "key_source": "keychain",
    "extension_connected": True,
    "extension_version": "0.1.0+ab",
    "extension_outdated": False,
}


def by_name(report):
    return {each["name"]: each for each in report["checks"]}


def test_it_starts_a_real_browser_with_no_daemon_and_leaves_no_home(stopped_daemon):
    report = stopped_daemon.json("doctor")
    checks = by_name(report)
    assert list(checks) == ["daemon", "browser", "sandbox", "extension", "keychain", "tray", "disk"]
    assert report["ok"]
    assert checks["browser"]["status"] == checks["disk"]["status"] == "ok"
    assert checks["daemon"]["remedy"] == "Start it with `alloyd up`."
    assert not stopped_daemon.home.exists()


def fails(error):
    def fail(*_):
        raise error

    return fail


def says(**changes):
    return Client, "get", lambda *_: RUNNING | changes


@pytest.mark.parametrize(
    ("fault", "name", "status", "remedy"),
    [
        (says(), "extension", "ok", ""),
        (says(extension_outdated=True), "extension", "warning", "reload it"),
        (says(extension_connected=False), "extension", "warning", "alloyd up"),
        (says(state="locked"), "daemon", "warning", "alloyd unlock"),
        (says(key_source="file"), "keychain", "warning", "alloyd passphrase"),
        ((shutil, "which", lambda _: None), "browser", "failed", "alloyd browser install"),
        (
            (launch, "try_launch", fails(sandbox.SandboxDeniedError("No sandbox; allow it."))),
            "sandbox", "failed", "Allow it.",
        ),
        ((operating_system, "is_root", lambda: True), "sandbox", "warning", "ordinary user"),
        ((toolkit, "load", fails(AlloyError("No GTK; add it."))), "tray", "warning", "Add it."),
        ((shutil, "disk_usage", lambda _: SimpleNamespace(free=10**8)), "disk", "warning", "Free"),
        ((shutil, "disk_usage", fails(OSError(28, "Full"))), "disk", "failed", "ALLOY_HOME"),
    ],
)  # fmt: skip
def test_each_fault_has_its_remedy(monkeypatch, tmp_path, fault, name, status, remedy):
    async def started(_):
        return "1.0"

    monkeypatch.setattr(launch, "try_launch", started)
    monkeypatch.setattr(toolkit, "load", lambda: None)
    monkeypatch.setattr(*says())
    monkeypatch.setattr(*fault)
    folders = dict.fromkeys(("ALLOY_HOME", "PLAYWRIGHT_BROWSERS_PATH"), str(tmp_path))
    runner = CliRunner(env=folders | {"DISPLAY": ":0", "ALLOY_BROWSER": None})
    done = runner.invoke(alloyd, ["doctor", "--json"])
    check = by_name(json.loads(done.stdout))[name]
    assert (check["status"], done.exit_code) == (status, status == "failed")
    assert remedy in (check["remedy"] or "")
    assert remedy in runner.invoke(alloyd, ["doctor"]).stdout
