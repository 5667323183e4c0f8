import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from alloyd.practice.lesson import SHOWN, WANTED
from alloyd.practice.shop import PASSWORD
from support.daemon import ALLOYD

ROOT = Path(__file__).parents[2]
FOLDERS = ("alloyd", "extension", "prompts", "tray")


def test_the_demo_does_the_whole_job_and_leaves_nothing_behind(
    tmp_path_factory: pytest.TempPathFactory,
) -> None:
    # A short path, since Chromium puts a socket in it.
    folder = tmp_path_factory.mktemp("d")
    env = os.environ | {"ALLOY_HOME": str(folder / "home"), "TMPDIR": str(folder), "DISPLAY": ""}
    done = subprocess.run(
        [ALLOYD, "demo", "--json"], env=env, cwd=folder, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    run = json.loads(done.stdout)
    assert run["status"] == "succeeded"
    assert WANTED.company in run["result"]
    assert SHOWN.company not in run["result"]
    assert "[changes the site]" in done.stderr
    assert PASSWORD not in done.stdout + done.stderr
    assert not [*folder.glob("alloy-demo-*"), *folder.glob("home")]


def test_a_wheel_made_from_the_source_archive_holds_all_that_alloy_reads(tmp_path: Path) -> None:
    source = tmp_path / "source"
    unwanted = shutil.ignore_patterns("__pycache__", "node_modules", "static", "bundles")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=unwanted)
    files = (file.relative_to(source) for file in source.rglob("*") if file.is_file())
    wanted = {
        f"alloyd/{file.as_posix().removeprefix('alloyd/')}"
        for file in files
        if file.parts[1] != "ui"
    }
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path]
    subprocess.run([*build, "--sdist", source], check=True)
    shutil.unpack_archive(next(tmp_path.glob("*.tar.gz")), tmp_path, filter="data")
    (unpacked,) = tmp_path.glob("alloyd-*/")
    ui = unpacked / "alloyd" / "ui"
    # Lends the build this checkout's packages, dated so that it fetches none.
    (ui / "node_modules").symlink_to(ROOT / "alloyd" / "ui" / "node_modules")
    os.utime(ui / "package-lock.json", (0, 0))
    subprocess.run([*build, "--wheel", unpacked], check=True)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        held = set(wheel.namelist())
    bundles = ("web/static/index.html", "bundles/probe.js", "bundles/extension/recorder.js")
    assert held >= {*wanted, *(f"alloyd/{name}" for name in bundles)}
    assert not [name for name in held if "node_modules" in name]
