"""What a run of ten steps adds to the store, and how much of it forgetting gives back.

    PYTHONPATH=tests python tests/benchmarks/store_space.py [RUNS]

The runs go through the store and the pictures' service, with made-up screenshots of a full table
whose words differ in each run. The baseline is the same JPEGs in base64 in the log, as in format 1.
Sizes are taken while the store is open. Exits with 1 if a target is missed.
"""

import asyncio
import base64
import itertools
import os
import sys
import tempfile
import time
import zlib
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

from alloyd.domain.runs import NodeFinished, NodeStarted, RunFinished, RunStarted, StepDone
from alloyd.services.runs.pictures import PictureStore
from alloyd.store.store import Store
from support.screenshots import screenshot

STEPS = 10
TARGET_BYTES, TARGET_FREED = 150_000, 0.9
CAPTURE_EVENTS = 50_000
_pages = itertools.count()


async def size(store: Store, home: Path) -> int:
    await store.compact()  # empties the -wal file, which has a fixed limit
    return sum(each.stat().st_size for each in home.rglob("*") if each.is_file())


async def add_run(store: Store, pictures: PictureStore, shots: list[bytes]) -> None:
    stream = await store.create("run", {"workflow": "w" * 32, "sites": "shop.example"})
    started = RunStarted(workflow_id="w" * 32, workflow="Order", version=1)
    await store.append(stream.id, started, NodeStarted(node="fill"))
    run = SimpleNamespace(id=stream.id, workflow_id="w" * 32, started=stream.created)
    with pictures.saving(run, "shop.example") as keep:
        for step, shot in enumerate(shots):
            words = f"Type the value of field {step}"
            await store.append(stream.id, StepDone(node="fill", step=str(step), words=words))
            await keep("fill", str(step), shot)
    await pictures.flush()
    ended = NodeFinished(node="fill", status="succeeded"), RunFinished(status="succeeded")
    await store.append(stream.id, *ended)


async def runs_of(home: Path, runs: int, pages: int) -> bool:
    with closing(Store.open(home, None)) as store:
        pictures, before, inline = PictureStore(store), await size(store, home), 0
        for _ in range(runs):
            words = list(itertools.islice(_pages, pages))
            shots = [screenshot(words[step * pages // STEPS], step) for step in range(STEPS)]
            inline += sum(len(zlib.compress(base64.b64encode(each), 1)) for each in shots)
            await add_run(store, pictures, shots)
        added = await size(store, home) - before
        await store.forget(
            [s.id for kind in ("run", "pictures") for s in await store.streams(kind)]
        )
        freed = 1 - (await size(store, home) - before) / added
        assert (await store.verify()).ok
    print(
        f"{pages:2} new pages a run: {added // runs:,} bytes a run, {inline // runs:,} in the log "
        f"({added / inline:.2f}x); {freed:.1%} freed"
    )
    return added / runs <= TARGET_BYTES and freed >= TARGET_FREED


async def retention(home: Path) -> bool:
    """Forgets the oldest tenth of a log, in which two streams take turns, while appending."""
    with closing(Store.open(home, None)) as store:
        before, ids = await size(store, home), []
        for _ in range(CAPTURE_EVENTS // 200):
            ids += [(await store.create("capture")).id for _ in range(2)]
            for stream_id in ids[-2:] * 2:
                noise = (NodeStarted(node=os.urandom(400).hex()) for _ in range(50))
                await store.append(stream_id, *noise)
        added, going = await size(store, home) - before, await store.create("run")
        forgetting, waits = asyncio.create_task(store.forget(ids[: len(ids) // 10])), []
        while not forgetting.done():
            began = time.perf_counter()
            await store.append(going.id, NodeStarted(node="meanwhile"))
            waits.append(time.perf_counter() - began)
        freed = (added + before - await size(store, home)) / (added / 10)
        assert (await store.verify()).ok
    print(
        f"a tenth of {added / 1e6:.0f} MB of events: {freed:.1%} freed in {sum(waits):.2f} s; "
        f"an append waited {max(waits) * 1000:.0f} ms at most"
    )
    return freed >= TARGET_FREED


async def main(runs: int) -> int:
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.null.Keyring"
    with tempfile.TemporaryDirectory() as folder:
        met = [await runs_of(Path(folder, str(pages)), runs, pages) for pages in (1, 3, 10)]
        met.append(await retention(Path(folder, "log")))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 10)))
