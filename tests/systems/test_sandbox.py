"""An ordinary user's browser, on a system that denies it a sandbox as Ubuntu does."""

import os
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from click.testing import CliRunner

from alloyd import operating_system
from alloyd.browser.launching import sandbox
from alloyd.browser.launching.launch import try_launch
from alloyd.browser.launching.paired import window_command
from alloyd.cli import alloyd
from alloyd.errors import AlloyError


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o700)
    return path


@pytest.fixture
def chromium(tmp_path, monkeypatch):
    """It notes how it was started, and fails with Chromium's words."""
    (tmp_path / "restriction").write_text("1\n")
    monkeypatch.setattr(operating_system, "USER_NAMESPACE_RESTRICTION", tmp_path / "restriction")
    monkeypatch.setattr(operating_system, "SANDBOX_HELPERS", ())
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.delenv("CHROME_DEVEL_SANDBOX", raising=False)
    noted = f'echo "helper=$CHROME_DEVEL_SANDBOX $*" >> {tmp_path}/starts'
    program = script(tmp_path / "chromium", f"{noted}; echo 'No usable sandbox!' >&2; exit 1")
    monkeypatch.setenv("ALLOY_BROWSER", str(program))
    return program


async def test_a_denied_sandbox_is_never_turned_off(chromium, tmp_path):
    with pytest.raises(sandbox.SandboxDeniedError, match="alloyd browser allow-sandbox"):
        await try_launch(chromium)
    assert "--no-sandbox" not in (tmp_path / "starts").read_text()
    assert "--no-sandbox" not in window_command(chromium, tmp_path / "profile", tmp_path, "")


async def test_an_installed_chrome_lends_its_helper(chromium, tmp_path, monkeypatch):
    def helper(name, owner, mode):
        status = SimpleNamespace(st_uid=owner, st_mode=mode)
        return MagicMock(stat=lambda: status, __str__=lambda _: name)

    helpers = helper("plain", 0, 0o755), helper("mine", 1000, 0o4755), helper("chrome", 0, 0o4755)
    monkeypatch.setattr(operating_system, "SANDBOX_HELPERS", helpers)
    with pytest.raises(AlloyError):
        await try_launch(chromium)
    assert (tmp_path / "starts").read_text().startswith("helper=chrome ")


def test_a_profile_for_that_one_program_is_loaded_only_on_approval(chromium, tmp_path, monkeypatch):
    log = tmp_path / "sudo.log"
    script(tmp_path / "sudo", f'echo "$*" >> {log}; [ "$1" != tee ] || cat >> {log}')
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    for words in (["browser", "allow-sandbox"], ["demo", "--yes"]):
        assert isinstance(CliRunner().invoke(alloyd, words).exception, AlloyError)
    assert not log.exists()
    assert CliRunner().invoke(alloyd, ["browser", "allow-sandbox", "--yes"]).exit_code == 0
    asked = log.read_text()
    assert f'"{chromium}" flags=(unconfined) {{\n  userns,\n}}' in asked
    assert asked.endswith(f"apparmor_parser --replace {sandbox.PROFILE_FILE}\n")


def test_a_path_that_apparmor_would_read_as_a_pattern_is_refused(tmp_path):
    with pytest.raises(AlloyError, match="plain name"):
        sandbox.apparmor_profile(tmp_path / "**" / "chrome")


async def test_a_missing_library_is_named(chromium):
    script(chromium, "echo 'chrome: error while loading shared libraries: libnss3.so: no' >&2")
    with pytest.raises(AlloyError, match=r"needs the library libnss3\.so;"):
        await try_launch(chromium)
