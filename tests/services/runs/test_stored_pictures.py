import base64
import io
from contextlib import closing
from types import SimpleNamespace

import pytest
from PIL import Image, ImageChops, ImageStat

from alloyd.errors import AlloyError, NotFoundError
from alloyd.services.runs import picture_worker, pictures
from alloyd.services.runs.pictures import PictureStore
from alloyd.services.space import space_used
from alloyd.store.store import Store
from support.daemon import PASSPHRASE, eventually
from support.screenshots import screenshot


@pytest.fixture
def store(tmp_path):
    with closing(Store.open(tmp_path, PASSPHRASE)) as store:
        yield store


@pytest.fixture
def kept(store):
    return PictureStore(store)


async def run_with(kept, shots, id_="run"):
    run = SimpleNamespace(id=id_, workflow_id="workflow", started=1.0)
    with kept.saving(run, "shop.example") as keep:
        for step, shot in enumerate(shots):
            await keep("node", str(step), shot)
    await kept.flush()
    return run


def worst_difference(*jpegs):
    """The mean difference, from 0 to 255, in the square of 32 pixels that differs most."""
    first, second = (Image.open(io.BytesIO(each)).convert("L") for each in jpegs)
    assert first.size == second.size
    return ImageStat.Stat(ImageChops.difference(first, second).reduce(32)).extrema[0][1]


async def test_each_picture_comes_back_as_it_was_taken(kept, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_LAYERS", 3)
    shots = [screenshot(1, typed) for typed in (0, 1, 1, 5, 2, 9)]
    shots += [screenshot(2), screenshot(2, size=(1001, 555)), screenshot(2, 8, (1001, 555))]
    run = await run_with(kept, shots)
    assert [len(each.layers) for each in await kept.of(run)][:6] == [1, 2, 2, 3, 1, 2]
    for step, shot in enumerate(shots):
        shown = base64.b64decode((await kept.get(run, "node", str(step))).jpeg)
        assert worst_difference(shown, shot) < 16
    assert worst_difference(shots[0], shots[1]) > 16


async def test_ten_steps_are_small_and_the_same_again_add_no_file(kept, store, tmp_path):
    shots = [screenshot(step // 4, step) for step in range(10)]
    await run_with(kept, shots)
    files = {each: each.stat().st_size for each in tmp_path.glob("store/pictures/*")}
    await run_with(kept, shots, "again")
    assert set(tmp_path.glob("store/pictures/*")) == set(files)
    space = await space_used(store, tmp_path)
    assert sum(files.values()) < space.pictures < 130_000
    assert space.total == sum(each.stat().st_size for each in tmp_path.rglob("*") if each.is_file())


async def test_a_picture_whose_file_is_gone_is_not_shown_in_part(kept, tmp_path):
    run = await run_with(kept, [screenshot(1), screenshot(1, 1)])
    min(tmp_path.glob("store/pictures/*"), key=lambda each: each.stat().st_size).unlink()
    assert await kept.get(run, "node", "0")
    with pytest.raises(NotFoundError):
        await kept.get(run, "node", "1")


async def test_the_worker_outlives_a_bad_picture_and_ends_when_idle(monkeypatch):
    monkeypatch.setattr(picture_worker, "IDLE_SECONDS", 0.1)
    worker = picture_worker.PictureWorker()
    with pytest.raises(AlloyError, match="could not be converted"):
        await worker.layer(b"junk", None, 10_000)
    layer, _ = await worker.layer(screenshot(1, size=(3840, 2160)), None, 10_000)
    eventually(lambda: worker._process is None)
    assert Image.open(io.BytesIO(await worker.jpeg_of((layer,)))).size == (1920, 1080)
