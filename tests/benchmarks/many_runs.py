"""Start-up and lists, with 10,000 runs and 50,000 schedule events against 100 and 200.

    python tests/benchmarks/many_runs.py [RUNS]

Each store has one scheduled workflow, and one that never ran. Both daemons are real and take turns.
A start lasts until `/library` has answered. The very first, which makes the index and the snapshot
as after an upgrade, is shown apart. Exits with 1 if a target is missed.
"""

import asyncio
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from alloyd.config import Config
from alloyd.daemon import _services
from alloyd.domain.scheduling.schedules import DueBegan, DueSettled
from alloyd.services.feed import Feed
from alloyd.services.schedules.options import ScheduleRequest
from alloyd.services.workflows.repository import Revision
from support.daemon import PASSPHRASE, Daemon
from support.history import add_run, without_syncing
from support.scheduling import report

STARTS, REQUESTS = 5, 40
START_TARGET, LIST_TARGET = 1.3, 1.5
PATHS = "/library", "/runs", "/runs?name=Report&limit=50", "/schedules/Report"


async def fill(home: Path, runs: int, events: int) -> None:
    async with _services(Config(home, 0), PASSPHRASE, Feed()) as services:
        await services.workflows.create(Revision(report().but(name="Idle"), "Recorded"))
        saved = await services.workflows.create(Revision(report(), "Recorded"))
        yearly = ScheduleRequest(when="0 3 1 1 *", zone="UTC", approved=True)
        schedule, store = (await services.schedules.add("Report", yearly)).id, services.store
        log = []
        for back in range(events // 2, 0, -1):
            due = int(time.time()) - back * 60
            run = await add_run(store, saved, due) if back <= runs else "0" * 32
            log += [DueBegan(due=due, run=run), DueSettled(due=due, run=run, status="succeeded")]
        await store.append(schedule, *log)


def timed(work, *given) -> float:
    began = time.perf_counter()
    work(*given)
    return (time.perf_counter() - began) * 1000


def start(daemon: Daemon) -> None:
    daemon.start()
    daemon.client.get("/library")


def restart(daemon: Daemon) -> float:
    daemon.stop()
    return timed(start, daemon)


def show(name: str, samples: list[list[float]]) -> float:
    small, large = map(median, zip(*samples, strict=True))
    print(f"{name:<30}{small:9.1f} ms{large:9.1f} ms{large / small:7.2f}x")
    return large / small


def main(runs: int) -> bool:
    without_syncing()
    with ExitStack() as held:
        daemons = [Daemon(Path(held.enter_context(tempfile.TemporaryDirectory()))) for _ in (1, 2)]
        for daemon, size in zip(daemons, [(100, 200), (runs, 5 * runs)], strict=True):
            held.callback(daemon.stop)
            asyncio.run(fill(daemon.home, *size))
        print(f"{'Runs':<30}{100:12,}{runs:12,}")
        show("first start", [[timed(start, each) for each in daemons]])
        met = show("start", [list(map(restart, daemons)) for _ in range(STARTS)]) <= START_TARGET
        for path in PATHS:
            rounds = [[timed(each.client.get, path) for each in daemons] for _ in range(REQUESTS)]
            met &= show(path, rounds) <= LIST_TARGET
    return met


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 10_000))
