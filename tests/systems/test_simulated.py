"""What differs on Windows, macOS and Ubuntu, each with a stand-in for that system's own part."""

import io
import queue
import sqlite3
import subprocess
import sys
import sysconfig
import threading
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import click
import pytest

from alloyd import cli, operating_system
from alloyd.cli.output import out
from alloyd.cli.questions import read_secret
from alloyd.client import Client
from alloyd.config import Config
from alloyd.domain.destinations import file_name
from alloyd.runner.standalone import Script
from alloyd.store import disk
from alloyd.tray import app, orders


@pytest.mark.parametrize(
    ("system", "display", "has"),
    [("win32", "", True), ("darwin", "", True), ("linux", "", False), ("linux", ":0", True)],
)
def test_only_linux_needs_a_display_variable(monkeypatch, system, display, has):
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.setenv("WAYLAND_DISPLAY", "")
    assert operating_system.has_desktop() is has


def test_the_command_works_with_no_streams_as_under_pythonw(stopped_daemon):
    start = "import sys, alloyd.cli as c; sys.stdin = sys.stdout = sys.stderr = None; c.main()"
    done = subprocess.run(
        [sys.executable, "-c", start, "stop"], env=stopped_daemon.env, check=False
    )
    assert done.returncode == 0


def test_redirected_output_keeps_every_script_on_windows(monkeypatch):
    file = io.BytesIO()
    monkeypatch.setattr(sys, "platform", "win32")
    for name, target in {"stdin": io.BytesIO(), "stdout": file, "stderr": io.BytesIO()}.items():
        monkeypatch.setattr(sys, name, io.TextIOWrapper(target, "cp1252"))
    operating_system.prepare_streams()
    out("東京 Київ")
    assert file.getvalue().decode() == "東京 Київ\n"


@pytest.mark.parametrize("start", [cli.main, lambda: Script("Task").main({})])
def test_windows_expands_nothing_in_a_value(monkeypatch, start):
    given = ["--set", "password=pa$HOME", "*"]
    monkeypatch.setattr(click.core, "os", SimpleNamespace(name="nt", environ={}))
    monkeypatch.setattr(sys, "argv", ["alloyd", *given])
    monkeypatch.setattr("os.environ", {"HOME": "expanded"})
    parse = MagicMock(side_effect=SystemExit)
    monkeypatch.setattr(click.Command, "make_context", parse)
    with pytest.raises(SystemExit):
        start()
    assert parse.call_args.args[1] == given


def test_a_secret_piped_by_powershell_is_the_secret_alone(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("pä\r\n".encode("utf-8-sig"))))
    assert read_secret("password") == "pä"


@pytest.mark.parametrize(
    ("text", "name"),
    [("NUL", "NUL-"), ("con.old", "con-.old"), ("Console", "Console"), ("a:b\\c. ", "a-b-c")],
)
def test_a_file_name_suits_windows(text, name):
    assert file_name(text) == name


class MacIcon:
    """pystray's icon with a main loop. It notes the thread of each change."""

    def __init__(self):
        vars(self).update(loop=queue.Queue(), changes=[])

    def __setattr__(self, name, value):
        self.changes.append((name, threading.current_thread()))

    def run(self, setup):
        threading.Thread(target=setup, args=[self]).start()
        while work := self.loop.get(timeout=30):
            work()

    def stop(self):
        self.stopped = True
        self.loop.put(None)


def test_on_macos_the_tray_changes_only_on_the_main_thread_and_starts_the_daemon(
    monkeypatch, tmp_path
):
    icon = MacIcon()
    monkeypatch.setattr(sys, "platform", "darwin")
    helper = SimpleNamespace(callAfter=icon.loop.put)
    monkeypatch.setitem(sys.modules, "PyObjCTools.AppHelper", helper)
    monkeypatch.setattr(app.Tray, "_follow", lambda _: None)
    tray = app.Tray(MagicMock(Icon=lambda *_: icon), Client(Config(tmp_path)))
    monkeypatch.setattr(orders.background, "start_daemon", lambda _: tray._perform(orders.Quit()))
    tray.run(start=True, showing=lambda: None)
    assert {name for name, _ in icon.changes} == {"icon", "title", "menu", "visible", "stopped"}
    assert {thread for _, thread in icon.changes} == {threading.current_thread()}


@pytest.mark.parametrize(
    ("suffix", "fits"), [(sysconfig.get_config_var("EXT_SUFFIX"), True), (".cpython-39.so", False)]
)
def test_the_systems_pygobject_is_borrowed_only_if_it_fits(monkeypatch, tmp_path, suffix, fits):
    (tmp_path / "gi").mkdir()
    for name in ("__init__.py", f"_gi{suffix}"):
        (tmp_path / "gi" / name).touch()
    monkeypatch.setattr(operating_system, "SYSTEM_PACKAGES", [tmp_path])
    monkeypatch.setattr(sys, "path", [])
    monkeypatch.setitem(sys.modules, "gi", None)
    del sys.modules["gi"]
    operating_system.borrow_pygobject()
    assert (sys.modules.pop("gi", None) is not None) is fits


def make(folder, *words):
    makefile = Path(__file__).parents[2] / "Makefile"
    for name in ("pyproject.toml", "alloyd/ui/package-lock.json"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    command = ["make", "--file", makefile, "--directory", folder, *words]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("target", ["run", "test"])
def test_make_names_a_python_that_is_too_old_before_it_builds_anything(tmp_path, target):
    old = tmp_path / "python3"
    old.write_text('#!/bin/sh\n[ "$1" = -V ] && echo Python 3.9.6\n')
    old.chmod(0o700)
    done = make(tmp_path, target, f"PYTHON={old}")
    assert done.returncode
    assert f"needs Python 3.11 or later, and {old} is Python 3.9.6" in done.stderr
    assert not (tmp_path / ".venv").exists()


def test_make_asks_nothing_of_version_3_81_that_it_lacks(tmp_path):
    features = ".FEATURES=target-specific order-only second-expansion else-if archives jobserver"
    planned = make(tmp_path, "--dry-run", "test", "run", "MAKE=echo", features).stdout
    assert "--jobs" in planned
    assert "--output-sync" not in planned
    assert all(line.startswith("PATH=") for line in planned.splitlines() if "npm" in line)


def test_on_macos_the_store_empties_the_drives_cache(monkeypatch):
    fcntl = MagicMock()
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setitem(sys.modules, "fcntl", fcntl)
    disk.sync(7)
    fcntl.fcntl.assert_called_once_with(7, fcntl.F_FULLFSYNC)
    with closing(sqlite3.connect(":memory:")) as connection:
        disk.prepare(connection)
        assert connection.execute("PRAGMA fullfsync").fetchone() == (1,)
