"""What each release stored and exported, as `keep.py` left it, still opens whole."""

import asyncio
import base64
import gzip
import io
import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageChops

from alloyd import practice
from support.daemon import PASSPHRASE

NAME = "Add a customer"
JPEG_START = "/9j/"
RELEASES = sorted(each.parent for each in Path(__file__).parent.glob("*/export.json"))


def holds(now, then):
    """A later release may add fields."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then or (str(then).startswith(JPEG_START) and look_alike(now, then))


def look_alike(*jpegs):
    """A picture's JPEG is made when it is read, so its bytes depend on the image library."""
    images = [Image.open(io.BytesIO(base64.b64decode(each))).convert("L") for each in jpegs]
    return ImageChops.difference(*images).reduce(8).getextrema()[1] < 8


def test_a_release_of_each_format_is_among_them():
    assert {"0.1.0", "0.2.0"} <= {each.name for each in RELEASES}


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
@pytest.mark.parametrize("source", ["store", "backup"])
def test_a_release_opens_whole(stopped_daemon, release, source):
    daemon, get = stopped_daemon, stopped_daemon.client.get
    if source == "store":
        shutil.copytree(release / "store", daemon.home / "store")
    else:
        daemon.call("restore", release / "alloy.backup", stdin=PASSPHRASE)
    daemon.start()
    daemon.call("verify")
    stored = json.loads(gzip.decompress((release / "events.json.gz").read_bytes()))
    assert holds(list(daemon.client.stream("/events"))[: len(stored)], stored)
    (workflow,) = get("/workflows")
    assert get(f"/workflows/{workflow['id']}")["secrets_set"] == ["password"]
    (run,), (batch,) = get("/runs"), get("/batches")
    assert (run["status"], batch["tally"]["succeeded"]) == ("succeeded", 1)
    assert (len(get("/schedules")), len(get("/logins"))) == (1, 1)

    exported = json.loads((release / "export.json").read_text())["workflow"]
    assert holds(daemon.json("export", NAME)["workflow"], exported)
    daemon.call("import", release / "export.json", "--name", "Again")
    assert holds(daemon.json("export", "Again")["workflow"]["nodes"], exported["nodes"])


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
async def test_a_released_script_still_runs(release, tmp_path):
    shop = practice.Shop()
    async with practice.serve(shop=shop) as url:
        source = re.sub(r"http://127\.0\.0\.1:\d+", url, (release / "script.py").read_text())
        (tmp_path / "task.py").write_text(source)
        values = ("--set", "company=Heron Mill", "--set", "email=post@heron.example")
        script = await asyncio.create_subprocess_exec(
            *(sys.executable, "task.py", "--yes", "--json", *values),
            cwd=tmp_path,
            env=os.environ | {"ALLOY_SECRET_PASSWORD": practice.PASSWORD},
            stdout=asyncio.subprocess.PIPE,
        )
        printed, _ = await script.communicate()
    assert (script.returncode, json.loads(printed)["status"]) == (0, "succeeded")
    added = [each for each in shop.customers.values() if each.company == "Heron Mill"]
    assert [(each.email, each.city) for each in added] == [("post@heron.example", "Paris")]
