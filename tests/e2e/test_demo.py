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


def test_the_wheel_holds_every_file_that_alloy_reads(tmp_path: Path) -> None:
    source = tmp_path / "source"
    unwanted = shutil.ignore_patterns("__pycache__", "ui")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=unwanted)
    wanted = {
        f"alloyd/{file.relative_to(source).as_posix().removeprefix('alloyd/')}"
        for file in source.rglob("*")
        if file.is_file() and not file.name.endswith(".d.ts")
    }
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run([*build, source], check=True)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("alloyd/")} == wanted
