from pathlib import Path

import pytest

from alloyd.browser.launching.executable import (
    NoBrowserError,
    for_recording,
    for_running,
    for_running_unseen,
)
from alloyd.errors import AlloyError


@pytest.fixture
def machine(tmp_path, monkeypatch) -> Path:
    """A machine with no browser on it."""
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.setattr(
        "alloyd.browser.launching.executable._application_folders", lambda: [tmp_path]
    )
    return tmp_path


def program(path: Path, script: str = "") -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o700)
    return path


@pytest.mark.parametrize("find", [for_recording, for_running])
def test_with_no_browser_the_way_out_is_named(machine, find):
    with pytest.raises(NoBrowserError, match="alloyd browser install"):
        find()


@pytest.mark.parametrize(
    "place",
    ["bin/chromium", "Chromium.app/Contents/MacOS/Chromium", "Chromium/Application/chrome.exe"],
)
def test_chromium_is_found_in_each_systems_usual_place(machine, place):
    assert program(machine / place) == for_recording() == for_running()


def test_branded_chrome_runs_workflows_but_does_not_record(machine):
    chrome = program(machine / "bin/google-chrome")
    assert for_running() == chrome
    with pytest.raises(NoBrowserError):
        for_recording(str(chrome))


def test_the_headless_shell_serves_only_runs_that_nobody_watches(machine):
    whole = program(machine / "bin/chromium")
    assert for_running_unseen() == whole
    shell = program(machine / "bin/chromium-headless-shell")
    assert for_running_unseen() == shell
    assert for_recording() == for_running() == for_running_unseen(str(whole)) == whole


def test_the_chosen_browser_wins(machine):
    program(machine / "bin/chromium")
    chosen = program(machine / "own/chrome")
    assert for_recording(str(chosen)) == for_running(str(chosen)) == chosen


def test_a_chosen_browser_that_is_missing_is_not_silently_replaced(machine):
    program(machine / "bin/chromium")
    with pytest.raises(AlloyError, match="ALLOY_BROWSER names"):
        for_running(str(machine / "typo"))


def test_recording_stays_local_when_runs_are_remote(machine):
    assert program(machine / "bin/chromium") == for_recording("ws://127.0.0.1/browser")


def test_the_newest_finished_download_is_preferred_to_a_snap(machine):
    program(machine / "bin/chromium-browser", 'exec /snap/bin/chromium "$@"')
    builds = {
        n: program(machine / f"chromium-{n}/chrome-linux64/chrome") for n in (999, 1200, 1300)
    }
    for finished in (999, 1200):
        (machine / f"chromium-{finished}/INSTALLATION_COMPLETE").touch()
    assert for_recording() == builds[1200]
