"""How many planted routines are suggested, how many suggestions are false, and at what cost.

    python tests/benchmarks/routines.py [SEED ...]

Each seed gives a log of 10,000 actions and one of 100,000, both with 20 routines among browsing,
signing in, one-off work and tasks done only twice. A log goes into an encrypted store, and is
searched as the daemon does it: from the start, then again after one more action. Times are the
processor's, and include reading the store and drafting every preview. Exits with 1 on a miss.
"""

import asyncio
import gc
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from alloyd.services.capture.service import Capture
from alloyd.services.capture.timeline import Timeline
from alloyd.services.feed import Feed
from alloyd.services.recording.routines import Routines
from alloyd.services.workflows.repository import Workflows
from alloyd.store.store import Store
from support.daemon import PASSPHRASE
from support.working_days import Score, generate, score

SEEDS = (7001, 7002, 7003)
SMALL, LARGE = 10_000, 100_000
PLANTED = 20
LEAST_FOUND = 0.9
MAX_FALSE = 0.1
MAX_GROWTH = 1.5
"""Of the time for each action, from the small log to the large one.

The second search is taken off first, since the fixed cost of previews would hide growth.
"""


async def measure(seed: int, size: int, home: Path) -> tuple[Score, float, float]:
    """The score, and the seconds of the first search and of the next."""
    log = generate(seed, size, PLANTED)
    with closing(Store.open(home, PASSPHRASE)) as store:
        # The timeline takes actions of any date, where capture takes only recent ones.
        timeline, capture, feed = Timeline(store), Capture(store), Feed()
        last = log.actions.pop()
        await timeline.add(log.actions)
        # The daemon holds no such list, which would slow the garbage collector.
        log.actions.clear()
        gc.collect()
        routines = Routines(store, capture, Workflows(store, feed), feed)
        began = time.process_time()
        await routines.suggested()
        first = time.process_time() - began
        stored = await timeline.add([last])
        routines.on_actions(stored)
        began = time.process_time()
        found = await routines.suggested()
        again = time.process_time() - began
    return score(log, [each.routine for each in found]), first, again


def main(seeds: list[int]) -> int:
    missed = False
    print("seed  actions  found  false  counted right  first search  next search")
    for seed in seeds:
        each_action = []
        for size in (SMALL, LARGE):
            with tempfile.TemporaryDirectory() as folder:
                got, first, again = asyncio.run(measure(seed, size, Path(folder)))
            print(
                f"{seed:4} {size:8,} {got.found:3}/{PLANTED} {got.false:6} {got.counted:14}"
                f" {first:11.1f} s {again:10.1f} s",
                flush=True,
            )
            each_action.append((first - again) / size)
            missed |= got.found < LEAST_FOUND * PLANTED
            missed |= got.false > MAX_FALSE * (got.found + got.false)
        growth = each_action[1] / each_action[0]
        print(f"     time for each action: {growth:.2f}x")
        missed |= growth > MAX_GROWTH
    return int(missed)


if __name__ == "__main__":
    sys.exit(main([int(each) for each in sys.argv[1:]] or list(SEEDS)))
