import json
import os
import subprocess

import pytest

from alloyd.practice.lesson import SHOWN, WANTED
from alloyd.practice.shop import PASSWORD
from support.daemon import ALLOYD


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
