"""A search of Activity that finds nothing, in 100,000 actions against 10,000.

    python tests/benchmarks/activity_search.py [ACTIONS]

A search goes through every page, over a real daemon's API. The lists of words are made first, as
the daemon does each hour, and that time is shown apart. Exits with 1 if the target is missed.
"""

import asyncio
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

from alloyd.domain.capture.preferences import RetentionSet
from alloyd.services.capture.activity import word_index
from alloyd.services.capture.service import Capture
from alloyd.store.store import Store
from support.daemon import PASSPHRASE, Daemon
from support.history import add_capture, without_syncing

TARGET = 3
SOUGHT = ["zeppelin", "invoice 2031", "kayaks", "9999999", "orders/archive"] * 8


async def fill(home: Path, actions: int) -> None:
    with closing(Store.open(home, PASSPHRASE)) as store:
        await store.append((await store.create("preferences")).id, RetentionSet(days=3650))
        await add_capture(store, actions)
        began = time.process_time()
        await word_index(store, Capture(store)).update()
        print(f"{actions:>9,} actions indexed in {time.process_time() - began:.1f} s of CPU")


def search(daemon: Daemon, words: str) -> float:
    began, page = time.perf_counter(), {"earlier": time.time()}
    while page["earlier"]:
        page = daemon.client.get("/activity", search=words, before=page["earlier"])
        assert not page["visits"]
    return (time.perf_counter() - began) * 1000


def main(actions: int) -> bool:
    without_syncing()
    with ExitStack() as held:
        daemons = [Daemon(Path(held.enter_context(tempfile.TemporaryDirectory()))) for _ in (1, 2)]
        for daemon, size in zip(daemons, (actions // 10, actions), strict=True):
            held.callback(daemon.stop)
            asyncio.run(fill(daemon.home, size))
            daemon.start()
            assert daemon.client.get("/activity", search=str(1_000_000 + size - 1))["visits"]
        rounds = [[search(each, words) for each in daemons] for words in SOUGHT]
    small, large = map(median, zip(*rounds, strict=True))
    print(f"no match: {large:.1f} ms, against {small:.1f} ms: {large / small:.2f}x")
    return large / small <= TARGET


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 100_000))
